//! The built-in chooser: what the signs speak for; use, and then a success under review;
//! an untried action that fits. What worked under other signs, or in
//! a distant look-alike, is the weakest lead of all.

use std::cmp::Reverse;

use super::{Briefing, Choice, RANKER};
use crate::{
    domain::{Action, Description, Risk},
    gate::{Permit, TELLING, Verdict, Worked},
    matching::{Keywords, Query},
};

/// The share of the symptoms' weight that a description has to cover.
const LEAST_FIT: f32 = 0.06;
/// Below this strength, a similar incident shares little more than a service's vocabulary.
const CLOSE: f32 = 0.6;

pub(super) fn rank(permits: &[Permit], briefing: &Briefing) -> Option<Choice> {
    let has_use = permits.iter().any(|permit| permit.ruling().verdict == Verdict::Use);
    // However well its past fits, a fix that did not hold comes after one that did.
    let permits = permits.iter().filter(|permit| !(has_use && permit.ruling().has_relapsed));
    let permits = &permits.cloned().collect::<Vec<_>>();
    let permit = measured(permits, briefing)
        .or_else(|| proven(permits, |worked| worked.strength >= CLOSE && worked.distance.is_none()))
        .or_else(|| permits.iter().find(|permit| permit.ruling().verdict == Verdict::Use))
        .or_else(|| fitting(permits, briefing.symptoms, briefing.service))
        .or_else(|| fitting(permits, briefing.known_cause, briefing.service))
        .or_else(|| proven(permits, |_| true))?;
    let ruling = permit.ruling();
    let why = match (&ruling.worked, ruling.treated.first()) {
        (Some(worked), _) if ruling.verdict == Verdict::Use => {
            format!("worked in {}", worked.incident)
        }
        (_, Some(sign)) => format!("it treats {sign}"),
        (Some(worked), None) => format!("worked in {}, but needs review", worked.incident),
        (None, None) => "its description fits the problem".to_owned(),
    };
    Some(Choice {
        permit: permit.clone(),
        params: ruling.params.clone(),
        by: RANKER.to_owned(),
        why,
    })
}

/// Of those that treat a sign that is yes, or that worked under signs near today's, the one whose
/// past fits best. Between equals, the safer and the more specific.
fn measured<'a>(permits: &'a [Permit], briefing: &Briefing) -> Option<&'a Permit> {
    const USE_COUNTS: f64 = 0.4;
    let fit = fit_of(briefing.symptoms, briefing.service);
    let is_near = |worked: &Worked| worked.distance.is_some_and(|far| far < 2 * TELLING);
    let candidates = permits.iter().rev().filter(|permit| {
        let ruling = permit.ruling();
        !ruling.treated.is_empty() || ruling.worked.as_ref().is_some_and(is_near)
    });
    candidates.max_by_key(|permit| {
        let (ruling, action) = (permit.ruling(), permit.action());
        let bonus = if ruling.verdict == Verdict::Use { USE_COUNTS } else { 0.0 };
        let distance = ruling.worked.as_ref().and_then(|worked| worked.distance);
        (
            ruling.odds.map(|odds| ((odds + bonus) * 100.0).round() as i64),
            !ruling.treated.is_empty(),
            ruling.worked.as_ref().is_some_and(|worked| worked.strength >= CLOSE),
            action.risk == Risk::Low,
            Reverse((action.treats.len(), distance)),
            fit(action).to_bits(),
        )
    })
}

fn proven(permits: &[Permit], counts: fn(&Worked) -> bool) -> Option<&Permit> {
    let proven =
        permits.iter().rev().filter_map(|permit| Some((permit, permit.ruling().worked.as_ref()?)));
    let best = proven.filter(|(_, worked)| counts(worked)).max_by_key(|(permit, worked)| {
        let ruling = permit.ruling();
        (
            Reverse(worked.distance.map_or(1, |distance| distance / (TELLING / 2))),
            !ruling.treated.is_empty(),
            ruling.verdict == Verdict::Use,
            worked.merit.0,
            Reverse(worked.distance),
            worked.merit,
        )
    });
    best.map(|(permit, _)| permit)
}

/// The share of the weight of `text` that an action's description covers.
fn fit_of(text: &str, service: &str) -> impl Fn(&Action) -> f32 + use<> {
    let query = Query::new(text, "");
    // Every description is about the service, so its name tells them nothing apart.
    let generic = terms(&format!("{service} service"));
    move |action| {
        let own = terms(&format!("{} {}", action.description, action.aliases.join(" ")));
        let shared =
            query.terms().iter().filter(|(term, _)| own.contains(term) && !generic.contains(term));
        // An empty sum is minus zero, whose bits would sort last.
        shared.fold(0.0, |sum, (_, weight)| sum + weight)
    }
}

fn fitting<'a>(permits: &'a [Permit], text: &str, service: &str) -> Option<&'a Permit> {
    let fit = fit_of(text, service);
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
