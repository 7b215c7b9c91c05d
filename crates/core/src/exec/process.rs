//! One command, in a process group of its own.

use std::{
    fmt,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader},
    sync::mpsc,
    time::{sleep, timeout},
};

use super::Interrupt;
use crate::domain::time;

const LONGEST_LINE: u64 = 16 << 10;
/// Between the polite signal and the fatal one.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    /// With its exit code, unless a signal ended it.
    Failed(Option<i32>),
    TimedOut(Duration),
    Interrupted,
    NotStarted(String),
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Succeeded => f.write_str("exited with 0"),
            Self::Failed(Some(code)) => write!(f, "exited with {code}"),
            Self::Failed(None) => f.write_str("was killed"),
            Self::TimedOut(limit) => write!(f, "timed out after {}", time::span(*limit)),
            Self::Interrupted => f.write_str("was interrupted"),
            Self::NotStarted(why) => write!(f, "could not start ({why})"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Out,
    Err,
}

/// Where commands run, and what stops them.
#[derive(Debug, Clone, Default)]
pub struct Runner {
    pub dir: Option<PathBuf>,
    pub interrupt: Interrupt,
}

/// Kills the whole group if its future is dropped half-way.
struct Group {
    child: Box<dyn ChildWrapper>,
    has_exited: bool,
}

impl Drop for Group {
    fn drop(&mut self) {
        // What a command that ended by itself leaves running is meant to run: it may be the fix.
        if !self.has_exited {
            drop(self.child.start_kill());
        }
    }
}

impl Runner {
    /// Hands each line of output to `on_line`, raw.
    pub(super) async fn run(
        &self,
        command: &[String],
        limit: Duration,
        mut on_line: impl FnMut(Stream, String),
    ) -> Ending {
        if self.interrupt.is_raised() {
            return Ending::Interrupted;
        }
        let mut group = match self.spawn(command) {
            Ok(child) => Group { child, has_exited: false },
            Err(error) => {
                return Ending::NotStarted(format!(
                    "{}: {error}",
                    command.first().map_or("", String::as_str)
                ));
            }
        };
        let (sender, mut lines) = mpsc::channel(64);
        tokio::spawn(forward(group.child.stdout().take(), Stream::Out, sender.clone()));
        tokio::spawn(forward(group.child.stderr().take(), Stream::Err, sender));
        let ending = {
            let (mut exit, mut deadline) = (group.child.wait(), std::pin::pin!(sleep(limit)));
            loop {
                tokio::select! {
                    status = &mut exit => break match status {
                        Ok(status) if status.success() => Ending::Succeeded,
                        status => Ending::Failed(status.ok().and_then(|status| status.code())),
                    },
                    () = &mut deadline => break Ending::TimedOut(limit),
                    () = self.interrupt.raised() => break Ending::Interrupted,
                    Some((stream, line)) = lines.recv() => on_line(stream, line),
                }
            }
        };
        group.has_exited = matches!(ending, Ending::Succeeded | Ending::Failed(_));
        #[cfg(unix)]
        if !group.has_exited {
            const SIGTERM: i32 = 15;
            drop(group.child.signal(SIGTERM));
            drop(timeout(GRACE, group.child.wait()).await);
        }
        drop(group);
        // A daemon that the command started may hold the pipes open for ever.
        let drain = async {
            while let Some((stream, line)) = lines.recv().await {
                on_line(stream, line);
            }
        };
        drop(timeout(Duration::from_millis(200), drain).await);
        ending
    }

    fn spawn(&self, command: &[String]) -> std::io::Result<Box<dyn ChildWrapper>> {
        let (program, arguments) = command.split_first().ok_or(std::io::ErrorKind::InvalidInput)?;
        let mut wrapped = CommandWrap::with_new(resolve(program, self.dir.as_deref()), |command| {
            command
                .args(arguments)
                .stdin(Stdio::null())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            if let Some(dir) = &self.dir {
                command.current_dir(dir);
            }
        });
        // Without a terminal, a password prompt fails at once instead of hanging until the timeout.
        #[cfg(unix)]
        wrapped.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        wrapped.wrap(process_wrap::tokio::JobObject);
        wrapped.spawn()
    }
}

async fn forward(
    pipe: Option<impl AsyncRead + Unpin>,
    stream: Stream,
    lines: mpsc::Sender<(Stream, String)>,
) {
    let Some(mut pipe) = pipe.map(BufReader::new) else { return };
    let mut line = Vec::new();
    while (&mut pipe)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut line)
        .await
        .is_ok_and(|read| read > 0)
    {
        // Reading goes on with nobody listening, so that a daemon's writes do not fail.
        drop(lines.send((stream, String::from_utf8_lossy(&line).trim_end().to_owned())).await);
        line.clear();
    }
}

/// Platforms differ on whether a relative program is found before or after changing folder.
fn resolve(program: &str, dir: Option<&Path>) -> PathBuf {
    match dir {
        Some(dir) if program.contains(std::path::is_separator) => dir.join(program),
        _ => program.into(),
    }
}

pub fn is_installed(program: &str, dir: Option<&Path>) -> bool {
    which::which(resolve(program, dir)).is_ok()
}
