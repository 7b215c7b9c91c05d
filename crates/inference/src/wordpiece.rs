//! BERT's uncased tokeniser. It gives what Hugging Face's `tokenizers` gives.

use std::{collections::HashMap, fs, ops::Range, path::Path};

use unicode_categories::UnicodeCategories;
use unicode_normalization::char::decompose_canonical;

use crate::{MOST_TOKENS, Result};

/// The start and end marks take the other two places.
const MOST_PIECES: usize = MOST_TOKENS - 2;
/// Bounds the work on text that would be cut off anyway.
const MOST_BYTES: usize = MOST_TOKENS * 32;
/// A longer word is unknown.
const MOST_LETTERS: usize = 100;
/// Marks a piece that does not start its word.
const CONTINUATION: &str = "##";

pub struct Vocabulary {
    ids: HashMap<Box<str>, u32>,
    start: u32,
    end: u32,
    unknown: u32,
}

pub struct Encoding {
    /// With the start and end marks.
    pub ids: Vec<u32>,
    /// The bytes of the text that each id stands for, apart from those marks.
    pub spans: Vec<Range<usize>>,
}

/// A normalised character, and the bytes of the character that it came from.
type Letter = (char, Range<usize>);

impl Vocabulary {
    /// From `vocab.txt`, which has a piece on each line.
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&fs::read_to_string(path)?)
    }

    fn parse(list: &str) -> Result<Self> {
        let mut ids = HashMap::with_capacity(list.lines().count());
        ids.extend(list.lines().map(|piece| Box::from(piece.trim_end())).zip(0..));
        let id = |piece| ids.get(piece).copied().ok_or("not a WordPiece vocabulary");
        Ok(Self { start: id("[CLS]")?, end: id("[SEP]")?, unknown: id("[UNK]")?, ids })
    }

    /// As much of the text as the model takes.
    pub fn encode(&self, text: &str) -> Encoding {
        let letters = normalize(text.get(..text.floor_char_boundary(MOST_BYTES)).unwrap_or(text));
        let words = letters
            .split(|(letter, _)| letter.is_whitespace())
            .flat_map(|run| run.chunk_by(|(a, _), (b, _)| !stands_alone(*a) && !stands_alone(*b)));
        let pieces = words
            .flat_map(|word| self.pieces(word).unwrap_or_else(|| vec![(self.unknown, span(word))]));
        let (ids, spans): (Vec<_>, _) = pieces.take(MOST_PIECES).unzip();
        Encoding { ids: [&[self.start], ids.as_slice(), &[self.end]].concat(), spans }
    }

    /// The longest known piece, again and again. `None` if some part of the word has none.
    fn pieces(&self, mut word: &[Letter]) -> Option<Vec<(u32, Range<usize>)>> {
        if word.len() > MOST_LETTERS {
            return None;
        }
        let mut pieces = Vec::new();
        while !word.is_empty() {
            let mut piece = String::from(if pieces.is_empty() { "" } else { CONTINUATION });
            piece.extend(word.iter().map(|(letter, _)| letter));
            let (id, length) = (1..=word.len()).rev().find_map(|length| {
                let id = self.ids.get(piece.as_str());
                piece.pop();
                Some((*id?, length))
            })?;
            pieces.push((id, span(word.split_off(..length)?)));
        }
        Some(pieces)
    }
}

/// Lower case, without accents or invisible characters.
fn normalize(text: &str) -> Vec<Letter> {
    let mut letters = Vec::with_capacity(text.len());
    for (start, original) in text.char_indices().filter(|&(_, letter)| !is_dropped(letter)) {
        let span = start..start + original.len_utf8();
        decompose_canonical(original, |part| {
            if part.is_ascii() || !part.is_mark_nonspacing() {
                letters.extend(part.to_lowercase().map(|letter| (letter, span.clone())));
            }
        });
    }
    letters
}

fn is_dropped(letter: char) -> bool {
    match letter {
        '\t' | '\n' | '\r' | ' '..='~' => false,
        _ => letter == char::REPLACEMENT_CHARACTER || letter.is_other(),
    }
}

/// Punctuation and Chinese characters are words of their own.
fn stands_alone(letter: char) -> bool {
    match u32::from(letter) {
        0..0x80 => letter.is_ascii_punctuation(),
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF => true,
        0x20000..=0x2A6DF | 0x2A700..=0x2B81F | 0x2B920..=0x2CEAF | 0x2F800..=0x2FA1F => true,
        _ => letter.is_punctuation(),
    }
}

fn span(letters: &[Letter]) -> Range<usize> {
    letters
        .first()
        .zip(letters.last())
        .map_or(0..0, |((_, first), (_, last))| first.start..last.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIECES: &str = "[UNK] [CLS] [SEP] re restart ##ed ##s ##start cafe 503 a ##a - ' ! … 数 库 \
                          σ ##ς ᄒ ##ᅡ ##ᆫ";

    /// Each piece, with the text that it stands for where that is different.
    fn split(text: &str) -> String {
        let pieces: Vec<_> = PIECES.split(' ').collect();
        let Encoding { ids, spans } = Vocabulary::parse(&pieces.join("\n")).unwrap().encode(text);
        assert_eq!((ids[0], ids[ids.len() - 1], ids.len()), (1, 2, spans.len() + 2));
        let show = |(id, span): (&u32, Range<usize>)| {
            let (piece, source) = (pieces[*id as usize], text.get(span).unwrap());
            let is_same = piece.trim_start_matches(CONTINUATION) == source;
            if is_same { piece.to_owned() } else { format!("{piece}={source}") }
        };
        ids[1..].iter().zip(spans).map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn text_is_split_as_bert_splits_it() {
        for (text, pieces) in [
            ("", ""),
            ("Restarted\t503s!", "restart=Restart ##ed 503 ##s !"),
            ("re-restarts…'", "re - restart ##s … '"),
            ("restartx a", "[UNK]=restartx a"),
            ("CAFÉS cafe\u{301}s", "cafe=CAFÉ ##s=S cafe ##s"),
            ("re\u{200b}start\u{a0}a\0\u{fffd}", "restart=re\u{200b}start a"),
            ("a数据库a", "a 数 [UNK]=据 库 a"),
            ("Σς 한 🔥", "σ=Σ ##ς ᄒ=한 ##ᅡ=한 ##ᆫ=한 [UNK]=🔥"),
        ] {
            assert_eq!(split(text), pieces, "{text:?}");
        }
    }

    #[test]
    fn long_words_and_texts_are_bounded() {
        assert_eq!(split(&"a".repeat(100)).split(' ').count(), 100);
        assert_eq!(split(&"a".repeat(101)), format!("[UNK]={}", "a".repeat(101)));
        assert_eq!(split(&"数".repeat(9000)).split(' ').count(), MOST_PIECES);
    }
}
