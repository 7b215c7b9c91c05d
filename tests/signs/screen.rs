//! The screen of `decide`, in a real terminal.

use serde_json::{Value, json};

use super::{CONFIG, measured, tonight};
use crate::support::{SYMPTOMS, Sandbox, incident, terminal::Terminal, with};

fn decide(sandbox: &Sandbox, args: &[&str]) -> Terminal {
    Terminal::start(sandbox, &[&["decide", SYMPTOMS, "-s", "checkout"], args].concat())
}

fn caused(cause: &str, record: Value) -> Value {
    with(record, json!({"cause": cause}))
}

#[test]
fn it_is_a_differential_diagnosis() {
    let sandbox = tonight(
        "ynn",
        &[
            caused("app crashed", measured("A", "ynn", &[("restart_app", "success")])),
            caused(
                "App crashed.",
                measured("B", "yny", &[("poke", "failure"), ("restart_app", "success")]),
            ),
            caused(
                "redis out of memory",
                measured("C", "nyn", &[("restart_app", "failure"), ("flush_redis", "success")]),
            ),
        ],
    );
    let alert = json!([{"labels": {"alertname": "Shop5xx", "service": "checkout"}, "annotations": {"summary": SYMPTOMS, "runbook_url": "https://wiki.example.com/5xx"}}]);
    let screen = sandbox
        .run_with_input(&["decide", "--alert", "-", "--dry-run"], alert.to_string())
        .exits(0)
        .stdout;
    insta::with_settings!({snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true, filters => [(r"held \d+d", "held DAYS")]}, {
        insta::assert_snapshot!("decide_by_cause", screen);
    });
}

#[test]
fn a_cause_names_its_fix_when_that_actions_row_is_under_another() {
    let sandbox = tonight(
        "yny",
        &[
            caused("app crashed", measured("A", "ynn", &[("poke", "success")])),
            caused("redis out of memory", measured("B", "nyn", &[("poke", "failure")])),
        ],
    );
    sandbox
        .run(&["decide", SYMPTOMS, "-s", "checkout", "--dry-run"])
        .says("noise was no fixed by poke");
}

#[test]
fn it_fits_24_lines_however_long_the_history_is() {
    let long =
        "with a very long story that goes on and on about what went wrong that night ".repeat(4);
    let tables = (0..40).map(|n| format!("[actions.step_{n}]\ndescription = {long:?}\nrun = ['echo', '{n}']\n[signs.a_sign_with_a_long_name_{n}]\nrun = ['sh', '-c', 'exit {}']\n", n % 3));
    let record = |n: usize| {
        let (action, typed) = (format!("step_{}", n % 40), format!("typed something {n}"));
        let outcome = ["failure", "success", "harmful", "temporary"][n % 4];
        caused(
            &format!("cause {n} {long}"),
            measured(&format!("P-{n}"), "ynn", &[(&action, outcome), (&typed, outcome)]),
        )
    };
    let sandbox = tonight("ynn", &[]);
    sandbox.write("config.toml", CONFIG.to_owned() + &tables.collect::<String>());
    sandbox.ingest(&(0..120).map(record).collect::<Vec<_>>());
    let mut terminal = decide(&sandbox, &[]);
    let screen = terminal.sees("[?] more").sees("\n> ").screen.clone();
    assert!(
        screen.lines().count() <= 24 && screen.contains("AVOID") && screen.contains("Next: "),
        "{screen}"
    );
    assert!(screen.lines().all(|line| line.trim_end().chars().count() <= 80), "{screen}");
    terminal
        .types("?")
        .sees("step_38")
        .sees("a_sign_with_a_long_name_8 is unknown")
        .answers("Run it?", "n")
        .exits(4);
}

#[test]
fn a_later_round_prints_only_what_changed() {
    let sandbox =
        tonight("yyn", &[caused("app crashed", measured("A", "???", &[("poke", "failure")]))]);
    let mut terminal = decide(&sandbox, &["-a", "flush_redis"]);
    terminal.answers("Run it?", "y").answers("How did it go?", "f").sees("Recorded").screen.clear();
    let round = terminal.sees("Run it?").screen.clone();
    for (words, is_shown) in [
        ("full no", true),
        ("flush_redis", true),
        ("Next: restart_app", true),
        ("down YES", false),
        ("poke", false),
        ("app crashed", false),
    ] {
        assert_eq!(round.contains(words), is_shown, "{words}\n{round}");
    }
    terminal.answers("[?]", "n").exits(6);
}

#[test]
fn an_avoided_action_is_picked_with_a_reason() {
    let sandbox = tonight("ynn", &[measured("A", "ynn", &[("restart_app", "failure")])]);
    let mut terminal = decide(&sandbox, &[]);
    terminal
        .answers("What now?", "p")
        .sees("nothing for it to treat")
        .sees("avoid    failed 2026-03-01 (A)")
        .answers("Which action?", "restart_app")
        .answers("Why is it different", "");
    terminal
        .answers("What now?", "p")
        .answers("Which action?", "restart_app")
        .answers("Why is it different", "a new build");
    terminal
        .answers("Run it?", "y")
        .answers("Retract 1 earlier failure", "n")
        .answers("What was the cause?", "")
        .exits(0);
    assert!(sandbox.export().iter().any(|one| one["attempts"][0]["override"] == "a new build"));
}

#[test]
fn a_commands_output_keeps_its_spacing() {
    let sandbox =
        Sandbox::new("[actions.list]\nrun = ['printf', '  NAME     READY\\n  web      0/1\\n']");
    let run = sandbox.on_outage("decide", &["--yes", "-a", "list", "--allow", "untried"]).exits(6);
    assert!(run.stderr.contains("  |   NAME     READY\n  |   web      0/1\n"), "{}", run.stderr);
}

#[test]
fn a_dry_run_on_a_terminal_keeps_its_verdicts_in_sight() {
    let sign =
        |n| format!("[signs.broken_{n}]\nrun = ['sh', '-c', 'seq 40 | xargs >&2; exit 2']\n");
    let name = |end| format!("restart_the_payment_gateway_workers_in_region_{end}");
    let action = |end| format!("[actions.{}]\nrun = ['true']\n", name(end));
    let signs: String = (0..10).map(sign).collect();
    let sandbox = Sandbox::new(&format!("{signs}{}{}", action("eu"), action("us")));
    sandbox.ingest(&[incident("A", &[(&name("eu"), "failure"), (&name("us"), "failure")])]);
    let screen = decide(&sandbox, &["-n"]).sees("and 9 more").exits(3);
    assert!(screen.lines().count() <= 24, "{screen}");
    assert!(screen.contains("region_eu") && screen.contains("region_us"), "{screen}");
}

#[test]
fn another_causes_fix_by_hand_names_the_sign_that_was_yes() {
    let sandbox = tonight("nyn", &[measured("A", "nny", &[("rang the vendor", "success")])]);
    (sandbox.run(&["decide", SYMPTOMS, "-s", "checkout", "-n"]))
        .says("2026-03-01) noise was yes")
        .says("worked 2026-03-01 (A); noise was yes, full was no");
}
