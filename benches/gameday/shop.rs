//! The processes that break. Each is this binary, started again in the stage's folder.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    net::{Ipv4Addr, TcpListener, TcpStream},
    path::Path,
    process::exit,
    sync::{Mutex, OnceLock},
    thread,
    time::Duration,
};

use jiff::Timestamp;
use serde::Deserialize;
use sqlx::{Connection, PgConnection};

use crate::{
    later_shop,
    support::{block_on, postgres},
};

pub const ROLE_FLAG: &str = "--role";
pub const OK: &str = "ok";
const LOCK_FILE: &str = "orders.lock";
/// How long a checkout waits for the worker, or for a row lock.
const PATIENCE: Duration = Duration::from_millis(150);

pub type Answer<T = ()> = Result<T, String>;

pub fn play(role: &str) -> ! {
    let result = match role {
        "orders" => orders(),
        "payments" | "standby" => payments(role),
        "store" => serve(role, later_shop::store),
        "mailer" => serve(role, later_shop::mailer),
        "old-orders" => later_shop::drain_forever(),
        "report-job" => block_on(leak_connections()),
        _ => Err(format!("there is no role {role}")),
    };
    exit(result.inspect_err(|error| eprintln!("{error}")).is_err().into())
}

/// One whole checkout. The error is what the engineer on call gets to see.
pub fn check(dir: &Path) -> Answer {
    match ask(port_of(dir, "orders"), "checkout") {
        Ok(answer) if answer == OK => Ok(()),
        Ok(error) => Err(format!("checkout failed: {error}")),
        Err(error) => {
            let log = fs::read_to_string(dir.join("orders.log")).unwrap_or_default();
            Err(format!("orders is down: {error}. {}", log.trim()))
        }
    }
}

pub fn port_of(dir: &Path, role: &str) -> u16 {
    read(dir.join(format!("{role}.port"))).parse().unwrap()
}

/// A request and its answer are a line each.
pub fn ask(port: u16, request: &str) -> io::Result<String> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    writeln!(stream, "{request}")?;
    line(&stream)
}

fn line(stream: &TcpStream) -> io::Result<String> {
    BufReader::new(stream).lines().next().unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default().trim().to_owned()
}

/// Serves until standard input closes, which is how the supervisor asks it to stop.
pub fn serve(role: &str, answer: fn(&str) -> Answer) -> Answer {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port_of(Path::new("."), role)))
        .map_err(|error| error.to_string())?;
    let respond = move |mut stream: TcpStream| {
        let answer = answer(&line(&stream)?);
        writeln!(stream, "{}", answer.err().as_deref().unwrap_or(OK))
    };
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(move || respond(stream));
        }
    });
    println!("ready");
    io::stdin().lines().for_each(drop);
    Ok(())
}

/// A token is the second at which it expires.
fn payments(role: &str) -> Answer {
    serve(role, |token| match token.parse::<i64>() {
        Ok(expiry) if expiry > Timestamp::now().as_second() => Ok(()),
        _ => Err("401 Unauthorized, token expired".to_owned()),
    })
}

#[derive(Deserialize)]
struct Settings {
    payments_port: u16,
}

fn settings() -> Answer<Settings> {
    serde_json::from_str(&read("settings.json"))
        .map_err(|error| format!("cannot parse settings.json: {error}"))
}

fn orders() -> Answer {
    static WORKER: Mutex<()> = Mutex::new(());
    settings()?;
    File::create_new(LOCK_FILE).map_err(|error| format!("cannot create {LOCK_FILE}: {error}"))?;
    let served = serve("orders", |request| {
        if request == "browse" {
            return Ok(());
        }
        let retry = || {
            thread::sleep(PATIENCE);
            WORKER.try_lock()
        };
        let _worker = (WORKER.try_lock().or_else(|_| retry()))
            .map_err(|_| "timed out waiting for a free worker")?;
        match request {
            "deadlock" => WORKER.lock().map(drop).map_err(|error| error.to_string()),
            _ => checkout(),
        }
    });
    fs::remove_file(LOCK_FILE).map_err(|error| error.to_string()).and(served)
}

fn checkout() -> Answer {
    let settings = settings()?;
    later_shop::sign_in()?;
    later_shop::screen()?;
    let (cached, current) = (cached_price(), read("price"));
    if cached != current {
        return Err(format!("price mismatch: the basket has {cached}, the catalogue {current}"));
    }
    let files = walkdir::WalkDir::new("spool").into_iter().flatten();
    let sizes = files.flat_map(|file| file.metadata()).filter(|file| file.is_file());
    let (used, quota) = (sizes.map(|file| file.len()).sum::<u64>(), read("quota").parse().unwrap());
    if used >= quota {
        return Err(format!("disk quota exceeded on the spool: {used} of {quota} bytes used"));
    }
    match later_shop::through_breaker(|| ask(settings.payments_port, &read("token"))) {
        Ok(answer) if answer == OK => {}
        Ok(refusal) => return Err(format!("payments answered {refusal}")),
        Err(error) => return Err(format!("cannot reach payments: {error}")),
    }
    let insert =
        format!("SET lock_timeout = {}; INSERT INTO orders VALUES (1)", PATIENCE.as_millis());
    postgres::sql(&read("database"), &insert)?;
    later_shop::send_receipt()
}

/// Release 1 caches in a file, and later ones in memory.
fn cached_price() -> String {
    static IN_MEMORY: OnceLock<String> = OnceLock::new();
    if read("release") != "1" {
        return IN_MEMORY.get_or_init(|| read("price")).clone();
    }
    if !Path::new("price.cache").exists() {
        fs::copy("price", "price.cache").unwrap();
    }
    read("price.cache")
}

/// Takes every connection that it can get, and dies when one is cut.
async fn leak_connections() -> Answer {
    let (url, mut held) = (read("database"), Vec::new());
    loop {
        match PgConnection::connect(&url).await {
            Ok(connection) => held.push(connection),
            Err(_) => tokio::time::sleep(Duration::from_millis(20)).await,
        }
        for connection in &mut held {
            connection.ping().await.map_err(|error| error.to_string())?;
        }
    }
}
