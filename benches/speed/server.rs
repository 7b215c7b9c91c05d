//! What a million pages, and many hosts, cost one PostgreSQL server.

use std::fs;

use faildna::{
    domain::{Entry, Event, Incident, Key},
    store::{Access, Store},
};
use futures_util::future::join_all;

use crate::{
    Options, Result,
    history::Report,
    measure::{Samples, at_most, row, run_timed, timed},
    pages, stores,
    support::{Sandbox, block_on, postgres},
    team,
};

const HOSTS: usize = 32;
const WRITES_A_HOST: usize = 20;

/// The milliseconds of processor time that the server's ended connections have used.
fn used(server: &postgres::Server) -> Result<f64> {
    // A connection takes a moment to end.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let process = fs::read_to_string(server.dir.join("data/postmaster.pid"))?;
    let stat =
        fs::read_to_string(format!("/proc/{}/stat", process.lines().next().unwrap_or_default()))?;
    let ticks = stat.split(' ').skip(15).take(2).map(|ticks| ticks.parse::<f64>().unwrap_or(0.0));
    Ok(10.0 * ticks.sum::<f64>())
}

fn verdicts(answer: &serde_json::Value) -> Vec<String> {
    let actions = answer["actions"].as_array().unwrap().iter();
    actions.map(|one| format!("{} {} {}", one["name"], one["verdict"], one["offered"])).collect()
}

pub fn run(options: &Options) -> Result {
    let memory = pages::many(options)?;
    let server = postgres::Server::start(&[])?;
    let url = server.url();
    let new_host = || postgres::member(&url, &stores::config());
    let veteran = new_host();
    let upload_seconds = team::upload(&memory, &veteran)?;
    // Autovacuum would otherwise do this in the middle of the timed runs.
    postgres::sql(&url, "VACUUM ANALYZE")?;
    let size = postgres::sql(&url, "SELECT pg_size_pretty(pg_database_size(current_database()))")?;

    println!();
    row(&format!("cold recall in pgvector, {} pages", memory.size), &["ms", "server's ms"]);
    let ordinary = |round: usize| Report::of_page(round + 1);
    for (problem, query) in [("an ordinary", ordinary as fn(_) -> _), ("the hot", pages::hot_query)]
    {
        for mirror in ["empty", "full"] {
            let (mut milliseconds, before) = (Samples::default(), used(&server)?);
            for query in (0..options.rounds).map(query) {
                let newcomer = new_host();
                let host = if mirror == "empty" { &newcomer } else { &veteran };
                let (run, seconds) = run_timed(&mut stores::recall(host, &query));
                let (answer, alone) = (
                    stores::whole_answer(&run),
                    run_timed(&mut stores::recall(&memory.host, &query)).0,
                );
                assert_eq!(answer["store"]["kind"], "team");
                assert_eq!(verdicts(&answer), verdicts(&alone.json()));
                milliseconds.push(seconds * 1000.0);
            }
            let each = (used(&server)? - before) / options.rounds as f64;
            row(
                &format!("{problem} problem, {mirror} mirror"),
                &[&milliseconds.spread(), &format!("{each:.0}")],
            );
            at_most("ms", milliseconds.median(), 500.0);
        }
    }
    println!("`sync --personal` took {upload_seconds:.0} s, and the database is {}.", size[0]);
    write_together(&server)
}

/// In a database of their own, so that each mirror is full: it pulls every other host's writes.
fn write_together(server: &postgres::Server) -> Result {
    postgres::sql(&server.url(), "CREATE DATABASE busy")?;
    let url = format!("{}/busy", server.url().rsplit_once('/').unwrap().0);
    let hosts: Vec<_> =
        (0..HOSTS).map(|_| postgres::member(&url, "database.timeout = '60s'")).collect();
    hosts[0].run(&["init"]).exits(0);
    let write = async |(number, host): (usize, &Sandbox)| {
        let store = Store::open(&host.config(), Access::Write, String::new()).await.unwrap();
        for turn in 0..WRITES_A_HOST {
            let symptoms = Report::of_page(number * WRITES_A_HOST + turn).symptoms;
            let key = Key::of(&[&number.to_string(), &turn.to_string()]);
            let record = Box::new(Incident { id: key.short(), symptoms, ..Incident::default() });
            let entry = Entry::seal(&key, &Event::Incident { record, supersedes: [].into() }, "");
            store.append(&[entry.unwrap()]).await.unwrap();
        }
        store.close().await;
    };
    let (before, writes) = (used(server)?, HOSTS * WRITES_A_HOST);
    let (_, seconds) = timed(|| block_on(join_all(hosts.iter().enumerate().map(write))));
    assert_eq!(postgres::sql(&url, "SELECT count(*) FROM faildna.entries")?, [writes.to_string()]);
    let each = (used(server)? - before) / writes as f64;
    println!(
        "{HOSTS} hosts at once: {:.0} writes a second, each {each:.1} ms of the server's.",
        writes as f64 / seconds
    );
    Ok(())
}
