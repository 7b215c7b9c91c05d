//! Writing a command that a person typed into the catalogue.

use std::{cmp::Reverse, collections::BTreeMap, io::Write};

use super::{Config, Variables};
use crate::{
    domain::{Attempt, CommandTemplate, Incident, Step, scrub::REDACTED, words},
    error::{Error, Result},
    sorting::Sorting,
};

/// New actions, as they would be added to the config.
#[derive(Debug, Clone)]
pub struct Draft {
    pub names: Vec<String>,
    pub toml: String,
}

impl Config {
    /// An action for each of an attempt's commands that the catalogue lacks.
    pub fn draft(
        &self,
        incident: &Incident,
        attempt: &Attempt,
        name: Option<&str>,
    ) -> Result<Draft> {
        let service = incident.known_service();
        let mut steps = attempt.as_steps();
        steps.retain(|step| {
            self.catalogue.is_built_in() || self.catalogue.action_of(step, service).is_none()
        });
        if attempt.outcome.is_failure() {
            return Err(
                Error::usage(format!("{} did not work", attempt.id)).hint("give a fix's id")
            );
        }
        if steps.is_empty() {
            return Err(Error::usage(format!("{} is in the catalogue already", attempt.words()))
                .hint("`faildna decide` proposes it"));
        }
        let mut draft = Draft { names: Vec::new(), toml: String::new() };
        for (step, number) in steps.iter().zip(1..) {
            let name = match name {
                Some(name) if steps.len() == 1 => name.to_owned(),
                Some(name) => format!("{name}_{number}"),
                None => self.free_name(step, &draft.names),
            };
            draft.toml += &self.table(&name, step, incident)?;
            draft.names.push(name);
        }
        Ok(draft)
    }

    /// Adds the draft to the file, unless the whole would not load.
    pub fn add(&self, draft: &Draft, variables: &Variables) -> Result<()> {
        let unwritable = |error: std::io::Error| {
            Error::new(format!("cannot add to the config: {error}"))
                .at(self.path.display())
                .hint("paste the action into it yourself")
        };
        let old = if self.exists { std::fs::read_to_string(&self.path) } else { Ok(String::new()) };
        let whole = old.map_err(unwritable)? + &draft.toml;
        Self::parse(whole.trim_start_matches('\u{feff}'), &self.path, variables)?;
        if self.exists {
            let file = std::fs::OpenOptions::new().append(true).open(&self.path);
            file.and_then(|mut file| file.write_all(draft.toml.as_bytes())).map_err(unwritable)?;
        } else {
            super::starter::write(&self.path, &whole)?;
        }
        Ok(())
    }

    fn free_name(&self, step: &Step, taken: &[String]) -> String {
        let is_telling = |word: &String| {
            word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic()) && word != "sudo"
        };
        let plain = step.action.split_whitespace().filter(|word| !word.starts_with('-'));
        let last_parts = plain.filter_map(|word| word.rsplit('/').next()).flat_map(words::split);
        let stem = last_parts.filter(is_telling).take(3).collect::<Vec<_>>().join("_");
        let stem = if stem.is_empty() { "typed_fix".to_owned() } else { stem };
        let numbered = (2..).map(|number: u32| format!("{stem}_{number}"));
        let mut names = std::iter::once(stem.clone()).chain(numbered);
        names
            .find(|name| self.catalogue.find(name).is_none() && !taken.contains(name))
            .unwrap_or_default()
    }

    fn table(&self, name: &str, step: &Step, incident: &Incident) -> Result<String> {
        let shown = words::excerpt(&step.action, 60);
        if step.command.is_empty() {
            return Err(Error::usage(format!("{shown:?} was recorded without a command"))
                .hint("write the action under [actions] yourself"));
        }
        let run = CommandTemplate::literal(&step.command)
            .filter(|_| !step.command.concat().contains(REDACTED));
        let run = run.ok_or_else(|| {
            Error::usage(format!(
                "{shown:?} held a secret, or has braces that would read as a placeholder"
            ))
            .hint("write the action yourself, with {env.KEY} for a secret")
        })?;
        let service = incident.known_service();
        let description =
            format!("Fixed {}: {}", incident.id, words::excerpt(incident.headline(), 80));
        let mut table =
            format!("\n[actions.{}]\ndescription = {}\n", key(name), quoted(&description));
        table.extend((!service.is_empty()).then(|| format!("services = [{}]\n", quoted(service))));
        table += &format!("run = {}\n", list(&run));
        // Only the person knows which check fits, so the others are there to be swapped in.
        for (verify, mark) in self.checks_for(incident).iter().zip(["", "# ", "# "]) {
            table += &format!("{mark}verify = {}\n", list(verify));
        }
        Ok(table)
    }

    /// The service's checks: first those of actions that were tried in the incident, then the commonest.
    fn checks_for(&self, incident: &Incident) -> Vec<Vec<String>> {
        let mut checks = BTreeMap::<_, (bool, usize)>::new();
        for action in self.catalogue.actions() {
            if let Some(verify) = &action.verify
                && action.applies_to(incident.known_service())
                && action.params.is_empty()
            {
                let (was_tried, count) = checks.entry(verify.source()).or_default();
                *was_tried |= incident.attempts.iter().any(|attempt| attempt.action == action.name);
                *count += 1;
            }
        }
        let mut checks: Vec<_> = checks.into_iter().collect();
        checks.order_by_key(|(_, merit)| Reverse(*merit));
        checks.into_iter().map(|(verify, _)| verify).collect()
    }
}

/// JSON's strings are TOML's too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let is_bare =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.to_owned() } else { quoted(name) }
}

fn list(words: &[String]) -> String {
    format!("[{}]", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", "))
}
