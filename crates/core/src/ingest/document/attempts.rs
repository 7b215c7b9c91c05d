//! The attempts that a document lists in a table.

use jiff::Timestamp;

use super::{
    blocks::Shape,
    sections::{Passage, Role},
};
use crate::{
    domain::{Attempt, Basis, MOST_STEPS, Step, THEN},
    ingest::{
        DateOrder, limits, parse_time,
        record::{Field, Meaning, Names, outcome_of},
    },
    lexicon::{remedies, text},
    reading,
};

/// As the draft of a postmortem names it.
const STEPS_COLUMN: &str = "steps in order";

/// What places a table's times.
#[derive(Default, Clone, Copy)]
pub struct Calendar {
    pub start: Option<Timestamp>,
    pub order: Option<DateOrder>,
}

pub fn from_tables(passages: &[Passage], calendar: Calendar) -> Vec<Attempt> {
    let (mut columns, mut steps_column) = (Vec::<Option<Field>>::new(), None);
    let mut attempts = Vec::new();
    for passage in passages.iter().filter(|passage| passage.role != Role::FollowUp) {
        let Shape::Row { cells, is_header } = &passage.block.shape else { continue };
        if *is_header {
            columns = cells.iter().map(|name| field_named(name)).collect();
            steps_column = cells.iter().position(|name| name.eq_ignore_ascii_case(STEPS_COLUMN));
            continue;
        }
        let cell = |field| {
            let column = columns.iter().position(|column| *column == Some(field))?;
            cells.get(column).map(String::as_str)
        };
        let Some((action, result)) = cell(Field::Action).zip(cell(Field::Outcome)) else {
            continue;
        };
        if text::is_blank(action) || attempts.len() == limits::ATTEMPTS {
            continue;
        }
        let time = cell(Field::At).or(cell(Field::StartedAt));
        attempts.push(Attempt {
            action: action.to_owned(),
            kind: cell(Field::Kind)
                .and_then(|k| k.parse().ok())
                .unwrap_or_else(|| remedies::kind_of(action)),
            outcome: outcome_of(result).unwrap_or_else(|_| reading::outcome_in(result)),
            basis: Basis::Prose,
            at: time.and_then(|time| calendar.moment(time)),
            note: cell(Field::Note).unwrap_or_default().to_owned(),
            quote: reading::quote(&passage.block.text).to_owned(),
            steps: steps_column.and_then(|at| steps_in(cells.get(at)?)).unwrap_or_default(),
            ..Attempt::default()
        });
    }
    attempts
}

fn steps_in(cell: &str) -> Option<Vec<Step>> {
    let actions = cell.split(THEN).map(str::trim).filter(|action| !action.is_empty());
    let steps: Vec<_> =
        actions.map(|action| Step { action: action.into(), ..Step::default() }).collect();
    (2..=MOST_STEPS).contains(&steps.len()).then_some(steps)
}

fn field_named(name: &str) -> Option<Field> {
    match Names::default().meaning(name)? {
        Meaning::Field(field, _) => Some(field),
        Meaning::EnvironmentKey(_) => None,
    }
}

impl Calendar {
    fn moment(self, time: &str) -> Option<Timestamp> {
        parse_time(time, self.order).ok().or_else(|| {
            parse_time(&format!("{} {time}", self.start?.strftime("%Y-%m-%d")), None).ok()
        })
    }
}
