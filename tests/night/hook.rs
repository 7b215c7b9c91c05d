//! Coding agents' hooks, in each documented shape.

use serde_json::{Value, json};

use super::{record, shop};
use crate::support::{Run, Sandbox, incident};

fn call(command: &str) -> Value {
    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}, "cwd": "/"})
}

fn hook(sandbox: &Sandbox, call: &Value) -> Run {
    sandbox.run_with_input(&["hook"], call.to_string()).exits(0)
}

/// The restart has failed before, and the link worked. Returns the open incident's id.
fn in_an_outage() -> (Sandbox, String) {
    let sandbox = shop("[actions.purge]\nrun = ['sh', '-c', 'ops purge && ops warm']\n");
    sandbox.ingest(&[incident(
        "A",
        &[("restart_app", "failure"), ("purge", "harmful"), ("link_release", "success")],
    )]);
    let id = record(&sandbox, "ps aux | grep worker | xargs kill", "failure", &[]);
    (sandbox, id)
}

#[test]
fn each_shape_is_denied_in_its_own_words_with_the_reason_and_the_fix() {
    let (sandbox, id) = in_an_outage();
    let codex = json!({"hook_event_name": "PreToolUse", "tool_name": "shell", "tool_input": {"command": ["bash", "-lc", "ops restart"]}});
    let cursor =
        json!({"hook_event_name": "beforeShellExecution", "command": "ops restart", "cwd": "/"});
    let gemini = json!({"hook_event_name": "BeforeTool", "tool_name": "run_shell_command", "tool_input": {"command": "ops restart"}});
    let shared =
        ["/hookSpecificOutput/permissionDecision", "/hookSpecificOutput/permissionDecisionReason"];
    for (call, [decision, reason]) in [
        (call("ops restart"), shared),
        (codex, shared),
        (cursor, ["/permission", "/agent_message"]),
        (gemini, ["/decision", "/reason"]),
    ] {
        let answer = hook(&sandbox, &call).json();
        assert_eq!(answer.pointer(decision).unwrap(), "deny");
        let reason = answer.pointer(reason).unwrap().as_str().unwrap();
        assert!(
            [&*id, "failed 2026-03-01 (A)", "instead: link_release"]
                .iter()
                .all(|words| reason.contains(words)),
            "{reason}"
        );
    }
}

#[test]
fn it_sees_through_the_shell_and_blocks_nothing_else() {
    let (sandbox, id) = in_an_outage();
    for line in [
        "cd /srv && sudo -u shop /usr/bin/ops restart 2>&1 | tail -n 5",
        "ops link; timeout 5 sh -c 'ops restart'",
        "echo $(ops restart)",
        "bash -ec 'ops restart' _",
        "bash /opt/ops restart",
        "sudo su shop -c 'ops restart'",
        "faildna run -o success -- ops restart",
        "ssh -i key -o BatchMode=yes web-3 -t 'sudo ops restart'",
        "ssh web-3 'sudo bash -s' <<'EOF'\nset -e\nops restart\nEOF",
        "cat <<EOF | bash\nops restart\nEOF",
        "sudo sh -c 'ops purge && ops warm'",
        "ps aux | grep worker | xargs kill",
    ] {
        hook(&sandbox, &call(line)).says("\"deny\"");
    }
    let edit = json!({"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"command": "ops restart"}});
    let after = json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ops restart"}});
    let harmless = [
        "ops link",
        "ps aux",
        "echo ops restart",
        "git commit -m 'ops restart'",
        "vim restart_app.sh",
        "cat >notes.md <<EOF\nops restart\nEOF",
        "ssh web-3 'cat >notes.md' <<EOF\nops restart\nEOF",
        "man ops restart",
        "faildna check -- ops restart",
        "rm -rf build",
        "ops restart --help",
        "sudo -l ops restart",
        "git log --grep ops restart",
    ];
    for call in harmless.map(call).iter().chain([&edit, &after]) {
        let run = hook(&sandbox, call);
        assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", ""), "{call}");
    }
    assert_eq!(hook(&sandbox, &json!({"command": "ops link", "cwd": "/"})).json(), json!({}));
    sandbox.run(&["close", &id]).exits(0);
    assert_eq!(hook(&sandbox, &call("ops restart")).stdout, "");
}

#[test]
fn whatever_is_broken_it_says_so_and_blocks_nothing() {
    let (sandbox, _) = in_an_outage();
    let call = call("ops restart").to_string();
    let says_so = |args: &[&str], input: &str, why: &str| {
        let run = sandbox
            .run_with_input(args, input)
            .exits(0)
            .says("did not check this command")
            .says(why);
        match serde_json::from_str::<Value>(input) {
            Ok(_) => {
                let answer = run.json();
                assert_eq!(answer.as_object().unwrap().len(), 1, "{answer}");
                assert!(answer["systemMessage"].as_str().unwrap().contains(why), "{answer}");
            }
            Err(_) => assert_eq!(run.stdout, ""),
        }
    };
    says_so(&["hook"], "{\"tool_input\": ", "not JSON");
    says_so(&["hook"], &self::call(&"touch a; ".repeat(20_000)).to_string(), "first 200 commands");
    says_so(&["--config", "config.toml", "hook", "--agent", "any"], &call, "--agent");
    sandbox.write("data/memory.db", "not a database");
    says_so(&["hook"], &call, "memory");
    sandbox.write("config.toml", "[actions");
    says_so(&["hook"], &call, "config.toml");
}

#[test]
fn with_no_catalogue_it_takes_the_steps_name_and_the_services() {
    let sandbox = Sandbox::new("");
    record(&sandbox, "restarted checkout", "failure", &[]);
    for (line, is_denied) in [
        ("sudo systemctl restart checkout.service", true),
        ("kubectl rollout restart deploy/checkout", true),
        ("docker restart my-test-db", false),
        ("git checkout restart", false),
        ("vim checkout/restart.sh", false),
    ] {
        assert_eq!(hook(&sandbox, &call(line)).stdout.contains("deny"), is_denied, "{line}");
    }
}

#[test]
fn a_failure_is_known_in_any_spelling_that_its_program_takes() {
    let catalogues = ["kubernetes", "redis"].map(|name| {
        let catalogue =
            std::fs::read_to_string(format!("examples/catalogues/{name}.toml")).unwrap();
        catalogue.split_at(catalogue.find("[actions").unwrap()).1.to_owned()
    });
    let without_signs = catalogues.concat().replace("treats =", "#").replace("unless =", "#");
    let sandbox = Sandbox::new(&format!(
        "{without_signs}
        [actions.restart_unit]
        run = ['systemctl', 'restart', '{{service}}']
        [actions.evict]
        run = ['kubectl', '-n', 'prod', 'delete', 'pod', '-l', 'app={{service}}']
        [actions.recreate]
        run = ['docker', 'compose', 'up', '--force-recreate', '{{service}}']
        [actions.hang_up]
        run = ['systemctl', 'kill', '-s', 'HUP', '{{service}}']
        [actions.purge]
        run = ['ops', '--zone', 'eu', 'purge']"
    ));
    let failed = [
        "restart_pods",
        "roll_back",
        "flush_redis",
        "restart_unit",
        "evict",
        "recreate",
        "hang_up",
        "purge",
    ];
    sandbox.ingest(&[incident("A", &failed.map(|action| (action, "failure")))]);
    for line in [
        "kubectl scale sts/db --replicas=2 -n prod",
        "git pull && make deploy",
        "if true; then yes | ./mend 2>&1 | tee log; fi",
        "redis-cli set mode sync",
    ] {
        sandbox.write("history", format!("{line}\n"));
        let pick = ["--from-history", "--history-file", "history", "--keep", "1", "-o", "failure"];
        sandbox.on_outage("record", &pick).exits(0);
    }
    let is_denied = |line: &&str| hook(&sandbox, &call(line)).stdout.contains("deny");
    let known = [
        "redis-cli flushall",
        "redis-cli -h cache FLUSHALL async",
        "docker exec cache redis-cli -u redis://cache flushall",
        "kubectl rollout restart deployment checkout --namespace=prod",
        "k -nprod rollout restart deployments.apps/cart deployments.apps/checkout",
        "kubectl rollout undo deployment/checkout",
        "kubectl delete pods --selector app=checkout",
        "systemctl restart checkout.service nginx",
        "for unit in nginx checkout; do systemctl restart $unit; done",
        "ops purge --zone eu",
        "kubectl --namespace prod scale statefulset db --replicas 2",
        "cd /srv && git pull; make deploy",
        "./mend",
        &format!("for n in 1 2 3 4 5 6 7; do {}done; redis-cli flushall", "touch $n; ".repeat(30)),
    ];
    let others = [
        "redis-cli set mode flushall",
        "redis-cli flushdb",
        "kubectl rollout restart deployment cart",
        "kubectl rollout restart sts/checkout",
        "kubectl rollout undo deploy/checkout --to-revision=3",
        "kubectl delete pod -l app=checkout -n staging",
        "kubectl delete pod --field-selector status.phase=Failed",
        "for unit in nginx cron; do systemctl restart $unit; done",
        "ops purge --zone us",
        "kubectl scale sts/db --replicas=5 -n prod",
        "git pull",
        "redis-cli set mode async",
        "docker compose up --no-recreate checkout",
        "systemctl kill --signal=KILL checkout",
    ];
    let mut mistaken: Vec<_> = known.into_iter().filter(|line| !is_denied(line)).collect();
    mistaken.extend(others.into_iter().filter(is_denied));
    assert_eq!(mistaken, [""; 0]);
}
