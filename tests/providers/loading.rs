//! Ollama's slow load, against a double that aborts it when the client hangs up.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use serde_json::{Value, json};

use super::{history, host};
use crate::support::{Sandbox, dashscope, wait_until};

/// Longer than the timeout. The limit of a patient call is six times that.
const LOAD: Duration = Duration::from_secs(7);

#[derive(Default)]
struct Ollama {
    is_loaded: AtomicBool,
    aborted: AtomicUsize,
}

impl Ollama {
    fn start(section: &str) -> (Arc<Self>, Sandbox) {
        let (ollama, listener) =
            (Arc::<Self>::default(), TcpListener::bind("127.0.0.1:0").unwrap());
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let shared = Arc::clone(&ollama);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let ollama = Arc::clone(&shared);
                std::thread::spawn(move || ollama.answer(stream));
            }
        });
        let config =
            format!("[{section}]\nprovider = 'ollama'\nbase_url = '{url}'\ntimeout = '1s'\n");
        (ollama, host(&config))
    }

    fn answer(&self, mut stream: TcpStream) -> Option<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> =
            (&mut reader).lines().map_while(Result::ok).take_while(|l| !l.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "))?;
        let body: Value = serde_json::from_reader(reader.take(length.parse().ok()?)).ok()?;
        if !self.is_loaded.load(SeqCst) {
            stream.set_read_timeout(Some(LOAD)).ok()?;
            if stream.read(&mut [0]).is_ok() {
                self.aborted.fetch_add(1, SeqCst);
                return None;
            }
            self.is_loaded.store(true, SeqCst);
        }
        let vector = |text: &Value| json!({"embedding": dashscope::vector(&text.to_string(), 64)});
        let data: Vec<_> = body["input"].as_array().into_iter().flatten().map(vector).collect();
        let message = json!({"content": r#"{"action": "restart_proxy"}"#});
        let answer = json!({"data": data, "choices": [{"message": message}]});
        write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{answer}").ok()
    }

    fn wait_for_the_load(&self) {
        wait_until("the model is loaded", || self.is_loaded.load(SeqCst));
    }
}

#[test]
fn the_ranker_answers_in_time_and_the_load_goes_on_for_the_next_command() {
    let (ollama, host) = Ollama::start("model");
    host.ingest(&[history()]);
    let decide = || host.on_outage("decide", &["--dry-run"]).exits(0);
    assert_eq!(decide().says("in the background").json()["choice"]["by"], "ranker");
    ollama.wait_for_the_load();
    assert_eq!(decide().json()["choice"]["by"], "qwen3");
}

#[test]
fn an_import_waits_for_the_embedder_to_load_and_a_recall_leaves_it_loading() {
    let (ollama, host) = Ollama::start("embedding");
    assert_eq!(host.ingest(&[history()])["embedded"], 1);
    assert_eq!(ollama.aborted.load(SeqCst), 0);

    ollama.is_loaded.store(false, SeqCst);
    let degraded = || host.on_outage("recall", &[]).json()["degraded"].clone();
    assert_eq!(degraded(), json!(["embedder"]));
    ollama.wait_for_the_load();
    assert_eq!(degraded(), json!([]));
}

#[test]
fn doctor_waits_for_the_load() {
    let (ollama, host) = Ollama::start("model");
    host.run(&["doctor"]).says("qwen3 answers");
    assert_eq!(ollama.aborted.load(SeqCst), 0);
}
