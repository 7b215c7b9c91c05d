//! The next action, as it is put to a person.

use faildna::{
    app::Proposal,
    domain::{Step, command_line, time, words},
    exec::PlannedStep,
    gate::{ActionRuling, Reason, Verdict, Worked},
    wording,
};
use jiff::Timestamp;

use super::{clipped, command, evidence, labelled, width};

/// The command to run is always whole: it is what the person approves. Unless `is_whole`, the rest
/// is cut to a line or two each.
pub fn proposal(proposal: &Proposal, now: Timestamp, is_whole: bool) -> String {
    let (choice, ruling) = (&proposal.choice, proposal.choice.permit.ruling());
    let (action, verdict) = (&ruling.action, ruling.verdict);
    let cut = |label: &str, text: &str, most: usize| -> String {
        let lines = clipped(label, text, width(), if is_whole { usize::MAX } else { most });
        lines.into_iter().map(|line| line + "\n").collect()
    };
    let mut text = cut(
        "Next: ",
        &format!("{} [{verdict}] ({}: {})", evidence::name(ruling), choice.by, choice.why),
        2,
    );
    if !action.is_manual() && !action.description.is_empty() {
        text += &cut("  what    ", &action.description, 2);
    }
    let typed_fix =
        ruling.worked.as_ref().filter(|worked| worked.typed.is_some() && action.is_manual());
    if matches!(verdict, Verdict::Review | Verdict::Avoid) {
        let reasons = wording::reasons(&ruling.reasons, now);
        let is_on_this_form =
            |reason: &Reason| matches!(reason, Reason::Varies(_) | Reason::FailedWith(_));
        let shown = reasons
            .iter()
            .zip(&ruling.reasons)
            .enumerate()
            .filter(|(at, (_, reason))| *at == 0 || is_on_this_form(reason));
        text.extend(shown.map(|(_, (words, _))| cut("  mind    ", words, 2)));
    }
    let then = ruling.worked.as_ref().filter(|worked| worked.words != action.name);
    text.extend(
        then.filter(|_| verdict == Verdict::Use && !action.is_generic)
            .map(|worked| cut("  then    ", &format!("\"{}\"", worked.words), 1)),
    );
    let step = |(step, number): (&PlannedStep, u8)| {
        let verb = if action.is_manual() { "step" } else { "run" };
        let label = format!("  {:<8}", format!("{verb} {number}"));
        step.run().map_or_else(|| labelled(&label, &step.name), |run| command(&label, run, ""))
    };
    match &proposal.plan {
        Ok(plan) => {
            text += &match (plan.run(), then.or(typed_fix)) {
                _ if plan.steps().len() > 1 => plan.steps().iter().zip(1..).map(step).collect(),
                (None, Some(Worked { typed: Some(_), steps, .. })) => {
                    steps.iter().map(typed_step).collect()
                }
                (Some(run), _) => command("  run     ", run, ""),
                // A built-in step says less than the person who took it did.
                (None, Some(worked)) if action.is_generic => cut("  by hand ", &worked.words, 4),
                (None, _) if action.description.is_empty() => cut("  by hand ", &action.name, 4),
                (None, _) => labelled("  by hand ", &action.description),
            };
            text.extend(plan.verify().map(|verify| {
                let limit = format!(", up to {}", time::span(action.verify_for));
                let room = if is_whole { usize::MAX } else { width() - 10 - limit.len() };
                labelled("  verify  ", &(words::excerpt(&command_line(verify), room) + &limit))
            }));
        }
        Err(error) => text += &labelled("  cannot run: ", &error.to_string()),
    }
    let typed = typed_fix.and_then(|worked| worked.typed.as_ref());
    text.extend(typed.map(|id| format!("  add it  faildna promote {id}\n")));
    text
}

/// Whole, and as it can be pasted.
fn typed_step(step: &Step) -> String {
    match step.command.as_slice() {
        [] => labelled("  by hand ", &step.action),
        [shell, _, line] if shell == "sh" => labelled("  by hand ", line),
        arguments => command("  by hand ", arguments, ""),
    }
}

/// An action that is withheld, and that a person should weigh all the same.
pub fn lead(lead: &ActionRuling, can_pick: bool) -> String {
    let standing = if lead.verdict == Verdict::Avoid { "avoid" } else { "held back" };
    let (times, signs) = match &lead.worked {
        Some(Worked { times_alike: times @ 1.., .. }) => (*times, " under these signs"),
        Some(Worked { times, distance: Some(_), .. }) => (*times, " under other signs"),
        worked => (worked.as_ref().map_or(0, |worked| worked.times), ""),
    };
    let times = words::count(times, "time");
    let text = format!(
        "{} is {standing}, but has fixed this {times}{signs}{}",
        lead.action.name,
        if can_pick { "; p picks it" } else { "" }
    );
    clipped("Lead: ", &text, width(), 2).into_iter().map(|line| line + "\n").collect()
}
