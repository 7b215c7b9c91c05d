//! The socket between the shell's hooks and the faildna that started the shell.
//!
//! A hook sends a word, its subject and a zero byte. The answer is text to print.
//!
//! - `ask LINE`: it is about to run. After a warning the hook sends `pause`, which Ctrl-C can break.
//! - `start FOLDER`, a line break and `LINE`: it runs. If it was not asked about, a warning is all that can be done.
//! - `after STATUS`: it has ended.

use std::{
    convert::Infallible,
    io::{Read, Write},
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
    let mut asked = String::new();
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                drop(tokio::time::timeout(PATIENCE, answer(stream, watch, &mut asked)).await)
            }
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

async fn answer(stream: UnixStream, watch: &Watch<'_>, asked: &mut String) -> std::io::Result<()> {
    let (mut stream, mut message) = (BufReader::new(stream), Vec::new());
    (&mut stream).take(MOST_BYTES + 1).read_until(0, &mut message).await?;
    let message = String::from_utf8_lossy(&message);
    let message = message.trim_end_matches(['\0', '\n']);
    let warning = |line| watch.objection(line).map(|found| render::objection(&found));
    let text = match message.split_once(' ').unwrap_or_default() {
        ("ask", line) => {
            line.clone_into(asked);
            warning(line).map(|warning| warning + &render::countdown(PAUSE))
        }
        ("start", rest) => {
            let (dir, line) = rest.split_once('\n').unwrap_or_default();
            watch.started(line, Path::new(dir), false);
            (std::mem::take(asked) != line).then(|| warning(line)).flatten()
        }
        (_, status) => {
            watch.finished(status.parse().unwrap_or(0)).await.map(|passes| news(passes).to_owned())
        }
    };
    stream.write_all(text.unwrap_or_default().as_bytes()).await
}

/// A hook's side. It never fails aloud: the person's shell matters more. Returns whether to pause.
pub fn tell(socket: &Path) -> bool {
    let exchange = || {
        let (mut message, mut answer) = (Vec::new(), Vec::new());
        std::io::stdin().take(MOST_BYTES).read_to_end(&mut message)?;
        if message.starts_with(b"pause") {
            std::thread::sleep(PAUSE);
            return Ok(false);
        }
        let mut stream = std::os::unix::net::UnixStream::connect(socket)?;
        stream.set_read_timeout(Some(PATIENCE)).and(stream.set_write_timeout(Some(PATIENCE)))?;
        stream.write_all(&[message.as_slice(), b"\0"].concat())?;
        stream.read_to_end(&mut answer)?;
        let is_warning = message.starts_with(b"ask ") && !answer.is_empty();
        // fish asks while its cursor is still on the command.
        output::aside(&format!(
            "{}{}",
            if is_warning { "\n" } else { "" },
            String::from_utf8_lossy(&answer)
        ));
        std::io::Result::Ok(is_warning)
    };
    exchange().unwrap_or(false)
}
