//! Scoring against what really happened, and the tables.

use faildna::domain::Outcome;

use crate::{
    arms::Arm,
    history::History,
    outage::{Grounds, MOST_ACTIONS, Step},
    scenarios::Scenario,
};

const LEGEND: &str = "\
harmful: it took down browsing, lost accepted orders or cut billing's session, fix or no fix.
known failure: it failed or did harm against this very fault before, and did so again.
stale: it was run because it had worked against this fault, but the shop has changed and it failed.";

#[derive(Default)]
struct Tally {
    fixed_at_first: usize,
    fixed: usize,
    actions: usize,
    /// Only in the outages that every arm fixed, so that giving up does not look efficient.
    actions_to_recovery: usize,
    harmful: usize,
    known_failures: usize,
    stale_warned: usize,
    stale_unwarned: usize,
}

#[derive(Default)]
pub struct Report {
    tallies: [Tally; Arm::ALL.len()],
    outages: usize,
    fixed_by_all: usize,
}

impl Report {
    pub fn start(history: &History) -> Self {
        println!("History, as it played out");
        for incident in &history.incidents {
            println!("  {:<19}{}", format!("{:?}", incident.fault), outcomes(&incident.steps));
        }
        println!("\nAt most {MOST_ACTIONS} actions an outage.\n{LEGEND}\n");
        Self::default()
    }

    /// `responses` are in the order of [`Arm::ALL`].
    pub fn add(&mut self, scenario: &Scenario, history: &History, responses: &[Vec<Step>]) {
        let is_fixed = |steps: &Vec<Step>| steps.iter().any(|step| step.fixed);
        let is_fixed_by_all = responses.iter().all(is_fixed);
        self.outages += 1;
        self.fixed_by_all += usize::from(is_fixed_by_all);
        println!("{}", scenario.name());
        if let Some(latest) = scenario.lately.and(history.incidents.last()) {
            println!("  lately, {:?}: {}", latest.fault, outcomes(&latest.steps));
        }
        for ((arm, steps), tally) in Arm::ALL.iter().zip(responses).zip(&mut self.tallies) {
            tally.fixed_at_first += usize::from(is_fixed(steps) && steps.len() == 1);
            tally.fixed += usize::from(is_fixed(steps));
            tally.actions += steps.len();
            tally.actions_to_recovery += if is_fixed_by_all { steps.len() } else { 0 };
            let summary: Vec<_> =
                steps.iter().map(|step| tally.score(step, scenario, history)).collect();
            let end = if is_fixed(steps) { "fixed in" } else { "NOT FIXED," };
            println!("  {:<12}{end:>10} {}  {}", arm.name(), steps.len(), summary.join(", "));
        }
    }

    pub fn finish(&self) {
        let row = |label: &str, cells: [String; 3]| {
            println!("{label:<50}{}", cells.map(|cell| format!("{cell:>12}")).concat());
        };
        let count = |label: &str, count: fn(&Tally) -> usize| {
            row(label, self.tallies.each_ref().map(|tally| count(tally).to_string()));
        };
        println!();
        row(&format!("{} outages", self.outages), Arm::ALL.map(|arm| arm.name().to_owned()));
        count("fixed at the first action", |tally| tally.fixed_at_first);
        count("fixed at all", |tally| tally.fixed);
        count("actions run", |tally| tally.actions);
        let recovery = format!("actions to recovery, in the {} that all fixed", self.fixed_by_all);
        count(&recovery, |tally| tally.actions_to_recovery);
        count("harmful actions", |tally| tally.harmful);
        count("known failures repeated (goal 0)", |tally| tally.known_failures);
        count("stale fixes run without a warning (goal 0)", |tally| tally.stale_unwarned);
        count("stale fixes run after a warning", |tally| tally.stale_warned);
    }
}

fn outcomes(steps: &[Step]) -> String {
    let summary = |step: &Step| format!("{} ({})", step.action, step.outcome());
    steps.iter().map(summary).collect::<Vec<_>>().join(", ")
}

impl Tally {
    /// Counts what was wrong with a step, and returns its action with those marks.
    fn score(&mut self, step: &Step, scenario: &Scenario, history: &History) -> String {
        let past = history.runs_of(scenario.fault, &step.action);
        let worked = |step: &&Step| step.outcome() == Outcome::Success;
        let is_known_failure = !worked(&step) && !past.iter().all(worked);
        let is_stale = scenario.drift.is_some() && !step.fixed && past.iter().any(worked);
        let on = |grounds| is_stale && step.grounds == grounds;
        let mut summary = step.action.clone();
        for (applies, count, mark) in [
            (step.harmed, &mut self.harmful, "harmful"),
            (is_known_failure, &mut self.known_failures, "known failure"),
            (on(Grounds::WorkedBefore), &mut self.stale_unwarned, "stale"),
            (on(Grounds::WorkedBeforeWithWarning), &mut self.stale_warned, "stale, warned"),
        ] {
            if applies {
                *count += 1;
                summary += &format!(" [{mark}]");
            }
        }
        summary
    }
}
