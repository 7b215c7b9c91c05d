//! Takes secrets and terminal control codes out of text, before it is stored, shown or sent.

use std::{borrow::Cow, sync::OnceLock};

use regex::{Captures, Regex};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::Environment;

pub const REDACTED: &str = "[redacted]";

struct Pattern {
    /// Lower-case text that every match contains. Compiling a regex costs more than a whole
    /// recall should, so only those that can match are compiled.
    triggers: &'static [&'static str],
    /// The first group that takes part in a match is the secret.
    regex: &'static str,
    /// Prose says "invalid token: expired", which must stay readable.
    only_if_random: bool,
}

const NAMES: &[&str] = &["pass", "pwd", "secret", "token", "key", "credential"];

#[rustfmt::skip]
const PATTERNS: [Pattern; 12] = [
    Pattern { triggers: &["private key"], only_if_random: false,
        regex: r"(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:.*?-----END [A-Z0-9 ]*-----|.*))" },
    Pattern { triggers: &["@"], only_if_random: false,
        regex: r#"://[^\s/:@]*:([^\s/]*[^\s0-9/][^\s/]*/[^\s"',:]*|[^\s/]+)@"# },
    Pattern { triggers: &["authorization", "cookie"], only_if_random: false,
        regex: r#"(?i-u:authorization["']?\s*[:=]\s*["']?(?:basic|bearer|token|apikey))\s+([^\s"']+)|(?i-u:cookie:\s*[\w.-]+=)([^\n"']+)"# },
    Pattern { triggers: &["bearer"], only_if_random: true,
        regex: r"(?i-u:\bbearer\s+([a-z0-9._~+/=-]+))" },
    Pattern { triggers: &["akia", "asia", "ltai", "aiza", "ya29.", "eyj"], only_if_random: false,
        regex: r"(?-u:\b((?:AKIA|ASIA)[A-Z0-9]{16}|LTAI[A-Za-z0-9]{12,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*))" },
    Pattern { triggers: &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_", "glpat-", "xox", "xapp-", "sk-", "k_live_", "k_test_", "hf_", "npm_", "hvs.", "sg.", "_v1_", "glsa_"], only_if_random: true,
        regex: r"(?-u:\b((?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|sk-|[sr]k_(?:live|test)_|hf_|npm_|hvs\.|SG\.[\w-]{16,}\.|do[por]_v1_|glsa_)[\w-]{16,}))" },
    Pattern { triggers: &["hooks.slack.com", "/api/webhooks/", "sig=", "signature="], only_if_random: false,
        regex: r"(?i-u:(?:hooks\.slack\.com/[a-z]+/|/api/webhooks/|[?&](?:sig|[a-z-]*signature)=)([\w/%+=-]{8,}))" },
    Pattern { triggers: NAMES, only_if_random: false,
        regex: r#"(?i-u:(?:pass(?:word|wd|phrase)|[_-]pass|[_;-]pwd|secret|token|(?:api|access|secret|private|account|routing)[_-]?key))(?:["']?[ \t]*[=:][ \t]*(?:"([^"\n]+)"|'([^'\n]+)')|[ \t]?=[ \t]?([^\s"'&;=][^\s"'&;]*))"# },
    Pattern { triggers: NAMES, only_if_random: true,
        regex: r#"(?i-u:(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|secret|private)[ _-]?key)(?:["']?:\s*| (?:is|was) ))([^\s"',;]+)"# },
    Pattern { triggers: &["password", "identified by"], only_if_random: false,
        regex: r#"(?-u:PASSWORD|IDENTIFIED BY) '([^'\n]+)'"# },
    Pattern { triggers: &["--"], only_if_random: false,
        regex: r#"(?-u:--(?:[a-z]+-)*(?:password|token|api-key|client-secret)) +["']?([^\s"'-][^\s"']*)"# },
    Pattern { triggers: &["curl", "mysql", "redis-cli", "sshpass"], only_if_random: false,
        regex: r#"curl [^\n]*?(?:-u|--user) +["']?[^\s:]+:([^\s"']+)|mysql[a-z]* (?:[^\n]*? )?-p(\S+)|(?:redis-cli (?:[^\n]*? )?-a|sshpass -p) +(\S+)"# },
];

static COMPILED: [OnceLock<Option<Regex>>; PATTERNS.len()] =
    [const { OnceLock::new() }; PATTERNS.len()];

/// `text` without control codes or secrets.
pub fn text(text: &str) -> String {
    let mut text = printable(text).into_owned();
    let lower = text.to_ascii_lowercase();
    for (pattern, compiled) in PATTERNS.iter().zip(&COMPILED) {
        if pattern.triggers.iter().any(|trigger| lower.contains(trigger))
            && let Some(regex) = compiled.get_or_init(|| Regex::new(pattern.regex).ok())
            && let Cow::Owned(masked) =
                regex.replace_all(&text, |found: &Captures| mask(found, pattern))
        {
            text = masked;
        }
    }
    text
}

fn mask(found: &Captures, pattern: &Pattern) -> String {
    let whole = found.get_match();
    let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
    let mut masked = whole.as_str().to_owned();
    let is_secret = !pattern.only_if_random || looks_random(secret.as_str());
    if is_secret {
        masked
            .replace_range(secret.start() - whole.start()..secret.end() - whole.start(), REDACTED);
    }
    masked
}

fn looks_random(word: &str) -> bool {
    let word = word.trim_end_matches(['.', ')', ':']);
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let has_letter = word.contains(char::is_alphabetic);
    let has_symbol = word.contains(['!', '@', '#', '$', '%', '^', '*']);
    word.len() >= 20 || (word.len() >= 6 && has_letter && (has_digit || has_symbol))
}

/// `text` without what could move a cursor, retitle a window or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
    };
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut clean = String::with_capacity(text.len());
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            // Pasted logs are often coloured: drop the whole sequence, not just its first byte.
            '\u{1b}' if letters.next_if_eq(&'[').is_some() => {
                while letters.next_if(|c| (' '..='?').contains(c)).is_some() {}
                letters.next_if(|c| ('@'..='~').contains(c));
            }
            '\r' if letters.peek() != Some(&'\n') => clean.push('\n'),
            '\0' => clean.push(' '),
            other if is_unsafe(other) => {}
            other => clean.push(other),
        }
    }
    Cow::Owned(clean)
}

/// Whether a variable, parameter or flag of this name holds a secret, whatever it looks like.
pub(super) fn names_a_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['-', '.'], "_");
    [
        "password",
        "passwd",
        "_pass",
        "secret",
        "token",
        "api_key",
        "apikey",
        "access_key",
        "secret_key",
        "private_key",
        "_pw",
        "_pwd",
        "passphrase",
        "credential",
        "credentials",
    ]
    .iter()
    .any(|ending| name.ends_with(ending))
}

pub fn named_value(name: &str, value: &str) -> String {
    if names_a_secret(name) && !value.is_empty() { REDACTED.to_owned() } else { text(value) }
}

/// An environment, or parameters.
pub fn pairs(pairs: &Environment) -> Environment {
    pairs.iter().map(|(name, value)| (text(name), named_value(name, value))).collect()
}

/// A command's arguments, where a flag may announce a secret in the next one.
pub fn arguments(arguments: &[String]) -> Vec<String> {
    let program = arguments.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
    let previous = std::iter::once("").chain(arguments.iter().map(String::as_str));
    let scrub = |(previous, argument): (&str, &String)| {
        let lead = format!("{program} {previous} ");
        let in_context = text(&format!("{lead}{argument}"));
        in_context.strip_prefix(&lead).map_or_else(|| text(argument), str::to_owned)
    };
    previous.zip(arguments).map(scrub).collect()
}

/// Whether two scrubbed texts may have been one. Either may have lost more than the other.
pub fn may_be_equal(one: &str, other: &str) -> bool {
    let covers = |redacted: &str, text: &str| {
        let Some((start, rest)) = redacted.split_once(REDACTED) else { return false };
        let (middle, end) = rest.rsplit_once(REDACTED).unwrap_or(("", rest));
        let inner = text.strip_prefix(start).and_then(|inner| inner.strip_suffix(end));
        let past = |inner: &'_ str, part: &str| inner.find(part).map(|at| at + part.len());
        inner
            .and_then(|inner| {
                middle
                    .split(REDACTED)
                    .try_fold(inner, |inner, part| inner.get(past(inner, part)?..))
            })
            .is_some()
    };
    one == other || covers(one, other) || covers(other, one)
}

/// Every string of a record, however deep, so that no new field can be forgotten.
pub fn json(value: &mut Value) {
    match value {
        Value::String(string) => *string = text(string),
        Value::Array(items) => items.iter_mut().for_each(json),
        Value::Object(fields) => {
            for (name, field) in fields {
                match name.as_str() {
                    "environment" | "params" | "labels" => retyped(field, |map| pairs(&map)),
                    "command" => retyped(field, |list: Vec<String>| arguments(&list)),
                    _ => json(field),
                }
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn retyped<T: DeserializeOwned + Serialize>(value: &mut Value, scrub: impl Fn(T) -> T) {
    match T::deserialize(&*value).map(scrub).and_then(serde_json::to_value) {
        Ok(scrubbed) => *value = scrubbed,
        Err(_) => json(value),
    }
}

/// A record as it will read once stored.
pub fn record<T: DeserializeOwned + Serialize>(record: &T) -> serde_json::Result<T> {
    let mut value = serde_json::to_value(record)?;
    json(&mut value);
    serde_json::from_value(value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn every_pattern_compiles() {
        for pattern in &PATTERNS {
            assert!(Regex::new(pattern.regex).is_ok(), "{:?}", Regex::new(pattern.regex));
        }
    }

    #[test]
    fn secrets_go_and_their_surroundings_stay() {
        let random = "Zq8x1Lm4Vb7Nc2Kd9Rt5Wy3Hs6Jf0Pa1";
        let cases = [
            ("dial postgres://app:", "p@ss/w0rd", "@db:5432/shop failed"),
            ("redis://:", "plainword", "@cache"),
            ("Authorization: Basic ", "dXNlcjpwYXNz", " sent"),
            ("Cookie: session=", "abc; other=def", ""),
            ("sent bearer ", random, " twice"),
            ("key ", &format!("AKIA{}", "Q7".repeat(8)), " leaked"),
            ("", &format!("LTAI{random}"), ""),
            ("", &format!("ghp_{random}"), ""),
            ("", &format!("sk-{random}"), "."),
            ("", &format!("xoxb-{random}"), ""),
            ("", &format!("eyJ{random}.eyJ{random}.{random}"), ""),
            ("https://hooks.slack.com/services/", "T000/B000/abcdef", ""),
            ("PGPASSWORD=", "letmein", " psql"),
            ("aws_secret_access_key = ", "wJal/rXU+tnF", ""),
            ("{\"api_key\": \"", "two words", "\"}"),
            ("the password is ", "hunter22", ", sorry"),
            ("ALTER ROLE app PASSWORD '", "letmein", "'"),
            ("login --password ", "letmein", " --user x"),
            ("curl -s -u admin:", "letmein", " http://x"),
            ("mysql -u root -p", "letmein", " shop"),
            ("a ", "-----BEGIN RSA PRIVATE KEY-----\nMII\n-----END RSA PRIVATE KEY-----", " b"),
            ("cut off: ", "-----BEGIN OPENSSH PRIVATE KEY-----\nb3Bl", ""),
        ];
        for (before, secret, after) in cases {
            let scrubbed = text(&format!("{before}{secret}{after}"));
            assert_eq!(scrubbed, format!("{before}{REDACTED}{after}"));
            assert_eq!(text(&scrubbed), scrubbed);
        }
    }

    #[test]
    fn symptoms_that_only_speak_of_secrets_stay() {
        for symptom in [
            "invalid token: expired",
            "password authentication failed for user app",
            "bearer authentication is broken",
            "GET http://api:8080/users/@me gives 502",
            "task-runner-7d9f8b6c5d-x2x4q and disk-pressure-on-every-node",
            "unable to mount secret: not found",
        ] {
            assert_eq!(text(symptom), symptom);
        }
    }

    #[test]
    fn a_name_can_give_a_secret_away() {
        let command = ["curl", "-u", "me:letmein", "--token", "abc", "x"].map(String::from);
        assert_eq!(arguments(&command), ["curl", "-u", "me:[redacted]", "--token", REDACTED, "x"]);
        let environment = [("db_password", "letmein"), ("postgres", "16")];
        let scrubbed = pairs(&environment.map(|(k, v)| (k.into(), v.into())).into());
        assert_eq!((&*scrubbed["db_password"], &*scrubbed["postgres"]), (REDACTED, "16"));
    }

    #[test]
    fn one_redacted_url_does_not_shield_the_next() {
        let urls = r#"["pg://a:[redacted]@db/x","pg://b:letmein@db/y"]"#;
        assert_eq!(text(urls), urls.replace("letmein", REDACTED));
    }

    #[test]
    fn colour_codes_cannot_split_a_secret() {
        assert_eq!(text("pass\u{1b}[31mword=letmein\u{1b}[0m\r\n"), "password=[redacted]\n");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]
        #[test]
        fn no_control_code_survives(input in "(\\PC|[\\x00-\\x1f\\x7f-\\u{9f}\\[;m]){0,60}") {
            prop_assert!(!text(&input).contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
        }
    }
}
