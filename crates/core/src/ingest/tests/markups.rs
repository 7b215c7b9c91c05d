//! One report in each markup reads as it does in Markdown.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::*;
use crate::{
    domain::Outcome::*,
    ingest::{document::read_fields, markup::Markup},
};

const SAMPLES: [&str; 7] = ["md", "rst", "adoc", "wiki", "org", "jira", "xhtml"];

fn sample(extension: &str) -> String {
    fixture(&format!("markups/mail.{extension}"))
}

#[test]
fn every_markup_tells_the_same_story_whatever_its_file_is_called() {
    let plain = incident("mail.md", sample("md"));
    assert_eq!(
        tried(&plain),
        [("restarting the relay", Failure), ("deleting old spool files", Success)]
    );
    for extension in SAMPLES {
        for name in [format!("mail.{extension}"), "mail.txt".to_owned()] {
            let read = incident(&name, sample(extension).replace('\n', "\r\n"));
            let facts = |one: &Incident| {
                [&one.title, &one.service, &start(one), &one.symptoms, &one.cause]
                    .map(String::clone)
            };
            assert_eq!(facts(&read), facts(&plain), "{name} of {extension}");
            assert_eq!(tried(&read), tried(&plain), "{name} of {extension}");
            assert_eq!(read.details, plain.details, "{name} of {extension}");
        }
    }
}

#[test]
fn markdown_that_quotes_another_markup_stays_markdown() {
    for text in [
        "# Wiki broke\n\n## Summary\n\nPages with this failed:\n\n```\n== A ==\n== B ==\n{|\n```\n",
        "Outage\n======\n\nMail failed.\n\nCause\n-----\n\nSee [this](https://example.com).\n",
        "Mail failed: 2 * 3 = 6 of the hosts [ERROR] == down.",
    ] {
        assert_eq!(Markup::of(text, "a.md"), None, "{text}");
    }
}

#[test]
fn marks_that_are_text_stay() {
    let line = "Ran rm -rf /var/tmp/* and kill -9 on db-1 - twice - for max_wal_size, 2 * 3 [ERROR] C++ and C++.";
    for markup in Markup::ALL {
        let read = incident("a.md", format!("# Outage\n\n{}", markup.to_markdown(line)));
        assert_eq!(read.details, line, "{markup:?}");
    }
}

#[test]
fn a_tickets_field_may_hold_wiki_markup_or_html() {
    for comment in [
        "Restarting the {{relay}} did {color:red}*not*{color} help. -Rolling back fixed it.-",
        "h3. Tried\n# Restarting the relay did {*}not{*} help.",
        "[code]<p>Restarting the <b>relay</b> did <i>not</i> help.</p>[/code]",
    ] {
        let story = read_fields("Mail to {{example.com}} is late", &[comment], &[]);
        let tried: Vec<_> = story.attempts.iter().map(|a| (a.action.as_str(), a.outcome)).collect();
        assert_eq!(tried, [("restarting the relay", Failure)], "{comment}");
        assert_eq!(story.symptoms, "Mail to example.com is late");
    }
}

#[test]
fn a_table_of_attempts_is_read_in_every_markup() {
    for (name, table) in [
        (
            "a.rst",
            "+---------+---------+\n| Action  | Outcome |\n+=========+=========+\n| restart | failure |\n| it      |         |\n+---------+---------+",
        ),
        (
            "a.rst",
            "========== =======\nAction     Outcome\n========== =======\nrestart it failure\n========== =======",
        ),
        (
            "a.rst",
            ".. list-table::\n   :header-rows: 1\n\n   * - Action\n     - Outcome\n   * - restart it\n     - failure",
        ),
        ("a.adoc", "[cols=\"2,1\"]\n|===\n|Action\n|Outcome\n\n|restart it\n|failure\n|==="),
        (
            "a.wiki",
            "{| class=\"wikitable\"\n! Action !! Outcome\n|-\n| style=\"color:red\" | restart it\n| failure\n|}",
        ),
        ("a.org", "| Action | Outcome |\n|---+---|\n| restart it | failure |"),
        ("a.jira", "||Action||Outcome||\n|[restart it|https://example.com]|failure|"),
    ] {
        let read = incident(name, format!("Mail failed.\n\n{table}\n"));
        assert_eq!(tried(&read), [("restart it", Failure)], "{table}");
    }
}

#[test]
fn a_notion_page_has_properties_under_its_title() {
    let page = "# Mail was late\n\nCreated time: May 9, 2026 8:00 AM\nDate: May 4, 2026 2:10 PM (GMT+2) → 3:40 PM\n\
        Last edited by: On-call\nService: mailer\n\n<aside>\n💡 Mail waited for an hour.\n\n</aside>\n";
    let read = incident("Mail was late 1f2e3d4c5b6a79880f1e2d3c4b5a6978.md", page);
    assert_eq!((start(&read).as_str(), read.service.as_str()), ("2026-05-04T12:10:00Z", "mailer"));
    assert_eq!(read.symptoms, "💡 Mail waited for an hour.");
}

const MARKS: &str = "\n¦\n\n¦ ¦  ¦*¦**¦_¦-¦+¦=¦==¦~¦`¦``¦'''¦|¦||¦{{¦}}¦{|¦|}¦[¦]¦[[¦]]¦::¦.. ¦h2. ¦{code}¦#+begin_src\
    ¦|===¦----¦=== ===¦+--+¦<pre>¦<ac:link>¦<![CDATA[¦:a: ¦{a}¦é¦語¦word";

fn marks() -> impl Strategy<Value = String> {
    prop::collection::vec(select(MARKS.split('¦').collect::<Vec<_>>()), 0..40)
        .prop_map(|marks| marks.concat())
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_marks_convert_to_a_bounded_text_and_lose_nothing_before_them(text in marks()) {
        for markup in Markup::ALL {
            let markdown = markup.to_markdown(&format!("Mail failed.\n\n{text}"));
            prop_assert!(markdown.starts_with("Mail failed."), "{markup:?} {markdown}");
            prop_assert!(markdown.len() < 100 + 12 * text.len(), "{markup:?} {markdown}");
        }
    }

    #[test]
    fn any_damage_leaves_the_words_to_be_found(extension in select(&SAMPLES[1..6]), at: Index, text in marks()) {
        let whole = sample(extension);
        let lines: Vec<_> = whole.lines().collect();
        let (above, below) = lines.split_at(at.index(lines.len()));
        let damaged = format!("{}\n{text}\n{}", above.join("\n"), below.join("\n"));
        for item in items(&format!("mail.{extension}"), damaged) {
            let Item::Found { found, .. } = item else { continue };
            let stored = serde_json::to_string(&found.incident).unwrap();
            prop_assert!(stored.contains("ENOSPC"), "{stored}");
        }
    }

    #[test]
    fn any_damage_to_storage_format_is_reported_on(at: Index, text in marks()) {
        let mut page = sample("xhtml");
        page.insert_str(page.floor_char_boundary(at.index(page.len())), &text);
        prop_assert!(!items("mail.xhtml", page).is_empty());
    }
}
