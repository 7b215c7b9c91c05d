//! The socket between the shell's hooks and the faildna that started the shell.
//!
//! A hook sends `before LINE` or `after STATUS`, and a zero byte. The answer is text to print, and
//! a zero byte. A command counts as run only once its hook has then sent one more byte.

use std::{
    convert::Infallible,
    io::{BufRead, Read, Write},
    path::Path,
    time::Duration,
};

use faildna::{
    app::Watch,
    error::{Error, Result},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{UnixListener, UnixStream},
};

use super::launch::Launch;
use crate::cli::{output, render, run::PAUSE, signals};

const MOST_BYTES: u64 = 64 << 10;
/// Neither side holds the shell up for longer, whatever has become of the other.
const PATIENCE: Duration = Duration::from_secs(5);
const BEFORE: &str = "before ";

fn news(is_passing: bool) -> &'static str {
    if is_passing {
        "faildna: verify passes now. `exit` to keep what fixed it.\n"
    } else {
        "faildna: verify fails again.\n"
    }
}

/// Runs the shell to its end.
pub async fn serve(watch: &Watch<'_>, launch: &Launch) -> Result<()> {
    let failed = |error: std::io::Error| {
        Error::new(format!("cannot start {}: {error}", launch.name()))
            .hint("check SHELL and TMPDIR")
    };
    let listener = UnixListener::bind(launch.socket()).map_err(failed)?;
    let mut shell = launch.command(watch.incident.key.as_str()).map_err(failed)?;
    // The line editor has the terminal in raw mode.
    let interject = |is_passing| {
        drop(std::io::stderr().write_all(format!("\r\n{}\r", news(is_passing)).as_bytes()))
    };
    tokio::select! {
        status = signals::wait_for(&mut shell) => status.map(drop).map_err(failed),
        never = listen(&listener, watch) => match never {},
        never = watch.keep_up(interject) => match never {},
    }
}

async fn listen(listener: &UnixListener, watch: &Watch<'_>) -> Infallible {
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                drop(tokio::time::timeout(PATIENCE + PAUSE, answer(stream, watch)).await)
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

async fn answer(stream: UnixStream, watch: &Watch<'_>) -> std::io::Result<()> {
    let (mut stream, mut message) = (BufReader::new(stream), Vec::new());
    (&mut stream).take(MOST_BYTES + 1).read_until(0, &mut message).await?;
    let message = String::from_utf8_lossy(&message);
    let message = message.trim_end_matches(['\0', '\n']);
    if let Some(line) = message.strip_prefix(BEFORE) {
        let warning = watch
            .objection(line)
            .map(|found| render::objection(&found) + &render::countdown(PAUSE));
        stream.write_all(format!("{}\0", warning.unwrap_or_default()).as_bytes()).await?;
        stream.read_u8().await?;
        watch.started(line, false);
    } else if let Some(status) =
        message.strip_prefix("after ").and_then(|status| status.parse().ok())
    {
        let text = watch.finished(status).await.map_or("", news);
        stream.write_all(format!("{text}\0").as_bytes()).await?;
    }
    Ok(())
}

/// A hook's side. It never fails aloud: the person's shell matters more.
pub fn tell(socket: &Path) {
    let exchange = || {
        let (mut message, mut answer) = (Vec::new(), Vec::new());
        std::io::stdin().take(MOST_BYTES).read_to_end(&mut message)?;
        let mut stream = std::os::unix::net::UnixStream::connect(socket)?;
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
        stream.write_all(&[message.as_slice(), b"\0"].concat())?;
        std::io::BufReader::new(&stream).read_until(0, &mut answer)?;
        answer.pop();
        output::aside(&String::from_utf8_lossy(&answer));
        if message.starts_with(BEFORE.as_bytes()) {
            std::thread::sleep(if answer.is_empty() { Duration::ZERO } else { PAUSE });
            stream.write_all(b"!")?;
            // Until the other side has taken it in.
            stream.read_to_end(&mut answer)?;
        }
        std::io::Result::Ok(())
    };
    drop(exchange());
}
