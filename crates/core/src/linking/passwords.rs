//! The secrets in a shell line, once the shell's own quoting has been undone.

use super::shell;
use crate::domain::scrub::{self, REDACTED};

const SHORTEST: usize = 4;

/// `line` without the whole of each argument that is a secret, spaces and all.
pub fn without_passwords(line: &str) -> String {
    let mut commands = shell::simple_commands(line);
    commands.extend(shell_words::split(line));
    let found = commands.iter().flat_map(|command| passwords_in(command));
    let found = found.filter(|secret| secret.len() >= SHORTEST && !secret.starts_with('$'));
    scrub::text(&found.fold(line.to_owned(), |line, secret| line.replace(secret, REDACTED)))
}

fn passwords_in(command: &[String]) -> Vec<&str> {
    let scrubbed = command.iter().zip(scrub::arguments(command));
    let whole = scrubbed.filter(|(_, shown)| shown == REDACTED).map(|(word, _)| word.as_str());
    let pairs = command.iter().filter_map(|word| word.split_once('='));
    let named = pairs.filter(|(name, value)| {
        !name.contains(' ')
            && (name.ends_with("_AUTH") || scrub::named_value(name, value) == REDACTED)
    });
    let inside = command.iter().flat_map(|word| scrub::secrets_in(word));
    // A plain word may stand in the line for another reason too.
    let inside = inside.filter(|secret| !secret.chars().all(char::is_alphabetic));
    whole.chain(named.map(|(_, value)| value)).chain(inside).collect()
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
