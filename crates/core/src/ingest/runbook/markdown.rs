//! Steps in Markdown: code blocks, inline code and sentences.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::{
    Form, Runbook, Step,
    prose::{self, Mood},
    script_steps,
};
use crate::{lexicon::text, linking::shell};

const SHELL_LANGUAGES: [&str; 12] = [
    "",
    "sh",
    "bash",
    "zsh",
    "shell",
    "console",
    "shell-session",
    "shellsession",
    "sh-session",
    "terminal",
    "text",
    "txt",
];
/// Holds the place of inline code in a sentence.
const CODE: char = '\u{fffc}';

text::patterns! {
    PROMPT = r"^\s*(\[?[\w.-]+@[^$#]*[$#]|[$%❯]) ";
    WARNING_HEADING = r"\b(not\s+to\s+do|do\s+not|don['’]ts?|never|(did|does)\s+not\s+work)\b|^avoid\b|to\s+avoid$";
}

#[derive(Default)]
struct Reader {
    runbook: Runbook,
    variables: shell::Variables,
    /// The text of the present block, and the line of each piece by its offset in that.
    text: String,
    lines: Vec<(usize, usize)>,
    /// Inline code, by the offset of its mark.
    code: Vec<(usize, String)>,
    is_shell_block: bool,
    is_struck_out: bool,
    /// The last paragraph ended like "Never run this:".
    warns_of_next: bool,
    /// The level of the "What not to do" heading that this is under.
    warning_section: Option<usize>,
}

pub(super) fn read(document: &str) -> Runbook {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let breaks: Vec<_> = document.match_indices('\n').map(|(at, _)| at).collect();
    let mut reader = Reader::default();
    for (event, span) in Parser::new_ext(document, options).into_offset_iter() {
        reader.take(event, breaks.partition_point(|at| *at < span.start) + 1);
    }
    reader.runbook
}

impl Reader {
    fn take(&mut self, event: Event, line: usize) {
        match event {
            Event::Start(Tag::Strikethrough) => self.is_struck_out = true,
            Event::End(TagEnd::Strikethrough) => self.is_struck_out = false,
            Event::Text(_) | Event::Code(_) if self.is_struck_out => {}
            Event::Text(piece) => self.push(&piece, line),
            Event::SoftBreak | Event::HardBreak => self.push(" ", line),
            Event::Code(code) => {
                self.code.push((self.text.len(), code.into_string()));
                self.push(&CODE.to_string(), line);
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.end_paragraph();
                let info = match &kind {
                    CodeBlockKind::Fenced(info) => {
                        info.trim_start_matches(['{', '.']).to_lowercase()
                    }
                    CodeBlockKind::Indented => String::new(),
                };
                let language = info.split([' ', ',', '{', '}']).next().unwrap_or_default();
                self.is_shell_block = SHELL_LANGUAGES.contains(&language);
            }
            Event::End(TagEnd::CodeBlock) => self.end_code_block(),
            Event::End(TagEnd::MetadataBlock(_)) => self.end_front_matter(),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level as usize),
            Event::Start(Tag::Item | Tag::Paragraph | Tag::Heading { .. })
            | Event::End(TagEnd::Item | TagEnd::Paragraph | TagEnd::TableCell) => {
                self.end_paragraph()
            }
            _ => {}
        }
    }

    fn push(&mut self, piece: &str, line: usize) {
        self.lines.push((self.text.len(), line));
        self.text += piece;
    }

    fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
        self.code.clear();
    }

    fn line_at(&self, offset: usize) -> usize {
        let piece = self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1);
        self.lines.get(piece).map_or(1, |(_, line)| *line)
    }

    fn end_front_matter(&mut self) {
        let value = |key: &str| {
            let found =
                self.text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
            found.map(|value| value.trim().trim_matches(['"', '\'']).to_owned())
        };
        self.runbook.symptoms = value("symptoms").or_else(|| value("title")).unwrap_or_default();
        self.runbook.service = value("service").unwrap_or_default();
        self.clear();
    }

    fn end_heading(&mut self, level: usize) {
        let is_title = self.runbook.symptoms.is_empty();
        if is_title {
            let mut code = self.code.iter().map(|(_, code)| code.as_str());
            let pieces =
                self.text.split(CODE).flat_map(|piece| [piece, code.next().unwrap_or_default()]);
            self.runbook.symptoms = pieces.collect();
        }
        if is_title || level == 1 {
            self.warning_section = None;
            return self.clear();
        }
        self.warning_section = (self.warning_section.filter(|above| *above < level))
            .or(WARNING_HEADING.is_match(&self.text).then_some(level));
        self.end_paragraph();
    }

    fn end_code_block(&mut self) {
        if self.is_shell_block && !self.warns_of_next && self.warning_section.is_none() {
            let steps = script_steps(&typed(&self.text), self.line_at(0), &mut self.variables);
            self.runbook.steps.extend(steps);
        }
        self.warns_of_next = false;
        self.clear();
    }

    fn end_paragraph(&mut self) {
        if self.text.trim().is_empty() || self.warning_section.is_some() {
            return self.clear();
        }
        let clauses = prose::clauses(&self.text);
        self.warns_of_next = self.text.trim_end().ends_with(':')
            && clauses.last().is_some_and(|clause| clause.mood == Mood::Warning);
        let mut code = std::mem::take(&mut self.code).into_iter().peekable();
        for clause in clauses {
            while let Some((offset, command)) = code.next_if(|(at, _)| *at < clause.span.end) {
                if clause.mood != Mood::Warning {
                    let steps =
                        script_steps(&typed(&command), self.line_at(offset), &mut self.variables);
                    self.runbook.steps.extend(steps);
                }
            }
            let words = self.text.get(clause.span.clone()).unwrap_or_default().replace(CODE, "");
            if clause.mood == Mood::Instruction && text::word_count(&words) > 0 {
                let (line, form) =
                    (self.line_at(clause.span.start), Form::Prose(text::squeeze(&words)));
                self.runbook.steps.push(Step { line, form, is_alternative: false });
            }
        }
        self.clear();
    }
}

/// What was typed in a block. Where there are prompts, the lines without one are output.
fn typed(block: &str) -> String {
    if !block.lines().any(|line| PROMPT.is_match(line)) {
        return block.to_owned();
    }
    let mut is_continued = false;
    let keep = |line| {
        let typed = match PROMPT.find(line) {
            Some(prompt) => text::after(line, prompt.end()),
            None if is_continued => line.strip_prefix("> ").unwrap_or(line),
            None => "",
        };
        is_continued = typed.trim_end().ends_with(['\\', '|']) || typed.trim_end().ends_with("&&");
        typed
    };
    block.lines().map(keep).collect::<Vec<_>>().join("\n")
}
