//! Which catalogue action a command line is, however it is spelt.

use super::Assessment;
use crate::{
    domain::{CommandTemplate, Params, same_service, scrub, words},
    gate::ActionRuling,
    linking::shell,
};

/// Stands for the value of an option that a command leaves out.
const OMITTED: &str = "<omitted>";

pub(super) struct Recognised<'a> {
    pub ruling: &'a ActionRuling,
    /// How the command differs from the one that the verdict is about.
    pub differences: Vec<String>,
}

impl Assessment {
    /// The actions that `command` is; failing that, those in the shell line that it holds.
    pub(super) fn recognise(&self, command: &[String]) -> Vec<Recognised<'_>> {
        let found = self.recognise_whole(command);
        if !found.is_empty() {
            return found;
        }
        let inner = shell::inner_commands(command);
        let mut found: Vec<_> = inner.iter().flat_map(|one| self.recognise_whole(one)).collect();
        let difference = match shell::program(shell::unwrapped(command)) {
            "ssh" => Some("but this command runs on another host"),
            _ => (inner.len() > 1).then_some("but this line runs other commands too"),
        };
        found.iter_mut().for_each(|one| one.differences.extend(difference.map(str::to_owned)));
        found
    }

    fn recognise_whole(&self, command: &[String]) -> Vec<Recognised<'_>> {
        let recognise =
            |ruling| Some(Recognised { ruling, differences: self.compare(ruling, command)? });
        self.ruling.actions().iter().filter_map(recognise).collect()
    }

    /// `None` if the command is not this action, or is for another service.
    fn compare(&self, ruling: &ActionRuling, command: &[String]) -> Option<Vec<String>> {
        let (action, service) = (&ruling.action, &self.problem.service);
        let run = action.run.as_ref()?;
        let filled = run.recognise(command).or_else(|| run.recognise(&aligned(run, command)))?;
        let worked = ruling.worked.as_ref().map(|worked| &worked.params);
        let params = action.with_defaults(worked.unwrap_or(&Params::new()));
        let omitted = filled.iter().filter(|(_, value)| value == OMITTED);
        let mut differences: Vec<_> =
            omitted.map(|(name, _)| format!("but this command leaves out {name}")).collect();
        // PGHOST=other in front of a command can send it anywhere.
        let prefix = command.iter().take(command.len() - shell::unwrapped(command).len());
        let settings = prefix.filter(|word| !run.written().contains(word));
        let names = settings.filter_map(|word| Some(word.split_once('=')?.0));
        differences.extend(names.map(|name| format!("but not with {name} set")));
        // A shell variable, or a <name> to fill in, could hold anything.
        let is_literal =
            |(name, value): &&(String, String)| name != value && !value.contains(['$', '<']);
        for (placeholder, value) in filled.iter().filter(is_literal) {
            let name = placeholder.trim_matches(['{', '}']);
            let expected = match name.strip_prefix("env.") {
                Some(key) => self.probed.environment.get(key),
                None if name == "service" => {
                    let names = [value.as_str(), value.trim_end_matches(".service")];
                    (service.is_empty() || names.iter().any(|name| same_service(name, service)))
                        .then_some(())?;
                    continue;
                }
                None => params.get(name),
            };
            if expected != Some(value) {
                let value = words::excerpt(value, 40);
                differences.push(scrub::text(&format!("but not with {name} {value}")));
            }
        }
        Some(differences)
    }
}

/// `command` in the catalogue's spelling: with its `sudo`, and its options where it has them.
fn aligned(run: &CommandTemplate, command: &[String]) -> Vec<String> {
    let written = run.written();
    let bare = shell::unwrapped(&written);
    let mut aligned: Vec<_> = written.iter().take(written.len() - bare.len()).cloned().collect();
    let mut rest = shell::unwrapped(command).to_vec();
    let is_placeholder = |word: &str| word.starts_with('{') && word.ends_with('}');
    // An option with its value, or a gap for the command's next other word.
    let mut layout: Vec<Option<Vec<String>>> = Vec::new();
    let mut words = bare.iter().peekable();
    while let Some(word) = words.next() {
        let is_flag = word.starts_with('-') && word != "--";
        let joined = word.split_once('=').filter(|(_, value)| is_flag && is_placeholder(value));
        layout.push(if let Some((flag, _)) = joined {
            Some(vec![format!("{flag}={}", take_option(&mut rest, flag))])
        } else if is_flag
            && words.next_if(|next| is_placeholder(next) && *next != "{service}").is_some()
        {
            Some(vec![word.clone(), take_option(&mut rest, word)])
        } else {
            None
        });
    }
    let mut rest = rest.into_iter();
    for place in layout {
        aligned.extend(place.unwrap_or_else(|| rest.next().into_iter().collect()));
    }
    aligned.into_iter().chain(rest).collect()
}

/// Removes `flag VALUE` or `flag=VALUE`, and returns the value.
fn take_option(command: &mut Vec<String>, flag: &str) -> String {
    let found =
        command.iter().enumerate().find_map(|(at, word)| match word.strip_prefix(flag)? {
            "" => Some((at..at + 2, command.get(at + 1)?.clone())),
            rest => Some((at..at + 1, rest.strip_prefix('=')?.to_owned())),
        });
    found.map_or(OMITTED.to_owned(), |(words, value)| {
        command.drain(words);
        value
    })
}
