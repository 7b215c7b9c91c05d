//! Two short texts about one thing, with different complaints.
//!
//! An alert is mostly its subject: `Redis is offline (instance cache-1)` shares its heaviest words
//! with every incident of Redis, and is close to each in meaning.

use std::collections::BTreeSet;

use super::difference::english::{is_filler, is_trouble, root, side};
use super::text::{Analysis, Text};
use super::tokens::{Class, Token, humps};
use super::vocabulary;
use crate::domain::words::fold;

/// An incident with fewer words of its own says nothing else, unless one is a state.
const FEWEST_OWN: usize = 2;
/// An alert's description has padding, so one word in this many of its complaint is enough.
const ONE_IN: usize = 3;

/// What the query complains of and what the incident does, if they share little but the subject.
pub fn other_complaint(query: &Analysis, incident: &Analysis) -> Option<(String, String)> {
    other_summary(query, incident).or_else(|| other_words(query, incident))
}

/// Two summaries that end alike, as in `(instance db-1)`, come from one set of rules. There the
/// small words count: `too many` and `not enough`, `in` and `out`. They are two rules if the
/// incident lacks a word of the alert's name, and its summary has a word that the alert lacks.
fn other_summary(query: &Analysis, incident: &Analysis) -> Option<(String, String)> {
    let ((_, our_label), (summary, label)) = (query.summary.as_ref()?, incident.summary.as_ref()?);
    if our_label != label {
        return None;
    }
    let summary = Text::new(summary);
    // `nearly full` says no more than `full`.
    let telling = every_word(&summary)
        .filter(|word| matches!(*word, "in" | "out" | "no" | "not") || Word::new(word).is_some());
    lacked(every_word(&query.alert), incident).zip(lacked(telling, query))
}

/// The first few words that `by` has in no form.
fn lacked<'a>(words: impl Iterator<Item = &'a str>, by: &Analysis) -> Option<String> {
    // One side of a pair of opposites is one meaning: `slave` and `replica`.
    let held = || by.whole().flat_map(every_word);
    let (roots, sides): (BTreeSet<_>, BTreeSet<_>) =
        (held().map(root).collect(), held().filter_map(side).collect());
    let lacked = words.filter(|word| {
        !roots.contains(&root(word)) && side(word).is_none_or(|side| !sides.contains(&side))
    });
    Some(lacked.take(3).collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
}

fn every_word(text: &Text) -> impl Iterator<Item = &str> {
    const GRAMMAR: [&str; 12] =
        ["a", "an", "the", "is", "are", "has", "have", "of", "on", "for", "to", "too"];
    let said = text.tokens.iter().filter(|token| is_said(token));
    said.map(|token| &*token.text).filter(|word| !GRAMMAR.contains(word))
}

/// Not a host or an id, nor a name whose humps follow it.
fn is_said(token: &Token) -> bool {
    matches!(token.class, Class::Word | Class::Hump | Class::Code)
}

fn other_words(query: &Analysis, incident: &Analysis) -> Option<(String, String)> {
    let ours = words(query.opening());
    let theirs = words(incident.opening());
    let held: BTreeSet<_> = words(incident.whole()).into_iter().map(|word| word.root).collect();
    let named = query.written_name.iter().flat_map(|name| name.split(['_', '-', ' ', '.', ':']));
    let name: Vec<_> = named.flat_map(humps).filter_map(|hump| Word::new(&fold(hump))).collect();
    if !name.is_empty() && name.iter().all(|word| held.contains(&word.root)) {
        return None;
    }
    // People and alerts alike name the thing first.
    let subject = name.iter().chain(ours.first()).filter(|word| !word.is_state());
    let subject: BTreeSet<_> = subject.map(|word| &word.root).collect();
    // `MySQL` and `RabbitMQ` also yield `sql` and `mq`.
    let is_a_part = |word: &Word| {
        name.first().is_some_and(|first| !first.is_state() && first.text.contains(&word.text))
    };
    let complaint = ours.iter().filter(|word| !subject.contains(&word.root) && !is_a_part(word));
    let (shared, unheld): (Vec<&Word>, Vec<_>) =
        complaint.partition(|one| held.contains(&one.root));
    let own: Vec<_> = theirs.iter().filter(|one| ours.iter().all(|w| w.root != one.root)).collect();
    let agrees = match name.is_empty() {
        true => !shared.is_empty(),
        false => shared.len() * ONE_IN > shared.len() + unheld.len(),
    };
    let says_else = own.len() >= FEWEST_OWN || own.iter().any(|word| word.is_state());
    (!agrees && !unheld.is_empty() && says_else).then(|| (listed(&unheld), listed(&own)))
}

struct Word {
    text: String,
    /// Equal for synonyms.
    root: String,
}

impl Word {
    /// `None` for what any alert says, as in `instance cache-1` and `VALUE = 0`.
    fn new(folded: &str) -> Option<Self> {
        let root = root(folded);
        let is_padding = is_filler(folded, &root) && root != "fail"
            || vocabulary::is_label(folded)
            || matches!(folded, "value" | "labels" | "map");
        (!is_padding).then(|| Self { text: folded.to_owned(), root })
    }

    fn is_state(&self) -> bool {
        is_trouble(&self.root)
            || side(&self.root).is_some()
            || matches!(&*self.root, "lag" | "expire" | "stale")
    }
}

/// Each once, in order, without hosts and ids.
fn words<'a>(texts: impl Iterator<Item = &'a Text>) -> Vec<Word> {
    let tokens = texts.flat_map(|text| &text.tokens);
    let said = tokens.filter(|token| is_said(token));
    let mut seen = BTreeSet::new();
    said.filter_map(|token| Word::new(&token.text))
        .filter(|w| seen.insert(w.root.clone()))
        .collect()
}

fn listed(words: &[&Word]) -> String {
    words.iter().take(3).map(|word| &*word.text).collect::<Vec<_>>().join(" ")
}
