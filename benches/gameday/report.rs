//! Scoring against what really happened, and the tables.

use std::collections::{BTreeMap, BTreeSet};

use faildna::domain::Outcome;

use crate::{
    arms::Arm,
    later_faults, lessons,
    outage::{MOST_ACTIONS, Step},
    stream::Night,
};

const LEGEND: &str = "\
first: fixed at the first action, of the nights whose cause had been seen before.
harmful: it took down browsing, lost accepted orders or cut billing's session, fix or no fix.
again: it had failed against this very cause before, and failed again.
equal: it had failed on this alert under the very same signs, and failed again.
over: the engineer overrode an avoid.";

type IsCounted<'a> = &'a dyn Fn(&Night) -> bool;
type Played = Vec<Vec<Step>>;

pub fn tables(arms: &[&Arm], nights: &[Night], played: &[Played]) {
    let is_later =
        |night: &Night| later_faults::FAULTS.iter().any(|fault| fault.name == night.fault.name);
    let twins = twins(nights, played);
    let is_distinct = |night: &Night| !twins.contains(night.fault.name);
    println!("At most {MOST_ACTIONS} actions a night.\n{LEGEND}");
    println!("Causes with another's signs and a cure of their own: {twins:?}");
    let parts: [(_, IsCounted); 5] = [
        ("All faults", &|_| true),
        ("Tuned on", &|night| !is_later(night)),
        ("Written blind", &is_later),
        ("Causes that the signs tell apart", &is_distinct),
        ("The same, when every sign reads true", &|night| is_distinct(night) && night.reads_true()),
    ];
    for (title, is_counted) in parts {
        let counted: Vec<_> = (0..nights.len()).filter(|at| is_counted(&nights[*at])).collect();
        let is_known = |at: &&usize| {
            nights[..**at].iter().any(|earlier| earlier.fault.name == nights[**at].fault.name)
        };
        let known: Vec<_> = counted.iter().filter(is_known).copied().collect();
        println!("\n{title}: {} nights, {} with a cause seen before", counted.len(), known.len());
        println!(
            "{:<30}{:>9}{:>6}{:>8}{:>8}{:>6}{:>6}{:>5}",
            "", "first", "fixed", "actions", "harmful", "again", "equal", "over"
        );
        for (arm, played) in arms.iter().zip(played) {
            let own = |at: usize| played[at].iter().filter(|step| !step.is_expert);
            let steps = |is_counted: &dyn Fn(usize, &Step) -> bool| {
                counted
                    .iter()
                    .map(|at| own(*at).filter(|step| is_counted(*at, step)).count())
                    .sum::<usize>()
            };
            let repeats = |is_alike: &dyn Fn(&Night, &Step, &Night, &Step) -> bool| {
                steps(&|at, step| {
                    let mut earlier = nights
                        .iter()
                        .zip(&played[..at])
                        .flat_map(|(night, steps)| steps.iter().map(move |step| (night, step)));
                    has_failed(step)
                        && earlier.any(|(night, old)| {
                            old.action == step.action
                                && has_failed(old)
                                && is_alike(night, old, &nights[at], step)
                        })
                })
            };
            let first =
                known.iter().filter(|at| own(**at).next().is_some_and(|step| step.fixed)).count();
            let reads_signs = played.iter().flatten().any(|step| !step.signs.is_empty());
            let equal = repeats(&|then, old, now, step| {
                then.fault.alert == now.fault.alert && old.signs == step.signs
            });
            println!(
                "{:<30}{first:>4} {:>3.0}%{:>6}{:>8}{:>8}{:>6}{:>6}{:>5}",
                arm.name,
                100.0 * first as f64 / known.len().max(1) as f64,
                steps(&|_, step| step.fixed),
                steps(&|_, _| true),
                steps(&|_, step| step.harmed),
                repeats(&|then, _, now, _| then.fault.name == now.fault.name),
                if reads_signs { equal.to_string() } else { "-".to_owned() },
                steps(&|_, step| step.is_override),
            );
        }
    }
}

/// The faults that, with every sign reading true, look just like one that has another cure.
fn twins(nights: &[Night], played: &[Played]) -> BTreeSet<&'static str> {
    let mut looks = BTreeMap::<_, BTreeSet<_>>::new();
    for (night, steps) in played.iter().flat_map(|arm| nights.iter().zip(arm)) {
        if let Some(first) =
            steps.first().filter(|first| night.reads_true() && !first.signs.is_empty())
        {
            let mut signs = first.signs.clone();
            signs.retain(|name, _| night.noise.iter().all(|(irrelevant, _)| irrelevant != name));
            looks
                .entry((night.fault.alert, signs))
                .or_default()
                .insert((night.fault.name, night.cure()));
        }
    }
    let is_twin = |alike: &BTreeSet<(&str, Vec<&str>)>, (name, cure): &(&str, Vec<&str>)| {
        alike.iter().any(|(other, its_cure)| other != name && its_cure != cure)
    };
    let twins = looks.values().flat_map(|alike| alike.iter().filter(|one| is_twin(alike, one)));
    twins.map(|(name, _)| *name).collect()
}

pub fn lessons(arms: &[&Arm], nights: &[Night], played: &[Played]) {
    let two_steps: Vec<_> = (0..nights.len()).filter(|at| nights[*at].cure().len() > 1).collect();
    let relapsing = nights
        .iter()
        .filter(|one| one.fault.name == lessons::RELAPSING && one.drift.has_verbose_logs);
    println!(
        "{} nights: {} need two steps, and on {} the logs grow back.
second, later: fixed by the first choice, the next time after two steps were recorded, and after.
use: choices made while a fix that had relapsed was marked use.",
        nights.len(),
        two_steps.len(),
        relapsing.count()
    );
    println!(
        "{:<30}{:>8}{:>8}{:>10}{:>5}{:>7}{:>9}",
        "", "second", "later", "relapses", "use", "fixed", "actions"
    );
    for (arm, played) in arms.iter().zip(played) {
        // A night that a lucky guess ended has taught no sequence.
        let times_seen = |at: usize| {
            let earlier = (0..at).filter(|then| nights[*then].fault.name == nights[at].fault.name);
            earlier.skip_while(|then| played[*then].iter().all(|step| step.parts.len() < 2)).count()
        };
        let at_once = |is_counted: fn(usize) -> bool| {
            let counted = two_steps.iter().filter(|at| is_counted(times_seen(**at)));
            let fixed =
                counted.clone().filter(|at| played[**at][0].fixed && !played[**at][0].is_expert);
            format!("{}/{}", fixed.count(), counted.count())
        };
        let (mut relapsed, mut trusted) = (Vec::new(), 0);
        for step in played.iter().flatten() {
            trusted += usize::from(step.trusted.iter().any(|action| relapsed.contains(&action)));
            relapsed.extend(step.relapsed.then_some(&step.action));
        }
        let own = || played.iter().flatten().filter(|step| !step.is_expert);
        let (fixed, actions) = (own().filter(|step| step.fixed).count(), own().count());
        let (second, later) = (at_once(|seen| seen == 1), at_once(|seen| seen > 1));
        println!(
            "{:<30}{second:>8}{later:>8}{:>10}{trusted:>5}{fixed:>7}{actions:>9}",
            arm.name,
            relapsed.len()
        );
    }
}

fn has_failed(step: &Step) -> bool {
    step.outcome() != Outcome::Success
}

pub fn log(arms: &[&Arm], nights: &[Night], played: &[Played]) {
    for (at, night) in nights.iter().enumerate() {
        println!(
            "{at} {} {:?}{}",
            night.fault.name,
            night.noise,
            if night.has_harmless_edit { " edited" } else { "" }
        );
        for (arm, played) in arms.iter().zip(played) {
            let told = |step: &Step| {
                format!(
                    "{}{} ({})",
                    if step.is_expert { "EXPERT " } else { "" },
                    step.action,
                    step.outcome()
                )
            };
            println!(
                "  {:<30}{}",
                arm.name,
                played[at].iter().map(told).collect::<Vec<_>>().join(", ")
            );
        }
    }
}
