use proptest::prelude::*;

use super::*;
use crate::domain::{
    Attempt, Basis, Correction, Entry, Event, Incident, Key, Kind, Outcome, Retraction,
};

pub fn key(name: &str) -> Key {
    Key::of(&[name])
}

fn tried(action: &str, outcome: Outcome) -> Attempt {
    Attempt {
        action: action.into(),
        kind: Kind::Restart,
        outcome,
        confirmed: true,
        ..Attempt::default()
    }
}

pub fn read(quote: &str, outcome: Outcome) -> Attempt {
    Attempt { quote: quote.into(), basis: Basis::Prose, confirmed: false, ..tried(quote, outcome) }
}

#[derive(Clone, Default)]
pub struct Memory(pub Vec<Entry>);

impl Memory {
    pub fn write(&mut self, name: &str, event: &Event) {
        self.0.push(Entry::seal(&key(name), event, "").unwrap());
    }

    /// Whether anything was written.
    fn import(&mut self, name: &str, attempts: Vec<Attempt>) -> bool {
        self.revise(name, Incident { symptoms: "503s".into(), attempts, ..Incident::default() })
    }

    pub fn revise(&mut self, name: &str, record: Incident) -> bool {
        match revise(&Log::of(&self.0), &key(name), record, crate::lexicon::overlap) {
            Revision::Unchanged => return false,
            Revision::New(event) | Revision::Updated { event, .. } => self.write(name, &event),
        }
        true
    }

    pub fn correct(&mut self, name: &str, id: &str, seen: &Attempt, outcome: Outcome) {
        let correction =
            Correction { id: id.into(), outcome, basis: Basis::Person, ..seen.restated() };
        self.write(name, &Event::Correction { attempt: seen.id.clone(), correction });
    }

    pub fn merge(&mut self, from: &str, into: &str) {
        for side in [from, into] {
            self.write(side, &Event::Merge { from: key(from), into: key(into) });
        }
    }

    pub fn attempts(&self, name: &str) -> Vec<Attempt> {
        Log::of(&self.0).incident(&key(name)).unwrap().attempts
    }

    fn outcomes(&self, name: &str) -> Vec<Outcome> {
        self.attempts(name).iter().map(|attempt| attempt.outcome).collect()
    }
}

#[test]
fn the_worse_of_concurrent_corrections_wins_until_someone_has_seen_both() {
    let mut memory = Memory::default();
    memory.import("a", vec![tried("restart", Outcome::Unknown)]);
    let seen = memory.attempts("a").remove(0);
    memory.correct("a", "1", &seen, Outcome::Failure);
    memory.correct("a", "2", &seen, Outcome::Success);
    assert_eq!(memory.outcomes("a"), [Outcome::Failure]);
    memory.correct("a", "0", &memory.attempts("a")[0], Outcome::Success);
    assert_eq!(memory.outcomes("a"), [Outcome::Success]);
}

#[test]
fn an_edit_cannot_lift_a_confirmed_failure() {
    let mut memory = Memory::default();
    memory.import("a", vec![tried("restart", Outcome::Failure)]);
    assert!(memory.import("a", vec![tried("restart", Outcome::Success)]));
    assert!(!memory.import("a", vec![tried("restart", Outcome::Success)]));
    assert_eq!(memory.outcomes("a"), [Outcome::Success, Outcome::Failure]);
}

#[test]
fn an_edit_drops_a_misread_sentence_but_keeps_peoples_word_on_a_reworded_one() {
    let mut memory = Memory::default();
    let (proxy, hub) =
        ("we restarted the proxy to no effect", "rebooting both database hosts fixed it");
    memory.import(
        "a",
        vec![
            read(proxy, Outcome::Failure),
            read(hub, Outcome::Success),
            read("x", Outcome::Failure),
        ],
    );
    let before = memory.attempts("a");
    let retraction = Retraction { reason: "misread".into(), ..Retraction::default() };
    memory.write("a", &Event::Retraction { attempt: before[0].id.clone(), retraction });
    memory.correct("a", "1", &before[1], Outcome::Success);
    let reworded = "we restarted the proxy twice to no effect";
    memory.import(
        "a",
        vec![
            read("first we bounced nginx", Outcome::Failure),
            read(reworded, Outcome::Failure),
            read(hub, Outcome::Success),
        ],
    );
    let after: Vec<_> =
        memory.attempts("a").iter().map(|a| (a.retracted.is_some(), a.confirmed)).collect();
    assert_eq!(after, [(false, false), (true, false), (false, true)]);
}

#[test]
fn concurrent_edits_keep_each_others_failures() {
    let mut ours = Memory::default();
    ours.import("a", vec![]);
    let mut theirs = ours.clone();
    ours.import("a", vec![tried("restart", Outcome::Failure)]);
    theirs.import("a", vec![tried("failover", Outcome::Harmful)]);
    ours.0.extend(theirs.0);
    let mut outcomes = ours.outcomes("a");
    outcomes.sort();
    assert_eq!(outcomes, [Outcome::Failure, Outcome::Harmful]);
}

#[test]
fn a_merged_postmortem_does_not_count_the_nights_attempts_twice() {
    let mut memory = Memory::default();
    memory.import("live", vec![]);
    let live = Attempt {
        id: "l".into(),
        after: Some([].into()),
        ..tried("restart_service", Outcome::Failure)
    };
    memory.write("live", &Event::Attempt(Box::new(live)));
    memory.import(
        "doc",
        vec![
            read("restarted the proxy", Outcome::Failure),
            read("restarted the service", Outcome::Failure),
        ],
    );
    memory.merge("doc", "live");
    let actions: Vec<_> =
        memory.attempts("doc").into_iter().map(|attempt| attempt.action).collect();
    assert_eq!(actions, ["restarted the proxy", "restart_service"]);
    assert_eq!(Log::of(&memory.0).into_incidents().len(), 1);
}

#[test]
fn a_remote_report_does_not_absorb_a_documents_failure() {
    let mut memory = Memory::default();
    memory.import("live", vec![]);
    let remote = Attempt {
        id: "r".into(),
        after: Some([].into()),
        basis: Basis::Remote,
        ..tried("poked it", Outcome::Failure)
    };
    memory.write("live", &Event::Attempt(Box::new(remote)));
    memory.import("doc", vec![read("restarted the service", Outcome::Failure)]);
    memory.merge("doc", "live");
    assert_eq!(memory.attempts("live").len(), 2);
}

#[test]
fn a_tombstone_beats_later_writes_and_frees_what_was_merged_into_it() {
    let mut memory = Memory::default();
    memory.write("a", &Event::Forget { contents: [].into() });
    memory.import("a", vec![tried("restart", Outcome::Success)]);
    memory.import("b", vec![tried("restart", Outcome::Failure)]);
    memory.merge("b", "a");
    let keys: Vec<_> =
        Log::of(&memory.0).into_incidents().into_iter().map(|incident| incident.key).collect();
    assert_eq!(keys, [key("b")]);
    assert_eq!(memory.outcomes("b"), [Outcome::Failure]);
}

fn eventful() -> Vec<Entry> {
    let mut memory = Memory::default();
    for name in ["a", "b", "c"] {
        memory.import(name, vec![tried(name, Outcome::Unknown)]);
        memory.import(name, vec![tried(name, Outcome::Unknown), tried("x", Outcome::Failure)]);
        let seen = memory.attempts(name);
        for (id, outcome) in [("1", Outcome::Success), ("2", Outcome::Temporary)] {
            memory.correct(name, id, &seen[0], outcome);
            let retraction = Retraction { reason: id.into(), ..Retraction::default() };
            memory.write(name, &Event::Retraction { attempt: seen[1].id.clone(), retraction });
        }
    }
    memory.merge("a", "b");
    memory.merge("b", "a");
    memory.0
}

proptest! {
    #![proptest_config(crate::testing::seeded(40))]
    #[test]
    fn the_order_of_entries_is_irrelevant(shuffled in Just(eventful()).prop_shuffle()) {
        prop_assert_eq!(Log::of(&shuffled).into_incidents(), Log::of(&eventful()).into_incidents());
    }
}
