//! Whether a command repeats an attempt, for those that are no catalogue action.

use super::{command::written_in, reading_only, shell, spelling::Spelling, tools::has};
use crate::domain::{Attempt, Outcome, scrub};

/// These set a line up, or log it. Without them, it is the same line.
const PLUMBING: &str = ". source tee logger ulimit umask";

/// Whether an attempt ran `command`, or is that command as a person wrote it down. One part of a
/// typed line is not that line, unless the line did harm or the rest of it is `nearby`.
pub fn was_command(attempt: &Attempt, command: &[String], nearby: &[Vec<String>]) -> bool {
    // The `ps` in a line that failed is not what failed.
    let changes = |commands: &[Vec<String>]| -> Vec<Vec<String>> {
        let bare = commands.iter().map(|one| shell::unwrapped(one));
        bare.filter(|bare| !reading_only::is_harmless(bare)).map(plainly).collect()
    };
    let forms = |command: &[String]| {
        changes(&[shell::inner_commands(command), vec![command.to_vec()]].concat())
    };
    let asked = forms(command);
    let mut tried = written_in(&attempt.action).into_iter().chain([attempt.command.clone()]);
    let has_the_rest = || {
        let mut parts = changes(&shell::simple_commands(&shell_words::join(&attempt.command)));
        parts.retain(|part| !has(PLUMBING, shell::program(part)) && !asked.contains(part));
        parts.is_empty() || {
            let given = shell::simple_commands(&shell_words::join(command));
            let all: Vec<_> = given.iter().chain(nearby).flat_map(|one| forms(one)).collect();
            parts.iter().all(|part| all.contains(part))
        }
    };
    tried.any(|tried| forms(&tried).iter().any(|form| asked.contains(form)))
        && (!attempt.typed || attempt.outcome == Outcome::Harmful || has_the_rest())
}

/// Without what makes no difference, such as the program's folder.
fn plainly(command: &[String]) -> Vec<String> {
    let (program, command) = (shell::program(command).to_owned(), scrub::arguments(command));
    let spelt = Spelling::of(&command).map(Spelling::into_words);
    spelt.unwrap_or_else(|| [program].into_iter().chain(command.into_iter().skip(1)).collect())
}
