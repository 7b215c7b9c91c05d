//! Look-alike machine messages.
//!
//! People reword, so a changed word means little. A program does not: when two of its messages
//! agree word for word but for `receive` and `transmit`, that word is the whole point.

use super::text::Text;
use super::tokens::{Class, Token};
use super::vocabulary;
use crate::lexicon::stem;

/// Bounds the quadratic alignment.
const MOST_WORDS: usize = 300;
/// Anything longer is a report, not one message.
const MESSAGE_WORDS: usize = 40;
/// People share a few words in order by chance.
const FEWEST_ALIGNED: usize = 5;

pub struct Difference {
    pub ours: String,
    pub theirs: String,
    /// Whether most of their words agree, in order.
    pub one_mould: bool,
}

/// The first place where two machine messages say different things.
pub fn difference(ours: &Text, theirs: &Text) -> Option<Difference> {
    // A hurried person writes no full stop, and few hosts or figures.
    let signs = |text: &Text| {
        let values = text.tokens.iter().filter(|token| token.class == Class::Value).count();
        usize::from(text.full_stop) * 2 + values.min(2)
    };
    let signs = signs(ours).min(signs(theirs));
    if signs < 2 {
        return None;
    }
    let (ours, theirs) = (skeleton(ours), skeleton(theirs));
    let aligned = align(&ours, &theirs);
    let one_mould = aligned.len() >= FEWEST_ALIGNED.max(ours.len().min(theirs.len()).div_ceil(2));
    if !one_mould && (signs < 3 || ours.len().max(theirs.len()) > MESSAGE_WORDS) {
        return None;
    }
    let mut from = (0, 0);
    for (i, j) in aligned.into_iter().chain([(ours.len(), theirs.len())]) {
        let (now, then) = (ours.get(from.0..i)?, theirs.get(from.1..j)?);
        let before = from.0.checked_sub(1).and_then(|at| ours.get(at).copied());
        if !is_blank(before, now, then, ours.get(i).copied())
            && let Some((ours, theirs)) = telling(now, &theirs).zip(telling(then, &ours))
            && !(is_verb(&ours) && is_verb(&theirs))
        {
            return Some(Difference { ours, theirs, one_mould });
        }
        from = (i + 1, j + 1);
    }
    None
}

fn skeleton(text: &Text) -> Vec<&Token> {
    let whole =
        |token: &&Token| !matches!(token.class, Class::Hump | Class::Part | Class::Ideograph);
    text.tokens.iter().filter(whole).take(MOST_WORDS).collect()
}

/// The positions of a longest common subsequence, in which any value equals any other.
fn align(ours: &[&Token], theirs: &[&Token]) -> Vec<(usize, usize)> {
    let equal =
        |a: &Token, b: &Token| a.text == b.text || a.class == Class::Value && b.class == a.class;
    let width = theirs.len() + 1;
    let mut lengths = vec![0_u16; (ours.len() + 1) * width];
    let length = |lengths: &[u16], i: usize, j: usize| lengths.get(i * width + j).map_or(0, |n| *n);
    for (i, a) in ours.iter().enumerate().rev() {
        for (j, b) in theirs.iter().enumerate().rev() {
            let best = match equal(a, b) {
                true => length(&lengths, i + 1, j + 1) + 1,
                false => length(&lengths, i + 1, j).max(length(&lengths, i, j + 1)),
            };
            lengths.get_mut(i * width + j).into_iter().for_each(|cell| *cell = best);
        }
    }
    let (mut i, mut j, mut aligned) = (0, 0, Vec::new());
    while let Some((a, b)) = ours.get(i).zip(theirs.get(j)) {
        if equal(a, b) {
            aligned.push((i, j));
            (i, j) = (i + 1, j + 1);
        } else if length(&lengths, i + 1, j) >= length(&lengths, i, j + 1) {
            i += 1;
        } else {
            j += 1;
        }
    }
    aligned
}

/// Whether a gap is where the mould takes a name, as in `in namespace ____`.
fn is_blank(
    before: Option<&Token>,
    now: &[&Token],
    then: &[&Token],
    after: Option<&Token>,
) -> bool {
    let is_name = |gap: &[&Token]| {
        gap.iter().filter(|token| !token.joined && token.class != Class::Value).count() <= 1
    };
    let is_label = |token: &Token| vocabulary::is_label(&token.text);
    let is_host =
        |token: &Token| token.class == Class::Value && token.text.starts_with(char::is_alphabetic);
    let ends_phrase =
        after.is_none_or(|t| t.class != Class::Word || vocabulary::is_filler(&t.text));
    let pointed_at = before.is_some_and(|t| {
        is_label(t) || is_host(t) || vocabulary::is_preposition(&t.text) && ends_phrase
    });
    let has_value = |gap: &[&Token]| gap.iter().any(|token| token.class == Class::Value);
    let is_path = now.iter().chain(then).all(|token| token.joined)
        && before.is_some_and(|t| !t.joined)
        && after.is_none_or(|t| !t.joined);
    is_name(now)
        && is_name(then)
        && (pointed_at
            || after.is_some_and(is_label)
            || is_path
            || has_value(now)
            || has_value(then))
}

/// One verb for another is how a person rewords: `spiked`, `climbed`.
fn is_verb(word: &str) -> bool {
    word.ends_with("ed") || word.ends_with("ing")
}

/// The first word of a gap that has a subject, and that the other message lacks.
fn telling(gap: &[&Token], other: &[&Token]) -> Option<String> {
    let root = |token: &Token| stem(vocabulary::usual_spelling(&token.text));
    let tells = |token: &&&Token| {
        token.class != Class::Value
            && token.text.len() > 1
            && !vocabulary::is_filler(&token.text)
            && !vocabulary::is_calendar(&token.text)
            && !vocabulary::is_unit(&token.text)
            && !vocabulary::is_generic(&root(token))
            && other.iter().all(|word| root(word) != root(token))
    };
    gap.iter().find(tells).map(|token| token.text.clone())
}
