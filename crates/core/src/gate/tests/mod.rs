//! The gate's laws. Each row of its tables is tested through the binary, in `tests/`.

mod signs;

use proptest::prelude::*;

use super::*;
use crate::{
    domain::{Attempt, Basis, Key, Kind, Outcome, Step},
    linking::{Catalogue, Linker},
};

const NAMES: [&str; 5] =
    ["restart_a", "restart_b", "rollback", "restart_renamed", "rang the vendor"];

fn now() -> Timestamp {
    Timestamp::from_second(1_800_000_000).unwrap()
}

fn environment(version: &str) -> Environment {
    Environment::from([("postgres".into(), version.into())])
}

prop_compose! {
    fn attempt(outcomes: &'static [Outcome])(
        action in prop::sample::select(&NAMES[..]),
        outcome in prop::sample::select(outcomes),
        basis in prop::sample::select(&[Basis::Record, Basis::Verify, Basis::Prose, Basis::Remote][..]),
        ran in prop::bool::weighted(0.1),
        age in 0..20_000_i64,
        has_steps in prop::bool::weighted(0.2),
    ) -> Attempt {
        let at = Timestamp::from_second(now().as_second() - age).ok();
        let steps = [NAMES[0], action].map(|action| Step { action: action.into(), ..Step::default() });
        let steps = if has_steps { steps.into() } else { Vec::new() };
        Attempt { action: action.into(), steps, outcome, confirmed: basis.confirms(), basis, ran, at, ..Attempt::default() }
    }
}

prop_compose! {
    fn past(outcomes: &'static [Outcome])(
        seed in any::<u64>(),
        mut attempts in prop::collection::vec(attempt(outcomes), 1..4),
        service in prop::sample::select(&["web", "web", "db", ""][..]),
        version in prop::sample::select(&["16", "16", "14", ""][..]),
        relevance in prop::sample::select(&[Relevance::Current, Relevance::Same, Relevance::Same, Relevance::Similar][..]),
    ) -> (Incident, Relevance) {
        let key = Key::of(&[&seed.to_string()]);
        attempts.iter_mut().enumerate().for_each(|(n, attempt)| attempt.id = format!("{seed}-{n}"));
        let (id, service, environment) = (key.short(), service.into(), environment(version));
        (Incident { id, key, service, environment, attempts, ..Incident::default() }, relevance)
    }
}

fn history() -> impl Strategy<Value = Vec<(Incident, Relevance)>> {
    prop::collection::vec(past(&Outcome::ALL), 0..5)
}

fn judged_with(actions: Vec<Action>, history: &[(Incident, Relevance)], degraded: bool) -> Ruling {
    judged_under(actions, history, &SignValues::new(), degraded)
}

fn judged_under(
    actions: Vec<Action>,
    history: &[(Incident, Relevance)],
    signs: &SignValues,
    degraded: bool,
) -> Ruling {
    let (catalogue, labels) = (Catalogue::new(actions), &Labels::new());
    let mut linker = Linker::new(&catalogue, "web", "", labels);
    let mut evidence = Vec::new();
    for (incident, relevance) in history {
        let attempts = linker.attempts_of(incident);
        evidence.push(Evidence {
            incident,
            relevance: *relevance,
            strength: 0.5,
            differences: &[],
            attempts,
        });
    }
    let situation = Situation {
        service: "web",
        former_service: "",
        environment: &environment("16"),
        signs,
        labels,
        precisions: &Precisions::new(),
        actions: catalogue.actions(),
        now: now(),
        degraded,
    };
    judge(&evidence, &situation)
}

fn judged(history: &[(Incident, Relevance)], degraded: bool) -> Ruling {
    let kinds = [Kind::Restart, Kind::Restart, Kind::Rollback];
    let mut actions: Vec<_> =
        NAMES.iter().zip(kinds).map(|(name, kind)| Action::manual(name, kind, "")).collect();
    actions.push(Action::sequence(vec![actions[0].clone(), actions[2].clone()]));
    judged_with(actions, history, degraded)
}

fn caution(ruling: &ActionRuling) -> (Verdict, bool) {
    (ruling.verdict, !ruling.offered)
}

fn summary(ruling: Ruling) -> impl PartialEq + std::fmt::Debug {
    let actions = ruling.actions.iter().map(|a| (caution(a), a.reasons.clone(), a.worked.clone()));
    (actions.collect::<Vec<_>>(), ruling.unlinked_failures)
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn the_order_of_evidence_is_irrelevant(
        (ordered, shuffled) in history().prop_flat_map(|h| (Just(h.clone()), Just(h).prop_shuffle())),
    ) {
        prop_assert_eq!(summary(judged(&ordered, false)), summary(judged(&shuffled, false)));
    }

    #[test]
    fn adding_a_failure_never_loosens_a_verdict(
        mut history in history(),
        added in past(&[Outcome::Failure, Outcome::Harmful]),
        into_existing in any::<bool>(),
    ) {
        let before = judged(&history, false);
        match history.first_mut().filter(|_| into_existing) {
            Some((incident, _)) => incident.attempts.extend(added.0.attempts),
            None => history.push(added),
        }
        for (before, after) in before.actions.iter().zip(&judged(&history, false).actions) {
            prop_assert!(caution(after) >= caution(before));
        }
    }

    #[test]
    fn adding_successes_never_lifts_an_avoid(
        mut history in history(),
        added in prop::collection::vec(past(&[Outcome::Success]), 1..6),
    ) {
        let before = judged(&history, false);
        history.extend(added);
        for (before, after) in before.actions.iter().zip(&judged(&history, false).actions) {
            prop_assert_eq!(before.verdict == Verdict::Avoid, after.verdict == Verdict::Avoid);
            // A sequence is held back for its step's failure only until the whole has worked.
            prop_assert!(before.offered || !after.offered || !after.action.steps.is_empty());
        }
    }

    #[test]
    fn a_remote_success_never_grants_trust(mut history in history(), mut added in attempt(&[Outcome::Success])) {
        let before = judged(&history, false);
        (added.basis, added.confirmed, added.ran, added.id) = (Basis::Remote, false, false, "remote".into());
        history.iter_mut().for_each(|(incident, _)| incident.attempts.push(added.clone()));
        for (before, after) in before.actions.iter().zip(&judged(&history, false).actions) {
            prop_assert!(caution(after) >= caution(before));
        }
    }

    #[test]
    fn a_degraded_answer_keeps_every_avoid_and_grants_no_use(history in history()) {
        for (whole, degraded) in judged(&history, false).actions.iter().zip(&judged(&history, true).actions) {
            let expected = if whole.verdict == Verdict::Use { Verdict::Review } else { whole.verdict };
            prop_assert_eq!((degraded.verdict, degraded.offered), (expected, whole.offered));
        }
    }

    #[test]
    fn no_script_or_chooser_gets_a_withheld_action(history in history()) {
        let ruling = judged(&history, false);
        let everything = Allow { review: true, untried: true, degraded: true };
        for authority in [Authority::Chooser, Authority::Script(everything)] {
            prop_assert!(ruling.permits(&authority).iter().all(|permit| permit.ruling().offered));
        }
    }
}

fn one(attempts: Vec<Attempt>) -> [(Incident, Relevance); 1] {
    let (service, environment) = ("web".into(), environment("16"));
    [(Incident { service, environment, attempts, ..Incident::default() }, Relevance::Same)]
}

fn tried(id: &str, action: &str, outcome: Outcome) -> Attempt {
    Attempt { id: id.into(), action: action.into(), outcome, confirmed: true, ..Attempt::default() }
}

#[test]
fn a_success_that_did_not_know_of_the_failure_does_not_follow_it() {
    let live = |id, outcome, after: &[&str]| Attempt {
        after: Some(after.iter().map(ToString::to_string).collect()),
        ..tried(id, "rollback", outcome)
    };
    for (after, verdict) in [(&[][..], Verdict::Avoid), (&["f"], Verdict::Review)] {
        let history =
            one(vec![live("f", Outcome::Failure, &[]), live("s", Outcome::Success, after)]);
        assert_eq!(judged(&history, false).action("rollback").unwrap().verdict, verdict);
    }
}

#[test]
fn a_mention_binds_a_failure_but_does_not_vouch_for_a_command() {
    let mut action = Action::manual("restart", Kind::Restart, "");
    action.run =
        crate::domain::CommandTemplate::parse(&["true".into()], |_| false).map(Some).unwrap();
    for (outcome, verdict) in
        [(Outcome::Failure, Verdict::Avoid), (Outcome::Success, Verdict::Review)]
    {
        let history = one(vec![tried("1", "restarted the database", outcome)]);
        assert_eq!(judged_with(vec![action.clone()], &history, false).actions[0].verdict, verdict);
    }
}
