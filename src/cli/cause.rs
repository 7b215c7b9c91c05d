//! Asking what caused an incident, as it closes.

use std::time::Duration;

use faildna::domain::words;

use super::{output, prompt, render};

const MOST_LISTED: usize = 6;

/// One of `earlier` by its number, or new words. With `patience`, no answer in that time is none.
pub fn ask(earlier: &[String], patience: Option<Duration>) -> Option<String> {
    let listed = earlier.iter().take(MOST_LISTED).zip(1..);
    let rows = listed.map(|(cause, number): (_, u8)| {
        vec![number.to_string(), words::excerpt(cause, render::width() - 4)]
    });
    prompt::is_possible().then(|| output::aside(&render::table(rows)))?;
    let how = if earlier.is_empty() { "a few words" } else { "its number or a few words" };
    let question = format!("What was the cause? Type {how}, or Enter to skip.");
    let read = |answer: &str| match answer.parse::<usize>() {
        Ok(number) => (number.checked_sub(1).filter(|at| *at < MOST_LISTED))
            .and_then(|at| earlier.get(at))
            .map(|cause| words::excerpt(cause, 500))
            .ok_or_else(|| "No cause has that number.".to_owned()),
        Err(_) => Ok(words::excerpt(answer, 500)),
    };
    match patience {
        Some(patience) => prompt::ask_briefly(&question, patience, read),
        None => prompt::ask(&question, read),
    }
}
