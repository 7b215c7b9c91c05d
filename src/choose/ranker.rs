//! The built-in chooser: use, then a success under review, then an untried action that fits.
//! A success in a distant look-alike is the weakest lead of all, and comes last.

use super::{Briefing, Choice, RANKER};
use crate::{
    domain::{Action, Description},
    gate::{Permit, Verdict},
    matching::{Keywords, Query},
};

/// The share of the symptoms' weight that a description has to cover.
const LEAST_FIT: f32 = 0.06;
/// Below this strength, a similar incident shares little more than a service's vocabulary.
const CLOSE: f32 = 0.6;

pub(super) fn rank(permits: &[Permit], briefing: &Briefing) -> Option<Choice> {
    let permit = proven(permits, CLOSE)
        .or_else(|| fitting(permits, briefing.symptoms, briefing.service))
        .or_else(|| fitting(permits, briefing.known_cause, briefing.service))
        .or_else(|| proven(permits, 0.0))?;
    let ruling = permit.ruling();
    let why = match &ruling.worked {
        Some(worked) if ruling.verdict == Verdict::Use => format!("worked in {}", worked.incident),
        Some(worked) => format!("worked in {}, but needs review", worked.incident),
        None => "its description fits the problem".to_owned(),
    };
    Some(Choice {
        permit: permit.clone(),
        params: ruling.params.clone(),
        by: RANKER.to_owned(),
        why,
    })
}

/// The best of those that worked on this problem, or on one that matches at least this strongly.
fn proven(permits: &[Permit], least_strength: f32) -> Option<&Permit> {
    let proven =
        permits.iter().rev().filter_map(|permit| Some((permit, permit.ruling().worked.as_ref()?)));
    let close = proven.filter(|(_, worked)| worked.strength >= least_strength);
    close
        .max_by_key(|(permit, worked)| (permit.ruling().verdict == Verdict::Use, worked.merit))
        .map(|(permit, _)| permit)
}

fn fitting<'a>(permits: &'a [Permit], text: &str, service: &str) -> Option<&'a Permit> {
    let query = Query::new(text, "");
    // Every description is about the service, so its name tells them nothing apart.
    let generic = terms(&format!("{service} service"));
    let fit = |action: &Action| -> f32 {
        let own = terms(&format!("{} {}", action.description, action.aliases.join(" ")));
        let shared =
            query.terms().iter().filter(|(term, _)| own.contains(term) && !generic.contains(term));
        shared.map(|(_, weight)| weight).sum()
    };
    let is_hopeful = |permit: &&Permit| {
        permit.ruling().verdict == Verdict::Untried || permit.ruling().is_promising
    };
    let fits = permits.iter().rev().filter(is_hopeful).map(|permit| (permit, fit(permit.action())));
    fits.filter(|(_, fit)| *fit >= LEAST_FIT)
        // One that fits and has also worked somewhere has two things going for it.
        .max_by_key(|(permit, fit)| (permit.ruling().worked.is_some(), fit.to_bits()))
        .map(|(permit, _)| permit)
}

fn terms(text: &str) -> Vec<u32> {
    Keywords::of(&Description { symptoms: text, ..Description::default() }).terms
}
