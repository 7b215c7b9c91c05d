//! CSV and TSV. Rows that share an id are one incident.

mod layout;
mod rows;

use std::{
    collections::{BTreeMap, HashMap},
    hash::{BuildHasher, RandomState},
    io::BufRead,
    ops::ControlFlow::{self, Continue},
};

pub use layout::Layout;
use rows::Rows;

use super::{
    Context, Found, Item, Sink,
    decode::{self, Content, Stream},
    limits,
    record::{Field, Record, Setting, plain, require_symptoms},
    time::OrderClues,
};
use crate::{
    error::{Error, Result},
    lexicon::text,
};

pub fn read(stream: Stream, layout: &Layout, context: &Context, sink: Sink) -> ControlFlow<()> {
    if let Err(error) = check_header(layout, context) {
        return sink(Item::failed_file(error));
    }
    let has = |field| layout.columns(field).next().is_some();
    if has(Field::Action) != has(Field::Outcome) {
        let (missing, effect) = if has(Field::Action) {
            ("outcome", "every outcome is unknown")
        } else {
            ("action", "the outcomes are left out")
        };
        let message =
            format!("no {missing} column, so {effect}; name one with --map {missing}=COLUMN");
        sink(Item::Warning { line: None, message })?;
    }
    let survey = Survey::of_stream(&stream, layout, context);
    let order = context.date_order.or(survey.clues.order());
    let setting = Setting { context, order, system: layout.system };
    let mut groups = Groups::default();
    let mut rows = Rows::new(stream.bytes, layout);
    let mut is_empty = true;
    loop {
        match rows.advance() {
            Ok(true) => is_empty = false,
            Ok(false) if is_empty => return sink(Item::skipped_file("a header with no rows")),
            Ok(false) => return groups.finish(sink),
            Err(error) => {
                groups.finish(sink)?;
                return sink(Item::Failed { line: Some(rows.line()), error });
            }
        }
        let line = rows.line();
        let record = rows.record();
        if rows.is_footer() || record.as_ref().is_ok_and(Record::is_empty) {
            sink(Item::Skipped { line: Some(line), reason: "not an incident".to_owned() })?;
            continue;
        }
        let id = row_id(&rows, layout);
        match record.and_then(|record| groups.complete(record, &id, setting)) {
            Err(error) => sink(Item::Failed { line: Some(line), error })?,
            Ok(found) if found.incident.id.is_empty() => {
                sink(Item::read_at(line, require_symptoms(found)))?;
            }
            Ok(found) => {
                if let Err(error) = groups.add(line, rows.size(), found) {
                    sink(Item::Failed { line: Some(line), error })?;
                }
            }
        }
        groups.release_up_to(line, &id, &survey, sink)?;
        if groups.bytes > limits::HELD_BYTES {
            groups.finish(sink)?;
            let error = limits::too_large("the text of unfinished incidents", limits::HELD_BYTES)
                .hint("import it from a file that is sorted by id");
            return sink(Item::Failed { line: Some(line), error });
        }
    }
}

fn check_header(layout: &Layout, context: &Context) -> Result<()> {
    if layout.header.len() > limits::COLUMNS {
        return Err(Error::new(format!("more than {} columns", limits::COLUMNS))
            .hint("export fewer fields"));
    }
    let columns = layout.header.join(", ");
    let columns = text::clip(&columns, 300);
    let is_present = |wanted: &&str| layout.header.iter().any(|name| plain(name) == plain(wanted));
    if let Some(wanted) = context.names.mapped_columns().find(|wanted| !is_present(wanted)) {
        return Err(Error::new(format!("no column {wanted:?} among {columns}"))
            .hint("correct --map FIELD=COLUMN"));
    }
    if !layout.has_problem_column() {
        return Err(Error::new(format!("no column of symptoms or titles among {columns}"))
            .hint("name one with --map symptoms=COLUMN"));
    }
    Ok(())
}

fn row_id(rows: &Rows<impl BufRead>, layout: &Layout) -> String {
    let mut record = Record::default();
    for column in layout.columns(Field::Id) {
        if let Some(Some(meaning)) = layout.meanings.get(column) {
            record.add(meaning, &rows.cell(column));
        }
    }
    record.get(Field::Id).to_owned()
}

/// What a first pass learns: the order of dates, and where each id is last seen.
#[derive(Default)]
struct Survey {
    clues: OrderClues,
    hasher: RandomState,
    last_lines: HashMap<u64, usize>,
    /// The pass saw every row. Of a long pipe it sees only the start.
    is_complete: bool,
    has_attempts: bool,
}

impl Survey {
    fn of_stream(stream: &Stream, layout: &Layout, context: &Context) -> Self {
        if !stream.is_short
            && context.input.can_be_read_twice()
            && let Ok(Content::Text(again)) = decode::open(context.input)
        {
            return Self::of(again.bytes, layout, true);
        }
        Self::of(stream.head.as_bytes(), layout, stream.is_short)
    }

    fn of(bytes: impl BufRead, layout: &Layout, is_complete: bool) -> Self {
        let has_attempts = layout.columns(Field::Action).next().is_some();
        let mut survey = Self { is_complete, has_attempts, ..Self::default() };
        let dates = [Field::StartedAt, Field::EndedAt, Field::At];
        let dates: Vec<_> = dates.into_iter().flat_map(|field| layout.columns(field)).collect();
        let mut rows = Rows::new(bytes, layout);
        while rows.advance() == Ok(true) {
            dates.iter().for_each(|column| survey.clues.note(&rows.cell(*column)));
            let id = row_id(&rows, layout);
            if !id.is_empty() {
                survey.last_lines.insert(survey.hasher.hash_one(id.as_str()), rows.line());
            }
        }
        survey
    }

    fn may_come_again(&self, id: &str, line: usize) -> bool {
        if !self.is_complete {
            return self.has_attempts;
        }
        self.last_lines.get(&self.hasher.hash_one(id)).is_some_and(|last| *last > line)
    }
}

/// Incidents that wait for more rows.
#[derive(Default)]
struct Groups {
    waiting: BTreeMap<String, Group>,
    /// The id of the row above, which stays open in case the next row leaves its id blank.
    latest: String,
    bytes: usize,
}

struct Group {
    line: usize,
    bytes: usize,
    found: Found,
}

impl Groups {
    /// A row with an action alone continues the row above, as merged cells are saved.
    fn complete(&self, record: Record, id: &str, setting: Setting) -> Result<Found> {
        let continues =
            id.is_empty() && !record.describes_a_problem() && !record.get(Field::Action).is_empty();
        let mut found = record.into_found(setting)?;
        if continues {
            found.incident.id.clone_from(&self.latest);
        }
        Ok(found)
    }

    fn add(&mut self, line: usize, bytes: usize, found: Found) -> Result<()> {
        let Some(group) = self.waiting.get_mut(&found.incident.id) else {
            self.bytes += bytes;
            self.waiting.insert(found.incident.id.clone(), Group { line, bytes, found });
            return Ok(());
        };
        let (first, mut next) = (&mut group.found.incident, found.incident);
        if first.attempts.len() + next.attempts.len() > limits::ATTEMPTS {
            return Err(limits::too_many_attempts());
        }
        if first.environment.is_empty() {
            first.environment = next.environment;
        } else if !next.environment.is_empty() && next.environment != first.environment {
            for attempt in &mut next.attempts {
                attempt.environment = Some(next.environment.clone());
            }
        }
        first.attempts.append(&mut next.attempts);
        first.started_at = first.started_at.or(next.started_at);
        first.ended_at = first.ended_at.max(next.ended_at);
        if first.details.is_empty() {
            first.extras = next.extras;
        }
        // Its attempts come from several rows, and its story from one.
        first.extraction = None;
        for (kept, offered) in [
            (&mut first.title, next.title),
            (&mut first.symptoms, next.symptoms),
            (&mut first.service, next.service),
            (&mut first.cause, next.cause),
            (&mut first.alert, next.alert),
            (&mut first.details, next.details),
        ] {
            if kept.is_empty() {
                *kept = offered;
            }
        }
        group.bytes += bytes;
        self.bytes += bytes;
        Ok(())
    }

    /// On a row with another id, hands over the incident above unless more of it is to come.
    fn release_up_to(
        &mut self,
        line: usize,
        id: &str,
        survey: &Survey,
        sink: Sink,
    ) -> ControlFlow<()> {
        if id == self.latest || id.is_empty() {
            return Continue(());
        }
        let above = std::mem::replace(&mut self.latest, id.to_owned());
        if !survey.may_come_again(&above, line)
            && let Some(group) = self.waiting.remove(&above)
        {
            self.bytes -= group.bytes;
            return sink(Item::read_at(group.line, require_symptoms(group.found)));
        }
        Continue(())
    }

    fn finish(&mut self, sink: Sink) -> ControlFlow<()> {
        let mut groups: Vec<_> = std::mem::take(&mut self.waiting).into_values().collect();
        groups.sort_by_key(|group| group.line);
        groups.into_iter().try_for_each(|g| sink(Item::read_at(g.line, require_symptoms(g.found))))
    }
}
