//! Whoever is at the other end of the decide loop.

use std::time::Duration;

use super::Proposal;
use crate::{
    app::{Assessment, Check, Guess, Match},
    domain::{Attempt, Key, Outcome, Param},
    exec::Plan,
};

/// What the loop has to tell.
#[derive(Debug, Clone, Copy)]
pub enum News<'a> {
    /// Comes before any model is asked.
    Evidence(&'a Assessment),
    Opened {
        incident: &'a str,
    },
    Joined {
        incident: &'a str,
    },
    /// This outage's wording now belongs to the problem of that incident.
    SameAs {
        other: &'a str,
    },
    Asking {
        model: &'a str,
    },
    /// `None` when nothing was chosen.
    Next(Option<&'a Proposal>),
    Note(&'a str),
    Running(&'a [String]),
    Output(&'a str),
    Verifying {
        up_to: Duration,
    },
    Recorded {
        attempt: &'a Attempt,
        incident: &'a str,
        why: &'a str,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reply {
    Yes,
    No,
    Pick(String),
    DidSomethingElse {
        action: String,
        outcome: Outcome,
    },
    /// Something else, which needs another step.
    DidAStep(String),
    /// This outage is that open incident.
    Join(Key),
    /// Ends the loop, so that the person can work in their own shell.
    Shell,
    /// Picks an action that is to be avoided.
    Override {
        name: String,
        reason: String,
    },
    NotTheseIncidents(Vec<Key>),
}

/// A yes-or-no question, whose default is no.
#[derive(Debug, Clone, Copy)]
pub enum Question<'a> {
    /// Yes only if the person types this name.
    HighRisk {
        name: &'a str,
    },
    RunAnyway {
        holder: &'a str,
    },
    /// `verify` passes already.
    AlreadyHealthy,
    /// No `verify` can tell whether the problem that this fixed is back.
    Relapsed {
        incident: &'a str,
        fix: &'a str,
        held_for: Duration,
    },
    ManualStepDone,
    Undo(&'a [String]),
    Retract {
        failures: usize,
        reason: &'a str,
    },
}

/// Why the loop cannot tell how an action went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unsure<'a> {
    StillFailing,
    NoCheck { why: &'a str },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Judgement {
    Outcome(Outcome),
    NeedsAnotherStep,
    /// Keep checking.
    Wait,
    Later,
}

/// Every default is what happens when nobody is there.
pub trait Operator: Send {
    fn is_present(&self) -> bool {
        false
    }

    fn tell(&mut self, _news: News) {}

    fn approve(&mut self, _assessment: &Assessment, _plan: Option<&Plan>) -> Reply {
        Reply::No
    }

    fn confirm(&mut self, _question: Question) -> bool {
        false
    }

    /// Whether today's problem is that of a look-alike. `None` skips the question.
    fn is_same_problem(&mut self, _assessment: &Assessment, _found: &Match) -> Option<bool> {
        None
    }

    /// Whether a report was read rightly. `None` skips the question.
    fn check(&mut self, _guess: Guess) -> Option<Check> {
        None
    }

    fn judge(&mut self, _unsure: Unsure) -> Judgement {
        Judgement::Later
    }

    /// The positions of those of `earlier` that were part of the fix that has just worked.
    fn steps(&mut self, earlier: &[&Attempt]) -> Vec<usize> {
        let partial = earlier.iter().enumerate().filter(|(_, attempt)| attempt.partial);
        partial.map(|(at, _)| at).collect()
    }

    /// What caused the incident that has just ended: one of `earlier`, or new words.
    fn cause(&mut self, _earlier: &[String]) -> Option<String> {
        None
    }

    /// A valid value, or `None` to give up.
    fn param(&mut self, _name: &str, _param: &Param) -> Option<String> {
        None
    }
}

pub struct Unattended;

impl Operator for Unattended {}
