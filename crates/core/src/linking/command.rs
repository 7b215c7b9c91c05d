//! Which catalogue action a command line is, however it is spelt.

use super::{
    Catalogue,
    options::{aligned, without_other_options},
    reading_only, shell,
    spelling::{Fit, OMITTED, Spelling},
};
use crate::domain::{
    Action, Attempt, CommandTemplate, Environment, LinkStrength, Params, Variation, same_service,
    words,
};

/// Programs whose arguments name an action without doing it.
const TALKERS: [&str; 12] =
    ["echo", "printf", "logger", "grep", "rg", "cat", "test", "[", "[[", "read", "curl", "faildna"];

/// An action, in the form that a command gives it.
#[derive(Debug, Clone)]
pub struct Recognised<'a> {
    pub action: &'a Action,
    pub params: Params,
    /// The values that stand for `{env.KEY}`.
    environment: Environment,
    variations: Vec<Variation>,
    /// How many commands its shell line has.
    in_line: usize,
}

impl<'a> Recognised<'a> {
    fn plain(action: &'a Action) -> Self {
        Self {
            action,
            params: Params::new(),
            environment: Environment::new(),
            variations: Vec::new(),
            in_line: 1,
        }
    }

    /// It is the action's own command, but for its parameters and environment.
    pub fn is_exact(&self) -> bool {
        self.variations.is_empty()
    }

    pub fn line_has_more_than(&self, commands: usize) -> bool {
        self.in_line > commands
    }

    /// How it differs, parameters apart, from what faildna would run in this environment.
    pub fn variations(&self, today: &Environment) -> Vec<Variation> {
        let others = self.environment.iter().filter(|(key, value)| today.get(*key) != Some(value));
        let others = others.map(|(key, value)| Variation::OtherValue {
            name: format!("env.{key}"),
            value: value.clone(),
        });
        self.variations.iter().cloned().chain(others).collect()
    }
}

impl Catalogue {
    /// The actions that `command` is; failing that, those in the shell line that it holds.
    pub fn recognise(&self, command: &[String], service: &str) -> Vec<Recognised<'_>> {
        self.recognise_by(Fit::Loose, command, service)
    }

    fn recognise_by(&self, fit: Fit, command: &[String], service: &str) -> Vec<Recognised<'_>> {
        let found = self.recognise_whole(command, service);
        if !found.is_empty() {
            return found;
        }
        let inner = shell::inner_commands(command);
        let mut found: Vec<_> =
            inner.iter().flat_map(|one| self.recognise_whole(one, service)).collect();
        let variation = match shell::program(shell::unwrapped(command)) {
            "ssh" => Some(Variation::OtherHost),
            _ => (inner.len() > 1).then_some(Variation::OtherCommands),
        };
        for one in &mut found {
            one.variations.extend(variation.clone());
            one.in_line = inner.len();
        }
        if found.is_empty() {
            let commands = inner.iter().map(Vec::as_slice).chain([command]);
            found.extend(commands.flat_map(|one| self.recognise_with_extras(fit, one, service)));
        }
        found
    }

    /// An action's command with more or fewer options, in other words, or behind `docker exec`.
    fn recognise_with_extras<'a>(
        &'a self,
        fit: Fit,
        command: &[String],
        service: &str,
    ) -> Vec<Recognised<'a>> {
        const MOST_WORDS: usize = 24;
        let bare = shell::unwrapped(command);
        if bare.len() > MOST_WORDS || TALKERS.contains(&shell::program(bare)) {
            return Vec::new();
        }
        let within = |action: &'a Action| {
            let run = action.run.as_ref()?;
            let written = run.written();
            let program = shell::program(shell::unwrapped(&written));
            let tails = (0..bare.len()).filter_map(|start| bare.get(start..));
            let tails = tails.filter(|tail| written.len() > 1 && shell::program(tail) == program);
            let mut forms = tails.clone().flat_map(|tail| without_other_options(tail, &written));
            let with_options_moved = forms.find_map(|mut form| {
                let switches = written
                    .iter()
                    .rev()
                    .take_while(|word| word.starts_with("--") && !word.contains('{'));
                let switches: Vec<_> = switches.cloned().collect();
                form.retain(|word| !switches.contains(word));
                form.extend(switches.into_iter().rev());
                as_action(action, &form, service)
            });
            let mut tails = tails.chain([bare]).filter(|tail| Spelling::of(tail).is_some());
            let mut found = with_options_moved.or_else(|| {
                tails.find_map(|tail| respelt(fit, action, &run.source(), tail, service))
            })?;
            found.variations.push(Variation::OtherCommand);
            Some(found)
        };
        self.actions().iter().filter_map(within).collect()
    }

    /// The actions that are a script whose one change is `command`. The script may have done it
    /// more carefully, so this is no way to link what a person typed.
    pub(super) fn scripts_around<'a>(
        &'a self,
        command: &[String],
        service: &str,
    ) -> Vec<Recognised<'a>> {
        // No script need be read for a command that none could match.
        if Spelling::of(command).is_none() {
            return Vec::new();
        }
        let around = |action: &'a Action| {
            let inner = shell::inner_commands(&action.run.as_ref()?.source());
            // A variable may hold the program and its first options.
            let split = |one: &Vec<String>| -> Vec<String> {
                let program = one.iter().take(1).flat_map(|first| first.split_whitespace());
                program.map(str::to_owned).chain(one.iter().skip(1).cloned()).collect()
            };
            let changes = inner.iter().map(split).filter(|one| !reading_only::is_harmless(one));
            let [change] = changes.collect::<Vec<_>>().try_into().ok()?;
            let mut found = respelt(Fit::Loose, action, &change, command, service)?;
            found.variations.push(Variation::OtherCommand);
            Some(found)
        };
        self.actions().iter().filter_map(around).collect()
    }

    /// For a runbook: a command that is no action's own may still name one, as
    /// `kubectl rollout restart` does.
    pub fn run_by(&self, command: &[String], service: &str) -> Vec<Recognised<'_>> {
        let (found, bare) = (self.recognise(command, service), shell::unwrapped(command));
        if !found.is_empty() || TALKERS.contains(&shell::program(bare)) {
            return found;
        }
        let text = bare.join(" ");
        let may_be_this_service = bare.len() == 1
            || text.contains(['$', '<'])
            || words::fold(&text).contains(&words::fold(service));
        let mut named = self.named_in(&text, service);
        named.retain(|one| one.action.is_manual() || may_be_this_service);
        for one in named.iter_mut().filter(|one| !one.action.is_manual() && bare.len() > 1) {
            one.variations.push(Variation::OtherCommand);
        }
        named
    }

    /// For a runbook: the actions that a sentence names.
    pub fn named_in(&self, text: &str, service: &str) -> Vec<Recognised<'_>> {
        let links = self.links(&Attempt { action: text.to_owned(), ..Attempt::default() }, service);
        let named = links
            .into_iter()
            .filter(|link| link.strength > LinkStrength::Kind && link.action.applies_to(service));
        named
            .map(|link| Recognised { params: link.params, ..Recognised::plain(link.action) })
            .collect()
    }

    /// The actions whose command an attempt ran, or has among its `words`.
    pub(super) fn commands_in<'a>(
        &'a self,
        words: &str,
        ran: &[String],
        service: &str,
    ) -> Vec<Recognised<'a>> {
        let mut found =
            if ran.is_empty() { Vec::new() } else { self.recognise_by(Fit::Whole, ran, service) };
        for command in written_in(words) {
            let whole = self.recognise_by(Fit::Whole, &command, service);
            if whole.is_empty() {
                // "I ran systemctl restart web again" has words around it.
                let within = |action: &'a Action| {
                    let length = shell::unwrapped(&action.run.as_ref()?.written()).len();
                    command.windows(length.max(1)).find_map(|part| as_action(action, part, service))
                };
                found.extend(self.actions().iter().filter_map(within));
            }
            found.extend(whole);
        }
        found
    }

    /// The actions that `command` is, as it stands.
    pub fn recognise_whole(&self, command: &[String], service: &str) -> Vec<Recognised<'_>> {
        self.actions().iter().filter_map(|action| as_action(action, command, service)).collect()
    }
}

/// What `words` would run if they were a shell line. Backticks hold commands there too.
pub(super) fn written_in(words: &str) -> Vec<Vec<String>> {
    let line = words.replace(", ", "; ");
    shell::commands(line.trim_end_matches('.'))
}

/// `None` if the command is not this action, or is for another service.
fn as_action<'a>(action: &'a Action, command: &[String], service: &str) -> Option<Recognised<'a>> {
    let run = action.run.as_ref().filter(|_| action.applies_to(service))?;
    let filled = run.recognise(command).or_else(|| run.recognise(&aligned(run, command)))?;
    let mut found = filled_in(action, filled, service)?;
    // PGHOST=other in front of a command can send it anywhere.
    let prefix = command.iter().take(command.len() - shell::unwrapped(command).len());
    let settings = prefix.filter(|word| !run.written().contains(word));
    found.variations.extend(
        settings.filter_map(|word| Some(Variation::Sets(word.split_once('=')?.0.to_owned()))),
    );
    Some(found)
}

/// Like [`as_action`], in any spelling that a common tool takes for `source`, the action's command.
fn respelt<'a>(
    fit: Fit,
    action: &'a Action,
    source: &[String],
    command: &[String],
    service: &str,
) -> Option<Recognised<'a>> {
    let (template, forms) = Spelling::of(source)?.beside(&Spelling::of(command)?, fit)?;
    let run =
        CommandTemplate::parse(&template, |_| true).ok().filter(|_| action.applies_to(service))?;
    forms.iter().find_map(|form| filled_in(action, run.recognise(form)?, service))
}

/// `filled` has each placeholder, with what stood in its place.
fn filled_in<'a>(
    action: &'a Action,
    filled: Vec<(String, String)>,
    service: &str,
) -> Option<Recognised<'a>> {
    let mut found = Recognised::plain(action);
    let omitted = filled.iter().filter(|(_, value)| value == OMITTED);
    found.variations.extend(omitted.map(|(name, _)| Variation::Omits(name.clone())));
    // A shell variable, or a <name> to fill in, could hold anything.
    let is_literal =
        |(name, value): &(String, String)| name != value && !value.contains(['$', '<']);
    for (placeholder, value) in filled.into_iter().filter(is_literal) {
        let name = placeholder.trim_matches(['{', '}']);
        match name.strip_prefix("env.") {
            Some(key) => drop(found.environment.insert(key.to_owned(), value)),
            None if name == "service" => {
                let names = [value.as_str(), value.trim_end_matches(".service")];
                (service.is_empty() || names.iter().any(|name| same_service(name, service)))
                    .then_some(())?;
            }
            None => drop(found.params.insert(name.to_owned(), value)),
        }
    }
    Some(found)
}
