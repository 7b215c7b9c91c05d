//! What the columns of a table and the keys of a JSON record mean.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    sync::LazyLock,
};

use super::spellings::{ADDED, COMMENTS, CUSTOM_FIELD, PREFERRED, SPELLINGS};
use crate::{
    domain::words,
    error::{Error, Result},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Id,
    Title,
    /// The title where there is none, else the symptoms.
    Summary,
    Symptoms,
    Service,
    Source,
    StartedAt,
    EndedAt,
    Cause,
    Alert,
    Details,
    Resolution,
    Environment,
    Action,
    Outcome,
    Kind,
    At,
    Author,
    Note,
    Confirmed,
}

impl Field {
    /// It says what the problem was.
    pub fn tells_the_problem(self) -> bool {
        matches!(self, Self::Title | Self::Summary | Self::Symptoms | Self::Alert)
    }

    /// It describes one attempt, and not the incident.
    pub fn is_of_an_attempt(self) -> bool {
        use Field::*;
        matches!(self, Action | Outcome | Kind | At | Author | Note | Confirmed)
    }
}

/// The ranks of [`SPELLINGS`]. A column that `--map` names has rank 0.
const USUAL_RANKS: Range<usize> = 100..1000;

static KNOWN: LazyLock<HashMap<String, Meaning>> = LazyLock::new(|| {
    let tables = [(&SPELLINGS[..], USUAL_RANKS.start), (&PREFERRED, 1), (&ADDED, USUAL_RANKS.end)];
    let mut known = HashMap::new();
    for (table, first_rank) in tables {
        for (row, (field, names)) in table.iter().enumerate() {
            // A field may have several rows in one table, the best first.
            let above = table.iter().take(row).filter(|(other, _)| other == field).count();
            for (name, rank) in names.split(", ").zip(first_rank + above * 100..) {
                known.entry(plain(name)).or_insert(Meaning::Field(*field, rank));
            }
        }
    }
    known
});

/// A list of names that is looked up by their [`plain`] form.
pub struct NameSet(HashSet<String>);

impl NameSet {
    pub fn of(list: &str) -> Self {
        Self(list.split(", ").map(plain).collect())
    }

    pub fn has(&self, plain_name: &str) -> bool {
        self.0.contains(plain_name)
    }
}

/// Declares [`NameSet`]s that are built on first use.
macro_rules! name_sets {
    ($($(#[$doc:meta])* $name:ident = $list:expr;)+) => {$(
        $(#[$doc])*
        static $name: std::sync::LazyLock<$crate::ingest::record::names::NameSet> =
            std::sync::LazyLock::new(|| $crate::ingest::record::names::NameSet::of($list));
    )+};
}
pub(super) use name_sets;

name_sets! {
    COMMENT_NAMES = COMMENTS;
    CUSTOM_FIELD_NAMES = CUSTOM_FIELD;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meaning {
    /// Of two columns for one field, the lower rank wins.
    Field(Field, usize),
    EnvironmentKey(String),
}

impl Meaning {
    pub fn field(&self) -> Option<Field> {
        match self {
            Self::Field(field, _) => Some(*field),
            Self::EnvironmentKey(_) => None,
        }
    }

    /// Above the usual names of its field, and below those of `--map`.
    pub fn preferred(self) -> Self {
        match self {
            Self::Field(field, rank) if USUAL_RANKS.contains(&rank) => {
                Self::Field(field, rank - USUAL_RANKS.start / 2)
            }
            other => other,
        }
    }
}

/// The built-in names, and those given with `--map`.
#[derive(Default)]
pub struct Names {
    mapped: Vec<(String, Meaning)>,
}

impl Names {
    pub fn new(map: &[(String, String)]) -> Result<Self> {
        let meaning = |field: &str| match known(field) {
            Some(Meaning::Field(field, _)) => Ok(Meaning::Field(field, 0)),
            Some(other) => Ok(other),
            None => {
                let own = SPELLINGS.map(|(_, names)| names.split(", ").next().unwrap_or_default());
                Err(Error::usage(format!("unknown field {field:?} in --map"))
                    .hint(format!("write FIELD=COLUMN with one of {} or env.KEY", own.join(", "))))
            }
        };
        let mapped = map.iter().map(|(field, column)| Ok((column.clone(), meaning(field)?)));
        Ok(Self { mapped: mapped.collect::<Result<_>>()? })
    }

    pub fn meaning(&self, name: &str) -> Option<Meaning> {
        self.former_meaning(name).or_else(|| known(name)).or_else(|| decorated(name))
    }

    /// What release 0.1 took the name for.
    pub fn former_meaning(&self, name: &str) -> Option<Meaning> {
        let mapped = self.mapped.iter().find(|(column, _)| plain(column) == plain(name));
        let is_usual = |meaning: &Meaning| match meaning {
            Meaning::Field(_, rank) => USUAL_RANKS.contains(rank),
            Meaning::EnvironmentKey(_) => true,
        };
        mapped.map(|(_, meaning)| meaning.clone()).or_else(|| known_among(name, is_usual))
    }

    pub fn mapped_columns(&self) -> impl Iterator<Item = &str> {
        self.mapped.iter().map(|(column, _)| column.as_str())
    }
}

fn known(name: &str) -> Option<Meaning> {
    known_among(name, |_| true)
}

fn known_among(name: &str, counts: impl Fn(&Meaning) -> bool) -> Option<Meaning> {
    let look_up = |name| KNOWN.get(&plain(name)).filter(|meaning| counts(meaning)).cloned();
    let name = name.trim();
    if let Some((prefix, key)) = name.split_once(['.', ':', '_'])
        && matches!(plain(prefix).as_str(), "env" | "environment")
        && !key.trim().is_empty()
    {
        // A header in capitals says nothing about the case of the key.
        let key = if prefix.starts_with('E') { key.to_lowercase() } else { key.to_owned() };
        return Some(Meaning::EnvironmentKey(key.trim().to_owned()));
    }
    look_up(name).or_else(|| {
        // `Created (UTC)`, and Jira's `Custom field (Root cause)`.
        let (outside, inside) = name.split_once(BRACKETS)?;
        look_up(if plain(outside) == "customfield" { inside } else { outside })
    })
}

const BRACKETS: [char; 3] = ['(', '[', '（'];

/// A custom field of Jira in another language, or ServiceNow's `u_root_cause` and `inc_number`.
fn decorated(name: &str) -> Option<Meaning> {
    let custom = name.split_once(BRACKETS).filter(|(kind, _)| CUSTOM_FIELD_NAMES.has(&plain(kind)));
    let custom = custom.map(|(_, inner)| inner).or_else(|| name.strip_prefix("u_"));
    let meaning = match custom {
        Some(inner) => known(inner).filter(|meaning| meaning.field() != Some(Field::Id)),
        None => known(name.strip_prefix("inc_")?),
    };
    match meaning? {
        Meaning::Field(field, _) if field.is_of_an_attempt() => None,
        Meaning::Field(field, rank) => Some(Meaning::Field(field, rank + 2 * USUAL_RANKS.end)),
        key => Some(key),
    }
}

/// Such as `Work notes`, or `Additional comments (Customer visible)`.
pub fn is_comment(name: &str) -> bool {
    COMMENT_NAMES.has(&plain(name.split(BRACKETS).next().unwrap_or_default()))
}

/// A name without case, accents, spaces or punctuation.
pub fn plain(name: &str) -> String {
    let mut folded = words::fold(name);
    folded.retain(char::is_alphanumeric);
    folded
}
