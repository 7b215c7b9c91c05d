//! Reads each sheet of a workbook as a table, as a filled-in form, or not at all.

use std::{io::Read, ops::ControlFlow};

use super::{Converted, child, workbook::Sheet};
use crate::{
    domain::{digest, words},
    error::Result,
    ingest::{
        Context, Input, Item, Reading, Sink, SourcedSink,
        decode::{self, Content},
        document,
        input::Member,
        limits,
        markup::{Writer, escape},
        spool::Spool,
        table::{self, Layout},
    },
    lexicon::text::patterns,
};

patterns! {
    /// These have a column of descriptions or names too.
    BESIDE_THE_LOG = r"^\W*(?:action items?|follow.?ups?|to.?dos?|tasks|look.?ups?|lists?|drop.?downs?
        |read ?me|instructions|legend|glossary|contacts|people|teams?|users|services|on.?call
        |severit(?:y|ies)|template|pivot.*|stat(?:istic)?s|dashboard)\W*$";
    TIMELINE = r"time ?line|chronolog|^events$|(?:actions|steps) taken";
}

/// How far down a form's labels are looked for.
const FORM_ROWS: usize = 20;

enum Shape {
    Table,
    Form,
    /// Columns, but none that is known to hold symptoms.
    Unknown,
    Skipped(&'static str),
}

pub fn read_workbook(
    mut file: Spool,
    input: &Input,
    reading: &Reading,
    sink: SourcedSink,
) -> Result<ControlFlow<()>> {
    if file.size() > limits::FILE_BYTES as u64 {
        let error = limits::too_large("the workbook", limits::FILE_BYTES);
        return Err(error.hint("save each sheet as CSV, which may be of any length"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| decode::cannot_read(&error))?;
    let mut sheets = child::WORKBOOK.run(bytes)?;
    sheets.retain(|sheet| sheet.is_hidden || !sheet.csv.is_empty());
    if sheets.is_empty() {
        return Ok(sink(input, Item::skipped_file("empty")));
    }
    let is_alone = sheets.iter().filter(|sheet| !sheet.is_hidden).count() == 1;
    let mut judged = Vec::new();
    for mut sheet in sheets {
        let member = member(input, &mut sheet);
        let shape = match sheet.is_hidden {
            true => Shape::Skipped("a hidden sheet; unhide it to import it"),
            false if !is_alone && BESIDE_THE_LOG.is_match(&sheet.name) => {
                Shape::Skipped("by its name, a sheet of no incidents; rename it to import it")
            }
            false => shape_of(&reading.context(&member)?)?,
        };
        judged.push((sheet, member, shape));
    }
    let forms = judged.iter().filter(|(.., shape)| matches!(shape, Shape::Form)).count();
    let is_timeline = |(sheet, _, shape): &mut (Sheet, Input, Shape)| {
        forms == 1
            && matches!(shape, Shape::Table | Shape::Unknown)
            && TIMELINE.is_match(&sheet.name)
    };
    let timelines: Vec<_> = judged.extract_if(.., is_timeline).map(|(_, input, _)| input).collect();
    let has_incidents =
        judged.iter().any(|(.., shape)| matches!(shape, Shape::Table | Shape::Form));
    for (sheet, member, shape) in judged {
        let shape = match shape {
            Shape::Unknown if has_incidents => Shape::Skipped(NO_COLUMN),
            shape => shape,
        };
        let context = reading.context(&member)?;
        let sink: Sink = &mut |item| sink(&member, item);
        if read_sheet(&sheet, &shape, &timelines, &context, sink)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(ControlFlow::Continue(()))
}

const NO_COLUMN: &str = "no column of symptoms or titles; name one with --map symptoms=COLUMN";

fn member(book: &Input, sheet: &mut Sheet) -> Input {
    // The name keeps row 1 of this sheet apart from row 1 of any other, even from a pipe.
    let book_name = book.file_name().filter(|_| book.can_be_read_twice());
    let book_name = book_name.unwrap_or_else(|| digest(&[&sheet.csv]));
    let source = match book.source() {
        "" => String::new(),
        source => format!("{source}[{}]", sheet.name),
    };
    Input::from(Member {
        shown: format!("{book}[{}]", sheet.name),
        source,
        file_name: format!("{book_name}[{}].csv", sheet.name),
        content: std::mem::take(&mut sheet.csv).into_bytes().into(),
    })
}

fn shape_of(context: &Context) -> Result<Shape> {
    let Content::Text(stream) = decode::open(context.input)? else {
        return Ok(Shape::Skipped(decode::BINARY));
    };
    let is_known = |cell: &&String| context.names.meaning(cell).is_some();
    let top: Vec<_> = rows_in(stream.head.as_bytes()).take(FORM_ROWS).collect();
    let is_label = |cell: &&String| is_known(cell) || document::is_label(cell);
    let labels = top.iter().filter_map(|row| row.first()).filter(is_label).count();
    let has_header = top.iter().any(|row| row.iter().filter(is_known).count() >= 3);
    Ok(match Layout::find(&stream.head, context) {
        _ if labels >= 3 && !has_header => Shape::Form,
        Some(layout) if layout.has_problem_column() => Shape::Table,
        _ => Shape::Unknown,
    })
}

fn read_sheet(
    sheet: &Sheet,
    shape: &Shape,
    timelines: &[Input],
    context: &Context,
    sink: Sink,
) -> Result<ControlFlow<()>> {
    if let Shape::Skipped(reason) = shape {
        return Ok(sink(Item::skipped_file(reason)));
    }
    if sheet.uncomputed > 0 {
        let count = words::count(sheet.uncomputed, "formula");
        let message = format!("no result is saved for {count}; open it in Excel and save it again");
        if sink(Item::Warning { line: None, message }).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    let Content::Text(stream) = decode::open(context.input)? else {
        return Ok(sink(Item::skipped_file(decode::BINARY)));
    };
    let row_at = |line| {
        let above = sheet.rows.partition_point(|(first, _)| *first <= line);
        sheet.rows.get(above.checked_sub(1)?).map(|(_, row)| *row)
    };
    Ok(match (shape, Layout::find(&stream.head, context)) {
        (Shape::Form, _) => form(stream.bytes, timelines)?.read(context, sink),
        (_, Some(layout)) => {
            table::read(stream, &layout, context, &mut |item| sink(item.renumbered(row_at)))
        }
        (_, None) => sink(Item::skipped_file(NO_COLUMN)),
    })
}

/// One incident, with its labels down the first column, and the sheets of its timeline.
fn form(csv: impl Read, timelines: &[Input]) -> Result<Converted> {
    let mut writer = Writer::default();
    let filled = |row: Vec<String>| -> Vec<String> {
        row.iter().filter(|cell| !cell.is_empty()).map(|cell| escape(cell)).collect()
    };
    let mut rows = rows_in(csv).map(filled).peekable();
    while let Some(row) = rows.next().filter(|_| writer.size() <= limits::DOCUMENT_BYTES) {
        match row.as_slice() {
            [alone] => writer.paragraph(alone),
            [label, value] => {
                writer.paragraph(&format!("{}: {value}", label.trim_end_matches(':')))
            }
            _ => {
                let below = std::iter::from_fn(|| rows.next_if(|row| row.len() > 2));
                writer.table(&std::iter::once(row).chain(below).collect::<Vec<_>>());
            }
        }
    }
    for timeline in timelines {
        let Content::Text(stream) = decode::open(timeline)? else { continue };
        let escaped = |row: Vec<String>| row.iter().map(|cell| escape(cell)).collect();
        writer.heading(2, "Timeline");
        writer.table(&rows_in(stream.bytes).map(escaped).collect::<Vec<_>>());
    }
    Ok(Converted { markdown: writer.finish(), ..Converted::default() })
}

fn rows_in(csv: impl Read) -> impl Iterator<Item = Vec<String>> {
    let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(csv);
    let cells = |row: csv::StringRecord| row.iter().map(|cell| cell.trim().to_owned()).collect();
    reader.into_records().map_while(Result::ok).map(cells)
}
