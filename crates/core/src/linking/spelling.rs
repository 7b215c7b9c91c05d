//! One spelling for each command of a common tool: `kubectl rollout restart deployment shop
//! --namespace=prod` is `kubectl -n prod rollout restart deploy/shop`.

use std::collections::BTreeSet;

use super::{
    shell,
    tools::{Tool, has},
};

/// Stands for the value of an option that a command leaves out.
pub(super) const OMITTED: &str = "<omitted>";
/// The names of each kind of Kubernetes resource, the shortest first.
const RESOURCES: [&str; 4] = [
    "deploy deployment deployments deployment.apps deployments.apps",
    "sts statefulset statefulsets statefulset.apps statefulsets.apps",
    "ds daemonset daemonsets daemonset.apps daemonsets.apps",
    "po pod pods",
];
/// These take any number of things to act on.
const FOR_EACH: &str = "restart start stop reload";

/// How much of an action a command has to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fit {
    /// For what was done. A gentler form that failed says nothing against the action.
    Whole,
    /// For what is about to be done: it may lack switches and an address, or act on more things.
    Loose,
}

pub(super) struct Spelling {
    tool: &'static Tool,
    /// The program, its subcommands, and what they act on.
    words: Vec<String>,
    options: BTreeSet<(String, Option<String>)>,
}

impl Spelling {
    /// `None` for another program, where any option may be what matters.
    pub fn of(command: &[String]) -> Option<Self> {
        let command = shell::unwrapped(command);
        let program = match shell::program(command) {
            "k" => "kubectl",
            program => program,
        };
        let tool = Tool::of(program).filter(|_| !has("git ip", program))?;
        let is_redis = program.ends_with("-cli");
        let (mut words, mut options) = (vec![program.to_owned()], BTreeSet::new());
        let mut rest = command.iter().skip(1).peekable();
        while let Some(word) = rest.next() {
            if word == "--" {
                words.extend(rest.by_ref().cloned());
            } else if !word.starts_with('-') || is_redis && words.len() > 1 {
                words.push(word.clone());
            } else if let Some((flag, value)) = joined(word, tool) {
                options.insert((short(flag), Some(value.to_owned())));
            } else {
                let is_valued = has(tool.valued, word) || has("-l --selector", word);
                let is_an_amount = |next: &str| {
                    next.starts_with(|c: char| c.is_ascii_digit() || c == '{')
                        && next != "{service}"
                };
                let value = rest.next_if(|next| is_valued || is_an_amount(next));
                options.insert((short(word), value.cloned()));
            }
        }
        let words = match program {
            "kubectl" | "oc" => with_short_resources(words),
            "systemctl" => {
                words.iter().map(|word| word.trim_end_matches(".service").into()).collect()
            }
            _ if is_redis => {
                let lower: Vec<_> = words.iter().map(|word| word.to_lowercase()).collect();
                // All that can follow is whether to wait for it.
                let is_a_flush = lower.get(1).is_some_and(|verb| has("flushall flushdb", verb));
                lower.into_iter().take(if is_a_flush { 2 } else { usize::MAX }).collect()
            }
            _ => words,
        };
        // With options alone, as in `nginx -s reload`, they are the subcommand.
        (words.len() > 1).then_some(Self { tool, words, options })
    }

    pub fn into_words(self) -> Vec<String> {
        let option = |(flag, value): (String, Option<String>)| [flag].into_iter().chain(value);
        self.words.into_iter().chain(self.options.into_iter().flat_map(option)).collect()
    }

    /// This template, and each reading of `command`, word for word. Switches and further options
    /// are left out. `None` if `command` lacks an option that it needs.
    pub fn beside(&self, command: &Self, fit: Fit) -> Option<(Vec<String>, Vec<Vec<String>>)> {
        let has_more_switches = |one: &Self, other: &Self| {
            one.options.difference(&other.options).any(|(_, value)| value.is_none())
        };
        // With one switch for another, it may do the opposite.
        if has_more_switches(self, command)
            && (fit == Fit::Whole || has_more_switches(command, self))
        {
            return None;
        }
        let (mut template, mut values) = (self.words.clone(), Vec::new());
        for (flag, own) in &self.options {
            let Some(own) = own else { continue };
            let is_in_kubeconfig =
                has("kubectl oc helm", self.words.first()?) && has(self.tool.valued, flag);
            values.push(match command.options.iter().find(|(given, _)| given == flag) {
                Some((_, given)) => given.clone()?,
                None if fit == Fit::Whole => return None,
                None if is_placeholder(own) => OMITTED.to_owned(),
                None if is_in_kubeconfig || own.contains('$') => continue,
                None => return None,
            });
            template.push(own.clone());
        }
        let (start, things) = command.words.split_at_checked(self.words.len() - 1)?;
        let is_for_each = fit == Fit::Loose && start.last().is_some_and(|verb| has(FOR_EACH, verb));
        let things = things.iter().filter(|_| is_for_each || things.len() == 1);
        let form = |thing: &String| [start, std::slice::from_ref(thing), &values].concat();
        Some((template, things.map(form).collect()))
    }
}

pub(super) fn is_placeholder(word: &str) -> bool {
    word.starts_with('{') && word.ends_with('}')
}

/// `--flag=VALUE`, or `-nVALUE`.
fn joined<'a>(word: &'a str, tool: &Tool) -> Option<(&'a str, &'a str)> {
    let attached =
        word.split_at_checked(2).filter(|(flag, _)| word.len() > 2 && has(tool.valued, flag));
    word.split_once('=').or(attached)
}

fn short(flag: &str) -> String {
    match flag {
        "--namespace" => "-n",
        "--selector" => "-l",
        flag => flag,
    }
    .to_owned()
}

/// `deployment a b` becomes `deploy/a deploy/b`.
fn with_short_resources(words: Vec<String>) -> Vec<String> {
    let shortest = |kind: &str| RESOURCES.iter().find(|names| has(names, kind))?.split(' ').next();
    let (last, mut kind, mut short) = (words.len() - 1, None, Vec::new());
    for (at, word) in words.into_iter().enumerate() {
        match (word.split_once('/'), kind, shortest(&word)) {
            (Some((own, name)), ..) => {
                short.push(format!("{}/{name}", shortest(own).unwrap_or(own)))
            }
            (None, Some(kind), _) => short.push(format!("{kind}/{word}")),
            (None, None, Some(named)) if at < last => kind = Some(named),
            (None, None, named) => short.push(named.map_or(word, str::to_owned)),
        }
    }
    short
}
