use proptest::{prelude::*, sample::select};

use super::*;

fn node(kind: &str, content: impl Into<Value>) -> Value {
    json!({"type": kind, "content": content.into()})
}

fn text(words: &str, marks: &[&str]) -> Value {
    let marks: Value = marks.iter().map(|mark| json!({"type": mark})).collect();
    json!({"type": "text", "text": words, "marks": marks})
}

fn paragraph(words: &str) -> Value {
    node("paragraph", [text(words, &[])])
}

fn with_field(name: &str, blocks: impl Into<Value>) -> Incident {
    let mut fields = json!({"summary": "Mail is late"});
    fields[name] = node("doc", blocks);
    of_json(&json!({"key": "OPS-1", "fields": fields}))
}

fn commented(blocks: impl Into<Value>) -> Incident {
    let comments = json!({"comments": [{"body": node("doc", blocks)}]});
    of_json(&json!({"key": "OPS-1", "fields": {"summary": "Mail is late", "comment": comments}}))
}

#[test]
fn a_styled_word_stays_in_its_sentence() {
    for mark in ["strong", "em", "code", "underline", "textColor"] {
        let line =
            [text("Restarting the relay did ", &[]), text("not", &[mark]), text(" help.", &[])];
        assert_eq!(
            tried(&commented([node("paragraph", line)])),
            [("restarting the relay", Failure)]
        );
    }
}

#[test]
fn struck_words_are_not_read() {
    let line = [
        text("Restarting the relay ", &[]),
        text("fixed it ", &["strike"]),
        text("did not help.", &[]),
    ];
    assert_eq!(tried(&commented([node("paragraph", line)])), [("restarting the relay", Failure)]);
}

#[test]
fn inline_nodes_keep_their_text() {
    let line = [
        json!({"type": "mention", "attrs": {"id": "5b1", "text": "@oncall"}}),
        text(" saw [smtp_*] ", &[]),
        json!({"type": "status", "attrs": {"text": "BLOCKED"}}),
        text(" on ", &[]),
        json!({"type": "date", "attrs": {"timestamp": "1772323200000"}}),
        json!({"type": "emoji", "attrs": {"shortName": ":fire:", "text": "🔥"}}),
        json!({"type": "placeholder", "attrs": {"text": "Describe it"}}),
    ];
    let incident = with_field("description", [node("paragraph", line)]);
    assert_eq!(incident.symptoms, "@oncall saw [smtp_*] BLOCKED on 2026-03-01🔥");
}

#[test]
fn blocks_keep_their_meaning() {
    let heading =
        |words| json!({"type": "heading", "attrs": {"level": 2}, "content": [text(words, &[])]});
    let incident = with_field(
        "description",
        [
            node("panel", [paragraph("Invoices wait for hours.")]),
            node("codeBlock", [text("421 4.7.0 <relay> try_later", &[])]),
            node(
                "paragraph",
                [text("Root cause:", &["strong"]), text(" The relay's disk was full.", &[])],
            ),
            heading("What did not work"),
            node("bulletList", [node("listItem", [paragraph("Restarted the relay")])]),
            heading("Resolution"),
            json!({"type": "expand", "attrs": {"title": "Steps"}, "content": [paragraph("Rolling back the release fixed it.")]}),
            node("taskList", [node("taskItem", [text("Flush the cache every night", &[])])]),
        ],
    );
    assert_eq!(incident.cause, "The relay's disk was full.");
    assert_eq!(
        tried(&incident),
        [("restarted the relay", Failure), ("rolling back the release", Success)]
    );
    assert!(incident.details.contains("    421 4.7.0 <relay> try_later"), "{}", incident.details);
    assert!(incident.extras.contains("Flush the cache every night"));
}

#[test]
fn a_table_is_read_with_or_without_a_header() {
    let row =
        |kind, cells: [&str; 2]| node("tableRow", cells.map(|cell| node(kind, [paragraph(cell)])));
    let listed = [
        row("tableHeader", ["Action", "Result"]),
        row("tableCell", ["drain | restart", "no effect"]),
    ];
    assert_eq!(tried(&commented([node("table", listed)])), [("drain | restart", Failure)]);
    let bare = [row("tableCell", ["10:05", "Restarting the relay did not help."])];
    assert_eq!(tried(&commented([node("table", bare)])), [("restarting the relay", Failure)]);
}

#[test]
fn an_environment_is_the_pairs_in_its_text() {
    let items = ["postfix=3.8", "region: eu"].map(|pair| node("listItem", [paragraph(pair)]));
    let environment = with_field("environment", [node("bulletList", items)]).environment;
    assert_eq!(json!(environment), json!({"postfix": "3.8", "region": "eu"}));
    assert!(with_field("environment", [paragraph("All of the mail hosts")]).environment.is_empty());
}

const BLOCKS: [&str; 14] = [
    "paragraph",
    "heading",
    "bulletList",
    "listItem",
    "taskList",
    "taskItem",
    "decisionList",
    "blockquote",
    "table",
    "tableRow",
    "tableCell",
    "panel",
    "codeBlock",
    "yetToBeInvented",
];

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn styles_never_change_the_words(
        pieces in prop::collection::vec((
            select(&["mail", "é", " ", "*", "_", "`", "[x]", "<b>", "&amp;", "\\", ":", "(", ")", "!", "~", "|"]),
            select(&["", "strong", "code", "em"]),
        ), 1..12),
    ) {
        let mut line = vec![text("Late ", &[])];
        line.extend(pieces.iter().map(|(words, mark)| text(words, &[mark])));
        let written: String = pieces.iter().map(|(words, _)| *words).collect();
        let expected = crate::lexicon::text::squeeze(&format!("Late {written}"));
        prop_assert_eq!(with_field("cause", [node("paragraph", line)]).cause, expected);
    }

    #[test]
    fn no_nesting_loses_a_word(kinds in prop::collection::vec(select(&BLOCKS), 1..7)) {
        let tree = kinds.iter().fold(text("zeppelin", &[]), |inner, kind| node(kind, [inner]));
        let incident = commented([paragraph("We looked."), tree]);
        prop_assert!(incident.details.contains("zeppelin") || incident.extras.contains("zeppelin"));
    }
}
