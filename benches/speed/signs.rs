//! What twenty slow signs add to a `recall`.

use crate::{
    Options, Result,
    measure::{self, Samples},
    support::{SYMPTOMS, Sandbox, incident},
};

pub fn run(options: &Options) -> Result {
    let signs: String =
        (0..20).map(|n| format!("[signs.s{n}]\nrun = ['sleep', '0.2']\n")).collect();
    let mut hosts = [("", 0), (signs.as_str(), 20)]
        .map(|(config, count)| (Sandbox::new(config), count, Samples::default()));
    for (host, ..) in &hosts {
        host.ingest(&[incident("A", &[("restart", "failure")])]);
    }
    for _ in 0..options.rounds {
        for (host, count, samples) in &mut hosts {
            let (run, seconds) =
                measure::run_timed(&mut host.command(&["recall", SYMPTOMS, "--json"]));
            let report = run.exits(0).json();
            assert_eq!(
                report["signs"]
                    .as_object()
                    .unwrap()
                    .values()
                    .filter(|value| **value == true)
                    .count(),
                *count
            );
            samples.push(seconds * 1000.0);
        }
    }
    let [without, with] = hosts.map(|(_, _, samples)| samples.median());
    println!(
        "\nrecall: {without:.0} ms; with twenty signs of 200 ms each: {with:.0} ms, {:.0} ms more",
        with - without
    );
    Ok(())
}
