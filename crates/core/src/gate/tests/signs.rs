//! The laws that hold whatever the signs are.

use super::*;
use crate::domain::{Signs, known_signs};

const SIGNS: [&str; 3] = ["down", "full", "noise"];

fn reading() -> impl Strategy<Value = SignValues> {
    let values = prop::array::uniform3(prop::option::weighted(0.9, any::<bool>()));
    values.prop_map(|values| SIGNS.map(String::from).into_iter().zip(values).collect())
}

/// Mostly of one problem and service, where the signs matter.
fn measured_history() -> impl Strategy<Value = Vec<(Incident, Relevance)>> {
    let outcomes: &[Outcome] =
        &[Outcome::Success, Outcome::Success, Outcome::Failure, Outcome::Failure, Outcome::Harmful];
    let measured = (past(outcomes), reading(), prop::bool::weighted(0.7));
    let measured = measured.prop_map(|((mut incident, relevance), signs, is_plain)| {
        incident.signs = known_signs(&signs);
        if !is_plain {
            return (incident, relevance);
        }
        incident.attempts.truncate(1);
        incident
            .attempts
            .iter_mut()
            .for_each(|attempt| (attempt.confirmed, attempt.ran) = (true, false));
        (Incident { service: "web".into(), ..incident }, Relevance::Same)
    });
    prop::collection::vec(measured, 0..8)
}

fn actions() -> Vec<Action> {
    let action = |name, treats: &[&str], unless: &[&str]| Action {
        treats: treats.iter().map(ToString::to_string).collect(),
        unless: unless.iter().map(ToString::to_string).collect(),
        ..Action::manual(name, Kind::Restart, "")
    };
    vec![
        action(NAMES[0], &["down"], &[]),
        action(NAMES[1], &[], &[]),
        action(NAMES[2], &["full"], &["down"]),
    ]
}

fn under(history: &[(Incident, Relevance)], signs: &SignValues) -> Ruling {
    judged_under(actions(), history, signs, false)
}

/// For each failure: avoid is 2, held back 1, and set aside or of another problem 0.
fn strictness(history: &[(Incident, Relevance)], signs: &SignValues) -> Vec<u8> {
    let attempts = history.iter().flat_map(|(incident, _)| &incident.attempts);
    let rulings = under(history, signs).attempts.into_iter().flatten();
    let failures = attempts.zip(rulings).filter(|(attempt, _)| attempt.outcome.is_failure());
    let grade = |ruling: AttemptRuling| {
        u8::from(ruling.verdict == Verdict::Avoid) + u8::from(!ruling.is_of_another_cause)
    };
    failures.map(|(_, ruling)| grade(ruling)).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(600))]

    #[test]
    fn with_none_configured_stored_signs_change_nothing(history in measured_history()) {
        let mut plain = history.clone();
        plain.iter_mut().for_each(|(incident, _)| incident.signs = Signs::new());
        let untreating = actions().into_iter().map(|action| Action { treats: Vec::new(), unless: Vec::new(), ..action });
        let before = judged_with(untreating.collect(), &plain, false);
        prop_assert_eq!(summary(under(&history, &SignValues::new())), summary(before));
    }

    #[test]
    fn a_sign_made_unknown_loosens_no_failure(
        history in measured_history(),
        today in reading(),
        sign in prop::sample::select(&SIGNS[..]),
    ) {
        let before = strictness(&history, &today);
        let mut unread = today.clone();
        unread.insert(sign.into(), None);
        let mut unstored = history.clone();
        for (incident, _) in &mut unstored {
            for attempt in incident.attempts.iter_mut().filter(|attempt| attempt.outcome.is_failure()) {
                attempt.signs.insert(incident.signs.clone()).remove(sign);
            }
        }
        for after in [strictness(&history, &unread), strictness(&unstored, &today)] {
            prop_assert!(after.iter().zip(&before).all(|(after, before)| after >= before));
        }
    }

    #[test]
    fn neither_harm_nor_tonights_failure_is_ever_offered(history in measured_history(), today in reading()) {
        let permits = under(&history, &today).permits(&Authority::Chooser);
        for (incident, relevance) in history.iter().filter(|(incident, _)| incident.service == "web") {
            for attempt in &incident.attempts {
                let binds = match relevance {
                    Relevance::Current => attempt.outcome.is_failure(),
                    Relevance::Same => attempt.outcome == Outcome::Harmful,
                    Relevance::Similar | Relevance::OpenBeside => false,
                };
                prop_assert!(!binds || permits.iter().all(|permit| permit.action().name != attempt.action));
            }
        }
    }

    #[test]
    fn a_failure_under_equal_signs_is_never_offered(history in measured_history(), today in reading()) {
        let permits = under(&history, &today).permits(&Authority::Chooser);
        let is_like_today = |(incident, relevance): &&(Incident, Relevance)| {
            *relevance == Relevance::Same && incident.service == "web" && incident.signs == known_signs(&today)
        };
        for attempt in history.iter().filter(is_like_today).flat_map(|(incident, _)| &incident.attempts) {
            let is_offered = permits.iter().any(|permit| permit.action().name == attempt.action);
            prop_assert!(!(attempt.outcome.is_failure() && is_offered));
        }
    }

    #[test]
    fn the_order_of_measured_evidence_is_irrelevant(
        (ordered, shuffled) in measured_history().prop_flat_map(|h| (Just(h.clone()), Just(h).prop_shuffle())),
        today in reading(),
    ) {
        prop_assert_eq!(summary(under(&ordered, &today)), summary(under(&shuffled, &today)));
    }
}
