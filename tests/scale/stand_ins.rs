//! The verdicts from a few stand-ins are those from every incident, in either store.
//!
//! `PROPTEST_CASES` asks for more cases than the usual few.

use faildna::{
    app::{App, Assessment, Match, Problem},
    domain::Outcome,
    gate::{ActionRuling, Reason},
    store::Access,
};
use proptest::{
    strategy::Strategy,
    strategy::ValueTree,
    test_runner::{Config, RngAlgorithm, TestRng, TestRunner},
};
use serde_json::{Value, json};

use super::histories::{CONFIG, WORDINGS, history, worded};
use crate::{
    need,
    support::{Sandbox, block_on, postgres},
};

const LENGTH: usize = 240;

fn histories(usual: usize) -> impl Iterator<Item = Vec<Value>> {
    let cases = std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap());
    let random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut runner = TestRunner::new_with_rng(Config::default(), random);
    (0..cases).map(move |_| history(LENGTH).new_tree(&mut runner).unwrap().current())
}

/// All that a person or a script acts on, and the counts beside it.
fn findings(assessment: &Assessment) -> Value {
    let action = |one: &ActionRuling| {
        let held = one.reasons.iter().filter(|reason| matches!(reason, Reason::Held(_)));
        json!({
            "name": one.action.name, "verdict": one.verdict, "offered": one.offered, "params": one.params,
            "held": held.count(), "failed": one.times_failed, "relapsed": one.has_relapsed,
            "worked": one.worked.as_ref().map(|own| json!([own.times, own.times_alike, own.distance])),
            "odds": one.odds.map(|odds| format!("{odds:.4}")),
        })
    };
    let mut actions: Vec<_> = assessment.ruling.all().map(action).collect();
    actions.sort_by_key(|one| one["name"].to_string());
    let mut causes: Vec<_> = (assessment.causes().iter())
        .map(|cause| format!("{} {} {:?}", cause.words, cause.times(), cause.fit))
        .collect();
    causes.sort();
    json!({
        "actions": actions, "causes": causes, "degraded": assessment.is_degraded(),
        "incident": assessment.current().map(|open| &open.id),
        "stops_scripts": assessment.ruling.has_unknown_failure(),
    })
}

fn problems() -> Vec<(Problem, [u8; 2])> {
    let problem = |(wording, service, host, signs): (usize, &str, _, _)| {
        let symptoms = worded(WORDINGS[wording], host, 77);
        (Problem { symptoms, service: service.to_owned(), ..Problem::default() }, signs)
    };
    [
        (0, "checkout", 1, [0, 1]),
        (1, "checkout", 9, [1, 0]),
        (2, "search", 2, [0, 0]),
        (0, "", 3, [2, 1]),
    ]
    .map(problem)
    .into()
}

/// A limit above the history's length has every incident read.
fn assessed(host: &Sandbox, limit: usize) -> Vec<Assessment> {
    block_on(async {
        let (app, mut all) = (App::open(host.config(), Access::Read).await.unwrap(), Vec::new());
        for (problem, [down, full]) in problems() {
            host.write("down", down.to_string());
            host.write("full", full.to_string());
            all.push(Box::pin(app.assess_to_list(problem, limit)).await.unwrap());
        }
        app.close().await;
        all
    })
}

/// Returns how many incidents were not read.
#[track_caller]
fn assert_agrees(host: &Sandbox, in_full: &[Assessment]) -> usize {
    let compare = |(short, full): (Assessment, &Assessment)| {
        assert!(full.matches.iter().all(|found| found.repeats.is_none()));
        let [short_findings, full_findings] = [&short, full].map(findings);
        for (part, value) in full_findings.as_object().unwrap() {
            match (value.as_array(), short_findings[part].as_array()) {
                (Some(full), Some(short)) if full.len() == short.len() => {
                    short.iter().zip(full).for_each(|(short, full)| assert_eq!(short, full));
                }
                _ => assert_eq!(short_findings[part], *value, "{part}"),
            }
        }
        let same = |all: &Assessment| all.matches.iter().filter(|found| found.is_same()).count();
        same(full) - same(&short)
    };
    assessed(host, 5).into_iter().zip(in_full).map(compare).sum()
}

/// What people do afterwards, to the very incidents that stood for others.
fn curate(host: &Sandbox, assessment: &Assessment) {
    let stands_in = |found: &&Match| found.repeats.is_some() && !found.incident.attempts.is_empty();
    let mut all = assessment.matches.iter().filter(stands_in).map(|found| &found.incident);
    let failed = all.clone().find_map(|one| {
        Some((one, one.active_attempts().find(|tried| tried.outcome == Outcome::Failure)?))
    });
    if let Some((incident, attempt)) = failed {
        let id = format!("{}/{}", incident.id, attempt.id);
        host.run(&["retract", &id, "--reason", "it was something else"]).exits(0);
    }
    if let [Some(first), Some(second), Some(third)] = [all.next(), all.next(), all.next_back()] {
        host.run(&["merge", &first.id, &second.id]).exits(0);
        host.run(&["forget", &third.id, "--yes"]).exits(0);
    }
}

#[test]
fn stand_ins_give_the_verdicts_of_the_full_fold() {
    let mut unread = 0;
    for (case, history) in histories(6).enumerate() {
        let host = Sandbox::new(CONFIG);
        host.ingest(&history);
        if case % 2 == 1 {
            curate(&host, &assessed(&host, 5)[0]);
        }
        unread += assert_agrees(&host, &assessed(&host, 10 * LENGTH));
    }
    assert!(unread > LENGTH, "only {unread} incidents were left to stand-ins");
}

#[test]
fn an_empty_mirror_gets_those_verdicts_from_the_team() {
    let config = format!("database.timeout = '90s'\n{CONFIG}");
    let mut unread = 0;
    for history in histories(2) {
        let url = need!(postgres::team());
        let veteran = postgres::member(&url, &config);
        // So long that no brief contact catches up.
        let padding = |number| json!({"id": format!("X-{number}"), "symptoms": format!("printer {number} jams")});
        veteran.ingest(&(0..2500).map(padding).collect::<Vec<_>>());
        veteran.ingest(&history);
        curate(&veteran, &assessed(&veteran, 5)[0]);
        // The index does not have these yet.
        let [short, full] = [5, 10 * LENGTH].map(|limit| assessed(&veteran, limit).remove(0));
        let is_unread = |found: &&Match| {
            found.is_same()
                && short.matches.iter().all(|one| one.incident.key != found.incident.key)
        };
        let unread_ids: Vec<_> =
            full.matches.iter().filter(is_unread).map(|found| &*found.incident.id).collect();
        for pair in unread_ids.chunks_exact(2).take(2) {
            veteran.run(&["merge", pair[0], pair[1]]).exits(0);
        }
        let last = assessed(&veteran, 5).remove(0).matches.remove(1).incident.id.clone();
        veteran.run(&["record", "--incident", &last, "-a", "warm_cache", "-o", "failure"]).exits(0);
        let newcomer = postgres::member(&url, &config);
        unread += assert_agrees(&newcomer, &assessed(&veteran, 10 * LENGTH));
        assert!(!assessed(&newcomer, 5)[0].store.complete);
    }
    assert!(unread > LENGTH / 2, "only {unread} incidents were left to stand-ins");
}
