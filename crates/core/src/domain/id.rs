//! Content hashes. They are stored, so the recipe here never changes.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Crockford's alphabet: no i, l, o or u to misread.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGEST_CHARS: usize = 26;
const SHORT_CHARS: usize = 8;

/// 130 bits of SHA-256 over length-prefixed parts, in base 32.
pub fn digest(parts: &[&str]) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part.as_bytes());
    }
    let hash = hasher.finalize();
    let letter = |byte: &u8| ALPHABET.get(usize::from(byte % 32)).copied().map(char::from);
    hash.iter().take(DIGEST_CHARS).filter_map(letter).collect()
}

fn is_in_alphabet(byte: u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'a'..=b'z') && !matches!(byte, b'i' | b'l' | b'o' | b'u')
}

/// A digest short enough to type.
pub fn short_digest(parts: &[&str]) -> String {
    digest(parts).chars().take(SHORT_CHARS).collect()
}

/// The permanent identity of an incident. People use its id; entries use its key.
#[derive(
    Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(transparent)]
pub struct Key(String);

impl Key {
    pub fn of(parts: &[&str]) -> Self {
        Self(digest(parts))
    }

    /// Accepts only what [`Key::of`] can produce.
    pub fn parse(text: &str) -> Option<Self> {
        let valid = text.len() == DIGEST_CHARS && text.bytes().all(is_in_alphabet);
        valid.then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The id of an incident that was given none.
    pub fn short(&self) -> String {
        self.0.chars().take(SHORT_CHARS).collect()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
