//! The words that the rules know. The lists are model-written. They are apart from `vocabulary`
//! because no stored keyword depends on them.

use std::{cell::RefCell, sync::LazyLock};

use foldhash::HashMap;

use crate::{
    lexicon::stem,
    matching::{rarity, vocabulary},
};

const RISING: &str = "high higher rise rose risen climb spike surge jump grow grew increase elevated soar \
    exceed above large big huge excessive heavy build pile";
const FALLING: &str = "low lower fall fell decrease plummet collapse dip below shrink small zero";

/// Each line says one thing, and its first word stands for the others.
const SYNONYMS: [&str; 21] = [
    RISING,
    FALLING,
    "fail error broken break broke unable unsuccessful",
    "hang stuck freeze frozen froze stall unresponsive wedged",
    "slow latency sluggish laggy slowness",
    "lag behind delay late backlog",
    "down unreachable unavailable offline dead outage",
    "crash crashloop die dying died restart",
    "full exhaust fill saturate maximum depleted pegged pinned",
    "refuse reject deny",
    "disk filesystem storage space",
    "memory oom heap",
    "expire lapse",
    "stale outdated old",
    "host node machine server instance box vm",
    "deploy rollout",
    "request call",
    "respond response answer reply",
    "usage utilization utilisation load",
    "missing absent lost",
    "write wrote written",
];

/// The sides of one line exclude each other.
const OPPOSITES: [&[&str]; 30] = [
    &[RISING, FALLING],
    &["read select", "write wrote written insert"],
    &["inbound incoming ingress receive rx", "outbound outgoing egress transmit tx send"],
    &["upload", "download"],
    &["import", "export"],
    &["push", "pull"],
    &["producer publisher", "consumer subscriber"],
    &["primary master leader", "replica standby secondary follower slave"],
    &["frontend", "backend"],
    &["upstream", "downstream"],
    &["internal private", "external public"],
    &["production", "staging"],
    &["login", "logout"],
    &["encrypt", "decrypt"],
    &["startup boot", "shutdown"],
    &["full", "empty"],
    &["busy saturated", "idle"],
    &["slow", "fast"],
    &["ahead early", "behind late"],
    &["many", "few"],
    &["up online", "down offline"],
    &["enabled", "disabled"],
    &["healthy", "unhealthy"],
    &["refused", "timeout", "reset"],
    &["before", "after"],
    &["one single", "every all"],
    &["always", "sometimes intermittent intermittently"],
    &["tcp", "udp"],
    &["ipv4", "ipv6"],
    &["ios iphone", "android"],
];

/// Forms that a stemmer does not know, each line's after its first word.
const IRREGULAR: &str = "grow grew grown,hold held,take took taken,run ran,send sent,lose lost,leave left,\
    keep kept,throw threw thrown,begin began begun,become became,go went gone,find found,build built,\
    bind bound,spend spent,shrink shrank shrunk,fall fallen,stick stuck,make made,give gave given,\
    index indices,child children,pay paid";

fn plain_stem(word: &str) -> String {
    static FORMS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let lines = IRREGULAR.split(',').filter_map(|line| line.split_once(' '));
        lines.flat_map(|(first, rest)| rest.split(' ').map(move |form| (form, first))).collect()
    });
    stem(FORMS.get(word).copied().unwrap_or(vocabulary::usual_spelling(word)))
}

struct Stemmed {
    stem: String,
    /// The first of its synonyms, if it has any.
    root: Option<&'static str>,
    is_generic: bool,
}

/// A thousand repeats of one problem have the same few words, and stemming is most of the work.
fn stemmed<T>(word: &str, read: impl FnOnce(&Stemmed) -> T) -> T {
    const MOST_KEPT: usize = 4096;
    static ROOTS: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
        let line = |line: &'static str| {
            let first = line.split(' ').next().unwrap_or(line);
            line.split_whitespace().map(move |word| (plain_stem(word), first))
        };
        SYNONYMS.into_iter().flat_map(line).collect()
    });
    thread_local!(static KEPT: RefCell<HashMap<String, Stemmed>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        if let Some(known) = kept.get(word) {
            return read(known);
        }
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        let stem = plain_stem(word);
        let (root, is_generic) = (ROOTS.get(&stem).copied(), vocabulary::is_generic(&stem));
        read(kept.entry(word.to_owned()).or_insert(Stemmed { stem, root, is_generic }))
    })
}

/// Equal for a folded word's synonyms and inflections.
pub fn root(word: &str) -> String {
    stemmed(word, |own| own.root.unwrap_or(&own.stem).to_owned())
}

/// Which line of opposites a folded word is in, and on which side.
pub fn side(word: &str) -> Option<(usize, usize)> {
    static SIDES: LazyLock<HashMap<String, (usize, usize)>> = LazyLock::new(|| {
        let mut sides = HashMap::default();
        for (line, words) in OPPOSITES.iter().enumerate() {
            for (side, words) in words.iter().enumerate() {
                sides.extend(words.split_whitespace().map(|word| (plain_stem(word), (line, side))));
            }
        }
        sides
    });
    stemmed(word, |own| SIDES.get(&own.stem).copied())
}

/// It could stand in the description of any problem.
#[rustfmt::skip]
pub fn is_filler(word: &str, root: &str) -> bool {
    word.chars().count() < 2
        || vocabulary::is_filler(word)
        || vocabulary::is_calendar(word)
        || vocabulary::is_unit(word)
        || stemmed(word, |own| own.is_generic) && !matches!(root, "down" | "report")
        || matches!(root, "fail" | "host" | "pod")
        || is_place(word)
        || word.ends_with("ly") && !matches!(word, "hourly" | "daily" | "nightly" | "weekly" | "monthly" | "reply")
        || matches!(word,
            "one" | "two" | "three" | "four" | "five" | "six" | "seven" | "eight" | "nine" | "ten"
            | "twelve" | "twenty" | "dozen" | "dozens" | "hundreds" | "thousands" | "several"
            | "half" | "twice" | "once" | "last" | "past" | "ago" | "morning" | "afternoon"
            | "evening" | "night" | "overnight" | "midnight" | "noon" | "too" | "out" | "off"
            | "under" | "across" | "against" | "between" | "within" | "total" | "approx" | "help"
            | "urgent" | "reached" | "observed" | "detected" | "noticed" | "says" | "said" | "seen"
            | "started" | "began" | "time" | "left" | "remaining" | "used")
}

/// Fillers that can also be what a table, job or service is called.
pub fn is_everyday_noun(word: &str) -> bool {
    matches!(
        word.strip_suffix('s').unwrap_or(word),
        "user" | "customer" | "product" | "alert" | "incident" | "issue" | "application" | "system"
    )
}

pub fn is_negation(word: &str) -> bool {
    // An apostrophe ends a word, so "isn't" leaves a `t`.
    matches!(
        word,
        "not" | "no" | "never" | "without" | "cannot" | "cant" | "wont" | "isnt" | "t" | "unable"
    )
}

/// Fillers all the same, but it matters whether they are denied.
pub fn is_state(root: &str) -> bool {
    matches!(root, "fail" | "healthi" | "work" | "up" | "affect" | "normal")
}

pub fn is_trouble(root: &str) -> bool {
    matches!(
        root,
        "fail" | "down" | "hang" | "refuse" | "timeout" | "stop" | "missing" | "crash" | "drop"
    )
}

/// Beside it, a percentage compares with the usual level.
pub fn is_baseline(root: &str) -> bool {
    matches!(root, "normal" | "baselin" | "usual" | "expect" | "averag" | "typic" | "forecast")
}

pub fn is_verb(word: &str) -> bool {
    word.ends_with("ed") || word.ends_with("ing")
}

/// Not English, and no product that is known here.
pub fn is_proper_name(word: &str) -> bool {
    stemmed(word, |own| rarity::listed(&own.stem).is_none())
        && vocabulary::backend(word).is_none()
        && side(word).is_none()
        && stemmed(word, |own| own.root.is_none_or(|root| root == own.stem))
}

/// The word beside it says which one is meant, and another one is another problem.
#[rustfmt::skip]
pub fn is_kind_of_thing(word: &str) -> bool {
    matches!(word,
        "job" | "cronjob" | "task" | "dag" | "pipeline" | "queue" | "topic" | "group" | "table"
        | "index" | "column" | "database" | "bucket" | "volume" | "mount" | "container"
        | "deployment" | "statefulset" | "daemonset" | "namespace" | "endpoint" | "flag" | "unit"
        | "drive")
}

/// Parts of names that say where a host is, and not what it does.
#[rustfmt::skip]
pub fn is_place(word: &str) -> bool {
    matches!(word,
        "eu" | "us" | "ap" | "uk" | "east" | "west" | "north" | "south" | "central" | "southeast"
        | "northeast" | "az" | "ip" | "compute" | "www" | "sda" | "sdb" | "sdc" | "xvda" | "vda" | "nvme")
}

/// An HTTP method, a region or `v2`, which mean less in lower case or inside a longer name.
pub fn is_name_as_written(chunk: &str) -> bool {
    let is_cloud_region = match chunk.split('-').collect::<Vec<_>>()[..] {
        [area, side, number] => is_place(area) && is_place(side) && number.parse::<u8>().is_ok(),
        _ => false,
    };
    let is_major_version =
        matches!(chunk.as_bytes(), [b'v' | b'V', digit] if digit.is_ascii_digit());
    is_cloud_region
        || is_major_version
        || matches!(
            chunk,
            "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "EU" | "US" | "UK" | "APAC"
        )
}

/// The number after it is a version, and no amount.
pub fn is_versioned(word: &str) -> bool {
    matches!(word, "tls" | "ssl" | "http" | "api" | "python" | "java" | "php" | "ios" | "android")
}

/// Whether the number after this chunk names an error, as in `Last_Errno 1062` and `SMTP 451`.
#[rustfmt::skip]
pub fn announces_a_code(folded: &str) -> bool {
    ["errno", "code", "status", "error", "sqlstate", "signal"].iter().any(|end| folded.ends_with(end))
        || matches!(folded, "smtp" | "sip" | "ftp" | "ldap" | "grpc" | "event" | "xid" | "rc" | "msg")
}

pub fn is_replying(folded: &str) -> bool {
    root(folded) == "respond" || stemmed(folded, |own| own.stem == "return")
}

/// `> 90` as "above 90", and `-80%` as "fell 80%".
pub fn with_signs_spelt(text: &str) -> String {
    let spelt = |word: &str| match word.trim_end() {
        ">" | ">=" => "above ".to_owned(),
        "<" | "<=" => "below ".to_owned(),
        change if change.starts_with('+') && change.contains('%') => word.replacen('+', "rose ", 1),
        change if change.starts_with('-') && change.contains('%') => word.replacen('-', "fell ", 1),
        _ => word.to_owned(),
    };
    text.split_inclusive(' ').map(spelt).collect()
}

/// It holds a sentence together, or only says when.
pub fn is_small_word(word: &str) -> bool {
    vocabulary::is_filler(word) || vocabulary::is_calendar(word)
}

#[rustfmt::skip]
pub fn is_source_file(ending: &str) -> bool {
    matches!(ending,
        "go" | "rs" | "py" | "rb" | "js" | "ts" | "java" | "kt" | "scala" | "c" | "cc" | "cpp" | "cs"
        | "php" | "ex" | "erl" | "sh" | "lua")
}
