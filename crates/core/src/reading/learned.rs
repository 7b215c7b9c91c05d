//! From the network's score for each sentence to symptoms, attempts and passages.
//!
//! The network points at lines well and states facts badly. So what the rules find stated outright
//! mostly stands, and all else is inferred.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Findings, Line, LineShape, phrase, quote,
    remedy::{self, Remedy},
    rules, stated, symptoms,
};
use crate::{
    domain::{Kind, Outcome, PASSAGES_A_ROLE, Passage, PassageRole},
    lexicon::{remedies, text},
    sorting::Sorting,
};

/// How sure the network must be that a kind of remedy worked, or failed, somewhere in a report.
const FIX: f32 = 0.5;
const SETBACK: f32 = 0.5;
/// And that a sentence tells of a remedy whose outcome it cannot make out.
const REMEDY: f32 = 0.8;
/// And that a line which speaks of the fix tells it, where no kind is likely enough.
const ONLY_FIX: f32 = 0.6;
/// Below this, a line is not worth showing.
const FIX_LINE: f32 = 0.04;
const FAILED_LINE: f32 = 0.1;
const SHARE_OF_THE_BEST: f32 = 0.15;
/// A remedy that is told in several sentences is likelier than one that is told once.
const TELLINGS: usize = 5;
/// How much likelier a kind is for being named, and again for being a step that the rules found.
const HINT: f32 = 2.0;
const ACTION_CHARS: usize = 80;

/// For one sentence, how likely each thing is.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Scores {
    /// It tells of something that was done to end the incident.
    pub remedy: f32,
    pub fix: f32,
    /// It failed, did harm or did not last.
    pub setback: f32,
    pub harmful: f32,
    pub temporary: f32,
    pub symptom: f32,
    /// In the order of [`Kind::ALL`], if it tells of a remedy.
    pub kinds: Vec<f32>,
    /// For each word piece: where it stands, and whether it names the remedy.
    pub words: Vec<(Range<usize>, f32)>,
}

/// `scores` has one for each of the first lines.
pub fn findings(lines: &[Line], scores: &[Scores]) -> Findings {
    let found = rules::follow(lines);
    let kinds = kinds(lines, scores, &found);
    let mut stated = stated::believed(&found, lines, scores);
    let scores = &stated::heeded(&stated, lines, scores);
    for remedy in stated.iter_mut().filter(|remedy| remedy.kind == Kind::Other) {
        let is_alone = found.iter().filter(|one| one.line == remedy.line).count() == 1;
        let chances = kinds.get(remedy.line).filter(|_| is_alone);
        remedy.kind = chances.map_or(Kind::Other, |chances| likely_kind(chances));
    }
    let guesser = Guesser { lines, scores, kinds, found: &found, stated: &stated };
    let mut fixes = guesser.remedies(FIX, |score| score.fix, |_| Outcome::Success);
    let mut setbacks = guesser.remedies(SETBACK, |score| score.setback, setback);
    let has_worked = |one: &Remedy| one.outcome == Outcome::Success;
    let is_among = |one: &Remedy, others: &[Remedy]| {
        others.iter().any(|other| (other.line, other.kind) == (one.line, one.kind))
    };
    // Only another go at it can hold back what the report says was the fix.
    let is_the_fix =
        |one: &Remedy| stated.iter().any(|own| has_worked(own) && own.kind == one.kind);
    setbacks.retain(|one| !is_the_fix(one) || is_among(one, &found));
    // One remedy in one sentence went one way.
    let is_likelier_a_fix = |one: &Remedy| scores.get(one.line).is_some_and(|s| s.fix >= s.setback);
    setbacks.retain(|one| !(is_among(one, &fixes) && is_likelier_a_fix(one)));
    fixes.retain(|one| !is_among(one, &setbacks));
    if !stated.iter().chain(&fixes).any(has_worked) {
        fixes.extend(guesser.only_fix());
    }
    let mut remedies = [stated.clone(), fixes, setbacks].concat();
    let open = guesser.remedies(REMEDY, |score| score.remedy, |_| Outcome::Unknown);
    let is_new = |one: &Remedy| remedies.iter().all(|known| known.line != one.line);
    let is_cause = |one: &Remedy| lines.get(one.line).is_some_and(stated::tells_the_onset);
    let open: Vec<_> = open.into_iter().filter(|one| is_new(one) && !is_cause(one)).collect();
    remedies.extend(open);

    let mut passages = best_lines(lines, scores, PassageRole::Fix, FIX_LINE, |score| score.fix);
    passages.extend(best_lines(lines, scores, PassageRole::Failed, FAILED_LINE, |s| s.setback));
    Findings {
        symptoms: symptoms::likeliest(lines, scores),
        attempts: remedy::attempts(remedies, lines),
        passages,
    }
}

/// For each line, how likely each kind is. The network alone leans too little on the lexicon, and
/// on the report's other sentences, which tell the same few remedies in other words.
fn kinds(lines: &[Line], scores: &[Scores], found: &[Remedy]) -> Vec<Vec<f32>> {
    let told = |score: &Scores, index| score.remedy * score.kinds.get(index).unwrap_or(&0.0);
    let totals: Vec<f32> = (0..Kind::ALL.len())
        .map(|index| scores.iter().map(|score| told(score, index)).sum())
        .collect();
    let of_line = |(at, (line, score)): (usize, (&Line, &Scores))| {
        let named = remedies::kinds_named(line.text);
        let weight = |(index, ((kind, chance), total)): (usize, ((Kind, &f32), &f32))| {
            let is_found = found.iter().any(|one| (one.line, one.kind) == (at, kind));
            let hints = i32::from(named.contains(&kind)) + i32::from(is_found);
            chance * HINT.powi(hints) * (total - told(score, index) + 0.2).sqrt()
        };
        let weights: Vec<_> =
            Kind::ALL.into_iter().zip(&score.kinds).zip(&totals).enumerate().map(weight).collect();
        let sum: f32 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / sum).collect()
    };
    lines.iter().zip(scores).enumerate().map(of_line).collect()
}

fn likely_kind(chances: &[f32]) -> Kind {
    let likely = Kind::ALL.into_iter().zip(chances).find(|(_, chance)| **chance > 0.5);
    likely.map_or(Kind::Other, |(kind, _)| kind)
}

fn setback(score: &Scores) -> Outcome {
    match score.setback / 2.0 {
        half if score.harmful > half.max(score.temporary) => Outcome::Harmful,
        half if score.temporary > half => Outcome::Temporary,
        _ => Outcome::Failure,
    }
}

/// The indexes of the lines, the highest first.
pub(super) fn ranked(chances: impl Iterator<Item = f32>) -> Vec<(usize, f32)> {
    let mut ranked: Vec<_> = chances.enumerate().collect();
    ranked.order_by(|one, other| other.1.total_cmp(&one.1));
    ranked
}

fn best_lines(
    lines: &[Line],
    scores: &[Scores],
    role: PassageRole,
    least: f32,
    measure: fn(&Scores) -> f32,
) -> Vec<Passage> {
    // A line that is far likelier to tell the opposite would mislead.
    let least = least.max(scores.iter().map(measure).fold(0.0, f32::max) * SHARE_OF_THE_BEST);
    let fits = |score: &Scores| measure(score) >= least.max(score.fix.max(score.setback) / 4.0);
    let mut passages = Vec::new();
    for (at, _) in ranked(scores.iter().map(measure)) {
        let Some(line) = lines.get(at).filter(|_| scores.get(at).is_some_and(fits)) else {
            continue;
        };
        let passage = Passage { role, text: quote(line.text).to_owned() };
        if passages.len() < PASSAGES_A_ROLE && !passages.contains(&passage) {
            passages.push(passage);
        }
    }
    passages
}

struct Guesser<'a> {
    lines: &'a [Line<'a>],
    scores: &'a [Scores],
    kinds: Vec<Vec<f32>>,
    /// By the rules, with or without an outcome.
    found: &'a [Remedy],
    stated: &'a [Remedy],
}

impl Guesser<'_> {
    /// At most one of each kind: that of the sentence which tells it best.
    fn remedies(
        &self,
        least: f32,
        measure: fn(&Scores) -> f32,
        outcome: fn(&Scores) -> Outcome,
    ) -> Vec<Remedy> {
        let mut guesses = Vec::new();
        for (index, kind) in Kind::ALL.into_iter().enumerate() {
            let chance = |(score, kinds): (&Scores, &Vec<f32>)| {
                measure(score) * kinds.get(index).unwrap_or(&0.0)
            };
            let mut tellings = ranked(self.scores.iter().zip(&self.kinds).map(chance));
            tellings.retain(|(at, _)| self.stated.iter().all(|known| known.line != *at));
            let doubt: f32 = tellings.iter().take(TELLINGS).map(|(_, p)| 1.0 - p).product();
            guesses.extend(tellings.first().map(|&(line, _)| (1.0 - doubt, kind, line)));
        }
        guesses.retain(|(chance, ..)| *chance >= least);
        guesses.order_by(|one, other| other.0.total_cmp(&one.0));
        let mut remedies: Vec<Remedy> = Vec::new();
        for (_, kind, line) in guesses {
            let Some((action, score)) = self.action(line, kind).zip(self.scores.get(line)) else {
                continue;
            };
            // The same words are not two remedies because their kind is in doubt.
            if remedies.iter().all(|known| (known.line, &known.action) != (line, &action)) {
                remedies.push(Remedy {
                    action,
                    kind,
                    outcome: outcome(score),
                    is_stated: false,
                    line,
                });
            }
        }
        remedies
    }

    /// The best fix line as a remedy, if it says that it is the fix.
    fn only_fix(&self) -> Option<Remedy> {
        let (line, chance) = *ranked(self.scores.iter().map(|score| score.fix)).first()?;
        let kind = likely_kind(self.kinds.get(line)?);
        let is_told = chance >= ONLY_FIX && stated::names_the_fix(self.lines.get(line)?);
        let action = self.action(line, kind).filter(|_| is_told)?;
        Some(Remedy { action, kind, outcome: Outcome::Success, is_stated: false, line })
    }

    /// The rules word a remedy so that it binds; failing that, it is the network's run of words.
    fn action(&self, at: usize, kind: Kind) -> Option<String> {
        if let Some(worded) = self.found.iter().find(|one| (one.line, one.kind) == (at, kind)) {
            return Some(worded.action.clone());
        }
        let (line, score) = self.lines.get(at).zip(self.scores.get(at))?;
        let words = match line.shape {
            LineShape::Code => line.text,
            _ => phrase::likeliest(line.text, &score.words)?,
        };
        let words = text::clip(words, ACTION_CHARS);
        words.contains(char::is_alphabetic).then(|| text::without_capital(words))
    }
}
