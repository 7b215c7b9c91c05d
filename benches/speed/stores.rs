//! Personal memories of the generated history, kept between runs.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use faildna::{
    domain::{Incident, digest},
    embed::Embedder,
    matching::INDEX_VERSION,
    provider::Patience,
    repeats::SUMMARY_VERSION,
    store::{Access, Embedded, Store, Text},
};
use serde_json::Value;

use crate::{
    Result,
    history::{self, ACTIONS, Report},
    support::{Run, Sandbox, all_incidents, block_on},
    vectors,
};

const VECTORS_A_COMMIT: usize = 4_096;

pub fn config() -> String {
    let action = |name| format!("[actions.{name}]\ndescription = \"{name}\"\nrun = [\"true\"]\n");
    "[environment]\ncluster = \"prod\"\npostgres = \"16\"\n".to_owned()
        + &ACTIONS.map(action).concat()
}

/// Changes with whatever would make a kept store differ from a new one.
fn edition() -> String {
    digest(&[
        include_str!("history.rs"),
        include_str!("vectors.rs"),
        include_str!("words.txt"),
        include_str!("../../crates/core/migrations/sqlite/0002_wordings.sql"),
        &format!("{INDEX_VERSION}.{SUMMARY_VERSION}"),
    ])
}

/// A folder's note that a step of filling it was finished.
pub struct Milestone(pub PathBuf);

impl Milestone {
    pub fn is_reached(&self) -> bool {
        fs::read_to_string(&self.0).is_ok_and(|written| written == edition())
    }

    pub fn reach(&self) -> Result {
        Ok(fs::write(&self.0, edition())?)
    }
}

pub struct Memory {
    pub size: usize,
    pub dir: PathBuf,
    pub host: Sandbox,
}

impl Memory {
    pub fn kept(size: usize) -> Self {
        Self::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("speed/{size}")), size)
    }

    pub fn at(dir: PathBuf, size: usize) -> Self {
        let mut host = Sandbox::new(&config());
        host.set("FAILDNA_DATA_DIR", dir.display());
        Self { size, dir, host }
    }

    /// With every incident and its vector.
    pub fn filled(size: usize) -> Result<Self> {
        let memory = Self::kept(size);
        if !memory.milestone("imported").is_reached() {
            memory.import(|command| (command.output().unwrap().into(), ()))?;
        }
        let embedded = memory.milestone("embedded");
        if !embedded.is_reached() {
            block_on(memory.compose_vectors())?;
            embedded.reach()?;
        }
        Ok(memory)
    }

    pub fn milestone(&self, name: &str) -> Milestone {
        Milestone(self.dir.join(name))
    }

    /// Empties the memory, and has `run` run the import without embedding.
    pub fn import<T>(&self, run: impl FnOnce(&mut Command) -> (Run, T)) -> Result<T> {
        drop(fs::remove_dir_all(&self.dir));
        fs::create_dir_all(&self.dir)?;
        fs::write(self.dir.join("config.toml"), config())?;
        let lines: String = (0..self.size).map(|n| format!("{}\n", history::record(n))).collect();
        self.host.write("history.jsonl", lines);
        let (ran, measured) =
            run(&mut self.host.command(&["ingest", "history.jsonl", "--no-embed", "--json"]));
        assert_eq!(ran.exits(0).json()["new"], self.size);
        self.milestone("imported").reach()?;
        Ok(measured)
    }

    async fn open(&self, access: Access) -> Result<(Store, String)> {
        let config = self.host.config();
        let space = Embedder::new(&config.embedding).space(Patience::Brief).await?;
        Ok((Store::open(&config, access, space.name.clone()).await?, space.key()))
    }

    /// As they are stored, each with the bytes of its vectors.
    pub fn incidents(&self) -> Result<Vec<(Incident, Vec<u8>)>> {
        block_on(async {
            let (store, space) = self.open(Access::Read).await?;
            let incidents = all_incidents(&store).await;
            let ids: Vec<_> = incidents.iter().map(|one| Text::of(&one.description()).id).collect();
            let vectors =
                store.vectors(&space, &ids.iter().map(String::as_str).collect::<Vec<_>>()).await?;
            store.close().await;
            Ok(incidents.into_iter().zip(ids.iter().map(|id| vectors[id].clone())).collect())
        })
    }

    async fn compose_vectors(&self) -> Result {
        let (store, space) = self.open(Access::Write).await?;
        let mut incidents = all_incidents(&store).await;
        incidents.sort_by_key(|incident| incident.started_at);
        let embedded = |incident: &Incident| {
            let text = Text::of(&incident.description());
            assert_eq!(text.passages.len(), 1, "one vector stands for {}", incident.id);
            let data = vectors::composed(history::number_of(&incident.id)).to_bytes();
            Embedded { text: text.id, space: space.clone(), data }
        };
        for batch in incidents.chunks(VECTORS_A_COMMIT) {
            store.save_vectors(&batch.iter().map(embedded).collect::<Vec<_>>()).await?;
        }
        store.close().await;
        Ok(())
    }
}

pub fn recall(host: &Sandbox, query: &Report) -> Command {
    host.command(&["recall", &query.symptoms, "--service", &query.service, "--json"])
}

/// A fast answer counts only if it is a whole one.
pub fn whole_answer(run: &Run) -> Value {
    assert!(matches!(run.code, 0 | 5), "{run:?}");
    let answer = run.json();
    assert_eq!(answer["degraded"], serde_json::json!([]), "{}", answer["notes"]);
    answer
}

/// The ids of all the incidents that `recall` calls the same problem.
pub fn same_problem(host: &Sandbox, query: &Report) -> Vec<String> {
    let run = recall(host, query).args(["--limit", "1000000"]).output().unwrap().into();
    let answer = whole_answer(&run);
    let same = answer["matches"].as_array().unwrap().iter().filter(|one| one["match"] == "same");
    same.map(|one| one["id"].as_str().unwrap().to_owned()).collect()
}
