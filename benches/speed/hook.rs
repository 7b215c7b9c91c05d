//! What `hook` adds to each command of a coding agent.

use serde_json::json;

use crate::{
    Options, Result,
    measure::{self, Samples},
    support::{Sandbox, incident},
};

const INCIDENTS: usize = 10_000;

pub fn run(options: &Options) -> Result {
    let host = Sandbox::new("[actions.restart]\nrun = ['systemctl', 'restart', 'checkout']\n");
    let record =
        |number| format!("{}\n", incident(&format!("INC-{number}"), &[("rollback", "success")]));
    let past = (0..INCIDENTS).map(|number| {
        record(number).replace("checkout returns", &format!("job{} gives", number % 500))
    });
    host.run_with_input(&["ingest", "-", "--no-embed"], past.collect::<String>()).exits(0);
    let call =
        json!({"tool_name": "Bash", "tool_input": {"command": "sudo systemctl restart checkout"}});
    let median = |is_denied: bool| {
        let mut samples = Samples::default();
        for _ in 0..options.rounds {
            let (run, seconds) =
                measure::timed(|| host.run_with_input(&["hook"], call.to_string()));
            assert_eq!((run.stdout.contains("deny"), run.stderr.as_str()), (is_denied, ""));
            samples.push(seconds * 1000.0);
        }
        samples.median()
    };
    println!("\nhook over {INCIDENTS} incidents, none of them open: {:.1} ms", median(false));
    host.run(&["record", "the mail queue is stuck", "-a", "restart", "-o", "failure"]).exits(0);
    println!("with one open, and a denial: {:.0} ms", median(true));
    Ok(())
}
