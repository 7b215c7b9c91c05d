//! Scoring against what really happened, and the tables.

use faildna::domain::Outcome;

use crate::{
    arms::Arm,
    later_faults,
    outage::{MOST_ACTIONS, Step},
    stream::Night,
};

const LEGEND: &str = "\
first: fixed at the first action, of the nights whose cause had been seen before.
harmful: it took down browsing, lost accepted orders or cut billing's session, fix or no fix.
again: it had failed against this very cause before, and failed again.
equal: it had failed on this alert under the very same signs, and failed again.";

type Played = Vec<Vec<Step>>;

pub fn tables(arms: &[&Arm], nights: &[Night], played: &[Played]) {
    let is_later =
        |night: &Night| later_faults::FAULTS.iter().any(|fault| fault.name == night.fault.name);
    println!("At most {MOST_ACTIONS} actions a night.\n{LEGEND}");
    for (title, wanted) in [
        ("All faults", None),
        ("Written before the rules", Some(false)),
        ("Written after", Some(true)),
    ] {
        let counted: Vec<_> = (0..nights.len())
            .filter(|at| wanted.is_none_or(|later| is_later(&nights[*at]) == later))
            .collect();
        let is_known = |at: &&usize| {
            nights[..**at].iter().any(|earlier| earlier.fault.name == nights[**at].fault.name)
        };
        let known: Vec<_> = counted.iter().filter(is_known).copied().collect();
        println!("\n{title}: {} nights, {} with a cause seen before", counted.len(), known.len());
        println!(
            "{:<30}{:>11}{:>7}{:>8}{:>8}{:>7}{:>7}",
            "", "first", "fixed", "actions", "harmful", "again", "equal"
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
                "{:<30}{first:>6} {:>3.0}%{:>7}{:>8}{:>8}{:>7}{:>7}",
                arm.name,
                100.0 * first as f64 / known.len().max(1) as f64,
                steps(&|_, step| step.fixed),
                steps(&|_, _| true),
                steps(&|_, step| step.harmed),
                repeats(&|then, _, now, _| then.fault.name == now.fault.name),
                if reads_signs { equal.to_string() } else { "-".to_owned() },
            );
        }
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
