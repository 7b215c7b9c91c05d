//! What `hook` adds to each command of a coding agent.

use serde_json::json;

use crate::{
    Options, Result,
    measure::{self, Samples},
    support::{Sandbox, incident, postgres},
};

const INCIDENTS: usize = 10_000;
const CONFIG: &str = "[actions.restart]\nrun = ['systemctl', 'restart', 'checkout']\n";

pub fn run(options: &Options) -> Result {
    time_on(&Sandbox::new(CONFIG), "a personal memory", options);
    time_on(&postgres::member(&postgres::team()?, CONFIG), "a team's memory", options);
    Ok(())
}

fn time_on(host: &Sandbox, memory: &str, options: &Options) {
    let record =
        |number| format!("{}\n", incident(&format!("INC-{number}"), &[("rollback", "success")]));
    let past = (0..INCIDENTS).map(|number| {
        record(number).replace("checkout returns", &format!("job{} gives", number % 500))
    });
    host.run_with_input(&["ingest", "-", "--no-embed"], past.collect::<String>()).exits(0);
    let median = |command: &str, is_denied: bool| {
        let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
        let mut samples = Samples::default();
        for _ in 0..options.rounds {
            let (run, seconds) =
                measure::timed(|| host.run_with_input(&["hook"], call.to_string()));
            assert_eq!((run.stdout.contains("deny"), run.stderr.as_str()), (is_denied, ""));
            samples.push(seconds * 1000.0);
        }
        samples.median()
    };
    let restart = "sudo systemctl restart checkout";
    println!("\nhook on {memory} of {INCIDENTS} incidents");
    println!("a command that only reads: {:.1} ms", median("ls -l", false));
    println!("any other, with no open incident: {:.1} ms", median(restart, false));
    host.run(&["record", "the mail queue is stuck", "-a", "restart", "-o", "failure"]).exits(0);
    println!("with one open, and a denial: {:.0} ms", median(restart, true));
}
