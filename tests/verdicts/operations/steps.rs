//! What a host may do.

use proptest::{prelude::*, sample::Index};

use super::world::{ACTIONS, DOCUMENTS, PROBLEMS, SERVICES};

/// Which problem, on which service.
pub type Place = (usize, usize);

#[derive(Debug, Clone)]
pub enum Step {
    /// It settles an unknown attempt, if there is one.
    Record(Place, usize, &'static str),
    /// Makes an edit to a document, and imports it. The first edit writes it.
    Import(usize, Edit),
    Confirm(Index, Option<usize>, &'static str),
    Retract(Index),
    Merge(Index, Index),
    Close(Index),
    ReimportExport,
    Sync,
    Disconnect,
    /// Renames an action, with or without keeping its name as an alias.
    Rename(usize, bool),
}

#[derive(Debug, Clone)]
pub enum Edit {
    Add(usize, &'static str),
    Rewrite(Index, usize, &'static str),
    Delete(Index),
    Move(Place),
}

/// With the host that takes each.
pub fn any() -> impl Strategy<Value = Vec<(usize, Step)>> {
    let index = proptest::prelude::any::<Index>;
    let place = || (0..PROBLEMS.len(), 0..SERVICES.len());
    let action = || 0..ACTIONS.len();
    let outcome =
        || prop::sample::select(&["failure", "harmful", "success", "success", "unknown"][..]);
    let edit = prop_oneof![
        3 => (action(), outcome()).prop_map(|(action, outcome)| Edit::Add(action, outcome)),
        2 => (index(), action(), outcome()).prop_map(|(at, action, outcome)| Edit::Rewrite(at, action, outcome)),
        1 => index().prop_map(Edit::Delete),
        2 => place().prop_map(Edit::Move),
    ];
    let step = prop_oneof![
        4 => (place(), action(), outcome()).prop_map(|(place, action, outcome)| Step::Record(place, action, outcome)),
        8 => (0..DOCUMENTS, edit).prop_map(|(document, edit)| Step::Import(document, edit)),
        4 => (index(), prop::option::of(action()), outcome()).prop_map(|(at, action, outcome)| Step::Confirm(at, action, outcome)),
        1 => index().prop_map(Step::Retract),
        2 => (index(), index()).prop_map(|(from, into)| Step::Merge(from, into)),
        1 => index().prop_map(Step::Close),
        1 => Just(Step::ReimportExport),
        2 => Just(Step::Sync),
        2 => Just(Step::Disconnect),
        1 => (action(), proptest::bool::ANY).prop_map(|(action, has_alias)| Step::Rename(action, has_alias)),
    ];
    prop::collection::vec((0..2_usize, step), 24)
}
