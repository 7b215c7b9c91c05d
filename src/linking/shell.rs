//! The simple commands of a shell script. Nothing is run, and what cannot be known stays `$NAME`.

use std::collections::HashMap;

use crate::lexicon::text;

/// Substitutions nested deeper than this are read as text.
const DEEPEST: usize = 16;
/// A longer value stays unknown, so that `a=$a$a` cannot fill the memory.
const LONGEST_VALUE: usize = 256;
const KEYWORDS: [&str; 12] =
    ["if", "then", "elif", "else", "while", "until", "do", "!", "{", "export", "readonly", "local"];
/// Programs that run another, each with its options that take a value.
const WRAPPERS: [(&str, &[&str]); 9] = [
    ("sudo", &["-u", "-g", "-p", "--user", "--group"]),
    ("doas", &["-u"]),
    ("env", &["-u"]),
    ("nice", &["-n"]),
    ("timeout", &["-k", "-s"]),
    ("time", &[]),
    ("nohup", &[]),
    ("exec", &[]),
    ("command", &[]),
];

/// What the script has assigned so far.
pub type Variables = HashMap<String, String>;

/// Each simple command, with the line that it starts on.
pub fn commands(
    script: &str,
    first_line: usize,
    variables: &mut Variables,
) -> Vec<(usize, Vec<String>)> {
    Lexer::read(script, first_line, variables).found
}

/// Each command that a line would run, in order, through `sh -c`, `ssh HOST` and `eval`.
pub fn simple_commands(line: &str) -> Vec<Vec<String>> {
    expand(line, 0).0
}

/// Whether no command of a line is an alternative to another, or runs beside it.
pub fn runs_in_order(line: &str) -> bool {
    !line.contains("||")
        && !["&&", ">&", "&>"]
            .iter()
            .fold(line.to_owned(), |line, joint| line.replace(joint, ""))
            .contains('&')
}

/// For showing: a line break is a `;`, unless the command plainly goes on.
pub fn on_one_line(script: &str) -> String {
    let goes_on = |line: &str| {
        ["|", "&", "{", ";", " do", " then", "else"]
            .iter()
            .any(|end| format!(" {line}").ends_with(end))
    };
    let lines = script.lines().map(str::trim).filter(|line| !line.is_empty());
    let joined: String =
        lines.flat_map(|line| [line, if goes_on(line) { " " } else { "; " }]).collect();
    joined.trim_end_matches([';', ' ']).to_owned()
}

/// Whether a line redirects output into a file.
pub fn writes_a_file(line: &str) -> bool {
    expand(line, 0).1
}

/// The simple commands, and whether any of them writes a file.
fn expand(line: &str, depth: usize) -> (Vec<Vec<String>>, bool) {
    const DEEPEST_SHELL: usize = 4;
    let variables = &mut Variables::new();
    let Lexer { found, mut has_written, .. } = Lexer::read(line, 1, variables);
    let mut all = Vec::new();
    for (_, command) in found {
        match inner_line(&command).filter(|inner| depth < DEEPEST_SHELL && !inner.is_empty()) {
            Some(inner) => {
                let (commands, writes) = expand(&inner, depth + 1);
                all.extend(commands);
                has_written |= writes;
            }
            None => all.push(command),
        }
    }
    (all, has_written)
}

/// The name of a command's program, without its folder.
pub fn program(command: &[String]) -> &str {
    command.first().and_then(|path| path.rsplit('/').next()).unwrap_or_default()
}

/// A command without the `sudo`, `timeout` or `NAME=value` in front of it.
pub fn unwrapped(mut command: &[String]) -> &[String] {
    let mut valued: Option<&[&str]> = None;
    while let Some(word) = command.first() {
        let skipped = match (WRAPPERS.iter().find(|(name, _)| *name == program(command)), valued) {
            (Some((_, options)), _) => {
                valued = Some(options);
                1
            }
            (_, Some(options)) if options.contains(&word.as_str()) => 2,
            (_, Some(_)) if word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => 1,
            _ if assignment(word).is_some() => 1,
            _ => break,
        };
        command = command.get(skipped..).unwrap_or_default();
    }
    command
}

/// The commands in the line that `sh -c` or `ssh HOST` is given, or in a line given as one word.
pub fn inner_commands(command: &[String]) -> Vec<Vec<String>> {
    let line = if let [line] = command { Some(line.clone()) } else { inner_line(command) };
    let found = commands(&line.unwrap_or_default(), 1, &mut Variables::new());
    found.into_iter().map(|(_, command)| command).collect()
}

fn inner_line(command: &[String]) -> Option<String> {
    match (program(unwrapped(command)), unwrapped(command)) {
        ("sh" | "bash" | "zsh" | "dash", arguments) => {
            let is_c = |word: &&String| {
                word.starts_with('-') && !word.starts_with("--") && word.contains('c')
            };
            arguments
                .iter()
                .skip_while(|word| !is_c(word))
                .find(|word| !word.starts_with('-'))
                .cloned()
        }
        ("ssh", [_, _, line @ ..]) | ("eval", [_, line @ ..]) => Some(line.join(" ")),
        _ => None,
    }
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=').filter(|(name, _)| !name.is_empty() && name.chars().all(is_name_letter))
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    variables: &'a mut Variables,
    found: Vec<(usize, Vec<String>)>,
    /// The words that end the here-documents which start on the next line.
    here_ends: Vec<String>,
    has_written: bool,
}

impl<'a> Lexer<'a> {
    fn read(rest: &'a str, line: usize, variables: &'a mut Variables) -> Self {
        let (found, here_ends) = (Vec::new(), Vec::new());
        let mut lexer = Self { rest, line, variables, found, here_ends, has_written: false };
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
                    self.take_letter();
                    self.finish(std::mem::take(&mut words), line);
                    match letter {
                        _ if Some(letter) == closer => return,
                        '\n' => self.skip_here_documents(),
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
        words.drain(..words.iter().take_while(|word| KEYWORDS.contains(&word.as_str())).count());
        if !words.iter().all(|word| assignment(word).is_some()) {
            return self.found.push((line, words));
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

    fn skip_here_documents(&mut self) {
        for end in std::mem::take(&mut self.here_ends) {
            while self.take_while(|letter| letter != '\n').trim() != end && self.eat("\n") {}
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
