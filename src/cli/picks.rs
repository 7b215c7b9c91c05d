//! The answers at the prompt of `decide` that lead to a further question.

use faildna::{
    app::{Assessment, Judgement, Match, Operator, Reply, Unattended},
    domain::{Attempt, Incident, Outcome, time, words},
    gate::{ActionRuling, Hold, Reason, TELLING, Verdict},
    wording,
};

use super::{
    output, prompt,
    render::{self, evidence},
};

const MOST_SET_ASIDE_UNASKED: usize = 10;
const MOST_CAUSES: usize = 12;

/// Any action. The lead comes first. One that is to be avoided takes a reason.
pub fn action(assessment: &Assessment, lead: Option<String>) -> Option<Reply> {
    let mut actions: Vec<_> = assessment.ruling.all().collect();
    actions.sort_by_key(|ruling| {
        (
            Some(&ruling.action.name) != lead.as_ref(),
            ruling.verdict == Verdict::Avoid,
            ruling.verdict != Verdict::Use,
            !ruling.offered,
            ruling.treated.is_empty(),
            ruling.worked.as_ref().map_or(u32::MAX, |worked| worked.distance.unwrap_or(TELLING)),
        )
    });
    let widest =
        actions.iter().map(|ruling| render::columns(evidence::name(ruling))).max().unwrap_or(0);
    let room = render::width().saturating_sub(widest + "99  ".len() + "  untried  ".len()).max(20);
    let is_untreated = |reason: &Reason| matches!(reason, Reason::Held(Hold::NothingToTreat(_)));
    let row = |ruling: &&ActionRuling| {
        let is_held = ruling.verdict == Verdict::Review && !ruling.offered;
        let verdict = if is_held { "held".to_owned() } else { ruling.verdict.to_string() };
        let about =
            if ruling.is_by_hand { &ruling.action.name } else { &ruling.action.description };
        let reasons = wording::reasons(&ruling.reasons, assessment.now);
        let objection = if ruling.reasons.iter().any(is_untreated) {
            Some("nothing for it to treat")
        } else {
            reasons.first().map(String::as_str)
        };
        let about = objection.filter(|_| !ruling.offered).unwrap_or(about);
        vec![evidence::name(ruling).to_owned(), verdict, words::excerpt(about, room)]
    };
    let picked = actions
        .get(prompt::pick("Which action?", &actions.iter().map(row).collect::<Vec<_>>())?)?;
    let name = picked.action.name.clone();
    if picked.verdict != Verdict::Avoid {
        return Some(Reply::Pick(name));
    }
    let reasons = wording::reasons(&picked.reasons, assessment.now);
    output::aside(&render::labelled("AVOID ", &format!("{name}: {}", reasons.first()?)));
    let reason = prompt::text(
        "Why is it different this time? Your reason goes on the record; Enter goes back.",
    )?;
    Some(Reply::Override { name, reason })
}

pub fn something_else() -> Option<Reply> {
    let action = prompt::text("What did you do?")?;
    Some(match prompt::judgement("How did it go?") {
        Some(Judgement::NeedsAnotherStep) => Reply::DidAStep(action),
        Some(Judgement::Outcome(outcome)) => Reply::DidSomethingElse { action, outcome },
        _ => Reply::DidSomethingElse { action, outcome: Outcome::Unknown },
    })
}

/// One of the other incidents that are open on the service.
pub fn join(assessment: &Assessment) -> Option<Reply> {
    let open: Vec<_> = assessment.joinable().collect();
    let row =
        |incident: &&Incident| vec![incident.id.clone(), words::excerpt(incident.headline(), 110)];
    let rows: Vec<_> = open.iter().map(row).collect();
    let at = if open.len() == 1 { 0 } else { prompt::pick("Which is this outage?", &rows)? };
    Some(Reply::Join(open.get(at)?.key.clone()))
}

/// Those of `earlier` that were part of the fix. If the person has gone, those that they had marked.
pub fn steps(earlier: &[&Attempt]) -> Vec<usize> {
    let marked = Unattended.steps(earlier);
    let row = |(at, attempt): (usize, &&Attempt)| {
        let mark = if marked.contains(&at) { '*' } else { ' ' };
        format!("{:>2} {mark} {}\n", at + 1, words::excerpt(&attempt.words(), render::width() - 5))
    };
    output::aside(&earlier.iter().enumerate().map(row).collect::<String>());
    prompt::several("It worked. Which earlier steps were part of the fix?", earlier.len(), &marked)
        .unwrap_or(marked)
}

/// All the incidents of one cause, or else one incident.
pub fn not_this_one(assessment: &Assessment) -> Option<Reply> {
    let of_a_cause = assessment.causes().into_iter().map(|cause| cause.matches);
    let similar =
        assessment.matches.iter().filter(|found| !found.is_same()).map(|found| vec![found]);
    let mut groups: Vec<_> = of_a_cause.chain(similar).collect();
    let binds_a_failure = |found: &&Match| {
        found.is_same()
            && found.incident.active_attempts().any(|attempt| attempt.outcome.is_failure())
    };
    groups.sort_by_key(|group| !group.iter().any(binds_a_failure));
    groups.truncate(MOST_CAUSES);
    let keys = |group: &[&Match]| -> Vec<_> {
        // A look-alike is set aside alone, whatever it stands for.
        let own = |found: &&Match| {
            if found.is_same() { found.keys() } else { vec![found.incident.key.clone()] }
        };
        group.iter().flat_map(own).collect()
    };
    let row = |group: &Vec<&Match>| {
        let Some(incident) = group.first().map(|found| &*found.incident) else { return Vec::new() };
        let story = Some(incident.known_cause())
            .filter(|cause| !cause.is_empty())
            .unwrap_or(incident.headline());
        let count = keys(group).len();
        let others = (count > 1).then(|| format!(" (and {} more)", count - 1));
        vec![
            incident.id.clone(),
            incident.started_at.map(time::date).unwrap_or_default(),
            words::excerpt(story, 110) + &others.unwrap_or_default(),
        ]
    };
    let at = match groups.len() {
        1 => 0,
        _ => {
            prompt::pick("Which is not this problem?", &groups.iter().map(row).collect::<Vec<_>>())?
        }
    };
    let group = groups.get(at)?;
    let keys = keys(group);
    let which = match group.as_slice() {
        [only] if keys.len() == 1 => format!("{} is", only.incident.id),
        _ => format!("{} incidents are", keys.len()),
    };
    if keys.len() > MOST_SET_ASIDE_UNASKED
        && !prompt::yes(&format!("Set all {} aside, with what failed in them?", keys.len()))
    {
        return None;
    }
    output::aside(&render::wrapped(&format!("{which} set aside for this incident.")));
    Some(Reply::NotTheseIncidents(keys))
}
