//! Questions on the terminal. Every answer is a line, so that no stray key runs a command.

use std::{
    collections::BTreeSet,
    fmt,
    fs::File,
    io::{self, BufRead, BufReader, IsTerminal, Write},
    sync::{
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    time::{Duration, Instant},
};

use dialoguer::{Input, theme::Theme};
use faildna::{
    app::Judgement,
    domain::{MOST_STEPS, Outcome},
};

use super::{output, render};

const OUTCOMES: [(&str, Outcome); 8] = [
    ("success", Outcome::Success),
    ("failed", Outcome::Failure),
    ("failure", Outcome::Failure),
    ("harmful", Outcome::Harmful),
    ("temporary", Outcome::Temporary),
    ("later", Outcome::Unknown),
    ("unknown", Outcome::Unknown),
    ("worked", Outcome::Success),
];

/// Set by Ctrl-C or the end of input, after which nothing more is asked.
static IS_GONE: AtomicBool = AtomicBool::new(false);
static STDIN_WAS_DATA: AtomicBool = AtomicBool::new(false);

/// Standard input was a pipe of data, as in `amtool ... | faildna decide --alert -`. The person
/// may still be there, on the controlling terminal.
pub fn stdin_was_data() {
    STDIN_WAS_DATA.store(true, Ordering::Relaxed);
}

pub fn stop_asking() {
    IS_GONE.store(true, Ordering::Relaxed);
}

pub fn is_possible() -> bool {
    let has_keyboard = io::stdin().is_terminal()
        || (STDIN_WAS_DATA.load(Ordering::Relaxed) && File::open("/dev/tty").is_ok());
    has_keyboard && io::stderr().is_terminal() && !IS_GONE.load(Ordering::Relaxed)
}

struct Plain;

impl Theme for Plain {
    fn format_input_prompt(&self, f: &mut dyn fmt::Write, _: &str, _: Option<&str>) -> fmt::Result {
        f.write_str("> ")
    }

    fn format_input_prompt_selection(
        &self,
        f: &mut dyn fmt::Write,
        _: &str,
        answer: &str,
    ) -> fmt::Result {
        write!(f, "> {answer}")
    }
}

/// Asks until `read` accepts the answer. `None` if the person has gone.
pub fn ask<T>(question: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    let line = || Input::<String>::with_theme(&Plain).allow_empty(true).interact_text().ok();
    ask_by(line, question, read)
}

/// Like [`ask`], but it gives up after `patience`.
pub fn ask_briefly<T>(
    question: &str,
    patience: Duration,
    read: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    ask_by(|| plain_line(patience), question, read)
}

/// For an answer of a few keys, which needs no line editor.
fn choose<T>(question: &str, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
    ask_briefly(question, Duration::MAX, read)
}

/// The terminal stays in its usual mode, so that it reports the end of input, and leaving in the
/// middle of a line does it no harm.
fn plain_line(patience: Duration) -> Option<String> {
    const POLL: Duration = Duration::from_millis(50);
    drop(io::stderr().write_all(b"> "));
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut line = Vec::new();
        let read = match io::stdin().is_terminal() {
            true => io::stdin().lock().read_until(b'\n', &mut line),
            false => File::open("/dev/tty")
                .and_then(|tty| BufReader::new(tty).read_until(b'\n', &mut line)),
        };
        // Half a line before the end of input is no answer.
        sender.send(
            (read.is_ok() && line.ends_with(b"\n"))
                .then(|| String::from_utf8_lossy(&line).into_owned()),
        )
    });
    let started = Instant::now();
    std::iter::repeat_with(|| receiver.recv_timeout(POLL))
        .take_while(|_| started.elapsed() < patience && !IS_GONE.load(Ordering::Relaxed))
        .find_map(Result::ok)?
}

fn ask_by<T>(
    line: impl Fn() -> Option<String>,
    question: &str,
    read: impl Fn(&str) -> Result<T, String>,
) -> Option<T> {
    is_possible().then(|| output::aside(&render::wrapped(question)))?;
    loop {
        let Some(answer) = line() else {
            stop_asking();
            output::aside("\n");
            return None;
        };
        match read(answer.trim()) {
            Ok(value) => return Some(value),
            Err(complaint) => output::aside(&render::wrapped(&complaint)),
        }
    }
}

/// `None` for an empty answer too.
pub fn text(question: &str) -> Option<String> {
    ask(question, |answer| Ok(answer.to_owned())).filter(|answer| !answer.is_empty())
}

/// One of `choices`, by its word or that word's first letter. Enter alone gives `None`.
pub fn letter<T: Clone>(question: &str, choices: &[(&str, T)]) -> Option<T> {
    letter_within(question, choices, None)
}

/// Like [`letter`], but with `patience` it gives up after that.
pub fn letter_within<T: Clone>(
    question: &str,
    choices: &[(&str, T)],
    patience: Option<Duration>,
) -> Option<T> {
    ask_briefly(question, patience.unwrap_or(Duration::MAX), |answer| {
        let answer = answer.to_lowercase();
        match choices.iter().find(|(word, _)| word.starts_with(&answer)) {
            _ if answer.is_empty() => Ok(None),
            Some((_, value)) => Ok(Some(value.clone())),
            None => Err("Type one of the letters in brackets, then Enter.".to_owned()),
        }
    })?
}

pub fn yes(question: &str) -> bool {
    letter(&format!("{question} [y]es [N]o"), &[("yes", true), ("no", false)]).unwrap_or(false)
}

/// The position of a row, by its number or its first cell. Enter alone gives `None`.
pub fn pick(question: &str, rows: &[Vec<String>]) -> Option<usize> {
    let numbered =
        rows.iter().enumerate().map(|(at, row)| [&[(at + 1).to_string()], row.as_slice()].concat());
    is_possible().then(|| output::aside(&render::table(numbered)))?;
    choose(&format!("{question} Type its number or name, or Enter to go back."), |answer| {
        let by_number = answer
            .parse::<usize>()
            .ok()
            .and_then(|number| number.checked_sub(1))
            .filter(|at| *at < rows.len());
        match by_number
            .or_else(|| rows.iter().position(|row| row.first().is_some_and(|name| name == answer)))
        {
            _ if answer.is_empty() => Ok(None),
            Some(at) => Ok(Some(at)),
            None => Err(format!("Type a number from 1 to {}.", rows.len())),
        }
    })?
}

/// The positions of some of `count` numbered rows, in order. Enter alone gives those in `marked`.
pub fn several(question: &str, count: usize, marked: &[usize]) -> Option<Vec<usize>> {
    let how = if marked.is_empty() {
        "or Enter for none"
    } else {
        "Enter for those marked *, or n for none"
    };
    choose(&format!("{question}\nType numbers, {how}."), |answer| {
        match answer.to_lowercase().as_str() {
            "" | "y" | "yes" if !marked.is_empty() => Ok(marked.to_vec()),
            "" | "n" | "no" | "none" | "0" => Ok(Vec::new()),
            numbers => positions(numbers, count),
        }
    })
}

/// Numbers from 1 to `count`, as in `1 3`, `1,3` or `2-4`, as positions.
pub fn positions(numbers: &str, count: usize) -> Result<Vec<usize>, String> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last) = (first.parse::<usize>().ok()?, last.parse::<usize>().ok()?);
        (1 <= first && first <= last && last <= count).then(|| first - 1..last)
    };
    let ranges: Option<Vec<_>> =
        numbers.split([' ', ',']).filter(|part| !part.is_empty()).map(range).collect();
    let positions: BTreeSet<_> = ranges.into_iter().flatten().flatten().collect();
    if !(1..=MOST_STEPS).contains(&positions.len()) {
        return Err(format!("Type up to {MOST_STEPS} numbers from 1 to {count}."));
    }
    Ok(positions.into_iter().collect())
}

/// `None` for later.
pub fn judgement(question: &str) -> Option<Judgement> {
    let outcomes = OUTCOMES.iter().filter(|(_, outcome)| *outcome != Outcome::Unknown);
    let mut choices: Vec<_> =
        outcomes.map(|(word, outcome)| (*word, Judgement::Outcome(*outcome))).collect();
    choices.extend([
        ("needs another step", Judgement::NeedsAnotherStep),
        ("later", Judgement::Later),
        ("unknown", Judgement::Later),
    ]);
    letter(
        &format!(
            "{question}\n[s]uccess [f]ailed [n]eeds another step [h]armful [t]emporary [l]ater"
        ),
        &choices,
    )
}

pub fn outcome(question: &str) -> Option<Outcome> {
    letter(&format!("{question} [s]uccess [f]ailed [h]armful [t]emporary [l]ater"), &OUTCOMES)
}
