//! Real postmortems, asked what an engineer might type if the problem came back (model-labelled).

use std::fs;
use std::path::Path;

use faildna::matching::Relation;
use serde::Deserialize;

use crate::embedder::Embedder;
use crate::memory::{self, Method, Record, Shown};
use crate::{Result, corpus, report};

#[derive(Deserialize)]
struct Label {
    file: String,
    query: String,
}

pub fn run(corpus: &Path, embedder: &mut Embedder) -> Result<()> {
    let records = memory::records(corpus::reports(corpus, &["postmortems"])?, embedder)?;
    let labels: Vec<Label> = corpus::lines(&corpus.join("labels/incidents.jsonl"))?;
    let questions = memory::typed(labels.iter().map(|label| &*label.query), embedder)?;
    let strangers = fs::read_to_string(corpus.join("labels/no-match.txt"))?;
    let strangers = memory::typed(strangers.lines(), embedder)?;
    let is_same = |shown: &&Shown| shown.relation == Relation::Same;

    report::heading(&format!("{} postmortems", records.len()));
    for method in report::METHODS {
        let answers =
            memory::each(&questions, |question| memory::recall(&records, question, method));
        let cases = || answers.iter().zip(&labels);
        let right =
            |shown: &Shown, label| records.get(shown.record).is_some_and(|r| fits(r, label));
        let first = cases().map(|(shown, label)| shown.first().is_some_and(|s| right(s, label)));
        report::share("right incident first", method, first);
        if !report::JUDGES.contains(&method) {
            continue;
        }
        let same = |shown: &[Shown], label, wanted| {
            shown.iter().filter(is_same).filter(|shown| right(shown, label) == wanted).count()
        };
        report::share("right incident is same", method, cases().map(|(s, l)| same(s, l, true) > 0));
        report::mean("wrong same per query", method, cases().map(|(s, l)| same(s, l, false)));
        for (case, ((shown, label), question)) in cases().zip(&questions).enumerate() {
            let found = shown.first().filter(is_same).is_some_and(|shown| right(shown, label));
            for record in records.iter().filter(|record| !found && fits(record, label)) {
                let texts = [&*label.query, record.incident.headline()];
                report::miss(case, method, texts, &record.compare(question, method));
            }
        }
        let passing = |q| records.iter().filter(|r| r.above_cutoff(q, method) >= 0.0).count();
        report::mean("pass the cutoff per query", method, questions.iter().map(passing));
        unmatched(&records, &strangers, method);
    }
    Ok(())
}

/// Outages that no postmortem describes.
fn unmatched(records: &[Record], questions: &[memory::Question], method: Method) {
    let answers = memory::each(questions, |question| memory::recall(records, question, method));
    let same =
        |shown: &[Shown]| shown.iter().find(|s| s.relation == Relation::Same).map(|s| s.record);
    report::share("unknown outage gets a same", method, answers.iter().map(|a| same(a).is_some()));
    let is_slight = |shown: &Vec<Shown>| shown.iter().all(|s| s.relation <= Relation::Weak);
    report::share("unknown outage bears on no verdict", method, answers.iter().map(is_slight));
    for (case, (shown, question)) in answers.iter().zip(questions).enumerate() {
        if let Some(record) = same(shown).and_then(|at| records.get(at)) {
            let texts = [question.query.passage(), record.incident.headline()];
            report::miss(case, method, texts, &record.compare(question, method));
        }
    }
}

fn fits(record: &Record, label: &Label) -> bool {
    record.incident.source.ends_with(&label.file)
}
