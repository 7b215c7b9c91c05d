//! A description as the rules read it: its words in order, and the things that it names.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{english, names};
use crate::{
    domain::words::fold,
    matching::{
        tokens::{Class, chunks, humps, is_unspaced, tokens},
        vocabulary,
    },
};

/// A paste makes its point at the start.
const MOST_CHUNKS: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    /// It says something about the problem.
    Subject,
    /// It is part of the name of a host, job, file or the like.
    Name,
    /// It fits any problem, or only holds the sentence together.
    Filler,
    Number(f64),
    Percentage(f64),
}

#[derive(Debug, Clone)]
pub struct Word {
    /// Folded. For part of a name, the whole name.
    pub shown: String,
    /// Folded, and alone.
    pub text: String,
    /// Equal for its synonyms and inflections.
    pub root: String,
    pub role: Role,
    pub is_negated: bool,
    /// It stands beside `topic`, `job` or the like.
    pub is_labelled: bool,
}

impl Word {
    pub fn tells(&self) -> bool {
        matches!(self.role, Role::Subject | Role::Name)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Statement {
    pub words: Vec<Word>,
    pub ports: BTreeSet<String>,
    pub paths: BTreeSet<String>,
    pub codes: BTreeSet<String>,
    /// Such as `ready=false`.
    pub flags: BTreeSet<String>,
    /// Of its words, and of the rest of its story.
    roots: HashSet<String>,
}

impl Statement {
    /// It [mentions](Self::mentions) nothing.
    pub fn of_opening(opening: &[&str]) -> Self {
        let mut statement = Self::default();
        for text in opening {
            statement.words.extend(words(text));
            statement.flags.extend(flags(text));
            statement.paths.extend(names::paths(text));
            statement.ports.extend(ports(text).map(|port| port.to_string()));
            let codes = tokens(text).into_iter().filter(|token| token.class == Class::Code);
            statement.codes.extend(codes.map(|code| code.text).chain(other_codes(text)));
        }
        statement
    }

    pub fn new(opening: &[&str], story: &[&str]) -> Self {
        let mut statement = Self::of_opening(opening);
        let rest: HashSet<_> = (opening.iter().chain(story))
            .flat_map(|text| text.split(|c: char| !c.is_alphabetic()))
            .flat_map(|word| humps(word).chain([word]))
            .collect();
        let own = statement.words.iter().map(|word| word.root.clone());
        statement.roots =
            own.chain(rest.into_iter().map(|word| english::root(&fold(word)))).collect();
        statement
    }

    pub fn mentions(&self, word: &Word) -> bool {
        self.roots.contains(&word.root)
    }
}

fn ports(text: &str) -> impl Iterator<Item = u16> {
    let after_word = chunks(text)
        .zip(chunks(text).skip(1))
        .filter(|(before, _)| before.eq_ignore_ascii_case("port"));
    let bare = text.split([' ', ']']).filter_map(|word| chunks(word.strip_prefix(':')?).next());
    let stated = after_word.map(|(_, port)| port).chain(bare).filter_map(names::listening);
    chunks(text).take(MOST_CHUNKS).filter_map(names::port).chain(stated)
}

fn flags(text: &str) -> Vec<String> {
    let text = fold(text).replace(": ", "=");
    let is_flag = |word: &&str| {
        word.rsplit_once('=')
            .is_some_and(|(_, value)| matches!(value, "yes" | "no" | "true" | "false"))
    };
    text.split([' ', ',', ';', '\n']).filter(is_flag).map(str::to_owned).collect()
}

/// Those that are too doubtful for a keyword. An address in memory is longer than `0x80070005`.
fn other_codes(text: &str) -> Vec<String> {
    let all: Vec<_> =
        [""].into_iter().chain(chunks(text).take(MOST_CHUNKS)).chain([""]).map(fold).collect();
    let code = |around: &[String]| {
        let [before, chunk, after] = around else { return None };
        chunk.starts_with(char::is_numeric).then_some(())?;
        let is_reply = english::is_replying(before) && chunk.len() == 3 && !after.ends_with('s');
        let is_announced = (english::announces_a_code(before) || is_reply)
            && chunk.len() <= 5
            && chunk.bytes().all(|byte| byte.is_ascii_digit())
            && after != "%"
            && !vocabulary::is_unit(after);
        let is_status = chunk.starts_with("0x") && chunk.len() <= 10 && before != "at";
        (is_announced || is_status).then(|| chunk.clone())
    };
    all.windows(3).filter_map(code).collect()
}

fn words(text: &str) -> Vec<Word> {
    let text = english::with_signs_spelt(text);
    let mut words = Vec::new();
    let clauses =
        text.split_inclusive(['\n', ';', '(', ')']).flat_map(|part| part.split_inclusive(", "));
    let mut room = MOST_CHUNKS;
    for clause in clauses.flat_map(|part| part.split_inclusive(". ")) {
        let mut own = Vec::new();
        for chunk in chunks(clause).take(room) {
            push_chunk(&mut own, chunk);
            room -= 1;
        }
        mark_named(&mut own);
        mark_negated(&mut own);
        words.append(&mut own);
    }
    words
}

fn push_chunk(words: &mut Vec<Word>, chunk: &str) {
    let folded = fold(chunk);
    if let Some(last) = words.last_mut() {
        if let (Role::Number(number), "%" | "percent") = (last.role, &*folded) {
            last.role = Role::Percentage(number);
            return;
        }
        if let Some(compound) = vocabulary::compound(&last.text, &folded) {
            *last = plain(compound);
            return;
        }
    }
    let is_host = words
        .last()
        .is_some_and(|last| crate::lexicon::is_one_of_many(&last.text) && last.role != Role::Name);
    let is_version = words.last().is_some_and(|last| english::is_versioned(&last.text))
        && (folded.contains('.') || folded.starts_with('v'))
        && folded.trim_start_matches('v').parse::<f64>().is_ok();
    let is_lettered = chunk.len() == 1
        && chunk.starts_with(char::is_uppercase)
        && words.last().is_some_and(|last| english::is_kind_of_thing(&last.text));
    if is_version || is_lettered || english::is_name_as_written(chunk) {
        words.push(Word { role: Role::Name, ..plain(&folded) });
    } else if let Some(Ok(factor)) = folded.strip_suffix('x').map(str::parse::<f64>) {
        words.push(Word {
            role: Role::Percentage(factor * 100.0),
            root: String::new(),
            ..plain(&(factor * 100.0).to_string())
        });
    } else if let Some(number) = number(&folded) {
        // One count stands where another does.
        words.push(Word { role: Role::Number(number), root: String::new(), ..plain(&folded) });
    } else if chunk.starts_with(is_unspaced) {
        words.extend(
            folded.chars().map(|letter| Word { role: Role::Subject, ..plain(&letter.to_string()) }),
        );
    } else if !chunk.chars().all(char::is_alphabetic) {
        let named = |part: &String| match plain(part) {
            word if vocabulary::is_filler(part) => word,
            word => Word { shown: folded.clone(), role: Role::Name, ..word },
        };
        words.extend(names::family(chunk).iter().map(named));
    } else if vocabulary::is_unit(&folded) || is_host && english::is_proper_name(&folded) {
        words.push(Word { role: Role::Filler, ..plain(&folded) });
    } else {
        let is_identifier = humps(chunk).count() > 1;
        words.extend(humps(chunk).map(|hump| match plain(&fold(hump)) {
            word if is_identifier => {
                let role = if word.text == "get" || english::is_everyday_noun(&word.text) {
                    Role::Subject
                } else {
                    word.role
                };
                Word { shown: folded.clone(), role, ..word }
            }
            word => word,
        }));
    }
}

fn plain(text: &str) -> Word {
    let root = english::root(text);
    let role = if english::is_filler(text, &root) { Role::Filler } else { Role::Subject };
    Word {
        shown: text.to_owned(),
        text: text.to_owned(),
        root,
        role,
        is_negated: false,
        is_labelled: false,
    }
}

/// The amount in `3`, `0.5`, `250ms` or `0/3`.
fn number(chunk: &str) -> Option<f64> {
    if chunk == "zero" {
        return Some(0.0);
    }
    let first = chunk.split('/').next()?;
    let digits = first.trim_end_matches(char::is_alphabetic);
    let unit = first.strip_prefix(digits)?;
    // `000` is the end of 12,000.
    let is_amount = digits.starts_with(char::is_numeric)
        && !digits.starts_with("00")
        && (unit.len() < 2 || vocabulary::is_unit(unit));
    digits.parse().ok().filter(|_| is_amount)
}

/// "Users" are in any outage, but the `users` table and the user service are things.
fn mark_named(clause: &mut [Word]) {
    for at in 0..clause.len() {
        let text = |at: Option<usize>| clause.get(at?).map(|word| word.text.as_str());
        let is_labelled = [text(at.checked_sub(1)), text(Some(at + 1))]
            .into_iter()
            .flatten()
            .any(english::is_kind_of_thing);
        let qualifies = clause.get(at + 1).is_some_and(|next| {
            next.text == "service" || next.tells() && !english::is_verb(&next.text)
        });
        let Some(word) = clause.get_mut(at) else { continue };
        word.is_labelled = is_labelled;
        if english::is_everyday_noun(&word.text)
            && word.role == Role::Filler
            && (is_labelled || qualifies && !word.text.ends_with('s'))
        {
            word.role = Role::Subject;
        }
    }
}

/// A negation reaches the next word that is about anything.
fn mark_negated(clause: &mut [Word]) {
    let mut is_pending = false;
    for word in clause {
        if english::is_negation(&word.text) {
            (is_pending, word.role) = (true, Role::Filler);
        } else if is_pending && (word.tells() || english::is_state(&word.root)) {
            (word.is_negated, is_pending) = (true, false);
        }
    }
}
