//! Whatever a file holds, reading it ends with a report on it and keeps to the limits.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::{
    domain::{Basis, Kind},
    ingest::{limits, parse_alerts, parse_time},
    lexicon::remedies,
};

const FIXTURES: [&str; 7] = [
    "attempts.csv",
    "jira.csv",
    "native.jsonl",
    "statuspage.json",
    "postmortem.md",
    "report.txt",
    "confluence.html",
];
const PIECES: &str = "\n~\n\n~\r~ ~ ~ ~, ~. ~: ~;~\"~|~# ~## ~- ~**~_~`~```~---\n~> ~[~]~{~}~(~)~<td>~</tr>~<!--~é~İ~語~\0\
    ~we ~restart ~restarted ~rolling back ~was ~by ~to ~and ~not ~fixed it ~did not help ~the pod ~deleted ~kill_idle\
    ~force-~Timeline~Impact:~Resolution:~2026-03-01~01/02/2024~10:05~ pm~+14:00~9999~\"labels\":~\"alerts\":";

fn jumble(pieces: usize) -> impl Strategy<Value = String> {
    let piece = select(PIECES.split('~').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..pieces).prop_map(|pieces| pieces.concat())
}

fn check(items: &[Item]) {
    assert!(!items.is_empty());
    for item in items {
        let Item::Found { line, found } = item else { continue };
        assert!(*line > 0 && !found.incident.symptoms.is_empty());
        assert!(found.incident.details.chars().count() <= limits::DETAILS_CHARS);
        for attempt in
            found.incident.attempts.iter().filter(|attempt| attempt.basis == Basis::Prose)
        {
            assert!(!attempt.confirmed && !attempt.quote.is_empty() && !attempt.action.is_empty());
            let binds = remedies::kinds_named(&attempt.action).contains(&attempt.kind);
            assert!(binds || attempt.kind == Kind::Other, "{attempt:?}");
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_bytes(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        check(&items("file", bytes));
    }

    #[test]
    fn any_text(text in jumble(80)) {
        check(&items("file", text));
    }

    #[test]
    fn any_damage_to_a_good_file(name in select(&FIXTURES), at: Index, cut in 0..40usize, text in jumble(6)) {
        let mut bytes = fixture(name).into_bytes();
        let start = at.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + cut), text.bytes());
        check(&items(name, bytes));
    }

    #[test]
    fn any_time_or_alert(text in jumble(8)) {
        if let Ok(moment) = parse_time(&text, None) {
            prop_assert_eq!(parse_time(&moment.to_string(), None), Ok(moment));
        }
        let alert = serde_json::json!({"labels": {"alertname": text}, "startsAt": text});
        for alerts in [parse_alerts(&text), parse_alerts(&alert.to_string())].into_iter().flatten() {
            prop_assert!(alerts.firing.iter().all(|alert| !alert.symptoms.is_empty() && !alert.fingerprint.is_empty()));
        }
    }
}
