//! A document that another reader reads, or that is edited.

use super::{tests::*, *};
use crate::domain::{Attempt, Event, Incident, Kind, Origin, Outcome, Retraction, Stamp};

const NO_EFFECT: &str = "There was no effect on existing servers";
const BOUNCED: &str = "We bounced the proxy and errors went on";
const REVERTED: &str = "The revert went out and all was well";

fn document(content: &str, attempts: Vec<Attempt>) -> Incident {
    Incident {
        symptoms: "503s".into(),
        details: [NO_EFFECT, BOUNCED, REVERTED].join(".\n"),
        origin: Some(Origin { content: content.into(), ..Origin::default() }),
        attempts,
        ..Incident::default()
    }
}

fn otherwise(quote: &str, kind: Kind, outcome: Outcome) -> Attempt {
    Attempt { action: format!("some {kind}"), kind, ..read(quote, outcome) }
}

/// The first reading is rejected, and the others are confirmed.
fn judged() -> Memory {
    let mut memory = Memory::default();
    let outcomes = [Outcome::Failure, Outcome::Failure, Outcome::Success];
    let readings = [NO_EFFECT, BOUNCED, REVERTED].into_iter().zip(outcomes);
    memory.revise("a", document("1", readings.map(|(quote, how)| read(quote, how)).collect()));
    let seen = memory.attempts("a");
    let retraction = Retraction { reason: "misread".into(), ..Retraction::default() };
    memory.write("a", &Event::Retraction { attempt: seen[0].id.clone(), retraction });
    memory.correct("a", "1", &seen[1], Outcome::Failure);
    memory.correct("a", "2", &seen[2], Outcome::Success);
    memory
}

#[test]
fn no_other_reading_of_a_sentence_changes_what_a_person_said_of_it() {
    let timed = format!("03:20 UTC: {NO_EFFECT}.");
    let rereadings = [
        vec![],
        vec![otherwise(BOUNCED, Kind::Scale, Outcome::Success)],
        vec![
            otherwise(&timed, Kind::Scale, Outcome::Harmful),
            otherwise(NO_EFFECT, Kind::Failover, Outcome::Failure),
            otherwise(BOUNCED, Kind::Other, Outcome::Unknown),
            otherwise(REVERTED, Kind::Rollback, Outcome::Failure),
        ],
    ];
    let mut restored = Memory::default();
    restored.revise("a", Log::of(&judged().0).incident(&key("a")).unwrap());
    for (memory, attempts) in
        rereadings.iter().flat_map(|one| [(judged(), one), (restored.clone(), one)])
    {
        let (mut memory, record) = (memory, document("1", attempts.clone()));
        memory.revise("a", record.clone());
        assert_eq!(memory.attempts("a"), judged().attempts("a"));
        assert!(!memory.revise("a", record));
    }
}

#[test]
fn a_host_that_reads_again_before_it_hears_of_an_answer_loses_none() {
    let mut memory = judged();
    let mut offline = Memory(memory.0[..1].to_vec());
    offline.revise("a", document("1", vec![otherwise(NO_EFFECT, Kind::Scale, Outcome::Failure)]));
    let log = Log::of(&memory.0);
    for (key, event) in restate_symptoms(&log, &key("a"), "it hangs", Stamp::default()) {
        memory.0.push(crate::domain::Entry::seal(&key, &event, "").unwrap());
    }
    memory.0.extend(offline.0.clone());
    assert_eq!(Log::of(&memory.0).incident(&key("a")).unwrap().symptoms, "it hangs");
    offline.0.extend(judged().0);
    for memory in [memory, offline] {
        let standing = memory.attempts("a").into_iter().filter(|one| one.retracted.is_none());
        assert_eq!(standing.map(|one| one.confirmed).collect::<Vec<_>>(), [true, true]);
    }
}

#[test]
fn only_a_new_reading_of_the_same_text_turns_a_stated_failure_into_an_inferred_one() {
    let inferred = Attempt { inferred: true, ..read(BOUNCED, Outcome::Failure) };
    for (content, is_inferred) in [("1", true), ("edited", false)] {
        let mut memory = Memory::default();
        memory.revise("a", document("1", vec![read(BOUNCED, Outcome::Failure)]));
        memory.revise("a", document(content, vec![inferred.clone()]));
        assert!(!memory.revise("a", document(content, vec![inferred.clone()])));
        let kept = memory.attempts("a").remove(0);
        assert_eq!((kept.inferred, kept.stated_before), (is_inferred, !is_inferred));
        assert_eq!(kept.note, "");
    }
}

#[test]
fn an_inferred_failure_does_not_absorb_a_merged_documents_stated_one() {
    let mut memory = Memory::default();
    let stated = read(BOUNCED, Outcome::Failure);
    memory.revise("a", document("1", vec![Attempt { inferred: true, ..stated.clone() }]));
    memory.revise("b", document("2", vec![stated]));
    memory.merge("b", "a");
    assert!(memory.attempts("a").iter().any(|one| !one.inferred));
}

#[test]
fn a_rejected_failure_is_not_guessed_again_from_another_sentence() {
    let mut memory = judged();
    let kind = memory.attempts("a")[0].kind;
    let guess = otherwise("Later we thought it over", kind, Outcome::Failure);
    memory.revise("a", document("1", vec![Attempt { inferred: true, ..guess }]));
    assert_eq!(memory.attempts("a"), judged().attempts("a"));
}
