//! Values that are known to be secret, and so are taken out wherever they stand. `scrub` finds
//! the others by their looks.

use std::{collections::BTreeMap, fmt};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    Environment, Incident,
    scrub::{self, REDACTED},
};
use crate::sorting::Sorting;

/// Shorter values stand in any text by chance.
const SHORTEST: usize = 4;
/// From this length, a value is a secret inside a longer word too.
const UNMISTAKABLE: usize = 8;
/// Default passwords. Taking them out of "postgres is down" would spoil it and give them away.
const PLAIN_WORDS: [&str; 16] = [
    "postgres", "mysql", "redis", "mongo", "elastic", "rabbitmq", "admin", "root", "user", "guest",
    "password", "secret", "token", "test", "true", "false",
];
/// The fields of a record that hold what people and commands say.
const FREE_TEXT: [&str; 17] = [
    "title",
    "symptoms",
    "cause",
    "replaces",
    "details",
    "extras",
    "labels",
    "runbook_url",
    "environment",
    "action",
    "params",
    "command",
    "quote",
    "note",
    "text",
    "override",
    "reason",
];

/// The longest first, because one may hold another.
#[derive(Clone, Default, PartialEq)]
pub struct Secrets(Vec<String>);

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Secrets({})", self.0.len())
    }
}

impl Secrets {
    /// The secrets of a text as it was written. Reading it takes away the tags, the indentation or
    /// the table's heading that gave them away, so they are then hidden by their value.
    pub fn found_in(text: &str) -> Self {
        const MOST: usize = 500;
        let text = scrub::printable(text);
        let mut counts = BTreeMap::<_, usize>::new();
        for line in scrub::secrets_in(&text).into_iter().flat_map(str::lines) {
            if counts.len() < MOST {
                *counts.entry(line.trim()).or_default() += 1;
            }
        }
        let mut secrets = Self::default();
        for (secret, count) in counts {
            // A password such as `checkout` must not take that word out of the whole story.
            if scrub::is_unmistakable(secret) || text.matches(secret).count() == count {
                // Markdown takes these for escapes and emphasis.
                let spellings = [&[][..], &['\\'], &['\\', '*']];
                spellings.into_iter().for_each(|marks| secrets.add(&secret.replace(marks, "")));
            }
        }
        secrets
    }

    pub fn add(&mut self, value: &str) {
        // Output is read line by line.
        for line in value.lines().map(str::trim) {
            let is_telling =
                line.len() >= SHORTEST && !PLAIN_WORDS.contains(&line) && !REDACTED.contains(line);
            if is_telling && !self.0.iter().any(|known| known == line) {
                self.0.push(line.to_owned());
            }
        }
        self.0.order_by_key(|known| std::cmp::Reverse(known.len()));
    }

    /// Adds `value` if its name says that it is secret, or else the secrets in it, such as a
    /// URL's password.
    pub fn learn(&mut self, name: &str, value: &str) {
        if scrub::is_named_secret(name, value) {
            self.add(value);
        } else {
            scrub::secrets_in(value).into_iter().for_each(|secret| self.add(secret));
        }
    }

    pub fn learn_all(&mut self, pairs: &Environment) {
        pairs.iter().for_each(|(name, value)| self.learn(name, value));
    }

    /// For a password that is also a service's name.
    pub fn disregard(&mut self, word: &str) {
        self.0.retain(|known| known != word);
    }

    /// Like [`scrub::text`], and without the known values.
    pub fn text(&self, text: &str) -> String {
        scrub::text(&self.hide(&scrub::printable(text)))
    }

    /// Like [`scrub::pairs`], and without the known values.
    pub fn pairs(&self, pairs: &Environment) -> Environment {
        scrub::pairs(&pairs.iter().map(|(name, value)| (name.clone(), self.hide(value))).collect())
    }

    /// Like [`scrub::json`], and without the known values.
    pub fn json(&self, value: &mut Value) {
        if !self.0.is_empty() {
            self.hide_in_json(value, false);
        }
        scrub::json(value);
    }

    /// A stored incident as it would be stored today. An earlier version knew fewer secrets.
    pub fn rescrubbed(&self, incident: &Incident) -> Incident {
        let Ok(mut value) = serde_json::to_value(incident) else { return incident.clone() };
        self.json(&mut value);
        serde_json::from_value(value).unwrap_or_else(|_| incident.clone())
    }

    /// Takes the known values out of an incident, an attempt or an event. Ids are left alone.
    pub fn hide_in<T: Serialize + DeserializeOwned>(&self, record: T) -> T {
        if self.0.is_empty() {
            return record;
        }
        let hidden = serde_json::to_value(&record).and_then(|mut value| {
            self.hide_in_json(&mut value, false);
            serde_json::from_value(value)
        });
        hidden.unwrap_or(record)
    }

    fn hide_in_json(&self, value: &mut Value, is_free_text: bool) {
        match value {
            Value::String(text) if is_free_text => *text = self.hide(text),
            Value::Array(items) => {
                items.iter_mut().for_each(|item| self.hide_in_json(item, is_free_text))
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    self.hide_in_json(field, is_free_text || FREE_TEXT.contains(&name.as_str()));
                }
            }
            _ => {}
        }
    }

    /// Takes out the known values alone.
    pub fn hide(&self, text: &str) -> String {
        let present = self.0.iter().filter(|secret| text.contains(*secret));
        present.fold(text.to_owned(), |text, secret| without(&text, secret))
    }
}

fn without(text: &str, secret: &str) -> String {
    let in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut clean, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(secret) {
        clean += before;
        let is_part_of_word = clean.ends_with(in_word) || after.starts_with(in_word);
        clean += if is_part_of_word && secret.len() < UNMISTAKABLE { secret } else { REDACTED };
        rest = after;
    }
    clean + rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::Attempt;

    fn known(pairs: &[(&str, &str)]) -> Secrets {
        let mut secrets = Secrets::default();
        pairs.iter().for_each(|(name, value)| secrets.learn(name, value));
        secrets
    }

    #[test]
    fn a_known_value_goes_wherever_it_stands() {
        let secrets = known(&[
            ("db_password", "plainword"),
            ("dsn", "pg://app:lime@db/x"),
            ("zone", "eu-west"),
        ]);
        assert_eq!(
            secrets.text("-pplainword, lime, sublime, eu-west"),
            "-p[redacted], [redacted], sublime, eu-west"
        );
    }

    #[test]
    fn a_default_password_stays_a_word() {
        assert_eq!(
            known(&[("db_password", "postgres")]).text("postgres is down"),
            "postgres is down"
        );
    }

    #[test]
    fn a_known_value_goes_from_a_documents_extras_too() {
        let record = serde_json::json!({"extras": "rotate hunter2hunter2 soon"});
        let hidden = known(&[("db_password", "hunter2hunter2")]).hide_in(record);
        assert!(!hidden.to_string().contains("hunter2"), "{hidden}");
    }

    #[test]
    fn a_secret_is_followed_through_its_text_but_a_word_is_not() {
        let text =
            "<password>Xk2\\_9q</password> <pwd>tulip</pwd> <secret>checkout</secret> in checkout";
        assert_eq!(
            Secrets::found_in(text).hide("Xk2_9q tulip checkout"),
            "[redacted] [redacted] checkout"
        );
    }

    #[test]
    fn ids_are_left_alone() {
        let attempt =
            Attempt { id: "abcd".into(), note: "typed abcd".into(), ..Attempt::default() };
        let hidden = known(&[("api_token", "abcd")]).hide_in(attempt);
        assert_eq!((&*hidden.id, &*hidden.note), ("abcd", "typed [redacted]"));
    }
}
