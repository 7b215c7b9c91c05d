//! Splits text into what names a problem and what changes each time that it comes back.

use unicode_normalization::char::is_combining_mark;

use super::{codes, difference, vocabulary};
use crate::domain::words::fold;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Word,
    /// A word written like `CrashLoopBackOff` or `NOT_FOUND`. Its humps follow it.
    Name,
    Hump,
    Code,
    /// A host, pod, id, time or count. The words in it follow as parts.
    Value,
    Part,
    /// Two neighbouring characters of a script that is written without spaces.
    Pair,
    /// One Han character, which has a meaning of its own.
    Ideograph,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// Folded.
    pub text: String,
    pub class: Class,
    /// Whether punctuation joins it to another, as in `billing/worker`.
    pub joined: bool,
}

impl Token {
    /// A host, id, time or count, which is another on the next page.
    pub fn is_passing(&self) -> bool {
        self.class == Class::Value && has_digit(&self.text)
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(text.len() / 5);
    let mut chunks = chunks(text).peekable();
    let mut before = "";
    while let Some(chunk) = chunks.next() {
        if is_plain(chunk) && !has_digit(before) && !before.eq_ignore_ascii_case("namespace") {
            push(&mut tokens, chunk.to_ascii_lowercase(), Class::Word, false);
        } else if chunk.starts_with(is_unspaced) {
            push_pairs(&mut tokens, chunk);
        } else if has_digit(chunk) {
            let after = chunks.peek().copied().unwrap_or_default();
            push_numbered(&mut tokens, chunk, &fold(before), &fold(after));
        } else if is_address(chunk) || is_labelled(&tokens, chunk) {
            push_value(&mut tokens, chunk);
        } else if !(has_digit(before) && vocabulary::is_unit(&fold(chunk))) {
            push_words(&mut tokens, chunk);
        }
        before = chunk;
    }
    tokens
}

/// Runs of letters and digits with the punctuation that holds names together, and `%` on its own.
pub fn chunks(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !is_letter(c) && c != '%');
        let first = rest.chars().next()?;
        let end = match first {
            '%' => Some(1),
            _ if is_unspaced(first) => rest.find(|c| !is_unspaced(c)),
            _ => rest.find(|c: char| {
                !(c.is_ascii_alphanumeric()
                    || is_joint(c)
                    || !c.is_ascii() && is_letter(c) && !is_unspaced(c))
            }),
        };
        let (chunk, after) = rest.split_at_checked(end.unwrap_or(rest.len()))?;
        rest = after;
        Some(chunk.trim_end_matches(is_joint))
    })
}

/// Most words are, and need none of the other tests.
fn is_plain(chunk: &str) -> bool {
    matches!(chunk.as_bytes(), [first, rest @ ..] if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase))
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || !c.is_ascii() && is_combining_mark(c)
}

fn is_joint(c: char) -> bool {
    matches!(c, '-' | '_' | '.' | '/' | ':' | '@' | '\\')
}

/// Thai, Lao, Burmese, Khmer, kana and Han; and Hangul, whose particles attach to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{0eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}'
        | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}'
        | '\u{f900}'..='\u{faff}' | '\u{ff66}'..='\u{ff9f}' | '\u{20000}'..='\u{2ffff}'
    ) && is_letter(c)
}

fn has_digit(text: &str) -> bool {
    text.chars().any(char::is_numeric)
}

fn pieces(chunk: &str) -> impl Iterator<Item = &str> {
    chunk.split(is_joint).filter(|piece| !piece.is_empty())
}

fn is_address(chunk: &str) -> bool {
    let host = chunk.split('/').next().unwrap_or(chunk);
    chunk.contains('@')
        || chunk.contains("://")
        || host.rsplit_once('.').is_some_and(|(_, last)| vocabulary::is_top_level_domain(last))
}

/// `on cluster prod-eu`, `in namespace billing`.
fn is_labelled(before: &[Token], chunk: &str) -> bool {
    let [.., preposition, label] = before else { return false };
    (label.text == "namespace" && preposition.text == "in" || chunk.contains('-'))
        && vocabulary::is_label(&label.text)
        && vocabulary::is_preposition(&preposition.text)
}

fn push(tokens: &mut Vec<Token>, text: String, class: Class, joined: bool) {
    tokens.push(Token { text, class, joined });
}

fn push_pairs(tokens: &mut Vec<Token>, run: &str) {
    let letters: Vec<char> = fold(run).chars().collect();
    for pair in letters.windows(letters.len().clamp(1, 2)) {
        push(tokens, pair.iter().collect(), Class::Pair, false);
    }
    for letter in letters.iter().filter(|c| ('\u{3400}'..='\u{9fff}').contains(*c)) {
        push(tokens, letter.to_string(), Class::Ideograph, false);
    }
}

fn push_numbered(tokens: &mut Vec<Token>, chunk: &str, before: &str, after: &str) {
    let folded = fold(chunk);
    let listed = folded.trim_start_matches("http").trim_start_matches(is_joint).split('/');
    let read: Option<Vec<&str>> = listed.map(|code| codes::read(code, before, after)).collect();
    if let Some(codes) = read {
        codes.into_iter().for_each(|code| push(tokens, code.to_owned(), Class::Code, false));
    } else if pieces(chunk).all(is_word) && !is_address(chunk) {
        push_words(tokens, chunk);
    } else {
        push_value(tokens, chunk);
    }
}

/// `s3`, `repo2docker` and `Http5xxRate` are words; `web3` and `x7k2p` are not.
fn is_word(piece: &str) -> bool {
    let mut runs = piece.split(char::is_numeric).filter(|run| !run.is_empty());
    let wordlike = |run: Option<&str>| run.is_some_and(|run| run.len() >= 3);
    !has_digit(piece)
        || vocabulary::is_technical_name(&fold(piece))
        || piece.len() >= 9
            && wordlike(runs.next())
            && wordlike(runs.next())
            && runs.next().is_none()
            && !piece.chars().all(|c| c.is_ascii_hexdigit())
}

fn push_value(tokens: &mut Vec<Token>, chunk: &str) {
    push(tokens, fold(chunk), Class::Value, false);
    for name in chunk.split(|c| is_joint(c) && !matches!(c, '-' | '_')) {
        let mut follows_a_number = false;
        for (at, piece) in pieces(name).enumerate() {
            let word =
                if is_word(piece) { piece } else { piece.trim_end_matches(char::is_numeric) };
            let is_hex =
                |text: &str| text.len() >= 4 && text.chars().all(|c| c.is_ascii_hexdigit());
            // Generated suffixes have no vowels, are hexadecimal, or come with a number.
            let generated = is_hex(word)
                || is_hex(piece) && piece.len() >= 6
                || word.len() == 5 && word.is_ascii() && !word.contains(['a', 'e', 'i', 'o', 'u'])
                || (follows_a_number || at > 0 && word != piece) && !is_known(&fold(word));
            if word.len() > 1 && is_word(word) && !generated {
                push(tokens, fold(word), Class::Part, true);
            }
            follows_a_number |= !is_word(piece);
        }
    }
}

fn is_known(word: &str) -> bool {
    vocabulary::is_technical_name(word) || difference::is_known(word)
}

fn push_words(tokens: &mut Vec<Token>, chunk: &str) {
    if chunk.contains('_') && chunk.bytes().all(|b| b.is_ascii_uppercase() || b == b'_') {
        push(tokens, fold(chunk).replace('_', ""), Class::Name, false);
        return pieces(chunk).for_each(|hump| push(tokens, fold(hump), Class::Hump, false));
    }
    let joined = chunk.contains(is_joint);
    for piece in pieces(chunk).filter(|piece| *piece != "%") {
        if humps(piece).nth(1).is_some() {
            push(tokens, fold(piece), Class::Name, joined);
            humps(piece).for_each(|hump| push(tokens, fold(hump), Class::Hump, joined));
        } else {
            push(tokens, fold(piece), Class::Word, joined);
        }
    }
}

/// `KubeAPIDown` has the humps `Kube`, `API` and `Down`; `IDs` has one.
pub fn humps(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let starts_hump = |&at: &usize| match rest.as_bytes().get(at - 1..) {
            Some([before, here, ..]) if !before.is_ascii_uppercase() => {
                before.is_ascii_alphanumeric() && here.is_ascii_uppercase()
            }
            Some([_, here, next, more @ ..]) => {
                let plural = *next == b's' && !more.first().is_some_and(u8::is_ascii_lowercase);
                here.is_ascii_uppercase() && next.is_ascii_lowercase() && !plural
            }
            _ => false,
        };
        let end = (1..rest.len()).find(starts_hump).unwrap_or(rest.len());
        let (hump, after) = rest.split_at_checked(end)?;
        rest = after;
        (!hump.is_empty()).then_some(hump)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_class(text: &str, class: Class) -> Vec<String> {
        tokens(text).into_iter().filter(|token| token.class == class).map(|t| t.text).collect()
    }

    #[test]
    fn codes_are_told_from_counts() {
        let text =
            "HTTP/503, 502/504 and 429s; errno 28, ORA-00060; 500 pods took 404 ms on web-410";
        assert_eq!(of_class(text, Class::Code), ["503", "502", "504", "429", "28", "ora-00060"]);
    }

    #[test]
    fn names_of_things_are_values_and_keep_their_words() {
        let text = "cart-6f9c7d-bxkzp at pay.example.org in namespace shop cannot reach s3";
        assert_eq!(of_class(text, Class::Value), ["cart-6f9c7d-bxkzp", "pay.example.org", "shop"]);
        assert_eq!(of_class(text, Class::Part), ["cart", "pay", "example", "org", "shop"]);
        assert!(of_class(text, Class::Word).contains(&"s3".to_owned()));
    }

    #[test]
    fn humps_keep_acronyms_whole() {
        assert_eq!(of_class("KubeAPIDown IDs NOT_FOUND", Class::Name), ["kubeapidown", "notfound"]);
        assert_eq!(Vec::from_iter(humps("KubeAPIDown")), ["Kube", "API", "Down"]);
    }

    #[test]
    fn unspaced_scripts_become_pairs_and_free_the_words_among_them() {
        assert_eq!(of_class("连接redis超时了", Class::Pair), ["连接", "超时", "时了"]);
        assert_eq!(of_class("连接redis超时了", Class::Word), ["redis"]);
    }
}
