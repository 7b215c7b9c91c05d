//! Differences that may be no more than another choice of words.

use super::{
    english,
    rules::{difference, follows_one_of_many, own_words, shared_neighbours},
    words::{Role, Statement, Word},
};
use crate::domain::Difference;

/// With more telling words than this, a text has a synonym for most things somewhere.
const SHORT_TEXT: usize = 40;

/// One word in the place of another, and whether that is surely more than a rewording.
pub fn substitution(then: &Statement, now: &Statement) -> Option<(Difference, bool)> {
    const MOST_OWN_WORDS: usize = 60;
    let is_short = [then, now]
        .iter()
        .all(|one| one.words.iter().filter(|word| word.tells()).count() <= SHORT_TEXT);
    let theirs: Vec<_> = own_words(now, then).take(MOST_OWN_WORDS).collect();
    let pairs = own_words(then, now)
        .take(MOST_OWN_WORDS)
        .flat_map(|was| theirs.iter().map(move |is| (was, *is)));
    let weighed = pairs.filter_map(|((was_at, was), (is_at, is))| {
        let shared: Vec<_> = shared_neighbours(then, was_at, now, is_at).collect();
        let label = shared.iter().find(|word| english::is_kind_of_thing(&word.text));
        let is_thing = |word: &Word| !english::is_verb(&word.text);
        let is_firm = is_thing(was) && is_thing(is) && (label.is_some() || shared.len() == 2);
        let what = label.filter(|_| is_firm).map_or("", |label| &label.text);
        let rank = (is_firm, shared.len());
        (is_firm || is_short).then(|| (rank, difference(what, &was.shown, &is.shown)))
    });
    let ((is_firm, _), found) = weighed.min_by_key(|(rank, _)| std::cmp::Reverse(*rank))?;
    Some((found, is_firm))
}

/// An everyday word stands just where the other text has a telling one: `server certificate` and
/// `client certificate`.
pub fn everyday_substitution(then: &Statement, now: &Statement) -> Option<Difference> {
    let in_place_of = |ours: &Statement, theirs: &Statement| {
        let beside = |statement: &Statement, at: usize| {
            let (before, from) = statement.words.split_at_checked(at).unwrap_or_default();
            let is_another = |word: &&Word| from.first().is_some_and(|own| own.shown != word.shown);
            [before.iter().rfind(is_another), from.iter().find(is_another)]
                .map(|word| Some(word?.root.clone()))
        };
        let is_everyday = |word: &Word| {
            word.role == Role::Filler && !english::is_small_word(&word.text) && !ours.mentions(word)
        };
        // `user app_readonly` is an account, and not one user of many.
        let words = own_words(ours, theirs)
            .filter(|(at, word)| word.role == Role::Name || !follows_one_of_many(ours, *at));
        words.take(SHORT_TEXT).find_map(|(at, word)| {
            let mut places =
                theirs.words.iter().enumerate().filter(|(_, other)| is_everyday(other));
            let (_, other) =
                places.find(|(place, _)| beside(theirs, *place) == beside(ours, at))?;
            Some((word.shown.clone(), other.shown.clone()))
        })
    };
    let (was, is) =
        in_place_of(then, now).or_else(|| in_place_of(now, then).map(|(is, was)| (was, is)))?;
    Some(difference("", &was, &is))
}

/// Today's text is the old one, "and" something more.
pub fn further_symptom(then: &Statement, now: &Statement) -> Option<Difference> {
    let last_and =
        now.words.iter().rposition(|word| matches!(&*word.text, "and" | "but" | "plus"))?;
    let added: Vec<_> = now.words.iter().skip(last_and).filter(|word| word.tells()).collect();
    let is_news = (2..=6).contains(&added.len()) && added.iter().all(|word| !then.mentions(word));
    let mut words: Vec<_> = added.iter().map(|word| word.shown.as_str()).collect();
    words.dedup();
    (is_news && own_words(then, now).next().is_none())
        .then(|| difference("", "nothing more", &words.join(" ")))
}
