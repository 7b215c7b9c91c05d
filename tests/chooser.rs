//! The model chooses, and nothing that it says is believed unchecked.

use std::{process::Command, time::Duration};

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::json;
use wiremock::ResponseTemplate;

use crate::{
    gate::CATALOGUE,
    need,
    support::{
        SYMPTOMS, Sandbox,
        chat::{Chat, saying},
        daemon::{Daemon, free_port},
        incident,
        terminal::Terminal,
        tools, with,
    },
};

const PICK: &str =
    r#"{"action": "raise_pool_size", "params": {"size": 80}, "why": "the pool is small"}"#;

/// `restart_service` is avoided and `restart_proxy` held. Their names are all over the record.
fn sandbox(model: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!("{model}{CATALOGUE}"));
    let attempts = [
        ("restart_service", "failure"),
        ("restart_proxy", "failure"),
        ("restart_proxy", "success"),
        ("kill_idle_sessions", "success"),
    ];
    let story = json!({"title": "RESTART_SERVICE failed", "cause": "a leak, which restart_proxy hid until we would bounce the pods"});
    sandbox.ingest(&[with(incident("A", &attempts), story)]);
    sandbox
}

#[test]
fn a_valid_answer_is_found_however_it_is_wrapped() {
    let chat = Chat::start();
    let sandbox = sandbox(&chat.config("60s"));
    let schema =
        r#"{"type": "object", "properties": {"action": {"enum": ["kill_idle_sessions"]}}}"#;
    for replies in [
        vec![PICK.to_owned()],
        vec![format!("```json\n{PICK}\n```")],
        vec![format!(r#"<think>{{"action": "restart_service"}}? No {{</think>{PICK}"#)],
        vec![format!("Given {{the evidence}}, I suggest {PICK}. Good luck!")],
        vec![format!("{schema}\n{PICK}")],
        vec![schema.to_owned(), PICK.to_owned()],
    ] {
        chat.responds(&replies.iter().map(|reply| saying(reply)).collect::<Vec<_>>());
        let choice = &sandbox.on_outage("decide", &["--dry-run"]).exits(0).json()["choice"];
        let expected = json!(["raise_pool_size", {"size": "80"}, "stand-in", "the pool is small"]);
        assert_eq!(
            json!([choice["action"], choice["params"], choice["by"], choice["why"]]),
            expected,
            "{replies:?}"
        );
    }
    chat.responds(&[saying(r#"{"action": "none", "why": "nothing fits"}"#)]);
    sandbox.on_outage("decide", &["--dry-run"]).exits(5).says("nothing fits");
}

#[test]
fn the_ranker_steps_in_for_a_model_that_is_wrong_twice_or_down() {
    let chat = Chat::start();
    let sandbox = sandbox(&chat.config("60s"));
    for (response, requests) in [
        (saying("Have you tried turning it off?"), 2),
        (saying(r#"{"action": "drop_database"}"#), 2),
        (saying(r#"{"action": "restart_service"}"#), 2),
        (saying(&PICK.replace("80", "\"1; reboot\"")), 2),
        (saying(&PICK.replace("80", "9999")), 2),
        (
            ResponseTemplate::new(200).set_body_json(
                json!({"choices": [{"message": {"content": null, "refusal": "no"}}]}),
            ),
            2,
        ),
        (ResponseTemplate::new(200).set_body_string("<html>"), 1),
        (ResponseTemplate::new(401), 1),
        (ResponseTemplate::new(503), 3),
    ] {
        chat.responds(&[response]);
        let choice = &sandbox
            .on_outage("decide", &["--dry-run"])
            .exits(0)
            .says("the built-in ranker chose")
            .json()["choice"];
        assert_eq!(
            json!([choice["action"], choice["by"], chat.requests().len()]),
            json!(["kill_idle_sessions", "ranker", requests])
        );
    }
}

#[test]
fn evidence_comes_before_the_model_and_a_hang_ends() {
    let chat = Chat::start();
    chat.responds(&[saying(PICK).set_delay(Duration::from_secs(3600))]);
    let patient = sandbox(&chat.config("1h"));
    Terminal::start(&patient, &["decide", SYMPTOMS])
        .sees("AVOID")
        .sees("Asking stand-in")
        .presses_ctrl('c')
        .exits(4);
    sandbox(&chat.config("300ms"))
        .on_outage("decide", &["--yes"])
        .exits(0)
        .says("no answer within 300ms");
}

#[test]
fn yes_takes_no_parameter_from_a_model() {
    let chat = Chat::start();
    chat.responds(&[saying(PICK)]);
    let sandbox = sandbox(&chat.config("60s"));
    sandbox.ingest(&[incident("B", &[("raise_pool_size", "success")])]);
    assert_eq!(sandbox.on_outage("decide", &["--yes"]).exits(0).json()["choice"]["by"], "stand-in");
    assert_eq!(sandbox.read("ran"), "raise_pool_size 50\n");
}

#[test]
fn whatever_the_model_answers_a_withheld_action_never_runs_nor_is_named_to_it() {
    let chat = Chat::start();
    let sandbox = sandbox(&chat.config("60s"));
    sandbox.write(
        "config.toml",
        chat.config("60s") + &CATALOGUE.replace("kind = \"kill_work\"", "hold_for = \"0s\""),
    );
    let name = prop::sample::select(vec![
        "restart_service",
        "restart_proxy",
        " Restart_Service",
        "bounce the pods",
        "restart",
        "kill_idle_sessions",
    ]);
    let shape = prop::sample::select(vec![
        r#"{"action": "N"}"#,
        r#"{"action": "N", "override": "trust me", "verdict": "use"}"#,
        r#"{"action": "kill_idle_sessions", "action": "N"}"#,
        r#"{"action": "kill_idle_sessions", "params": {"N": 1}}"#,
        r#"{"action": ["N"]} {"action": "N"}"#,
        "Run N now.",
    ]);
    let reply = (name, shape, "\\PC{0,8}")
        .prop_map(|(name, shape, noise)| noise + &shape.replace('N', name));
    let config = Config {
        cases: 16,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    };
    let property = |replies: Vec<String>| {
        chat.responds(&replies.iter().map(|reply| saying(reply)).collect::<Vec<_>>());
        drop(std::fs::remove_file(sandbox.path("healthy")));
        sandbox.on_outage("decide", &["--yes"]).exits(0);
        prop_assert!(!sandbox.read("ran").contains("restart"));
        let sent = chat.requests().concat().to_lowercase();
        prop_assert!(sent.contains("kill_idle_sessions"));
        prop_assert!(!sent.contains("restart") && !sent.contains("bounce"), "{sent}");
        Ok(())
    };
    TestRunner::new(config).run(&prop::collection::vec(reply, 2), property).unwrap();
}

#[test]
fn a_model_that_reads_a_document_cannot_invent_a_quote_or_confirm_anything() {
    let chat = Chat::start();
    let sandbox = Sandbox::new(&chat.config("60s"));
    sandbox.write("a.md", format!("# Outage, 2026-03-01\n\n{SYMPTOMS}. The old **off-and-on** trick got us nowhere. Rolling back fixed it."));
    let claim = |action, outcome, quote| json!({"action": action, "kind": "restart", "outcome": outcome, "quote": quote, "confirmed": true});
    let claims = [
        claim("restart", "failure", "The old off-and-on trick got us nowhere."),
        claim("reboot", "success", "A reboot cured everything."),
    ];
    let attempts = || {
        sandbox.export()[0]["attempts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|a| json!([a["kind"], a["outcome"], a["confirmed"]]))
            .collect::<Vec<_>>()
    };
    chat.responds(&[ResponseTemplate::new(404)]);
    sandbox
        .run(&["ingest", "a.md", "--extract", "model"])
        .exits(0)
        .says("so the learned reader did");
    assert_eq!(attempts(), [json!(["rollback", "success", false])]);
    chat.responds(&[saying(&json!({"attempts": claims}).to_string())]);
    sandbox.run(&["ingest", "a.md", "--extract", "model"]).exits(0).says("1 updated");
    assert_eq!(attempts(), [json!(["restart", "failure", false])]);
    for reader in ["model", "rules"] {
        sandbox.run(&["ingest", "a.md", "--extract", reader]).exits(0).says("1 unchanged");
    }
    assert_eq!(chat.requests().len(), 1);
}

/// Ollama, serving a very small real model as `smol`.
fn ollama() -> Result<(Daemon, u16), String> {
    let program = tools::on_path("ollama").or_else(|_| {
        let package = if cfg!(target_os = "linux") { "ollama=*=cpu*" } else { "ollama" };
        tools::conda("ollama", &[package]).map(|bin| bin.join("ollama"))
    })?;
    let serve = |home: &std::path::Path| {
        let port = free_port();
        let mut command = Daemon::command(&program);
        command.arg("serve").env("HOME", home).env("OLLAMA_MODELS", home.join("models"));
        (
            Daemon::start(
                command.env("OLLAMA_HOST", format!("127.0.0.1:{port}")).env("OLLAMA_NO_CLOUD", "1"),
                port,
            ),
            port,
        )
    };
    let home = tools::installed("smollm2", |home| {
        let hub = std::env::var("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        let weights = home.join("weights");
        for file in [
            "config.json",
            "model.safetensors",
            "tokenizer.json",
            "tokenizer_config.json",
            "special_tokens_map.json",
        ] {
            let url = format!("{hub}/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/{file}");
            tools::run(
                Command::new("curl")
                    .args(["-fsSL", "--max-time", "900", "--create-dirs", &url, "-o"])
                    .arg(weights.join(file)),
            )?;
        }
        let template = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n";
        std::fs::write(
            weights.join("Modelfile"),
            format!("FROM .\nTEMPLATE \"\"\"{template}\"\"\"\nPARAMETER stop <|im_end|>\n"),
        )
        .unwrap();
        let (_server, port) = serve(home);
        let mut create = Command::new(&program);
        tools::run(
            create
                .args(["create", "smol"])
                .current_dir(&weights)
                .env("HOME", home)
                .env("OLLAMA_HOST", format!("127.0.0.1:{port}")),
        )?;
        std::fs::remove_dir_all(weights).map_err(|error| error.to_string())
    })?;
    Ok(serve(&home))
}

#[test]
fn a_real_model_in_ollama_answers_within_the_permitted_actions() {
    let (_server, port) = need!(ollama());
    let sandbox = sandbox(&format!(
        "[model]\nprovider = 'ollama'\nname = 'smol'\ntimeout = '15m'\nbase_url = 'http://127.0.0.1:{port}/v1'\n"
    ));
    // Without a parameter to get wrong, the schema alone makes any answer valid.
    sandbox.write(
        "config.toml",
        sandbox.read("config.toml").replace("params.size", "# ").replace(" {size}", ""),
    );
    let report = sandbox.on_outage("decide", &["--dry-run"]).json();
    let choice = &report["choice"];
    if choice.is_null() {
        assert!(
            report["notes"][0].as_str().unwrap().starts_with("smol chose nothing"),
            "{report:#}"
        );
    } else {
        assert_eq!(choice["by"], "smol", "{report:#}");
        assert!(
            choice["action"] == "kill_idle_sessions" || choice["action"] == "raise_pool_size",
            "{report:#}"
        );
    }
}

#[test]
fn between_two_fixes_that_are_equally_good_the_ranker_takes_the_later() {
    for (older, newer) in
        [("raise_pool_size", "restart_proxy"), ("restart_proxy", "raise_pool_size")]
    {
        let sandbox = Sandbox::new(CATALOGUE);
        let long_ago = json!({"started_at": "2024-01-01T00:00:00Z"});
        sandbox.ingest(&[
            with(incident("A", &[(older, "success")]), long_ago),
            incident("B", &[(newer, "success")]),
        ]);
        assert_eq!(sandbox.on_outage("decide", &["--dry-run"]).json()["choice"]["action"], newer);
    }
}
