//! The time of day, and its zone.

use jiff::civil::Time;

use super::number;
use crate::lexicon::text::{after, patterns};

/// Hours from UTC. CST and IST each name several zones, and are left out.
#[rustfmt::skip]
const ZONES: [(&str, i32); 32] = [
    ("z", 0), ("utc", 0), ("gmt", 0), ("wet", 0), ("bst", 1), ("west", 1), ("cet", 1), ("cest", 2),
    ("eet", 2), ("eest", 3), ("msk", 3), ("sgt", 8), ("hkt", 8), ("jst", 9), ("kst", 9),
    ("aest", 10), ("aedt", 11), ("nzst", 12), ("nzdt", 13), ("edt", -4), ("est", -5), ("cdt", -5),
    ("mdt", -6), ("mst", -7), ("pdt", -7), ("pst", -8), ("mez", 1), ("mesz", 2), ("brt", -3),
    ("trt", 3), ("wib", 7), ("мск", 3),
];

patterns! {
    CLOCK = r"^(?:\([^()0-9]{1,12}\)|[ ,t_@(–—-]|at |from |around |um |à |às |a las |alle |ore |om |saat |kl\.? |godz\. |o |в )*
        (?:(?<early_half>[上下]午|午[前後]|오[전후]) ?)?(?<hour>\d{1,2})
        (?:(?:[:.h時时点]|시 ?)(?<minute>\d\d)[分분]?
        (?:[:.](?<second>\d\d)(?:[.,](?<fraction>\d{1,9}))?)?)?
        (?: ?(?<half>[ap])(?:\. ?)?m\b\.?| ?(?<late_half>[上下]午|午[前後]|오[전후]|ö[ös])| uhr\b| uur\b)?";
    AFTERNOON = "p|下|後|후|ös";
    ZONE = r"^ ?\(?(?<name>[a-z]{1,4}\b|мск)?
        (?: ?(?<sign>[-+])(?<hours>\d\d?)(?::?(?<minutes>\d\d))?\b)?\)?";
}

pub struct Clock {
    pub time: Time,
    /// Seconds ahead of UTC.
    pub offset: i32,
    pub length: usize,
}

/// The time of day with which `text` starts.
pub fn clock(text: &str) -> Option<Clock> {
    let parts = CLOCK.captures(text)?;
    let hour: i8 = number(&parts, "hour")?;
    let hour = match ["half", "early_half", "late_half"].iter().find_map(|name| parts.name(name)) {
        Some(half) if hour <= 12 => {
            hour % 12 + if AFTERNOON.is_match(half.as_str()) { 12 } else { 0 }
        }
        _ => parts.name("minute").and(Some(hour))?,
    };
    let part = |name| number(&parts, name).unwrap_or(0);
    let nanoseconds =
        parts.name("fraction").and_then(|f| format!("{:0<9}", f.as_str()).parse().ok());
    let time = Time::new(hour, part("minute"), part("second"), nanoseconds.unwrap_or(0)).ok()?;
    let end = parts.get(0)?.end();
    let (offset, length) = zone(after(text, end), parts.name("second").is_some()).unwrap_or((0, 0));
    Some(Clock { time, offset, length: end + length })
}

fn zone(text: &str, follows_seconds: bool) -> Option<(i32, usize)> {
    let parts = ZONE.captures(text)?;
    let named = match parts.name("name") {
        Some(name) => Some(ZONES.iter().find(|z| z.0 == name.as_str().to_lowercase())?.1),
        None => None,
    };
    let is_west = parts.name("sign").is_some_and(|sign| sign.as_str() == "-");
    let hours = number::<i32>(&parts, "hours").filter(|hours| *hours <= 14);
    let length = parts.get(0)?.end();
    // In running text, `10:00-11:30` is a span of time.
    if is_west && named.is_none() && !follows_seconds && length < text.len() {
        return None;
    }
    let Some(hours) = hours else { return Some((named? * 3600, length)) };
    let seconds = hours * 3600 + number(&parts, "minutes").unwrap_or(0) * 60;
    Some((if is_west { -seconds } else { seconds }, length))
}
