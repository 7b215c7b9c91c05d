//! Puts the file, the line and the key in front of a config mistake.

use std::path::{Path, PathBuf};

use toml::de::DeTable;

use crate::error::Error;

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn resolve(&self, path: &Path) -> PathBuf {
        match (path.strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.path.parent().unwrap_or(Path::new("")).join(path),
        }
    }

    /// For a mistake that TOML or serde found.
    pub fn syntax(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let (table, _) = DeTable::parse_recoverable(self.text);
        let keys = keys_at(table.get_ref(), offset).unwrap_or_default();
        let message = error.message().trim_end().replace("unknown field", "unknown key");
        self.place(Error::new(message).hint("see docs/configuration.md"), offset, &keys.join("."))
    }

    /// For a mistake in the value of `keys`, or in the nearest table above it that exists.
    pub fn at(&self, keys: &[&str], error: Error) -> Error {
        let (root, _) = DeTable::parse_recoverable(self.text);
        let mut table = Some(root.get_ref());
        let mut offset = 0;
        for wanted in keys {
            let Some((key, value)) =
                table.and_then(|table| table.iter().find(|(key, _)| key.get_ref() == wanted))
            else {
                break;
            };
            offset = key.span().start;
            table = value.get_ref().as_table();
        }
        self.place(error, offset, &keys.join("."))
    }

    fn place(&self, error: Error, offset: usize, key: &str) -> Error {
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        let error = if key.is_empty() { error } else { error.at(key) };
        error.at(format!("{}:{line}", self.path.display()))
    }
}

/// The path of the innermost key whose name or value covers `offset`.
fn keys_at(table: &DeTable, offset: usize) -> Option<Vec<String>> {
    table.iter().find_map(|(key, value)| {
        let inner = value.get_ref().as_table().and_then(|inner| keys_at(inner, offset));
        let is_here = key.span().contains(&offset) || value.span().contains(&offset);
        let inner = inner.or_else(|| is_here.then(Vec::new))?;
        Some(std::iter::once(key.get_ref().to_string()).chain(inner).collect())
    })
}
