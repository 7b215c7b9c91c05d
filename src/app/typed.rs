//! Commands that a person typed themselves, and which of them may have mattered.

use jiff::Timestamp;

use super::{App, Problem, RecordRequest, Recorded};
use crate::{
    domain::{Attempt, Environment, Outcome, Params, SignValues, command_line, scrub, words},
    error::Result,
    linking::{self, shell},
};

/// A longer list would not be read.
const MOST_LISTED: usize = 20;
const LONGEST_LINE: usize = 16 << 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Typed {
    pub line: String,
    pub at: Option<Timestamp>,
    /// Its exit status, if that is known.
    pub status: Option<i32>,
    /// Just before it. Empty for the incident's last reading.
    pub signs: SignValues,
    /// `verify` began to pass after it, and before the next command that changes anything.
    pub ended_the_outage: bool,
}

impl Typed {
    /// It is not hidden by a leading space, and does more than look.
    pub fn may_matter(line: &str) -> bool {
        !line.starts_with([' ', '\t']) && line.len() <= LONGEST_LINE && !linking::only_reads(line)
    }

    fn ran_well(&self) -> bool {
        self.status.is_none_or(|status| status == 0)
    }

    /// The latest of those that may matter, in order. Of repeats, the last or the one that helped.
    pub fn shortlist(all: Vec<Self>) -> Vec<Self> {
        let mut listed: Vec<Self> = Vec::new();
        for typed in all.into_iter().rev().filter(|typed| Self::may_matter(&typed.line)) {
            listed.retain(|later| !(typed.ended_the_outage && later.line == typed.line));
            // A shell's codes for a mistyped program.
            let is_typo = matches!(typed.status, Some(126 | 127));
            if !is_typo
                && listed.len() < MOST_LISTED
                && listed.iter().all(|later| later.line != typed.line)
            {
                listed.push(typed);
            }
        }
        listed.reverse();
        listed
    }

    /// The positions of the likely fix: the command that ended the outage, or else the last that
    /// ran well, with the edits to files that came straight before it.
    pub fn likely(listed: &[Self]) -> Vec<usize> {
        let last = listed.iter().rposition(|typed| typed.ended_the_outage);
        let Some(last) = last.or_else(|| listed.iter().rposition(Self::ran_well)) else {
            return Vec::new();
        };
        let is_edit =
            |at: &usize| listed.get(*at).is_some_and(|one| linking::only_edits_files(&one.line));
        let ran_well = |at: &usize| listed.get(*at).is_some_and(Self::ran_well);
        let edits =
            (0..last).rev().filter(ran_well).take_while(|at| is_edit(at) && !is_edit(&last));
        let mut likely: Vec<_> = edits.take(3).chain([last]).collect();
        likely.sort_unstable();
        likely
    }
}

impl App {
    /// A line as it is shown and stored.
    pub fn scrubbed_line(&self, line: &str) -> String {
        let line = self.secrets().text(line.trim());
        // Some secrets are known only by the program and the flag before them.
        let words = plain_words(&line).filter(|words| scrub::arguments(words) != *words);
        words.map_or(line, |words| command_line(&words))
    }

    /// Stores `commands` as one attempt, with several steps if they are several.
    pub async fn record_typed(
        &self,
        problem: &Problem,
        commands: &[&Typed],
        outcome: Outcome,
    ) -> Result<Recorded> {
        let mut lines: Vec<_> = commands.iter().map(|typed| typed.line.clone()).collect();
        self.record(RecordRequest {
            problem: problem.clone(),
            action: lines.pop().unwrap_or_default(),
            with: lines,
            is_typed: true,
            outcome,
            at: commands.last().and_then(|typed| typed.at),
            signs: commands.first().map(|typed| typed.signs.clone()).unwrap_or_default(),
            ..RecordRequest::default()
        })
        .await
    }

    /// The catalogue action that a line is, to the letter; or else the line itself.
    pub(super) fn describe_typed(
        &self,
        line: &str,
        service: &str,
        environment: &Environment,
    ) -> Result<Attempt> {
        let line = self.scrubbed_line(line);
        let command =
            plain_words(&line).unwrap_or_else(|| ["sh", "-c", &line].map(String::from).into());
        let found = self.config.catalogue.recognise(&command, service);
        let is_whole = |found: &&linking::Recognised| {
            found.variations(environment).is_empty()
                && found.action.check_params(&found.params).is_ok()
        };
        if let Some(found) = found.iter().find(is_whole) {
            return self.describe_attempt(
                &found.action.name,
                &found.params,
                service,
                environment,
                true,
            );
        }
        Ok(Attempt {
            action: words::excerpt(&line, 2000),
            kind: self.config.catalogue.kind_of(&line),
            command,
            params: Params::new(),
            environment: Some(self.secrets().pairs(environment)),
            ..Attempt::default()
        })
    }
}

/// The arguments of a line that needs no shell.
fn plain_words(line: &str) -> Option<Vec<String>> {
    let words = shell_words::split(line).ok()?;
    // Among double quotes, an apostrophe may quote nothing.
    let unquoted: String =
        line.split('\'').step_by(if line.contains('"') { 1 } else { 2 }).collect();
    let has_brace_list =
        unquoted.contains('{') && (unquoted.contains(',') || unquoted.contains(".."));
    let is_plain = !unquoted.contains(['$', '`', '*', '?', '~', '\n'])
        && !has_brace_list
        && words.first().is_some_and(|program| !program.contains('='))
        && shell::commands(line, 1, &mut shell::Variables::new()) == [(1, words.clone())];
    is_plain.then_some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn likely(lines: &[(&str, i32)], ended_it: Option<usize>) -> Vec<String> {
        let typed = |(at, (line, status)): (usize, &(&str, i32))| Typed {
            line: (*line).to_owned(),
            status: Some(*status),
            ended_the_outage: ended_it == Some(at),
            ..Typed::default()
        };
        let listed = Typed::shortlist(lines.iter().enumerate().map(typed).collect());
        Typed::likely(&listed).into_iter().map(|at| listed[at].line.clone()).collect()
    }

    #[test]
    fn an_edit_and_the_restart_after_it_are_one_fix() {
        let night = [
            ("redis-cli flushall", 0),
            ("systemctl restart shop", 0),
            ("ln -sfn v41 current", 0),
            ("sytemctl restart shop", 127),
            ("systemctl restart shop", 0),
            ("tail log", 0),
            ("./tell-the-team", 0),
        ];
        assert_eq!(likely(&night, Some(4)), ["ln -sfn v41 current", "systemctl restart shop"]);
        assert_eq!(likely(&night[..2], Some(1)), ["systemctl restart shop"]);
        assert_eq!(likely(&[("rm a", 0), (" rm hidden", 0), ("rm b", 1)], None), ["rm a"]);
    }

    #[test]
    fn only_a_line_without_shell_syntax_is_a_list_of_arguments() {
        assert_eq!(plain_words("psql -c 'select $1; *'").unwrap(), ["psql", "-c", "select $1; *"]);
        for line in ["rm *.log", "a && b", "echo 1 > f", "A=b c", "kill $(pidof a)", "rm ~/a"] {
            assert_eq!(plain_words(line), None, "{line}");
        }
    }
}
