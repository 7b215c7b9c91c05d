//! Which actions a command that is about to run would do. A wrong guess here stops someone's work.

use super::{Catalogue, Recognised, reading_only, shell};
use crate::domain::words;

impl Catalogue {
    /// For a simple command.
    pub fn done_by(&self, command: &[String], service: &str) -> Vec<Recognised<'_>> {
        if reading_only::is_a_lookup(command) {
            return Vec::new();
        }
        if reading_only::is_harmless(command) {
            return self.recognise_whole(command, service);
        }
        let bare = match shell::unwrapped(command) {
            whole @ [_, script @ ..] if ["sh", "bash"].contains(&shell::program(whole)) => script,
            bare => bare,
        };
        // A script may have been given options.
        let has_only_options = bare.iter().skip(1).all(|word| word.starts_with('-'));
        let spellings = [Some(command), Some(bare), bare.get(..1).filter(|_| has_only_options)];
        let found = spellings.into_iter().flatten().map(|one| self.recognise(one, service));
        let mut found = found.chain(std::iter::once_with(|| self.scripts_around(bare, service)));
        found.find(|found| !found.is_empty()).unwrap_or_else(|| self.manual_steps_in(bare, service))
    }

    /// A manual step has no command to compare, so it takes its name and the service's.
    fn manual_steps_in(&self, bare: &[String], service: &str) -> Vec<Recognised<'_>> {
        let service_words = words::split(service);
        let is_the_service = |word: &String| {
            !service_words.is_empty()
                && words::split(word).windows(service_words.len()).any(|part| part == service_words)
        };
        let is_an_order = bare.iter().any(is_the_service)
            && bare.iter().all(|word| !word.contains(' '))
            && shell::program(bare) != "git"
            && !reading_only::only_edits_files(&bare.join(" "));
        let mut named = if is_an_order { self.run_by(bare, service) } else { Vec::new() };
        named.retain(|one| one.action.is_manual());
        named
    }

    /// Whether some action runs the program that `command` does.
    pub fn has_program_of(&self, command: &[String]) -> bool {
        let program = shell::program(shell::unwrapped(command));
        let mut runs =
            self.actions().iter().filter_map(|action| Some(action.run.as_ref()?.written()));
        runs.any(|run| {
            shell::program(shell::unwrapped(&run)) == program
                || shell::inner_commands(&run).iter().any(|one| shell::program(one) == program)
        })
    }
}
