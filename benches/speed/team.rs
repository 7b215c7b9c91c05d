//! The search in pgvector: does it miss a failure that brute force finds, and how long does it take?

use std::{collections::BTreeSet, fs, thread};

use faildna::{
    domain::Incident,
    matching::{Query, Relation, Thresholds},
};

use crate::{
    Options, Result,
    history::Report,
    measure::{Samples, at_most, cores, row, run_timed},
    stores::{self, Memory},
    support::{Sandbox, postgres},
    vectors,
};

pub fn run(options: &Options) -> Result {
    let memory = Memory::filled(options.large)?;
    let server = postgres::Server::start(&[])?;
    let url = server.url();
    let new_host = || postgres::member(&url, &stores::config());
    let veteran = new_host();
    let upload_seconds = upload(&memory, &veteran)?;
    // Autovacuum would otherwise do this in the middle of the timed runs.
    postgres::sql(&url, "VACUUM ANALYZE")?;

    let mut failures = memory.incidents()?;
    failures.retain(|(incident, _)| incident.attempts.iter().any(|one| one.outcome.is_failure()));
    let thresholds = Thresholds::local();
    let (mut expected, mut missed) = (0, Vec::new());
    let mut measure = |queries: Vec<Report>| {
        let mut milliseconds = <[Samples; 2]>::default();
        for query in queries {
            let binding = brute_force(&query, &failures, &thresholds);
            let found = BTreeSet::from_iter(stores::same_problem(&new_host(), &query));
            expected += binding.len();
            missed.extend((&binding - &found).iter().map(|id| format!("{id}: {}", query.symptoms)));
            for (samples, host) in milliseconds.iter_mut().zip([&new_host(), &veteran]) {
                let (run, seconds) = run_timed(&mut stores::recall(host, &query));
                assert_eq!(stores::whole_answer(&run)["store"]["kind"], "team");
                samples.push(seconds * 1000.0);
            }
        }
        milliseconds
    };
    let [empty, full] = measure((0..options.queries).map(Report::query).collect());
    let [hot_empty, hot_full] = measure(vec![Report::hot_query()]);

    println!();
    row(&format!("cold recall in pgvector, {}, ms", memory.size), &["empty mirror", "full mirror"]);
    row(
        &format!("{} queries, median (range)", options.queries),
        &[&empty.spread(), &full.spread()],
    );
    let hot = [hot_empty, hot_full].map(|samples| format!("{:.0}", samples.median()));
    row("hot query, one run", &[&hot[0], &hot[1]]);
    at_most("ms with an empty mirror", empty.median(), 500.0);
    at_most("ms with a full mirror", full.median(), 500.0);
    println!("`sync --personal` took {upload_seconds:.0} s.");
    println!(
        "Of {expected} failed incidents that brute force calls same, {} missed.",
        missed.len()
    );
    vectors::disclose();
    assert!(expected > 0, "brute force found no failure, so nothing was checked");
    assert!(missed.is_empty(), "missed from an empty mirror: {missed:#?}");
    Ok(())
}

/// Returns its seconds. It leaves `host` with a full mirror.
pub fn upload(memory: &Memory, host: &Sandbox) -> Result<f64> {
    fs::create_dir_all(host.path("data"))?;
    fs::copy(memory.dir.join("memory.db"), host.path("data/memory.db"))?;
    host.run(&["init"]).exits(0);
    let (synced, seconds) = run_timed(&mut host.command(&["sync", "--personal", "--json"]));
    assert_eq!(synced.exits(0).json()["store"]["complete"], true);
    Ok(seconds)
}

/// The ids of those that are the same problem, with no store to nominate them.
fn brute_force(
    report: &Report,
    incidents: &[(Incident, Vec<u8>)],
    thresholds: &Thresholds,
) -> BTreeSet<String> {
    let query = Query::new(&report.symptoms, "");
    let vector = vectors::real(query.passage());
    let id_if_same = |(incident, stored): &(Incident, Vec<u8>)| {
        let compared = query.compare(&incident.description(), &[vector.cosine(stored)], thresholds);
        (compared.relation == Relation::Same).then(|| incident.id.clone())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = incidents
            .chunks(incidents.len().div_ceil(cores()).max(1))
            .map(|share| scope.spawn(|| share.iter().filter_map(id_if_same).collect::<Vec<_>>()))
            .collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}
