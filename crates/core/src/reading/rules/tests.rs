use crate::{
    domain::Attempt,
    lexicon::{remedies, text},
    reading::{self, Line, LineShape, Section},
};

fn attempts(paragraphs: &[(Section, &str)]) -> Vec<Attempt> {
    let lines = paragraphs.iter().flat_map(|&(section, paragraph)| {
        text::sentences(paragraph).into_iter().enumerate().map(move |(at, text)| Line {
            text,
            section,
            shape: LineShape::Text,
            starts_paragraph: at == 0,
        })
    });
    reading::attempts(&lines.collect::<Vec<_>>())
}

/// The attempts as `kind outcome`, each checked to bind as it is worded.
fn read(paragraphs: &[(Section, &str)]) -> String {
    let attempts = attempts(paragraphs);
    for attempt in &attempts {
        assert_eq!(remedies::kind_of(&attempt.action), attempt.kind, "{}", attempt.action);
        assert!(paragraphs.iter().any(|(_, text)| text.contains(&attempt.quote)));
    }
    attempts.iter().map(|a| format!("{} {}", a.kind, a.outcome)).collect::<Vec<_>>().join(", ")
}

fn check(cases: &[(&str, &str)]) {
    let got =
        cases.iter().map(|(text, expected)| (text, read(&[(Section::Opening, text)]), expected));
    let wrong: Vec<_> = got.filter(|(_, got, expected)| got != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn timeline(entries: &[&str]) -> String {
    read(&entries.iter().map(|entry| (Section::Timeline, *entry)).collect::<Vec<_>>())
}

#[test]
fn an_outcome_follows_its_step() {
    check(&[
        ("We restarted the pods but the errors continued.", "restart failure"),
        ("We tried scaling the workers to 20, with no effect.", "scale failure"),
        ("The restart had no effect on the error rate.", "restart failure"),
        ("A rollback was attempted but failed.", "rollback failure"),
        ("Adding more consumers didnt help.", "scale failure"),
        (
            "Tried flushing redis - no luck. Failed over the DB - fixed.",
            "flush_cache failure, failover success",
        ),
        ("The team restarted the service. This did not resolve the problem.", "restart failure"),
        ("Restart didn't work. Scaling up didn't either.", "restart failure, scale failure"),
        ("Failing over to the standby made things worse.", "failover harmful"),
        ("We blocked the offending IPs and load returned to normal.", "block_traffic success"),
        ("We raised max_connections to 300. This resolved the problem.", "raise_limit success"),
        ("Reindexing the table fixed it.", "other success"),
        ("We rolled it back, and nothing changed.", "rollback failure"),
        (
            "We restarted it and flushed the cache. Neither had any effect.",
            "restart failure, flush_cache failure",
        ),
        ("We restarted the gateway.", "restart unknown"),
    ]);
}

#[test]
fn an_outcome_can_come_first() {
    check(&[
        ("Service recovered after we renewed the certificate.", "rotate_credentials success"),
        ("We mitigated the incident by draining the node.", "replace_node success"),
        ("What finally worked was freeing disk space.", "free_disk success"),
        ("The issue was not resolved by restarting the pods.", "restart failure"),
        ("Despite restarting the resolver, lookups timed out.", "restart failure"),
    ]);
}

#[test]
fn one_sentence_can_hold_both_a_failure_and_a_fix() {
    check(&[
        (
            "Restarting did not help, so we rolled back, which fixed it.",
            "restart failure, rollback success",
        ),
        (
            "Neither restarting nginx nor clearing the cache helped.",
            "restart failure, flush_cache failure",
        ),
        (
            "Scaling up did not help, nor did reboots; disabling the digest did.",
            "scale failure, restart failure, disable success",
        ),
    ]);
}

#[test]
fn a_problem_that_returns_makes_the_fix_temporary() {
    check(&[
        ("Flushing the cache helped for ten minutes.", "flush_cache temporary"),
        (
            "Restarted the mailer. Mail flowed again. An hour later the problem returned.",
            "restart temporary",
        ),
        (
            "We restarted it, which resolved the issue. The errors did not come back.",
            "restart success",
        ),
    ]);
}

#[test]
fn symptoms_proposals_and_causes_are_not_attempts() {
    let texts = [
        "Pods kept restarting, and memory usage increased to 95%.",
        "Requests were blocked for ten minutes. The process was OOM killed.",
        "The autoscaler added nodes. Kubernetes evicted the pod and restarted it.",
        "Requests failed over the weekend. Service was restored at noon.",
        "We should restart the runners next time. Rolling back would have been faster.",
        "We considered a failover, but did not restart the database.",
        "Should we restart it? A restart usually fixes it.",
        "The outage was caused by rotating the signing key.",
        "We rotated the signing key and the error rate jumped.",
        "We disabled the old endpoint, causing errors for mobile users.",
    ];
    check(&texts.map(|text| (text, "")));
}

#[test]
fn a_contrast_with_bad_news_is_a_failure() {
    check(&[
        ("We rebooted the host, but the volume would not mount.", "restart failure"),
        ("We tried to restore from backup, but the archive was empty.", "restore failure"),
        ("We added two nodes. Unfortunately, they crashed as well.", "scale failure"),
        ("We restarted the API but not the workers.", "restart unknown"),
        ("We rolled back, but we do not know the cause.", "rollback unknown"),
        ("We failed over, but some sessions did not survive.", "failover unknown"),
        (
            "We restarted it, but had to roll back, which fixed it.",
            "restart failure, rollback success",
        ),
    ]);
}

#[test]
fn trouble_that_stays_away_is_good_news() {
    check(&[
        ("We restarted the pods, but the alert did not fire again.", "restart success"),
        ("We flushed the cache. The errors didn't return.", "flush_cache success"),
        ("We rolled back, and it has not happened again.", "rollback success"),
        ("We rebooted the node, but it did not come back.", "restart failure"),
        ("We restarted it, but latency did not return to normal.", "restart failure"),
    ]);
}

#[test]
fn a_timeline_may_be_terse_and_in_the_present() {
    assert_eq!(timeline(&["14:10 Networking restarts the pods. No change."]), "restart failure");
    assert_eq!(timeline(&["14:10 Rebooted the router - no joy."]), "restart failure");
    assert_eq!(timeline(&["14:10 Pod restarts continue. No change."]), "");
}

#[test]
fn a_step_can_be_what_failed() {
    check(&[
        ("Two attempts to restart the broker failed at once.", "restart failure"),
        ("The failover failed because of lag.", "failover failure"),
        ("Adding nodes only slightly reduced the lag.", "scale failure"),
        ("Adding nodes barely helped.", "scale failure"),
        ("We tried restarting, and it had no visible impact.", "restart failure"),
        ("The restart did not restore logins.", "restart failure"),
        ("We doubled the replicas, which only increased the load.", "scale harmful"),
    ]);
}

#[test]
fn the_reason_for_a_step_is_not_its_outcome() {
    let texts = [
        "We restarted the pods that were still failing.",
        "We restarted the proxy because the errors continued.",
        "We restarted the proxy to stop it from crashing again.",
        "We restarted the proxy. The root cause is still not known.",
        "We restarted the proxy. Our alerting did not work that night.",
        "We restarted the proxy. Anyone who still sees errors should log in again.",
        "We restarted the proxy. The backlog remained.",
        "We restarted the proxy. There was no effect on existing servers.",
        "We restarted the proxy. CPU is up by half.",
        "We restarted the proxy. We are working with the vendor.",
    ];
    check(&texts.map(|text| (text, "restart unknown")));
    check(&[("We restarted the proxy but that did not help.", "restart failure")]);
}

#[test]
fn recovery_has_many_words() {
    check(&[
        ("We rebooted the router and it came back.", "restart success"),
        ("We rebooted the router, but it came back an hour later.", "restart temporary"),
        ("After we restarted nginx, the shop was reachable.", "restart success"),
        ("We rolled back, which rectified the problem.", "rollback success"),
        ("We rolled back. The job ran successfully, but slowly.", "rollback unknown"),
        ("We flushed Redis and latency went back down.", "flush_cache success"),
        ("The errors persisted until we rolled back.", "rollback success"),
        ("Service was restored following a database failover.", "failover success"),
        ("We temporarily fixed the issue by raising the quota.", "raise_limit success"),
        ("We paused imports for 10 minutes, then lag recovered.", "disable success"),
        ("We killed the queries that kept timing out, and it recovered.", "kill_work success"),
    ]);
}

#[test]
fn ideas_automation_and_prevention_are_not_attempts() {
    let texts = [
        "Rolling back was not an option.",
        "The automatic failover did not work.",
        "Existing servers ran as before, and there was no effect on them.",
        "To avoid a recurrence, we raised the memory limit.",
        "We enabled tracing on the host that does traffic routing.",
    ];
    check(&texts.map(|text| (text, "")));
}

#[test]
fn an_action_is_worded_as_the_document_words_it() {
    for (text, action) in [
        ("At 10:05 the hub pod was deleted to clear its state.", "deleted the hub pod"),
        ("The mail relay had to be rebooted.", "rebooted the mail relay"),
        ("After raising the quota the errors stopped.", "raising the quota"),
        ("We rolled back to Tuesday's build.", "rolled back to Tuesday's build"),
        ("We are rolling back to v7.", "rolling back to v7"),
        ("We rolled back to v2.30 using Helm.", "rolled back to v2.30"),
        ("We ran restart_service, which did not help.", "restart_service"),
        ("kill_idle_sessions fixed it.", "kill_idle_sessions"),
    ] {
        assert_eq!(attempts(&[(Section::Opening, text)])[0].action, action);
    }
}

#[test]
fn a_remedy_failed_when_the_timeline_needs_another() {
    let entries = [
        "10:00 Errors spike.",
        "10:05 We restart the API.",
        "10:30 We roll back.",
        "10:35 Errors stop.",
    ];
    assert_eq!(timeline(&entries), "restart failure, rollback success");
    assert_eq!(timeline(&entries[..3]), "restart unknown, rollback unknown");
}

#[test]
fn a_step_before_the_first_alert_brought_it_on() {
    assert_eq!(
        timeline(&["09:50 We drain node 3.", "10:00 The latency alert fires.", "10:35 Recovered."]),
        ""
    );
}

#[test]
fn a_fix_told_in_three_sections_is_one_attempt() {
    let paragraphs = [
        (Section::Summary, "It was fixed by a rollback."),
        (Section::Timeline, "10:20 We decide to roll back."),
        (Section::Timeline, "10:30 Rollback completed."),
        (Section::Resolution, "We rolled back the release."),
        (Section::Lessons, "Restarting did not help. We scaled the cluster last year."),
    ];
    assert_eq!(read(&paragraphs), "restart failure, rollback success");
}
