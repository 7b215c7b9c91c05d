//! Splits a shell script into its simple commands and their words.

use std::collections::HashMap;

use super::reads_a_script;
use crate::lexicon::text;

/// Substitutions nested deeper than this are read as text.
const DEEPEST: usize = 16;
/// A longer value stays unknown, so that `a=$a$a` cannot fill the memory.
const LONGEST_VALUE: usize = 256;
const KEYWORDS: [&str; 12] =
    ["if", "then", "elif", "else", "while", "until", "do", "!", "{", "export", "readonly", "local"];

/// What the script has assigned so far.
pub type Variables = HashMap<String, String>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// Where it starts.
    pub line: usize,
    pub words: Vec<String>,
    /// It follows `||`, `else` or `;;`, so it may run instead of what is before it.
    pub is_alternative: bool,
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| !name.is_empty() && name.chars().all(is_name_letter))
}

/// `word` with `value` for each `variable`, such as `$unit`, that is not the start of a longer name.
pub(super) fn replaced(word: &str, variable: &str, value: &str) -> String {
    let mut parts = word.split(variable);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |so_far, after| {
        so_far + if after.starts_with(is_name_letter) { variable } else { value } + after
    })
}

pub(super) struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    variables: &'a mut Variables,
    pub found: Vec<Found>,
    /// The words that end the here-documents which start on the next line.
    here_ends: Vec<String>,
    pub has_written: bool,
    is_next_an_alternative: bool,
}

impl<'a> Lexer<'a> {
    pub fn read(rest: &'a str, line: usize, variables: &'a mut Variables) -> Self {
        let (found, here_ends) = (Vec::new(), Vec::new());
        let mut lexer = Self {
            rest,
            line,
            variables,
            found,
            here_ends,
            has_written: false,
            is_next_an_alternative: false,
        };
        lexer.commands(None, 0);
        lexer
    }

    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        (self.rest, self.line) = (rest, self.line + taken.matches('\n').count());
        taken
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !is_wanted(letter)).unwrap_or(self.rest.len()))
    }

    fn take_letter(&mut self) -> &'a str {
        self.take(self.peek().map_or(0, char::len_utf8))
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.starts_with(start) && !self.take(start.len()).is_empty()
    }

    /// Reads up to and including `closer`.
    fn commands(&mut self, closer: Option<char>, depth: usize) {
        let (mut words, mut line) = (Vec::new(), self.line);
        while let Some(letter) = self.peek() {
            if words.is_empty() {
                line = self.line;
            }
            match letter {
                _ if self.eat("\\\n") => {}
                '#' => drop(self.take_while(|letter| letter != '\n')),
                '>' | '<' if self.blank_length().is_none() => self.redirection(closer, depth),
                '&' if self.rest.starts_with("&>") => drop(self.take_letter()),
                _ if "\n;&|()".contains(letter) || Some(letter) == closer => {
                    let is_or = self.rest.starts_with("||") || self.rest.starts_with(";;");
                    self.take_letter();
                    self.finish(std::mem::take(&mut words), line);
                    self.is_next_an_alternative |= is_or;
                    match letter {
                        _ if Some(letter) == closer => return,
                        '\n' => self.here_documents(depth),
                        _ => {}
                    }
                }
                _ if letter.is_whitespace() => drop(self.take_letter()),
                _ => {
                    let word = self.word(closer, depth);
                    let is_descriptor = self.rest.starts_with('>') && word.parse::<u8>().is_ok();
                    words.extend((!is_descriptor).then_some(word));
                }
            }
        }
        self.finish(words, line);
    }

    fn finish(&mut self, mut words: Vec<String>, line: usize) {
        self.is_next_an_alternative |= words.first().is_some_and(|word| word == "else");
        words.drain(..words.iter().take_while(|word| KEYWORDS.contains(&word.as_str())).count());
        if !words.iter().all(|word| assignment(word).is_some()) {
            let is_alternative = std::mem::take(&mut self.is_next_an_alternative);
            return self.found.push(Found { line, words, is_alternative });
        }
        for (name, value) in words.iter().filter_map(|word| assignment(word)) {
            // Assigned twice, it depends on a branch or a loop.
            let is_known = value.len() <= LONGEST_VALUE
                && self.variables.get(name).is_none_or(|earlier| earlier == value);
            let value = if is_known { value.to_owned() } else { format!("${name}") };
            self.variables.insert(name.to_owned(), value);
        }
    }

    /// The length of a `<name>` that the reader is to fill in, if one starts here.
    fn blank_length(&self) -> Option<usize> {
        let inside = self.rest.strip_prefix('<')?;
        let end = inside.find(|letter| !is_name_letter(letter) && letter != '-')?;
        (end > 0 && text::after(inside, end).starts_with('>')).then_some(end + 2)
    }

    fn redirection(&mut self, closer: Option<char>, depth: usize) {
        let operator = self.take_while(|letter| "<>&-".contains(letter));
        self.take_while(|letter| letter == ' ');
        let target = self.word(closer, depth);
        self.has_written |= matches!(operator, ">" | ">>") && !target.starts_with("/dev/");
        if matches!(operator, "<<" | "<<-") && target.starts_with(|c: char| !c.is_ascii_digit()) {
            self.here_ends.push(target);
        }
    }

    /// They are data, unless they are given to a shell.
    fn here_documents(&mut self, depth: usize) {
        let is_a_script = !self.here_ends.is_empty()
            && self.found.last().is_some_and(|last| reads_a_script(&last.words));
        for end in std::mem::take(&mut self.here_ends) {
            let (start, line, mut length) = (self.rest, self.line, 0);
            while self.take_while(|letter| letter != '\n').trim() != end && self.eat("\n") {
                length = start.len() - self.rest.len();
            }
            if is_a_script && depth < DEEPEST {
                let after = (self.rest, self.line);
                (self.rest, self.line) = (start.get(..length).unwrap_or_default(), line);
                self.commands(None, depth + 1);
                (self.rest, self.line) = after;
            }
        }
    }

    fn word(&mut self, closer: Option<char>, depth: usize) -> String {
        let (mut word, mut is_quoted) = (String::new(), false);
        while let Some(letter) = self.peek() {
            // A quote that nothing closes is an apostrophe, and must not hide the lines below.
            let closed_at = |quote| text::after(self.rest, 1).find(quote);
            match letter {
                '<' if self.blank_length().is_some() => {
                    word += self.take(self.blank_length().unwrap_or(1));
                }
                _ if Some(letter) == closer && !is_quoted => break,
                _ if !is_quoted && (letter.is_whitespace() || ";&|()<>".contains(letter)) => break,
                '\'' if !is_quoted && closed_at('\'').is_some() => {
                    let length = closed_at('\'').unwrap_or(0) + 2;
                    word += self.take(length).trim_matches('\'');
                }
                '"' if is_quoted || closed_at('"').is_some() => {
                    self.take_letter();
                    is_quoted = !is_quoted;
                }
                '\\' => {
                    self.take_letter();
                    match self.take_letter() {
                        "\n" => {}
                        kept if is_quoted && !"\"\\$`".contains(kept) => word.extend(["\\", kept]),
                        escaped => word += escaped,
                    }
                }
                '$' | '`' => word += &self.expansion(depth),
                _ => word += self.take_letter(),
            }
        }
        word
    }

    fn expansion(&mut self, depth: usize) -> String {
        for (opener, closer) in [("$(", ')'), ("`", '`')] {
            if depth < DEEPEST && self.eat(opener) {
                self.commands(Some(closer), depth + 1);
                return "$(...)".to_owned();
            }
        }
        let name = if self.eat("${") {
            let inside = self.take_while(|letter| letter != '}' && letter != '\n');
            self.eat("}");
            inside
        } else {
            self.take_letter();
            self.take_while(is_name_letter)
        };
        self.variables.get(name).cloned().unwrap_or_else(|| format!("${name}"))
    }
}
