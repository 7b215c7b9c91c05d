//! Finds the things done in one sentence, and words each as a short action.

use std::{collections::HashSet, ops::Range, sync::LazyLock};

use super::{
    grammar::{BE, HAVE, PEOPLE, PERFORMING, Reading, Site},
    tokens::{self, ARTICLES, PREPOSITIONS, Token},
};
use crate::{
    domain::Kind,
    lexicon::{
        self, remedies,
        text::{self, patterns},
    },
};

pub struct Step {
    pub action: String,
    pub kind: Kind,
    /// In the sentence, from its verb to the end of its clause.
    pub span: Range<usize>,
    pub reading: Reading,
    pub is_under_way: bool,
}

/// Longer runs of words are logs or data.
const MAX_TOKENS: usize = 120;
const ACTION_WORDS: usize = 10;

/// Verbs of intervention that name no kind.
static OTHER_VERBS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let verbs = "add added adjust apply change clean clear compact correct create decrease delete deploy \
        detach drop edit enable evict increase install lower migrate modify move pin purge raise \
        rebalance rebuild rebuilt recreate redeploy reduce reenable refresh reindex reinstall reload \
        remount remove replace replay rerun reran reset resync retry set shut stop swap switch \
        terminate truncate tune uncordon uninstall unlock update upgrade vacuum";
    lexicon::stems(verbs).into_iter().collect()
});

/// What people do to learn, which changes nothing.
const LOOKING: &str = "looking checking investigating searching reading watching monitoring asking \
    testing debugging inspecting reviewing identifying following having being working using seeing \
    getting trying attempting logging causing resulting leading making allowing including knowing \
    believing thinking waiting confirming verifying";
const UNAIDED: &str = "restart reboot bounc recycl scale increas doubl tripl grow grew rais fail \
    chang updat reset reload cycl switch shift move recov expand extend drain";
const DAMAGE: &str = "block throttl rate kill termin drop reject deni stop cancel abort suspend paus \
    shed restor recov evict sent send rout point redirect issu";

patterns! {
    /// After a step, these make it the cause of the incident.
    TRIGGER_AFTER = r"\b(?:caus(?:ed|es|ing)|trigger(?:ed|s|ing)|introduc(?:ed|es|ing)|broke
        |breaking|led to|leading to|result(?:ed|s|ing) in|exposed)\b";
    TRIGGER_BEFORE = r"\b(?:(?:caused|triggered|introduced) by|due to|because of|as part of|during
        |(?:began|started|occurred|happened|broke|failed) (?:\w+ ){0,3}(?:after|when))\b[^,;]*$";
    DURATION = r"^(?:the |a )(?:\d|next|last|past|course|weekend|night|following|period|half)|^(?:\d|time|half)";
}

pub fn find(sentence: &str) -> Vec<Step> {
    let tokens = tokens::tokenize(text::clip(sentence, 1_000));
    if tokens.len() > MAX_TOKENS {
        return Vec::new();
    }
    let mut steps = Vec::new();
    for clause in tokens::clauses(&tokens) {
        let named = in_clause(sentence, &tokens, clause);
        steps.extend(
            named.filter(|step| !TRIGGER_BEFORE.is_match(text::before(sentence, step.span.start))),
        );
    }
    steps
}

/// Whether the sentence goes on to say that the step brought something about.
pub fn has_consequence(sentence: &str, step: &Step) -> bool {
    TRIGGER_AFTER.is_match(text::after(sentence, step.span.start))
}

/// A clause tells of one step: the first remedy with a kind, else the first other intervention.
fn in_clause(
    sentence: &str,
    tokens: &[Token],
    clause: Range<usize>,
) -> std::option::IntoIter<Step> {
    let places: Vec<usize> = clause
        .clone()
        .filter(|at| tokens.get(*at).is_some_and(|t| !t.is("the a an our its their")))
        .collect();
    let stems: Vec<_> = places.iter().filter_map(|at| tokens.get(*at)).map(Token::stem).collect();
    let mut best: Option<Step> = None;
    for (index, (&verb, stem)) in places.iter().zip(&stems).enumerate() {
        let site = Site {
            sentence: tokens,
            clause_start: clause.start,
            clause_end: clause.end,
            verb,
            happens_unaided: tokens::among(stem, UNAIDED),
            describes_damage: tokens::among(stem, DAMAGE),
        };
        let mention = remedies::mention_at(&stems, index);
        let object = mention.and_then(|m| places.get(m.object?)).copied();
        let step = identifier(&site).or_else(|| match mention {
            Some(mention) => remedy(sentence, &site, mention.kind, object),
            None => other(sentence, &site, stem),
        });
        let rank = |step: &Step| (step.kind != Kind::Other, step.reading);
        if let Some(step) = step.filter(|step| step.reading != Reading::NotDone)
            && best.as_ref().is_none_or(|best| rank(&step) > rank(best))
        {
            best = Some(step);
        }
    }
    best.into_iter()
}

/// A catalogue name as the thing that was run: "ran restart_service".
fn identifier(site: &Site) -> Option<Step> {
    let name = site.sentence.get(site.verb).filter(|token| token.is_identifier())?;
    let lead = site.lead();
    let runner = lead.iter().rev().find(|token| !token.is(ARTICLES));
    let kind = remedies::kind_of(name.text);
    let is_run = |token: &Token| {
        token.is("ran run runs running tried trying executed executing used applied did")
    };
    let reading = match runner {
        Some(runner) if is_run(runner) => {
            let verb = site.sentence.iter().position(|token| token.span == runner.span)?;
            Site { verb, happens_unaided: false, describes_damage: false, ..*site }.reading()
        }
        Some(runner) if runner.is("by with") => Reading::Possible,
        None if kind != Kind::Other && site.trail().iter().take(2).any(is_run) => Reading::Done,
        None => Reading::Possible,
        Some(_) => return None,
    };
    Some(Step {
        action: name.text.to_owned(),
        kind,
        span: name.span.start..site.end(),
        reading,
        is_under_way: false,
    })
}

fn remedy(sentence: &str, site: &Site, kind: Kind, object: Option<usize>) -> Option<Step> {
    let verb = site.sentence.get(site.verb)?;
    if has_other_sense(sentence, site, kind, object) {
        return None;
    }
    // An object before its verb needs the passive: "the pod was deleted", not "the pod deletes files".
    if object.is_some_and(|object| object < site.verb)
        && !site.is_passive()
        && site.trail().len() > 1
    {
        return None;
    }
    let action = phrase(sentence, site, object);
    let reading = site.reading();
    // The action has to bind as it is worded.
    let kind = if remedies::kinds_named(&action).contains(&kind) {
        kind
    } else {
        remedies::kind_of(&action)
    };
    Some(Step {
        action,
        kind,
        span: verb.span.start..site.end(),
        reading,
        is_under_way: site.is_under_way(),
    })
}

fn has_other_sense(sentence: &str, site: &Site, kind: Kind, object: Option<usize>) -> bool {
    const MEASURES: &str =
        "usage use utilization utilisation pressure consumption load errors exhaustion io latency";
    let verb = site.sentence.get(site.verb).map_or("", |verb| verb.word.as_str());
    let trail = site.trail();
    let says = |list| trail.iter().any(|token| token.is(list));
    // "Blocker" and "scaler" have the stems of verbs.
    let is_agent_noun = verb.ends_with("er")
        && !verb.ends_with("over")
        && !tokens::among(verb, "lower steer filter");
    is_agent_noun
        || match kind {
            // "Service was restored" is the outcome, not the remedy.
            Kind::Restore => {
                let is_then = |t: &Token| t.is("following by with through via");
                let is_of_service = site.is_passive()
                    && object.is_some_and(|at| at > site.verb)
                    && trail.first().is_some_and(is_then);
                object.is_none() || is_of_service || verb.starts_with("recover") && !says("from")
            }
            // "Requests failed over the weekend".
            Kind::Failover => {
                let rest = tokens::span_text(sentence, trail.get(1..).unwrap_or_default());
                verb.starts_with("fail") && object.is_some() && DURATION.is_match(rest)
            }
            Kind::Scale => says("down back") && !says("up"),
            // "Increased memory usage".
            Kind::RaiseLimit | Kind::FreeDisk => object
                .and_then(|at| site.sentence.get(at + 1))
                .is_some_and(|next| next.is(MEASURES)),
            _ => false,
        }
}

fn other(sentence: &str, site: &Site, stem: &str) -> Option<Step> {
    let verb = site.sentence.get(site.verb)?;
    let is_gerund =
        verb.word.ends_with("ing") && !verb.is("nothing everything something anything during");
    let lead = site.lead();
    let reading = if OTHER_VERBS.contains(stem) {
        // These are common nouns too.
        let is_inflected = (is_gerund || verb.word.ends_with("ed") || !lead.is_empty())
            && !verb.word.ends_with("ment");
        Some(site.reading())
            .filter(|reading| is_inflected && (is_gerund || *reading == Reading::Done))?
    } else if is_gerund && !verb.is(LOOKING) && lead.last().is_none_or(|last| last.is("by tried")) {
        site.reading().min(Reading::Possible)
    } else {
        return None;
    };
    let action = without_stray_kind(phrase(sentence, site, None));
    let (kind, is_under_way) = (remedies::kind_of(&action), site.is_under_way());
    (text::word_count(&action) > 1 || is_gerund).then_some(Step {
        action,
        kind,
        span: verb.span.start..site.end(),
        reading,
        is_under_way,
    })
}

/// "Enabled tracing for traffic routing" is no failover, so the phrase stops before it reads as one.
fn without_stray_kind(action: String) -> String {
    let words: Vec<_> = action.split(' ').collect();
    let head = words.iter().take_while(|word| !tokens::among(word, "on for in at")).count();
    let short = words.get(..head).unwrap_or_default().join(" ");
    if head > 1 && remedies::kind_of(&action) != remedies::kind_of(&short) { short } else { action }
}

/// The verb and its object in the sentence's words. A passive is turned round.
fn phrase(sentence: &str, site: &Site, object: Option<usize>) -> String {
    const ENDINGS: &str = "did didnt does doesnt do had has have is was were are seemed seems fixed fixes \
        resolved resolves helped helps worked works made makes brought cleared stopped only also again \
        at as using via that failed restored solved mitigated then gave bought take takes took got";
    let reach = object.map_or(0, |object| object.saturating_sub(site.verb));
    let trail = site.trail();
    let is_end = |(at, token): &(usize, &Token)| {
        let is_purpose = token.is("to")
            && at + 2 != trail.len()
            && trail.get(at + 1).is_none_or(|next| {
                next.text.chars().all(char::is_lowercase)
                    && !next.is(ARTICLES)
                    && !next.is("zero version previous")
            });
        let is_next_verb = token.word.ends_with("ed")
            && at
                .checked_sub(1)
                .and_then(|at| trail.get(at))
                .is_some_and(|t| !t.is(ARTICLES) && !t.is(PREPOSITIONS) && !t.is("all"));
        // "After changing the setting the errors stopped".
        let is_next_subject = token.is("the")
            && trail.get(..*at).and_then(<[Token]>::last).is_some_and(|t| {
                !t.is(PREPOSITIONS) && !t.is("all both back up down out off over")
            });
        *at >= reach
            && (token.is(ENDINGS)
                || is_next_verb
                || is_next_subject
                || is_purpose
                || token.is("with without by")
                || token.word.ends_with("ly"))
    };
    let length = trail.iter().enumerate().find(is_end).map_or(trail.len(), |(at, _)| at);
    let mut end = site.verb + 1 + length.min(ACTION_WORDS.max(reach));
    let dangles = |t: &Token| t.is(PREPOSITIONS) || t.is(ARTICLES);
    while end > site.verb + 1 + reach && site.sentence.get(end - 1).is_some_and(dangles) {
        end -= 1;
    }
    let words = |range: Range<usize>| {
        tokens::span_text(sentence, site.sentence.get(range).unwrap_or_default())
    };
    let particles = trail.iter().take(1).filter(|t| t.is("back up down out off over")).count();
    let verb_end = (site.verb + 1 + particles).min(end);
    let (verb, rest) = (words(site.verb..verb_end), words(verb_end..end));
    let object_before = object.filter(|object| *object < site.verb);
    let subject = || without_capital(subject(sentence, site, object_before));
    text::tidy(&if site.is_passive() {
        format!("{} {} {rest}", without_capital(verb), subject())
    } else if object_before.is_some() || rest.is_empty() {
        format!("{} {} {rest}", subject(), without_capital(verb))
    } else {
        format!("{} {rest}", without_capital(verb))
    })
}

/// The noun phrase before the verb, up to its first preposition unless the object lies beyond.
fn subject<'a>(sentence: &'a str, site: &Site, object: Option<usize>) -> &'a str {
    let lead = site.lead();
    let is_auxiliary =
        |t: &&&Token| t.is(BE) || t.is(HAVE) || site.is_passive() && t.is("to needed");
    let is_outside = |t: &&&Token| {
        t.is("that there by to following as") || t.is(PEOPLE) || t.is(PERFORMING) || t.is(BE)
    };
    let mut words: Vec<_> = lead
        .iter()
        .rev()
        .skip_while(is_auxiliary)
        .take_while(|t| !is_outside(t))
        .take(10)
        .collect();
    words.reverse();
    let object = object.and_then(|object| site.sentence.get(object)).map_or(0, |t| t.span.end);
    let mut words = words.into_iter().skip_while(|t| t.is(PREPOSITIONS));
    let Some(first) = words.next() else { return "" };
    let last =
        words.take_while(|t| t.span.end <= object || !t.is(PREPOSITIONS) || t.is("of")).last();
    sentence.get(first.span.start..last.unwrap_or(first).span.end).unwrap_or_default()
}

/// Lowers the capital with which a sentence starts, but not an acronym's.
fn without_capital(phrase: &str) -> String {
    let mut letters = phrase.chars();
    let is_word = phrase
        .split(' ')
        .next()
        .is_some_and(|first| !first.chars().skip(1).any(char::is_uppercase));
    match letters.next() {
        Some(first) if is_word => first.to_lowercase().chain(letters).collect(),
        _ => phrase.to_owned(),
    }
}
