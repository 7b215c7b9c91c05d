//! Whether a remedy's verb tells of something that a person did.
//!
//! The same word also names symptoms ("pods kept restarting"), proposals ("we could restart")
//! and purposes ("to restart the hub").

use super::tokens::{ARTICLES, PREPOSITIONS, Token, is_conjunction};

/// How sure the wording makes it that the thing was done as a remedy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    NotDone,
    /// Counts only where its sentence says how it went.
    Possible,
    Done,
}

pub const BE: &str = "is are was were be been being get gets got";
pub const HAVE: &str = "has have had";
pub const PEOPLE: &str = "we i they he she weve ive team teams engineer engineers on-call oncall sre sres \
    ops operator operators responder responders admin admins dba developer developers dev devs lead \
    support staff someone somebody commander ic vendor provider";
const MACHINES: &str = "this that it which kubernetes k8s kubelet kernel autoscaler autoscaling hpa scheduler systemd \
    controller killer watchdog probe script job automation change bug users customers";
const UNREAL: &str = "should could would will wont might may can cant cannot couldnt must shall \
    need needs plan plans planning consider considers considered considering suggest \
    suggests suggested suggestion propose proposes proposed recommend recommends recommended \
    want wants wanted discuss discusses discussed if whether unless avoid avoided instead rather \
    todo normally usually always whenever ask asks asked hope hoping going unable risk against";
const UNINTENDED: &str = "automatic automated autoscaling automatically accidentally accidental inadvertently unintentionally mistakenly \
    unexpectedly repeatedly constantly continuously spontaneously incorrectly erroneously itself \
    themselves oom oomkilled routine somehow";
/// Before a passive, these report a state that was found, not a thing that was done.
const FINDING: &str = "there reveals revealed shows showed shown notice notices noticed found finds \
    identified discovered determined realised realized saw see sees observed reports reported";
/// After a remedy, these show that it was only talked about: "a rollback was not an option".
const IDEAS: &str =
    "option possible impossible considered proposed suggested discussed planned ruled";
const FORECASTS: &str = "should would will might may could usually normally often always";
const NEGATIONS: &str =
    "not never no without didnt wasnt werent hadnt hasnt havent dont doesnt isnt";
/// Verbs before "to" after which the thing gets done.
const GOING_AHEAD: &str = "try tries tried trying attempt attempts attempted attempting decide decides \
    decided decision made had managed proceeded proceed began chose opted forced was able agreed elected";
const STARTING: &str = "try tries tried trying attempt attempts attempted begin begins began start \
    starts started finish finishes finished ended up";
pub const PERFORMING: &str = "did perform performs performed performing initiate initiates initiated \
    trigger triggers triggered tried tries attempt attempts attempted ran run executed issued started \
    began completed forced";
const PERFORMED: &str = "performed initiated started begins complete completed completes done deployed \
    finished finishes attempted merged executed applied required necessary";

/// A verb in its clause.
pub struct Site<'a> {
    pub sentence: &'a [Token<'a>],
    pub clause_start: usize,
    pub clause_end: usize,
    pub verb: usize,
    /// Things also do this by themselves: restart, scale, increase.
    pub happens_unaided: bool,
    /// Also describes what an outage does to its victims: blocked, killed, dropped.
    pub describes_damage: bool,
}

impl Site<'_> {
    /// The words of the clause before the verb, without conjunctions, adverbs or times.
    pub fn lead(&self) -> Vec<&Token<'_>> {
        let words = self.sentence.get(self.clause_start..self.verb).unwrap_or_default();
        let is_time =
            |t: &Token| t.word.starts_with(|c: char| c.is_ascii_digit()) || t.is("am pm utc");
        let mut lead: Vec<_> =
            words.iter().filter(|t| !is_conjunction(t) && !t.is_adverb()).collect();
        let stamp = lead.iter().take_while(|t| is_time(t) || t.is("at around about")).count();
        lead.drain(..stamp);
        lead.pop_if(|last| last.is("all both"));
        lead
    }

    pub fn trail(&self) -> &[Token<'_>] {
        self.sentence.get(self.verb + 1..self.clause_end).unwrap_or_default()
    }

    /// Where the clause ends in the sentence's text.
    pub fn end(&self) -> usize {
        self.clause().last().map_or(0, |last| last.span.end)
    }

    pub fn is_passive(&self) -> bool {
        self.form() == Form::Past
            && (self.lead().last().is_some_and(|last| last.is(BE)) || !self.has_object())
    }

    pub fn reading(&self) -> Reading {
        let lead = self.lead();
        let last = lead.last().copied();
        let follows = |list| last.is_some_and(|last| last.is(list));
        let is_unintended = self.clause().iter().any(|token| token.is(UNINTENDED))
            || lead.iter().any(|token| token.is("kept keep keeps"));
        let is_negated =
            !follows("by") && lead.iter().rev().take(6).any(|token| token.is(NEGATIONS));
        let is_advice = self.form() != Form::Past && self.trail().iter().any(|t| t.is(FORECASTS));
        let is_idea = self.trail().iter().any(|token| token.is(IDEAS));
        if self.is_unreal() || is_unintended || is_negated || is_advice || is_idea {
            return Reading::NotDone;
        }
        if follows("to") {
            // "It began to" and "the controller was trying to" tell of software.
            let is_machine = match lead.as_slice() {
                [.., subject, _, _] if subject.is(MACHINES) => true,
                [.., be, verb, _] => {
                    be.is(BE) && verb.word.ends_with("ing") && !lead.iter().any(|t| t.is(PEOPLE))
                }
                _ => false,
            };
            let is_going_ahead = !is_machine
                && lead.iter().rev().nth(1).is_some_and(|word| word.is(GOING_AHEAD))
                && !self.sentence.get(self.clause_end).is_some_and(|next| next.is("if"));
            return if is_going_ahead { Reading::Done } else { Reading::NotDone };
        }
        match self.form() {
            Form::Past if follows(BE) => self.passive(),
            // An adjective: "the restarted pods".
            Form::Past if follows(ARTICLES) || follows(PREPOSITIONS) => Reading::NotDone,
            Form::Past if !self.has_object() && !self.has_person(&lead) => self.headline(&lead),
            Form::Gerund if follows("by") => Reading::Done,
            Form::Gerund if lead.is_empty() => self.bare_gerund(),
            Form::Gerund if follows(STARTING) && (lead.len() == 1 || self.has_person(&lead)) => {
                Reading::Done
            }
            Form::Gerund if self.has_person(&lead) && (self.has_object() || follows(BE)) => {
                Reading::Done
            }
            Form::Gerund
                if follows("was is")
                    && lead.iter().any(|t| t.is("fix solution worked helped fixed mitigation")) =>
            {
                Reading::Done
            }
            Form::Gerund
                if follows("of") && lead.iter().any(|t| t.is("began started begins starts")) =>
            {
                Reading::Done
            }
            Form::Gerund if follows("that of") => Reading::Possible,
            Form::Gerund => Reading::NotDone,
            Form::Plain if self.is_noun(&lead) => self.noun(&lead),
            Form::Past | Form::Plain => self.active(&lead),
        }
    }

    fn clause(&self) -> &[Token<'_>] {
        self.sentence.get(self.clause_start..self.clause_end).unwrap_or_default()
    }

    fn form(&self) -> Form {
        match self.sentence.get(self.verb) {
            Some(verb) if verb.word.ends_with("ing") => Form::Gerund,
            Some(verb) if verb.word.ends_with("ed") => Form::Past,
            Some(verb) if verb.is("ran reran re-ran grew undid rebuilt sent spun took") => {
                Form::Past
            }
            Some(verb)
                if verb.is("reset set shut cut run")
                    && self.lead().last().is_some_and(|l| l.is(BE)) =>
            {
                Form::Past
            }
            _ => Form::Plain,
        }
    }

    /// A modal reaches across "and" and commas, but not into a new statement.
    fn is_unreal(&self) -> bool {
        let before = self.sentence.get(..self.verb).unwrap_or_default().iter().rev().take(14);
        let mut statement = before.take_while(|t| !t.is("but so however until after once finally"));
        let mut has_own_subject = false;
        statement.any(|token| {
            let is_modal = token.is(UNREAL) && !has_own_subject;
            has_own_subject |= token.is("we i") && token.is_set_off;
            is_modal
        })
    }

    fn has_object(&self) -> bool {
        let mut trail = self.trail().iter().skip_while(|t| t.is("back up down out off over"));
        trail.next().is_some_and(|next| {
            !next.is(PREPOSITIONS) && !next.is_adverb() && !next.is("fine several")
        })
    }

    fn has_person(&self, lead: &[&Token]) -> bool {
        let subject = lead.iter().rev().find(|t| !t.is(BE) && !t.is(HAVE) && !t.is(STARTING));
        subject.is_some_and(|subject| subject.is(PEOPLE) || subject.text.starts_with('@'))
    }

    fn passive(&self) -> Reading {
        let trail = self.trail();
        let agent = trail.iter().skip_while(|t| !t.is("by")).skip(1).take(4);
        let is_manual = self.clause().iter().any(|token| token.is("manually forcibly hand"));
        if agent.clone().any(|token| token.is(PEOPLE)) || is_manual {
            Reading::Done
        } else if self.is_reported()
            || agent.clone().any(|token| token.is(MACHINES))
            || trail.iter().any(|t| t.is("times"))
        {
            Reading::NotDone
        } else if self.describes_damage || self.lead().iter().any(|t| t.is("being getting")) {
            Reading::Possible
        } else {
            Reading::Done
        }
    }

    /// Part of what someone found, or of a general rule: "when a node is replaced".
    fn is_reported(&self) -> bool {
        let before = self.sentence.get(..self.verb).unwrap_or_default();
        let is_found =
            |pair: &[Token]| matches!(pair, [verb, that] if verb.is(FINDING) && that.is("that"));
        let is_rule = self.clause().first().is_some_and(|first| first.is("when"))
            && self.lead().last().is_some_and(|last| last.is("is are"));
        is_rule
            || before.windows(2).any(is_found)
            || self.lead().iter().any(|token| token.is(FINDING))
    }

    /// "We are scaling up": too early to say that it did not help.
    pub fn is_under_way(&self) -> bool {
        self.form() == Form::Gerund
            && self.sentence.iter().take(self.verb).any(|token| token.is("are were"))
    }

    /// "Cache flushed" is a remedy; "latency increased" and "the pod restarted" need not be.
    fn headline(&self, lead: &[&Token]) -> Reading {
        let has_target = self.trail().iter().take(4).any(|token| token.is("to"));
        if lead.is_empty() && self.clause_start > 0 && self.continues_a_statement() {
            return self.inherited();
        }
        let is_bare = !lead.iter().any(|token| token.is(ARTICLES));
        if self.happens_unaided && !is_bare {
            return Reading::NotDone;
        }
        if self.describes_damage || self.happens_unaided && !(lead.is_empty() || has_target) {
            return Reading::Possible;
        }
        Reading::Done
    }

    fn bare_gerund(&self) -> Reading {
        let opener = self.sentence.get(self.clause_start);
        let is_result = opener.is_some_and(|first| first.is_set_off && !is_conjunction(first))
            && self.continues_a_statement();
        if is_result
            || !self.has_object()
            || opener.is_some_and(|t| t.is("when while before and or"))
        {
            Reading::Possible
        } else {
            Reading::Done
        }
    }

    /// There are words before this clause, not just a time or a speaker.
    fn continues_a_statement(&self) -> bool {
        let before = self.sentence.get(..self.clause_start).unwrap_or_default();
        before.iter().filter(|token| token.word.starts_with(char::is_alphabetic)).count() > 2
    }

    /// "Kubernetes evicted the pod and restarted it" against "we found the pod and restarted it".
    fn inherited(&self) -> Reading {
        let before = self.sentence.get(..self.clause_start).unwrap_or_default();
        let first_word =
            before.iter().find(|t| t.word.starts_with(char::is_alphabetic) && !t.is("am pm utc"));
        let is_terse =
            first_word.is_some_and(|first| first.word.ends_with("ed") || first.is(GOING_AHEAD));
        let is_coordinated = self.sentence.get(self.clause_start).is_some_and(|t| t.is("and"));
        if is_terse
            || before.iter().any(|t| t.is(PEOPLE))
            || !is_coordinated && self.has_object() && self.form() == Form::Past
        {
            Reading::Done
        } else {
            Reading::Possible
        }
    }

    fn is_noun(&self, lead: &[&Token]) -> bool {
        let next = self.trail().first();
        let has_verb_after =
            next.is_some_and(|t| t.is(BE) || t.is(HAVE) || t.is(PERFORMED) || t.is("of did didnt"));
        let is_after_person = self.has_person(lead) && !lead.last().is_some_and(|l| l.is(STARTING));
        let is_modified =
            lead.iter().rev().take(2).any(|t| t.is("a an another") || t.is(PERFORMING))
                || lead.last().is_some_and(|last| last.is(ARTICLES) || last.is(PREPOSITIONS));
        has_verb_after
            || !is_after_person && (is_modified || !self.has_object() && !lead.is_empty())
    }

    fn noun(&self, lead: &[&Token]) -> Reading {
        let is_performed = lead.iter().rev().take(4).any(|token| token.is(PERFORMING))
            && !lead.iter().any(|token| token.is(MACHINES))
            || self.trail().iter().take(8).any(|token| token.is(PERFORMED));
        let is_entry = lead.len() <= 1
            && self.trail().first().is_some_and(|t| t.is("of"))
            && !self.continues_a_statement();
        match (self.describes_damage, is_performed || is_entry) {
            (false, true) => Reading::Done,
            (true, false) if lead.iter().any(|token| token.is("hit hitting exceeded reached")) => {
                Reading::NotDone
            }
            _ => Reading::Possible,
        }
    }

    fn active(&self, lead: &[&Token]) -> Reading {
        let subject = lead.iter().rev().find(|token| !token.is(HAVE));
        let Some(subject) = subject else {
            let is_relative = self.sentence.get(self.clause_start).is_some_and(|t| t.is("which"));
            return match self.form() {
                _ if is_relative => Reading::NotDone,
                _ if self.continues_a_statement() => self.inherited(),
                // "Increased latency", "Blocked requests": an adjective as often as a verb.
                Form::Plain
                    if self.describes_damage
                        && !self.trail().iter().any(|t| t.is(ARTICLES) || t.is("all")) =>
                {
                    Reading::Possible
                }
                Form::Past
                    if self.describes_damage && !self.trail().iter().any(|t| t.is(ARTICLES)) =>
                {
                    if self.trail().iter().any(|t| t.is(BE)) {
                        Reading::NotDone
                    } else {
                        Reading::Done
                    }
                }
                _ => Reading::Done,
            };
        };
        let is_name = subject.text.starts_with(char::is_uppercase)
            && !subject.is(MACHINES)
            && lead.len() <= 3
            && !lead.iter().any(|token| token.is(ARTICLES));
        // In a timeline, a lone word before a verb and its object is someone's handle.
        let is_handle = lead.len() == 1
            && !subject.is(MACHINES)
            && self.sentence.first().is_some_and(|first| first.text.contains(':'))
            && self.trail().first().is_some_and(|next| next.is(ARTICLES) || next.is("back"));
        let is_command = subject.is("kubectl rollout systemctl helm docker sudo rolling");
        if self.has_person(lead) || is_command || is_handle || is_name && self.has_object() {
            Reading::Done
        } else {
            Reading::NotDone
        }
    }
}

#[derive(PartialEq, Eq)]
enum Form {
    Past,
    Gerund,
    /// Present, imperative or a noun.
    Plain,
}
