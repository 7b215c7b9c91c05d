//! A Slack export: a folder for each channel, and in it a file of messages for each day.

mod folder;
mod lists;
mod messages;
mod mrkdwn;
mod story;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow::{self, Continue},
};

pub use folder::{Folder, gather, read_folder};
use lists::Directory;
pub use lists::list_in;
use messages::Channel;
use story::Purpose;

use super::{
    Context, Input, Item, Reading, Sink, SourcedSink, convert::Converted, decode, input::Member,
    limits,
};
use crate::{
    error::Result,
    lexicon::text::{self, patterns},
};

patterns! {
    DAY = r"^\d{4}-\d\d-\d\d\.json$";
    LIST_START = r#"^\s*(?:\[|\{\s*(?:"\w+"\s*:\s*(?:\w+|"[\w.]*")\s*,\s*)*"messages"\s*:\s*\[)\s*\{"#;
    MESSAGE_TIME = r#""ts"\s*:\s*"\d{9,10}\.\d+""#;
    MESSAGE_MARK = r#""type"\s*:\s*"message"|"(?:user|bot_id)"\s*:\s*"[uwb][a-z0-9]+""#;
    OWN_RECORD = r#""(?:symptoms|attempts)"\s*:"#;
}

/// Returns the export's file at a path, if there is one.
type Load<'a> = &'a mut dyn FnMut(&str) -> Result<Option<Vec<u8>>>;

/// The paths of each channel's days, by the path of its folder.
type Channels = BTreeMap<String, Vec<String>>;

pub fn holds_messages(head: &str) -> bool {
    LIST_START.is_match(head)
        && MESSAGE_TIME.is_match(head)
        && MESSAGE_MARK.is_match(head)
        && !OWN_RECORD.is_match(head)
}

/// The folder of a file that is named as a channel's day is.
pub fn channel_of(path: &str) -> Option<&str> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    DAY.is_match(name).then_some(folder)
}

pub fn channels_among<'a>(paths: impl Iterator<Item = &'a str>, load: Load) -> Channels {
    let mut channels = Channels::new();
    for path in paths {
        if let Some(folder) = channel_of(path) {
            channels.entry(folder.to_owned()).or_default().push(path.to_owned());
        }
    }
    channels.retain(|_, days| is_channel(days, load));
    channels
}

/// The first day may be empty or damaged.
fn is_channel(days: &[String], load: Load) -> bool {
    days.iter().take(3).any(|day| {
        load(day).is_ok_and(|bytes| holds_messages(&text_of(&bytes.unwrap_or_default())))
    })
}

fn text_of(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match encoding_rs::Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode_with_bom_removal(bytes).0,
        None => decode::to_text(bytes),
    }
}

/// A name is repeated at every mention, so a long one would multiply the text.
fn short_name(name: &str) -> String {
    text::clip(name, 80).to_owned()
}

pub struct Export<'a> {
    pub shown: &'a str,
    pub source: &'a str,
    pub channels: Channels,
    /// The user named its one channel, which is then an incident whatever it is called.
    pub is_asked_for: bool,
}

impl Export<'_> {
    pub fn read(&self, load: Load, reading: &Reading, sink: SourcedSink) -> ControlFlow<()> {
        // Enterprise Grid lists people at the top, and channels in each workspace's folder.
        let above = |path: &String| {
            path.rsplit_once('/').map_or(String::new(), |(root, _)| format!("{root}/"))
        };
        let mut roots: BTreeSet<_> = self.channels.keys().map(above).collect();
        roots.extend(roots.first().map(|_| String::new()));
        let mut directory = Directory::default();
        roots.iter().for_each(|root| directory.add_lists(root, load));

        for (path, days) in &self.channels {
            let own_name = || self.source.rsplit('/').next().unwrap_or_default();
            let name = match path.rsplit('/').next() {
                Some("") | None => own_name().trim_end_matches(".zip"),
                Some(name) => name,
            };
            let input = self.member(path, name);
            let is_asked_for = self.is_asked_for || path.is_empty();
            if Purpose::of(name, &directory) == Purpose::Chatter && !is_asked_for {
                sink(&input, Item::skipped_file(story::CHATTER))?;
                continue;
            }
            let mut channel = Channel::default();
            for day in days {
                let json = load(day).map(Option::unwrap_or_default);
                let added = json.and_then(|json| channel.add_day(&text_of(&json), &directory));
                if let Err(error) = added {
                    sink(&self.member(day, name), Item::failed_file(error))?;
                }
                if channel.is_too_long() {
                    break;
                }
            }
            let sink: Sink = &mut |item| sink(&input, item);
            match reading.context(&input) {
                Ok(context) => tell(name, &channel, &directory, is_asked_for, &context, sink)?,
                Err(error) => sink(Item::failed_file(error))?,
            }
        }
        Continue(())
    }

    /// The source is a folder, and so a later export's channel is known as an edit of this one.
    fn member(&self, path: &str, name: &str) -> Input {
        Input::from(Member {
            shown: format!("{}/{path}", self.shown),
            source: format!("{}/{path}/", self.source).trim_start_matches('/').to_owned(),
            file_name: name.to_owned(),
            content: Vec::new().into(),
        })
    }
}

/// Messages outside an export: piped, renamed, or saved from the API.
pub fn read_messages(stream: decode::Stream, context: &Context, sink: Sink) -> ControlFlow<()> {
    let (mut channel, directory) = (Channel::default(), Directory::default());
    let json = stream.into_text(limits::FILE_BYTES);
    if let Err(error) = json.and_then(|json| channel.add_day(&json, &directory)) {
        return sink(Item::failed_file(error));
    }
    let name = context.input.file_name().unwrap_or_default();
    tell(name.trim_end_matches(".json"), &channel, &directory, true, context, sink)
}

fn tell(
    name: &str,
    channel: &Channel,
    directory: &Directory,
    is_asked_for: bool,
    context: &Context,
    sink: Sink,
) -> ControlFlow<()> {
    if channel.is_too_long() {
        let error = limits::too_large("the channel's text", limits::DOCUMENT_BYTES);
        return sink(Item::failed_file(error.hint("export a shorter period")));
    }
    let stories = story::tell(name, channel, directory, is_asked_for);
    for markdown in stories.documents {
        Converted { markdown, ..Converted::default() }.read(context, sink)?;
    }
    stories.left_out.map_or(Continue(()), |reason| sink(Item::skipped_file(reason)))
}
