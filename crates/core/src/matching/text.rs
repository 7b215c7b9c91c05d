//! A text, analysed once.

use std::collections::BTreeSet;

use super::terms::{Term, terms};
use super::tokens::{Class, Token, tokens};
use super::{page, rarity, signature, vocabulary};
use crate::domain::Description;
use crate::domain::words::fold;
use crate::lexicon::stem;

#[derive(Debug, Clone)]
pub struct Text {
    pub tokens: Vec<Token>,
    pub terms: Vec<Term>,
    /// Whether it ends as a sentence does.
    pub full_stop: bool,
}

impl Text {
    pub fn new(text: &str) -> Self {
        let tokens = tokens(text);
        Self { terms: terms(&tokens), tokens, full_stop: text.trim_end().ends_with('.') }
    }

    /// Whether at least a quarter of its first words are common English ones.
    pub fn is_english(&self) -> bool {
        let wordy = |token: &&Token| matches!(token.class, Class::Word | Class::Hump | Class::Pair);
        let words: Vec<&str> =
            self.tokens.iter().filter(wordy).take(60).map(|t| &*t.text).collect();
        let english = words.iter().map(|word| vocabulary::usual_spelling(word)).filter(|word| {
            vocabulary::is_filler(word) && !vocabulary::is_foreign_filler(word)
                || word.len() > 3 && rarity::listed(&stem(word)).is_some()
        });
        english.count() * 4 >= words.len()
    }
}

/// An incident or a query, field by field.
#[derive(Debug, Clone)]
pub struct Analysis {
    pub alert: Text,
    pub title: Text,
    pub symptoms: Text,
    story: [Text; 2],
    /// The signature of the alert field, or of the alert that a page's title names.
    pub alert_signature: Option<u64>,
    /// The folded alert name that a field starts with.
    pub alert_name: Option<String>,
    /// The alert field, or else that name as it is written.
    pub written_name: Option<String>,
    /// A first line such as `Redis down (instance db-1)`, as its words and that label's name.
    pub summary: Option<(String, String)>,
    /// Of the alert, the title and the symptoms.
    pub signatures: Vec<u64>,
}

impl Analysis {
    pub fn new(d: &Description) -> Self {
        let (title, symptoms) = (Text::new(d.title), Text::new(d.symptoms));
        let alert_signature = signature::of_alert(page::alert_of(d).unwrap_or_default());
        let signatures = [
            alert_signature,
            signature::of_text(d.title, &title.tokens),
            signature::of_text(d.symptoms, &symptoms.tokens),
        ];
        let name = [d.alert, d.title, d.symptoms].into_iter().find_map(signature::leading_name);
        Self {
            alert: Text::new(d.alert),
            title,
            symptoms,
            story: [d.cause, d.details].map(Text::new),
            alert_signature,
            alert_name: name.map(fold),
            written_name: Some(d.alert).filter(|alert| !alert.is_empty()).or(name).map(Into::into),
            summary: [d.title, d.symptoms].into_iter().find_map(labelled_summary),
            signatures: signatures.into_iter().flatten().collect(),
        }
    }

    /// What was seen: the alert, the title and the symptoms.
    pub fn opening(&self) -> impl Iterator<Item = &Text> {
        [&self.alert, &self.title, &self.symptoms].into_iter()
    }

    /// The opening, then the cause and the details.
    pub fn whole(&self) -> impl Iterator<Item = &Text> {
        self.opening().chain(&self.story)
    }

    /// The weight of its distinct terms, counted no further than `enough`.
    pub fn weight_up_to(&self, enough: f32) -> f32 {
        let mut seen = BTreeSet::new();
        let mut total = 0.0;
        for term in self.whole().flat_map(|text| &text.terms).filter(|t| seen.insert(t.hash)) {
            total += term.weight;
            if total >= enough {
                return enough;
            }
        }
        total
    }
}

fn labelled_summary(text: &str) -> Option<(String, String)> {
    let (summary, label) = text.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once(" (")?;
    let (name, _value) = label.split_once([' ', '=', ':'])?;
    Some((summary.to_owned(), name.to_owned()))
}
