//! The lists beside an export's channels: people, channels, integrations and files.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::Load;

/// Why these records are no incidents, if they are one of Slack's lists.
pub fn list_in(head: &str) -> Option<&'static str> {
    let items = head.trim_start().strip_prefix('[')?;
    let mut items = serde_json::Deserializer::from_str(items).into_iter::<Map<String, Value>>();
    let first = items.next()?.ok()?;
    let has = |keys: &[&str]| keys.iter().any(|key| first.contains_key(*key));
    let is_id = |id: &&str| id.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit());
    let id = first.get("id").and_then(Value::as_str).filter(is_id).unwrap_or_default();
    match id.chars().next() {
        _ if has(&["symptoms", "attempts"]) => None,
        Some('U' | 'W') if has(&["real_name", "profile", "is_bot", "team_id"]) => {
            Some("a Slack export's list of people, not incidents")
        }
        Some('C' | 'G' | 'D') if has(&["members", "is_archived", "is_general", "purpose"]) => {
            Some("a Slack export's list of channels, not incidents")
        }
        Some('F') if has(&["filetype", "url_private", "url_private_download"]) => {
            Some("a Slack export's list of files, not incidents")
        }
        None if has(&["change_type"]) && has(&["user_id", "app_id", "service_id"]) => {
            Some("a Slack export's log of integrations, not incidents")
        }
        _ => None,
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    id: String,
    name: Option<String>,
    real_name: Option<String>,
    is_bot: Option<bool>,
    profile: Option<Profile>,
    purpose: Option<Note>,
    topic: Option<Note>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Profile {
    pub real_name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Note {
    value: String,
}

/// What the lists say. A missing or broken list leaves ids unresolved, and stops nothing.
#[derive(Default)]
pub struct Directory {
    /// Of people and channels, by id.
    names: HashMap<String, String>,
    bots: std::collections::HashSet<String>,
    /// Each channel's purpose and topic, by its name.
    notes: HashMap<String, Vec<String>>,
}

impl Directory {
    /// `root` is empty, or ends with a slash.
    pub fn add_lists(&mut self, root: &str, load: Load) {
        for list in ["users", "org_users", "channels", "groups"] {
            let Ok(Some(bytes)) = load(&format!("{root}{list}.json")) else { continue };
            let listed: Vec<Listed> =
                serde_json::from_str(&super::text_of(&bytes)).unwrap_or_default();
            listed.into_iter().for_each(|one| self.add(one));
        }
    }

    fn add(&mut self, one: Listed) {
        let notes: Vec<_> = one.purpose.into_iter().chain(one.topic).map(|n| n.value).collect();
        if let Some(name) = one.name.as_ref().filter(|_| !notes.is_empty()) {
            self.notes.insert(name.clone(), notes);
        }
        if one.is_bot == Some(true) {
            self.bots.insert(one.id.clone());
        }
        let names = [one.real_name, one.profile.and_then(|profile| profile.real_name), one.name];
        let name = names.into_iter().flatten().find(|name| !name.is_empty());
        self.names.extend(name.map(|name| (one.id, super::short_name(&name))));
    }

    pub fn name(&self, id: &str) -> Option<&str> {
        self.names.get(id).map(String::as_str)
    }

    pub fn is_bot(&self, id: &str) -> bool {
        id == "USLACKBOT" || self.bots.contains(id)
    }

    pub fn notes(&self, channel: &str) -> &[String] {
        self.notes.get(channel).map_or(&[], Vec::as_slice)
    }
}
