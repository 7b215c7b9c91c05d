//! Sorts a narrative into symptoms, cause, attempts and the rest.

use std::{borrow::Cow, collections::HashSet};

use super::{
    attempts::{self, Calendar},
    blocks::{self, Shape},
    markdown,
    outline::{self, Outline},
    sections::{self, Passage, Role},
    updates,
};
use crate::{
    domain::{Attempt, Extraction, Outcome},
    ingest::limits,
    lexicon::{
        remedies,
        text::{self, patterns},
    },
    reading,
};

#[derive(Default)]
pub struct Story {
    pub symptoms: String,
    pub cause: String,
    pub details: String,
    pub extras: String,
    pub attempts: Vec<Attempt>,
    /// `None` if there was no prose to read.
    pub extraction: Option<Extraction>,
}

patterns! {
    CAUSE = r"\b(?:(?:was|were|is|been) (?:\w+ly )?(?:caused|triggered) by|root cause|the cause\b
        |turn(?:ed|s) out|traced (?:\w+ ){0,2}to|the culprit
        |(?:this|it|which) (?:was|is) (?:due to|because))";
    /// Behind the time and the speaker of a chat's message.
    CAUSE_LABEL = r": (?:the )?root cause(?: was| is)?: ";
    OPEN_QUESTION = r"\b(?:investigat(?:e|ing)|look(?:ing)? (?:for|into)|not know) the (?:root )?cause";
    REASON = r",? \b(?:due to|because|caused by|as a result of)\b";
    REMEDY = r"\b(?:fixed|resolved|mitigated|remediated|recovered|restored|back to normal|apolog
        |sorry|post-?mortem|we will|we.ll|thank you|we (?:want|would like) to (?:share|explain))";
    BOILERPLATE = r"^(?:all )?(?:times|timestamps)(?: below)? (?:are |in )|^\(?all times|^:::
        |^\(.*\)=$";
}

/// Below this, the symptoms are topped up from the start of the timeline.
const THIN_SYMPTOMS: usize = 80;

/// The free text of a ticket or a status page.
pub fn read_fields(description: &str, updates: &[&str], resolutions: &[&str]) -> Story {
    let written = markdown::of_field(description);
    let flat = matches!(written, Cow::Owned(_)).then(|| as_plain_text(&written));
    let (markdown, description) = (&*written, flat.as_deref().unwrap_or(description));
    let is_one_statement = is_one_statement(description);
    if is_one_statement && updates.is_empty() && resolutions.is_empty() {
        return Story { symptoms: description.to_owned(), ..Story::default() };
    }
    // One statement is the symptoms, and no part of the story.
    let fields = [(Role::Opening, Cow::Borrowed(markdown))]
        .into_iter()
        .filter(|_| !is_one_statement)
        .chain(updates.iter().map(|text| (Role::Timeline, markdown::of_field(text))))
        .chain(resolutions.iter().map(|text| (Role::Resolution, markdown::of_field(text))));
    let parsed: Vec<_> = fields
        .map(|(role, text)| {
            (
                role,
                updates::in_order(&blocks::parse(text::clip(&text, limits::FIELD_CHARS), 1), None),
            )
        })
        .collect();
    let mut passages = Vec::new();
    for (role, blocks) in &parsed {
        passages.extend(sections::assign(blocks).into_iter().map(|passage| match passage.role {
            Role::Opening | Role::Other => Passage { role: *role, ..passage },
            fact if fact.is_fact() => Passage { role: *role, text: &passage.block.text, ..passage },
            _ => passage,
        }));
    }
    let mut story = tell(&passages, Calendar::default());
    // One comment may have a table of what failed, and a later one the fix.
    let is_fix = |one: &Attempt| one.outcome == Outcome::Success;
    let is_tabled = story.extraction.as_ref().is_some_and(|read| !read.attempts);
    if is_tabled && !story.attempts.iter().any(is_fix) {
        let mut told = reading::attempts(&outline::lines(&story.details, &story.extras));
        told.retain(|one| is_fix(one) && story.attempts.iter().all(|row| row.kind != one.kind));
        story.attempts.extend(told);
    }
    if is_one_statement && !description.is_empty() {
        story.symptoms = description.to_owned();
    }
    // A description is the symptoms in its writer's words, error messages and all.
    story.extraction.iter_mut().for_each(|read| read.symptoms &= description.is_empty());
    story
}

/// Such a description is the symptoms as it stands, and is not read for attempts.
pub fn is_one_statement(text: &str) -> bool {
    text.len() < 200 && text::sentences(text).len() < 2
}

fn as_plain_text(markdown: &str) -> String {
    let blocks = blocks::parse(markdown, 1);
    blocks.iter().map(|block| block.text.trim()).collect::<Vec<_>>().join("\n")
}

pub fn tell(passages: &[Passage], calendar: Calendar) -> Story {
    let kept: Vec<_> = passages.iter().filter(|p| is_narrative(p)).collect();
    let Outline { details, extras } = Outline::of(&kept);
    let tabled = attempts::from_tables(passages, calendar);
    let is_named =
        |p: &Passage| p.heading.is_some_and(|name| name.eq_ignore_ascii_case("symptoms"));
    let extraction = Extraction {
        by: Extraction::RULES.to_owned(),
        symptoms: !passages.iter().any(is_named),
        attempts: tabled.is_empty(),
    };
    let attempts = match extraction.attempts {
        true => reading::attempts(&outline::lines(&details, &extras)),
        false => tabled,
    };
    let texts: Vec<_> = kept.iter().map(|passage| (*passage, text::tidy(passage.text))).collect();
    let sentences_in = |roles: &'static [Role]| {
        let is_prose = |p: &Passage| !matches!(p.block.shape, Shape::Code | Shape::Heading(_));
        let chosen = texts.iter().filter(move |(p, _)| roles.contains(&p.role) && is_prose(p));
        chosen.flat_map(|(_, text)| text::sentences(text))
    };
    let quotes: HashSet<_> = attempts.iter().map(|attempt| text::tidy(&attempt.quote)).collect();
    let is_remedy =
        |sentence: &str| quotes.contains(reading::quote(sentence)) || REMEDY.is_match(sentence);
    let seen = |sentence| if is_remedy(sentence) { None } else { without_cause(sentence) };

    let mut symptoms = Excerpt::new(limits::SYMPTOMS_CHARS);
    let opening = sentences_in(&[Role::Opening]).take_while(|s| !quotes.contains(*s));
    let summary = opening.chain(sentences_in(&[Role::Summary]));
    // Leave room for the sections that are about nothing but symptoms.
    let room = sentences_in(&[Role::Symptoms]).map(str::len).sum::<usize>().min(symptoms.limit / 2);
    symptoms.fill(summary.filter_map(seen), symptoms.limit - room);
    symptoms.fill(sentences_in(&[Role::Symptoms]).filter_map(seen), symptoms.limit);
    if symptoms.text.len() < THIN_SYMPTOMS && sentences_in(&[Role::Symptoms]).next().is_none() {
        let early = sentences_in(&[Role::Timeline, Role::Other])
            .take_while(|s| !is_remedy(s) && remedies::kinds_named(text::clip(s, 300)).is_empty());
        symptoms.fill(early.take(3).filter_map(seen), symptoms.limit);
    }
    if symptoms.text.is_empty() {
        symptoms.fill(
            sentences_in(&[Role::Opening, Role::Summary, Role::Symptoms])
                .chain(sentences_in(&[Role::Lessons, Role::Cause]))
                .take(1),
            symptoms.limit,
        );
    }

    let mut cause = Excerpt::new(limits::CAUSE_CHARS);
    cause.fill(sentences_in(&[Role::Cause]), cause.limit);
    if cause.text.is_empty() {
        use Role::*;
        let anywhere = sentences_in(&[Opening, Summary, Symptoms, Timeline, Resolution, Other]);
        let stated = anywhere.filter(|s| CAUSE.is_match(s) && !OPEN_QUESTION.is_match(s));
        let implied = sentences_in(&[Opening, Summary])
            .filter(|s| REASON.is_match(s) && !quotes.contains(reading::quote(s)));
        let unlabelled = |sentence| {
            text::after(sentence, CAUSE_LABEL.find(sentence).map_or(0, |label| label.end()))
        };
        cause.fill(stated.chain(implied).take(1).map(unlabelled), cause.limit);
    }

    let extraction = Some(extraction).filter(|_| !details.is_empty());
    Story { symptoms: symptoms.text, cause: cause.text, details, extras, attempts, extraction }
}

fn is_narrative(passage: &Passage) -> bool {
    let is_prompt = passage.block.is_aside && sections::is_prompt(passage.text);
    let is_table_header = matches!(passage.block.shape, Shape::Row { is_header: true, .. })
        && passage.text == passage.block.text;
    let is_contents_entry =
        passage.role == Role::Opening && passage.block.is_link && passage.block.depth > 0;
    !(passage.role.is_fact()
        || is_prompt
        || is_table_header
        || is_contents_entry
        || BOILERPLATE.is_match(passage.text))
}

/// The part of a sentence that says what was seen, if any does.
fn without_cause(sentence: &str) -> Option<&str> {
    if CAUSE.is_match(sentence) {
        return None;
    }
    let effect = REASON.find(sentence).map(|reason| text::before(sentence, reason.start()));
    Some(effect.filter(|effect| text::word_count(effect) >= 3).unwrap_or(sentence))
}

/// Whole sentences up to a length.
struct Excerpt<'a> {
    text: String,
    used: HashSet<&'a str>,
    limit: usize,
}

impl<'a> Excerpt<'a> {
    fn new(limit: usize) -> Self {
        Self { text: String::new(), used: HashSet::new(), limit }
    }

    fn fill(&mut self, sentences: impl Iterator<Item = &'a str>, up_to: usize) {
        for sentence in sentences.filter(|sentence| sentence.contains(char::is_alphabetic)) {
            if self.text.is_empty() {
                let start = text::clip(sentence, up_to);
                self.text.push_str(start);
                self.used.insert(start);
            } else if self.text.chars().count() + 1 + sentence.chars().count() > up_to {
                break;
            } else if self.used.insert(sentence) {
                self.text.push(if self.text.ends_with(['.', '!', '?']) { ' ' } else { '\n' });
                self.text.push_str(sentence);
            }
        }
    }
}
