//! What a note says was not done: "did not restart", "an index instead of a rollback".

use super::stem;
use crate::domain::words::fold;

/// They stand between a negation and its verb, or between two verbs that it covers.
const HELPERS: [&str; 22] = [
    "a", "an", "the", "any", "our", "to", "for", "or", "nor", "need", "needed", "have", "had",
    "do", "doing", "try", "even", "yet", "actually", "bother", "full", "be",
];
/// Remedies too, but after a negation they say how a step went: "did not fix it".
const RESULTS: [&str; 10] = [
    "fix",
    "fixed",
    "change",
    "recover",
    "recovered",
    "stop",
    "clear",
    "restore",
    "drop",
    "reduce",
];
/// A new clause starts with each.
const OPENERS: [&str; 10] = ["and", "but", "so", "then", "we", "i", "it", "just", "because", "-"];
/// After "not" at the end of a clause, they deny all of it.
const NEEDLESS: [&str; 8] =
    ["needed", "necessary", "required", "done", "attempted", "tried", "performed", "used"];

/// `text` without the steps that it denies. `is_step` tells whether a stem can start a step's name.
pub fn affirmed(text: &str, is_step: impl Fn(&str) -> bool) -> String {
    let written: Vec<_> = text.split_whitespace().collect();
    let words: Vec<_> = written.iter().map(|word| bare(word)).collect();
    let starts_step =
        |word: &str| word.split(['_', '-']).next().is_some_and(|head| is_step(&stem(head)));
    let mut kept: Vec<&str> = Vec::new();
    let mut start = 0;
    while start < words.len() {
        let is_end = |at: &usize| {
            words.get(*at).is_none_or(|word| OPENERS.contains(&word.as_str()) || word.is_empty())
                || written.get(at - 1).is_some_and(|word| word.ends_with([',', ';', '.', ')']))
                || written.get(*at).is_some_and(|word| word.starts_with('('))
        };
        let end = (start + 1..words.len()).find(is_end).unwrap_or(words.len());
        let clause: Vec<_> =
            words.get(start..end).unwrap_or_default().iter().map(String::as_str).collect();
        let is_denied = denied(&clause, &starts_step);
        let said = written.iter().skip(start).zip(is_denied);
        kept.extend(said.filter(|(_, is_denied)| !is_denied).map(|(word, _)| word));
        start = end;
    }
    kept.join(" ")
}

/// Folded, without apostrophes or the punctuation around it. A flag keeps its dashes.
fn bare(word: &str) -> String {
    fold(word)
        .replace(['\'', '\u{2019}'], "")
        .trim_matches(|c: char| !c.is_alphanumeric() && c != '-')
        .to_owned()
}

/// For each word of a clause, whether a negation covers it.
fn denied(clause: &[&str], starts_step: &dyn Fn(&str) -> bool) -> Vec<bool> {
    let is_all_denied = match clause {
        [_, .., "not" | "never" | "wasnt" | "werent", last] => NEEDLESS.contains(last),
        [_, .., "unnecessary" | "skipped"] => true,
        _ => false,
    };
    let mut marks = vec![is_all_denied; clause.len()];
    for at in 0..clause.len() {
        let (before, rest) = clause.split_at(at);
        let (length, needs_step) = match (before.last().copied(), rest) {
            (_, ["instead", "of", ..] | ["rather", "than", ..] | ["decided", "against", ..]) => {
                (2, false)
            }
            (_, ["without" | "skipped" | "avoided", ..]) => (1, false),
            // "Could not restart it" was tried.
            (Some("could" | "would" | "can" | "will"), _) => continue,
            (
                _,
                ["not" | "never" | "no" | "didnt" | "dont" | "havent" | "hadnt" | "nobody", ..],
            ) => (1, true),
            _ => continue,
        };
        let head = rest.iter().enumerate().skip(length).find(|(_, word)| !HELPERS.contains(word));
        let is_step = |word: &str| starts_step(word) && !RESULTS.contains(&word);
        let Some((head, _)) = head.filter(|(_, word)| !needs_step || is_step(word)) else {
            continue;
        };
        // In "instead of restarting rolled back", the second verb was done.
        let is_next_step = |pair: &[&str]| matches!(pair, [before, word] if !HELPERS.contains(before) && word.ends_with("ed") && starts_step(word));
        let covered = rest
            .windows(2)
            .skip(head)
            .position(is_next_step)
            .map_or(rest.len(), |words| head + words + 1);
        marks.iter_mut().skip(at).take(covered).for_each(|mark| *mark = true);
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lexicon::remedies;

    #[test]
    fn a_denied_step_goes_and_the_rest_stays() {
        for (text, kept) in [
            ("did not restart, it recovered", "did it recovered"),
            ("didn't have to restart or roll back", ""),
            ("added an index instead of a rollback", "added an index"),
            ("Instead of restarting we rolled back", "we rolled back"),
            ("rather than a restart flushed the cache", "flushed the cache"),
            ("recovered without a restart", "recovered"),
            ("no restart; flushed the cache", "flushed the cache"),
            ("waited (restart was not needed)", "waited"),
            (
                "never ran into it, decided against a failover and scaled up",
                "never ran into it, and scaled up",
            ),
        ] {
            assert_eq!(affirmed(text, remedies::is_verb), kept);
        }
    }

    #[test]
    fn a_step_that_went_badly_was_still_done() {
        for text in [
            "restart did not help",
            "restarted, no effect",
            "no luck restarting the pods",
            "could not restart the service",
            "the restart did not fix it",
            "rollback made no change",
            "killed the not ready pods",
            "kubectl drain --no-wait node-1",
        ] {
            assert_eq!(affirmed(text, remedies::is_verb), text);
        }
    }
}
