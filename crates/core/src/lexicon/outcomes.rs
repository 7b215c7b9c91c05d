//! The words that people write for an outcome.

use crate::domain::Outcome;

/// What people write for each outcome, besides its name.
fn spellings(outcome: Outcome) -> &'static [&'static str] {
    match outcome {
        Outcome::Success => &[
            "succeeded",
            "successful",
            "worked",
            "works",
            "it worked",
            "fixed",
            "fixed it",
            "resolved",
            "resolved it",
            "solved",
            "mitigated",
            "recovered",
            "helped",
            "effective",
            "ok",
            "pass",
            "passed",
            "yes",
            "y",
            "true",
        ],
        Outcome::Unknown => &[
            "unclear",
            "not checked",
            "unverified",
            "unsure",
            "not sure",
            "inconclusive",
            "pending",
            "in progress",
            "aborted",
            "cancelled",
            "canceled",
            "partial",
            "partially worked",
            "partial success",
        ],
        Outcome::Temporary => &[
            "temporary fix",
            "temporarily",
            "temp",
            "temp fix",
            "temporary relief",
            "worked temporarily",
            "helped temporarily",
            "fixed temporarily",
            "temporarily fixed",
            "worked briefly",
            "helped briefly",
            "came back",
            "recurred",
        ],
        Outcome::Failure => &[
            "failed",
            "fail",
            "fails",
            "no effect",
            "had no effect",
            "no change",
            "no improvement",
            "no difference",
            "no help",
            "no luck",
            "did not help",
            "didnt help",
            "did not work",
            "didnt work",
            "did nothing",
            "not fixed",
            "not resolved",
            "unresolved",
            "ineffective",
            "unsuccessful",
            "no",
            "n",
            "false",
        ],
        Outcome::Harmful => {
            &["made it worse", "made things worse", "made worse", "worse", "worsened", "backfired"]
        }
    }
}

/// The outcome that `text` names, as "didn't help" names a failure.
pub fn parse_outcome(text: &str) -> Result<Outcome, String> {
    let bare = text.to_lowercase().replace(['\'', '\u{2019}'], "");
    let words: Vec<_> =
        bare.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let phrase = words.join(" ");
    let is_named = |outcome: &Outcome| {
        outcome.as_str() == phrase || spellings(*outcome).contains(&phrase.as_str())
    };
    Outcome::ALL.into_iter().find(is_named).ok_or_else(|| {
        format!(
            "unknown outcome {text:?}; use one of {}",
            Outcome::ALL.map(Outcome::as_str).join(", ")
        )
    })
}

/// A sign's value. `None` is unknown.
pub fn parse_sign(word: &str) -> Result<Option<bool>, String> {
    match word.trim().to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" => Ok(Some(true)),
        "no" | "n" | "false" | "0" => Ok(Some(false)),
        "unknown" | "?" => Ok(None),
        _ => Err("a sign is yes, no or unknown".to_owned()),
    }
}
