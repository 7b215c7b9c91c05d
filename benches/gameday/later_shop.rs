//! The parts of the shop that came with the later faults.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, BufRead, BufReader},
    net::{Ipv4Addr, TcpListener},
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use jiff::Timestamp;
use serde::Deserialize;

use crate::shop::{Answer, OK, ask, port_of, read};

pub const KEY: &str = "k-4f1c";
/// In sessions.
pub const STORE_CAPACITY: usize = 100;
/// Far more failures in a row than the checks of one outage make.
pub const BREAKER_THRESHOLD: usize = 50;
pub const QUEUE: &str = "outbox/queue";
pub const DEFERRED_MAIL: &str = "outbox/deferred/reminder";
const CUSTOMER: &str = "pat@customer.example";
const BLOCKLIST: &str = "@fraud.example\n@spam.example";
const TEMPLATE: &str = "Thank you for your order, {to}.";

pub const FILES: [(&str, &str); 7] = [
    ("orders.key", KEY),
    ("store.key", KEY),
    ("blocklist", BLOCKLIST),
    ("blocklist.good", BLOCKLIST),
    ("templates/receipt.txt", TEMPLATE),
    ("package/templates/receipt.txt", TEMPLATE),
    (DEFERRED_MAIL, r#"{"to": "sam@customer.example"}"#),
];

pub fn call(dir: &Path, role: &str, request: &str) -> Answer {
    match ask(port_of(dir, role), request) {
        Ok(answer) if answer == OK => Ok(()),
        Ok(refusal) => Err(format!("the {role} answered {refusal}")),
        Err(error) => Err(format!("cannot reach the {role}: {error}")),
    }
}

pub fn sign_in() -> Answer {
    call(Path::new("."), "store", &format!("put {} {CUSTOMER}", read("orders.key")))
}

/// Each line of the blocklist is the end of an address.
pub fn screen() -> Answer {
    match read("blocklist").lines().position(|rule| CUSTOMER.ends_with(rule)) {
        Some(index) => Err(format!("403 Forbidden, denied by rule {}", index + 1)),
        None => Ok(()),
    }
}

/// Only a success closes the breaker, and an open one lets nothing through.
pub fn through_breaker(request: impl FnOnce() -> io::Result<String>) -> io::Result<String> {
    static FAILURES: AtomicUsize = AtomicUsize::new(0);
    let failures = FAILURES.load(Ordering::Relaxed);
    if failures >= BREAKER_THRESHOLD {
        return Err(io::Error::other("call not permitted, the circuit is open"));
    }
    let answer = request();
    FAILURES.store(if answer.is_ok() { 0 } else { failures + 1 }, Ordering::Relaxed);
    answer
}

pub fn send_receipt() -> Answer {
    let file = format!("{QUEUE}/{}", Timestamp::now().as_nanosecond());
    fs::create_dir_all(QUEUE)
        .and_then(|()| fs::write(file, serde_json::json!({"to": CUSTOMER}).to_string()))
        .map_err(|error| format!("cannot queue the receipt: {error}"))?;
    call(Path::new("."), "mailer", "deliver")
}

/// Keeps sessions in memory, and evicts none unless asked.
pub fn store(request: &str) -> Answer {
    struct State {
        sessions: BTreeSet<String>,
        is_replica: bool,
    }
    static STATE: Mutex<State> = Mutex::new(State { sessions: BTreeSet::new(), is_replica: false });
    let mut state = STATE.lock().unwrap();
    let require = |holds: bool, error: &str| if holds { Ok(()) } else { Err(error.to_owned()) };
    let primary = require(!state.is_replica, "READONLY, cannot write to a replica");
    let room = require(state.sessions.len() < STORE_CAPACITY, "OOM, the memory limit is reached");
    match request.split(' ').collect::<Vec<_>>()[..] {
        ["put", key, name] => {
            require(key == read("store.key"), "401 Unauthorized, bad signature")?;
            primary.and(room)?;
            state.sessions.insert(name.to_owned());
        }
        ["has", name] => require(state.sessions.contains(name), "no such session")?,
        ["has-room"] => room?,
        ["is-primary"] => primary?,
        ["evict", prefix] => state.sessions.retain(|name| !name.starts_with(prefix)),
        ["demote"] => state.is_replica = true,
        ["promote"] => state.is_replica = false,
        _ => return Err(format!("there is no command {request}")),
    }
    Ok(())
}

/// Sends the queue in order, and stops at the first message that it cannot send.
pub fn mailer(_request: &str) -> Answer {
    #[derive(Deserialize)]
    struct Message {
        to: String,
    }
    let queue = walkdir::WalkDir::new(QUEUE).min_depth(1).sort_by_file_name();
    for file in queue.into_iter().flatten() {
        let message: Message = serde_json::from_str(&read(file.path()))
            .map_err(|error| format!("delivery failed: {error}"))?;
        fs::read_to_string("templates/receipt.txt")
            .and_then(|template| fs::write("last-mail", template.replace("{to}", &message.to)))
            .and_then(|()| fs::remove_file(file.path()))
            .map_err(|error| format!("delivery failed: {error}"))?;
    }
    Ok(())
}

/// A release that was told to stop and never finished: it keeps the port and answers nothing.
pub fn drain_forever() -> Answer {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port_of(Path::new("."), "orders")))
        .map_err(|error| error.to_string())?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            drop(BufReader::new(stream).lines().next());
        }
    });
    println!("ready");
    io::stdin().lines().for_each(drop);
    Ok(())
}
