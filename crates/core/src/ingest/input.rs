//! From the paths on a command line to the files to read.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use super::{slack, spool::Spool};
use crate::error::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Input {
    /// `source` is relative, and the same from any working directory.
    File {
        path: PathBuf,
        source: String,
    },
    Stdin,
    Member(Box<Member>),
    Slack(Box<slack::Folder>),
}

/// A file of an archive, a sheet of a workbook, or a channel of a chat.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Member {
    /// As messages name it.
    pub(super) shown: String,
    pub(super) source: String,
    pub(super) file_name: String,
    pub(super) content: Spool,
}

impl From<Member> for Input {
    fn from(member: Member) -> Self {
        Self::Member(Box::new(member))
    }
}

impl Input {
    pub fn file_name(&self) -> Option<String> {
        match self {
            Self::File { path, .. } => Some(path.file_name()?.to_string_lossy().into_owned()),
            Self::Member(member) => Some(member.file_name.clone()),
            Self::Stdin | Self::Slack(_) => None,
        }
    }

    pub fn source(&self) -> &str {
        match self {
            Self::File { source, .. } => source,
            Self::Member(member) => &member.source,
            Self::Stdin | Self::Slack(_) => "",
        }
    }

    /// Pipes cannot.
    pub(super) fn can_be_read_twice(&self) -> bool {
        match self {
            Self::File { path, .. } => path.is_file() && !path.starts_with("/dev"),
            Self::Member(_) => true,
            Self::Stdin | Self::Slack(_) => false,
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, .. } => path.display().fmt(f),
            Self::Member(member) => f.write_str(&member.shown),
            Self::Slack(folder) => folder.path().display().fmt(f),
            Self::Stdin => f.write_str("standard input"),
        }
    }
}

/// The files at or below `paths`, sorted within each folder. `-` is standard input.
/// The days of a Slack export's channels are one input.
pub fn walk(paths: &[PathBuf]) -> Vec<Result<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.as_os_str() == "-" {
            inputs.push(Ok(Input::Stdin));
            continue;
        }
        match fs::metadata(path) {
            Err(error) => inputs.push(Err(unreadable(path, &error))),
            Ok(metadata) if metadata.is_dir() => inputs.extend(files_below(path)),
            Ok(_) => {
                let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
                let name = Path::new(path.file_name().unwrap_or_default());
                let source = source(&own_name(folder.unwrap_or(Path::new("."))), name);
                inputs.push(Ok(Input::File { path: path.clone(), source }));
            }
        }
    }
    slack::gather(inputs, paths)
}

fn files_below(folder: &Path) -> impl Iterator<Item = Result<Input>> {
    let name = own_name(folder);
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    WalkDir::new(folder)
        .follow_links(true)
        .sort_by(|a, b| a.file_name().cmp(b.file_name()))
        .into_iter()
        .filter_entry(move |entry| entry.depth() == 0 || !is_hidden(entry))
        .filter_map(move |entry| match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let source = source(&name, entry.path().strip_prefix(folder).ok()?);
                Some(Ok(Input::File { path: entry.into_path(), source }))
            }
            Ok(_) => None,
            // A loop has no I/O error, and leads only to files that are read anyway.
            Err(error) => Some(Err(unreadable(error.path().unwrap_or(folder), error.io_error()?))),
        })
}

/// A folder's name, even when it is spelled `.` or `..`.
pub(super) fn own_name(folder: &Path) -> PathBuf {
    let resolved = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
    resolved.file_name().unwrap_or_default().into()
}

fn source(folder: &Path, below: &Path) -> String {
    let parts: Vec<_> = folder.iter().chain(below).map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    super::decode::cannot_read(error).at(path.display())
}
