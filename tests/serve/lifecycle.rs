use std::{
    io::{Read, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    process::Command,
};

use serde_json::json;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};

use super::{attempt_counts, failure, outage, remembering, server::Server};
use crate::support::{Sandbox, block_on, tools, verdict, wait_until};

/// Holds a request until the file `go` exists.
const HELD: &str = r#"[environment]
gate = { run = ["sh", "-c", "touch held; until [ -e go ]; do sleep 0.05; done; echo 1"], timeout = "50s" }"#;

fn connect(server: &Server) -> std::io::Result<TcpStream> {
    TcpStream::connect((Ipv4Addr::LOCALHOST, server.port))
}

fn held_record(server: &Server, sandbox: &Sandbox) -> TcpStream {
    let (mut stream, body) = (connect(server).unwrap(), failure().to_string());
    let head =
        format!("POST /v1/record HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}", body.len());
    write!(stream, "{head}\r\n\r\n{body}").unwrap();
    wait_until("the request is under way", || sandbox.path("held").exists());
    stream
}

/// Sends SIGTERM while a request is held, lets that go on, and expects a clean exit.
fn stop(mut server: Server, sandbox: &Sandbox) {
    tools::run(Command::new("sh").args(["-c", &format!("kill {}", server.process.id())])).unwrap();
    wait_until("it takes no new connections", || connect(&server).is_err());
    sandbox.write("go", "");
    assert_eq!(server.process.wait().unwrap().code(), Some(0), "{}", sandbox.read("serve.log"));
}

#[test]
fn a_signal_lets_requests_finish_and_waits_for_no_idle_client() {
    let sandbox = Sandbox::new(HELD);
    let server = Server::start(&sandbox);
    let _idle = connect(&server).unwrap();
    let mut stream = held_record(&server, &sandbox);
    stop(server, &sandbox);
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    assert_eq!(attempt_counts(&sandbox), [1]);
}

#[test]
fn a_client_that_hangs_up_leaves_a_whole_write() {
    let sandbox = Sandbox::new(HELD);
    let server = Server::start(&sandbox);
    drop(held_record(&server, &sandbox));
    stop(server, &sandbox);
    assert_eq!(attempt_counts(&sandbox), [1]);
}

#[test]
fn it_answers_while_the_model_is_still_being_fetched() {
    let silent_hub = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    silent_hub.set_nonblocking(true).unwrap();
    let mut sandbox = remembering();
    sandbox.set("HF_ENDPOINT", format!("http://{}", silent_hub.local_addr().unwrap()));
    sandbox.variables.remove("FAILDNA_MODEL_DIR");
    let (server, mut download) = (Server::start(&sandbox), None);
    wait_until("the download starts", || download.insert(silent_hub.accept()).is_ok());
    let report = server.post("/v1/recall", &outage(json!({}))).ok();
    assert_eq!(report["degraded"], json!(["embedder"]));
    assert_eq!(verdict(&report, "restart_service"), "avoid");
    assert_eq!(verdict(&report, "kill_idle_sessions"), "review");
}

#[test]
fn it_answers_while_a_write_waits_for_another_process() {
    let sandbox = remembering();
    let server = Server::start(&sandbox);
    let file = SqliteConnectOptions::new().filename(sandbox.path("data/memory.db"));
    let mut other = block_on(file.connect()).unwrap();
    block_on(sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut other)).unwrap();
    std::thread::scope(|scope| {
        let write = scope.spawn(|| server.post("/v1/record", &failure()).ok());
        for _ in 0..20 {
            let report = server.post("/v1/recall", &outage(json!({}))).ok();
            assert_eq!(verdict(&report, "restart_service"), "avoid");
        }
        assert!(!write.is_finished());
        block_on(other.close()).unwrap();
    });
}
