//! A file or standard input, as bytes or as numbered lines of any encoding and line ending.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::cli::error::{CliError, Result};
use crate::input::MAX_FILE_BYTES;

/// Enough to tell an encoding or a binary format by.
const HEAD_BYTES: u64 = 64;

pub struct InputFile {
    pub name: String,
    encoding: Option<&'static Encoding>,
    reader: Box<dyn Read + Send>,
    size: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct SourceLine {
    /// From 1.
    pub number: usize,
    /// Bytes that could not be decoded are U+FFFD, since they do no harm in a title or a comment.
    pub text: String,
}

pub struct LineReader {
    pub name: String,
    reader: Box<dyn BufRead + Send>,
    count: usize,
    follows_return: bool,
    bytes_read: usize,
    /// About how many bytes the decoded text has.
    size: Option<u64>,
}

/// UTF-16 without a byte-order mark shows by the zero half of its ASCII characters.
pub fn sniff_encoding(head: &[u8]) -> &'static Encoding {
    match head {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => Encoding::for_bom(head).map_or(UTF_8, |(encoding, _)| encoding),
    }
}

impl InputFile {
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        if path == "-" {
            let name = "standard input".to_owned();
            return Ok(Self { name, encoding, reader: Box::new(io::stdin()), size: None });
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| CliError::about(&name, error))?;
        let size = file.metadata().ok().map(|about| about.len()).filter(|&size| size > 0);
        Ok(Self { name, encoding, reader: Box::new(file), size })
    }

    #[cfg(any(fuzzing, test))]
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self {
            name: String::new(),
            encoding: None,
            reader: Box::new(Cursor::new(bytes.to_vec())),
            size: None,
        }
    }

    pub fn error(&self, cause: impl Display) -> CliError {
        CliError::about(&self.name, cause)
    }

    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        let bytes = self.take(MAX_FILE_BYTES as u64 + 1)?;
        if bytes.len() > MAX_FILE_BYTES { Err(self.error(too_large())) } else { Ok(bytes) }
    }

    /// Makes bytes that were read the next to be read.
    pub fn put_back(&mut self, bytes: Vec<u8>) {
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(bytes).chain(rest));
    }

    fn take(&mut self, most: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.reader.by_ref().take(most).read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|error| self.error(error))
    }

    pub fn into_lines(mut self) -> Result<LineReader> {
        let head = self.take(HEAD_BYTES)?;
        let encoding = self.encoding.unwrap_or_else(|| sniff_encoding(&head));
        let is_wide = [UTF_16LE, UTF_16BE].contains(&encoding);
        if head.starts_with(b"PK\x03\x04") || (!is_wide && head.contains(&0)) {
            return Err(self.error("is not text (save a spreadsheet as CSV)"));
        }
        self.put_back(head);
        let mut decoding = DecodeReaderBytesBuilder::new();
        decoding.encoding(Some(encoding)).bom_override(true);
        Ok(LineReader {
            name: self.name,
            reader: Box::new(BufReader::new(decoding.build(self.reader))),
            count: 0,
            follows_return: false,
            bytes_read: 0,
            size: self.size.map(|size| if is_wide { size / 2 } else { size }),
        })
    }

    /// The name and all the lines.
    pub fn into_text(self) -> Result<(String, Vec<SourceLine>)> {
        let mut lines = self.into_lines()?;
        let text = lines.read_rest()?;
        Ok((lines.name, text))
    }
}

impl LineReader {
    pub fn read(&mut self) -> Result<Option<SourceLine>> {
        let mut bytes = Vec::new();
        loop {
            let buffer =
                self.reader.fill_buf().map_err(|error| CliError::about(&self.name, error))?;
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            if std::mem::take(&mut self.follows_return) && buffer.first() == Some(&b'\n') {
                self.reader.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let is_whole = end.is_some() || buffer.is_empty();
            bytes.extend(&buffer[..end.unwrap_or(buffer.len())]);
            self.follows_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
            self.bytes_read += used;
            if bytes.len() > MAX_FILE_BYTES {
                return Err(CliError::at_line(&self.name, self.count + 1, too_large()));
            }
            if is_whole {
                break;
            }
        }
        self.count += 1;
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        // Joined files have byte-order marks inside, DOS ended a file with Ctrl-Z, and text from
        // the web has spaces of no width.
        const UNSEEN: [char; 3] = ['\u{FEFF}', '\u{1A}', '\u{200B}'];
        if !text.is_ascii() || text.ends_with('\u{1A}') {
            text = text.replace(UNSEEN, "").replace('\u{A0}', " ");
        }
        Ok(Some(SourceLine { number: self.count, text }))
    }

    pub fn read_rest(&mut self) -> Result<Vec<SourceLine>> {
        let (mut lines, start) = (Vec::new(), self.bytes_read);
        while let Some(line) = self.read()? {
            if self.bytes_read - start > MAX_FILE_BYTES {
                return Err(CliError::about(&self.name, too_large()));
            }
            lines.push(line);
        }
        Ok(lines)
    }

    pub fn fraction_read(&self) -> Option<f64> {
        self.size.map(|size| (self.bytes_read as f64 / size as f64).min(1.0))
    }
}

impl SourceLine {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

/// For text that is part of the puzzle.
pub fn check_decoded(file: &str, line: usize, text: &str) -> Result<()> {
    match text.contains(char::REPLACEMENT_CHARACTER) {
        true => Err(CliError::at_line(
            file,
            line,
            "is not UTF-8: name its encoding, as in --encoding latin1",
        )),
        false => Ok(()),
    }
}

fn too_large() -> String {
    format!("is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)
}
