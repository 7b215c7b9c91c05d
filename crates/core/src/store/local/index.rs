//! Keeping the derived tables in step with the log.

use std::collections::BTreeSet;

use sqlx::SqliteConnection;

use super::{
    former,
    incidents::{self, Known},
    json, words,
};
use crate::{domain::Key, store::derived::Derived};

/// What one write has done to the log.
#[derive(Default)]
pub(super) struct Change<'a> {
    /// Entries to index, by position.
    pub new: Vec<(i64, &'a Derived)>,
    /// The positions of the entries that were deleted.
    pub dead: Vec<i64>,
    /// The incidents that may be other than they were.
    pub touched: BTreeSet<Key>,
}

pub(super) async fn update(
    db: &mut SqliteConnection,
    Change { mut new, dead, touched }: Change<'_>,
    known: Known,
) -> sqlx::Result<()> {
    new.retain(|(position, _)| !dead.contains(position));
    let marks = new
        .iter()
        .flat_map(|(position, derived)| derived.marks.iter().map(move |mark| [mark, position]));
    let insert =
        "INSERT OR IGNORE INTO entry_marks SELECT value ->> 0, value ->> 1 FROM json_each(?)";
    sqlx::query(insert).bind(json(marks)).execute(&mut *db).await?;
    if !dead.is_empty() {
        let delete = "DELETE FROM entry_marks WHERE position IN (SELECT value FROM json_each(?))";
        sqlx::query(delete).bind(json(&dead)).execute(&mut *db).await?;
        former::remove(db, &dead).await?;
    }
    let superseded = incidents::refresh(db, touched, &dead, known).await?;
    new.retain(|(position, _)| !superseded.contains(position));
    words::replace(db, &[dead, superseded].concat(), &new).await
}
