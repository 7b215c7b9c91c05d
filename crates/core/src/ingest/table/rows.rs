//! The rows below a table's header, one at a time and in bounded memory.

use std::io::{self, BufRead, Read};

use super::layout::{self, Layout};
use crate::{
    error::{Error, Result},
    ingest::{
        decode, limits,
        record::{Cell, Former, Leftovers, Meaning, Record, Setting, gather, of_text},
    },
};

pub struct Rows<'a, R> {
    reader: csv::Reader<io::Take<UnixLines<R>>>,
    layout: &'a Layout,
    cells: csv::ByteRecord,
    to_skip: usize,
}

impl<'a, R: BufRead> Rows<'a, R> {
    pub fn new(bytes: R, layout: &'a Layout) -> Self {
        let text = UnixLines { bytes, last: b'\n', has_ended: false };
        let reader = layout::builder(layout.delimiter).from_reader(text.take(0));
        Self { reader, layout, cells: csv::ByteRecord::new(), to_skip: layout.header_row + 1 }
    }

    /// Moves to the next row that holds anything. After an error there are no more.
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            self.reader.get_mut().set_limit(limits::RECORD_BYTES as u64);
            let has_row = self
                .reader
                .read_byte_record(&mut self.cells)
                .map_err(|error| decode::cannot_read(&error.into()))?;
            if self.reader.get_ref().limit() == 0 {
                return Err(limits::too_large("the row", limits::RECORD_BYTES)
                    .hint("look for a quote that is never closed"));
            }
            // Every complete row ends at a line break, before the reader meets the end.
            if has_row && self.reader.get_ref().get_ref().has_ended {
                return Err(Error::new("a quote is never closed, so the rest was not read")
                    .hint("close it, or double a quote that is part of the text"));
            }
            if has_row && self.to_skip > 0 {
                self.to_skip -= 1;
            } else if !has_row || !self.is_blank() && !self.repeats_header() {
                return Ok(has_row);
            }
        }
    }

    /// Where the current row starts. The reader's own mark stands before any empty lines.
    pub fn line(&self) -> usize {
        let breaks = self.cells.as_slice().iter().filter(|byte| **byte == b'\n').count();
        let is_closed = !self.reader.get_ref().get_ref().has_ended;
        (self.reader.position().line() as usize)
            .saturating_sub(breaks + usize::from(is_closed))
            .max(1)
    }

    pub fn cell(&self, column: usize) -> String {
        decode::to_text(self.cells.get(column).unwrap_or_default()).trim().to_owned()
    }

    /// A total or a remark under the table: at most its first cell is filled.
    pub fn is_footer(&self) -> bool {
        let first = self.cell(0).to_lowercase();
        let is_alone = self.cells.iter().skip(1).all(|cell| cell.trim_ascii().is_empty());
        matches!(first.trim_end_matches(':'), "total" | "totals" | "sum")
            || is_alone && self.layout.header.len() > 1 && first.starts_with("# ")
    }

    pub fn record(&self, setting: Setting, leftovers: &mut Leftovers) -> Result<(Record, Former)> {
        let width = self.layout.header.len();
        if self.cells.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty()) {
            let message = format!("{} cells under {width} columns", self.cells.len());
            return Err(Error::new(message).hint("put quotes around text that holds the delimiter"));
        }
        let Layout { header, meanings, slots, former_meanings, former_system, .. } = self.layout;
        let filled = self.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        let texts: Vec<_> = filled.map(|(column, cell)| (column, decode::to_text(cell))).collect();
        let former = texts.iter().filter_map(|(column, text)| {
            Some((former_meanings.get(*column)?.as_ref()?, text.as_ref()))
        });
        let cells = texts.iter().filter_map(|(column, text)| {
            let meaning = meanings.get(*column)?.clone();
            Some(Cell {
                name: Some(header.get(*column)?)
                    .filter(|name| !name.is_empty())
                    .map_or("(no name)", |name| name),
                entries: vec![of_text(text, meaning.as_ref().and_then(Meaning::field))?],
                meaning,
                slot: *slots.get(*column)?,
                is_optional: former_meanings.get(*column)?.is_none(),
            })
        });
        Ok((gather(cells.collect(), setting, leftovers), Former::of_row(former, *former_system)))
    }

    pub fn size(&self) -> usize {
        self.cells.as_slice().len()
    }

    fn is_blank(&self) -> bool {
        self.cells.as_slice().iter().all(|byte| byte.is_ascii_whitespace() || *byte == 0x1a)
    }

    /// Exports joined with `cat` do.
    fn repeats_header(&self) -> bool {
        let mut pairs = self.cells.iter().zip(&self.layout.header);
        self.cells.len() == self.layout.header.len()
            && pairs
                .all(|(cell, name)| decode::to_text(cell).trim_matches(['\u{feff}', ' ']) == name)
    }
}

/// Turns CRLF and CR into LF, and ends the last line, so that line numbers are right.
struct UnixLines<R> {
    bytes: R,
    last: u8,
    has_ended: bool,
}

impl<R: BufRead> Read for UnixLines<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut written = 0;
        while written == 0 && !out.is_empty() {
            let mut available = self.bytes.fill_buf()?;
            let is_at_end = available.is_empty();
            if is_at_end && matches!(self.last, b'\n' | b'\r') {
                self.has_ended = true;
                break;
            } else if is_at_end {
                available = b"\n";
            }
            let taken = available.len().min(out.len());
            for &byte in available.iter().take(taken) {
                if (self.last, byte) != (b'\r', b'\n')
                    && let Some(slot) = out.get_mut(written)
                {
                    *slot = if byte == b'\r' { b'\n' } else { byte };
                    written += 1;
                }
                self.last = byte;
            }
            self.bytes.consume(if is_at_end { 0 } else { taken });
        }
        Ok(written)
    }
}
