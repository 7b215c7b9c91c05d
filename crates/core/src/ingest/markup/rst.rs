//! reStructuredText, with Sphinx's roles and directives.

use super::{
    escape,
    inline::{Mark, Style, link},
    page::{Indents, Page, indent},
};
use crate::lexicon::text::patterns;

patterns! {
    pub CLUES = r"(?m)^[ \t]*\.\. (?:[a-z-]+::|_[^\n]+:)|^:(?-i:[A-Z])[a-z ]*: \S|>`_|:[a-z]+:`|^\+[-=]+\+[-=+]+\n\|
        |^={3,}\n[^\n]+\n={3,}\n\n(?:[^\n]*\n){1,8}?-{3,}$";
    DIRECTIVE = r"^\.\. +([\w:-]+)::\s*(.*)";
    FIELD = r"^:([^:`]+):(?:\s+|$)(.*)";
    ITEM = r"^(\s*)(?:[-*+•]|\(?(?:\d+|#)[.)]) +(.*)";
    ROLE = r":[a-z][a-z:-]*:`";
    COLUMN_RULE = r"^=+(?: +=+)+$";
    GRID_RULE = r"^\+[-=+]+\+$";
}

static MARKS: [Mark; 5] = [
    Mark::anywhere("``", "``", Style::Literal),
    Mark::anywhere("`", "`", Style::Rewritten(interpreted)),
    Mark::anywhere("[#", "]_", Style::Hidden),
    Mark::anywhere("**", "**", Style::Bold),
    Mark::around_words("*", Style::Italic),
];

struct Reader<'a> {
    /// Those still to be read.
    lines: &'a [&'a str],
    page: Page,
    /// A heading's level is the order in which its adornment first appeared.
    adornments: Vec<(char, bool)>,
    indents: Indents,
}

pub fn to_markdown(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let mut reader = Reader {
        lines: &lines,
        page: Page::new(&MARKS),
        adornments: Vec::new(),
        indents: Indents::default(),
    };
    while !reader.lines.is_empty() {
        reader.read_block();
    }
    reader.page.finish()
}

impl<'a> Reader<'a> {
    fn read_block(&mut self) {
        match *self.lines {
            [over, title, under, ..]
                if over == under && is_rule(over) && is_title(title, under) =>
            {
                self.heading(title, under, true);
            }
            [title, under, ..]
                if is_rule(under) && is_title(title, under) && indent(title) == 0 =>
            {
                self.heading(title, under, false);
            }
            [line, ..] if GRID_RULE.is_match(line.trim()) => self.grid_table(),
            [line, ..] if COLUMN_RULE.is_match(line.trim()) => self.simple_table(line),
            [line, ..] => {
                self.take(1);
                self.read_line(line);
            }
            [] => {}
        }
    }

    fn read_line(&mut self, line: &str) {
        let bare = line.trim();
        if let Some((_, [name, argument])) = DIRECTIVE.captures(bare).map(|parts| parts.extract()) {
            return self.directive(name, argument, indent(line));
        }
        if bare == ".." || bare.starts_with(".. ") {
            self.indented(indent(line));
            return self.page.end_block();
        }
        let opens_code =
            bare.ends_with("::") && self.lines.first().is_some_and(|next| next.is_empty());
        let text = if opens_code { line.strip_suffix(':').unwrap_or(line) } else { line };
        let text = without_roles(text.strip_suffix(" :").filter(|_| opens_code).unwrap_or(text));
        if bare == "::" || is_rule(bare) {
            self.page.end_block();
        } else if let Some((_, [name, value])) =
            FIELD.captures(text.trim()).map(|parts| parts.extract())
        {
            match name {
                "orphan" | "tocdepth" | "nosearch" | "slug" | "category" => self.page.end_block(),
                _ => self.page.field(name, value),
            }
        } else if let Some((_, [indent, text])) = ITEM.captures(&text).map(|parts| parts.extract())
        {
            self.page.item(self.indents.depth(indent.len()), text);
        } else {
            if indent(line) == 0 {
                self.page.end_item();
            }
            self.page.line(text.trim().strip_prefix("| ").unwrap_or(&text));
        }
        if opens_code {
            let marker = ITEM.captures(line).and_then(|parts| parts.get(2));
            let code = self.indented(marker.map_or(indent(line), |text| text.start()));
            self.page.code(&code.join("\n"));
        }
    }

    fn heading(&mut self, title: &str, rule: &str, has_overline: bool) {
        let adornment = (rule.chars().next().unwrap_or('='), has_overline);
        if !self.adornments.contains(&adornment) {
            self.adornments.push(adornment);
        }
        let level = self.adornments.iter().take_while(|known| **known != adornment).count() + 1;
        self.page.heading(level, &without_roles(title));
        self.take(if has_overline { 3 } else { 2 });
    }

    fn directive(&mut self, name: &str, argument: &str, margin: usize) {
        self.page.end_block();
        let is_option = |line: &str| indent(line) > margin && FIELD.is_match(line.trim());
        self.take(self.lines.iter().take_while(|line| is_option(line)).count());
        match name {
            "code" | "code-block" | "sourcecode" | "parsed-literal" => {
                let code = self.indented(margin).join("\n");
                self.page.code(&code);
            }
            "list-table" => self.list_table(margin),
            "csv-table" => {
                let rows = self.indented(margin).iter().filter(|row| !row.is_empty());
                rows.for_each(|row| {
                    self.page.row(row.split(", ").map(|c| c.trim().trim_matches('"')))
                });
            }
            "image" | "figure" | "contents" | "raw" | "meta" | "index" | "include"
            | "highlight" | "literalinclude" | "graphviz" | "mermaid" | "sectnum" | "role" => {
                self.indented(margin);
            }
            "toctree" => {
                let pages = self.indented(margin).iter().filter(|page| !page.is_empty());
                pages.for_each(|page| self.page.item(1, &format!("`{0} <{0}>`", page.trim())));
            }
            "post" => self.page.field("Published", argument),
            "rubric" | "topic" | "admonition" | "sidebar" | "dropdown" => {
                self.page.caption(argument)
            }
            "table" | "container" | "only" | "class" | "rst-class" => {}
            // A note or a warning: what it holds is read as any other text.
            _ => self.page.line(&without_roles(argument)),
        }
    }

    fn list_table(&mut self, margin: usize) {
        let mut cells: Vec<String> = Vec::new();
        for line in self.indented(margin).iter().map(|line| without_roles(line.trim())) {
            let first = line.strip_prefix("* -").or(line.strip_prefix("- -"));
            if first.is_some() && !cells.is_empty() {
                self.page.row(std::mem::take(&mut cells));
            }
            match (first.or(line.strip_prefix('-')), cells.last_mut()) {
                (Some(cell), _) => cells.push(cell.to_owned()),
                (None, Some(cell)) => cell.extend([" ", &line]),
                (None, None) => {}
            }
        }
        self.page.row(cells);
        self.page.end_block();
    }

    fn grid_table(&mut self) {
        let length =
            self.lines.iter().take_while(|line| line.trim().starts_with(['+', '|'])).count();
        for row in self.take(length).split(|line| GRID_RULE.is_match(line.trim())) {
            let lines = row.iter().map(|line| line.trim().trim_matches('|').split('|').collect());
            self.write_row(lines);
        }
        self.page.end_block();
    }

    /// Its rule shows where each column starts, and a row goes on while its first cell is empty.
    fn simple_table(&mut self, rule: &'a str) {
        let starts: Vec<_> = rule
            .match_indices(" =")
            .map(|(at, _)| at + 1)
            .filter(|at| *at > indent(rule))
            .collect();
        let closes = |pair: &[&str]| matches!(pair, [line, ""] if *line == rule);
        let length = self.lines.windows(2).position(closes).map_or(self.lines.len(), |at| at + 1);
        let lines = self.take(length).iter().filter(|line| **line != rule && !line.is_empty());
        let lines: Vec<_> = lines.map(|line| cut_at(line, &starts)).collect();
        let goes_on =
            |cells: &Vec<&str>| cells.first().is_some_and(|first| first.trim().is_empty());
        for row in lines.chunk_by(|_, next| goes_on(next)) {
            self.write_row(row.iter().cloned());
        }
        self.page.end_block();
    }

    /// Each cell is spread over the row's lines.
    fn write_row(&mut self, lines: impl Iterator<Item = Vec<&'a str>>) {
        let mut cells: Vec<String> = Vec::new();
        for line in lines {
            cells.resize(cells.len().max(line.len()), String::new());
            cells.iter_mut().zip(line).for_each(|(cell, part)| cell.extend([" ", part.trim()]));
        }
        if !cells.is_empty() {
            self.page.row(cells.iter().map(|cell| without_roles(cell)));
        }
    }

    /// The lines that belong to the one before, by being further in than `margin`.
    fn indented(&mut self, margin: usize) -> &'a [&'a str] {
        self.take(
            self.lines.iter().take_while(|line| line.is_empty() || indent(line) > margin).count(),
        )
    }

    fn take(&mut self, count: usize) -> &'a [&'a str] {
        let (taken, rest) = self.lines.split_at(count.min(self.lines.len()));
        self.lines = rest;
        taken
    }
}

fn is_rule(line: &str) -> bool {
    let mark = line.chars().next().filter(|mark| "=-~^\"'`#*+_:.".contains(*mark));
    mark.is_some_and(|mark| line.len() >= 3 && line.chars().all(|c| c == mark))
}

/// People let the rule fall short of the title.
fn is_title(line: &str, rule: &str) -> bool {
    !line.is_empty() && !is_rule(line) && (rule.len() >= 4 || line.trim().len() <= rule.len())
}

/// Columns are counted in characters.
fn cut_at<'a>(line: &'a str, starts: &[usize]) -> Vec<&'a str> {
    let mut edges = vec![0];
    let letters = line.char_indices().enumerate();
    edges.extend(
        letters.filter(|(column, _)| starts.binary_search(column).is_ok()).map(|(_, (at, _))| at),
    );
    let ends = edges.iter().skip(1).copied().chain([line.len()]);
    edges.iter().zip(ends).filter_map(|(start, end)| line.get(*start..end)).collect()
}

/// Leaves the backticks of a role or a link without the marks on either side.
fn without_roles(line: &str) -> String {
    ROLE.replace_all(line, "`")
        .replace("`__", "`")
        .replace(">`_", ">`")
        .replace("`_ ", "` ")
        .replace("`_.", "`.")
}

fn interpreted(inside: &str) -> Option<String> {
    Some(match inside.strip_suffix('>').and_then(|text| text.rsplit_once('<')) {
        Some((label, target)) => link(label, target),
        None => escape(inside),
    })
}
