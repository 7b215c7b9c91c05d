use super::*;
use crate::{
    domain::{Basis, Outcome::*},
    ingest::{DateOrder, Identity},
};

fn mapped(field: &str, column: &str) -> Options {
    Options { map: vec![(field.to_owned(), column.to_owned())], ..Options::default() }
}

#[test]
fn rows_with_one_id_are_one_incident_even_when_apart() {
    let found = found("log.csv", fixture("attempts.csv"));
    assert_eq!(found.len(), 3);
    let joined = found.iter().find(|found| found.incident.id == "INC-87").unwrap();
    assert_eq!(joined.identity, Identity::Id { scope: String::new() });
    assert_eq!(
        tried(&joined.incident),
        [("restart_service", Failure), ("kill_idle_sessions", Success)]
    );
    assert_eq!(joined.incident.environment["postgres"], "14");
    assert!(joined.incident.attempts.iter().all(|a| a.confirmed && a.basis == Basis::Record));
}

#[test]
fn rows_join_across_a_file_longer_than_its_head() {
    let filler = format!("INC-2,Slow,scale,failed,{}\n", "x".repeat(400_000)).repeat(3);
    let table = format!(
        "id,symptoms,action,outcome,extra\nINC-1,Down,restart,failed,\n{filler}INC-1,,rollback,worked,\n"
    );
    let found = found("log.csv", table);
    assert_eq!(tried(&found[1].incident), [("restart", Failure), ("rollback", Success)]);
}

#[test]
fn a_row_with_only_an_action_continues_the_one_above() {
    let incident =
        incident("log.csv", "id,symptoms,action,outcome\nINC-1,Down,restart,no\n,,rollback,yes\n");
    assert_eq!(tried(&incident), [("restart", Failure), ("rollback", Success)]);
}

#[test]
fn a_table_is_read_however_it_was_saved() {
    let expected = incident("a.csv", "symptoms,action,outcome\nCafé down,restart,failure\n");
    let utf16 = "SYMPTOMS\tAction\tResult\r\nCafé down\trestart\tDidn’t help\r\n".encode_utf16();
    for saved in [
        b"Incidents 2026;;\r\n;;\r\nSymptoms;Action;Outcome\r\n\r\nCaf\xe9 down;restart;No effect"
            .to_vec(),
        "\u{feff}sep=|\routcome|action taken|description\rfailed|restart|Café down\r".into(),
        "```csv\nsymptoms,action,outcome\nCafé down,restart,failed\n```\n".into(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(incident("a.csv", saved), expected);
    }
}

#[test]
fn jira_comments_are_read_as_prose() {
    let found = found("export", fixture("jira.csv"));
    let incident = &found[0].incident;
    assert_eq!(found[0].identity, Identity::Id { scope: "jira".into() });
    assert_eq!((incident.id.as_str(), incident.title.as_str()), ("OPS-12", "Checkout 503s"));
    assert_eq!(start(incident), "2026-01-10T11:19:00Z");
    assert_eq!(incident.cause, "A report job leaked connections");
    assert_eq!(
        tried(incident),
        [("restarted the pods", Failure), ("killing the idle sessions", Success)]
    );
    assert!(incident.attempts.iter().all(|attempt| !attempt.confirmed));
    assert_eq!(tried(&found[1].incident), []);
}

#[test]
fn servicenow_resolution_notes_tell_the_fix() {
    let incident = incident("export.csv", fixture("servicenow.csv"));
    assert_eq!(tried(&incident), [("renewed the gateway certificate", Success)]);
}

#[test]
fn a_bare_number_is_an_id_only_within_its_file() {
    let found = found("q1.csv", "id,symptoms\n1,Down\n,Slow\n");
    let identities: Vec<_> = found.into_iter().map(|found| found.identity).collect();
    assert_eq!(identities, [Identity::Fields, Identity::Id { scope: "q1.csv".into() }]);
}

#[test]
fn a_bad_row_fails_with_its_line_and_the_rest_go_on() {
    let table = "symptoms,action,outcome\r\n\"Two\r\nlines\",restart,meh\r\n\r\nA,b,c,d\r\nSlow,scale,\r\n\"Open,x,y\r\nMore,x,y\r\n";
    assert_eq!(
        outline(&items("a.csv", table)),
        [
            "2 failed: unknown outcome \"meh\"; use one of success, failure, harmful, temporary, unknown",
            "5 failed: 4 cells under 3 columns",
            "6 Slow",
            "7 failed: a quote is never closed, so the rest was not read",
        ]
    );
}

#[test]
fn an_ambiguous_date_is_settled_by_another_row_or_an_option() {
    let table = "symptoms,date\nDown,01/02/2024\n";
    assert_eq!(
        outline(&items("a.csv", table)),
        ["2 failed: \"01/02/2024\" could be 2024-02-01 or 2024-01-02"]
    );
    let settled = found("a.csv", format!("{table}Slow,03/25/2024\n"));
    assert_eq!(start(&settled[0].incident), "2024-01-02T00:00:00Z");
    let options = Options { date_order: Some(DateOrder::Dmy), ..Options::default() };
    assert_eq!(
        start(&only_found(items_with("a.csv", table, &options))[0].incident),
        "2024-02-01T00:00:00Z"
    );
}

#[test]
fn unknown_columns_need_a_map() {
    let table = "Fehlerbild,Dienst\nDown,shop\n";
    assert_eq!(
        outline(&items("a.csv", table)),
        ["- failed: no column of symptoms or titles among Fehlerbild, Dienst"]
    );
    assert_eq!(outline(&items_with("a.csv", table, &mapped("symptoms", "fehlerbild"))), ["2 Down"]);
    assert_eq!(
        outline(&items_with("a.csv", table, &mapped("symptoms", "Fehler"))),
        ["- failed: no column \"Fehler\" among Fehlerbild, Dienst"]
    );
    assert_eq!(mapped("colour", "x").validate().unwrap_err().blame, crate::error::Blame::Usage);
    assert_eq!(mapped("env.region", "x").validate(), Ok(()));
}

#[test]
fn times_of_day_take_the_day_from_the_column_of_dates() {
    let read =
        incident("a.csv", "Title,Date,Start time,End time\nMail is late,2026-03-14,23:20,0:40\n");
    assert_eq!(start(&read), "2026-03-14T23:20:00Z");
    assert_eq!(read.ended_at.unwrap().to_string(), "2026-03-15T00:40:00Z");
}
