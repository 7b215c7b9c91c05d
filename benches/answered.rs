//! How many recurrences bind, with and without answering "Is this INC-87 again?".
//!
//!     cargo bench --bench answered -- [tuning] [held-out]
//!
//! Each organisation of `labels/remedies.jsonl` is replayed in date order through the real `App`.
//! The label's `first` is typed into `decide`, the incident is closed, and its report is imported
//! into it. The engineer answers only what faildna asks, and says yes if the `symptom` tags are
//! equal. `FAILDNA_READ_CORPUS` may name native records that were read already, each with its
//! label's `file` as `source`.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use faildna::{
    app::{
        App, Assessment, Check, DecideRequest, Guess, ImportRequest, Match, News, Operator, Problem,
    },
    config::{Config, Variables},
    domain::Key,
    progress::Silent,
    store::Access,
};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const HELD_OUT: &str = include_str!("../training/held-out.txt");

#[derive(Deserialize)]
struct Label {
    file: String,
    date: Option<String>,
    first: String,
    symptom: String,
}

struct Reports {
    corpus: PathBuf,
    /// Native records, by source.
    read: HashMap<String, String>,
}

#[derive(Default)]
struct Tally {
    outages: usize,
    /// An earlier outage had the same symptoms.
    recurrences: usize,
    /// Of the recurrences: an earlier one was `same` before any question, and in the end.
    bound_at_once: usize,
    bound: usize,
    /// Outages in which an incident with other symptoms was `same` in the end.
    wrong: usize,
    /// Of those, the ones that were no recurrence.
    new_but_bound: usize,
    asked: usize,
    said_yes: usize,
    readings_asked: usize,
    not_imported: usize,
}

struct Engineer<'a> {
    answers: bool,
    symptom: &'a str,
    symptoms: &'a HashMap<Key, &'a str>,
    tally: &'a mut Tally,
    is_first_screen: bool,
}

impl Engineer<'_> {
    fn is_right(&self, found: &Match) -> bool {
        self.symptoms.get(&found.incident.key) == Some(&self.symptom)
    }

    /// Whether some `same` match is right, and whether some is wrong.
    fn binds(&self, assessment: &Assessment) -> (bool, bool) {
        let same = || assessment.matches.iter().filter(|one| one.is_same() && !one.is_current);
        (same().any(|one| self.is_right(one)), same().any(|one| !self.is_right(one)))
    }
}

impl Operator for Engineer<'_> {
    fn is_present(&self) -> bool {
        true
    }

    fn tell(&mut self, news: News) {
        if let News::Evidence(assessment) = news
            && std::mem::take(&mut self.is_first_screen)
        {
            self.tally.bound_at_once += usize::from(self.binds(assessment).0);
        }
    }

    fn is_same_problem(&mut self, _: &Assessment, found: &Match) -> Option<bool> {
        let answer = self.answers.then(|| self.is_right(found));
        self.tally.asked += 1;
        self.tally.said_yes += usize::from(answer == Some(true));
        answer
    }

    fn check(&mut self, _: Guess) -> Option<Check> {
        self.tally.readings_asked += 1;
        None
    }
}

/// A memory of its own, whatever the user's config and database are.
async fn fresh_app(dir: &Path) -> Result<App> {
    let kept = ["HOME", "XDG_CACHE_HOME", "FAILDNA_MODEL_DIR", "HF_ENDPOINT"];
    let kept =
        kept.into_iter().filter_map(|name| Some((name.to_owned(), std::env::var(name).ok()?)));
    let variables: Variables =
        kept.chain([("FAILDNA_DATA_DIR".to_owned(), dir.display().to_string())]).collect();
    Ok(App::open(Config::parse("", Path::new(""), &variables)?, Access::Write).await?)
}

async fn replay(
    labels: &[Label],
    reports: &Reports,
    answers: bool,
    tally: &mut Tally,
) -> Result<()> {
    let dir = tempfile::tempdir()?;
    let app = fresh_app(dir.path()).await?;
    app.fetch_model_if_missing(&Silent).await?;
    let mut symptoms = HashMap::new();
    for label in labels {
        let symptom = label.symptom.as_str();
        let is_recurrence = symptoms.values().any(|earlier| *earlier == symptom);
        let mut engineer =
            Engineer { answers, symptom, symptoms: &symptoms, tally, is_first_screen: true };
        let problem = Problem { symptoms: label.first.clone(), ..Problem::default() };
        let request = DecideRequest { problem, ..DecideRequest::default() };
        let decision = app.decide(request, &mut engineer).await?;
        if decision.assessment.is_degraded() {
            return Err(format!("a degraded answer: {:?}", decision.assessment.gaps).into());
        }
        let (is_right, is_wrong) = engineer.binds(&decision.assessment);
        tally.outages += 1;
        tally.recurrences += usize::from(is_recurrence);
        tally.bound += usize::from(is_right);
        tally.wrong += usize::from(is_wrong);
        tally.new_but_bound += usize::from(is_wrong && !is_recurrence);

        let incident = app.incident(&decision.incident.ok_or("no incident was opened")?).await?;
        app.close_incident(&incident).await?;
        let mut path = reports.corpus.join(&label.file);
        if let Some(record) = reports.read.get(&label.file) {
            path = dir.path().join("report.jsonl");
            std::fs::write(&path, record)?;
        }
        let into = Some(incident.key.to_string());
        let import = ImportRequest { paths: vec![path], incident: into, ..Default::default() };
        let imported = app.import(&import, &Silent).await;
        tally.not_imported += usize::from(!imported.is_ok_and(|done| done.new + done.updated > 0));
        symptoms.insert(incident.key, symptom);
    }
    app.close().await;
    Ok(())
}

/// Those with more than one report, each in date order.
fn organisations(corpus: &Path) -> Result<BTreeMap<String, Vec<Label>>> {
    let mut all = BTreeMap::<String, Vec<Label>>::new();
    for line in std::fs::read_to_string(corpus.join("labels/remedies.jsonl"))?.lines() {
        let label: Label = serde_json::from_str(line)?;
        let name = label.file.split('/').nth(1).ok_or("a file outside any organisation")?;
        all.entry(name.to_owned()).or_default().push(label);
    }
    all.retain(|_, labels| labels.len() > 1);
    all.values_mut()
        .for_each(|labels| labels.sort_by_key(|one| (one.date.clone(), one.file.clone())));
    Ok(all)
}

fn read_already() -> Result<HashMap<String, String>> {
    let Some(path) = std::env::var_os("FAILDNA_READ_CORPUS") else { return Ok(HashMap::new()) };
    let record = |line: &str| {
        let value: serde_json::Value = serde_json::from_str(line)?;
        let source = value.get("source").and_then(|source| source.as_str());
        Ok((source.ok_or("a record without a source")?.to_owned(), line.to_owned()))
    };
    std::fs::read_to_string(path)?.lines().map(record).collect()
}

fn print(name: &str, tally: &Tally) {
    let share = |part: usize, whole: usize| {
        format!("{:.2} ({part}/{whole})", part as f64 / whole.max(1) as f64)
    };
    let Tally { outages, recurrences, .. } = *tally;
    println!("  {name}");
    for (what, figure) in [
        ("recurrences that bind", share(tally.bound, recurrences)),
        ("  before any question", share(tally.bound_at_once, recurrences)),
        ("outages with a wrong bind", share(tally.wrong, outages)),
        ("  of the new outages", share(tally.new_but_bound, outages - recurrences)),
        ("\"again?\" asked, per outage", share(tally.asked, outages)),
        ("  answered with yes", share(tally.said_yes, tally.asked)),
        ("readings asked, per outage", share(tally.readings_asked, outages)),
        ("reports not imported", tally.not_imported.to_string()),
    ] {
        println!("    {what:<30}{figure}");
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let parts: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    let corpus =
        std::env::var_os("FAILDNA_CORPUS").map_or("../shared/corpus".into(), PathBuf::from);
    if !corpus.is_dir() {
        println!("skipped: no corpus at {}; set FAILDNA_CORPUS", corpus.display());
        return Ok(());
    }
    let all = organisations(&corpus)?;
    let reports = Reports { corpus, read: read_already()? };
    for (part, is_held_out) in [("tuning", false), ("held-out", true)] {
        if !parts.is_empty() && !parts.iter().any(|wanted| wanted == part) {
            continue;
        }
        let is_in = |name: &str| HELD_OUT.lines().any(|held| held == name) == is_held_out;
        let own: Vec<_> = all.iter().filter(|(name, _)| is_in(name)).collect();
        println!("{part}: {} organisations", own.len());
        for (name, answers) in [("skipping the question", false), ("answering it", true)] {
            let mut tally = Tally::default();
            for (_, labels) in &own {
                Box::pin(replay(labels, &reports, answers, &mut tally)).await?;
            }
            print(name, &tally);
        }
    }
    Ok(())
}
