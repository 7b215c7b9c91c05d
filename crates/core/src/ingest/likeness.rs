//! Whether two records with one id tell of one problem.

use std::collections::HashSet;

use crate::{
    domain::{Incident, same_service, words},
    lexicon::text,
};

/// So many incidents may have one id. Each new one is compared with all the others.
pub const MOST_NAMESAKES: usize = 50;

/// Words that two unrelated reports are likely to share.
const FILLERS: &str = "the and are was were has have had not for from with after since when all any \
    some our its but this that error errors issue incident outage fail fails failed failing failure";

/// The share of the shorter wording that the longer has too, from 0 to 1. An edit often only adds.
pub fn shared_wording(one: &Incident, other: &Incident) -> f32 {
    let has_same_title = one.title == other.title && text::word_count(&one.title) >= 3;
    if has_same_title || (&one.title, &one.symptoms) == (&other.title, &other.symptoms) {
        return 1.0;
    }
    let [ours, theirs] = [one, other].map(|record| {
        let symptoms = text::clip(&record.symptoms, 2_000);
        let said = [text::clip(&record.title, 2_000), symptoms].into_iter().flat_map(words::split);
        let is_telling = |word: &String| word.len() > 2 && !FILLERS.split(' ').any(|f| f == word);
        // Their first letters stand in for stems, in any language.
        said.filter(is_telling)
            .map(|word| word.chars().take(5).collect())
            .collect::<HashSet<String>>()
    });
    ours.intersection(&theirs).count() as f32 / ours.len().min(theirs.len()).max(1) as f32
}

pub fn has_another_service(one: &Incident, other: &Incident) -> bool {
    let is_named = |service: &str| !service.is_empty() && !words::is_opaque_id(service);
    is_named(&one.service)
        && is_named(&other.service)
        && !same_service(&one.service, &other.service)
}

pub fn is_days_apart(one: &Incident, other: &Incident) -> bool {
    one.started_at
        .zip(other.started_at)
        .is_some_and(|(one, other)| one.as_second().abs_diff(other.as_second()) > 2 * 24 * 3600)
}
