//! A store's part in recall, in memory, and the three baselines.

use std::collections::HashMap;

use crate::{Result, embedder::Embedder};
use faildna::{
    domain::Incident,
    lexicon,
    matching::{
        Comparison, Keywords, Query, Relation, Statistics, Thresholds, Vector, literal,
        order_score, passages,
    },
};

/// How many a store nominates besides those that pass the cutoff.
const BEST: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Ours,
    WithoutModel,
    Bm25,
    Vectors,
    Hybrid,
}

pub struct Question {
    pub query: Query,
    words: Vec<String>,
    vector: Vector,
    thresholds: Thresholds,
}

pub fn questions(texts: &[(String, String)], embedder: &mut Embedder) -> Result<Vec<Question>> {
    let queries: Vec<_> =
        texts.iter().map(|(symptoms, alert)| Query::new(symptoms, alert)).collect();
    let passages: Vec<_> = queries.iter().map(|query| query.passage().to_owned()).collect();
    let parts = queries.into_iter().zip(embedder.embed(&passages)?).zip(texts);
    Ok(parts
        .map(|((query, vector), (symptoms, _))| Question {
            query,
            vector,
            thresholds: embedder.thresholds,
            words: lexicon::stems(symptoms),
        })
        .collect())
}

pub fn typed<'a>(
    texts: impl IntoIterator<Item = &'a str>,
    embedder: &mut Embedder,
) -> Result<Vec<Question>> {
    let texts: Vec<_> = texts.into_iter().map(|text| (text.to_owned(), String::new())).collect();
    questions(&texts, embedder)
}

pub struct Record {
    pub incident: Incident,
    keywords: Keywords,
    text: String,
    vectors: Vec<Vec<u8>>,
    counts: HashMap<String, f32>,
    length: f32,
}

pub fn records(incidents: Vec<Incident>, embedder: &mut Embedder) -> Result<Vec<Record>> {
    let texts: Vec<_> =
        incidents.iter().map(|incident| passages(&incident.description())).collect();
    let mut vectors = embedder.embed(&texts.concat())?.into_iter().map(|vector| vector.to_bytes());
    let record = |(incident, texts): (Incident, &Vec<String>)| {
        let d = incident.description();
        let words = lexicon::stems(&[d.alert, d.title, d.symptoms, d.cause, d.details].join(" "));
        let length = words.len() as f32;
        let mut counts = HashMap::new();
        words.into_iter().for_each(|word| *counts.entry(word).or_default() += 1.0);
        let vectors = vectors.by_ref().take(texts.len()).collect();
        let text = literal::searchable(literal::texts_of(&incident));
        Record { keywords: Keywords::of(&d), text, vectors, counts, length, incident }
    };
    Ok(incidents.into_iter().zip(&texts).map(record).collect())
}

impl Record {
    fn cosines(&self, question: &Question) -> Vec<f32> {
        self.vectors.iter().map(|bytes| question.vector.cosine(bytes)).collect()
    }

    fn best_cosine(&self, question: &Question) -> f32 {
        self.cosines(question).into_iter().fold(-1.0, f32::max)
    }

    fn holds(&self, term: u32) -> bool {
        self.keywords.terms.binary_search(&term).is_ok()
    }

    pub fn compare(&self, question: &Question, method: Method) -> Comparison {
        let (cosines, thresholds) = match method {
            Method::WithoutModel => (Vec::new(), Thresholds::keywords_only()),
            _ => (self.cosines(question), question.thresholds),
        };
        question.query.compare(&self.incident.description(), &cosines, &thresholds)
    }

    /// How far above the cutoff it is.
    pub fn above_cutoff(&self, question: &Question, method: Method) -> f32 {
        let query = &question.query;
        let cutoff = query.cutoff(&question.thresholds);
        let held = query.terms().iter().filter(|(term, _)| self.holds(*term));
        let coverage: f32 = held.map(|(_, weight)| weight).sum();
        if self.keywords.signatures.iter().any(|hash| query.signatures().contains(hash)) {
            f32::INFINITY
        } else if method == Method::WithoutModel {
            coverage - cutoff.keyword_floor
        } else {
            coverage + cutoff.slope * self.best_cosine(question) - cutoff.floor
        }
    }
}

/// A match as it is shown. The baselines only order, so theirs are all similar.
#[derive(Clone, Copy)]
pub struct Shown {
    pub record: usize,
    pub relation: Relation,
    score: f32,
}

pub fn recall(memory: &[Record], question: &Question, method: Method) -> Vec<Shown> {
    let ordered = |(record, score)| Shown { record, relation: Relation::Similar, score };
    let mut shown: Vec<Shown> = match method {
        Method::Ours | Method::WithoutModel => judged(memory, question, method),
        Method::Bm25 => bm25(memory, question).into_iter().enumerate().map(ordered).collect(),
        Method::Vectors => cosines(memory, question).into_iter().enumerate().map(ordered).collect(),
        Method::Hybrid => hybrid(memory, question).into_iter().enumerate().map(ordered).collect(),
    };
    shown.sort_by(|a, b| b.score.total_cmp(&a.score));
    shown
}

fn judged(memory: &[Record], question: &Question, method: Method) -> Vec<Shown> {
    let frequency = |term| memory.iter().filter(|record| record.holds(term)).count() as u32;
    let needles = question.query.needles();
    let hits: Vec<_> = memory.iter().map(|one| needles.found_in(one.text.as_bytes())).collect();
    let holders = |at: usize| hits.iter().filter(|found| *found >> at & 1 == 1).count();
    let statistics = Statistics {
        documents: memory.len(),
        frequencies: question.query.terms().iter().map(|(term, _)| frequency(*term)).collect(),
        holders: (0..needles.all().len()).map(holders).collect(),
    };
    let ranked = memory.iter().enumerate().map(|(at, r)| (r.above_cutoff(question, method), at, r));
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let passed = ranked.partition_point(|(margin, ..)| *margin >= 0.0);
    let judge = |(_, at, record): (f32, usize, &Record)| {
        let mut comparison = record.compare(question, method);
        question.query.add_hits(&mut comparison, &record.text, &statistics);
        let score = order_score(&question.query, &comparison, &statistics);
        Shown { record: at, relation: comparison.relation, score }
    };
    let nominees = ranked.into_iter().take(passed.max(BEST));
    nominees.map(judge).filter(|shown| shown.relation != Relation::Unrelated).collect()
}

fn cosines(memory: &[Record], question: &Question) -> Vec<f32> {
    memory.iter().map(|record| record.best_cosine(question)).collect()
}

/// Reciprocal rank fusion of BM25 and the vectors, with k = 60.
fn hybrid(memory: &[Record], question: &Question) -> Vec<f32> {
    let reciprocal = |scores: &[f32], own: &f32| {
        1.0 / (61 + scores.iter().filter(|other| *other > own).count()) as f32
    };
    let (words, meaning) = (bm25(memory, question), cosines(memory, question));
    let fused = |(a, b)| reciprocal(&words, a) + reciprocal(&meaning, b);
    words.iter().zip(&meaning).map(fused).collect()
}

/// Okapi BM25 over English stems, with k1 = 1.2 and b = 0.75.
fn bm25(memory: &[Record], question: &Question) -> Vec<f32> {
    let documents = memory.len() as f32;
    let mean_length = memory.iter().map(|record| record.length).sum::<f32>() / documents;
    let mut scores = vec![0.0; memory.len()];
    for word in question.words.iter().collect::<std::collections::BTreeSet<_>>() {
        let holding =
            memory.iter().filter(|record| record.counts.contains_key(word)).count() as f32;
        let rarity = ((documents - holding + 0.5) / (holding + 0.5)).ln_1p();
        for (score, record) in scores.iter_mut().zip(memory) {
            let count = record.counts.get(word).copied().unwrap_or_default();
            *score += rarity * count * 2.2 / (count + 0.3 + 0.9 * record.length / mean_length);
        }
    }
    scores
}

/// `work` on every case, on all cores, in order.
pub fn each<C: Sync, T: Send>(cases: &[C], work: impl Fn(&C) -> T + Sync) -> Vec<T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = cases.chunks(cases.len().div_ceil(cores).max(1));
        let workers: Vec<_> = shares
            .map(|share| scope.spawn(|| share.iter().map(&work).collect::<Vec<T>>()))
            .collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
