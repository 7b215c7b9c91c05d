use serde_json::json;

use super::*;

fn incidents(items: Vec<Item>) -> Vec<Incident> {
    let found = items.into_iter().filter(|item| matches!(item, Item::Found { .. }));
    only_found(found.collect()).into_iter().map(|found| found.incident).collect()
}

#[test]
fn an_incident_channel_is_one_incident() {
    let read = items("export.zip", zip(&slack_export()));
    assert_eq!(
        outline(&read),
        [
            "1 inc-77-gateway",
            "- skipped: a Slack channel that is not about an incident; if it is, import its folder alone",
            "- skipped: a Slack export's list of channels, not incidents",
            "- skipped: a Slack export's list of people, not incidents",
        ]
    );
    let read = incidents(read).remove(0);
    assert_eq!(start(&read), "2026-03-12T23:00:00Z");
    assert_eq!(read.symptoms, "Gateway error rate is high\nlogins fail with ERR_UPSTREAM_RESET");
    assert_eq!(kinds(&read), RESTART_FAILED_ROLLBACK_WORKED);
    let thread = "23:05 bo: restarting the gateway pods\n2026-03-13 00:10 bo: that did not help, @Ana Diaz\n";
    assert!(read.details.contains(thread), "{}", read.details);
    assert!(read.details.contains("    undo --to 41 && wait") && !read.details.contains("joined"));
}

#[test]
fn a_channel_is_judged_by_its_name_and_how_long_it_talks() {
    let month = 30 * 24 * 60;
    for (name, last_minute, count) in [
        ("sev1-carts", month, 1),
        ("2026-03-12-carts", 9, 1),
        ("carts-down", 9, 1),
        ("cart-errors", month, 0),
        ("incidents", 9, 1),
        ("incidents", month, 0),
        ("increase-sales", 9, 0),
        ("incident-process", 9, 0),
    ] {
        let day = json!([message(0, "U01", "carts fail"), message(last_minute, "U01", "all good")]);
        let read = items("a", zip(&[(&format!("{name}/2026-03-12.json"), day.to_string())]));
        assert_eq!(incidents(read).len(), count, "{name}");
    }
}

#[test]
fn a_standing_channel_tells_an_incident_in_each_troubled_thread() {
    let thread = |minute, text| {
        let first = message(minute, "U01", text);
        [with_field(message(minute + 1, "U02", "on it"), "thread_ts", first["ts"].clone()), first]
    };
    let day = [
        thread(0, "Carts fail"),
        thread(50, "Incident review at 3?"),
        thread(9000, "Search is down"),
    ]
    .concat();
    let read = items("a", zip(&[("incidents/2026-03-12.json", json!(day).to_string())]));
    assert_eq!(outline(&read)[..2], ["1 Carts fail", "1 Search is down"]);
    assert!(outline(&read)[2].contains("only threads"));
}

#[test]
fn a_damaged_day_is_named_and_the_others_are_read() {
    let mut export = slack_export();
    export.push(("inc-77-gateway/2026-03-11.json", "[\n{\"text\": ".to_owned()));
    let said = outline(&items("a", zip(&export)));
    assert_eq!(said[..2], ["- failed: damaged: its JSON breaks at line 2", "1 inc-77-gateway"]);
}

#[test]
fn messages_are_known_under_any_name() {
    let messages = [message(9, "U01", "restarted it, no change"), message(0, "U01", "carts fail")];
    for saved in [json!(messages), json!({"ok": true, "messages": messages})] {
        let read = incident("carts.json", saved.to_string());
        assert_eq!(read.symptoms, "carts fail");
        assert_eq!(kinds(&read), [(Kind::Restart, Outcome::Failure)]);
    }
}

#[test]
fn a_message_reads_as_it_was_last_edited() {
    let said = [(0, "carts fail"), (5, "restarting fixed it"), (6, "scaling up fixed it")];
    let [first, edited, deleted] = said.map(|(minute, text)| message(minute, "U01", text));
    let event = |minute, kind| with_field(message(minute, "U01", ""), "subtype", kind);
    let correction = with_field(edited.clone(), "text", "restarting did not help");
    let events = [
        with_field(event(7, "message_changed"), "message", correction),
        with_field(event(8, "message_deleted"), "original", deleted.clone()),
        message(9, "U01", "Root cause: a stuck lock"),
    ];
    let read =
        incident("carts.json", json!([[first, edited, deleted], events].concat()).to_string());
    assert_eq!(kinds(&read), [(Kind::Restart, Outcome::Failure)]);
    assert_eq!(read.cause, "a stuck lock");
}
