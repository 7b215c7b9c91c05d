//! A list that may outgrow the memory, for output that cannot start until all of it is known.

use std::{
    io::{BufRead, BufReader, Seek, Write},
    marker::PhantomData,
};

use faildna::error::{Error, Result};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::SpooledTempFile;

/// Beyond this it moves to a temporary file, which has no name and only its owner can read.
const IN_MEMORY: usize = 4 << 20;

pub struct Spool<T> {
    lines: SpooledTempFile,
    count: usize,
    item: PhantomData<T>,
}

impl<T> Default for Spool<T> {
    fn default() -> Self {
        Self { lines: SpooledTempFile::new(IN_MEMORY), count: 0, item: PhantomData }
    }
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    pub fn push(&mut self, item: &T) -> Result<()> {
        let mut line = serde_json::to_vec(item).map_err(unusable)?;
        line.push(b'\n');
        self.count += 1;
        self.lines.write_all(&line).map_err(unusable)
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn into_items(mut self) -> impl Iterator<Item = Result<T>> {
        let failure = self.lines.rewind().err().map(Err);
        let lines = failure.into_iter().chain(BufReader::new(self.lines).lines());
        lines.map(|line| serde_json::from_str(&line.map_err(unusable)?).map_err(unusable))
    }
}

fn unusable(error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot use a temporary file: {error}"))
        .hint("free some space, or set TMPDIR")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_order_when_it_moves_to_a_file() {
        let items = ["a\n".repeat(IN_MEMORY / 4), "b".repeat(IN_MEMORY / 2), "c".to_owned()];
        let mut spool = Spool::default();
        items.iter().for_each(|item| spool.push(item).unwrap());
        assert!(spool.lines.is_rolled());
        assert!(spool.into_items().map(Result::unwrap).eq(items));
    }
}
