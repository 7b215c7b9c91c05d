//! Which of a report's dates is the start.

use super::*;
use crate::domain::Guess::{self, *};

fn started(name: &str, report: &str) -> (String, Option<Guess>) {
    let incident = incident(name, report);
    (start(&incident).chars().take(10).collect(), incident.start_guessed_from)
}

#[test]
fn a_stated_start_beats_every_other_date_and_is_no_guess() {
    for report in [
        "# Status\n\nJune 9, 2027 All good\n\nIncident began at **2026-04-08 13:13** and ended at 15:00.\n\nUploads failed.",
        "# Mail\n\nReview date: 2026-04-20\n\nDate of incident: April 8\n\nOn 2026-04-01 we noticed errors.",
        "# 邮件故障\n\n复盘日期：2026-04-20\n\n发生时间：2026年4月8日 01:44\n\n## 故障现象\n\n邮件发送失败。",
        "# Panne\n\nDate : 8 avril 2026\n\n## Résumé\n\nLe certificat datait du 01/03/2025.",
        "# Caída\n\n**Fecha:** 8 de abril de 2026\n\n## Resumen\n\nEl portal no respondía.\n\n## Próximos pasos\n\n- Alerta (2026-05-30)",
        "# Сбой\n\nДата: 8 апреля 2026 г.\n\nПочта не работала.",
        "# メール障害\n\n作成日：2026/04/20\n\n発生日時：2026/04/08 10:00\n\nメールが届かなかった。",
        "---\ntitle: Mail outage of 8 April 2026\ndate: 2026-04-20\n---\nMail was late.",
    ] {
        assert_eq!(started("a.md", report), ("2026-04-08".into(), None), "{report}");
    }
}

#[test]
fn the_text_corrects_the_day_of_writing_and_is_a_guess() {
    for opening in [
        "On Wednesday, April 8th we had a rough day.",
        "We owe you an account. The outage began at 05:35 UTC on April 8, and was resolved on April 20.",
        "In the morning of Apr. 8th, 2026, uploads failed.",
        "Am 8. April 2026 kam es zu einem Ausfall.",
        "On 8th and 9th April, uploads failed.",
        "Between April 8 and April 20, 2026 uploads were slow.",
        "On April 8<sup>th</sup> ’26 uploads failed.",
        "On April 2 we deployed a new cache. On April 8 the site went down.",
        "At 2026‑04‑08 23:30 PDT uploads began to fail.",
    ] {
        let report = format!("---\ndate: 2026-04-20\n---\n# Uploads\n\n{opening}\n");
        assert_eq!(started("a.md", &report), ("2026-04-08".into(), Some(Text)), "{opening}");
    }
    let bylined = "# Uploads\n\nPublished April 14, 2026\n\nLast Wednesday we had a long outage.";
    assert_eq!(started("a.md", bylined), ("2026-04-08".into(), Some(Text)));
}

#[test]
fn a_day_without_a_year_is_not_after_the_writing() {
    let report = "On December 30 the site was down.";
    assert_eq!(started("2026-01-05-site.md", report), ("2025-12-30".into(), Some(Text)));
    assert_eq!(started("site.md", report), (String::new(), None));
}

#[test]
fn other_events_do_not_move_a_stated_date() {
    for story in [
        "Logins failed. The certificate was issued on 2025-04-08.",
        "Logins failed, as in the previous outage of April 1.",
        "On April 2 we released the new client. On April 8 logins failed.",
        "Logins failed.\n\n```\n2026-04-01 error: expired\n```\n\n## Action items\n\n- Fix the alert by April 30",
    ] {
        let report = format!("# Logins\n\nDate: 2026-04-08\n\n{story}\n");
        assert_eq!(started("a.md", &report).0, "2026-04-08", "{story}");
    }
}

#[test]
fn a_file_name_or_a_byline_alone_is_a_guess() {
    assert_eq!(started("2026-04-08-dns.md", "Lookups failed."), ("2026-04-08".into(), Some(Path)));
    assert_eq!(
        started("2026-04-08-dns.md", "On April 8 lookups failed."),
        ("2026-04-08".into(), None)
    );
    let created = "# DNS\n\nCreated: April 8, 2026 2:10 PM\n\nLookups failed.";
    assert_eq!(started("dns.md", created), ("2026-04-08".into(), Some(Written)));
}

#[test]
fn an_incident_begins_before_it_is_detected_and_before_its_worst_day() {
    for report in [
        "# Mail\n\nDetected: 2026-04-15\n\nThe relay failed on 2026-04-08. On 2026-04-15 we noticed errors.",
        "# Outage of 9 April 2026\n\n## Timeline\n\n- 2026-04-08 21:00 Mail fails.\n- 2026-04-09 08:00 Alert.",
    ] {
        assert_eq!(started("a.md", report), ("2026-04-08".into(), Some(Text)), "{report}");
    }
}

#[test]
fn dates_that_lie_close_together_settle_the_order_of_day_and_month() {
    for (one, next) in [
        ("08/04/2026", "09/04/2026"),
        ("04/08/2026", "04/09/2026"),
        ("08/04/2026", "10 April 2026"),
    ] {
        let report = format!("# Mail\n\nDate: {one}\n\nMail was late. It was fixed on {next}.");
        assert_eq!(started("a.md", &report).0, "2026-04-08", "{report}");
    }
}

#[test]
fn an_english_word_is_not_taken_for_a_foreign_label() {
    let incident = incident("a.md", "# Loss\n\nData: two hours of orders failed to save.\n");
    assert_eq!(incident.symptoms, "Data: two hours of orders failed to save.");
}

#[test]
fn a_date_that_the_timeline_does_not_have_is_doubted() {
    let report =
        "# Mail\n\nDate: 2026-04-08\n\n## Timeline\n\n- 2026-05-08 10:00 The relay was patched.";
    assert_eq!(started("a.md", report), ("2026-04-08".into(), Some(Written)));
}
