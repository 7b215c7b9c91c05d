//! Pairs of symptoms: a fix worked on the first, and the second is asked about.

use super::Sandbox;

pub const TUNING: &str = include_str!("../fixtures/pairs/tuning.txt");

pub struct Pair {
    pub is_repeat: bool,
    pub then: &'static str,
    pub now: &'static str,
}

pub fn parse(file: &'static str) -> Vec<Pair> {
    let pair = |line: &'static str| match line.split(" | ").collect::<Vec<_>>()[..] {
        [label @ ("repeat" | "different"), then, now] => {
            Pair { is_repeat: label == "repeat", then, now }
        }
        _ => panic!("not a pair: {line}"),
    };
    file.lines().filter(|line| !line.starts_with('#')).map(pair).collect()
}

/// Whether the fix is `use` today, for each pair. Each has a service of its own in one memory.
pub fn earn_use(binary: &str, pairs: &[Pair]) -> Vec<bool> {
    let sandbox = Sandbox::new("[environment]\nzone = 'a'\n[actions.fix]\nrun = ['true']");
    let faildna =
        |args: &[&str]| super::Run::from(sandbox.program(binary).args(args).output().unwrap());
    let record = |(at, pair): (usize, &Pair)| {
        let record = serde_json::json!({
            "id": format!("P-{at}"), "service": format!("s{at}"), "symptoms": pair.then,
            "environment": {"zone": "a"}, "attempts": [{"action": "fix", "outcome": "success"}],
        });
        format!("{record}\n")
    };
    sandbox.write("past.jsonl", pairs.iter().enumerate().map(record).collect::<String>());
    faildna(&["ingest", "past.jsonl"]).exits(0);
    let check = |(at, pair): (usize, &Pair)| {
        let run = faildna(&["check", pair.now, "-s", &format!("s{at}"), "-a", "fix", "--json"]);
        assert_eq!(run.json()["degraded"], serde_json::json!([]));
        run.verdict("fix") == "use"
    };
    pairs.iter().enumerate().map(check).collect()
}
