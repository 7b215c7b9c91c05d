//! A cold `recall` as the memory grows, beside cold Python scripts with Chroma and pgvector.

use std::{fs, path::PathBuf, process::Command};

use faildna::matching::Vector;
use serde_json::json;

use crate::{
    Options, Result,
    history::Report,
    measure::{Samples, at_least, at_most, row, run_timed, run_watched},
    python,
    stores::{self, Memory},
    support::{Run, postgres, tools},
    vectors,
};

#[derive(Default)]
struct Figures {
    milliseconds: Samples,
    peak: Samples,
    same: Samples,
}

impl Figures {
    /// Memory is watched in a run of its own, which also warms the page cache for the timed one.
    fn sample(&mut self, mut command: Command, check: impl Fn(Run)) {
        let (run, peak) = run_watched(&mut command);
        check(run);
        self.peak.push(peak);
        let (run, seconds) = run_timed(&mut command);
        check(run);
        self.milliseconds.push(seconds * 1000.0);
    }

    fn sample_recall(&mut self, memory: &Memory, query: &Report) {
        self.same.push(stores::same_problem(&memory.host, query).len() as f64);
        self.sample(stores::recall(&memory.host, query), |run| drop(stores::whole_answer(&run)));
    }

    fn print(&self, label: &str, same: &str) {
        row(label, &[&self.milliseconds.spread(), &format!("{:.0}", self.peak.most()), same]);
    }

    fn time_over(&self, other: &Self) -> f64 {
        self.milliseconds.median() / other.milliseconds.median()
    }
}

pub fn run(options: &Options) -> Result {
    let memories =
        [Memory::filled(1)?, Memory::filled(options.medium)?, Memory::filled(options.large)?];
    let [_, medium_memory, large_memory] = &memories;
    let collection = chroma_collection(medium_memory)?;
    let mut ordinary: [Figures; 3] = Default::default();
    let [mut hot, mut chroma, mut hnsw] = <[Figures; 3]>::default();
    let server = hnsw_server(medium_memory)?;
    for round in 0..options.rounds {
        let query = Report::query(round);
        for (figures, memory) in ordinary.iter_mut().zip(&memories) {
            figures.sample_recall(memory, &query);
        }
        hot.sample_recall(large_memory, &Report::hot_query());
        let mut script = python::script(&medium_memory.host, "chroma_recall.py")?;
        script.arg(&collection).arg(&query.symptoms);
        chroma.sample(script, |run| assert!(run.exits(0).json()[0]["id"].is_string()));
        let mut script = python::script(&medium_memory.host, "hnsw_recall.py")?;
        script.arg(server.url()).arg(&query.symptoms);
        hnsw.sample(script, |run| assert!(run.exits(0).json()[0]["id"].is_string()));
    }

    println!();
    row("cold recall, median (range)", &["ms", "peak MiB", "same problem"]);
    for (figures, memory) in ordinary.iter().zip(&memories) {
        figures.print(&format!("faildna, {}", memory.size), &figures.same.spread());
    }
    hot.print(&format!("faildna, {}, hot query", options.large), &hot.same.spread());
    chroma.print(&format!("Python, Chroma, onnxruntime, {}", options.medium), "");
    hnsw.print(&format!("Python, pgvector HNSW, onnxruntime, {}", options.medium), "");
    let [one, medium, large] = &ordinary;
    assert!(large.same.median() > 0.0, "the queries find nothing, so their times say nothing");
    at_most(&format!("{} over 1", options.medium), medium.time_over(one), 1.5);
    at_least("Chroma over faildna", chroma.time_over(medium), 15.0);
    at_least("pgvector with HNSW over faildna", hnsw.time_over(medium), 1.0);
    at_most(&format!("{} over 1", options.large), large.time_over(one), 3.0);
    at_most(&format!("peak MiB at {}", options.large), large.peak.most(), 150.0);
    vectors::disclose();
    println!("The stores are kept in {}", large_memory.dir.with_file_name("").display());
    Ok(())
}

/// A server with a plain table of the memory's texts and vectors, and an HNSW index.
fn hnsw_server(memory: &Memory) -> Result<postgres::Server> {
    let server = postgres::Server::start(&[])?;
    let rows = memory.incidents()?.into_iter().map(|(incident, bytes)| {
        let (text, vector) =
            (incident.symptoms.replace('\'', "''"), Vector::from_bytes(&bytes).to_f32());
        format!("('{}', '{text}', '{vector:?}')", incident.id)
    });
    let load = format!(
        "CREATE EXTENSION vector; CREATE TABLE incidents (id text, text text, embedding vector(384));
        INSERT INTO incidents VALUES {};
        CREATE INDEX ON incidents USING hnsw (embedding vector_cosine_ops); ANALYZE",
        rows.collect::<Vec<_>>().join(",")
    );
    postgres::sql(&server.url(), &load)?;
    Ok(server)
}

/// The folder of a Chroma database with the memory's texts and vectors.
fn chroma_collection(memory: &Memory) -> Result<PathBuf> {
    let (folder, loaded) = (memory.dir.join("chroma"), memory.milestone("copied-to-chroma"));
    if !loaded.is_reached() {
        drop(fs::remove_dir_all(&folder));
        let rows = memory.incidents()?.into_iter().map(|(incident, bytes)| {
            let vector = Vector::from_bytes(&bytes).to_f32();
            format!("{}\n", json!({"id": incident.id, "text": incident.symptoms, "vector": vector}))
        });
        let rows = memory.host.write("rows.jsonl", rows.collect::<String>());
        tools::run(python::script(&memory.host, "chroma_load.py")?.arg(&folder).arg(rows))?;
        loaded.reach()?;
    }
    Ok(folder)
}
