//! Moving and dropping a command's options, for any program, to compare it with an action's.

use super::{
    shell,
    spelling::{OMITTED, is_placeholder},
};
use crate::domain::CommandTemplate;

/// Each reading of `command` without the options that `written` lacks: any may have a value.
pub(super) fn without_other_options(command: &[String], written: &[String]) -> Vec<Vec<String>> {
    const MOST_READINGS: usize = 32;
    let flag = |word: &str| word.split('=').next().unwrap_or_default().to_owned();
    let is_other =
        |word: &String| word.starts_with('-') && written.iter().all(|own| flag(own) != flag(word));
    let mut readings = vec![Vec::new()];
    let previous = std::iter::once(None).chain(command.iter().map(Some));
    for (before, word) in previous.zip(command).filter(|(_, word)| !is_other(word)) {
        let may_be_its_value = before.is_some_and(|flag| is_other(flag) && !flag.contains('='));
        let skipping = if may_be_its_value { readings.clone() } else { Vec::new() };
        readings.iter_mut().for_each(|reading| reading.push(word.clone()));
        readings.extend(skipping);
        readings.truncate(MOST_READINGS);
    }
    readings
}

/// `command` in the catalogue's spelling: with its `sudo`, and its options where it has them.
pub(super) fn aligned(run: &CommandTemplate, command: &[String]) -> Vec<String> {
    let written = run.written();
    let bare = shell::unwrapped(&written);
    let mut aligned: Vec<_> = written.iter().take(written.len() - bare.len()).cloned().collect();
    let mut rest = shell::unwrapped(command).to_vec();
    // An option with its value, or a gap for the command's next other word.
    let mut layout: Vec<Option<Vec<String>>> = Vec::new();
    let mut words = bare.iter().peekable();
    while let Some(word) = words.next() {
        let is_flag = word.starts_with('-') && word != "--";
        let joined = word.split_once('=').filter(|(_, value)| is_flag && is_placeholder(value));
        let is_its_value = |next: &&String| {
            is_placeholder(next) && *next != "{service}" || has_option(&rest, word, next)
        };
        layout.push(if let Some((flag, _)) = joined {
            Some(vec![format!("{flag}={}", take_option(&mut rest, flag))])
        } else if is_flag && words.next_if(is_its_value).is_some() {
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

fn has_option(command: &[String], flag: &str, value: &str) -> bool {
    !value.starts_with('-') && take_option(&mut command.to_vec(), flag) == value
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
