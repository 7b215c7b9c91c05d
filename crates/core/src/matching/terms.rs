//! Keywords: tokens reduced to stems, each with its fixed weight.

use std::{cell::RefCell, rc::Rc};

use foldhash::HashMap;

use super::tokens::{Class, Token};
use super::{codes, rarity, stable_hash, vocabulary};
use crate::lexicon::stem;

/// The start of an unlisted word stands in for a stem in languages that have no stemmer here.
const PREFIX_LETTERS: usize = 5;
/// The weight of a fault, which makes `OOM` and `out of memory` share a term.
const FAULT: f32 = 0.9;

#[derive(Debug, Clone, PartialEq)]
pub struct Term {
    pub hash: u32,
    pub weight: f32,
    /// The index of the token that it came from.
    pub token: usize,
    pub fault: Option<&'static str>,
}

impl Term {
    /// Else it only holds the place of a host or a count.
    pub fn is_keyword(&self) -> bool {
        self.weight > 0.0
    }
}

struct Word {
    stem: String,
    listed: Option<f32>,
}

/// Stemming is most of the work, and one team's reports repeat their words.
fn word(spelling: &str) -> Rc<Word> {
    const MOST_KEPT: usize = 8192;
    const LONGEST_KEPT: usize = 40;
    thread_local!(static KNOWN: RefCell<HashMap<String, Rc<Word>>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if let Some(word) = known.get(spelling) {
            return Rc::clone(word);
        }
        if known.len() >= MOST_KEPT {
            known.clear();
        }
        let stem = stem(spelling);
        let word = Rc::new(Word { listed: rarity::listed(&stem), stem });
        if spelling.len() <= LONGEST_KEPT {
            known.insert(spelling.to_owned(), Rc::clone(&word));
        }
        word
    })
}

/// The terms of a text, in order and with repeats. A token gives none, one or several.
pub fn terms(tokens: &[Token]) -> Vec<Term> {
    let mut terms = Vec::with_capacity(tokens.len());
    let mut before = String::new();
    let mut rest = tokens.iter().enumerate().peekable();
    while let Some((at, token)) = rest.next() {
        let share = share(tokens, at);
        let term = |text: &[&str], weight: f32| {
            let hash = stable_hash(text.iter().copied());
            Term {
                hash: (hash ^ hash >> 32) as u32,
                weight: share * weight,
                token: at,
                fault: None,
            }
        };
        if token.is_passing() {
            terms.push(term(&[], 0.0));
            continue;
        }
        if token.class == Class::Code && codes::is_status(&token.text) {
            let class = token.text.get(..1).unwrap_or_default();
            terms.extend([term(&[&token.text], 0.5), term(&[class, "xx"], 0.5)]);
            continue;
        }
        if !matches!(token.class, Class::Word | Class::Name | Class::Hump | Class::Part) {
            terms.push(term(&[&token.text], 1.0));
            continue;
        }
        let Some(spelling) = spelling(token, &mut rest) else { continue };
        let word = word(spelling);
        match (word.listed, prefix(&word.stem)) {
            (None, Some(prefix)) => {
                let half = rarity::RARE / 2.0;
                terms.extend([term(&[&word.stem], half), term(&[prefix, "*"], half)]);
            }
            (listed, _) => terms.push(term(&[&word.stem], listed.unwrap_or(rarity::RARE))),
        }
        // A host called dns-2 blames nothing.
        if token.class != Class::Part
            && let Some(fault) = vocabulary::fault(&before, &word.stem)
        {
            terms.push(Term { fault: Some(fault), ..term(&[fault, "!"], FAULT) });
        }
        before.clone_from(&word.stem);
    }
    terms
}

/// The usual spelling of a token, or of it and the next; `None` for a word without a subject.
fn spelling<'a>(
    token: &'a Token,
    rest: &mut std::iter::Peekable<impl Iterator<Item = (usize, &'a Token)>>,
) -> Option<&'a str> {
    let next = rest.peek().map_or("", |(_, next)| &next.text);
    if let Some(compound) = vocabulary::compound(&token.text, next) {
        rest.next();
        return Some(compound);
    }
    let word = vocabulary::usual_spelling(&token.text);
    (word.len() > 1 && !vocabulary::is_filler(word) && !vocabulary::is_calendar(word))
        .then_some(word)
}

fn prefix(stem: &str) -> Option<&str> {
    let (at, last) = stem.char_indices().nth(PREFIX_LETTERS - 1)?;
    stem.get(..at + last.len_utf8())
}

/// How much of a word's weight a token gets. Names of things change, so they get little.
fn share(tokens: &[Token], at: usize) -> f32 {
    let is_hump = |token: &&Token| token.class == Class::Hump;
    let (before, from) = tokens.split_at_checked(at).unwrap_or_default();
    let humps = || {
        before.iter().rev().take(2).take_while(is_hump).count()
            + from.iter().take(3).take_while(is_hump).count()
    };
    match from.first().map_or(Class::Word, |token| token.class) {
        Class::Word | Class::Code => 1.0,
        Class::Name => 0.7,
        // Two humps are mostly a product, such as GitHub; more are a phrase.
        Class::Hump if humps() <= 2 => 0.3,
        Class::Hump => 0.6,
        Class::Part => 0.25,
        Class::Pair | Class::Ideograph => 0.25,
        Class::Value => 0.05,
    }
}
