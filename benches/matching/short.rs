//! A memory of one short incident, asked in other words, about a neighbour, and about others.

use faildna::domain::Incident;
use faildna::matching::Relation;

use crate::embedder::Embedder;
use crate::{Result, memory, report};

pub const CASES: &str = include_str!("short.txt");

pub fn column(cases: &str, at: usize) -> impl Iterator<Item = &str> {
    let lines = cases.lines().filter(|line| !line.starts_with('#'));
    lines.filter_map(move |line| line.split(" | ").nth(at))
}

pub fn run(embedder: &mut Embedder) -> Result<()> {
    let column = |at| column(CASES, at);
    let stored = column(0).map(|text| Incident { symptoms: text.into(), ..Incident::default() });
    let records = memory::records(stored.collect(), embedder)?;
    report::heading("Short records (model-written)");
    for (at, what, wanted) in [
        (1, "close rewording is same", true),
        (2, "loose rewording is same", true),
        (3, "neighbouring problem is same (fewer is better)", false),
    ] {
        let questions = memory::typed(column(at), embedder)?;
        for method in report::JUDGES {
            let mut relations = Vec::new();
            for (case, (record, question)) in records.iter().zip(&questions).enumerate() {
                let comparison = record.compare(question, method);
                if (comparison.relation == Relation::Same) != wanted {
                    let texts = [question.query.passage(), &record.incident.symptoms];
                    report::miss(case, method, texts, &comparison);
                }
                relations.push(comparison.relation);
            }
            report::share(what, method, relations.iter().map(|&r| r == Relation::Same));
            if at == 2 {
                let shown = relations.iter().map(|&r| r != Relation::Unrelated);
                report::share("loose rewording is shown", method, shown);
            }
        }
    }
    let questions: Vec<_> = memory::typed(column(1), embedder)?.into_iter().enumerate().collect();
    let others = format!("of {} other outages", records.len() - 1);
    for method in report::JUDGES {
        let answers = memory::each(&questions, |(case, question)| {
            let mut shown = memory::recall(&records, question, method);
            shown.retain(|shown| shown.record != *case && shown.relation > Relation::Weak);
            (shown.iter().filter(|shown| shown.relation == Relation::Same).count(), shown.len())
        });
        report::mean(&format!("same per query, {others}"), method, answers.iter().map(|a| a.0));
        report::mean(
            &format!("similar or same per query, {others}"),
            method,
            answers.iter().map(|a| a.1),
        );
    }
    Ok(())
}
