//! Commands that a person typed themselves, and which of them may have mattered.

use std::{collections::HashSet, path::Path};

use jiff::Timestamp;

use super::{App, Problem, RecordRequest, Recorded};
use crate::{
    domain::{
        Attempt, Environment, Kind, MOST_STEPS, Outcome, Params, SignValues, UNVERIFIED,
        sequence_name, words,
    },
    error::Result,
    lexicon::remedies,
    linking::{self, shell},
};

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
    /// Other commands may have followed it unseen.
    pub is_before_a_gap: bool,
    /// It was called a success before it ran, and `verify` still failed afterwards.
    pub is_unverified: bool,
}

impl Typed {
    /// It is not hidden by a leading space, and does more than look.
    pub fn may_matter(line: &str) -> bool {
        !line.starts_with([' ', '\t']) && line.len() <= LONGEST_LINE && !linking::only_reads(line)
    }

    /// `line`, after a `cd` to `dir` if it may mean something else in another folder.
    pub(super) fn anchored(line: &str, dir: &Path) -> String {
        let is_relative = |word: &String| {
            !word.starts_with(['/', '~', '-', '$'])
                && (word.starts_with("./")
                    || word.starts_with('*')
                    || !word.is_empty() && dir.join(word).exists())
        };
        let is_local = |command: &Vec<String>| {
            let mut words = shell::unwrapped(command).iter();
            words.next().is_some_and(|program| program.contains('/') && is_relative(program))
                || words.any(is_relative)
        };
        let makes_a_file_here =
            linking::only_edits_files(line) && !line.contains(" /") && !line.contains('~');
        let is_anchored =
            line.starts_with("cd /") || line.starts_with("cd ~") || line.starts_with("ssh ");
        if !is_anchored && (makes_a_file_here || shell::simple_commands(line).iter().any(is_local))
        {
            return format!("cd {} && {line}", shell_words::quote(&dir.to_string_lossy()));
        }
        line.to_owned()
    }

    /// It changes something that a running program may not notice.
    fn prepares(&self, last: &Self) -> bool {
        let waits_for_a_restart = || {
            let kind = remedies::kind_of(&self.line);
            matches!(
                kind,
                Kind::Rollback
                    | Kind::ConfigChange
                    | Kind::DeployFix
                    | Kind::RaiseLimit
                    | Kind::RotateCredentials
                    | Kind::Other
            )
        };
        let is_edit = |typed: &Self| linking::only_edits_files(&typed.line);
        !is_edit(last)
            && (is_edit(self)
                || remedies::kind_of(&last.line) == Kind::Restart && waits_for_a_restart())
    }

    /// Takes off a last command that may have replaced the shell's hooks. What came after it was
    /// not seen, so no command is known to have ended the outage.
    pub fn take_unhooking(all: &mut Vec<Self>) -> Option<Self> {
        let last = all.pop_if(|last| {
            let commands = shell::commands(&last.line);
            let reloads =
                |one: &Vec<String>| ["source", ".", "exec"].contains(&shell::program(one));
            last.status.is_none() && commands.iter().any(reloads)
        })?;
        for typed in all {
            (typed.ended_the_outage, typed.is_before_a_gap) = (false, true);
        }
        Some(last)
    }

    fn ran_well(&self) -> bool {
        self.status.is_none_or(|status| status == 0)
    }

    /// Those that may matter, in order. Of repeats, the last or the one that helped.
    pub fn shortlist(mut all: Vec<Self>) -> Vec<Self> {
        // A shell's codes for a mistyped program.
        all.retain(|typed| {
            Self::may_matter(&typed.line) && !matches!(typed.status, Some(126 | 127))
        });
        let helped =
            all.iter().rfind(|typed| typed.ended_the_outage).map(|typed| typed.line.clone());
        let mut seen: HashSet<_> = helped.into_iter().collect();
        all.reverse();
        all.retain(|typed| typed.ended_the_outage || seen.insert(typed.line.clone()));
        all.reverse();
        all
    }

    /// The positions of the likely fix: the command that ended the outage, or else the last that
    /// ran well, with the changes straight before it that it put into effect.
    pub fn likely(listed: &[Self]) -> Vec<usize> {
        let last = listed.iter().rposition(|typed| typed.ended_the_outage);
        let may_be_it = |typed: &Self| typed.ran_well() && !typed.is_before_a_gap;
        let Some(last) = last.or_else(|| listed.iter().rposition(may_be_it)) else {
            return Vec::new();
        };
        let prepares = |at: &usize| {
            listed.get(*at).zip(listed.get(last)).is_some_and(|(one, last)| one.prepares(last))
        };
        let ran_well = |at: &usize| listed.get(*at).is_some_and(Self::ran_well);
        let edits = (0..last).rev().filter(ran_well).take_while(prepares);
        let mut likely: Vec<_> = edits.take(3).chain([last]).collect();
        likely.sort_unstable();
        likely
    }
}

impl App {
    /// A line as it is shown and stored.
    pub fn scrubbed_line(&self, line: &str) -> String {
        self.secrets().text(&linking::without_passwords(line.replace("\\\n", " ").trim()))
    }

    /// Stores `commands` as one attempt, with several steps if they are several.
    pub async fn record_typed(
        &self,
        problem: &Problem,
        commands: &[&Typed],
        outcome: Outcome,
    ) -> Result<Recorded> {
        let mut lines: Vec<_> = commands.iter().map(|typed| typed.line.clone()).collect();
        let is_unverified = commands.iter().any(|typed| typed.is_unverified);
        self.record(RecordRequest {
            problem: problem.clone(),
            action: lines.pop().unwrap_or_default(),
            with: lines,
            is_typed: true,
            outcome,
            note: if is_unverified { UNVERIFIED } else { "" }.to_owned(),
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
        let is_a_list =
            shell::runs_in_order(&line) && !line.contains('|') && !shell::writes_a_file(&line);
        let parts = shell::commands(&line)
            .into_iter()
            .filter(|part| is_a_list && !linking::only_reads(&shell_words::join(part)))
            .collect();
        for commands in [vec![command.clone()], parts] {
            let Some((name, params)) = self.action_of(&commands, service, environment) else {
                continue;
            };
            let named = self.describe_attempt(&name, &params, service, environment, true)?;
            // A variable could have held anything.
            if named.command == command || !line.contains(['$', '<', '`']) {
                return Ok(named);
            }
        }
        Ok(Attempt {
            action: words::excerpt(&shell::on_one_line(&line), 2000),
            kind: self.config.catalogue.kind_of(&line),
            command,
            typed: true,
            environment: Some(self.secrets().pairs(environment)),
            ..Attempt::default()
        })
    }

    /// The name of the action that these commands are, or of the sequence, with its parameters.
    fn action_of(
        &self,
        commands: &[Vec<String>],
        service: &str,
        environment: &Environment,
    ) -> Option<(String, Params)> {
        let is_whole = |found: &linking::Recognised| {
            found.variations(environment).is_empty()
                && found.action.check_params(&found.params).is_ok()
        };
        let (mut names, mut params) = (Vec::new(), Params::new());
        for command in commands {
            let found = self
                .config
                .catalogue
                .recognise_whole(command, service)
                .into_iter()
                .find(is_whole)?;
            names.push(found.action.name.as_str());
            for (name, value) in found.params {
                params
                    .insert(name, value.clone())
                    .is_none_or(|other| other == value)
                    .then_some(())?;
            }
        }
        (1..=MOST_STEPS).contains(&names.len()).then(|| (sequence_name(names.into_iter()), params))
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
        && shell::commands(line) == [words.clone()];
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
        assert_eq!(likely(&[("shopctl link v40", 0), ("shopctl restart", 0)], Some(1)).len(), 2);
        assert_eq!(likely(&[("rm a", 0), (" rm hidden", 0), ("rm b", 1)], None), ["rm a"]);
    }

    #[test]
    fn the_fix_is_kept_however_much_is_typed_after_it() {
        let later: Vec<_> = (0..100).map(|number| format!("rm {number}")).collect();
        let night: Vec<_> = ["./mend"]
            .into_iter()
            .chain(later.iter().map(String::as_str))
            .map(|line| (line, 0))
            .collect();
        assert_eq!(likely(&night, Some(0)), ["./mend"]);
    }

    #[test]
    fn only_a_line_without_shell_syntax_is_a_list_of_arguments() {
        assert_eq!(plain_words("psql -c 'select $1; *'").unwrap(), ["psql", "-c", "select $1; *"]);
        for line in ["rm *.log", "a && b", "echo 1 > f", "A=b c", "kill $(pidof a)", "rm ~/a"] {
            assert_eq!(plain_words(line), None, "{line}");
        }
    }
}
