//! Whether a command only looks at things. It is a guess that shortens lists, and allows nothing.

use super::{
    shell,
    tools::{Tool, has},
};

const READERS: &str = ": [ [[ } alias apt-cache awk base64 basename bat bg cat cd clear cmp \
    column cut date df diff dig dirname dirs dmesg done du echo egrep env esac exit faildna false \
    fd fg fgrep fi file findmnt for free getent grep head help history host htop id iostat iotop \
    jobs journalctl jq k9s last less ll logout ls lsblk lscpu lsof man md5sum more mpstat mtr \
    ncdu netstat nproc nslookup pg_isready pgrep pidof ping popd printenv printf ps pstree pushd \
    pwd read readlink realpath reset rg sar seq set sha256sum sleep sort stat stern strace tac \
    tail tcpdump test top tr traceroute tree true type uname uniq unset uptime vmstat w wait wc \
    whereis which who whoami yes zcat zgrep";
const FILE_EDITORS: &str =
    "chmod chown cp echo emacs ln mkdir mv nano nvim printf rm sed tee touch vi vim";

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
        "hostname" => arguments.iter().all(|word| word.starts_with('-')),
        "date" => !starts(&["-s", "--set"]),
        "sed" | "yq" => !starts(&["-i", "-Ei", "--in-place", "--inplace"]),
        "nc" => arguments.iter().any(|word| word.starts_with('-') && word.contains('z')),
        "ss" => !any("-K --kill"),
        "service" => arguments.last().is_some_and(|last| has("status --status-all", last)),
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
        _ => match Tool::of(program) {
            Some(tool) => tool.only_reads(arguments),
            None => has(READERS, program),
        },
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
            "kubectl --context prod -n auth get pods",
            "kubectl config use-context prod",
            "systemctl --user status shop",
            "service shop status",
            "docker compose -f shop.yml logs web",
            "redis-cli -h cache CONFIG GET maxmemory",
            "redis-cli --bigkeys",
            "git -C /srv/shop branch -a",
            "ip -s link",
            "nginx -t",
            "nc -zv db1 5432",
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
            "hostname web-4",
        ] {
            assert!(!only_reads(line), "{line}");
        }
    }

    #[test]
    fn a_name_or_a_value_is_no_subcommand() {
        let mistaken: Vec<_> = [
            "kubectl scale deployment auth --replicas=3",
            "kubectl -n events patch deploy web -p {}",
            "helm rollback history 41",
            "docker compose stop logs",
            "service status reload",
            "redis-cli client kill type normal",
            "redis-cli MEMORY PURGE",
            "git checkout remote",
            "ip route change default via 10.0.0.1",
            "echo flush_all | nc cache 11211",
            "yq -i .replicas=3 values.yaml",
            "ss -K dst 10.0.0.9",
        ]
        .into_iter()
        .filter(|line| only_reads(line))
        .collect();
        assert_eq!(mistaken, [""; 0]);
    }
}
