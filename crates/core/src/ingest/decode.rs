//! Bytes to text, however the file was saved.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Input, Kind, limits, spool::Spool};
use crate::error::{Error, Result};

pub const BINARY: &str = "a binary file";

pub enum Content {
    Text(Stream),
    /// With the reason to give for leaving it out.
    Binary(&'static str),
}

pub struct Stream {
    /// A copy of the start of the text, with Unix line ends.
    pub head: String,
    /// `head` is all of it.
    pub is_short: bool,
    /// From the start. Pass what is read through [`to_text`].
    pub bytes: Box<dyn BufRead>,
}

impl Stream {
    /// The text inside a code fence that wraps all of it, as when it was copied from a chat.
    pub fn inside_fence(&self) -> Option<Self> {
        let fenced = self.head.trim().strip_prefix("```")?.strip_suffix("```")?;
        let inner = fenced.get(fenced.find('\n')?..)?;
        (self.is_short && !inner.contains("```")).then(|| Self {
            head: inner.to_owned(),
            is_short: true,
            bytes: Box::new(Cursor::new(inner.to_owned())),
        })
    }

    pub fn into_text(self, limit: usize) -> Result<String> {
        let bytes = take(self.bytes, limit + 1)?;
        if bytes.len() > limit {
            return Err(limits::too_large("the text", limit).hint("split it into smaller files"));
        }
        Ok(unix_lines(&to_text(&bytes)))
    }
}

/// The whole of a small input, such as an alert or a runbook.
pub fn read_text(input: &Input) -> Result<String> {
    match open(input)? {
        Content::Text(stream) => stream.into_text(limits::TEXT_BYTES),
        Content::Binary(reason) => Err(Error::new(reason)),
    }
}

/// Opens an input that should be plain text.
pub fn open(input: &Input) -> Result<Content> {
    let raw = Raw::open(input)?;
    Ok(match Kind::of(&raw.start, "")? {
        Kind::Pdf => Content::Binary("a PDF; save it as text"),
        Kind::Zip => Content::Binary("an Office file or archive; save it as text"),
        Kind::Unread(reason) => Content::Binary(reason),
        Kind::Mime | Kind::Other => raw.decode(),
    })
}

/// An input whose first bytes have been read.
pub struct Raw {
    pub start: Vec<u8>,
    rest: Box<dyn Read>,
}

impl Raw {
    pub fn open(input: &Input) -> Result<Self> {
        let mut rest: Box<dyn Read> = match input {
            Input::File { path, .. } => Box::new(File::open(path).map_err(|e| cannot_read(&e))?),
            Input::Member(member) => Box::new(member.content.clone()),
            Input::Stdin => Box::new(io::stdin()),
            Input::Slack(_) => return Err(Error::new("a folder").hint("name a file")),
        };
        let start = take(&mut rest, limits::HEAD_BYTES)?;
        // A terminal would wait for a second end of input.
        let rest = if start.len() < limits::HEAD_BYTES { Box::new(io::empty()) } else { rest };
        Ok(Self { start, rest })
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let bytes = take(Cursor::new(self.start).chain(self.rest), limits::FILE_BYTES + 1)?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(limits::too_large("the file", limits::FILE_BYTES)
                .hint("save it without its images, or split it"));
        }
        Ok(bytes)
    }

    /// An archive is read from its end, so one from a pipe is put aside first.
    pub fn into_seekable(self, input: &Input) -> Result<Spool> {
        match input {
            Input::Member(member) => Ok(member.content.clone()),
            Input::File { path, .. } if input.can_be_read_twice() => {
                File::open(path).and_then(Spool::of_file).map_err(|error| cannot_read(&error))
            }
            _ => {
                let whole = Cursor::new(self.start).chain(self.rest);
                let spool = Spool::fill(whole.take(limits::PIPED_ARCHIVE_BYTES as u64 + 1), |e| {
                    cannot_read(&e)
                })?;
                if spool.size() > limits::PIPED_ARCHIVE_BYTES as u64 {
                    return Err(limits::too_large(
                        "the piped archive",
                        limits::PIPED_ARCHIVE_BYTES,
                    )
                    .hint("import it from a file"));
                }
                Ok(spool)
            }
        }
    }

    pub fn decode(self) -> Content {
        let Self { start, rest } = self;
        let is_short = start.len() < limits::HEAD_BYTES;
        let (encoding, mark) =
            Encoding::for_bom(&start).unwrap_or_else(|| (encoding_of(&start), 0));
        let head = encoding.decode_with_bom_removal(&start).0;
        if is_binary(&head) {
            return Content::Binary(BINARY);
        }
        let head = unix_lines(&head);
        let mut start = Cursor::new(start);
        start.set_position(mark as u64);
        let whole = start.chain(rest);
        let bytes: Box<dyn BufRead> = if encoding == UTF_8 {
            Box::new(BufReader::new(whole))
        } else {
            let decoder = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(whole);
            Box::new(BufReader::new(decoder))
        };
        Content::Text(Stream { head, is_short, bytes })
    }
}

/// Whether a file that starts with these bytes is no text in any encoding.
pub fn starts_binary(start: &[u8]) -> bool {
    let start = start.get(..16 * 1024).unwrap_or(start);
    is_binary(&encoding_of(start).decode(start).0)
}

/// A long file can look like UTF-8 until its first accent, far past the head.
pub fn to_text(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) if is_mostly_utf8(bytes) => String::from_utf8_lossy(bytes),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

pub fn cannot_read(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::NotFound => Error::new("no such file or folder").hint("check the path"),
        io::ErrorKind::PermissionDenied => {
            Error::new("permission denied").hint("make it readable to this user")
        }
        _ => Error::new(format!("cannot be read: {error}")),
    }
}

fn take(reader: impl Read, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64).read_to_end(&mut bytes).map_err(|error| cannot_read(&error))?;
    Ok(bytes)
}

pub fn unix_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    const SAMPLE: usize = 4096;
    let pairs = bytes.len().min(SAMPLE) / 2;
    let zeros = |at| bytes.iter().take(SAMPLE).skip(at).step_by(2).filter(|b| **b == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if odd * 2 > pairs && even * 10 < pairs => return UTF_16LE,
        (even, odd) if even * 2 > pairs && odd * 10 < pairs => return UTF_16BE,
        _ => {}
    }
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_some() && !is_mostly_utf8(bytes) => {
            let telling = bytes.iter().skip(error.valid_up_to().saturating_sub(SAMPLE));
            let sample: Vec<u8> = telling.take(8 * SAMPLE).copied().collect();
            // On a few stray accents the detector guesses wildly, and Western is likeliest.
            if sample.iter().filter(|byte| !byte.is_ascii()).count() < 8 {
                return WINDOWS_1252;
            }
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&sample, false);
            detector.guess(None, Utf8Detection::Deny)
        }
        _ => UTF_8,
    }
}

fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += usize::from(!chunk.invalid().is_empty());
    }
    good > bad
}

fn is_binary(text: &str) -> bool {
    let sample = || text.chars().take(8192);
    let odd = sample().filter(|c| c.is_control() && !c.is_whitespace() && *c != '\x1b').count();
    odd > 2 && odd * 50 > sample().count()
}
