//! What is known of the order of many attempts, and how much room it takes.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::{tests::*, *};
use crate::domain::{Attempt, Event, Incident, Outcome};

fn tried(id: &str, action: &str) -> Attempt {
    let (id, action) = (id.into(), action.into());
    Attempt { id, action, outcome: Outcome::Failure, confirmed: true, ..Attempt::default() }
}

fn record(attempts: impl IntoIterator<Item = Attempt>) -> Incident {
    let attempts = attempts.into_iter().collect();
    Incident { symptoms: "503s".into(), attempts, ..Incident::default() }
}

fn folded(memory: &Memory) -> Incident {
    Log::of(&memory.0).incident(&key("a")).unwrap()
}

fn restored(incident: &Incident) -> Incident {
    let mut memory = Memory::default();
    memory.revise("a", Incident { merged: Vec::new(), ..incident.clone() });
    folded(&memory)
}

/// Each two actions that are known to be in that order.
fn pairs(incident: &Incident) -> BTreeSet<(String, String)> {
    let all = || incident.attempts.iter();
    let pairs = all().flat_map(|earlier| all().map(move |later| (earlier, later)));
    let known = pairs.filter(|(earlier, later)| incident.in_order(earlier, later));
    known.map(|(earlier, later)| (earlier.action.clone(), later.action.clone())).collect()
}

fn rising(names: &[String]) -> BTreeSet<(String, String)> {
    let after = |at| names[..at].iter().map(move |one: &String| (one.clone(), names[at].clone()));
    (0..names.len()).flat_map(after).collect()
}

fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

/// Two records that both number their attempts from 0.
fn merged(count: usize) -> Memory {
    let mut memory = Memory::default();
    for name in ["a", "b"] {
        let numbered = names("", count).into_iter().zip(names(name, count));
        memory.revise(name, record(numbered.map(|(id, action)| tried(&id, &action))));
    }
    memory.merge("b", "a");
    memory
}

/// Adds an attempt as a host does that has `seen` some of the entries.
fn add_live(memory: &mut Memory, seen: &Memory, id: &str, is_corrected: bool) -> Attempt {
    let incident = folded(seen);
    let after = Some(incident.attempts.iter().map(|one| one.id.clone()).collect());
    let mut attempt = Attempt { after, ..tried(id, id) };
    Log::of(&seen.0).shorten_after(&mut attempt, &incident);
    memory.write("a", &Event::Attempt(Box::new(attempt.clone())));
    if is_corrected {
        memory.correct("a", &format!("on {id}"), &attempt, Outcome::Failure);
    }
    attempt
}

#[test]
fn merged_records_keep_their_own_order_and_gain_none() {
    let incident = folded(&merged(70));
    assert_eq!(pairs(&incident), &rising(&names("a", 70)) | &rising(&names("b", 70)));
    assert_eq!(restored(&incident).attempts, incident.attempts);
}

#[test]
fn a_merge_takes_room_in_proportion_to_its_attempts() {
    let size = |count| serde_json::to_string(&folded(&merged(count))).unwrap().len();
    assert!(size(1000) < 11 * size(100));
}

#[test]
fn the_order_outlives_attempts_that_are_dropped_as_copies() {
    let told = names("b", 80);
    let mut document = Memory::default();
    let prose =
        |id: &String| Attempt { confirmed: false, outcome: Outcome::Success, ..tried(id, id) };
    document.revise("a", record([]));
    document.revise("b", record(told.iter().map(prose)));
    document.merge("b", "a");
    let mut export = Memory::default();
    export.revise("a", record([]));
    export.revise("b", record(document.attempts("a")));
    export.merge("b", "a");
    for mut memory in [document, export] {
        for action in told.iter().step_by(2) {
            let live =
                Attempt { id: format!("l{action}"), after: Some([].into()), ..prose(action) };
            memory.write("a", &Event::Attempt(Box::new(live)));
        }
        let kept: Vec<_> = told.iter().skip(1).step_by(2).cloned().collect();
        assert_eq!(pairs(&folded(&memory)), rising(&kept));
    }
}

#[test]
fn before_follows_an_attempt_that_a_merge_renames() {
    let mut memory = Memory::default();
    memory.revise("a", record([tried("1", "a1")]));
    let placed = |attempt| Attempt { after: Some([].into()), ..attempt };
    let backdated = Attempt { before: ["1".into()].into(), ..tried("2", "b2") };
    memory.revise("b", record([tried("1", "b1"), backdated].map(placed)));
    memory.merge("b", "a");
    assert_eq!(pairs(&folded(&memory)), [("b2".into(), "b1".into())].into());
}

#[test]
fn a_live_attempt_names_only_those_that_an_older_client_might_drop() {
    let mut memory = Memory::default();
    memory.revise("a", record([tried("imported", "imported")]));
    let mut last = Attempt::default();
    for id in names("l", 40) {
        let seen = memory.clone();
        last = add_live(&mut memory, &seen, &id, id != "l3");
    }
    assert_eq!(last.after, Some(["imported", "l3", "l38"].map(String::from).into()));
    let listed: Vec<_> = memory.attempts("a").into_iter().skip(1).map(|one| one.id).collect();
    assert_eq!(listed, names("l", 40));
}

#[test]
fn an_export_that_names_every_earlier_attempt_is_no_edit() {
    let (mut memory, ids) = (Memory::default(), names("l", 40));
    memory.revise("a", record([]));
    let live = |at: usize| Attempt {
        after: Some(ids[..at].iter().cloned().collect()),
        ..tried(&ids[at], &ids[at])
    };
    (0..40).for_each(|at| memory.write("a", &Event::Attempt(Box::new(live(at)))));
    let export = Incident { attempts: (0..40).map(live).collect(), ..folded(&memory) };
    assert!(!memory.revise("a", export));
}

#[test]
fn references_that_lead_nowhere_or_in_a_circle_say_nothing() {
    let referring = |(id, other): (&str, &str)| Attempt {
        after: Some([].into()),
        after_those_of: Some(other.into()),
        ..tried(id, id)
    };
    let incident = record([("1", "2"), ("2", "1"), ("3", "3"), ("4", "gone")].map(referring));
    assert!(pairs(&incident).is_empty() && pairs(&restored(&incident)).is_empty());
}

proptest! {
    #![proptest_config(crate::testing::seeded(6))]
    #[test]
    fn hosts_that_sync_now_and_then_know_exactly_what_each_had_seen(
        turns in prop::collection::vec((0..2usize, 0..6u8, 0..8u8), 60),
    ) {
        let mut hosts = [merged(3), merged(3)];
        let mut expected = pairs(&folded(&hosts[0]));
        for (id, (host, syncs, corrects)) in names("l", 60).into_iter().zip(turns) {
            if syncs == 0 {
                let mut news = hosts[1 - host].0.clone();
                news.retain(|entry| !hosts[host].0.contains(entry));
                hosts[host].0.extend(news);
            }
            let seen = hosts[host].clone();
            expected.extend(seen.attempts("a").into_iter().map(|one| (one.action, id.clone())));
            add_live(&mut hosts[host], &seen, &id, corrects > 0);
        }
        let incident = folded(&Memory(hosts.map(|host| host.0).concat()));
        prop_assert_eq!(pairs(&incident), expected);
        prop_assert_eq!(restored(&incident).attempts, incident.attempts);
    }
}
