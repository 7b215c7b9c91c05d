use super::*;

const SYS_ID: &str = "9d385017c611228701d22104cc95c371";
const FAILED: &str = "Restarting the gateway did not help.";
const FIXED: &str = "Rolling back the release fixed it.";

/// Every tool below tells of this one.
#[track_caller]
fn is_the_vpn_outage(read: &Incident) {
    assert_eq!((read.title.as_str(), read.service.as_str()), ("VPN is down", "vpn"));
    assert_eq!(start(read), "2026-03-15T01:30:00Z");
    assert_eq!(
        tried(read),
        [("restarting the gateway", Failure), ("rolling back the release", Success)]
    );
}

#[test]
fn a_reference_names_no_service() {
    for reference in [json!(SYS_ID), json!({"link": "https://example.com/ci", "value": SYS_ID})] {
        let mut ticket =
            json!({"number": "INC01", "short_description": "Down", "business_service": reference});
        assert_eq!(incidents("a.json", ticket.to_string())[0].service, "");
        assert!(
            remarks("a.json", ticket.to_string())[0]
                .contains("business_service holds an internal id")
        );
        ticket["cmdb_ci"] = json!("vpn");
        assert_eq!(incidents("a.json", ticket.to_string())[0].service, "vpn");
    }
}

#[test]
fn servicenow_gives_times_by_value_and_the_rest_as_displayed() {
    let pair = |shown: &str, value: &str| json!({"display_value": shown, "value": value});
    is_the_vpn_outage(&of_json(&json!({"result": [{
        "number": pair("INC01", "INC01"), "short_description": pair("VPN is down", "VPN is down"),
        "opened_at": pair("03/14/2026 06:30:00 PM", "2026-03-15 01:30:00"), "resolved_at": pair("", ""),
        "cmdb_ci": pair("vpn", SYS_ID), "close_notes": pair(FIXED, FIXED),
        "work_notes": pair(&format!("03/14/2026 06:40:00 PM - Desk (Work notes)\n{FAILED}\n\n"), ""),
    }]})));
}

#[test]
fn headers_are_known_in_the_major_languages() {
    for (system, header) in [
        ("jira", "Work item key,Summary,Created,Components,Comment,Custom field (Mitigation)"),
        (
            "jira",
            "Vorgangsschlüssel,Zusammenfassung,Erstellt,Komponente(n),Kommentar,Benutzerdefinierte Felder (Workaround)",
        ),
        ("jira", "Clé de ticket,Résumé,Création,Composants,Commentaire,Commentaire"),
        (
            "jira",
            "Clave de incidencia,Resumen,Creada,Componentes,Comentario,Campo personalizado (Solución)",
        ),
        ("jira", "Chave da item,Resumo,Criado,Componentes,Comentar,Comentar"),
        ("jira", "Ключ проблемы,Тема,Создано,Компоненты,Комментарий,Комментарий"),
        ("jira", "課題キー,要約,作成日,コンポーネント,コメント,コメント"),
        ("jira", "问题关键字,概要,创建日期,模块,评论,评论"),
        (
            "servicenow",
            "Nummer,Kurzbeschreibung,Geöffnet,Konfigurationselement,Arbeitsnotizen,Lösungshinweise",
        ),
        (
            "servicenow",
            "Numéro,Brève description,Ouvert,Élément de configuration,Notes de travail,Notes de résolution",
        ),
        (
            "servicenow",
            "Número,Descripción breve,Abierto,Servicio,Notas de trabajo,Notas de resolución",
        ),
        ("servicenow", "番号,簡単な説明,オープン,構成アイテム,作業メモ,解決メモ"),
        (
            "servicenow",
            "inc_number,inc_short_description,inc_opened_at,inc_cmdb_ci,inc_work_notes,inc_close_notes",
        ),
    ] {
        let table = format!("{header}\nOPS-7,VPN is down,2026-03-15 01:30,vpn,{FAILED},{FIXED}\n");
        let [found] = found("a.csv", table).try_into().unwrap();
        assert_eq!((found.incident.id.as_str(), scope(&found)), ("OPS-7", system), "{header}");
        is_the_vpn_outage(&found.incident);
    }
}

#[test]
fn jira_names_its_custom_fields_on_request() {
    let fields = json!({"summary": "Down", "resolution": {"name": "Won't Do"}, "customfield_10050": "A full disk"});
    let mut search = json!({"issues": [{"key": "OPS-1", "fields": fields}]});
    assert_eq!(remarks("a.json", search.to_string()), ["- ignored: customfield_10050, resolution"]);
    search["names"] = json!({"customfield_10050": "Root cause"});
    assert_eq!(of_json(&search).cause, "A full disk");
}

#[test]
fn comments_that_jira_left_out_are_reported() {
    let fields =
        json!({"summary": "Down", "comment": {"comments": [{"body": FAILED}], "total": 3}});
    let said = remarks("a.json", json!({"key": "OPS-1", "fields": fields}).to_string());
    assert!(said[0].contains("only 1 of its 3 comments"), "{said:?}");
}

#[test]
fn an_issue_is_known_by_its_repository_and_number() {
    let comments = json!([{"body": FIXED, "createdAt": "2026-03-15T03:00:00Z"},
        {"body": FAILED, "createdAt": "2026-03-15T02:00:00Z"}]);
    let common = json!({"title": "VPN is down", "created_at": "2026-03-15T01:30:00Z", "comments": comments,
        "closedAt": null, "labels": [{"name": "incident"}, {"name": "service: vpn"}]});
    for (repository, own) in [
        (
            "github.com/acme/net",
            json!({"id": "I_kwDO", "number": 7, "url": "https://github.com/Acme/net/issues/7"}),
        ),
        (
            "github.com/acme/net",
            json!({"id": 99, "number": 7, "html_url": "https://github.com/acme/net/issues/7",
            "url": "https://api.github.com/repos/acme/net/issues/7"}),
        ),
        (
            "gitlab.com/acme/net",
            json!({"id": 99, "iid": 7, "web_url": "https://gitlab.com/acme/net/-/issues/7"}),
        ),
    ] {
        let mut issue = own;
        issue.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        let [found] = found("a.json", json!([issue]).to_string()).try_into().unwrap();
        assert_eq!((found.incident.id.as_str(), scope(&found)), ("7", repository));
        assert_eq!(found.incident.symptoms, "VPN is down");
        is_the_vpn_outage(&found.incident);
    }
}

#[test]
fn an_issues_body_is_its_description() {
    let body = "### What happened\n\nLogins hang. The log says TLS_HANDSHAKE.\n\n### Impact\n\n_No response_";
    let issue = json!({"number": 7, "title": "VPN is down", "body": body, "comments": 4});
    assert_eq!(of_json(&issue).symptoms, "Logins hang. The log says TLS_HANDSHAKE.");
    assert_eq!(remarks("a.json", issue.to_string()), ["- ignored: comments"]);
}

#[test]
fn pull_requests_maintenance_and_tests_are_no_incidents() {
    let lines = [
        json!({"number": 1, "title": "Fix it", "pull_request": {"url": "https://example.com"}}),
        json!({"number": 2, "title": "Down"}),
        json!({"number": 3, "title": "Fix it", "url": "https://github.com/acme/net/pull/3"}),
        json!({"name": "Upgrade", "impact": "maintenance", "scheduled_for": "2026-03-01T00:00:00Z"}),
        json!({"name": "Drill", "reference": "INC-1", "mode": "tutorial"}),
        json!({"id": "A1", "title": "Slow", "url": "https://github.com/acme/net/pull/3"}),
    ];
    assert_eq!(
        outline(&items("a.jsonl", lines.map(|line| format!("{line}\n")).concat())),
        [
            "1 skipped: pull requests, not incidents",
            "2 Down",
            "3 skipped: pull requests, not incidents",
            "4 skipped: planned maintenance, not incidents",
            "5 skipped: tests of the incident tool, not incidents",
            "6 Slow",
        ]
    );
}

#[test]
fn incident_tools_give_their_real_start_service_and_story() {
    let (began, filed) = ("2026-03-15T01:30:00Z", "2026-05-01T09:00:00Z");
    let both = format!("Nobody can log in. {FAILED} {FIXED}");
    let note = |text, at| json!({"type": "annotate_log_entry", "created_at": at, "channel": {"summary": text}});
    let pagerduty = json!({"incident": {"id": "Q1", "incident_number": 4, "urgency": "high",
        "title": "VPN is down", "summary": "[#4] VPN is down", "created_at": began, "service": {"summary": "vpn"},
        "log_entries": [note(FIXED, "2026-03-15T03:00:00Z"), {"type": "notify_log_entry", "summary": "Paged."},
            note(FAILED, "2026-03-15T02:00:00Z")]}});
    let opsgenie = json!({"data": [{"id": "3a", "tinyId": "3", "message": "VPN is down", "description": both,
        "createdAt": filed, "impactStartDate": began, "tags": ["service:vpn"]}]});
    let incident_io = json!({"incidents": [{"reference": "INC-9", "permalink": "https://example.com/9",
        "name": "VPN is down", "summary": both, "created_at": filed,
        "incident_timestamp_values": [{"incident_timestamp": {"name": "Resolved at"}},
            {"incident_timestamp": {"name": "Reported at"}, "value": {"value": began}}],
        "custom_field_entries": [{"custom_field": {"name": "Service"}, "values": [{"value_option": {"value": "vpn"}}]}]}]});
    let firehydrant = json!({"data": [{"id": "f1", "number": 12, "name": "VPN is down", "summary": both,
        "description": "", "created_at": filed, "services": [{"id": "s1", "name": "vpn"}],
        "milestones": [{"type": "started", "occurred_at": began}]}]});
    let rootly = json!({"data": [{"id": "r1", "type": "incidents", "attributes": {"title": "VPN is down",
        "summary": "Nobody can log in.", "kind": "normal", "source": "slack", "created_at": filed, "started_at": began,
        "mitigation_message": FAILED, "resolution_message": FIXED,
        "services": [{"data": {"id": "s1", "attributes": {"name": "vpn"}}}]}}]});
    let update = |body, at| json!({"body": body, "created_at": filed, "display_at": at});
    let statuspage = json!([{"id": "k3", "name": "VPN is down", "started_at": began, "components": [{"name": "vpn"}],
        "incident_updates": [update(FIXED, "2026-03-15T03:00:00Z"), update(FAILED, "2026-03-15T02:00:00Z")]}]);
    let pieces =
        |pieces: &[&str]| pieces.iter().map(|text| json!({"plain_text": text})).collect::<Value>();
    let notion = json!({"object": "list", "results": [{"object": "page", "id": "n1", "created_time": filed, "properties": {
        "Event": {"type": "title", "title": pieces(&["VPN is ", "down"])},
        "Date": {"type": "date", "date": {"start": began, "end": null}},
        "Service": {"type": "select", "select": {"name": "vpn"}},
        "Timeline": {"type": "rich_text", "rich_text": pieces(&["Restarting the gateway did ", "not", " help. ", FIXED])}}}]});
    for export in [pagerduty, opsgenie, incident_io, firehydrant, rootly, statuspage, notion] {
        println!("{export}");
        is_the_vpn_outage(&of_json(&export));
    }
}

#[test]
fn a_related_page_in_notion_is_its_name() {
    let table = "Name,Date,Service\nDown,2026-03-01,vpn (https://www.notion.so/vpn-1f2e?pvs=21)\n";
    assert_eq!(incident("a.csv", table).service, "vpn");
}
