//! What was first seen of each outage, asked of its organisation's earlier reports. One whose
//! symptoms have the tag of an earlier one is a recurrence. The labels are model-labelled.

use std::path::Path;

use faildna::matching::Relation;
use serde::Deserialize;

use crate::corpus::{self, is_held_out, organisation};
use crate::embedder::Embedder;
use crate::memory::{self, Shown};
use crate::{Result, report};

#[derive(Deserialize)]
struct Label {
    file: String,
    date: Option<String>,
    first: String,
    symptom: String,
}

struct Case<'a> {
    label: &'a Label,
    at: usize,
    /// Where its organisation's reports start.
    from: usize,
    /// The earlier ones with its symptoms, counted from there.
    earlier: Vec<usize>,
}

pub fn run(corpus: &Path, embedder: &mut Embedder) -> Result<()> {
    let mut labels: Vec<Label> = corpus::lines(&corpus.join("labels/remedies.jsonl"))?;
    let files: Vec<_> = labels.iter().map(|label| label.file.clone()).collect();
    let peers = |file: &str| files.iter().filter(|f| organisation(f) == organisation(file)).count();
    labels.retain(|label| peers(&label.file) > 1);
    labels.retain(|label| report::shows_held_out() || !is_held_out(&label.file));
    labels.sort_by_key(|one| (organisation(&one.file).to_owned(), one.date.clone()));
    let reports = corpus::reports(corpus, &["postmortems", "more"])?;
    // One that was not imported stays, empty, and counts as a miss.
    let read = |label: &Label| reports.iter().find(|one| one.source == label.file).cloned();
    let unread = labels.iter().filter(|label| read(label).is_none()).count();
    let incidents = labels.iter().map(|label| read(label).unwrap_or_default()).collect();
    let records = memory::records(incidents, embedder)?;
    let questions = memory::typed(labels.iter().map(|label| &*label.first), embedder)?;
    let cases: Vec<_> = cases(&labels).into_iter().zip(&questions).collect();
    let cases: Vec<_> = cases.into_iter().filter(|(case, _)| case.from < case.at).collect();

    report::heading(&format!("Recurrences among {} reports ({unread} unread)", records.len()));
    for method in report::METHODS {
        let answers = memory::each(&cases, |(case, question)| {
            memory::recall(records.get(case.from..case.at).unwrap_or_default(), question, method)
        });
        let row = |what, is_recurrence: bool, test: &dyn Fn(&Case, &[Shown]) -> bool| {
            let all = cases.iter().zip(&answers);
            let own = all.filter(|((case, _), _)| case.earlier.is_empty() != is_recurrence);
            let marks = own.map(|((case, _), shown)| {
                (is_held_out(&case.label.file), usize::from(test(case, shown)))
            });
            report::halves(what, method, marks);
        };
        let is_right = |case: &Case, shown: &Shown| case.earlier.contains(&shown.record);
        let among = |most| move |c: &Case, s: &[Shown]| s.iter().take(most).any(|s| is_right(c, s));
        row("an earlier one is first", true, &among(1));
        row("an earlier one is in the top three", true, &among(3));
        if report::JUDGES.contains(&method) {
            let is_same = |shown: &Shown| shown.relation == Relation::Same;
            row("an earlier one is same", true, &|case, shown| {
                shown.iter().any(|one| is_same(one) && is_right(case, one))
            });
            row("a new outage gets a same (fewer is better)", false, &|_, s| s.iter().any(is_same));
        }
    }
    Ok(())
}

fn cases(labels: &[Label]) -> Vec<Case<'_>> {
    let case = |(at, label): (usize, _)| {
        let label: &Label = label;
        let from =
            labels.partition_point(|one| organisation(&one.file) < organisation(&label.file));
        let before = labels.get(from..at).unwrap_or_default().iter().enumerate();
        let earlier = before.filter(|(_, one)| one.symptom == label.symptom).map(|(at, _)| at);
        Case { label, at, from, earlier: earlier.collect() }
    };
    labels.iter().enumerate().map(case).collect()
}
