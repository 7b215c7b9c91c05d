//! Which channels tell an incident, and each such incident as Markdown.

use super::{
    lists::Directory,
    messages::{Channel, Message},
    mrkdwn::{self, Piece},
};
use crate::{
    ingest::markup::{Writer, escape},
    lexicon::{
        remedies,
        text::{self, patterns},
    },
};

patterns! {
    INCIDENT = r"\b(?:inc|inci|incidents?|outages?|sev|sev ?\d|p[0-2]|war ?room|post ?mortem|firefight\w*)\d*\b";
    /// Words that name a team's standing channel, and no one incident.
    STANDING = r"^(?:inc|incidents?|outages?|sev\d?|p\d|war|room|warroom|post|mortems?|postmortems?|major|prod
        |production|eng|engineering|ops|sre|infra|platform|team|alerts?|updates?|response|management|comms
        |announcements?|general|log|feed|live|reviews?|help|all|on|call|oncall)$";
    /// `incident-process` is about how incidents are handled.
    PROCESS = r"^incidents? (?:\w+ )?(?:process|tooling|templates?|training|retros?|learnings?)$";
    /// It tells of no trouble.
    ABOUT_INCIDENTS = r"\bincidents? (?:review|process|template|meeting|command|response|report|train|manag|retro)";
    DATED = r"\b20\d\d ?\d\d ?\d\d\b";
    TROUBLE = r"\b(?:outage|incident|down|fail\w*|errors?|erroring|crash\w*|time[sd]? ?outs?|timing out|slow\w*
        |latency|unavailable|unreachable|degrad\w+|broken?|stuck|hung|hanging|full|expired|exhausted|leak\w*
        |oom\w*|firing|triggered|alarm|paged|refused|spik\w+|lag\w*|backlog|too many|[45](?:\d\d|xx)s?|unable
        |cannot|can.t|not (?:work|load|respond)\w*)\b";
}

/// A channel that talks for longer is not about one incident, unless its name says so.
const INCIDENT_SECONDS: i64 = 14 * 86_400;
const STANDING_SECONDS: i64 = 3 * 86_400;
const OPENING_MESSAGES: usize = 3;

pub const CHATTER: &str =
    "a Slack channel that is not about an incident; if it is, import its folder alone";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// `inc-212-checkout`
    Incident,
    /// `incidents`: each in a thread of its own.
    Standing,
    /// `checkout-down`, or a topic such as "SEV2": its messages decide.
    Perhaps,
    Chatter,
}

impl Purpose {
    pub fn of(name: &str, directory: &Directory) -> Self {
        let words = text::squeeze(&name.replace(['-', '_', '.'], " "));
        let is_declared = directory.notes(name).iter().any(|note| INCIDENT.is_match(note));
        match INCIDENT.is_match(&words) {
            true if PROCESS.is_match(&words) => Self::Chatter,
            true if words.split(' ').all(|word| STANDING.is_match(word)) => Self::Standing,
            true => Self::Incident,
            false if words.split(' ').all(|word| STANDING.is_match(word)) => Self::Chatter,
            false if is_declared || TROUBLE.is_match(&words) || DATED.is_match(&words) => {
                Self::Perhaps
            }
            false => Self::Chatter,
        }
    }
}

pub struct Stories {
    pub documents: Vec<String>,
    /// What was left out, and why.
    pub left_out: Option<&'static str>,
}

pub fn tell(name: &str, channel: &Channel, directory: &Directory, is_asked_for: bool) -> Stories {
    let threads = channel.threads();
    let messages = || threads.iter().flatten();
    let spoken = || messages().filter(|message| !message.is_bot).map(|m| m.at.as_second());
    let Some(seconds) = spoken().max().zip(spoken().min()).map(|(last, first)| last - first) else {
        return Stories {
            documents: Vec::new(),
            left_out: Some("a Slack channel where nobody wrote"),
        };
    };
    let has_trouble = messages().any(|message| tells_trouble(message));
    let is_one = match Purpose::of(name, directory) {
        Purpose::Incident => true,
        Purpose::Standing if seconds > STANDING_SECONDS => return by_thread(&threads),
        Purpose::Standing => has_trouble,
        Purpose::Perhaps => has_trouble && (is_asked_for || seconds <= INCIDENT_SECONDS),
        Purpose::Chatter => has_trouble && is_asked_for,
    };
    if !is_one {
        let reason = if has_trouble { CHATTER } else { "a Slack channel that tells of no trouble" };
        return Stories { documents: Vec::new(), left_out: Some(reason) };
    }
    let mut notes: Vec<_> = directory.notes(name).iter().collect();
    if notes.iter().all(|note| note.is_empty()) {
        notes = channel.notes().collect();
    }
    let mut notes: Vec<_> = notes.iter().map(|note| mrkdwn::plain(note, directory)).collect();
    notes.dedup();
    Stories { documents: vec![write(name, &notes, &threads)], left_out: None }
}

fn by_thread(threads: &[Vec<&Message>]) -> Stories {
    let mut documents = Vec::new();
    for thread in threads {
        if let [first, replies @ ..] = thread.as_slice()
            && tells_trouble(first)
            && replies.iter().any(|reply| !reply.is_bot)
        {
            let title = first.lines().next().map_or("", |line| text::clip(line, 100));
            documents.push(write(title, &[], std::slice::from_ref(thread)));
        }
    }
    let reason = "a standing Slack channel: only threads that open with trouble are incidents";
    Stories { left_out: (documents.len() < threads.len()).then_some(reason), documents }
}

fn tells_trouble(message: &Message) -> bool {
    message.lines().any(|line| TROUBLE.is_match(&ABOUT_INCIDENTS.replace_all(line, "")))
}

fn names_a_remedy(line: &str) -> bool {
    !remedies::kinds_named(text::clip(line, 300)).is_empty()
}

fn write(title: &str, notes: &[String], threads: &[Vec<&Message>]) -> String {
    // Of what bots say, only the alert that set it off is kept.
    let all = || threads.iter().flatten().copied();
    let alert = all().take_while(|m| m.is_bot).find(|message| tells_trouble(message));
    let is_kept = |m: &&Message| !m.is_bot || alert.is_some_and(|alert| alert.at == m.at);
    let messages: Vec<_> = all().filter(is_kept).collect();

    let mut writer = Writer::default();
    writer.heading(1, &escape(title));
    if let Some(first) = messages.first() {
        writer.field("Started", &first.at.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
    }
    writer.heading(2, "Symptoms");
    // What is said after the first remedy is mostly about that.
    let sentences = messages.iter().flat_map(|message| message.lines()).flat_map(text::sentences);
    let early: Vec<_> = sentences.take(20).take_while(|line| !names_a_remedy(line)).collect();
    let troubled = early.iter().filter(|line| TROUBLE.is_match(line));
    let mut opening: Vec<_> = troubled.take(OPENING_MESSAGES).copied().collect();
    if opening.is_empty() {
        opening.extend(early.iter().take(OPENING_MESSAGES));
    }
    for line in notes.iter().map(String::as_str).chain(opening) {
        writer.paragraph(&escape(line));
    }
    writer.heading(2, "Timeline");
    for message in messages {
        let mut pieces = message.pieces.iter().peekable();
        let first = match pieces.next_if(|piece| matches!(piece, Piece::Line(_))) {
            Some(Piece::Line(line)) => line,
            _ => "",
        };
        writer.entry(message.at, &escape(&format!("{}: {first}", message.author)));
        for piece in pieces {
            match piece {
                Piece::Line(line) => writer.item(2, &escape(line)),
                Piece::Code(code) => writer.code(code),
            }
        }
    }
    writer.finish()
}
