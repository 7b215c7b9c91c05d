//! What `linking` works out about an attempt, and the gate is given.

use super::Action;

/// How firmly an attempt belongs to an action, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkStrength {
    Kind,
    /// Its words contain the name or an alias, and more.
    Mention,
    /// It is the name or an alias.
    Name,
}

#[derive(Debug, Clone, Copy)]
pub struct Link<'a> {
    pub action: &'a Action,
    pub strength: LinkStrength,
}
