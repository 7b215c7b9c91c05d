//! One pass over a text, which tries each rule where one of its triggers stands.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use super::{
    commands, layouts, named, names,
    scan::Place,
    tokens::{self, Body},
};
use crate::sorting::Sorting;

#[derive(Clone, Copy)]
enum Rule {
    Named,
    Layout(layouts::Find),
    Command(&'static commands::Rule),
    Token(Body, usize),
}

struct Triggers {
    texts: Vec<(&'static str, Rule)>,
    searcher: AhoCorasick,
}

/// Every command scrubs something, and regexes would take longer to compile than a recall takes.
#[expect(clippy::expect_used, reason = "the triggers are constants, and every test builds them")]
static TRIGGERS: LazyLock<Triggers> = LazyLock::new(|| {
    static COMMANDS: &[commands::Rule] = &commands::RULES;
    let each =
        |list: &'static str, rule| list.split_ascii_whitespace().map(move |text| (text, rule));
    let mut texts: Vec<_> = each(names::STEMS, Rule::Named).collect();
    texts.extend(names::FOREIGN_PASSWORDS.map(|word| (word, Rule::Named)));
    for (_, triggers, find) in layouts::RULES {
        texts.extend(triggers.iter().map(|text| (*text, Rule::Layout(find))));
    }
    texts.extend(COMMANDS.iter().flat_map(|rule| each(rule.programs, Rule::Command(rule))));
    for (prefixes, body, least) in tokens::SHAPES {
        texts.extend(each(prefixes, Rule::Token(body, least)));
    }
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .prefilter(false)
        .build(texts.iter().map(|(text, _)| text))
        .expect("a few hundred short texts fit");
    Triggers { texts, searcher }
});

/// Where the secrets are, in order and apart.
pub fn secrets(whole: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    // A trigger inside the secret that was just found would read the rest of it again.
    let mut last = 0..0;
    for hit in TRIGGERS.searcher.find_overlapping_iter(whole) {
        let (Some(text), Some((trigger, rule))) =
            (whole.get(hit.range()), TRIGGERS.texts.get(hit.pattern().as_usize()))
        else {
            continue;
        };
        let place = Place { whole, text };
        let secrets = match *rule {
            _ if last.start <= hit.start() && hit.end() <= last.end => continue,
            Rule::Named => named::find(place),
            Rule::Layout(find) => find(place),
            Rule::Command(rule) => rule.find(place),
            Rule::Token(body, least) if text == *trigger => {
                Vec::from_iter(tokens::find(place, body, least))
            }
            Rule::Token(..) => continue,
        };
        let ranges = secrets.into_iter().filter(|secret| !secret.is_empty());
        let new = found.len();
        found.extend(ranges.map(|secret| place.at(secret).range()));
        last = found.iter().skip(new).max_by_key(|range| range.len()).cloned().unwrap_or(last);
    }
    found.order_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        kept.end = if touches { kept.end.max(next.end) } else { kept.end };
        touches
    });
    found
}
