//! Tells incident reports from the templates, indexes and code that lie beside them.

use super::{
    blocks::{Shape, TIMED},
    sections::{Passage, Role, is_prompt},
};
use crate::{
    domain::{Guess, Incident, Outcome},
    lexicon::text::{self, patterns},
    reading::outcome_in,
};

patterns! {
    TEMPLATE_NAME = r"(?:^|[/_ .-])templates?(?:$|[/_ .-])";
    PLACEHOLDER = r"\{\{[^}]*\}\}|yyyy|hh:mm|\[(?:insert|describe|enter|add|your) [^\]]*\]";
    GUIDE_TITLE = r"\b(?:runbook|playbook|how to|what to do|troubleshooting guide|guidelines?|checklist
        |\w*handbuch|anleitung|mode op.ratoire|manual de|draaiboek)\b|手册|手順書|инструкци|руководство";
    OTHER_DOCUMENT = r"^(?:change ?log|release notes|adr[ -]?\d+\b.*
        |(?:(?:our|post.?mortems?|incidents?|on.?call|escalation|response|management|review|severity) )+
        (?:policy|process|levels))$";
    INSTRUCTION = r"^(?:check|run|look|verify|make sure|ensure|see|try|use|follow|open|find|inspect|review
        |restart|increase|add|attach|scale|delete|remove|contact|consider|investigate|identify|fix|set
        |update|do not|don.t|log ?in|ssh|roll back|escalate|if|when|once you
        |go to|navigate|to (?:check|verify|find|fix|see|resolve))\b |\b(?:you|should|must|may)\b";
    /// Only a runbook says these.
    ABOUT_AN_ALERT = r"\b(?:alerts? (?:is |will |gets? )?(?:fire[sd]?|trigger(?:s|ed)?|raised|means|indicates)
        [ ](?:when|if|that)|this (?:runbook|playbook)
        |this alert (?:relates|means|indicates|checks|fires|triggers|is (?:about|for))|you(?:.re| are) (?:\w+ )?here because)\b";
    GUIDE_HEADING = r"^(?:\d\W* )?(?:meaning|prerequisites|preconditions|escalation(?: paths?)?|procedure|steps|step \d.*
        |(?:diagnos\w+|triage|investigation|troubleshooting|resolution) (?:steps|checklist)|when to .*|how to .*
        |what to (?:do|check)|(?:possible|likely|common|potential) (?:\w+ )?(?:causes|solutions|resolutions|fixes|checks|suspects)
        |related alerts|alert (?:description|definition|rule)|verification|quick (?:fix|checks?))\W*$";
    GUIDE_FOLDER = r"(?:^|/)(?:[a-z]+[-_])?(?:runbooks?|playbooks?|how-?tos?|sops?|alerts|troubleshooting)/";
    ALERT_NAME = r"^(?-i:(?:[A-Z]+[a-z0-9]+){3,}[A-Z]*)$";
    NARRATION = r"\b(?:was|were|did|didn.t|had|went|came|began|took|(?:we|i|it|that|this) \w+ed)\b
        |^\W*(?:\d\d?:\d\d|\w+ed (?:the|a|an|it|back|over|up)\b)";
    /// "Restart the pods: no effect" tells what happened, unless it is on a condition.
    REMARK = r"(?::| [-–—]|->|→)(?: [\w'’]+){1,5}[.!]?$";
    CONDITION = r"\b(?:if|when|until|should|check|verify)\b";
    HOUSEKEEPING_NAME = r"(?:^|/)_?(?:index|readme|summary|toc)(?:\.[^/]*)?$";
    PROJECT_FILE = r"(?:^|/)(?:license|licence|copying|contributing|changelog|code_of_conduct
        |codeowners|makefile)(?:\.[a-z]+)?$
        |\.(?:css|js|py|sh|rb|go|rs|tf|svg|xml|ya?ml|toml|lock|ini)$";
    TROUBLE = r"\b(?:outage|incident|down|fail|error|crash|time[sd]? ?out|timing out|slow|latency
        |unavailable|unreachable|degrad|broke|stuck|hung|hang|full|expired|exhaust|leak|oom|alert
        |refused|spike|lag|disrupt|stopped|out of|too many|backlog|[45]\d\d|5xx|could ?n.t|unable
        |cannot|did ?n.t|not )";
}

/// Why this is no incident, if it is none.
pub fn reason_to_skip(
    incident: &Incident,
    passages: &[Passage],
    path: &str,
) -> Option<&'static str> {
    let written = || {
        passages.iter().filter(|p| !p.block.is_aside && !matches!(p.block.shape, Shape::Heading(_)))
    };
    let narrative = || written().filter(|p| !p.role.is_fact() && p.role != Role::FollowUp);
    let has_sections = narrative().any(|passage| passage.role.tells_an_incident());
    let is_dated = incident.started_at.is_some();
    let placeholders = passages.iter().filter(|p| PLACEHOLDER.is_match(p.text)).count();
    let is_unfilled = narrative().all(|passage| is_prompt(passage.text));
    let is_called_template =
        TEMPLATE_NAME.is_match(path) || TEMPLATE_NAME.is_match(&incident.title);
    let links = narrative().filter(|passage| passage.block.is_link).count();
    let mentions_trouble = TROUBLE.is_match(&incident.title)
        || narrative().any(|passage| TROUBLE.is_match(passage.text) || !passage.text.is_ascii());
    let has_verdict = incident.attempts.iter().any(|attempt| attempt.outcome != Outcome::Unknown);
    let has_words = narrative().any(|p| text::word_count(p.text) >= 2 || !p.text.is_ascii());

    if PROJECT_FILE.is_match(path) && !(has_sections && is_dated)
        || OTHER_DOCUMENT.is_match(&incident.title) && incident.cause.is_empty()
    {
        Some("not an incident report")
    } else if !is_dated && GUIDE_TITLE.is_match(&incident.title) && !has_verdict
        || !is_called_template && gives_instructions(incident, passages, path)
    {
        Some("instructions, not an incident")
    } else if has_verdict && !is_called_template && placeholders == 0 {
        None
    } else if !is_dated && (is_called_template || placeholders >= 2 || has_sections && is_unfilled)
    {
        Some("a template")
    } else if links >= 3 && links * 2 > narrative().count()
        || HOUSEKEEPING_NAME.is_match(path) && !has_sections && !is_dated
    {
        Some("an index")
    } else if !(has_words || is_dated && mentions_trouble) {
        Some("has no text under its headings")
    } else if !has_sections && !is_dated && !mentions_trouble && incident.attempts.is_empty() {
        Some("not an incident report: it has no date, symptoms or timeline")
    } else {
        None
    }
}

/// A runbook says what to do whenever something happens; a report tells what did happen.
fn gives_instructions(incident: &Incident, passages: &[Passage], path: &str) -> bool {
    let is_tabled = incident.extraction.as_ref().is_some_and(|read| !read.attempts);
    if is_tabled && incident.attempts.iter().any(|one| one.outcome != Outcome::Unknown) {
        return false;
    }
    let prose = passages.iter().filter(|p| !p.role.is_fact() && p.block.shape != Shape::Code);
    let (mut instructions, mut narration, mut is_about_an_alert) = (0, 0, false);
    for passage in prose.filter(|passage| passage.role != Role::FollowUp) {
        is_about_an_alert |= ABOUT_AN_ALERT.is_match(passage.text);
        for sentence in text::sentences(passage.text) {
            let remark = REMARK.find(sentence).filter(|_| !CONDITION.is_match(sentence));
            let is_judged = remark.is_some_and(|one| outcome_in(one.as_str()) != Outcome::Unknown);
            let is_instruction = !is_judged && INSTRUCTION.is_match(sentence);
            instructions += usize::from(is_instruction);
            narration += usize::from(is_judged || !is_instruction && NARRATION.is_match(sentence));
        }
    }
    let headings = passages.iter().filter_map(|passage| {
        passage.heading.or(matches!(passage.block.shape, Shape::Heading(_)).then_some(passage.text))
    });
    let headings: Vec<_> = headings.filter(|heading| GUIDE_HEADING.is_match(heading)).collect();
    let is_declared = is_about_an_alert
        || GUIDE_TITLE.is_match(&incident.title)
        || headings.iter().any(|heading| heading.eq_ignore_ascii_case("meaning"));
    let hints = headings.len()
        + usize::from(GUIDE_FOLDER.is_match(path))
        + usize::from(ALERT_NAME.is_match(&incident.title));
    let has_timeline = passages
        .iter()
        .any(|p| !p.role.is_fact() && p.block.shape != Shape::Code && TIMED.is_match(p.text));
    // A runbook has a day of writing too, and may name the day of an example.
    let start = incident.started_at.filter(|_| match incident.start_guessed_from {
        Some(Guess::Written) => has_timeline,
        Some(Guess::Text) => has_timeline || hints < 2,
        _ => true,
    });
    match (is_declared, start) {
        (true, None) if hints >= 2 && !has_timeline => narration <= 2 * instructions.max(2),
        (true, None) => narration <= instructions.max(1),
        (false, None) if hints > 0 && !has_timeline => {
            narration == 0 && (hints > 1 || instructions > 0) || instructions > narration.max(1)
        }
        (true, Some(_)) => instructions >= 2 && instructions > narration,
        (false, Some(_)) => false,
        (false, None) => instructions >= 2 && instructions > 3 * narration,
    }
}
