//! The words of a sentence that name its remedy, from the network's score for each word piece.

use std::ops::Range;

/// A phrase does not end on one of these, nor start with it.
const JOINTS: &str =
    "the a an our its to of in on at for from with by and or via into is are was were";
const FEWEST_WORDS: usize = 3;

/// The best run of whole words. One that is cut short grows to the edges of its clause.
pub(super) fn likeliest<'a>(sentence: &'a str, pieces: &[(Range<usize>, f32)]) -> Option<&'a str> {
    let (run, mut words) = (best_run(pieces)?, Vec::new());
    for word in sentence.split(' ') {
        let start = words.last().map_or(0, |(span, _): &(Range<usize>, _)| span.end + 1);
        words.push((start..start + word.len(), word));
    }
    let mut first = words.iter().position(|(span, _)| span.end > run.start)?;
    let mut last = words.iter().rposition(|(span, _)| span.start < run.end)?.max(first);
    let word = |at: usize| words.get(at).map_or("", |(_, word)| *word);
    let is_joint = |at| JOINTS.split(' ').any(|joint| joint.eq_ignore_ascii_case(word(at)));
    let goes_on = |at| word(at).ends_with(char::is_alphanumeric) && !word(at + 1).is_empty();
    while goes_on(last) && (is_joint(last) || last - first + 1 < FEWEST_WORDS) {
        last += 1;
    }
    // "Was restarted" lacks its subject.
    let needs_more = |first: usize| {
        last - first + 1 < FEWEST_WORDS || ["is", "are", "was", "were"].contains(&word(first))
    };
    while first > 0 && word(first - 1).chars().all(char::is_alphabetic) && needs_more(first) {
        first -= 1;
    }
    while first < last && is_joint(first) {
        first += 1;
    }
    let phrase = sentence.get(words.get(first)?.0.start..words.get(last)?.0.end)?;
    Some(phrase.trim_matches([' ', '.', ',', ';', ':', '|']))
}

fn best_run(pieces: &[(Range<usize>, f32)]) -> Option<Range<usize>> {
    let bar = pieces.iter().map(|(_, chance)| *chance).fold(0.0, f32::max) * 0.4;
    let (mut best, mut best_sum, mut start, mut sum) = (None, 0.0, 0, 0.0);
    for (span, chance) in pieces {
        if sum <= 0.0 {
            (start, sum) = (span.start, 0.0);
        }
        sum += chance - bar;
        if sum > best_sum {
            (best, best_sum) = (Some(start..span.end), sum);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_grows_to_a_phrase_that_can_stand_alone() {
        for (sentence, run, phrase) in [
            (
                "We added capacity to the café pool, slowly.",
                "ded capacity to the",
                "added capacity to the café",
            ),
            ("10:05 Then the relay was restarted.", "was restarted", "relay was restarted"),
            ("We had to pay the bill; it worked.", "to pay the bill", "pay the bill"),
            ("10:05 Rebuilt.", "Rebuilt", "Rebuilt"),
        ] {
            let start = sentence.find(run).unwrap();
            let pieces = [(0..start, 0.0), (start..start + run.len(), 0.9)];
            assert_eq!(likeliest(sentence, &pieces), Some(phrase));
        }
        assert_eq!(likeliest("ª", &[]), None);
    }
}
