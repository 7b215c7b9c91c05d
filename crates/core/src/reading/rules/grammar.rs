//! Whether a remedy's verb tells of something that a person did.
//!
//! The same word also names symptoms ("pods kept restarting"), proposals ("we could restart")
//! and purposes ("to restart the hub").

use super::tokens::{ARTICLES, PREPOSITIONS, Token, is_conjunction};

/// How sure the wording makes it that the thing was done as a remedy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    NotDone,
    /// Counts only where its sentence says how it went.
    Possible,
    Done,
}

pub const AUXILIARIES: &str = "is are was were be been being get gets got has have had";
pub const PEOPLE: &str = "we i they he she weve ive team engineer engineers on-call oncall sre ops \
    operator operators responder responders admin admins dba developer developers support staff";
const MACHINES: &str = "kubernetes k8s kubelet kernel autoscaler hpa scheduler systemd controller \
    killer watchdog probe";
const UNREAL: &str = "should could would will wont might may can cant cannot couldnt must need needs \
    plan plans planning consider considered considering suggest suggests suggested proposed \
    recommend recommended want wanted discussed if whether unless avoid instead rather usually always";
const UNINTENDED: &str = "automatic automated automatically accidentally inadvertently mistakenly \
    unexpectedly repeatedly constantly itself themselves oom oomkilled routine";
/// After a remedy, these show that it was only talked about: "a rollback was not an option".
const IDEAS: &str = "option possible impossible considered proposed suggested discussed planned \
    ruled should would will might usually normally always";
const NEGATIONS: &str = "not never no without didnt wasnt werent hadnt hasnt havent dont doesnt";
/// The thing after one of these gets done.
const GOING_AHEAD: &str = "try tries tried trying attempt attempts attempted attempting decide \
    decides decided had managed began started by after did performed initiated ran";

/// A verb in its clause.
pub struct Site<'a> {
    pub sentence: &'a [Token<'a>],
    pub clause: std::ops::Range<usize>,
    pub verb: usize,
}

impl Site<'_> {
    /// The words of the clause before the verb, without conjunctions, adverbs or times.
    pub fn lead(&self) -> Vec<&Token<'_>> {
        let words = self.sentence.get(self.clause.start..self.verb).unwrap_or_default().iter();
        let is_time = |t: &&Token| {
            t.word.starts_with(|c: char| c.is_ascii_digit()) || t.is("am pm utc at around about")
        };
        words.filter(|t| !is_conjunction(t) && !t.is_adverb()).skip_while(is_time).collect()
    }

    pub fn trail(&self) -> &[Token<'_>] {
        self.sentence.get(self.verb + 1..self.clause.end).unwrap_or_default()
    }

    fn ends_with(&self, ending: &str) -> bool {
        self.sentence.get(self.verb).is_some_and(|verb| verb.word.ends_with(ending))
    }

    pub fn is_passive(&self) -> bool {
        let after_be = self.lead().last().is_some_and(|l| l.is("is are was were be been got"));
        self.ends_with("ed") && (after_be || !self.has_object())
    }

    /// "We are scaling up": too early to say that it did not help.
    pub fn is_under_way(&self) -> bool {
        self.ends_with("ing") && self.lead().last().is_some_and(|last| last.is("are were"))
    }

    /// What an outage does to its victims is told in the same words: "requests were blocked".
    fn is_damage(&self) -> bool {
        let has_agent = self.trail().iter().any(|token| token.is(PEOPLE) || token.is("manually"));
        let damage = "blocked throttled limited killed terminated dropped stopped paused restored";
        !has_agent && self.sentence.get(self.verb).is_some_and(|verb| verb.is(damage))
    }

    fn has_object(&self) -> bool {
        let mut trail = self.trail().iter().skip_while(|t| t.is("back up down out off over"));
        trail.next().is_some_and(|next| !next.is(PREPOSITIONS) && !next.is_adverb())
    }

    fn has_definite_object(&self) -> bool {
        self.trail().iter().find(|t| !t.is("back up out over")).is_some_and(|t| t.is("the all"))
    }

    pub fn certainty(&self) -> Certainty {
        let (lead, before) = (self.lead(), self.sentence.get(..self.verb).unwrap_or_default());
        let clause = self.sentence.get(self.clause.clone()).unwrap_or_default();
        // A modal reaches across "and" and commas, but not into a new statement.
        let mut statement = before.iter().rev().take_while(|t| !t.is("but so however until after"));
        let follows = |list| lead.last().is_some_and(|last| last.is(list));
        if statement.any(|token| token.is(UNREAL) || token.is(MACHINES))
            || clause.iter().any(|token| token.is(UNINTENDED))
            || follows("kept keep keeps")
            || !follows("by") && lead.iter().rev().take(6).any(|token| token.is(NEGATIONS))
            || !self.ends_with("ed") && self.trail().iter().any(|token| token.is(IDEAS))
        {
            return Certainty::NotDone;
        }
        let mut doers = lead.iter().rev().filter(|t| !t.is(AUXILIARIES) || t.is("had"));
        let doer = doers.find(|t| !t.is("to a an the"));
        let is_person = |token: &&Token| token.is(PEOPLE) || token.text.starts_with('@');
        let is_name = |token: &Token| lead.len() == 1 && token.text.starts_with(char::is_uppercase);
        let opener = clause.first().filter(|first| is_conjunction(first));
        match doer {
            Some(doer) if doer.is(GOING_AHEAD) => Certainty::Done,
            _ if follows("to") => Certainty::NotDone,
            Some(doer) if is_person(doer) => Certainty::Done,
            // A timeline in the present tense: "14:10 Networking restarts the pods".
            Some(doer) if is_name(doer) && self.ends_with("s") && self.has_definite_object() => {
                Certainty::Done
            }
            // An adjective: "the restarted pods".
            _ if self.ends_with("ed") && (follows(ARTICLES) || follows(PREPOSITIONS)) => {
                Certainty::NotDone
            }
            None if follows(ARTICLES) || opener.is_some_and(|t| t.is("which when while")) => {
                Certainty::Possible
            }
            None if self.ends_with("ed") || self.has_object() => Certainty::Done,
            Some(_) if self.ends_with("ed") && self.has_object() => Certainty::Done,
            Some(_) if self.ends_with("ed") && follows(AUXILIARIES) && !self.is_damage() => {
                Certainty::Done
            }
            _ => Certainty::Possible,
        }
    }
}
