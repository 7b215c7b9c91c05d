//! Arguments that several subcommands share.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use faildna::{
    app::Problem,
    config::Config,
    domain::words,
    error::{Error, Result},
    gate::Allow,
    ingest::{self, Input},
};

use jiff::Timestamp;

use super::{output, prompt};

#[derive(clap::Args)]
pub struct ProblemArgs {
    /// What is wrong, in any words; - reads standard input
    #[arg(value_name = "SYMPTOMS")]
    pub symptoms: Vec<String>,
    /// The service that is affected
    #[arg(long, short)]
    pub service: Option<String>,
    /// A fact about the environment, in place of its probe; repeatable
    #[arg(long, short, value_name = "KEY=VALUE", value_parser = pair)]
    pub env: Vec<(String, String)>,
    /// An alert's JSON, as Alertmanager, Grafana, PagerDuty, Datadog, CloudWatch, Sentry,
    /// Opsgenie, Zabbix or Azure Monitor sends it; - reads standard input
    #[arg(long, value_name = "FILE")]
    pub alert: Option<PathBuf>,
    /// Which of several firing alerts: its name or its number
    #[arg(long, value_name = "ALERT", requires = "alert")]
    pub pick: Option<String>,
    /// The incident that this is part of
    #[arg(long, value_name = "ID")]
    pub incident: Option<String>,
    /// This is that past incident's problem again, in other words
    #[arg(long, value_name = "ID")]
    pub same_as: Option<String>,
}

impl ProblemArgs {
    pub fn is_empty(&self) -> bool {
        self.symptoms.is_empty() && self.alert.is_none() && self.incident.is_none()
    }

    /// `None` if an alert payload holds nothing that is firing.
    pub fn resolve(self, config: &Config) -> Result<Option<Problem>> {
        let problem = Problem {
            symptoms: if self.symptoms == ["-"] {
                read(Path::new("-"))?
            } else {
                self.symptoms.join(" ")
            },
            service: self.service.unwrap_or_default(),
            environment: self.env.into_iter().collect(),
            incident: self.incident,
            same_as: self.same_as,
            ..Problem::default()
        };
        let Some(path) = self.alert else { return Ok(Some(problem)) };
        let alerts =
            ingest::parse_alerts(&read(&path)?).map_err(|error| error.at(path.display()))?;
        alerts.notes.iter().for_each(|note| output::note(note));
        let problems: Vec<_> =
            problem.with_each(&alerts.firing, config).into_iter().map(|(one, _)| one).collect();
        if problems.is_empty() {
            output::note(&format!(
                "no alert is firing ({} resolved, suppressed or repeated)",
                alerts.dropped
            ));
            return Ok(None);
        }
        one_of(problems, self.pick.as_deref()).map(Some)
    }
}

fn one_of(mut problems: Vec<Problem>, pick: Option<&str>) -> Result<Problem> {
    if let Some(pick) = pick {
        let number = pick.parse::<usize>().ok();
        let picked = problems.into_iter().zip(1..).filter(|(problem, at)| {
            number == Some(*at) || problem.alert.eq_ignore_ascii_case(pick)
        });
        problems = picked.map(|(problem, _)| problem).collect();
        if problems.is_empty() {
            return Err(Error::usage(format!("no firing alert is {pick:?}"))
                .hint("leave out --pick to see them"));
        }
    }
    let row = |problem: &Problem| {
        let environment: Vec<_> = problem.environment.values().map(String::as_str).collect();
        let place = format!("{} {}", problem.service, environment.join(" "));
        [&problem.alert, &place, &problem.symptoms]
            .map(|text| words::excerpt(&faildna::domain::scrub::text(text), 50))
            .to_vec()
    };
    let rows: Vec<_> = problems.iter().map(row).collect();
    let at = match problems.len() {
        1 => Some(0),
        _ if prompt::is_possible() => prompt::pick("Which alert?", &rows),
        _ => {
            let numbered = rows
                .iter()
                .zip(1..)
                .map(|(row, number): (_, u32)| [&[number.to_string()], row.as_slice()].concat());
            output::aside(&super::render::table(numbered));
            None
        }
    };
    at.and_then(|at| problems.into_iter().nth(at)).ok_or_else(|| {
        Error::needs_person(format!("{} different alerts are firing", rows.len()))
            .hint("choose one with --pick NUMBER")
    })
}

/// A file's text, in any encoding; `-` is standard input.
pub fn read(path: &Path) -> Result<String> {
    let input = if path == Path::new("-") {
        prompt::stdin_was_data();
        Input::Stdin
    } else {
        Input::File { path: path.to_owned(), source: String::new() }
    };
    ingest::read_text(&input).map_err(|error| error.at(&input))
}

/// A time, or how long ago it was: `2h ago`, `7d`.
pub fn time(text: &str) -> Result<Timestamp> {
    let span = text.trim().trim_end_matches("ago").trim();
    // Alone, 03:10 is a time of day.
    let span =
        span.parse::<jiff::Span>().ok().filter(|_| !text.contains(':') || text.ends_with("ago"));
    let now = faildna::app::now().to_zoned_datetime(jiff::tz::TimeZone::UTC);
    let then = span.and_then(|span| now.checked_sub(span.abs()).ok());
    let as_a_date = || {
        let is_a_word = !text.contains(char::is_numeric);
        ingest::parse_time(text, None).map_err(|error| {
            if is_a_word { error.hint("write 2026-03-01, or a span such as 1d") } else { error }
        })
    };
    then.map_or_else(as_a_date, |then| Ok(then.timestamp()))
}

pub fn pair(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    pair.map(|(key, value)| (key.trim().to_owned(), value.to_owned()))
        .ok_or_else(|| "write it as KEY=VALUE".to_owned())
}

pub fn sign(text: &str) -> Result<(String, Option<bool>), String> {
    let (name, value) = pair(text).map_err(|_| "write it as NAME=yes or NAME=no")?;
    Ok((name, faildna::lexicon::parse_sign(&value)?))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Allowed {
    Review,
    Untried,
    Degraded,
    Healthy,
}

pub fn allow(listed: &[Allowed]) -> Allow {
    Allow {
        review: listed.contains(&Allowed::Review),
        untried: listed.contains(&Allowed::Untried),
        degraded: listed.contains(&Allowed::Degraded),
    }
}

pub use faildna::app::SHOWN;
