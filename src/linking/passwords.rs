//! The secrets in a shell line that are known only by their place in it.

use super::shell;
use crate::domain::scrub::{self, REDACTED};

const SHORTEST: usize = 4;
/// Programs, and the word that comes before a password in their arguments.
const MARKERS: [(&str, &str); 2] = [
    ("redis-cli valkey-cli", "auth requirepass masterauth"),
    ("mongo mongosh mongodump mongorestore sshpass", "-p"),
];
/// With one of these in a line, what `echo` prints is a password.
const READING_ONE: [&str; 4] = ["sudo -S", "--password-stdin", "chpasswd", "--stdin"];

/// `line` without the whole of each such argument, spaces and all.
pub fn without_passwords(line: &str) -> String {
    let mut commands = shell::simple_commands(line);
    commands.extend(shell_words::split(line));
    let is_piped_in = READING_ONE.iter().any(|marker| line.contains(marker));
    let found = commands.iter().flat_map(|command| passwords_in(command, is_piped_in));
    let found = found.filter(|secret| secret.len() >= SHORTEST && !secret.starts_with('$'));
    found.fold(line.to_owned(), |line, secret| line.replace(secret, REDACTED))
}

fn passwords_in(command: &[String], is_piped_in: bool) -> Vec<&str> {
    let bare = shell::unwrapped(command);
    let (program, scrubbed) = (shell::program(bare), scrub::arguments(bare));
    let has =
        |list: &str, word: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    let marks_one = |word: &str| {
        MARKERS.iter().any(|(programs, markers)| has(programs, program) && has(markers, word))
            || word == "-p" && bare.iter().any(|word| word == "login")
            || is_piped_in && has("echo printf", program)
    };
    let arguments = bare.iter().zip(bare.iter().zip(&scrubbed).skip(1));
    let placed =
        arguments.filter(|(before, (_, shown))| marks_one(before) || shown.starts_with(REDACTED));
    let named = command.iter().filter_map(|word| word.split_once('=')).filter(|(name, value)| {
        let name = name.trim_start_matches('-');
        !name.contains(' ')
            && (name.ends_with("_AUTH") || scrub::named_value(name, value) == REDACTED)
    });
    placed.map(|(_, (word, _))| word.as_str()).chain(named.map(|(_, value)| value)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_is_known_by_its_place() {
        for line in [
            "docker login -u a -p hunter2 registry",
            "REDISCLI_AUTH=hunter2 redis-cli flushall",
            "export DB_PW=hunter2",
            "mongosh -u a -p hunter2 shop",
            "redis-cli AUTH hunter2",
            "sh -c 'redis-cli config set requirepass hunter2'",
            "echo hunter2 | sudo -S systemctl restart shop",
            "svc --password 'a hunter2'",
        ] {
            assert!(!without_passwords(line).contains("hunter2"), "{line}");
        }
        for line in [
            "redis-cli -p 6380 del auth",
            "ssh -p 2222 db1 ls",
            "echo 1234 > limit",
            "PGPASSWORD=$PASS psql",
        ] {
            assert_eq!(without_passwords(line), line);
        }
    }
}
