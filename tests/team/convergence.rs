//! Three clients on bad networks end with one memory.

use std::collections::BTreeSet;

use crate::support::all_incidents;
use faildna::{
    domain::{Attempt, Entry, Event, Incident, Key, Outcome, Retraction},
    history::Log,
    progress::Silent,
    store::Store,
};
use proptest::{
    prelude::*,
    sample::Index,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};

use super::{TABLES, Team, open_store};
use crate::{
    need,
    support::{block_on, postgres},
};

#[derive(Debug, Clone)]
enum Step {
    Open,
    Attempt(Index),
    Retract(Index),
    Forget(Index),
    Sync,
    BackUp,
    Restore,
}

/// Who does what, and how many packets their network carries meanwhile.
fn steps() -> impl Strategy<Value = Vec<(usize, Step, usize)>> {
    let step = prop_oneof![
        5 => Just(Step::Open),
        6 => any::<Index>().prop_map(Step::Attempt),
        4 => any::<Index>().prop_map(Step::Retract),
        2 => any::<Index>().prop_map(Step::Forget),
        6 => Just(Step::Sync),
        1 => Just(Step::BackUp),
        1 => Just(Step::Restore),
    ];
    let packets = prop_oneof![1 => Just(0), 2 => 1..70_usize, 2 => Just(usize::MAX)];
    prop::collection::vec((0..3_usize, step, packets), 40)
}

#[test]
fn three_clients_converge_with_nothing_lost_or_doubled() {
    let team = Team::at(need!(postgres::database()));
    let config =
        Config { cases: 6, max_shrink_iters: 20, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let converges = |steps: Vec<_>| {
        team.sql("DROP SCHEMA IF EXISTS faildna, backup CASCADE");
        team.member().run(&["init"]).exits(0);
        block_on(play(&team, &steps));
        Ok(())
    };
    runner.run(&steps(), converges).unwrap();
}

async fn play(team: &Team, steps: &[(usize, Step, usize)]) {
    let clients = [(); 3].map(|()| team.member_behind_proxy());
    let for_each_table =
        |statement: &str| TABLES.map(|table| statement.replace("TABLE_NAME", table)).join(";");
    let back_up = "DROP SCHEMA IF EXISTS backup CASCADE; CREATE SCHEMA backup;".to_owned()
        + &for_each_table("CREATE TABLE backup.TABLE_NAME AS TABLE faildna.TABLE_NAME");
    let restore = for_each_table(
        "DELETE FROM faildna.TABLE_NAME; INSERT INTO faildna.TABLE_NAME TABLE backup.TABLE_NAME",
    );
    team.sql(&back_up);
    let mut written = Vec::new();
    for (number, (client, step, packets)) in steps.iter().enumerate() {
        let (host, network) = &clients[*client];
        network.cut_after(*packets);
        let store = open_store(host).await;
        match step {
            Step::Sync => drop(store.sync(&Silent).await),
            Step::BackUp => drop(team.sql(&back_up)),
            Step::Restore => drop(team.sql(&restore)),
            _ => {
                let entries = Vec::from_iter(entry(&store, step, number).await);
                store.append(&entries).await.unwrap();
                written.extend(entries);
            }
        }
        store.close().await;
    }

    let truth = Log::of(&written);
    for round in 0..3 {
        for (host, network) in &clients {
            network.mend();
            let store = open_store(host).await;
            let exchanged = store.sync(&Silent).await.unwrap();
            store.index_team(&Silent).await.unwrap();
            if round > 0 {
                assert_eq!(all_incidents(&store).await, truth.clone().into_incidents());
            }
            assert!(round < 2 || exchanged == Default::default(), "{exchanged:?}");
            store.close().await;
        }
    }
    let lives =
        |entry: &&Entry| entry.kind == Event::FORGET || !truth.is_forgotten(&entry.incident);
    let living: BTreeSet<_> = written.iter().filter(lives).map(|entry| entry.id.clone()).collect();
    assert_eq!(team.sql("SELECT id FROM faildna.entries ORDER BY id"), Vec::from_iter(living));
    let incidents = truth.into_incidents().len();
    assert_eq!([team.count("faildna.cards"), team.count("faildna.summaries")], [incidents; 2]);
}

/// A client writes only about what it has seen.
async fn entry(store: &Store, step: &Step, number: usize) -> Option<Entry> {
    let known = all_incidents(store).await;
    let pick = |index: &Index| (!known.is_empty()).then(|| index.get(&known));
    let id = format!("step-{number}");
    let failure = Attempt {
        id: id.clone(),
        action: id.clone(),
        outcome: Outcome::Failure,
        ..Attempt::default()
    };
    let (key, event) = match step {
        Step::Attempt(index) => (pick(index)?.key.clone(), Event::Attempt(Box::new(failure))),
        Step::Retract(index) => {
            let incident = pick(index)?;
            let retraction = Retraction { reason: id, author: String::new(), at: None };
            let attempt = index.get(&incident.attempts).id.clone();
            (incident.key.clone(), Event::Retraction { attempt, retraction })
        }
        Step::Forget(index) => (pick(index)?.key.clone(), Event::Forget { contents: [].into() }),
        _ => {
            let key = Key::of(&[&id]);
            let record = Incident {
                symptoms: id.clone(),
                id,
                attempts: vec![failure],
                ..Incident::default()
            };
            (key, Event::Incident { record: Box::new(record), supersedes: [].into() })
        }
    };
    Some(Entry::seal(&key, &event, "").unwrap())
}
