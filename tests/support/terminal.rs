//! The binary in a real pseudo-terminal.

use std::process::Stdio;

use rexpect::{
    process::WaitStatus,
    reader::Options,
    session::{PtySession, spawn_with_options},
};

use super::Sandbox;

pub struct Terminal {
    session: PtySession,
    /// All that has been read so far.
    pub screen: String,
}

impl Terminal {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::of(sandbox.command(args))
    }

    pub fn of(mut command: std::process::Command) -> Self {
        command.stdin(Stdio::inherit()).stdout(Stdio::inherit()).stderr(Stdio::inherit());
        let options = Options::new().timeout_ms(Some(120_000)).strip_ansi_escape_codes(true);
        Self { session: spawn_with_options(command, options).unwrap(), screen: String::new() }
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        let before = self
            .session
            .exp_string(text)
            .unwrap_or_else(|error| panic!("{}\n{error}", self.screen));
        self.screen += &(before + text);
        self
    }

    /// Waits for `question`, and for the prompt after it.
    #[track_caller]
    pub fn answers(&mut self, question: &str, answer: &str) -> &mut Self {
        self.sees(question).sees("\n> ").types(answer)
    }

    pub fn types(&mut self, line: &str) -> &mut Self {
        self.session.send_line(line).unwrap();
        self
    }

    pub fn presses_ctrl(&mut self, letter: char) -> &mut Self {
        self.session.send_control(letter).unwrap();
        self
    }

    /// Returns the whole screen.
    #[track_caller]
    pub fn exits(&mut self, code: i32) -> String {
        let rest =
            self.session.exp_eof().unwrap_or_else(|error| panic!("{}\n{error}", self.screen));
        self.screen += &rest;
        let status = self.session.process().wait().unwrap();
        assert!(
            matches!(status, WaitStatus::Exited(_, actual) if actual == code),
            "{status:?}\n{}",
            self.screen
        );
        self.screen.clone()
    }
}
