//! The secrets in a shell line that are known only by their place in it.

use super::shell;
use crate::{
    domain::scrub::{self, REDACTED},
    lexicon::text,
};

const SHORTEST: usize = 4;
/// Programs, and the word that comes before a password in their arguments.
const MARKERS: [(&str, &str); 3] = [
    ("redis-cli valkey-cli", "auth requirepass masterauth --pass"),
    ("vault bao", "unseal login"),
    ("mongo mongosh mongodump mongorestore sshpass", "-p"),
];
/// With one of these in a line, what `echo` prints is a password.
const READING_ONE: [&str; 4] = ["sudo -S", "--password-stdin", "chpasswd", "--stdin"];

/// Subcommands that take a user and then a password.
const ENDING_IN_ONE: &str = "change_password add_user authenticate_user";

text::patterns! {
    IN_SQL = r"\b(?:password|identified(?: with \w+)? by)\s+'([^']+)";
}

/// `line` without the whole of each such argument, spaces and all.
pub fn without_passwords(line: &str) -> String {
    let is_piped_in = READING_ONE.iter().any(|marker| line.contains(marker));
    let (commands, whole) =
        (shell::simple_commands(line), shell_words::split(line).unwrap_or_default());
    let found = commands.iter().flat_map(|command| passwords_in(command, is_piped_in));
    let in_sql = commands.iter().flatten().flat_map(|word| IN_SQL.captures_iter(word));
    let in_sql = in_sql.filter_map(|found| Some(found.get(1)?.as_str()));
    let found = found.chain(passwords_in(&whole, false)).chain(in_sql);
    let found = found.filter(|secret| secret.len() >= SHORTEST && !secret.starts_with('$'));
    found.fold(line.to_owned(), |line, secret| line.replace(secret, REDACTED))
}

fn passwords_in(command: &[String], is_piped_in: bool) -> Vec<&str> {
    let bare = shell::unwrapped(command);
    let (program, scrubbed) = (shell::program(bare), scrub::arguments(bare));
    let has =
        |list: &str, word: &str| list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word));
    let is_secret = |name: &str, value: &str| scrub::named_value(name, value) == REDACTED;
    let marks_one = |word: &str, next: &str| {
        MARKERS.iter().any(|(programs, markers)| has(programs, program) && has(markers, word))
            || word == "-p" && bare.iter().any(|word| word == "login")
            || is_piped_in && has("echo printf", program)
            || bare.iter().any(|word| word == "set") && word.contains('_') && is_secret(word, next)
    };
    let arguments = bare.iter().zip(bare.iter().zip(&scrubbed).skip(1));
    let placed = arguments
        .filter(|(before, (word, shown))| marks_one(before, word) || shown.starts_with(REDACTED));
    let named = command.iter().filter_map(|word| word.split_once('=')).filter(|(name, value)| {
        let name = name.trim_start_matches('-');
        !name.contains(' ') && (name.ends_with("_AUTH") || is_secret(name, value))
    });
    let last = bare
        .last()
        .filter(|_| bare.iter().rev().nth(2).is_some_and(|word| has(ENDING_IN_ONE, word)));
    let placed = placed.map(|(_, (word, _))| word).chain(last);
    placed.map(String::as_str).chain(named.map(|(_, value)| value)).collect()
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
            "redis-cli --pass hunter2 flushall",
            "psql -c \"ALTER USER app WITH PASSWORD 'hunter2'\"",
            "mysql -e \"alter user a identified by 'hunter2'\"",
            "aws configure set aws_secret_access_key hunter2",
            "rabbitmqctl change_password app hunter2",
            "vault operator unseal hunter2",
        ] {
            assert!(!without_passwords(line).contains("hunter2"), "{line}");
        }
        for line in [
            "redis-cli -p 6380 del auth",
            "ssh -p 2222 db1 ls",
            "echo 1234 > limit",
            "PGPASSWORD=$PASS psql",
            "redis-cli config set maxmemory_policy noeviction",
        ] {
            assert_eq!(without_passwords(line), line);
        }
        let piped = without_passwords("echo hunter2 | sudo -S systemctl restart shop");
        assert_eq!(piped, format!("echo {REDACTED} | sudo -S systemctl restart shop"));
    }
}
