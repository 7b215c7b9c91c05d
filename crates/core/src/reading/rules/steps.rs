//! Finds the things done in one sentence, and words each as a short action.

use std::ops::Range;

use super::{
    grammar::{AUXILIARIES, Certainty, PEOPLE, Site},
    tokens::{self, ARTICLES, PREPOSITIONS, Token},
};
use crate::{
    domain::Kind,
    lexicon::{
        remedies,
        text::{self, patterns},
    },
};

pub struct Step {
    pub action: String,
    pub kind: Kind,
    /// In the sentence, from its verb to the end of its clause.
    pub span: Range<usize>,
    pub certainty: Certainty,
    pub is_under_way: bool,
}

/// Longer runs of words are logs or data.
const MOST_TOKENS: usize = 120;
const ACTION_WORDS: usize = 10;

patterns! {
    /// Before a step, these make it the cause of the incident.
    TRIGGER = r"\b(?:(?:caused|triggered|introduced) by|due to|because of|as part of|during
        |(?:began|started|occurred|happened|broke|failed) (?:\w+ ){0,3}(?:after|when))\b[^,;]*$";
    /// "Failed over the weekend", "increased memory usage", "scaled down" and "a blocker" are no remedies.
    OTHER_SENSE = r"^(?:fail\w* over (?:the (?:\d|next|last|past|course|week|night)|\d|time)
        |(?:increas|grew|grow|doubl|tripl)\w* \w+ (?:usage|use|utili[sz]ation|pressure|load)\b|scal\w+ down
        |(?:block|scal|kill)ers?\b|restored(?: (?:following|by|with|at|after|to)\b|\W*$)|recover\w*$)";
    /// A verb of no kind counts only as the subject of a verdict: "reindexing the table fixed it".
    OTHER_VERB = r"^(?:re[a-z]{3,}|add|apply|chang|clean|clear|delet|drop|enabl|mov|sett|stopp
        |switch|turn|updat|upgrad|vacuum|compact|lower|rais|increas)(?:ing|ed)$";
}

/// A clause tells of one step: the first remedy with a kind, else the first other intervention.
pub fn find(sentence: &str) -> Vec<Step> {
    let tokens = tokens::tokenize(sentence);
    let in_clause = |clause: Range<usize>| {
        let is_word = |at: &usize| tokens.get(*at).is_some_and(|t| !t.is("the a an our its their"));
        let places: Vec<usize> = clause.clone().filter(is_word).collect();
        let stems: Vec<_> =
            places.iter().filter_map(|at| tokens.get(*at)).map(Token::stem).collect();
        let step = |(index, &verb): (usize, &usize)| {
            let site = Site { sentence: &tokens, clause: clause.clone(), verb };
            let mention = remedies::mention_at(&stems, index);
            let object = mention.and_then(|mention| places.get(mention.object?)).copied();
            step_at(sentence, &site, mention.map(|mention| mention.kind), object)
        };
        let steps = places.iter().enumerate().filter_map(step);
        steps.rev().max_by_key(|step| (step.kind != Kind::Other, step.certainty))
    };
    let clauses = tokens::clauses(&tokens).into_iter().filter(|_| tokens.len() <= MOST_TOKENS);
    let steps = clauses.filter_map(in_clause);
    steps.filter(|step| !TRIGGER.is_match(text::before(sentence, step.span.start))).collect()
}

fn step_at(sentence: &str, site: &Site, kind: Option<Kind>, object: Option<usize>) -> Option<Step> {
    let verb = site.sentence.get(site.verb)?;
    let span = verb.span.start..site.trail().last().unwrap_or(verb).span.end;
    // An object before its verb needs the passive: "the pod was deleted", not "the pod deletes files".
    let is_misparsed =
        object.is_some_and(|at| at < site.verb) && !site.is_passive() && site.trail().len() > 1;
    let (action, certainty) = match kind {
        _ if verb.is_identifier() => match site.lead().last() {
            Some(last) if last.is("ran run running tried executed used") => {
                (verb.text.to_owned(), site.certainty().max(Certainty::Possible))
            }
            Some(last) if !last.is("by with") => return None,
            _ => (verb.text.to_owned(), Certainty::Possible),
        },
        Some(_) if is_misparsed || OTHER_SENSE.is_match(sentence.get(span.clone())?) => {
            return None;
        }
        Some(_) => (phrase(sentence, site, object), site.certainty()),
        None if OTHER_VERB.is_match(&verb.word) && site.certainty() == Certainty::Done => {
            let action = phrase(sentence, site, None);
            let has_kind = remedies::kind_of(&action) != Kind::Other;
            (action, if has_kind { Certainty::Done } else { Certainty::Possible })
        }
        None => return None,
    };
    // The action has to bind as it is worded.
    let named = remedies::kinds_named(&action);
    let kind = kind.filter(|kind| named.contains(kind)).or(named.first().copied());
    let (kind, is_under_way) = (kind.unwrap_or_default(), site.is_under_way());
    (certainty != Certainty::NotDone).then_some(Step {
        action,
        kind,
        span,
        certainty,
        is_under_way,
    })
}

/// The verb and its object in the sentence's words. A passive is turned round.
fn phrase(sentence: &str, site: &Site, object: Option<usize>) -> String {
    const ENDINGS: &str = "did didnt does doesnt do had has have is was were are seems fixes resolves \
        helps works made makes brought only also again at as using via that then gave bought took got \
        with without by";
    let reach = object.map_or(0, |object| object.saturating_sub(site.verb));
    let trail = site.trail();
    let is_end = |at: &usize| {
        let Some(token) = trail.get(*at) else { return true };
        let follows_noun = (trail.get(..*at).and_then(<[Token]>::last)).map(|t| {
            !t.is(ARTICLES) && !t.is(PREPOSITIONS) && !t.is("all back up down out off over")
        });
        let is_purpose = token.is("to")
            && at + 2 < trail.len()
            && trail.get(at + 1).is_some_and(|next| {
                next.text.chars().all(char::is_lowercase)
                    && !next.is(ARTICLES)
                    && !next.is("version")
            });
        // The next verb, or its subject: "after changing the setting the errors stopped".
        token.is(ENDINGS)
            || is_purpose
            || token.word.ends_with("ly")
            || token.word.ends_with("ed") && follows_noun != Some(false)
            || token.is("the") && follows_noun == Some(true)
    };
    let length = (reach..=ACTION_WORDS.max(reach)).find(is_end).unwrap_or(ACTION_WORDS.max(reach));
    let mut end = site.verb + 1 + length.min(trail.len());
    let dangles = |t: &Token| t.is(PREPOSITIONS) || t.is(ARTICLES);
    while end > site.verb + 1 + reach && site.sentence.get(end - 1).is_some_and(dangles) {
        end -= 1;
    }
    let words = |range| tokens::span_text(sentence, site.sentence.get(range).unwrap_or_default());
    let particles = trail.iter().take(1).filter(|t| t.is("back up down out off over")).count();
    let verb_end = (site.verb + 1 + particles).min(end);
    let (verb, rest) = (text::without_capital(words(site.verb..verb_end)), words(verb_end..end));
    let subject = text::without_capital(subject(sentence, site));
    text::tidy(&if site.is_passive() {
        format!("{verb} {subject} {rest}")
    } else if object.is_some_and(|at| at < site.verb) || rest.is_empty() {
        format!("{subject} {verb} {rest}")
    } else {
        format!("{verb} {rest}")
    })
}

/// The noun phrase before the verb.
fn subject<'a>(sentence: &'a str, site: &Site) -> &'a str {
    let lead = site.lead();
    let words = lead.iter().rev().skip_while(|t| t.is(AUXILIARIES) || t.is("to needed"));
    let is_outside = |t: &Token| {
        t.is("that there by to following as did tried") || t.is(PEOPLE) || t.is(AUXILIARIES)
    };
    let mut words = words.take_while(|t| !is_outside(t)).take(ACTION_WORDS);
    let Some(last) = words.next() else { return "" };
    sentence.get(words.last().unwrap_or(last).span.start..last.span.end).unwrap_or_default()
}
