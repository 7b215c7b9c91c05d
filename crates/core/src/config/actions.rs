//! `[actions.NAME]`.

use std::{collections::BTreeMap, time::Duration};

use regex::RegexBuilder;

use super::{SignTables, file, locate::Source};
use crate::{
    domain::{Action, CommandTemplate, MOST_STEPS, Param, ParamType, Risk, scrub},
    error::{Error, Result},
    lexicon::{self, remedies},
    linking::Catalogue,
    sorting::Sorting,
};

pub(super) fn catalogue(
    written: BTreeMap<String, file::Action>,
    signs: &SignTables,
    source: &Source,
) -> Result<Catalogue> {
    let (plain, sequences): (Vec<_>, Vec<_>) =
        written.into_iter().partition(|(_, action)| action.steps.is_empty());
    let read_plain = |(name, action): (String, file::Action)| {
        let kind = action.kind.unwrap_or_else(|| remedies::kind_of(&name));
        read(Action::manual(&name, kind, ""), action, source)
    };
    let plain = plain.into_iter().map(read_plain).collect::<Result<Vec<_>>>()?;
    let read_sequence = |(name, action): (String, file::Action)| {
        let steps = steps(&action, &plain)
            .map_err(|error| source.at(&["actions", &name, "steps"], error))?;
        read(Action { name, ..Action::sequence(steps) }, action, source)
    };
    let mut actions = sequences.into_iter().map(read_sequence).collect::<Result<Vec<_>>>()?;
    actions.extend(plain);
    actions.order_by(|one, other| one.name.cmp(&other.name));
    for action in &actions {
        for (key, names) in [("treats", &action.treats), ("unless", &action.unless)] {
            let checked = names.iter().try_for_each(|name| signs.require(name));
            checked.map_err(|error| source.at(&["actions", &action.name, key], error))?;
        }
        for alias in &action.aliases {
            let stems = lexicon::stems(alias);
            let claims = |other: &&Action| {
                other.name != action.name
                    && other
                        .aliases
                        .iter()
                        .chain([&other.name])
                        .any(|phrase| lexicon::stems(phrase) == stems)
            };
            let problem = match actions.iter().find(claims) {
                Some(other) => format!("the alias {alias:?} also names {}", other.name),
                None if stems.is_empty() => format!("the alias {alias:?} has no words"),
                None => continue,
            };
            let error = Error::new(problem).hint("an alias must name exactly one action");
            return Err(source.at(&["actions", &action.name, "aliases"], error));
        }
    }
    Ok(Catalogue::new(actions))
}

fn steps(written: &file::Action, plain: &[Action]) -> Result<Vec<Action>> {
    if written.run.is_some() || written.undo.is_some() || written.timeout.is_some() {
        return Err(Error::new("an action with steps has no run, undo or timeout of its own")
            .hint("give them to its steps"));
    }
    if !(2..=MOST_STEPS).contains(&written.steps.len()) {
        return Err(Error::new(format!("it takes 2 to {MOST_STEPS} steps"))
            .hint("list the actions in the order in which they run"));
    }
    let step = |name: &String| {
        plain.iter().find(|action| action.name == *name).cloned().ok_or_else(|| {
            Error::new(format!("{name:?} is not an action, or has steps itself"))
                .hint("give each step a table under [actions]")
        })
    };
    written.steps.iter().map(step).collect()
}

/// `defaults`, with whatever is written in their place.
fn read(defaults: Action, written: file::Action, source: &Source) -> Result<Action> {
    let name = defaults.name.as_str();
    let at = |key: &str, error| source.at(&["actions", name, key], error);
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    if !is_plain || name.eq_ignore_ascii_case("none") {
        let error = Error::new("this cannot be an action's name")
            .hint("use letters, digits, _ and -, and not \"none\"");
        return Err(source.at(&["actions", name], error));
    }
    let read_param = |(key, written): (String, file::Param)| {
        let param = param(&key, written)
            .map_err(|error| source.at(&["actions", name, "params", &key], error))?;
        Ok((key, param))
    };
    let mut params = defaults.params.clone();
    params.extend(written.params.into_iter().map(read_param).collect::<Result<Vec<_>>>()?);
    let command = |key: &str, command: Option<file::Command>| {
        let parse = |command: file::Command| {
            CommandTemplate::parse(&command.0, |name| params.contains_key(name))
        };
        command.map(parse).transpose().map_err(|error| at(key, error))
    };
    let timeout = written.timeout.map_or(defaults.timeout, Duration::from);
    if timeout.is_zero() {
        return Err(at(
            "timeout",
            Error::new("no command can finish in no time").hint("give, say, \"1m\""),
        ));
    }
    let or =
        |own: Vec<String>, default: &[String]| if own.is_empty() { default.to_vec() } else { own };
    Ok(Action {
        description: match written.description.as_str() {
            "" => defaults.description.clone(),
            own => scrub::text(own),
        },
        kind: written.kind.unwrap_or(defaults.kind),
        aliases: written.aliases,
        run: command("run", written.run)?,
        verify: command("verify", written.verify)?.or(defaults.verify.clone()),
        undo: command("undo", written.undo)?,
        timeout,
        verify_for: written.verify_for.map_or(defaults.verify_for, Duration::from),
        steady_for: written.steady_for.map(Duration::from).or(defaults.steady_for),
        hold_for: written.hold_for.map_or(defaults.hold_for, Duration::from),
        depends_on: or(written.depends_on, &defaults.depends_on),
        treats: or(written.treats, &defaults.treats),
        unless: or(written.unless, &defaults.unless),
        services: written.services,
        risk: if defaults.risk == Risk::High { Risk::High } else { written.risk },
        params,
        ..defaults
    })
}

fn param(name: &str, written: file::Param) -> Result<Param> {
    if name == "service" {
        return Err(Error::new("{service} is a placeholder already")
            .hint("give the parameter another name"));
    }
    let text = |value: &toml::Value| {
        file::scalar(value)
            .ok_or_else(|| Error::new("expected text or a whole number").hint("put it in quotes"))
    };
    let accepts = match (
        written.type_name.as_deref(),
        written.values,
        written.min,
        written.max,
        written.pattern,
    ) {
        (None | Some("choice"), Some(values), None, None, None) if !values.is_empty() => {
            ParamType::Choice(values.iter().map(text).collect::<Result<_>>()?)
        }
        (None | Some("integer"), None, Some(min), Some(max), None) if min <= max => {
            ParamType::Integer { min, max }
        }
        (None | Some("text"), None, None, None, Some(pattern)) => {
            // Compiled bare first, so that a stray bracket cannot escape the anchors.
            let compile = |pattern: &str| RegexBuilder::new(pattern).build();
            ParamType::Text(
                compile(&pattern)
                    .and_then(|_| compile(&format!("^(?:{pattern})$")))
                    .map_err(bad_pattern)?,
            )
        }
        _ => {
            return Err(Error::new("a parameter needs a type and its bounds").hint(
                "write type = \"choice\" with values, \"integer\" with min and max, or \"text\" with pattern",
            ));
        }
    };
    let check = |value: toml::Value| {
        accepts
            .check(&text(&value)?)
            .map_err(|why| Error::new(format!("the default {why}")).hint("change one of them"))
    };
    Ok(Param {
        default: written.default.map(check).transpose()?,
        accepts,
        from: written.from,
        description: written.description,
    })
}

pub(super) fn bad_pattern(error: regex::Error) -> Error {
    let why = error.to_string();
    Error::new(format!("bad pattern: {}", why.lines().last().unwrap_or_default()))
        .hint("write a regular expression")
}
