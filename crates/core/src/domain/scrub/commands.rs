//! Secrets in command lines, where only the program says what a flag or a position means.

use super::{
    Example,
    scan::{self, Place, Value, head, listed, take},
    values::{self, Look},
};

const MOST_WORDS: usize = 60;
const LONGEST_LINE: usize = 2000;
/// Where one of these starts, the flags are no longer those of the program before it.
const OTHER_PROGRAMS: &str = "ssh scp sftp nc nmap psql mkdir cp ps ss netstat docker kubectl";

/// Where a program takes its secret. Each holds a list of words.
#[derive(Clone, Copy)]
pub enum Takes {
    /// After the flag, or joined to it.
    After(&'static str),
    /// Joined to the flag: with a space, it asks for one.
    Joined(&'static str),
    /// After the flag, behind a user or key and this mark.
    Behind(&'static str, char),
    /// As the argument with this number after a subcommand or flag.
    Argument(&'static str, usize),
    /// As its first argument that is no flag.
    First,
    /// Printed into a program that reads a secret.
    Piped,
}

pub struct Rule {
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests hold the rule to it"))]
    pub example: Example,
    pub programs: &'static str,
    /// A subcommand that must come before the secret, unless this is empty.
    only_with: &'static str,
    takes: Takes,
}

const fn rule(
    programs: &'static str,
    only_with: &'static str,
    takes: Takes,
    example: Example,
) -> Rule {
    Rule { example, programs, only_with, takes }
}

const MYSQL: &str = "mysql mysqldump mysqladmin mysqlsh mysqlcheck mysqlimport mysqlbinlog mariadb \
    mariadb-dump 7z 7za unrar";
const MONGO: &str = "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat cqlsh \
    rabbitmqadmin";
const REDIS: &str = "redis-cli valkey-cli keydb-cli redis-benchmark";

#[rustfmt::skip]
pub const RULES: [Rule; 29] = [
    rule(MYSQL, "", Takes::Joined("-p"), "mysql -u root -p«swordfish» shop"),
    rule("mysqladmin", "", Takes::Argument("password", 1), "mysqladmin password «swordfish»"),
    rule(MONGO, "", Takes::After("-p"), "mongosh -u app -p «swordfish» shop"),
    rule("sshpass", "", Takes::After("-p"), "sshpass -p «swordfish» ssh -p2222 db1"),
    rule("docker podman nerdctl buildah skopeo helm oras crane az oc cf argocd", "login",
        Takes::After("-p"), "docker login -u ci -p «swordfish» registry"),
    rule(REDIS, "", Takes::After("-a --pass"), "redis-cli -p 6380 -a «swordfish» ping"),
    rule(REDIS, "", Takes::Argument("auth requirepass masterauth", 1), "redis-cli AUTH «swordfish»"),
    rule("curl", "", Takes::Behind("-u -su -U --user --proxy-user", ':'), "curl -u app:«swordfish» db"),
    rule("curl", "", Takes::Behind("-b", '='), "curl -b sid=«a81x» shop"),
    rule("etcdctl", "", Takes::Behind("--user", ':'), "etcdctl --user=root:«swordfish» get a"),
    rule("http https xh", "", Takes::Behind("-a --auth", ':'), "http -a app:«swordfish» shop"),
    rule("smbclient rpcclient", "", Takes::Behind("-U", '%'), "smbclient -U app%«swordfish»"),
    rule("kubectl oc", "secret", Takes::Behind("--from-literal", '='),
        "kubectl create secret generic db --from-literal=dsn=«swordfish»"),
    rule("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", "", Takes::After("-w"),
        "ldapsearch -x -w «swordfish» uid=app"),
    rule("sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub zip unzip", "", Takes::After("-P"),
        "sqlcmd -U sa -P «swordfish»"),
    rule("snmpwalk snmpget", "", Takes::After("-c -A -X"), "snmpwalk -v2c -c «swordfish» switch"),
    rule("openssl", "enc", Takes::After("-k"), "openssl enc -d -k «swordfish»"),
    rule("openssl", "", Takes::After("-pass -passin -passout"), "openssl rsa -passin «pass:swordfish»"),
    rule("ConvertTo-SecureString", "", Takes::First, "ConvertTo-SecureString '«swordfish»' -Force"),
    rule("snmp-server", "", Takes::After("community"), "snmp-server community «swordfish» RO"),
    rule("setuser", "", Takes::Joined(">"), "ACL SETUSER app on >«swordfish» ~*"),
    rule("stats", "", Takes::Behind("auth", ':'), "stats auth admin:«swordfish»"),
    rule("mc", "alias", Takes::Argument("set", 4), "mc alias set s3 http://minio admin «swordfish»"),
    rule("gh", "secret", Takes::After("-b --body"), "gh secret set DSN --body «swordfish»"),
    rule("vault bao", "", Takes::Argument("login unseal", 1), "vault operator unseal «Zq8x1Lm4»"),
    rule("rabbitmqctl", "", Takes::Argument("add_user change_password authenticate_user", 2),
        "rabbitmqctl add_user app «swordfish»"),
    rule("htpasswd", "", Takes::Argument("-b -bc -cb -bB -Bb -Bbc", 3), "htpasswd -b users app «swordfish»"),
    rule("htpasswd", "", Takes::Argument("-nb -bn -nbB -Bbn", 2), "htpasswd -nb app «swordfish»"),
    rule("echo printf", "", Takes::Piped, "echo «swordfish» | sudo -S reboot"),
];

impl Rule {
    pub fn find<'a>(&self, program: Place<'a>) -> Vec<&'a str> {
        let before = program.all_before();
        // `/var/lib/mysql` is a folder.
        let is_path = before.ends_with('/') && !before.ends_with("bin/") && !before.ends_with("./");
        let after = program.after().strip_prefix(".exe").unwrap_or(program.after());
        if !after.starts_with(' ') || !program.starts_word() || is_path {
            return Vec::new();
        }
        let (words, rest) = arguments(head(after, LONGEST_LINE));
        let is_before = |word: &&str| !self.only_with.is_empty() && *word != self.only_with;
        let words: Vec<_> = words.into_iter().skip_while(is_before).collect();
        let mut found = match self.takes {
            Takes::After(flags) => flag_values(&words, flags, true),
            Takes::Joined(flags) => {
                let is_port =
                    |value: &&str| value.split(':').all(|port| port.parse::<u16>().is_ok());
                flag_values(&words, flags, false)
                    .into_iter()
                    .filter(|value| !is_port(value))
                    .collect()
            }
            Takes::Behind(flags, mark) => {
                let pairs = flag_values(&words, flags, true).into_iter();
                pairs.filter_map(|pair| behind(pair, mark)).collect()
            }
            Takes::Argument(subcommands, number) => {
                Vec::from_iter(argument(&words, subcommands, number))
            }
            Takes::First => Vec::from_iter(words.into_iter().find(|word| !word.starts_with('-'))),
            Takes::Piped => {
                let readers =
                    ["sudo -S", "--password-stdin", "chpasswd", "--stdin", "--with-token"];
                let next = rest.strip_prefix('|').map_or("", scan::first_line);
                let is_read = readers.iter().any(|reader| next.contains(reader));
                Vec::from_iter(words.last().copied().filter(|_| is_read))
            }
        };
        found.retain(|value| {
            !values::is_stand_in(value) && !values::is_filler(value) && !values::is_location(value)
        });
        found.into_iter().map(unquoted).collect()
    }
}

fn unquoted(word: &str) -> &str {
    Value::quoted(word).map_or(word, |value| value.text)
}

/// The words of one command, each without the quotes around it, and what follows the command.
fn arguments(mut rest: &str) -> (Vec<&str>, &str) {
    let mut words = Vec::new();
    while words.len() < MOST_WORDS {
        rest = scan::skip_blanks(rest);
        if let Some(next_line) = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\ ")) {
            rest = next_line;
            continue;
        }
        let (start, after) = take(rest, |c| !c.is_whitespace() && !"\"'`".contains(c));
        let start = start.trim_end_matches('\\');
        // A quote that opens nothing closes the text that the command stands in.
        let quoted = Value::quoted(rest.split_at(start.len()).1).filter(|_| {
            !after.starts_with('`') && (start.len() <= 2 || start.ends_with(['=', ':']))
        });
        let (word, after) = match quoted {
            Some(value) if start.is_empty() => (value.text, value.rest),
            Some(value) => rest.split_at(rest.len() - value.rest.len()),
            None => rest.split_at(start.trim_end_matches([';', ',']).len()),
        };
        if quoted.is_none()
            && (word.is_empty() || word.starts_with(['|', '&']) || listed(OTHER_PROGRAMS, word))
        {
            break;
        }
        words.push(word);
        rest = after;
    }
    (words, rest)
}

fn flag_values<'a>(words: &[&'a str], flags: &str, may_be_apart: bool) -> Vec<&'a str> {
    let value_at = |(at, word): (usize, &&'a str)| {
        let joined = flags.split(' ').find_map(|flag| {
            let rest = word.strip_prefix(flag)?;
            rest.strip_prefix('=').or((flag.len() <= 2 || rest.is_empty()).then_some(rest))
        })?;
        let next = words.get(at + 1).filter(|next| may_be_apart && !next.starts_with('-'));
        if joined.is_empty() { next.copied() } else { Some(unquoted(joined)) }
    };
    words.iter().enumerate().filter_map(value_at).collect()
}

/// `curl -u KEY:` has the secret in the user's place.
fn behind(pair: &str, mark: char) -> Option<&str> {
    let (user, password) = pair.split_once(mark)?;
    Some(if password.is_empty() && values::look(user) >= Look::Mixed {
        user
    } else {
        unquoted(password)
    })
}

fn argument<'a>(words: &[&'a str], subcommands: &str, number: usize) -> Option<&'a str> {
    let at = words.iter().position(|word| listed(subcommands, word))?;
    let own: Vec<_> = words.iter().skip(at + 1).filter(|word| !word.starts_with('-')).collect();
    // Redis takes a user before the password, and a sentence goes on: `vault login failed again`.
    let is_strange = |word: &&&&str| {
        values::look(word) >= Look::Mixed && !word.trim_end_matches('=').contains('=')
    };
    let last = own.get(number - 1).filter(|word| {
        own.len() == number
            && values::look(word) != Look::Harmless
            && !word.contains('=')
            && (number > 1 || !word.ends_with("ed") && !word.ends_with(['s', '.']))
    });
    own.iter().skip(number - 1).take(2).find(is_strange).or(last).map(|word| **word)
}
