//! An incident's story: all of it, and the lines in it.

use crate::{
    domain::{Incident, words},
    lexicon::{self, text},
};

/// Of their words, how many a quote and a sentence share if one is the other, reworded.
const ALIKE: f32 = 0.5;
/// Starts the heading of a section in a stored story.
const SECTION: &str = "## ";

/// What a report says just before and after a quote.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Surroundings<'a> {
    pub before: Vec<&'a str>,
    pub after: Vec<&'a str>,
}

/// All that its records tell, a line a block, and then what else they hold.
pub fn whole(incident: &Incident) -> String {
    let mut parts = Vec::new();
    for record in incident.records().filter(|record| !record.superseded) {
        // Release 0.1 took these sentences out of the story, and a native record never had them.
        let untold = |heading: &str, stated: &str| {
            let is_told = |sentence: &&str| words::holds(&record.details, sentence);
            (!text::sentences(stated).iter().all(is_told)).then(|| format!("{heading}\n{stated}"))
        };
        parts.extend(untold("## Symptoms", &record.symptoms));
        parts.push(record.details.clone());
        parts.extend(untold("## Cause", &record.cause));
        parts.push(record.extras.clone());
    }
    parts.retain(|part| !part.trim().is_empty());
    parts.join("\n\n")
}

/// Each text of each record, as sentences. Release 0.1 kept some only as symptoms or cause.
fn texts(incident: &Incident) -> impl Iterator<Item = Vec<&str>> {
    let told = incident.records().filter(|record| !record.superseded);
    let texts = told.flat_map(|one| [&one.details, &one.symptoms, &one.cause, &one.extras]);
    texts.map(|whole| text::sentences(whole))
}

/// Within its section, one sentence before `quote`, and two after: how it went is mostly told
/// next. The section's heading leads, since it may be all that tells.
pub fn surroundings<'a>(incident: &'a Incident, quote: &str) -> Surroundings<'a> {
    let fit = |sentence: &str| {
        if words::holds(sentence, quote) { 2.0 } else { lexicon::overlap(sentence, quote) }
    };
    let mut best = (ALIKE, Surroundings::default());
    for sentences in texts(incident) {
        for (at, fit) in sentences.iter().map(|sentence| fit(sentence)).enumerate() {
            if fit > best.0 {
                // A quote may run over several sentences.
                let is_new =
                    |other: &&&str| !words::holds(quote, other) && text::word_count(other) > 0;
                let is_near = |other: &&&str| !other.starts_with(SECTION);
                let before =
                    sentences.iter().take(at).rev().take_while(is_near).filter(is_new).take(1);
                let after =
                    sentences.iter().skip(at + 1).take_while(is_near).filter(is_new).take(2);
                let heading = sentences.iter().take(at).rfind(|other| !is_near(other));
                let before = heading.into_iter().chain(before);
                let (before, after) = (before.copied().collect(), after.copied().collect());
                best = (fit, Surroundings { before, after });
            }
        }
    }
    best.1
}

/// The lines that the reader picked out, each once. Their order stays until it reads again.
pub fn picked_lines(incident: &Incident) -> Vec<&str> {
    let mut lines = Vec::new();
    for passage in incident.records().flat_map(|record| &record.passages) {
        if !lines.contains(&passage.text.as_str()) {
            lines.push(passage.text.as_str());
        }
    }
    lines
}

/// The lines that hold `part`: of the picked ones, or failing that, of the whole story.
pub(super) fn lines_holding<'a>(incident: &'a Incident, part: &str) -> Vec<&'a str> {
    let holding = |lines: Vec<&'a str>| {
        let mut found: Vec<&str> = Vec::new();
        for line in lines.into_iter().filter(|line| words::holds(line, part)) {
            found.extend((!found.contains(&line)).then_some(line));
        }
        Some(found).filter(|found| !found.is_empty())
    };
    std::iter::once(picked_lines(incident))
        .chain(texts(incident))
        .find_map(holding)
        .unwrap_or_default()
}
