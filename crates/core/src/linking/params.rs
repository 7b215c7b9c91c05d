//! Parameters that belong to their day: the host that was down then, the pid that held the lock.

use std::{
    collections::BTreeSet,
    net::{IpAddr, Ipv4Addr},
};

use crate::{
    domain::{Params, words::fold},
    lexicon,
};

/// A shorter number is in a text by chance, unless the parameter's name stands before it.
const TELLING_DIGITS: usize = 4;

/// The names of those `params` that the problem named then and does not now, or of which it now
/// names another, as `web-9` is to `web-3`.
pub(super) fn dated(params: &Params, then: &str, now: &str) -> Vec<String> {
    if params.is_empty() {
        return Vec::new();
    }
    let gone = numbers_that_moved(then, now);
    let [then, now] = [then, now].map(names);
    let is_dated = |(name, value): &(&String, &String)| {
        let is_of_one_gone = gone.iter().any(|number| may_stand_for(value, number));
        let (name, value) = (fold(name), names(value));
        let is_number = value.iter().all(|part| part.chars().all(|c| c.is_ascii_digit()));
        let is_named = |text: &[String], is_like: &dyn Fn(&str, &str) -> bool, needs_name: bool| {
            (0..text.len()).any(|at| {
                let found = text.get(at..at + value.len()).unwrap_or_default();
                let follows_name =
                    at.checked_sub(1).and_then(|before| text.get(before)) == Some(&name);
                !found.is_empty()
                    && found.iter().zip(&value).all(|(a, b)| is_like(a, b))
                    && (follows_name || !needs_name)
            })
        };
        let is_short_number = is_number && value.concat().len() < TELLING_DIGITS;
        let holds_it = |text| is_named(text, &|a, b| a == b, is_short_number);
        let holds_a_sibling =
            is_named(&now, &|a, b| shape(a) == shape(b), is_number && value.len() == 1);
        is_of_one_gone || !holds_it(&now) && (holds_it(&then) || holds_a_sibling)
    };
    params.iter().filter(is_dated).map(|(name, _)| name.clone()).collect()
}

/// The last number of each host, address or `broker 3` of that day, of which today names another.
fn numbers_that_moved(then: &str, now: &str) -> Vec<String> {
    let [then, now] = [then, now].map(numbered);
    let new: BTreeSet<_> = now.difference(&then).map(|name| shape(name)).collect();
    let moved = then.iter().filter(|name| new.contains(&shape(name)));
    moved.filter_map(|name| digits(name).last().map(str::to_owned)).collect()
}

fn numbered(text: &str) -> BTreeSet<String> {
    let folded = fold(text);
    let words: Vec<_> = (folded.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)))
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let name = |(before, word): (&&str, &&str)| match word {
        _ if word.parse::<Ipv4Addr>().is_ok() => Some(format!("address {word}")),
        _ if word.starts_with(char::is_alphabetic) => {
            digits(word).next().map(|_| (*word).to_owned())
        }
        _ => (lexicon::is_one_of_many(before) && word.parse::<u64>().is_ok())
            .then(|| format!("{before} {word}")),
    };
    [""].iter().chain(&words).zip(&words).filter_map(name).collect()
}

fn digits(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty())
}

/// A thing goes by several names: `web-3` may be `web3.prod`, any address, or any opaque id.
fn may_stand_for(value: &str, number: &str) -> bool {
    let is_opaque = value.parse::<IpAddr>().is_ok()
        || value.split('-').any(|part| part.len() >= 8 && digits(part).count() > 1);
    is_opaque
        || digits(value).any(|run| run.trim_start_matches('0') == number.trim_start_matches('0'))
}

/// Folded words, in which a hyphen or an underscore is a letter.
fn names(text: &str) -> Vec<String> {
    let folded = fold(text);
    let parts = folded.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

/// A name up to its first part with a digit: `web-3` and `web-12b` are `web-#`.
fn shape(name: &str) -> String {
    name.split_once(|c: char| c.is_ascii_digit())
        .map_or_else(|| name.to_owned(), |(start, _)| format!("{start}#"))
}
