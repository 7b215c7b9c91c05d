//! Times as a tired person reads them.

use std::time::Duration;

use jiff::Timestamp;

const DAY: u64 = 24 * 3600;

/// The UTC date.
pub fn date(time: Timestamp) -> String {
    time.strftime("%Y-%m-%d").to_string()
}

/// A length of time in its largest unit: "4s", "12m", "3h", "2d".
pub fn span(length: Duration) -> String {
    match length.as_secs() {
        0 if !length.is_zero() => format!("{}ms", length.as_millis()),
        1..10 if length.subsec_millis() >= 100 => format!("{:.1}s", length.as_secs_f32()),
        seconds @ 0..60 => format!("{seconds}s"),
        seconds @ 60..120 if seconds % 60 != 0 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m", seconds / 60),
        seconds @ ..DAY => format!("{}h", seconds / 3600),
        seconds => format!("{}d", seconds / DAY),
    }
}

/// Whole seconds since `then`; none if it lies ahead.
pub fn since(then: Timestamp, now: Timestamp) -> Duration {
    Duration::from_secs(u64::try_from(now.as_second() - then.as_second()).unwrap_or(0))
}

/// How far ahead a record's time may be and still be believed: a clock may be in the wrong zone.
pub const MOST_AHEAD: Duration = Duration::from_secs(DAY);

/// `None` for a time that only a broken or hostile clock can have given.
pub fn believed(at: Option<Timestamp>, now: Timestamp) -> Option<Timestamp> {
    at.filter(|at| since(now, *at) <= MOST_AHEAD)
}

/// Whether `then` is less than `span` ago. One that lies ahead counts by no more than that either.
pub fn is_within(then: Timestamp, span: Duration, now: Timestamp) -> bool {
    const USUAL_SKEW: Duration = Duration::from_secs(600);
    since(then, now) < span && since(now, then) <= span.clamp(USUAL_SKEW, MOST_AHEAD)
}

/// "4m ago" within a day, else the date.
pub fn when(then: Timestamp, now: Timestamp) -> String {
    if then.as_second().abs_diff(now.as_second()) < DAY {
        format!("{} ago", span(since(then, now)))
    } else {
        date(then)
    }
}
