//! The short English records, asked in Turkish and in Chinese.

use faildna::domain::Incident;
use faildna::matching::Relation;

use crate::embedder::Embedder;
use crate::memory::{self, Method};
use crate::{Result, report, short};

const CASES: &str = include_str!("languages.txt");

pub fn run(embedder: &mut Embedder) -> Result<()> {
    let stored = short::column(short::CASES, 0);
    let stored = stored.map(|text| Incident { symptoms: text.into(), ..Incident::default() });
    let records = memory::records(stored.collect(), embedder)?;
    report::heading("English records, asked in another language (model-written)");
    for (at, language) in [(1, "Turkish"), (2, "Chinese")] {
        let questions = memory::typed(short::column(CASES, at), embedder)?;
        let [mut firsts, mut nearest, mut counted] = [const { Vec::new() }; 3];
        let mut others = Vec::new();
        for (question, start) in questions.iter().zip(short::column(CASES, 0)) {
            let own = records.iter().position(|one| one.incident.symptoms.starts_with(start));
            let shown = memory::recall(&records, question, Method::Ours);
            firsts.push(shown.first().map(|first| first.record) == own);
            let by_vectors = memory::recall(&records, question, Method::Vectors);
            nearest.push(by_vectors.first().map(|first| first.record) == own);
            let weighed = shown.iter().filter(|one| one.relation > Relation::Weak);
            let (right, wrong): (Vec<_>, Vec<_>) =
                weighed.map(|one| one.record).partition(|record| Some(*record) == own);
            counted.push(!right.is_empty());
            others.push(wrong.len());
        }
        report::share(&format!("{language}: right incident first"), Method::Ours, firsts);
        report::share(&format!("{language}: right incident first"), Method::Vectors, nearest);
        report::share(&format!("{language}: it bears on the verdicts"), Method::Ours, counted);
        report::mean(&format!("{language}: others that do, per query"), Method::Ours, others);
    }
    Ok(())
}
