//! Text in any language: folded for comparing, and cut for showing.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Lower case without accents. Turkish İ, I, ı and i all become i.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    // One curly quote must not send a whole report down the slow path.
    for word in text.split_inclusive(' ') {
        if word.is_ascii() {
            folded.extend(word.chars().map(|letter| letter.to_ascii_lowercase()));
            continue;
        }
        for letter in word.nfkd().filter(|c| !is_accent(*c)).flat_map(char::to_lowercase).nfc() {
            match letter {
                'ı' => folded.push('i'),
                'ß' => folded.push_str("ss"),
                'ς' => folded.push('σ'),
                other => folded.push(other),
            }
        }
    }
    folded
}

/// The folded runs of letters and digits.
pub fn split(text: &str) -> Vec<String> {
    fold(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether `text` has the words of `part` in a row, whatever the case, spacing and punctuation.
pub fn holds(text: &str, part: &str) -> bool {
    let part = split(part).concat();
    !part.is_empty() && split(text).concat().contains(&part)
}

/// Marks in Indic scripts, Thai and kana are letters in their own right, and stay.
fn is_accent(mark: char) -> bool {
    is_combining_mark(mark) && mark < '\u{0900}'
}

/// At most `limit` characters of `text` on one line, ending in an ellipsis when cut.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() <= limit {
        return line;
    }
    let kept: String = line.chars().take(limit.saturating_sub(3)).collect();
    format!("{}...", kept.trim_end())
}

/// Like [`excerpt`], for a name: its end may be all that tells it from another.
pub fn abridged(name: &str, limit: usize) -> String {
    let letters: Vec<_> = excerpt(name, usize::MAX).chars().collect();
    let end = limit.saturating_sub(3) / 2;
    match letters.len().checked_sub(end).filter(|_| letters.len() > limit) {
        Some(at) => excerpt(name, limit - end) + &letters.iter().skip(at).collect::<String>(),
        None => letters.into_iter().collect(),
    }
}

/// "1 time", "2 times".
pub fn count(number: usize, noun: &str) -> String {
    match (number, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{number} {stem}ies"),
        (_, None) => format!("{number} {noun}s"),
    }
}

/// A UUID or a ServiceNow `sys_id`, by which no person calls anything.
pub fn is_opaque_id(text: &str) -> bool {
    let mut digits = text.trim().bytes().filter(|byte| *byte != b'-');
    digits.clone().count() == 32 && digits.all(|byte| byte.is_ascii_hexdigit())
}

/// Whether two different names are one slip of the finger apart.
pub fn is_typo_of(typed: &str, name: &str) -> bool {
    (3..80).contains(&typed.len()) && strsim::osa_distance(&fold(typed), &fold(name)) == 1
}
