//! The sentences of an incident that a query hit.

use super::literal::{Kind, searchable, texts_of};
use super::text::Text;
use super::{Query, Statistics, overlap};
use crate::lexicon::text::sentences;
use crate::{
    domain::{Incident, words},
    sorting::Sorting,
};

/// Two lines of a screen, less their indent.
const LONGEST_CHARS: usize = 130;
/// How much of a long sentence is kept before the hit, which then fits on the first line.
const LEAD_CHARS: usize = 30;
/// A line must be worth this share of the best one.
const LEAST_SHARE: f32 = 0.25;

struct Line<'a> {
    text: &'a str,
    worth: f32,
    /// Its rarest needle, or else its heaviest keyword. Folded.
    hit: String,
}

impl Query {
    /// At most `most`, the best first, each clipped around its hit.
    pub fn lines(&self, incident: &Incident, statistics: &Statistics, most: usize) -> Vec<String> {
        let all = texts_of(incident).into_iter().flat_map(sentences);
        let mut lines: Vec<_> = all.filter_map(|text| self.line(text, statistics)).collect();
        lines.order_by(|a, b| b.worth.total_cmp(&a.worth));
        // The rarest word is why the incident is shown, even if other lines share more.
        let needles = self.needles().rarest_first(self.needles().telling(statistics), statistics);
        let rarest = needles
            .iter()
            .find_map(|(_, needle)| lines.iter().position(|line| line.hit == needle.text));
        let least = lines.first().map_or(0.0, |best| best.worth * LEAST_SHARE);
        let first = rarest.map(|at| lines.remove(at));
        let mut shown = Vec::new();
        for line in first.into_iter().chain(lines.into_iter().filter(|line| line.worth >= least)) {
            let text = clipped(line.text, &line.hit);
            if shown.len() == most {
                break;
            } else if !shown.iter().any(|known: &String| known.contains(&text)) {
                shown.push(text);
            }
        }
        shown
    }

    fn line<'a>(&self, text: &'a str, statistics: &Statistics) -> Option<Line<'a>> {
        let found = self.needles().found_in(searchable([text]).as_bytes());
        let needles = self.needles().rarest_first(found, statistics);
        let analysed = Text::new(text);
        let weighed = analysed.terms.iter().filter_map(|term| {
            let at = overlap::position(self.terms(), term)?;
            Some((at, self.terms().get(at)?.1, term.token))
        });
        let mut held: Vec<_> = weighed.collect();
        held.order_by_key(|(at, ..)| *at);
        held.dedup_by_key(|(at, ..)| *at);
        let heaviest = held.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let hit = match needles.first() {
            Some((_, needle)) => &needle.text,
            None => &analysed.tokens.get(heaviest?.2)?.text,
        };
        let bonus = |kind| match kind {
            Kind::Phrase => 4.0,
            Kind::Identifier => 0.2,
            Kind::Unusual | Kind::Ordinary => 0.05,
        };
        let worth = held.iter().map(|(_, weight, _)| *weight);
        let worth = worth.chain(needles.iter().map(|(_, needle)| bonus(needle.kind))).sum();
        Some(Line { text, worth, hit: hit.clone() })
    }
}

fn clipped(text: &str, hit: &str) -> String {
    let line = words::excerpt(text, usize::MAX);
    let starts: Vec<usize> = line.char_indices().map(|(at, _)| at).collect();
    // Folding changes lengths, so the hit's place is found by folding what comes before it.
    let folded_at = words::fold(&line).find(hit).unwrap_or(0);
    let is_before = |end: &usize| words::fold(line.get(..*end).unwrap_or("")).len() < folded_at;
    let (at, length) = (starts.partition_point(is_before), hit.chars().count());
    let longest = LONGEST_CHARS.max(LEAD_CHARS + length + 6);
    if starts.len() <= longest || at <= LEAD_CHARS {
        return words::excerpt(&line, longest);
    }
    let from = (at - LEAD_CHARS).min(starts.len() + 3 - longest);
    let rest = starts.get(from).and_then(|start| line.get(*start..)).unwrap_or(&line);
    let whole_words = rest.split_once(' ').filter(|(cut, _)| cut.chars().count() < at - from);
    words::excerpt(&format!("...{}", whole_words.map_or(rest, |(_, rest)| rest)), longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(asked: &str, details: &str) -> Vec<String> {
        let incident = Incident { details: details.to_owned(), ..Incident::default() };
        Query::new(asked, "").lines(&incident, &Statistics::default(), 3)
    }

    #[test]
    fn the_line_with_the_rare_word_leads_and_lines_without_a_hit_stay_out() {
        let details =
            "We met. Requests were slow.\nAll requests were slow, and failed.\nxq_lock held.";
        assert_eq!(
            lines("slow requests failed with XQ_LOCK", details),
            ["xq_lock held.", "All requests were slow, and failed.", "Requests were slow."]
        );
    }

    #[test]
    fn a_long_line_is_clipped_around_its_hit() {
        for padding in ["Straße İzmir ", "表", "x"].map(|text| text.repeat(200)) {
            let shown = lines("lock_timeout", &format!("{padding}db_LOCK_TIMEOUT_ms {padding}"));
            let at = shown[0].find("LOCK_TIMEOUT").unwrap();
            assert!(shown[0].starts_with("...") && shown[0].chars().count() <= LONGEST_CHARS);
            assert!(shown[0].get(..at).unwrap().chars().count() <= LEAD_CHARS + 3);
        }
    }
}
