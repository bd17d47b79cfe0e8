//! A file's contents, as bytes or as numbered lines of any encoding and line ending.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Notes, Result};
use crate::input::{MAX_FILE_BYTES, TextError, quote};

/// Enough to recognise UTF-16 or a binary format.
const HEAD_BYTES: u64 = 64;

pub struct Source {
    /// In lower case, without its dot. Readers go by the contents, and use this only as a hint.
    pub(super) extension: String,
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
    reader: Box<dyn BufRead + Send>,
    count: usize,
    follows_return: bool,
    bytes_read: usize,
    /// The approximate size of the decoded text.
    size: Option<u64>,
}

/// Recognises UTF-16 by its byte-order mark, or by the zero bytes of its ASCII characters.
pub fn sniff_encoding(head: &[u8]) -> &'static Encoding {
    match head {
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => Encoding::for_bom(head).map_or(UTF_8, |(encoding, _)| encoding),
    }
}

/// `None` for an empty label.
pub fn encoding_for_label(label: &str) -> Result<Option<&'static Encoding>> {
    match Encoding::for_label_no_replacement(label.as_bytes()) {
        None if !label.is_empty() => Err(TextError::new(format!(
            "{} is not a WHATWG encoding label, such as \"latin1\" or \"utf-16le\"",
            quote(label)
        ))),
        encoding => Ok(encoding),
    }
}

impl Source {
    /// `size` is the number of bytes, if that is known.
    pub fn new(
        name: &str,
        reader: impl Read + Send + 'static,
        size: Option<u64>,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase();
        Self { extension, encoding, reader: Box::new(reader), size }
    }

    pub fn from_bytes(name: &str, bytes: Vec<u8>, encoding: Option<&'static Encoding>) -> Self {
        Self::new(name, Cursor::new(bytes), None, encoding)
    }

    pub fn read_bytes(&mut self) -> Result<Vec<u8>> {
        let bytes = self.take(MAX_FILE_BYTES as u64 + 1)?;
        if bytes.len() > MAX_FILE_BYTES { Err(too_large("the file")) } else { Ok(bytes) }
    }

    /// Makes `bytes` the next to be read.
    pub(super) fn put_back(&mut self, bytes: Vec<u8>) {
        let rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        self.reader = Box::new(Cursor::new(bytes).chain(rest));
    }

    fn take(&mut self, limit: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader.by_ref().take(limit).read_to_end(&mut bytes).map_err(read_error)?;
        Ok(bytes)
    }

    pub(super) fn into_line_reader(mut self) -> Result<LineReader> {
        let head = self.take(HEAD_BYTES)?;
        let encoding = self.encoding.unwrap_or_else(|| sniff_encoding(&head));
        let is_wide = [UTF_16LE, UTF_16BE].contains(&encoding);
        if head.starts_with(b"PK\x03\x04") || (!is_wide && head.contains(&0)) {
            return Err(TextError::new("the file is not text (save a spreadsheet as CSV)"));
        }
        self.put_back(head);
        let mut decoding = DecodeReaderBytesBuilder::new();
        decoding.encoding(Some(encoding)).bom_override(true);
        Ok(LineReader {
            reader: Box::new(BufReader::new(decoding.build(self.reader))),
            count: 0,
            follows_return: false,
            bytes_read: 0,
            size: self.size.map(|size| if is_wide { size / 2 } else { size }),
        })
    }

    pub(super) fn into_lines(self) -> Result<Vec<SourceLine>> {
        self.into_line_reader()?.read_rest()
    }
}

impl LineReader {
    pub fn read(&mut self) -> Result<Option<SourceLine>> {
        let mut bytes = Vec::new();
        loop {
            let buffer = self.reader.fill_buf().map_err(read_error)?;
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
                return Err(too_large("the line").on_line(self.count + 1));
            }
            if is_whole {
                break;
            }
        }
        self.count += 1;
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        // Concatenated files have byte-order marks inside, DOS ended a file with Ctrl-Z, and text
        // from the web has zero-width spaces.
        const INVISIBLE: [char; 3] = ['\u{FEFF}', '\u{1A}', '\u{200B}'];
        if !text.is_ascii() || text.ends_with('\u{1A}') {
            text = text.replace(INVISIBLE, "").replace('\u{A0}', " ");
        }
        Ok(Some(SourceLine { number: self.count, text }))
    }

    pub fn read_rest(&mut self) -> Result<Vec<SourceLine>> {
        let (mut lines, start) = (Vec::new(), self.bytes_read);
        while let Some(line) = self.read()? {
            if self.bytes_read - start > MAX_FILE_BYTES {
                return Err(too_large("the file"));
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

    pub fn error(&self, cause: impl Into<String>) -> TextError {
        TextError::new(cause).on_line(self.number)
    }

    pub fn skip(&self, what: &str, notes: &mut Notes) {
        notes.skip(self.number, what, &self.text);
    }
}

/// For text that is part of the puzzle.
pub fn check_decoded(line: usize, text: &str) -> Result<()> {
    let cause = "the text is not UTF-8: name its encoding, as in --encoding latin1";
    match text.contains(char::REPLACEMENT_CHARACTER) {
        true => Err(TextError::new(cause).on_line(line)),
        false => Ok(()),
    }
}

/// Whether this line starts or ends a Markdown code block.
pub fn is_fence(text: &str) -> bool {
    let label = text.trim().strip_prefix("```").map(|rest| rest.trim_start_matches('`'));
    label.is_some_and(|label| label.chars().all(char::is_alphanumeric))
}

/// Blanks out the code fences and, if they are balanced, the text outside them.
pub fn unwrap_fences(lines: &mut [SourceLine], notes: &mut Notes) {
    let fences = lines.iter().filter(|line| is_fence(&line.text)).count();
    let mut is_inside = false;
    for line in lines.iter_mut().filter(|_| fences > 0) {
        if is_fence(&line.text) {
            is_inside = !is_inside;
            line.skip("a code fence", notes);
        } else if !is_inside && fences % 2 == 0 {
            line.skip("text outside the code fence", notes);
        } else {
            continue;
        }
        line.text.clear();
    }
}

fn read_error(error: io::Error) -> TextError {
    TextError::new(error.to_string())
}

fn too_large(what: &str) -> TextError {
    TextError::new(format!("{what} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}
