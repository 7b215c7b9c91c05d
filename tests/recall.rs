//! Finding past incidents, from typed words and from alerts, and fetching the model to do it.

use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path};

use crate::{
    gate::CATALOGUE,
    support::{MODEL_DIR, SYMPTOMS, Sandbox, incident, with},
};

fn first(sandbox: &Sandbox, symptoms: &str) -> Value {
    let report = sandbox.run(&["recall", "--json", "--", symptoms]).json();
    json!([report["matches"][0]["id"], report["matches"][0]["match"]])
}

#[test]
fn in_a_memory_of_one_a_rewording_finds_it_and_an_unrelated_outage_nothing() {
    let sandbox = Sandbox::new("");
    sandbox.ingest(&[incident("A", &[])]);
    assert_eq!(
        first(&sandbox, "postgres is out of connections and checkout is throwing 503"),
        json!(["A", "same"])
    );
    sandbox
        .run(&["recall", "TLS certificate expired on the mail gateway"])
        .exits(5)
        .says("No past incident matches");
    sandbox
        .run(&["recall", "checkout", "503", "too", "many", "connections", "--explain"])
        .exits(0)
        .says("why: meaning: cosine");
    sandbox.run_with_input(&["recall", "-"], SYMPTOMS).exits(0);
    sandbox.run(&["recall", " "]).exits(2);
}

#[test]
fn keywords_work_in_any_script_with_and_without_the_model() {
    let mut sandbox = Sandbox::new("");
    let texts = [
        (
            "tr",
            "İSTANBUL ödeme servisi yanıt vermiyor, bağlantı havuzu dolu",
            "istanbul odeme servisi baglanti havuzu DOLU",
        ),
        (
            "fr",
            "La base de données refuse les requêtes après le déploiement",
            "base de donnees refuse requetes apres deploiement",
        ),
        ("zh", "订单服务数据库连接池耗尽，请求超时", "数据库连接池耗尽 订单服务超时"),
    ];
    sandbox.ingest(&texts.map(|(id, symptoms, _)| json!({"id": id, "symptoms": symptoms})));
    for _ in 0..2 {
        for (id, _, typed) in texts {
            assert_eq!(first(&sandbox, typed), json!([id, "same"]));
        }
        sandbox.run(&["recall", "邮件网关证书过期"]).exits(5);
        sandbox.without_model();
    }
}

#[test]
fn a_thousand_new_records_cannot_unbind_a_failure() {
    let mut sandbox = Sandbox::new(CATALOGUE);
    sandbox.without_model().ingest(&[incident("A", &[("restart_service", "failure")])]);
    let query = "too many connections from postgres, checkout returns 503";
    sandbox.ingest(
        &(0..1000).map(|n| json!({"id": format!("N-{n}"), "symptoms": query})).collect::<Vec<_>>(),
    );
    sandbox.run(&["check", query, "--action", "restart_service"]).exits(3);
}

fn webhook(alerts: &[(&str, &str, &str)]) -> String {
    let alert = |(name, pod, status): &(&str, &str, &str)| {
        json!({
            "status": status, "labels": {"alertname": name, "pod": pod, "service": "checkout", "postgres": "14"},
            "annotations": {"description": format!("Pod {pod} is unwell."), "runbook_url": "https://runbooks.example.com/pods"},
        })
    };
    json!({"version": "4", "alerts": alerts.iter().map(alert).collect::<Vec<_>>()}).to_string()
}

#[test]
fn an_alert_gives_the_symptoms_the_service_and_the_environment() {
    let sandbox = Sandbox::new(CATALOGUE);
    let on = |args: &[&str], alerts| {
        sandbox.run_with_input(&[args, &["--alert", "-"]].concat(), webhook(alerts))
    };
    on(&["recall"], &[("PodCrashLooping", "web-1", "firing")])
        .exits(5)
        .says("Runbook: https://runbooks.example.com/pods");
    on(
        &["record", "-a", "restart_service", "-o", "failure"],
        &[("PodCrashLooping", "web-1", "firing")],
    )
    .exits(0);
    let stored = &sandbox.export()[0];
    assert_eq!(
        (&stored["service"], &stored["environment"]),
        (&json!("checkout"), &json!({"postgres": "14"}))
    );

    let check = ["check", "-a", "restart_service"];
    on(
        &check,
        &[
            ("PodCrashLooping", "web-7", "firing"),
            ("PodCrashLooping", "web-8", "firing"),
            ("Other", "x", "resolved"),
        ],
    )
    .exits(3);
    assert_ne!(on(&check, &[("PodNotReady", "web-1", "firing")]).code, 3);
    on(&check, &[("PodCrashLooping", "web-1", "resolved")]).exits(5).says("no alert is firing");
    let several = &[("PodNotReady", "web-1", "firing"), ("PodCrashLooping", "web-2", "firing")];
    on(&check, several).exits(4).says("--pick");
    on(&[&check[..], &["--pick", "2"]].concat(), several).exits(3);
    sandbox.run_with_input(&["recall", "--alert", "-"], "{").exits(1);
}

#[test]
fn a_writer_downloads_the_model_checks_it_and_mends_a_truncated_one() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let hub = runtime.block_on(MockServer::start());
    let serve = |damage: u8| {
        runtime.block_on(hub.reset());
        for remote in ["onnx/model_quantized.onnx", "vocab.txt"] {
            let mut bytes =
                std::fs::read(MODEL_DIR.join(remote.rsplit('/').next().unwrap())).unwrap();
            bytes[1000] ^= damage;
            let file = Mock::given(path(format!("/Xenova/all-MiniLM-L6-v2/resolve/main/{remote}")));
            runtime.block_on(
                file.respond_with(ResponseTemplate::new(200).set_body_bytes(bytes)).mount(&hub),
            );
        }
    };
    let mut sandbox = Sandbox::new(CATALOGUE);
    sandbox.without_model().set("HF_ENDPOINT", hub.uri());
    let degraded = || sandbox.on_outage("recall", &[]).exits(0).json()["degraded"].clone();

    serve(1);
    sandbox
        .on_outage("record", &["-a", "restart_service", "-o", "failure"])
        .exits(0)
        .says("pinned checksum");
    assert_eq!(std::fs::read_dir(sandbox.path("no-model")).unwrap().count(), 0);
    serve(0);
    assert_eq!(degraded(), json!(["embedder"]));
    assert!(runtime.block_on(hub.received_requests()).unwrap().is_empty());
    sandbox.ingest(&[incident("A", &[])]);
    assert_eq!(degraded(), json!([]));

    sandbox.write("no-model/model_quantized.onnx", "cut short");
    sandbox.on_outage("check", &["-a", "restart_service"]).exits(3).says("is damaged");
    sandbox.run(&["doctor"]).exits(1).says("faildna reindex");
    sandbox.run(&["reindex"]).exits(0);
    assert_eq!(degraded(), json!([]));
}

#[test]
fn a_few_missing_vectors_are_made_on_the_spot_and_many_are_a_gap() {
    let sandbox = Sandbox::new(CATALOGUE);
    let import = |records: Vec<Value>| {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        sandbox.run_with_input(&["ingest", "-", "--no-embed"], lines).exits(0);
    };
    import(vec![incident("A", &[("restart_service", "success")])]);
    sandbox.on_outage("check", &["-a", "restart_service"]).exits(0);
    import(crate::support::dashscope::unrelated(30));
    assert_eq!(
        sandbox.on_outage("check", &["-a", "restart_service"]).exits(4).json()["degraded"],
        json!(["vectors"])
    );
    sandbox.run(&["doctor"]).says("without vectors");
    sandbox.run(&["reindex"]).exits(0);
    sandbox.on_outage("check", &["-a", "restart_service"]).exits(0);
}

#[test]
fn backtest_lets_each_incident_see_only_earlier_ones() {
    let sandbox = Sandbox::new("");
    let on = |id, date, attempts| with(incident(id, attempts), json!({"started_at": date}));
    sandbox.ingest(&[
        on("C", "2026-03-03", &[("kick_pods", "success")]),
        on("B", "2026-03-02", &[("kick_pods", "failure"), ("end_sessions", "success")]),
        on("A", "2026-03-01", &[("kick_pods", "failure"), ("end_sessions", "success")]),
        on("D", "2026-03-04", &[("end_sessions", "harmful")]),
        json!({"symptoms": SYMPTOMS, "attempts": [{"action": "end_sessions", "outcome": "failure"}]}),
    ]);
    let report = sandbox.run(&["backtest", "--json"]).exits(0).json();
    let listed = |name: &str| {
        report[name]
            .as_array()
            .unwrap()
            .iter()
            .map(|one| one["incident"].as_str().unwrap())
            .collect::<String>()
    };
    assert_eq!(
        ["stopped", "suggested", "wrongly_withheld", "wrongly_trusted"].map(listed),
        ["B", "B", "C", "D"]
    );
    sandbox.run(&["backtest"]).says("would have stopped: 1 of 3").says("1 incident left out");
}
