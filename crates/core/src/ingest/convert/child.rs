//! Runs a converter in a process of its own, with bounded time and memory.
//!
//! On a bad file, a PDF or spreadsheet library may panic, loop, or allocate until it aborts.

use std::{
    env,
    io::{self, BufReader, BufWriter, Read, Write},
    path::PathBuf,
    process::{Command, ExitCode, ExitStatus, Stdio},
    sync::{OnceLock, mpsc},
    thread,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use super::{Converted, pdf, workbook};
use crate::{
    error::{Error, Result},
    ingest::{kind, limits},
};

const FLAG: &str = "--convert-standard-input";
/// On a busy machine, the clock runs faster than a process's own time.
const CLOCK_FACTOR: u64 = if cfg!(unix) { 6 } else { 1 };

/// Unset in a test or a benchmark, whose executable is not faildna.
static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

pub struct Converter<T> {
    name: &'static str,
    convert: fn(Vec<u8>) -> Result<T>,
    /// What to do with a file that is too much for it.
    way_out: &'static str,
}

pub const PDF: Converter<Converted> =
    Converter { name: "pdf", convert: pdf::convert, way_out: "export it as .docx or text" };
pub const WORKBOOK: Converter<Vec<workbook::Sheet>> =
    Converter { name: "xlsx", convert: workbook::convert, way_out: "save each sheet as CSV" };

/// The result, or an error's message and hint.
type Reply<T> = Result<T, (String, Option<String>)>;

/// Call this first in `main`. If this process was started as a converter, it does that work.
/// Otherwise it returns `None`, and imports will start this executable as their converter.
pub fn run_as_converter() -> Option<ExitCode> {
    let mut args = env::args_os().skip(1);
    if args.next().is_none_or(|first| first != FLAG) {
        if let Ok(program) = env::current_exe() {
            let _ = PROGRAM.set(program);
        }
        return None;
    }
    let served = if args.next()? == PDF.name { PDF.serve() } else { WORKBOOK.serve() };
    Some(if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl<T: Serialize + DeserializeOwned + Send> Converter<T> {
    pub fn run(&self, bytes: Vec<u8>) -> Result<T> {
        let Some(program) = PROGRAM.get() else {
            let convert = self.convert;
            return std::panic::catch_unwind(|| convert(bytes)).unwrap_or_else(|_| Err(broke()));
        };
        let mut command = Command::new(program);
        command.args([FLAG, self.name]).env("RUST_BACKTRACE", "0");
        let seconds = limits::converter_seconds(bytes.len());
        self.supervise(command, bytes, seconds, Duration::from_secs(seconds * CLOCK_FACTOR))
    }

    fn supervise(
        &self,
        mut command: Command,
        bytes: Vec<u8>,
        seconds: u64,
        patience: Duration,
    ) -> Result<T> {
        let cannot_start = |error: io::Error| {
            Error::new(format!("cannot start the converter: {error}"))
                .hint("try again with more memory or fewer processes")
        };
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (sender, receiver) = mpsc::channel();
        // The child takes all its input before it writes, and says little on standard error.
        let talk = move || {
            let _ = stdin.map(|mut stdin| stdin.write_all(&bytes));
            drop(bytes);
            let reply = stdout.and_then(|out| serde_json::from_reader(BufReader::new(out)).ok());
            let mut complaint = String::new();
            let _ = stderr.map(|stderr| stderr.take(4096).read_to_string(&mut complaint));
            let _ = sender.send((reply, complaint));
        };
        let heard: io::Result<Option<(Option<Reply<T>>, String)>> = thread::scope(|scope| {
            let talking = thread::Builder::new().spawn_scoped(scope, talk);
            let heard = talking.map(|_| receiver.recv_timeout(patience).ok());
            let _ = child.kill();
            heard
        });
        let is_out_of_time = child.wait().is_ok_and(ran_out_of_time);
        match heard.map_err(cannot_start)? {
            Some((Some(Ok(converted)), _)) => Ok(converted),
            Some((Some(Err((message, hint))), _)) => {
                Err(hint.into_iter().fold(Error::new(message), Error::hint))
            }
            Some((None, complaint)) if complaint.contains("memory allocation") => {
                Err(Error::new("needs more memory to read than is allowed").hint(self.way_out))
            }
            Some(_) if !is_out_of_time => Err(broke()),
            _ => Err(Error::new(format!("takes more than {seconds} s to read")).hint(self.way_out)),
        }
    }

    fn serve(&self) -> io::Result<()> {
        let mut bytes = Vec::new();
        io::stdin().take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
        restrain(limits::converter_seconds(bytes.len()));
        let reply: Reply<T> = (self.convert)(bytes).map_err(|error| (error.message, error.hint));
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, &reply)?;
        out.flush()
    }
}

fn broke() -> Error {
    Error::new("damaged: its content cannot be parsed").hint(kind::SAVE_AGAIN)
}

/// The kernel enforces these, so they hold even if the parent is gone.
#[cfg(unix)]
fn restrain(seconds: u64) {
    use nix::sys::resource::{Resource, getrlimit, rlim_t, setrlimit};
    for (resource, limit) in [
        (Resource::RLIMIT_CORE, 0),
        (Resource::RLIMIT_CPU, seconds as rlim_t),
        (Resource::RLIMIT_AS, limits::CONVERTER_BYTES as rlim_t),
    ] {
        if let Ok((soft, hard)) = getrlimit(resource) {
            let _ = setrlimit(resource, soft.min(limit), hard);
        }
    }
}

#[cfg(not(unix))]
fn restrain(_: u64) {}

#[cfg(unix)]
fn ran_out_of_time(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;
    status.signal() == Some(nix::sys::signal::Signal::SIGXCPU as i32)
}

#[cfg(not(unix))]
fn ran_out_of_time(_: ExitStatus) -> bool {
    false
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn refusal(script: &str, patience: Duration) -> String {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        PDF.supervise(command, vec![0; 1 << 20], 7, patience).unwrap_err().message
    }

    #[test]
    fn however_a_converter_ends_the_cause_is_named() {
        let long = Duration::from_secs(120);
        let no_memory = "echo memory allocation of 9 bytes failed >&2; exit 134";
        assert!(refusal(no_memory, long).contains("more memory"));
        assert!(refusal("echo '{\"Ok\": {'; exit 101", long).starts_with("damaged"));
        assert!(refusal("ulimit -c 0; kill -XCPU $$", long).contains("more than 7 s"));
        assert!(refusal("exec sleep 600", Duration::ZERO).contains("more than 7 s"));
    }
}
