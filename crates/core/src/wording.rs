//! The gate's reasons in words: the same on a screen, in JSON, in a post and for a model.

use jiff::Timestamp;

use crate::{
    domain::{Difference, LinkStrength, Outcome, Variation, scrub, time, words},
    gate::{Citation, Doubt, Hold, Reason, Refusal, Verdict},
};

pub fn reasons(reasons: &[Reason], now: Timestamp) -> Vec<String> {
    reasons.iter().map(|one| reason(one, now)).collect()
}

fn reason(reason: &Reason, now: Timestamp) -> String {
    match reason {
        Reason::Attempt(cited) => citation(cited, now),
        Reason::More(counts) => {
            let tally = |(outcome, times): &(Outcome, usize)| {
                format!("{} {}", verb(*outcome), words::count(*times, "more time"))
            };
            counts.iter().map(tally).collect::<Vec<_>>().join(", ")
        }
        Reason::AlsoWorked { times, is_since, failure } => {
            let times = words::count(*times, "time");
            let tally = if *is_since {
                format!("worked {times} since")
            } else {
                format!("also worked {times}")
            };
            format!("{tally}; to lift: faildna retract {failure} --reason TEXT")
        }
        Reason::AnotherCause { first, times } => {
            let place = match times {
                1 => first.incident.clone(),
                _ => format!("{} and {} more", first.incident, times - 1),
            };
            let signs: Vec<_> = first.doubts.iter().take(2).map(doubt).collect();
            format!("failed on another cause ({place}); {}", signs.join(", "))
        }
        Reason::Held(Hold::NothingToTreat(signs)) => {
            format!(
                "held back: nothing for it to treat, as {} {} no",
                signs.join(" and "),
                if signs.len() == 1 { "is" } else { "are" }
            )
        }
        Reason::Held(Hold::OnlyAStep(Some(whole))) => {
            format!("held back: only one step of {}", words::excerpt(whole, 120))
        }
        Reason::Held(Hold::OnlyAStep(None)) => "held back: not enough by itself".to_owned(),
        Reason::Held(Hold::StepFailed(step)) => {
            format!("held back: its step {step} has failed, and the whole has never worked")
        }
        Reason::Held(Hold::FailedBeside) => {
            "held back: that incident is open, and may be this outage".to_owned()
        }
        Reason::Held(Hold::ForAPerson) => "held back: only a person may pick it".to_owned(),
        Reason::Held(Hold::WhileUnsettled) => {
            "held back while that stands in the open incident".to_owned()
        }
        Reason::Held(Hold::AfterRun(span)) => {
            format!("held back for {} after a run", time::span(*span))
        }
        Reason::Varies(Variation::Omits(name)) => format!("but this command leaves out {name}"),
        Reason::Varies(Variation::Sets(name)) => format!("but not with {name} set"),
        Reason::Varies(Variation::OtherValue { name, value }) => {
            format!("but not with {name} {}", shown(name, value))
        }
        Reason::Varies(Variation::OtherHost) => "but this command runs on another host".to_owned(),
        Reason::Varies(Variation::OtherCommands) => {
            "but this line runs other commands too".to_owned()
        }
        Reason::Varies(Variation::OtherCommand) => {
            "but this is not the catalogue's command".to_owned()
        }
        Reason::FailedWith(params) => {
            let params =
                params.iter().take(3).map(|(name, value)| format!("{name}={}", shown(name, value)));
            format!("that was with {}", params.collect::<Vec<_>>().join(", "))
        }
        Reason::NotInCatalogue => "this command is not in the catalogue".to_owned(),
    }
}

fn shown(name: &str, value: &str) -> String {
    words::excerpt(&scrub::named_value(name, value), 40)
}

pub fn verb(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Success => "worked",
        Outcome::Failure => "failed",
        Outcome::Harmful => "made it worse",
        Outcome::Temporary => "helped only for a while",
        Outcome::Unknown => "tried with no known result",
    }
}

pub fn citation(cited: &Citation, now: Timestamp) -> String {
    let mut text = String::new();
    if cited.link != Some(LinkStrength::Name) {
        text += &format!("\"{}\" ", words::excerpt(&cited.words, 70));
    }
    let is_under_way = cited.is_current && cited.is_unsettled;
    text += &match cited.held_for {
        _ if is_under_way => "started".to_owned(),
        _ if cited.could_not_finish => "could not finish".to_owned(),
        _ if cited.needs_another_step => "needed another step".to_owned(),
        Some(_) => verb(Outcome::Success).to_owned(),
        None => verb(cited.outcome).to_owned(),
    };
    text.extend(cited.at.map(|at| format!(" {}", time::when(at, now))));
    text += &match (cited.is_current, cited.author.as_str()) {
        (true, "") => " (this incident)".to_owned(),
        (true, author) => format!(" (this incident, {author})"),
        (false, _) => format!(" ({})", cited.incident),
    };
    let held = cited.held_for.map(|span| format!("it held only {}", time::span(span)));
    let mut remarks: Vec<_> = held.into_iter().chain(cited.doubts.iter().map(doubt)).collect();
    match cited.verdict {
        Verdict::Use => text += ", same environment",
        Verdict::Avoid => {
            let notes = [
                (cited.later_worked, "then worked in that incident"),
                (cited.link == Some(LinkStrength::Kind), "same kind of action"),
                (!cited.confirmed, "unconfirmed"),
            ];
            remarks.extend(
                notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| (*note).to_owned()),
            );
        }
        _ if is_under_way || cited.could_not_finish => {
            remarks.push(
                cited
                    .last_note
                    .clone()
                    .unwrap_or("still running, or no result recorded".to_owned()),
            );
        }
        _ => {}
    }
    if remarks.is_empty() { text } else { format!("{text}; {}", remarks.join(", ")) }
}

pub fn doubt(doubt: &Doubt) -> String {
    match doubt {
        Doubt::Similar => "only a similar incident".to_owned(),
        Doubt::OtherService(service) => format!("on service {}", words::excerpt(service, 40)),
        Doubt::ServiceUnknown => "service not known to be the same".to_owned(),
        Doubt::Differs(found) => difference(found),
        Doubt::Drifted(drift) => drift.to_string(),
        Doubt::SignDiffers { name, was } => format!("{name} was {}", sign(Some(*was))),
        Doubt::SignUnknown(name) => format!("{name} is unknown now"),
        Doubt::NoEnvironment => "environment unknown".to_owned(),
        Doubt::CommandChanged => "the command changed".to_owned(),
        Doubt::ParamInvalid { name, value } => {
            format!("{name}={} is no longer valid", shown(name, value))
        }
        Doubt::ParamDated { name, value } => {
            format!("{name}={} was for that day", shown(name, value))
        }
        Doubt::LabelUnusable { label } => format!("the alert has no valid {label}"),
        Doubt::Unconfirmed => "unconfirmed".to_owned(),
        Doubt::Inferred => "a guess from the report".to_owned(),
        Doubt::LooselyLinked => "may not be this action".to_owned(),
        Doubt::NeededAnotherStep => "it was one step of the fix".to_owned(),
        Doubt::Unverified => "verify still failed".to_owned(),
        Doubt::NotAlone => "not by itself".to_owned(),
        Doubt::NotInCatalogue => "not in the catalogue".to_owned(),
        Doubt::Degraded => "this answer is degraded".to_owned(),
    }
}

pub fn sign(value: Option<bool>) -> &'static str {
    match value {
        Some(true) => "yes",
        Some(false) => "no",
        None => "unknown",
    }
}

pub fn difference(Difference { what, then, now }: &Difference) -> String {
    let [then, now] = [then, now].map(|side| words::excerpt(side, 40));
    format!("{what} {then} then, {now} now").trim_start().to_owned()
}

/// Why the action `name` may not run, and what would let it.
pub fn refusal(name: &str, refusal: &Refusal) -> String {
    match refusal {
        Refusal::Avoid => format!("it is marked avoid; to run it once anyway: decide --action {name} --override REASON"),
        Refusal::Withheld => "it is held back, and only a person may pick it".to_owned(),
        Refusal::NotAllowed(Verdict::Untried) => "it is untried; pass --allow untried".to_owned(),
        Refusal::NotAllowed(verdict) => format!("it is marked {verdict}; pass --allow {verdict}"),
        Refusal::Unproven => "it worked with other parameters; pass --allow review to run it with these".to_owned(),
        Refusal::Degraded => "the answer is degraded; add degraded to --allow".to_owned(),
        Refusal::UnlinkedFailure => "a failure on this problem names no catalogue action; give the action \
            that it means an alias, or link it with `faildna confirm ATTEMPT --action NAME`"
            .to_owned(),
        Refusal::NotInCatalogue => "it is not an action for this service".to_owned(),
        Refusal::MissingParam(param) => format!("no value is known for {param}; pass --action {name} --param {param}=VALUE"),
        Refusal::ManualStep => format!("{name} is a manual step"),
        Refusal::HighRisk => format!("{name} is high risk, so its name has to be typed on a terminal"),
        Refusal::Healthy => "verify already passes, so there may be nothing to fix; pass --allow healthy to run it anyway".to_owned(),
    }
}
