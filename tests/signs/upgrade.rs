//! A team in which one host still runs release 0.1, built from the history of this repository.

use std::{path::PathBuf, process::Command};

use serde_json::json;

use super::{CONFIG, measured, set_signs};
use crate::support::{Run, SYMPTOMS, postgres, tools};

const RELEASE: &str = "170d5b9";
const OLD_CONFIG: &str = "database.timeout = '90s'\n[environment]\npostgres = '16'\n[actions.restart_app]\n[actions.flush_redis]\n[actions.poke]";

pub fn old_binary() -> PathBuf {
    let build = |folder: &std::path::Path| {
        let script = r#"mkdir -p "$1" && git archive "$0" | tar -xC "$1" && cd "$1" && cargo build --locked --target-dir target && mv target/debug/faildna . && rm -r target"#;
        tools::run(
            Command::new("sh")
                .args(["-c", script, RELEASE])
                .arg(folder)
                .current_dir(env!("CARGO_MANIFEST_DIR")),
        )
        .map(drop)
    };
    tools::installed(&format!("faildna-{RELEASE}"), build).unwrap().join("faildna")
}

#[test]
#[ignore = "it builds release 0.1"]
fn an_old_client_sees_every_failure_grants_no_use_and_is_told_to_upgrade() {
    let (binary, url) = (old_binary(), postgres::team().unwrap());
    let new = postgres::member(&url, &format!("database.timeout = '90s'\n{CONFIG}"));
    let [synced, stranger] = [(); 2].map(|()| postgres::member(&url, OLD_CONFIG));
    let old = |host: &crate::support::Sandbox, args: &[&str]| {
        Run::from(
            host.program(&binary)
                .args(args)
                .args([SYMPTOMS, "-s", "checkout", "--json"])
                .output()
                .unwrap(),
        )
    };
    let verdicts =
        |run: &Run| ["restart_app", "flush_redis", "poke"].map(|action| run.verdict(action));

    // Until a team measures anything, the old client is as good as ever.
    new.ingest(&[crate::support::incident("A", &[("poke", "success")])]);
    assert_eq!(verdicts(&old(&synced, &["recall"])), ["untried", "untried", "use"]);

    new.ingest(&[measured("B", "nyn", &[("flush_redis", "success")])]);
    let id = new
        .on_outage("record", &["-a", "restart_app", "-o", "failure", "--sign", "down=no"])
        .json()["incident"]
        .clone();
    new.run(&["close", id.as_str().unwrap(), "--cause", "redis full"]).exits(0);
    for host in [&synced, &stranger] {
        let recall = old(host, &["recall"]).says("upgrade");
        assert_eq!(verdicts(&recall), ["avoid", "review", "review"]);
        old(host, &["decide", "--yes"]).exits(4);
    }

    old(&synced, &["record", "-a", "poke", "-o", "failure"]).exits(0);
    set_signs(&new, "ynn");
    assert_eq!(verdicts(&new.on_outage("recall", &[])), ["untried", "held", "avoid"]);

    synced.write("config.toml", new.read("config.toml"));
    set_signs(&synced, "ynn");
    let upgraded = synced.on_outage("recall", &[]);
    assert_eq!(
        (verdicts(&upgraded), upgraded.json()["degraded"].clone()),
        (["untried", "held", "avoid"].map(String::from), json!([]))
    );
}
