//! Results to stdout, everything else to stderr. A closed pipe never changes a verdict's exit code.

use std::{
    io::{self, IsTerminal, Write},
    sync::OnceLock,
};

use faildna::{
    domain::scrub,
    error::{Error, Result},
};
use serde_json::Value;

use super::{Exit, render};

static STDOUT_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Writes to stdout as it is. `false` once nobody is reading.
pub fn raw(bytes: &[u8]) -> bool {
    if is_read() {
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(bytes).and_then(|()| stdout.flush()) {
            drop(STDOUT_FAILURE.set(error));
        }
    }
    is_read()
}

/// `false` once a write to stdout has failed.
pub fn is_read() -> bool {
    STDOUT_FAILURE.get().is_none()
}

pub fn result(text: &str) {
    if !text.is_empty() {
        raw(for_screen(text, io::stdout().is_terminal()).as_bytes());
    }
}

pub fn json(value: &impl serde::Serialize) {
    raw((pretty(value) + "\n").as_bytes());
}

fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default()
}

/// Writes what [`json`] would for an object with one long array, an item at a time.
pub struct JsonList {
    unwritten: String,
    has_items: bool,
}

impl JsonList {
    /// Held back, so that an error on the way through a short list leaves no half of an object.
    const BUFFER: usize = 1 << 20;

    /// `before` is an object of the fields that go before the array.
    pub fn open(mut before: Value, name: &str) -> Self {
        if let Some(fields) = before.as_object_mut() {
            fields.insert(name.to_owned(), Value::Array(Vec::new()));
        }
        Self { unwritten: pretty(&before).trim_end_matches("]\n}").to_owned(), has_items: false }
    }

    pub fn push(&mut self, item: &impl serde::Serialize) {
        self.unwritten += if self.has_items { ",\n    " } else { "\n    " };
        self.unwritten += &pretty(item).replace('\n', "\n    ");
        self.has_items = true;
        if self.unwritten.len() >= Self::BUFFER {
            raw(self.unwritten.as_bytes());
            self.unwritten.clear();
        }
    }

    /// `after` is an object of the fields that go after the array.
    pub fn close(self, after: &Value) {
        let bracket = if self.has_items { "\n  ]" } else { "]" };
        let rest = pretty(after).strip_prefix("{\n").map(|fields| format!(",\n{fields}"));
        raw(format!("{}{bracket}{}\n", self.unwritten, rest.as_deref().unwrap_or("\n}")).as_bytes());
    }
}

/// Writes a rendered screen to stderr.
pub fn aside(text: &str) {
    drop(io::stderr().write_all(for_screen(text, io::stderr().is_terminal()).as_bytes()));
}

/// A message on stderr: wrapped for a terminal, and on one line for a log or for grep.
pub fn diagnostic(label: &str, message: &str) {
    let message = scrub::text(message);
    aside(&if io::stderr().is_terminal() {
        render::labelled(label, &message)
    } else {
        format!("{label}{message}")
    });
}

pub fn note(message: &str) {
    aside(&render::labelled("note: ", &scrub::text(message)));
}

pub fn warning(message: &str) {
    diagnostic("warning: ", message);
}

pub fn error(error: &Error) {
    diagnostic("error: ", &error.message);
    error.hint.iter().for_each(|hint| diagnostic(" next: ", hint));
}

/// Help, the version, or a usage error, which may quote a secret that was typed in the wrong place.
pub fn usage(error: &clap::Error) -> Exit {
    if error.use_stderr() {
        aside(&scrub::text(&error.render().to_string()));
        return Exit::Usage;
    }
    drop(error.print());
    Exit::Done
}

/// `exit`, unless it would claim success for output that was lost, as on a full disk.
pub fn delivered(exit: Exit) -> Result<Exit> {
    match STDOUT_FAILURE.get() {
        Some(error) if exit == Exit::Done && error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {error}"))
                .hint("check where it is redirected to"))
        }
        _ => Ok(exit),
    }
}

/// Colour is added last, to a line's first word, so that no stored text can carry its own.
fn for_screen(text: &str, is_terminal: bool) -> String {
    let is_coloured = is_terminal && console::colors_enabled_stderr();
    let paint = |line: &str| {
        let (word, _) = line.trim_start().split_once(' ').unwrap_or_default();
        let style = console::Style::new().force_styling(true).bold();
        let style = match word {
            _ if !is_coloured => return format!("{line}\n"),
            "AVOID" | "FAILED" | "error:" => style.red(),
            "REVIEW" | "DEGRADED" | "WARN" | "warning:" => style.yellow(),
            "USE" | "Fixed." => style.green(),
            "Next:" => style,
            _ => return format!("{line}\n"),
        };
        line.replacen(word, &style.apply_to(word).to_string(), 1) + "\n"
    };
    scrub::printable(text).lines().map(paint).collect()
}
