//! A million pages over a few thousand wordings: does the cost follow the wordings?

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
};

use serde_json::Value;

use crate::{
    Options, Result,
    history::{self, Report},
    measure::{Samples, at_most, row, run_timed, run_watched, timed},
    stores::{self, Memory},
};

const MOST_MIB: f64 = 150.0;

/// Imported and embedded for real.
fn memory(name: &str, size: usize, record: fn(usize) -> Value) -> Result<Memory> {
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("speed/{name}-{size}"));
    let memory = Memory::at(dir, size);
    let imported = memory.milestone("imported");
    if !imported.is_reached() {
        drop(fs::remove_dir_all(&memory.dir));
        fs::create_dir_all(&memory.dir)?;
        fs::write(memory.dir.join("config.toml"), stores::config())?;
        let mut file = BufWriter::new(File::create(memory.host.path("pages.jsonl"))?);
        (0..size).try_for_each(|number| writeln!(file, "{}", record(number)))?;
        file.flush()?;
        let mut ingest = memory.host.command(&["ingest", "pages.jsonl", "--json"]);
        let ((run, peak), seconds) = timed(|| run_watched(&mut ingest));
        let summary = run.exits(0).json();
        assert_eq!(summary["new"], size);
        let (texts, bytes) =
            (&summary["embedded"], fs::metadata(memory.dir.join("memory.db"))?.len());
        println!(
            "{size} {name}: imported in {seconds:.0} s and {peak:.0} MiB; {texts} vectors; {} MiB on disk",
            bytes >> 20
        );
        imported.reach()?;
    }
    Ok(memory)
}

pub fn many(options: &Options) -> Result<Memory> {
    memory("pages", options.pages, history::page)
}

/// With a page's pod, but not its aside, which only some of the wordings share.
pub fn hot_query(round: usize) -> Report {
    let mut report = Report::of_page(history::hot_page(round));
    let (text, seen) = (&report.symptoms, report.symptoms.find(". Seen").unwrap());
    let region = text.match_indices(" in ").find(|(at, _)| *at > seen).unwrap().0;
    report.symptoms.truncate(region);
    report
}

pub fn run(options: &Options) -> Result {
    println!();
    let (one, many) = (memory("pages", 1, history::page)?, many(options)?);
    let ordinary = |round: usize| Report::of_page(round + 1);
    let cases = [
        ("one incident", &one, hot_query as fn(_) -> _),
        ("an ordinary problem", &many, ordinary),
        ("the hot problem", &many, hot_query),
    ];
    let mut figures = <[[Samples; 3]; 3]>::default();
    for round in 0..options.rounds {
        for ((_, memory, query), [milliseconds, peak, same]) in cases.iter().zip(&mut figures) {
            let mut recall = stores::recall(&memory.host, &query(round));
            peak.push(run_watched(&mut recall).1);
            let (run, seconds) = run_timed(&mut recall);
            stores::whole_answer(&run);
            milliseconds.push(seconds * 1000.0);
            same.push(times_seen(memory, &query(round)));
        }
    }
    row(&format!("cold recall over {} pages", many.size), &["ms", "peak MiB", "same problem"]);
    for ((label, ..), [milliseconds, peak, same]) in cases.iter().zip(&figures) {
        row(label, &[&milliseconds.spread(), &format!("{:.0}", peak.most()), &same.spread()]);
    }
    let [[least, ..], _, [hot, peak, same]] = &figures;
    assert!(same.median() > 0.04 * many.size as f64, "the hot queries miss most of their problem");
    at_most("the hot problem over one incident", hot.median() / least.median(), 3.0);
    at_most("its peak MiB", peak.most(), MOST_MIB);
    for args in [
        &["list", "--limit", "50"][..],
        &["list", "--limit", "50", "--service", &hot_query(0).service],
    ] {
        watch(&args.join(" "), &mut many.host.command(args));
    }
    Ok(())
}

/// As the screen counts them.
fn times_seen(memory: &Memory, query: &Report) -> f64 {
    let screen =
        memory.host.run(&["decide", &query.symptoms, "-s", &query.service, "--dry-run"]).stdout;
    let count =
        screen.split_once("seen ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    count.unwrap_or(if screen.contains("seen once") { 1.0 } else { 0.0 })
}

/// Each command that goes through the whole memory.
pub fn whole(options: &Options) -> Result {
    let many = many(options)?;
    println!();
    for args in [&["list"][..], &["export"], &["confirm", "--list"], &["doctor"], &["reindex"]] {
        watch(&args.join(" "), &mut many.host.command(args));
    }
    Ok(())
}

pub fn backtest(options: &Options) -> Result {
    println!();
    let mut seconds = Vec::new();
    for size in [options.medium, options.large] {
        let memory = memory("recurrences", size, history::recurrence)?;
        seconds
            .push(watch(&format!("backtest of {size}"), &mut memory.host.command(&["backtest"])));
    }
    let growth = options.large as f64 / options.medium as f64;
    at_most("time an incident, large over medium", seconds[1] / seconds[0] / growth, 1.25);
    at_most("seconds for 100,000", seconds[1] * 1e5 / options.large as f64, 60.0);
    Ok(())
}

/// Returns its seconds.
fn watch(label: &str, command: &mut Command) -> f64 {
    let ((run, peak), seconds) = timed(|| run_watched(command.stdout(Stdio::null())));
    run.exits(0);
    row(label, &[&format!("{seconds:.2} s"), &format!("{peak:.0} MiB")]);
    if !label.starts_with("backtest") {
        at_most("peak MiB", peak, MOST_MIB);
    }
    seconds
}
