//! The sheets of an XLSX workbook as CSV.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::Cursor,
};

use calamine::{DataRef, Dimensions, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Result},
    ingest::{decode, kind, limits},
    lexicon::text::patterns,
};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// Without empty rows and columns.
    pub csv: String,
    /// For each row, its first line in `csv` and its number in the sheet.
    pub rows: Vec<(usize, usize)>,
    /// Formulas that were saved without their result.
    pub uncomputed: usize,
}

type Book = Xlsx<Cursor<Vec<u8>>>;
/// Only the cells that hold something, by row and then by column.
type Cells = BTreeMap<u32, Vec<(u32, String)>>;

pub fn convert(bytes: Vec<u8>) -> Result<Vec<Sheet>> {
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut room = Room(limits::WORKBOOK_BYTES);
    let mut sheets = Vec::new();
    for listed in book.sheets_metadata().to_vec() {
        if listed.typ != SheetType::WorkSheet {
            continue;
        }
        let is_hidden = listed.visible != SheetVisible::Visible;
        let mut sheet = Sheet { name: listed.name, is_hidden, ..Sheet::default() };
        if !is_hidden {
            let mut cells = cells_of(&mut book, &mut sheet, &mut room)?;
            for range in book.merge_cells_by_sheet_name(&sheet.name).map_err(damaged)? {
                drop_divider(&mut cells, range);
                fill_down(&mut cells, range, &mut room)?;
            }
            write(cells, &mut sheet, &mut room)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Bytes left. A small file can repeat one long shared string a million times.
struct Room(usize);

impl Room {
    fn take(&mut self, bytes: usize) -> Result<()> {
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| {
            limits::too_large("the text of its cells", limits::WORKBOOK_BYTES)
                .hint("save each sheet as CSV, which may be of any length")
        })?;
        Ok(())
    }
}

/// Cell by cell: the library's ranges allocate the whole rectangle.
fn cells_of(book: &mut Book, sheet: &mut Sheet, room: &mut Room) -> Result<Cells> {
    let mut cells = Cells::new();
    let mut reader = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        sheet.uncomputed += usize::from(cell.formula.is_some() && cell.value == DataRef::Empty);
        let text = text_of(cell.value);
        if !text.trim().is_empty() {
            room.take(text.len())?;
            cells.entry(cell.pos.0).or_default().push((cell.pos.1, text));
        }
    }
    Ok(cells)
}

fn text_of(value: DataRef) -> String {
    match value {
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            decode::unix_lines(&text)
        }
        DataRef::SharedString(text) => decode::unix_lines(text),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(moment) => moment_of(&moment),
        DataRef::Error(_) | DataRef::Empty => String::new(),
    }
}

fn moment_of(moment: &ExcelDateTime) -> String {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let written = format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
    // A day's fraction is stored to few digits, so 10:05 may come back as 10:04:59.999.
    let rounding = jiff::SignedDuration::from_secs(i64::from(milli >= 500));
    match written.parse::<jiff::civil::DateTime>() {
        Ok(at) => at.saturating_add(rounding).strftime("%Y-%m-%d %H:%M:%S").to_string(),
        Err(_) => written,
    }
}

/// People divide a log with a row such as "March 2026", merged across the table.
fn drop_divider(cells: &mut Cells, range: Dimensions) {
    patterns! {
        PERIOD = r"^\W*(?:[^ ]+ )?(?:19|20)\d\d(?:[ -]\w+)?\W*$";
    }
    let row = cells.get(&range.start.0).map(Vec::as_slice);
    // The first row is the sheet's title.
    let is_below = cells.first_key_value().is_some_and(|(top, _)| *top < range.start.0);
    if is_below
        && range.end.1 > range.start.1
        && matches!(row, Some([(_, text)]) if PERIOD.is_match(text))
    {
        cells.remove(&range.start.0);
    }
}

/// A cell merged downwards speaks for each of its rows. One merged across stays in its column.
fn fill_down(cells: &mut Cells, range: Dimensions, room: &mut Room) -> Result<()> {
    let ((top, column), bottom) = (range.start, range.end.0);
    let first = cells.get(&top).and_then(|row| row.iter().find(|(at, _)| *at == column));
    let Some((_, text)) = first.filter(|_| bottom > top).cloned() else { return Ok(()) };
    for (_, row) in cells.range_mut(top + 1..=bottom) {
        room.take(text.len())?;
        row.push((column, text.clone()));
    }
    Ok(())
}

fn write(cells: Cells, sheet: &mut Sheet, room: &mut Room) -> Result<()> {
    let columns: BTreeSet<u32> = cells.values().flatten().map(|(column, _)| *column).collect();
    // Two quotes and a comma for each cell.
    room.take(cells.len().saturating_mul(columns.len()).saturating_mul(3))?;
    let mut csv =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(vec![]);
    let mut line = 1;
    for (number, row) in cells {
        let row: BTreeMap<_, _> = row.into_iter().collect();
        sheet.rows.push((line, number as usize + 1));
        line += 1 + row.values().map(|text| text.matches('\n').count()).sum::<usize>();
        let record = columns.iter().map(|column| row.get(column).map_or("", String::as_str));
        csv.write_record(record).map_err(damaged)?;
    }
    sheet.csv = String::from_utf8(csv.into_inner().map_err(damaged)?).map_err(damaged)?;
    Ok(())
}

fn damaged<E>(_: E) -> Error {
    Error::new("damaged: its sheets cannot be parsed").hint(kind::SAVE_AGAIN)
}
