//! CSV and TSV. Rows that share an id are one incident.

mod groups;
mod layout;
mod rows;

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    io::BufRead,
    ops::ControlFlow::{self, Continue},
};

use groups::{Groups, Row};
pub use layout::Layout;
use rows::Rows;

use super::{
    Context, Item, Omission, Sink,
    decode::{self, Content, Stream},
    limits,
    record::{
        Field, Former, Leftovers, Record, Setting, paging, plain, reason_by_names, require_symptoms,
    },
    time::OrderClues,
};
use crate::{
    error::{Error, Result},
    lexicon::text,
};

pub fn read(stream: Stream, layout: &Layout, context: &Context, sink: Sink) -> ControlFlow<()> {
    if let Some(reason) = reason_by_names(&layout.names(), &context.names) {
        return sink(Item::skipped_file(&reason));
    }
    if let Err(error) = check_header(layout, context) {
        return sink(Item::failed_file(error));
    }
    let has = |field| layout.columns(field).next().is_some();
    if has(Field::Action) != has(Field::Outcome) && !layout.has_slots() {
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
    let mut leftovers = Leftovers::default();
    let count =
        read_rows(Rows::new(stream.bytes, layout), layout, &survey, setting, &mut leftovers, sink)?;
    if let Some(sign) = layout.system.and_then(|system| paging::sign_of_limit(system, count)) {
        sink(Item::Omitted(Omission::Pages(sign)))?;
    }
    leftovers.report(sink)
}

/// Returns how many rows there were.
fn read_rows(
    mut rows: Rows<impl BufRead>,
    layout: &Layout,
    survey: &Survey,
    setting: Setting,
    leftovers: &mut Leftovers,
    sink: Sink,
) -> ControlFlow<(), usize> {
    let (mut groups, mut count) = (Groups::default(), 0);
    let last_word = loop {
        match rows.advance() {
            Ok(true) => count += 1,
            Ok(false) => break (count == 0).then(|| Item::skipped_file("a header with no rows")),
            Err(error) => break Some(Item::Failed { line: Some(rows.line()), error }),
        }
        let (line, id) = (rows.line(), row_id(&rows, layout));
        leftovers.line = line;
        match take_row(&rows, &id, setting, &mut groups, leftovers) {
            Ok(None) => {}
            Ok(Some(item)) => sink(item)?,
            Err(error) => sink(Item::Failed { line: Some(line), error })?,
        }
        // On a row with another id, the incident above is complete unless more of it is to come.
        if !id.is_empty() && id != groups.latest {
            let above = std::mem::replace(&mut groups.latest, id);
            if !survey.may_come_again(&above, line) {
                groups.release(&above, sink)?;
            }
        }
        if groups.bytes > limits::HELD_BYTES {
            let error = limits::too_large("the text of unfinished incidents", limits::HELD_BYTES)
                .hint("import it from a file that is sorted by id");
            break Some(Item::Failed { line: Some(line), error });
        }
    };
    groups.finish(sink)?;
    last_word.into_iter().try_for_each(sink)?;
    Continue(count)
}

/// `None` if the row waits for others with its id.
fn take_row(
    rows: &Rows<impl BufRead>,
    id: &str,
    setting: Setting,
    groups: &mut Groups,
    leftovers: &mut Leftovers,
) -> Result<Option<Item>> {
    let line = rows.line();
    let read = (!rows.is_footer()).then(|| rows.record(setting, leftovers)).transpose()?;
    let says_something = |(record, former): &(Record, Former)| {
        record.describes_a_problem()
            || record.has_attempts()
            || !id.is_empty()
            || !record.is_empty() && !former.is_empty()
    };
    let Some((record, former)) = read.filter(says_something) else {
        return Ok(Some(Item::Skipped { line: Some(line), reason: "not an incident".to_owned() }));
    };
    let (describes_a_problem, moment) =
        (record.describes_a_problem(), record.moment(setting.order));
    // A row with an action alone continues the row above, as merged cells are saved.
    let continues = id.is_empty() && !describes_a_problem && record.has_attempts();
    let id = if continues { groups.latest.clone() } else { id.to_owned() };
    let found = record.into_found_with(former, setting)?;
    if id.is_empty() {
        return Ok(Some(Item::read_at(line, require_symptoms(found))));
    }
    let row = Row { line, bytes: rows.size(), found, moment, describes_a_problem };
    groups.add(&id, row, leftovers).map(|()| None)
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
        let has_attempts = layout.columns(Field::Action).next().is_some() || layout.has_slots();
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
