//! The history files of bash, zsh and fish, and atuin's database.

use std::{
    io::{Read, Seek, SeekFrom},
    path::Path,
    time::Duration,
};

use jiff::Timestamp;
use sqlx::{ConnectOptions, sqlite::SqliteConnectOptions};

use crate::error::{Error, Result};

/// Only the end of a longer file is read.
const MOST_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Command {
    pub line: String,
    pub at: Option<Timestamp>,
    /// Only atuin keeps it.
    pub status: Option<i32>,
}

/// The oldest first. The format is told from the content. Of a database, only those since `since`.
pub async fn read(path: &Path, since: Timestamp) -> Result<Vec<Command>> {
    let unreadable = |why: String| {
        Error::new(format!("cannot read the history: {why}"))
            .at(path.display())
            .hint("name another with --history-file")
    };
    let tail = || {
        if !std::fs::metadata(path)?.is_file() {
            return Err(std::io::Error::other("it is not a file"));
        }
        let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        (&mut file).take(16).read_to_end(&mut bytes)?;
        if bytes == b"SQLite format 3\0" {
            return Ok(None);
        }
        let start =
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MOST_BYTES)))?;
        bytes.clear();
        file.take(MOST_BYTES).read_to_end(&mut bytes)?;
        // Its first line has been cut.
        let cut = bytes.iter().position(|byte| *byte == b'\n').filter(|_| start > 0);
        Ok(Some(bytes.split_off(cut.map_or(0, |end| end + 1))))
    };
    match tail().map_err(|error: std::io::Error| unreadable(error.to_string()))? {
        Some(bytes) => Ok(parse(&bytes, path.to_string_lossy().contains("zsh"))),
        None => atuin(path, since).await.map_err(|error| unreadable(error.to_string())),
    }
}

fn parse(bytes: &[u8], is_named_zsh: bool) -> Vec<Command> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut commands = if text.lines().any(|line| line.starts_with("- cmd: ")) {
        fish(&text)
    } else if is_named_zsh || text.lines().any(|line| zsh_stamp(line).is_some()) {
        zsh(&text, bytes)
    } else {
        bash(&text)
    };
    commands.retain(|command| !command.line.trim().is_empty());
    commands
}

fn second(text: &str) -> Option<Timestamp> {
    // `#1` is a comment.
    text.trim()
        .parse()
        .ok()
        .filter(|second| *second > 100_000_000)
        .and_then(|second| Timestamp::from_second(second).ok())
}

/// `#SECONDS` stands above a command, but only under `HISTTIMEFORMAT`.
fn bash(text: &str) -> Vec<Command> {
    let stamp = |line: &str| second(line.strip_prefix('#')?);
    let (mut commands, mut at) = (Vec::<Command>::new(), None);
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(stamped) = stamp(line) {
            at = Some(stamped);
            continue;
        }
        let mut line = line.to_owned();
        // Without times, a stray quote would swallow the commands after it.
        while (at.is_some() || line.ends_with('\\'))
            && is_unfinished(&line)
            && let Some(next) = lines.next_if(|next| stamp(next).is_none() && line.len() < 4096)
        {
            line = format!("{line}\n{next}");
        }
        commands.push(Command { line, at: at.take(), status: None });
    }
    commands
}

fn is_unfinished(line: &str) -> bool {
    line.ends_with('\\') || shell_words::split(line).is_err()
}

/// `: START:SECONDS;command`
fn zsh_stamp(line: &str) -> Option<(Timestamp, &str)> {
    let (times, command) = line.strip_prefix(": ")?.split_once(';')?;
    Some((second(times.split_once(':')?.0)?, command))
}

fn zsh(as_utf8: &str, bytes: &[u8]) -> Vec<Command> {
    const META: u8 = 0x83;
    let (mut plain, mut rest) = (Vec::with_capacity(bytes.len()), bytes.iter());
    while let Some(&byte) = rest.next() {
        plain.extend(if byte == META { rest.next().map(|next| next ^ 32) } else { Some(byte) });
    }
    // A file that another tool has written is plain UTF-8 already.
    let text = match String::from_utf8(plain) {
        Ok(text) => text,
        Err(_) if !as_utf8.contains('\u{fffd}') => as_utf8.to_owned(),
        Err(error) => String::from_utf8_lossy(error.as_bytes()).into_owned(),
    };
    let (mut commands, mut lines) = (Vec::new(), text.trim_start_matches('\u{feff}').lines());
    while let Some(first) = lines.next() {
        let (at, first) = zsh_stamp(first).map_or((None, first), |(at, line)| (Some(at), line));
        let mut line = first.to_owned();
        while line.ends_with('\\')
            && let Some(next) = lines.next()
        {
            line.pop();
            line.extend(["\n", next]);
        }
        commands.push(Command { line, at, status: None });
    }
    commands
}

fn fish(text: &str) -> Vec<Command> {
    let mut commands: Vec<Command> = Vec::new();
    for line in text.lines() {
        if let Some(escaped) = line.strip_prefix("- cmd: ") {
            let parts: Vec<_> =
                escaped.split("\\\\").map(|part| part.replace("\\n", "\n")).collect();
            commands.push(Command { line: parts.join("\\"), ..Command::default() });
        } else if let Some((when, last)) =
            line.trim_start().strip_prefix("when: ").zip(commands.last_mut())
        {
            last.at = second(when);
        }
    }
    commands
}

async fn atuin(path: &Path, since: Timestamp) -> sqlx::Result<Vec<Command>> {
    let options = SqliteConnectOptions::new()
        .filename(path)
        .read_only(true)
        .busy_timeout(Duration::from_secs(2));
    let query = "SELECT command, timestamp, exit FROM history
        WHERE deleted_at IS NULL AND timestamp >= ? ORDER BY timestamp LIMIT 100000";
    let rows: Vec<(String, i64, i64)> = sqlx::query_as(query)
        .bind(i64::try_from(since.as_nanosecond()).unwrap_or(0))
        .fetch_all(&mut options.connect().await?)
        .await?;
    let command = |(line, nanoseconds, exit): (String, i64, i64)| Command {
        line,
        at: Timestamp::from_second(nanoseconds / 1_000_000_000).ok(),
        status: i32::try_from(exit).ok().filter(|status| *status >= 0),
    };
    Ok(rows.into_iter().map(command).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parsed(bytes: &[u8]) -> Vec<(String, Option<i64>)> {
        parse(bytes, false)
            .into_iter()
            .map(|one| (one.line, one.at.map(Timestamp::as_second)))
            .collect()
    }

    #[test]
    fn each_shell_gives_the_same_commands() {
        let expected = [
            ("rm 'ü\nb'".to_owned(), Some(1_800_000_000)),
            (r"tr \\n 日".to_owned(), Some(1_800_000_060)),
        ];
        let bash = "#1800000000\nrm 'ü\nb'\n#1800000060\ntr \\\\n 日\n";
        let zsh = b": 1800000000:0;rm '\xc3\xbc\\\nb'\n: 1800000060:2;tr \\\\n \xe6\x83\xb7\xa5\n";
        let fish = "- cmd: rm 'ü\\nb'\n  when: 1800000000\n  paths:\n    - b\n- cmd: tr \\\\\\\\n 日\n  when: 1800000060\n";
        for file in [bash.as_bytes(), bash.replace('\n', "\r\n").as_bytes(), zsh, fish.as_bytes()] {
            assert_eq!(parsed(file), expected);
        }
        assert_eq!(parsed(b"ls\n\nrm a\n"), [("ls".to_owned(), None), ("rm a".to_owned(), None)]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]
        #[test]
        fn no_file_gives_more_commands_than_it_has_lines(
            parts in prop::collection::vec(prop::sample::select(
                vec![&b"\n"[..], b": 1800000000:0;", b"#1800000000", b"- cmd: ", b"\\", b"'", b"\x83", b"\xff", b"a"]), 0..30),
        ) {
            let bytes = parts.concat();
            prop_assert!(parse(&bytes, false).len() <= bytes.split(|byte| *byte == b'\n').count());
        }
    }
}
