//! `faildna mcp`, through the official Python SDK.

use std::{
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    need,
    serve::{outage, remembering, server::Server},
    support::{BINARY, Run, Sandbox, incident, tools, verdict, with},
};

/// `mode` is `legacy` for the initialize handshake, or `auto` for discovery.
pub fn session(sandbox: &Sandbox, mode: &str, calls: &Value) -> Result<Value, String> {
    let mut client = sandbox.program(tools::python("mcp", &["mcp"])?);
    client.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/client.py"));
    let output = client.args([BINARY, mode, &calls.to_string()]).output().unwrap();
    Ok(Run::from(output).exits(0).json())
}

#[test]
fn the_command_line_http_and_both_mcp_generations_give_the_same_reports() {
    let sandbox = remembering();
    let questions = [
        ("recall", &[][..], json!({})),
        ("recall", &["--env", "postgres=14"], json!({"env": ["postgres=14"]})),
        ("decide", &["--dry-run"], json!({})),
        ("check", &["--action", "bounce the pods"], json!({"action": "bounce the pods"})),
        ("check", &["--action", "restart_proxy"], json!({"action": "restart_proxy"})),
        (
            "check",
            &["--action", "raise_pool_size", "--allow", "review"],
            json!({"action": "raise_pool_size", "allow": ["review"]}),
        ),
    ];
    let expected =
        questions.each_ref().map(|(name, flags, _)| sandbox.on_outage(name, flags).json());
    let actions = ["restart_service", "kill_idle_sessions", "raise_pool_size", "restart_proxy"];
    assert_eq!(
        actions.map(|name| verdict(&expected[0], name)),
        ["avoid", "use", "review", "untried"]
    );

    let calls = questions.map(|(name, _, fields)| (name, outage(fields)));
    let server = Server::start(&sandbox);
    assert_eq!(
        calls.each_ref().map(|(name, body)| server.post(&format!("/v1/{name}"), body).ok()),
        expected
    );

    for (mode, version) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let transcript = need!(session(&sandbox, mode, &json!(calls)));
        assert_eq!(transcript["version"], version);
        for (at, report) in expected.iter().enumerate() {
            let result = &transcript["results"][at];
            assert_eq!(&result["structuredContent"], report);
            if calls[at].0 != "recall" {
                assert_eq!(result["content"][0]["text"], report.to_string());
            }
        }
    }
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn a_recall_is_short_and_has_the_fix_and_an_agent_can_see_what_is_open() {
    let sandbox = remembering();
    let fix = "We ended the leaked sessions of the report job, and checkout recovered.";
    let attempts = json!([{"action": "ended the sessions", "outcome": "success", "quote": fix}]);
    sandbox.ingest(&[with(incident("TOLD", &[]), json!({"attempts": attempts}))]);
    let open = sandbox.on_outage("record", &["-a", "restart_proxy", "-o", "failure"]).json();
    sandbox.run(&["note", open["incident"].as_str().unwrap(), "do not fail over"]).exits(0);
    let calls = json!([["recall", outage(json!({}))], ["status", {}], ["show", {"id": "TOLD"}], ["show", {"id": "nope"}]]);
    let results = need!(session(&sandbox, "legacy", &calls))["results"].clone();
    let text = results[0]["content"][0]["text"].as_str().unwrap();
    assert!(text.contains(fix) && text.len() < 2000, "{text}");
    assert_eq!(verdict(&serde_json::from_str(text).unwrap(), "restart_proxy"), "avoid");
    assert_eq!(results[1]["structuredContent"]["open"][0]["notes"][0]["text"], "do not fail over");
    assert_eq!(results[2]["structuredContent"]["attempts"][0]["quote"], fix);
    assert_eq!(results[3]["isError"], true);
}

#[test]
fn an_agent_cannot_run_confirm_or_override() {
    let sandbox = remembering();
    let calls = json!([
        ["decide", outage(json!({"yes": true}))],
        ["decide", outage(json!({"override": "sure"}))],
        [
            "record",
            outage(json!({"action": "raise_pool_size", "outcome": "success", "confirmed": true}))
        ],
        ["record", outage(json!({"action": "raise_pool_size", "outcome": "success"}))],
    ]);
    let transcript = need!(session(&sandbox, "auto", &calls));
    let hints = |tool: &Value| {
        json!([
            tool["name"],
            tool["annotations"]["readOnlyHint"],
            tool["annotations"]["destructiveHint"]
        ])
    };
    assert_eq!(
        transcript["tools"].as_array().unwrap().iter().map(hints).collect::<Value>(),
        json!([
            ["recall", true, false],
            ["check", true, false],
            ["decide", true, false],
            ["record", false, false],
            ["show", true, false],
            ["status", true, false]
        ])
    );
    for refused in &transcript["results"].as_array().unwrap()[..3] {
        assert_eq!(refused["isError"], true);
        assert!(
            refused["content"][0]["text"].as_str().unwrap().contains("is refused"),
            "{refused}"
        );
    }
    let id = transcript["results"][3]["structuredContent"]["incident"].as_str().unwrap();
    let attempts = sandbox.run(&["show", id, "--json"]).exits(0).json()["attempts"].clone();
    assert_eq!(attempts.as_array().unwrap().len(), 1);
    assert_eq!(
        (&attempts[0]["confirmed"], &attempts[0]["author"]),
        (&json!(false), &json!("mcp:agent"))
    );
    assert_eq!(sandbox.on_outage("recall", &[]).verdict("raise_pool_size"), "review");
    assert_eq!(sandbox.read("ran"), "");
}

#[test]
fn it_survives_bad_lines_and_ends_with_its_input() {
    let sandbox = remembering();
    assert_eq!(sandbox.run(&["mcp"]).exits(0).stdout, "");
    let call = |id, name| json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": name, "arguments": outage(json!({}))}});
    let client = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "old", "version": "1"}});
    let input = format!(
        "{}\n{}\nnot json\n{}\n{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        call(2, "forget"),
        call(3, "recall"),
    );
    let mut server = sandbox.command(&["mcp"]).stdin(Stdio::piped()).spawn().unwrap();
    server.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    let lines = BufReader::new(server.stdout.as_mut().unwrap()).lines().take(3);
    let answers: Vec<Value> =
        lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    assert_eq!(Run::from(server.wait_with_output().unwrap()).exits(0).stdout, "");
    let answer = |id| answers.iter().find(|answer| answer["id"] == id).unwrap();
    assert_eq!(answer(1)["result"]["protocolVersion"], "2024-11-05");
    assert_eq!(answer(2)["error"]["code"], -32602);
    assert_eq!(verdict(&answer(3)["result"]["structuredContent"], "restart_service"), "avoid");
}
