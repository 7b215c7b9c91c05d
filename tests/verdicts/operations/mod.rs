//! Two hosts of a team do anything that the commands allow, with and without a network. A
//! confirmed failure is never offered again unless it is retracted, and every front end agrees.
//!
//! `PROPTEST_CASES` asks for more cases than the usual few.

mod steps;
mod world;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value, json};

use self::world::{ACTIONS, Host, PROBLEMS, SERVICES, World};
use crate::{
    mcp, need,
    serve::server::Server,
    support::{postgres, tools},
    team::Team,
};

#[test]
fn a_confirmed_failure_stands_until_it_is_retracted() {
    let team = Team::at(need!(postgres::database()));
    need!(tools::python("mcp", &["mcp"]));
    let cases = std::env::var("PROPTEST_CASES").map_or(3, |cases| cases.parse().unwrap());
    let config =
        Config { cases, max_shrink_iters: 0, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let holds = |steps: Vec<_>| {
        let mut world = World::new(&team);
        for (host, step) in &steps {
            world.play(*host, step);
        }
        for host in world.synced() {
            world.assert_all_failures_stand(host);
        }
        world.assert_all_failures_stand(&world.restored_from_export());
        assert_front_ends_agree(&world.synced()[0]);
        Ok(())
    };
    runner.run(&steps::any(), holds).unwrap();
}

fn assert_front_ends_agree(host: &Host) {
    let (sandbox, mut requests, mut answers) = (&host.sandbox, Vec::new(), Vec::new());
    let server = Server::start(sandbox);
    let gist = |report: &Value| json!([report["verdict"], report["offered"], report["allowed"]]);
    for (symptoms, service) in
        PROBLEMS.iter().flat_map(|one| SERVICES.map(|service| (one, service)))
    {
        let ask = |args: &[&str]| {
            sandbox.run(&[&args[..1], &[symptoms, "-s", service, "--json"], &args[1..]].concat())
        };
        for action in 0..ACTIONS.len() {
            let name = host.name_of(action);
            let check = ask(&["check", "-a", &name, "--allow", "review,untried"]);
            let request = json!({"symptoms": symptoms, "service": service, "action": name, "allow": ["review", "untried"]});
            assert_eq!(gist(&server.post("/v1/check", &request).ok()), gist(&check.json()));
            sandbox.write("step.sh", format!("#!/bin/sh\ntouch ran-{action}\n"));
            for other in [
                ask(&[
                    "check",
                    "--allow",
                    "review,untried",
                    "--",
                    "touch",
                    &format!("ran-{action}"),
                ]),
                ask(&["check", "--allow", "review", "--runbook", "step.sh"]),
                ask(&["decide", "--yes", "--dry-run", "-a", &name, "--allow", "review,untried"]),
            ] {
                assert_eq!(other.code == 0, check.code == 0, "{}\n{}", other.stdout, check.stdout);
                assert_eq!(other.code == 3, check.code == 3, "{}\n{}", other.stdout, check.stdout);
            }
            requests.push(json!(["check", request]));
            answers.push(gist(&check.json()));
        }
    }
    let transcript = mcp::session(sandbox, "auto", &requests.into()).unwrap();
    let results = transcript["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|one| gist(&one["structuredContent"])).collect::<Vec<_>>(),
        answers
    );
}
