//! A channel's messages, without the notices of who joined and what was renamed.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::Deserialize;

use super::{
    lists::{Directory, Profile},
    mrkdwn::{self, Piece},
};
use crate::{
    error::{Error, Result},
    ingest::{kind, limits},
};

/// The other subtypes are notices.
const SPOKEN: [&str; 7] = [
    "",
    "bot_message",
    "thread_broadcast",
    "reply_broadcast",
    "file_share",
    "me_message",
    "file_comment",
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Saved {
    ts: Option<String>,
    thread_ts: Option<String>,
    subtype: Option<String>,
    user: Option<String>,
    username: Option<String>,
    user_profile: Option<Profile>,
    bot_id: Option<String>,
    text: Option<String>,
    purpose: Option<String>,
    topic: Option<String>,
    attachments: Option<Vec<Attachment>>,
    /// An export that keeps edits logs each with the message as it became, or as it was.
    message: Option<Box<Saved>>,
    original: Option<Box<Saved>>,
    deleted_ts: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attachment {
    title: Option<String>,
    text: Option<String>,
    fallback: Option<String>,
}

/// What the API's `conversations.history` returns.
#[derive(Deserialize)]
struct History {
    messages: Vec<Saved>,
}

pub struct Message {
    pub at: Timestamp,
    pub author: String,
    pub is_bot: bool,
    pub pieces: Vec<Piece>,
    /// When its thread began.
    thread: Timestamp,
}

impl Message {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Line(line) => Some(line.as_str()),
            Piece::Code(_) => None,
        })
    }
}

#[derive(Default)]
pub struct Channel {
    /// A message's time is its id, so one that is saved twice is kept once.
    messages: BTreeMap<Timestamp, Message>,
    /// The latest purpose and topic.
    notes: BTreeMap<&'static str, String>,
    bytes: usize,
}

impl Channel {
    pub fn add_day(&mut self, json: &str, directory: &Directory) -> Result<()> {
        let saved = match json.trim_start().starts_with('{') {
            true => serde_json::from_str(json).map(|history: History| history.messages),
            false => serde_json::from_str(json),
        };
        let saved = saved.map_err(|error| {
            Error::new(format!("damaged: its JSON breaks at line {}", error.line()))
                .hint(kind::SAVE_AGAIN)
        })?;
        saved.into_iter().for_each(|message| self.add(message, directory));
        Ok(())
    }

    fn edit(&mut self, saved: Saved, directory: &Directory) {
        let Saved { message, original, deleted_ts, text, subtype, .. } = saved;
        let mut versions = message.iter().chain(&original).filter_map(|one| one.ts.as_deref());
        let Some(at) = versions.next().or(deleted_ts.as_deref()).and_then(moment) else { return };
        if subtype.as_deref() == Some("message_deleted") {
            self.messages.remove(&at);
        } else if let Some(text) = message.and_then(|message| message.text).or(text)
            && let Some(edited) = self.messages.get_mut(&at).filter(|known| !known.is_bot)
        {
            self.bytes += text.len();
            edited.pieces = mrkdwn::pieces(&text, directory);
        }
    }

    fn add(&mut self, saved: Saved, directory: &Directory) {
        if matches!(saved.subtype.as_deref(), Some("message_changed" | "message_deleted")) {
            return self.edit(saved, directory);
        }
        self.notes.extend(saved.purpose.map(|purpose| ("purpose", purpose)));
        self.notes.extend(saved.topic.map(|topic| ("topic", topic)));
        let subtype = saved.subtype.unwrap_or_default();
        let Some(at) = saved.ts.as_deref().and_then(moment) else { return };
        if !SPOKEN.contains(&subtype.as_str()) || self.is_too_long() {
            return;
        }
        let user = saved.user.unwrap_or_default();
        // A person who posts through an app has a bot's id too.
        let is_person = directory.name(&user).is_some() || saved.user_profile.is_some();
        let is_bot = directory.is_bot(&user)
            || subtype == "bot_message"
            || saved.bot_id.is_some() && !is_person;
        let mut text = saved.text.unwrap_or_default();
        // A person's attachments are previews of links.
        for attachment in saved.attachments.into_iter().flatten().filter(|_| is_bot) {
            let title =
                attachment.title.or(attachment.fallback.filter(|_| attachment.text.is_none()));
            title.into_iter().chain(attachment.text).for_each(|line| text += &format!("\n{line}"));
        }
        let pieces = mrkdwn::pieces(&text, directory);
        let own_name = saved.user_profile.and_then(|profile| profile.real_name).or(saved.username);
        let author =
            super::short_name(directory.name(&user).or(own_name.as_deref()).unwrap_or(&user));
        let thread = saved.thread_ts.as_deref().and_then(moment).unwrap_or(at);
        if !pieces.is_empty() {
            self.bytes += text.len() + author.len() + "2026-01-01 00:00".len();
            self.messages.insert(at, Message { at, author, is_bot, pieces, thread });
        }
    }

    pub fn is_too_long(&self) -> bool {
        self.bytes > limits::DOCUMENT_BYTES
    }

    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.notes.values()
    }

    /// Each message with its replies, so that "that did not help" follows what it answers.
    pub fn threads(&self) -> Vec<Vec<&Message>> {
        let (mut threads, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
        for message in self.messages.values() {
            let place = *places.entry(message.thread).or_insert(threads.len());
            match threads.get_mut(place) {
                Some(thread) => thread.push(message),
                None => threads.push(vec![message]),
            }
        }
        threads
    }
}

/// `1772547000.000200`
fn moment(ts: &str) -> Option<Timestamp> {
    let (second, fraction) = ts.split_once('.').unwrap_or((ts, ""));
    let nanosecond = format!("{fraction:0<9}").get(..9)?.parse().ok()?;
    Timestamp::new(second.parse().ok()?, nanosecond).ok()
}
