//! What speaks against two texts being about one problem, however alike they are.

use std::collections::BTreeSet;
use std::fmt;

use super::template::Difference;
use super::text::{Analysis, Text};
use super::tokens::Class;
use super::{codes, subject, template, vocabulary};

#[derive(Debug, Clone, PartialEq)]
pub struct Conflict {
    what: &'static str,
    ours: String,
    theirs: String,
    /// A decisive conflict rules out `same`. Any other only raises the bar.
    pub decisive: bool,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} now, {} then", self.what, self.ours, self.theirs)
    }
}

/// Two alerts with different names. Not even equal symptoms outweigh this.
pub fn of_alerts(query: &Analysis, incident: &Analysis) -> bool {
    query.alert_signature.zip(incident.alert_signature).is_some_and(|(ours, theirs)| ours != theirs)
}

/// Something that a text can name, of which a different one suggests a different problem.
struct Facet {
    what: &'static str,
    named: fn(&Text) -> Vec<&str>,
    agree: fn(&str, &str) -> bool,
    /// Whether one failure may still show as both.
    kin: fn(&str, &str) -> bool,
}

const CODES: &str = "conflicting error codes";
const EQUAL: fn(&str, &str) -> bool = |a, b| a == b;
const NEVER: fn(&str, &str) -> bool = |_, _| false;

const FACETS: [Facet; 5] = [
    Facet {
        what: CODES,
        named: |text| spelled(text, Class::Code).filter(|code| codes::is_status(code)).collect(),
        agree: codes::agree,
        kin: codes::are_kin,
    },
    Facet {
        what: CODES,
        named: |text| spelled(text, Class::Code).filter(|code| !codes::is_status(code)).collect(),
        agree: EQUAL,
        kin: NEVER,
    },
    Facet {
        what: "different errors",
        named: |text| {
            spelled(text, Class::Name).filter(|name| codes::is_error_name(name)).collect()
        },
        agree: EQUAL,
        // One failure is often wrapped in several exceptions.
        kin: |a, b| {
            [a, b].iter().any(|name| name.ends_with("exception") || name.ends_with("error"))
        },
    },
    Facet {
        what: "different faults",
        named: |text| text.terms.iter().filter_map(|term| term.fault).collect(),
        agree: EQUAL,
        kin: NEVER,
    },
    Facet {
        what: "different backends",
        named: |text| text.tokens.iter().filter_map(|t| vocabulary::backend(&t.text)).collect(),
        agree: EQUAL,
        kin: NEVER,
    },
];

/// Bounds the pairs that a pasted log can make.
const MOST_NAMED: usize = 64;

impl Facet {
    /// Sets the query against the incident's opening, unless the incident agrees with it anywhere.
    fn conflict(&self, query: &Analysis, incident: &Analysis) -> Option<Conflict> {
        let ours = self.named_in(query.opening())?;
        let theirs = self.named_in(incident.opening())?;
        let anywhere = self.named_in(incident.whole())?;
        let any_pair = |test: fn(&str, &str) -> bool| {
            ours.iter().take(MOST_NAMED).any(|a| anywhere.iter().any(|b| test(a, b)))
        };
        (!any_pair(self.agree)).then(|| Conflict {
            what: self.what,
            ours: listed(&ours),
            theirs: listed(&theirs),
            decisive: !any_pair(self.kin),
        })
    }

    fn named_in<'a>(&self, texts: impl Iterator<Item = &'a Text>) -> Option<BTreeSet<&'a str>> {
        Some(texts.flat_map(self.named).collect::<BTreeSet<_>>()).filter(|named| !named.is_empty())
    }
}

pub fn of_texts(query: &Analysis, incident: &Analysis) -> Vec<Conflict> {
    let facets = FACETS.iter().filter_map(|facet| facet.conflict(query, incident));
    typed_alerts(query, incident).into_iter().chain(facets).collect()
}

/// Two machine messages that differ in more than their hosts and values.
pub fn of_templates(query: &Analysis, incident: &Analysis) -> Option<Conflict> {
    if query.alert_name.is_some() && query.alert_name == incident.alert_name {
        return None;
    }
    let Difference { ours, theirs, one_mould } =
        template::difference(&query.symptoms, &incident.symptoms)?;
    Some(Conflict { what: "a look-alike message", ours, theirs, decisive: one_mould })
}

/// Two short texts that share only what they are about.
pub fn of_complaints(query: &Analysis, incident: &Analysis) -> Option<Conflict> {
    let (ours, theirs) = subject::other_complaint(query, incident)?;
    Some(Conflict { what: "another complaint", ours, theirs, decisive: true })
}

fn typed_alerts(query: &Analysis, incident: &Analysis) -> Option<Conflict> {
    let (ours, theirs) = (query.alert_name.clone()?, incident.alert_name.clone()?);
    let mentions = |analysis: &Analysis, name: &str| {
        analysis.whole().flat_map(|text| &text.tokens).any(|token| token.text == name)
    };
    let conflict = !mentions(incident, &ours) && !mentions(query, &theirs);
    conflict.then_some(Conflict { what: "different alerts", ours, theirs, decisive: true })
}

fn spelled(text: &Text, class: Class) -> impl Iterator<Item = &str> {
    text.tokens.iter().filter(move |token| token.class == class).map(|token| &*token.text)
}

fn listed(words: &BTreeSet<&str>) -> String {
    words.iter().take(3).copied().collect::<Vec<_>>().join(" and ")
}
