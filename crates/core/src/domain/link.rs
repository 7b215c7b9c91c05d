//! What `linking` and `matching` guess about the past, as the gate is given it.

use super::{Action, Attempt, Occurrences, Params, Signs};

/// How firmly an attempt belongs to an action, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkStrength {
    Kind,
    /// Its words contain the name, an alias or the command, and perhaps more.
    Mention,
    /// It is the name or an alias.
    Name,
}

#[derive(Debug, Clone)]
pub struct Link<'a> {
    pub action: &'a Action,
    pub strength: LinkStrength,
    /// The parameters that the attempt's command shows.
    pub params: Params,
    /// Where earlier attempts were the action's first steps, the signs before them.
    pub signs: Option<&'a Signs>,
    /// Nobody said that this sequence was tried: its steps merely followed one another.
    pub is_inferred: bool,
}

impl<'a> Link<'a> {
    pub fn new(action: &'a Action, strength: LinkStrength) -> Self {
        Self { action, strength, params: Params::new(), signs: None, is_inferred: false }
    }

    pub fn is_by_name(&self) -> bool {
        self.strength > LinkStrength::Kind
    }
}

/// An attempt, with the actions that it is evidence about.
#[derive(Debug, Clone)]
pub struct LinkedAttempt<'a> {
    pub attempt: &'a Attempt,
    pub links: Vec<Link<'a>>,
    /// If it took several steps, the actions among them.
    pub steps: Vec<&'a Action>,
    /// The parameters that name something of that day, as `host=web-3` does when web-9 is down.
    pub dated_params: Vec<String>,
    /// Its retellings that reach further than it does, each with its further links.
    pub retellings: Vec<Self>,
    /// On a problem that recurs a lot: all the attempts like it, if it stands for them, and none if
    /// another does.
    pub stands_for: Option<&'a Occurrences>,
}

/// A place where two descriptions of one problem name different things.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    /// Such as `port`, or the name of an alert's label.
    pub what: String,
    pub then: String,
    pub now: String,
}

/// How a command differs from the one that a verdict is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Variation {
    /// The placeholder of an option that it lacks.
    Omits(String),
    /// A variable that is set in front of it.
    Sets(String),
    OtherValue {
        name: String,
        value: String,
    },
    OtherHost,
    /// It shares a shell line with them.
    OtherCommands,
    /// It only has the action's words in it.
    OtherCommand,
}
