//! Words that look like news of an outcome, but mean something else where they stand.

use super::cues::PROBLEM;
use crate::lexicon::text::patterns;

// What stands before the words.
patterns! {
    STEP_AS_SUBJECT = r"(?:\b(?:but|which|this|that|it)|\battempts?(?: (?:to|at)(?: [\w-]+){1,6})?
        |\b(?:restart|reboot|roll-?back|revert|fail-?over|restore|resize|(?:hot)?fix)s?
        (?: procedure| process| operation| itself)?)(?: also| too| initially)? $";
    LASTING = r"\b(?:persist|continu|last|remain|stay|down|unavailable|fail)\w* (?:[\w:]+ ){0,4}$";
    MEASURE = format!(r"\b(?:{PROBLEM}|rates?|cpu|memory|usage|traffic) (?:\w+ )?$");
    RESPONDERS = r"\b(?:we|engineers|team) $";
    TOOLING = r"\b(?:alerting|alarms?|monitoring|pag(?:er|ing)|dashboards?|runbooks?)
        [ ](?:\w+ )?(?:did|does|was|were) ?$";
    ON_PURPOSE = r"\b(?:we|(?:paus|disabl|stopp|block|wait|suspend)\w+(?: \w+){0,4}) $";
}

// What follows them.
patterns! {
    COLLABORATION = r"^ (?:fine|well|correctly|with|on|closely|together|to|through|around|us|identify
        |find|diagnose|debug)\b";
    OBJECT = r"^ (?:over|the|its|an?|health)\b";
    /// "No effect on the errors" is a verdict; "no effect on existing servers" is good news.
    ON_THE_PROBLEM = format!(r"^ on (?:[\w-]+ ){{0,3}}(?:{PROBLEM}|rates?|usage|depth|performance|times?|it|anything)\b");
    GOOD_STATE = r"^ (?:up|online|to|down|under|within)\b";
}

/// "Worked with the vendor", "latency is up", "logins failed", "paused it for an hour, then".
pub fn is_other(lead: &str, cue: &str, rest: &str) -> bool {
    let cue = cue.to_ascii_lowercase();
    let words: Vec<_> = cue.split(' ').collect();
    match words.as_slice() {
        _ if TOOLING.is_match(lead) => true,
        ["worked" | "helped" | "persisted" | "persist"] | [_, "working"] => {
            COLLABORATION.is_match(rest)
        }
        ["failed" | "fails"] if lead.is_empty() => rest.contains(char::is_alphabetic),
        ["failed" | "fails"] => !STEP_AS_SUBJECT.is_match(lead) || OBJECT.is_match(rest),
        ["for" | "temporarily", ..] => ON_PURPOSE.is_match(lead),
        ["no" | "little" | "without", .., "effect"] | ["had", .., "impact"] => {
            rest.starts_with(" on ") && !ON_THE_PROBLEM.is_match(rest)
        }
        ["no", "change"] => lead.ends_with("made ") && rest.starts_with(" to "),
        [_, "successfully"] => rest.trim_start_matches(',').starts_with(" but "),
        ["until"] => !LASTING.is_match(lead),
        [_, "able", "to"] => RESPONDERS.is_match(lead),
        ["is" | "are" | "was" | "were", "up"] => MEASURE.is_match(lead) || rest.starts_with(" to "),
        [_, "back"] => {
            let is_relapse =
                MEASURE.is_match(lead) || lead.contains("but ") || rest.contains("later");
            is_relapse && !GOOD_STATE.is_match(rest)
        }
        _ => false,
    }
}
