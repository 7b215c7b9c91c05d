//! Recognises a table, and finds its delimiter and header.

use crate::ingest::{
    Context,
    record::{Field, Meaning, Slot, find_slots, former_system_of, own_id, plain, system_of},
};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down a header may stand, below titles and empty rows.
const HEADER_LINES: usize = 12;

pub struct Layout {
    pub delimiter: u8,
    /// The header's place among the rows, from zero.
    pub header_row: usize,
    pub header: Vec<String>,
    pub meanings: Vec<Option<Meaning>>,
    /// Set for the columns of several attempts side by side.
    pub slots: Vec<Option<Slot>>,
    pub system: Option<&'static str>,
    /// As release 0.1 read the header.
    pub former_meanings: Vec<Option<Meaning>>,
    pub former_system: Option<&'static str>,
}

impl Layout {
    pub fn find(head: &str, context: &Context) -> Option<Self> {
        let name = context.input.file_name().unwrap_or_default().to_lowercase();
        let is_named_so = name.ends_with(".csv") || name.ends_with(".tsv");
        let mut best: Option<((usize, usize), Self)> = None;
        for delimiter in DELIMITERS {
            let rows = first_rows(head, delimiter);
            for (header_row, header) in rows.iter().enumerate().take(HEADER_LINES) {
                if is_document_line(header) {
                    break;
                }
                let layout = Self::new(delimiter, header_row, header, context);
                let below = rows.get(header_row + 1..).unwrap_or_default();
                let score = (layout.meanings.iter().flatten().count(), header.len());
                let is_better = best
                    .as_ref()
                    .is_none_or(|(best, _)| score.0 > best.0 || best.0 == 0 && score.1 > best.1);
                if is_better && layout.is_plausible(below, is_named_so) {
                    best = Some((score, layout));
                }
            }
        }
        best.map(|(_, layout)| layout.completed(context))
    }

    fn new(delimiter: u8, header_row: usize, header: &[String], context: &Context) -> Self {
        Self {
            delimiter,
            header_row,
            header: header.to_vec(),
            meanings: header.iter().map(|name| context.names.meaning(name)).collect(),
            slots: Vec::new(),
            system: None,
            former_meanings: Vec::new(),
            former_system: None,
        }
    }

    /// Adds what is not needed to choose among the candidates.
    fn completed(mut self, context: &Context) -> Self {
        let names: Vec<_> = self.header.iter().map(|name| plain(name)).collect();
        (self.system, self.former_system) = (system_of(&names), former_system_of(&names));
        for (meaning, name) in self.meanings.iter_mut().zip(&names) {
            *meaning = meaning.take().or_else(|| own_id(self.system, name));
        }
        self.former_meanings =
            self.names().iter().map(|name| context.names.former_meaning(name)).collect();
        self.slots = find_slots(&self.names(), &context.names);
        self
    }

    pub fn names(&self) -> Vec<&str> {
        self.header.iter().map(String::as_str).collect()
    }

    pub fn has_slots(&self) -> bool {
        self.slots.iter().any(Option::is_some)
    }

    fn is_plausible(&self, below: &[Vec<String>], is_named_so: bool) -> bool {
        let known = self.meanings.iter().flatten().count();
        let width = self.header.len();
        let is_regular = below.iter().filter(|row| row.len() == width).count() * 2 > below.len();
        if self.has_problem_column() {
            return is_named_so || known >= 2 && (is_regular || self.header_row == 0);
        }
        // Recognised only to say which option it needs.
        let is_header = self.header.iter().all(|name| name.len() < 40 && !name.contains(". "));
        let is_unmistakable = self.header_row == 0 && width >= 3 && below.len() >= 2;
        width >= 2 && is_header && is_regular && (is_named_so || is_unmistakable)
    }

    pub fn has_problem_column(&self) -> bool {
        self.meanings.iter().flatten().filter_map(Meaning::field).any(Field::tells_the_problem)
    }

    /// The columns that hold `field`.
    pub fn columns(&self, field: Field) -> impl Iterator<Item = usize> {
        let holds =
            move |m: &Option<Meaning>| matches!(m, Some(Meaning::Field(f, _)) if *f == field);
        self.meanings.iter().enumerate().filter(move |(_, m)| holds(m)).map(|(column, _)| column)
    }
}

/// Front matter, a Markdown table or markup: whatever follows belongs to a document.
fn is_document_line(row: &[String]) -> bool {
    let first = row.first().map_or("", |cell| cell.trim());
    let is_rule =
        |cell: &String| cell.contains("--") && cell.trim_matches([' ', '-', ':']).is_empty();
    ["+++", "```", "<", "## ", "| "].iter().any(|mark| first.starts_with(mark))
        || row.iter().any(is_rule)
}

fn first_rows(head: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = builder(delimiter).from_reader(head.as_bytes());
    let rows = reader.records().take(HEADER_LINES + 8).map_while(Result::ok);
    let cells = |row: csv::StringRecord| {
        row.iter().take(crate::ingest::limits::COLUMNS + 1).map(|c| c.trim().to_owned()).collect()
    };
    let rows: Vec<Vec<String>> = rows.map(cells).collect();
    let is_markdown = delimiter == b'|' && rows.iter().any(|row| is_document_line(row));
    if is_markdown { Vec::new() } else { rows }
}

pub fn builder(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    builder
}
