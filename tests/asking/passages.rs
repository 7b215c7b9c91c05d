use serde_json::{Value, json};

use super::{BOUNCED, FIXES, PROXY, both_readings, knowing, shown, squeezed};
use crate::support::{SYMPTOMS, Sandbox, incident, with};

fn texts<'a>(report: &'a Value, role: &str) -> Vec<&'a str> {
    let passages = report["passages"].as_array().unwrap().iter();
    passages.filter(|one| one["role"] == role).map(|one| one["text"].as_str().unwrap()).collect()
}

#[test]
fn every_report_has_the_passages_and_says_what_is_inferred() {
    let sandbox = knowing(both_readings());
    let asked =
        [("recall", vec![]), ("decide", vec!["-n"]), ("check", vec!["-a", "restart_proxy"])];
    let matches =
        asked.map(|(verb, args)| sandbox.on_outage(verb, &args).json()["matches"][0].clone());
    for report in matches.iter().chain([&shown(&sandbox, "INC-87")]) {
        assert_eq!(texts(report, "fix"), FIXES);
        assert_eq!(texts(report, "failed"), [BOUNCED, PROXY]);
        assert_eq!(report["attempts"][0]["inferred"], false);
    }
    assert_eq!(matches[0]["fix"], FIXES[0]);
}

#[test]
fn recall_and_show_have_each_fix_line_whole_and_once() {
    let sandbox = knowing(both_readings());
    for args in [vec!["recall", SYMPTOMS], vec!["show", "INC-87"]] {
        let screen = sandbox.run(&args).exits(0).stdout;
        assert!(screen.lines().all(|line| line.chars().count() <= 80), "{screen}");
        for line in FIXES.iter().chain([&BOUNCED, &PROXY]) {
            assert_eq!(squeezed(&screen).matches(line).count(), 1, "{line}\n{screen}");
        }
        assert!(screen.contains(&format!("maybe fix: \"{}", FIXES[1])), "{screen}");
    }
}

#[test]
fn the_decision_has_the_fix_lines_and_still_fits_one_screen() {
    let sandbox = knowing(both_readings());
    let advice = || sandbox.run(&["decide", SYMPTOMS, "-s", "checkout", "-n"]).exits(0).stdout;
    let screen = advice();
    assert_eq!(screen.matches("maybe fix: ").count(), 3, "{screen}");

    let other = |n| {
        let fields = json!({"cause": format!("cause {n}"), "started_at": "2025-01-01T00:00:00Z"});
        with(incident(&format!("B{n}"), &[("restart_proxy", "failure")]), fields)
    };
    sandbox.ingest(&(0..9).map(other).collect::<Vec<_>>());
    let screen = advice();
    assert!(screen.lines().count() <= 20 && screen.contains("AVOID"), "{screen}");
}

#[test]
fn the_story_is_whole_and_has_the_sentences_that_were_stored_apart() {
    let sandbox = knowing(json!([]));
    let story = squeezed(&sandbox.run(&["show", "INC-87", "--story"]).exits(0).stdout);
    let places =
        [SYMPTOMS, "The pager went off", FIXES[2], "Action item"].map(|one| story.find(one));
    assert!(places[0].is_some() && places.is_sorted(), "{story}");

    let whole = json!({"id": "W", "symptoms": "It hung.", "cause": "A lock.", "details": "It hung. A lock."});
    let sandbox = Sandbox::new("");
    sandbox.ingest(&[whole]);
    let report = sandbox.run(&["show", "W", "--story", "--json"]).json();
    assert_eq!((&report["story"], &report["passages"]), (&json!("It hung. A lock."), &json!([])));
}
