//! The team's memory, in a real PostgreSQL with pgvector.

mod connecting;
mod convergence;
mod large;
mod leases;
mod managed;
mod outage;
mod privacy;
mod recovery;
mod roles;
mod sharing;

use faildna::{
    domain::{Entry, Key},
    store::{Access, Store},
};
use serde_json::Value;

use crate::{
    gate::CATALOGUE,
    support::{Run, Sandbox, block_on, dashscope::DashScope, incident, postgres, proxy::Proxy},
};

/// A team database with its schema, and the provider that its members embed with.
pub struct Team {
    url: String,
    pub provider: DashScope,
}

impl Team {
    fn new() -> Result<Self, String> {
        let team = Self::at(postgres::database()?);
        team.member().run(&["init"]).exits(0);
        Ok(team)
    }

    /// Without a schema yet.
    pub fn at(url: String) -> Self {
        Self { url, provider: DashScope::start() }
    }

    /// It ends inside `[database]`. A busy machine must not pass for an outage.
    fn config(&self) -> String {
        format!("{CATALOGUE}\n{}\n[database]\ntimeout = \"90s\"\n", self.provider.cheap_embedding())
    }

    fn member(&self) -> Sandbox {
        self.member_at(&self.url)
    }

    fn member_at(&self, url: &str) -> Sandbox {
        let mut host = DashScope::host(&self.config());
        host.set("FAILDNA_DATABASE_URL", url);
        host
    }

    pub fn member_behind_proxy(&self) -> (Sandbox, Proxy) {
        let proxy = Proxy::to(&self.url);
        (self.member_at(&proxy.url), proxy)
    }

    #[track_caller]
    pub fn sql(&self, statements: &str) -> Vec<String> {
        postgres::sql(&self.url, statements).unwrap()
    }

    #[track_caller]
    fn count(&self, rows: &str) -> usize {
        self.sql(&format!("SELECT count(*) FROM {rows}"))[0].parse().unwrap()
    }

    /// Without the embedder's calibration, which is filed among them.
    #[track_caller]
    fn count_vectors(&self) -> usize {
        self.count("faildna.vectors WHERE text <> space")
    }

    /// Every row on the server, as text.
    fn rows(&self) -> String {
        TABLES
            .iter()
            .flat_map(|table| self.sql(&format!("SELECT t::text FROM faildna.{table} t")))
            .collect()
    }

    /// Nothing is numbered twice or skipped. It holds until something is forgotten.
    #[track_caller]
    fn assert_holds_exactly(&self, entries: usize) {
        assert_eq!(self.count("faildna.entries"), entries);
        assert_eq!(self.sql("SELECT sequence FROM faildna.head"), [entries.to_string()]);
    }
}

const TABLES: [&str; 9] =
    ["head", "writes", "entries", "leases", "cards", "vectors", "indexed", "wordings", "summaries"];

/// A restart failed, and ending idle sessions worked.
fn history() -> Value {
    incident("A", &[("restart_service", "failure"), ("kill_idle_sessions", "success")])
}

/// The verdicts on the two actions of [`history`].
#[track_caller]
fn verdicts(run: &Run) -> [String; 2] {
    ["restart_service", "kill_idle_sessions"].map(|action| run.verdict(action))
}

#[track_caller]
fn record_failure(host: &Sandbox, action: &str) -> Run {
    host.on_outage("record", &["--action", action, "--outcome", "failure"]).exits(0)
}

async fn open_store(host: &Sandbox) -> Store {
    Store::open(&host.config(), Access::Write, "text-embedding-v4".to_owned()).await.unwrap()
}

/// Writes what a later version of faildna might.
fn write_newer_entry(host: &Sandbox) -> Entry {
    let entry = Entry {
        id: String::new(),
        incident: Key::of(&["later"]),
        kind: "freeze".to_owned(),
        version: 1,
        body: r#"{"until": "monday"}"#.to_owned(),
        source: String::new(),
    };
    let entry = Entry { id: entry.content_digest(), ..entry };
    block_on(async {
        let store = open_store(host).await;
        store.append(std::slice::from_ref(&entry)).await.unwrap();
        store.close().await;
    });
    entry
}

/// Whether any file in the host's data folder holds `text`.
fn files_hold(host: &Sandbox, text: &str) -> bool {
    std::fs::read_dir(host.path("data")).unwrap().any(|file| {
        let bytes = std::fs::read(file.unwrap().path()).unwrap();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}
