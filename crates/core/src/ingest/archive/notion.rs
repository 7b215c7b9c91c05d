//! Notion exports a database up to three times: a view, all its rows, and a page for each row.

use std::{
    collections::{HashMap, HashSet},
    io::Read,
};

use super::Entry;
use crate::{
    domain::{Basis, Incident, words},
    ingest::spool::Spool,
    lexicon::text::patterns,
    sorting::Sorting,
};

patterns! {
    TABLE = r"^(?<name>.+)(?<id> [0-9a-f]{32})(?:_all)?\.csv$";
    PAGE = r"^(?<folder>.+)/[^/]* [0-9a-f]{32}\.(?:md|html)$";
}

/// A title and a block of properties are never longer.
const BARE_PAGE_BYTES: u64 = 64 * 1024;

pub struct Databases {
    /// For each folder that may hold a database's pages, the database's table.
    tables: HashMap<String, String>,
    /// The tables and titles of the pages that were imported.
    told: HashSet<(String, String)>,
}

impl Databases {
    /// Drops each view whose whole table is there, and puts the tables after their pages.
    pub fn among(entries: &mut Vec<Entry>) -> Self {
        let whole = entries.iter().filter(|entry| TABLE.is_match(&entry.name));
        let views: HashSet<_> = whole
            .filter_map(|e| Some(format!("{}.csv", e.name.strip_suffix("_all.csv")?)))
            .collect();
        entries.retain(|entry| !views.contains(&entry.name));
        entries.order_by_key(|entry| TABLE.is_match(&entry.name));
        let mut tables = HashMap::new();
        for table in entries.iter().filter_map(|entry| TABLE.captures(&entry.name)) {
            let (path, [name, id]) = table.extract();
            tables.insert(name.to_owned(), path.to_owned());
            tables.insert(format!("{name}{id}"), path.to_owned());
        }
        Self { tables, told: HashSet::new() }
    }

    /// A page with nothing below its properties says what its row says, and less clearly.
    pub fn is_bare_row(&self, path: &str, content: &Spool) -> bool {
        if !path.ends_with(".md") || self.table_of(path).is_none() {
            return false;
        }
        let mut page = String::new();
        let is_read =
            content.size() < BARE_PAGE_BYTES && content.clone().read_to_string(&mut page).is_ok();
        let mut blocks = page.split("\n\n").filter(|block| !block.trim().is_empty()).skip(1);
        let is_properties = |block: &str| block.lines().next().is_some_and(|l| l.contains(": "));
        is_read && blocks.next().is_none_or(is_properties) && blocks.next().is_none()
    }

    /// Whether this is a row whose page was imported. A row with actions of its own adds to that.
    pub fn is_told(&mut self, path: &str, incident: &Incident) -> bool {
        let title = words::fold(incident.headline());
        if let Some(table) = self.table_of(path) {
            self.told.insert((table.clone(), title));
            return false;
        }
        incident.attempts.iter().all(|attempt| attempt.basis == Basis::Prose)
            && self.told.contains(&(path.to_owned(), title))
    }

    fn table_of(&self, page: &str) -> Option<&String> {
        self.tables.get(PAGE.captures(page)?.name("folder")?.as_str())
    }
}
