//! What an exchange with the team has to do, worked out without I/O.
//!
//! A mirror keeps two places in the team's log. It holds every entry up to its cursor. Up to its
//! checkpoint, which may be far ahead, it holds the urgent ones: each `forget`, and a sample of
//! any newer format. So whenever the checkpoint moves past unread entries, those are fetched first.

use std::cmp::Ordering;

use jiff::Timestamp;

use crate::store::{
    local::{Bookmark, Checkpoint},
    team::{log::Head, schema::MIGRATIONS},
};

/// How many entries or texts one step carries while someone waits: a slow link has to manage it
/// within the timeout.
pub const SMALL_BATCH: usize = 100;
const LARGE_BATCH: usize = 500;
/// A brief contact tries to catch up if that takes no more entries than this. Further behind, it
/// takes one batch, and the search fetches what else it needs.
const NEAR: i64 = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Someone is waiting for an answer.
    Brief,
    /// Everything, however long that takes.
    Full,
}

impl Depth {
    pub(in crate::store) fn batch(self) -> usize {
        if self == Self::Full { LARGE_BATCH } else { SMALL_BATCH }
    }
}

/// Why nothing may be exchanged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mismatch {
    NewerSchema,
    OlderSchema,
    /// A tunnel's port can lead to another team today, which must not receive this one's memory.
    OtherTeam,
}

#[derive(Debug, PartialEq)]
pub struct Plan {
    /// The server has lost writes, as after a restore, so everything is exchanged again.
    pub starts_over: bool,
    /// The urgent entries after this number are fetched first.
    pub urgent_after: Option<i64>,
    pub bookmark: Bookmark,
}

pub fn plan(
    head: Head,
    known: &Bookmark,
    depth: Depth,
    now: Option<Timestamp>,
) -> Result<Plan, Mismatch> {
    match head.schema.cmp(&(MIGRATIONS.len() as i32)) {
        Ordering::Greater => return Err(Mismatch::NewerSchema),
        Ordering::Less => return Err(Mismatch::OlderSchema),
        _ if !known.team.is_empty() && known.team != head.team => return Err(Mismatch::OtherTeam),
        _ => {}
    }
    let (cursor, checked) =
        if head.is_continuous { (known.cursor, known.checkpoint.sequence) } else { (0, 0) };
    let may_be_cut_short = head.latest.sequence - cursor > depth.batch() as i64;
    Ok(Plan {
        starts_over: !head.is_continuous,
        urgent_after: may_be_cut_short.then_some(checked),
        bookmark: Bookmark { team: head.team, cursor, checkpoint: head.latest, contacted_at: now },
    })
}

/// Where each step of a pull ends.
pub fn pull_steps(bookmark: &Bookmark, depth: Depth) -> Vec<i64> {
    let (cursor, end) = (bookmark.cursor, bookmark.checkpoint.sequence);
    let most = if depth == Depth::Brief && end - cursor > NEAR { 1 } else { usize::MAX };
    let starts = (cursor..end).step_by(depth.batch());
    starts.map(|start| end.min(start + depth.batch() as i64)).take(most).collect()
}

/// Moves the bookmark over a push that took the log from `previous` to `latest`. If someone else
/// wrote before it, returns the number after which the urgent entries have to be fetched.
pub fn advance_past_push(
    bookmark: &mut Bookmark,
    previous: i64,
    latest: Checkpoint,
) -> Option<i64> {
    if previous == bookmark.cursor {
        bookmark.cursor = latest.sequence;
    }
    let checked = std::mem::replace(&mut bookmark.checkpoint, latest).sequence;
    (previous != checked).then_some(checked)
}

/// The first of `items`, up to the one that reaches `most` bytes.
pub fn within<T>(items: Vec<T>, most: usize, size: impl Fn(&T) -> usize) -> Vec<T> {
    let mut total = 0;
    let has_room = |item: &T| {
        let before = total;
        total += size(item);
        before < most
    };
    items.into_iter().take_while(has_room).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(sequence: i64) -> Checkpoint {
        Checkpoint { sequence, token: sequence.to_string() }
    }

    fn mirror(cursor: i64, checked: i64) -> Bookmark {
        Bookmark { team: "ours".into(), cursor, checkpoint: at(checked), contacted_at: None }
    }

    fn server(latest: i64) -> Head {
        Head {
            team: "ours".into(),
            schema: MIGRATIONS.len() as i32,
            latest: at(latest),
            is_continuous: true,
        }
    }

    fn brief(head: Head, known: &Bookmark) -> Result<Plan, Mismatch> {
        plan(head, known, Depth::Brief, None)
    }

    #[test]
    fn another_team_or_schema_gets_nothing() {
        let (known, schema) = (mirror(5, 5), server(0).schema);
        assert_eq!(
            brief(Head { team: "theirs".into(), ..server(9) }, &known),
            Err(Mismatch::OtherTeam)
        );
        assert_eq!(
            brief(Head { schema: schema + 1, ..server(9) }, &known),
            Err(Mismatch::NewerSchema)
        );
        assert_eq!(
            brief(Head { schema: schema - 1, ..server(9) }, &known),
            Err(Mismatch::OlderSchema)
        );
        assert_eq!(brief(server(9), &Bookmark::default()).unwrap().bookmark, mirror(0, 9));
    }

    #[test]
    fn urgent_entries_come_first_when_one_step_cannot_catch_up() {
        assert_eq!(brief(server(110), &mirror(10, 40)).unwrap().urgent_after, None);
        assert_eq!(brief(server(111), &mirror(10, 40)).unwrap().urgent_after, Some(40));
    }

    #[test]
    fn a_restored_server_is_read_from_its_start() {
        let planned = brief(Head { is_continuous: false, ..server(300) }, &mirror(900, 900));
        assert_eq!(
            planned,
            Ok(Plan { starts_over: true, urgent_after: Some(0), bookmark: mirror(0, 300) })
        );
    }

    #[test]
    fn a_brief_pull_from_far_behind_takes_one_step() {
        assert_eq!(pull_steps(&mirror(7, 7), Depth::Brief), [0; 0]);
        assert_eq!(pull_steps(&mirror(10, 250), Depth::Brief), [110, 210, 250]);
        assert_eq!(pull_steps(&mirror(0, 2001), Depth::Brief), [100]);
        assert_eq!(pull_steps(&mirror(0, 2001), Depth::Full), [500, 1000, 1500, 2000, 2001]);
    }

    #[test]
    fn a_push_moves_the_cursor_only_over_its_own_entries() {
        for (mut bookmark, previous, after, urgent_after) in [
            (mirror(10, 10), 10, mirror(20, 20), None),
            (mirror(10, 10), 12, mirror(10, 20), Some(10)),
            (mirror(4, 10), 10, mirror(4, 20), None),
        ] {
            assert_eq!(advance_past_push(&mut bookmark, previous, at(20)), urgent_after);
            assert_eq!(bookmark, after);
        }
    }

    #[test]
    fn a_step_carries_at_least_one_item_however_large() {
        assert_eq!(within(vec![9, 1], 5, |size| *size), [9]);
        assert_eq!(within(vec![2, 2, 2, 2], 5, |size| *size), [2, 2, 2]);
    }
}
