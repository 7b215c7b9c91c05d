//! Whether a command only looks at things. It is a guess that shortens lists, and allows nothing.

use super::shell;

const READERS: &str = ": [ [[ alias apt-cache awk base64 basename bat bg cat cd clear cmp column \
    cut date df diff dig dirname dirs dmesg du echo egrep env exit faildna false fd fg fgrep file \
    findmnt free getent grep head help history host hostname htop id iostat iotop jobs journalctl \
    jq k9s last less ll logout ls lsblk lscpu lsof man md5sum more mpstat mtr nc ncdu netstat nproc \
    nslookup pg_isready pgrep pidof ping popd printenv printf ps pstree pushd pwd read readlink \
    realpath reset rg sar seq set sha256sum sleep sort ss stat stern strace tac tail tcpdump test \
    top tr traceroute tree true type uname uniq unset uptime vmstat w wait wc whereis which who \
    whoami yq zcat zgrep";
/// Programs with subcommands, and those of them that only read.
const READING_SUBCOMMANDS: [(&str, &str); 8] = [
    (
        "systemctl service supervisorctl",
        "status show cat is-active is-enabled is-failed list-units list-timers",
    ),
    (
        "kubectl oc k",
        "get describe logs top explain events version cluster-info config diff auth status history wait",
    ),
    ("docker podman crictl nerdctl", "ps logs inspect stats top images info version events ls df"),
    ("helm", "list ls status history get show diff"),
    ("git", "status log diff show blame grep branch remote fetch rev-parse"),
    (
        "redis-cli",
        "ping info get dbsize keys scan ttl type llen slowlog memory monitor list role --stat --bigkeys",
    ),
    ("nginx apachectl", "-t -T -v configtest"),
    ("ip", "a addr r route link neigh show"),
];
/// With one of these, a subcommand that reads does not.
const CHANGING_WORDS: &str = "add del delete flush set replace purge reset restart undo exec -D -d";
const FILE_EDITORS: &str =
    "chmod chown cp echo emacs ln mkdir mv nano nvim printf rm sed tee touch vi vim";

fn has(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Whether a shell line changes nothing.
pub fn only_reads(line: &str) -> bool {
    !shell::writes_a_file(line) && shell::simple_commands(line).iter().all(|one| is_harmless(one))
}

/// Such a change often needs a restart before it shows.
pub fn only_edits_files(line: &str) -> bool {
    let edits = |one: &Vec<String>| has(FILE_EDITORS, shell::program(shell::unwrapped(one)));
    shell::simple_commands(line).iter().all(|one| edits(one) || is_harmless(one))
}

/// It asks about a command, and does not run it.
pub(super) fn is_a_lookup(command: &[String]) -> bool {
    matches!(
        (shell::program(command), command.get(1).map(String::as_str)),
        ("command", Some("-v" | "-V")) | ("sudo", Some("-l"))
    )
}

pub(super) fn is_harmless(command: &[String]) -> bool {
    if is_a_lookup(command) {
        return true;
    }
    let command = shell::unwrapped(command);
    let (program, arguments) = (shell::program(command), command.get(1..).unwrap_or_default());
    let any = |words: &str| arguments.iter().any(|argument| has(words, argument));
    let starts = |starts: &[&str]| {
        arguments.iter().any(|argument| starts.iter().any(|start| argument.starts_with(start)))
    };
    match program {
        "" => true,
        _ if any("--help --version") || starts(&["--dry-run"]) && !any("--dry-run=none") => true,
        "journalctl" => !starts(&["--vacuum", "--rotate"]),
        "date" => !starts(&["-s", "--set"]),
        "sed" => !starts(&["-i", "-Ei", "--in-place"]),
        "find" => !any("-delete -exec -execdir -ok"),
        "curl" => {
            let sends = starts(&["-d", "--data", "--json", "-F", "--form", "-T", "--upload"]);
            !sends && !arguments.iter().any(|argument| is_changing_method(argument))
        }
        "watch" => {
            let is_option = |word: &&String| word.starts_with(|c: char| c == '-' || c.is_numeric());
            let watched: Vec<_> = arguments.iter().skip_while(is_option).cloned().collect();
            only_reads(&watched.join(" "))
        }
        "psql" | "mysql" | "mariadb" | "sqlite3" => {
            let statements = || arguments.iter().filter(|argument| argument.contains([' ', '\\']));
            statements().next().is_some() && statements().all(|sql| only_selects(sql))
        }
        _ => {
            let listed = READING_SUBCOMMANDS.iter().find(|(programs, _)| has(programs, program));
            let reads = |(_, subcommands): &(&str, &str)| {
                let mut words = arguments.iter().take_while(|word| *word != "--");
                words.any(|word| has(subcommands, word) || has(subcommands, &word.to_lowercase()))
            };
            has(READERS, program)
                || program == "git"
                    && arguments.first().is_some_and(|first| has("log show grep diff", first))
                || listed.is_some_and(reads) && !any(CHANGING_WORDS)
        }
    }
}

fn is_changing_method(argument: &str) -> bool {
    let method = argument.rsplit(['X', '=']).next().unwrap_or_default();
    has("POST PUT PATCH DELETE PURGE", &method.to_uppercase())
}

fn only_selects(sql: &str) -> bool {
    let sql = sql.to_lowercase();
    let reads = |statement: &str| {
        let mut starts = ["select", "show", "explain", "table", "\\d", "\\l"].iter();
        statement.is_empty() || starts.any(|start| statement.starts_with(start))
    };
    let mut acting = ["terminate", "cancel", "reload", "promote", "drop", "setval"].iter();
    sql.split(';').map(str::trim).all(reads) && !acting.any(|word| sql.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looking_is_told_from_changing() {
        for line in [
            "sudo journalctl -u shop | grep -i 'a > b' 2>/dev/null",
            "cd /srv && ls -l 2>&1",
            "kubectl -n shop rollout status deploy/web",
            "redis-cli -p 6380 INFO memory",
            "psql -Atc 'select count(*) from pg_stat_activity'",
            "curl -fsS localhost/health",
            "watch -n 2 df -h",
            "ssh db1 df -h",
            "export A=b",
        ] {
            assert!(only_reads(line), "{line}");
        }
        for line in [
            "echo 1 > /srv/limit",
            "ps aux | grep shop | xargs kill",
            "kubectl rollout restart deploy/status",
            "redis-cli flushall",
            "redis-cli config set maxmemory 1gb",
            "psql -c 'select pg_terminate_backend(12)'",
            "psql shop",
            "curl -XPOST localhost/reload",
            "find /var/log -name '*.gz' -delete",
            "ssh db1",
            "sh -c 'cat good > settings'",
            "./fix.sh",
        ] {
            assert!(!only_reads(line), "{line}");
        }
    }
}
