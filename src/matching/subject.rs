//! Two short texts about one thing, with different complaints.
//!
//! An alert is mostly its subject: `Redis is offline (instance cache-1)` shares its heaviest words
//! with every incident of Redis, and is close to each in meaning.

use std::collections::BTreeSet;

use super::difference::english::{is_filler, is_trouble, root, side};
use super::text::{Analysis, Text};
use super::tokens::{Class, humps};
use super::vocabulary;
use crate::domain::words::fold;

/// An incident with fewer words of its own says nothing else, unless one is a state.
const FEWEST_OWN: usize = 2;
/// An alert's description has padding, so one word in this many of its complaint is enough.
const ONE_IN: usize = 3;

/// What the query complains of and what the incident does, if they share little but the subject.
pub fn other_complaint(query: &Analysis, incident: &Analysis) -> Option<(String, String)> {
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
    let complaint = ours.iter().filter(|word| !subject.contains(&word.root));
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
    let said =
        tokens.filter(|token| matches!(token.class, Class::Word | Class::Hump | Class::Code));
    let mut seen = BTreeSet::new();
    said.filter_map(|token| Word::new(&token.text))
        .filter(|w| seen.insert(w.root.clone()))
        .collect()
}

fn listed(words: &[&Word]) -> String {
    words.iter().take(3).map(|word| &*word.text).collect::<Vec<_>>().join(" ")
}
