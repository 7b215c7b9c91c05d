//! One user's machine: a home, a config and a memory of its own.

use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
    sync::LazyLock,
    time::{Duration, Instant},
};

use faildna::{
    config::{Config, Variables},
    domain::Incident,
    embed::Embedder,
    history::Log,
    progress::Silent,
    store::Store,
};
use serde_json::{Value, json};

pub const BINARY: &str = env!("CARGO_BIN_EXE_faildna");
/// Nothing listens on the discard port, so a connection is refused at once.
pub const NOWHERE: &str = "127.0.0.1:9";
pub const SYMPTOMS: &str = "checkout returns 503s, too many connections from postgres";

/// The real embedding model, downloaded once into the user's cache.
pub static MODEL_DIR: LazyLock<PathBuf> = LazyLock::new(|| {
    let config = Config::parse("", Path::new(""), &Variables::of_process()).unwrap();
    let files = Embedder::new(&config.embedding).files().unwrap().clone();
    // On a thread of its own, because the caller may be inside a runtime.
    std::thread::scope(|scope| scope.spawn(|| block_on(files.ensure(&Silent))).join())
        .unwrap()
        .unwrap();
    files.dir().to_owned()
});

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(future)
}

/// Folded from the log itself, without any index.
pub async fn all_incidents(store: &Store) -> Vec<Incident> {
    let mut log = Log::default();
    store.each_entry(|entry| log.add(entry)).await.unwrap();
    log.into_incidents()
}

/// Waits for something that another process does. The limit only ends a test that would hang.
#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !has_happened() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A native record of [`SYMPTOMS`] on service checkout, with postgres 16.
pub fn incident(id: &str, attempts: &[(&str, &str)]) -> Value {
    let attempts: Vec<_> = attempts
        .iter()
        .map(|(action, outcome)| json!({"action": action, "outcome": outcome}))
        .collect();
    json!({
        "id": id, "symptoms": SYMPTOMS, "service": "checkout", "started_at": "2026-03-01T03:10:00Z",
        "environment": {"postgres": "16"}, "attempts": attempts,
    })
}

/// `record` with some fields replaced.
pub fn with(mut record: Value, fields: Value) -> Value {
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    record
}

pub struct Sandbox {
    dir: tempfile::TempDir,
    pub variables: BTreeMap<String, String>,
}

impl Sandbox {
    /// Commands run in its folder, where `config` is written as `config.toml`.
    pub fn new(config: &str) -> Self {
        let mut sandbox = Self { dir: tempfile::tempdir().unwrap(), variables: BTreeMap::new() };
        sandbox.write("config.toml", config);
        for (name, path) in
            [("HOME", "home"), ("FAILDNA_DATA_DIR", "data"), ("FAILDNA_CONFIG", "config.toml")]
        {
            sandbox.set(name, sandbox.path(path).display());
        }
        sandbox
            .set("FAILDNA_MODEL_DIR", MODEL_DIR.display())
            .set("HF_ENDPOINT", format!("http://{NOWHERE}"));
        sandbox
            .set("PATH", std::env::var("PATH").unwrap())
            .set("USER", "oncall")
            .set("TERM", "xterm")
            .set("NO_COLOR", 1);
        sandbox
    }

    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        self.variables.insert(name.to_owned(), value.to_string());
        self
    }

    /// Takes the embedding model away, so that every answer is degraded.
    pub fn without_model(&mut self) -> &mut Self {
        self.set("FAILDNA_MODEL_DIR", self.path("no-model").display())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Empty if there is no such file.
    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// The config as the binary would load it, for tests that call the library.
    pub fn config(&self) -> Config {
        Config::load(None, &self.variables.clone().into_iter().collect()).unwrap()
    }

    /// Any program, in this sandbox's folder and with only its variables.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).current_dir(self.dir.path());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.command(args).output().unwrap().into()
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(args).stdin(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // It may refuse the input before reading all of it.
            scope.spawn(move || drop(stdin.write_all(input)));
            child.wait_with_output().unwrap().into()
        })
    }

    /// Imports native records, and returns the summary.
    #[track_caller]
    pub fn ingest(&self, records: &[Value]) -> Value {
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        self.run_with_input(&["ingest", "-", "--json"], lines).exits(0).json()
    }

    /// Runs `subcommand` on [`SYMPTOMS`], for service checkout, with `--json`.
    pub fn on_outage(&self, subcommand: &str, args: &[&str]) -> Run {
        self.run(&[&[subcommand, SYMPTOMS, "--service", "checkout", "--json"], args].concat())
    }

    #[track_caller]
    pub fn export(&self) -> Vec<Value> {
        self.run(&["export"])
            .exits(0)
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[derive(Debug)]
pub struct Run {
    /// -1 if a signal ended it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        };
        assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
        run
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Whatever the line breaks, on either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{} {}", self.stdout, self.stderr)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(all.contains(words), "{words:?} is not in\n{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    #[track_caller]
    pub fn verdict(&self, action: &str) -> String {
        verdict(&self.json(), action)
    }
}

/// An action's verdict in a report, with "held" for a review that no chooser sees.
#[track_caller]
pub fn verdict(report: &Value, action: &str) -> String {
    let found = report["actions"]
        .as_array()
        .and_then(|actions| actions.iter().find(|one| one["name"] == action));
    let found = found.unwrap_or_else(|| panic!("no {action} in {report:#}"));
    assert!(found["verdict"] != "avoid" || found["offered"] == false, "{found}");
    let is_held = found["verdict"] == "review" && found["offered"] == false;
    if is_held { "held" } else { found["verdict"].as_str().unwrap() }.to_owned()
}
