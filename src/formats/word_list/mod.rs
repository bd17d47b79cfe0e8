//! Word lists: a file in any common layout, or the strings of a request.

mod columns;
mod json;
mod layout;
mod scores;
#[cfg(test)]
mod tests;
mod v1;

use std::borrow::Cow;

use encoding_rs::Encoding;

use self::layout::ListLayout;
use self::scores::{Number, ScoredEntries};
use super::source::is_fence;
use super::{Notes, Result, csv_fields, json_rows};
use crate::input::{InputError, ReaderVersion, TextError, quote};
use crate::text::{letters, lines};
use crate::words::{Entries, MAX_WORD_LETTERS};

const DEFAULT_SCORE: i32 = 50;

/// A solution must fit in a reply, and the limit on letters does not count spaces or marks.
const MAX_WORD_BYTES: usize = 512 << 10;

/// The user's choice between the readings of a line with several words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum WordLayout {
    /// Each whole line is one entry
    Phrases,
    /// The first word of each line is an entry, and the rest is ignored
    FirstWord,
    /// Every word is an entry
    AllWords,
}

/// A byte-order mark overrides `encoding`.
pub fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    let (text, encoding, has_errors) = encoding.decode(bytes);
    let Some((before, _)) =
        has_errors.then(|| text.split_once(char::REPLACEMENT_CHARACTER)).flatten()
    else {
        return Ok(text);
    };
    let cause = format!(
        "the text is not {}: name the file's encoding, such as \"latin1\"",
        encoding.name()
    );
    Err(TextError::new(cause).on_line(lines(before).count()))
}

/// Reads a dictionary's file by the rules of `version`.
pub fn read_file(
    bytes: &[u8],
    encoding: &'static Encoding,
    version: ReaderVersion,
    notes: &mut Notes,
) -> Result<Entries> {
    let text = decode(bytes, encoding)?;
    match version {
        ReaderVersion::V1 => v1::read(&text),
        ReaderVersion::V2 => read(&text, None, notes),
    }
}

/// Detects the layout, unless the user has chosen one.
pub fn read(text: &str, chosen: Option<WordLayout>, notes: &mut Notes) -> Result<Entries> {
    let mut entries = ScoredEntries::default();
    let first = entry_lines(text).next().filter(|_| chosen.is_none());
    if first.is_some_and(|(_, line)| json_rows::starts_json(line)) {
        json::read(text, &mut entries, notes)?;
    } else {
        let layout = ListLayout::detect(text, chosen, notes)?;
        let mut lines = numbered_lines(text);
        while let Some((number, line)) = lines.next() {
            if is_comment(line) {
                notes.skip(number, "a comment", line);
            } else {
                let record = columns::join_record(line, &mut lines)
                    .map_err(|error| error.on_line(number))?;
                layout
                    .read_line(number, &record, &mut entries, notes)
                    .map_err(|error| error.on_line(number))?;
            }
        }
    }
    let entries = entries.finish(notes)?;
    if entries.is_empty() { Err("the file has no word".into()) } else { Ok(entries) }
}

/// Writes a list in the one layout that every reader reads in the same way.
pub fn write(entries: &Entries) -> Vec<u8> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.delimiter(b';').quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    for (word, score) in [("word", "score".to_owned())]
        .into_iter()
        .chain(entries.iter().map(|(word, score)| (word, score.to_string())))
    {
        writer.write_record([word, &score]).expect("writing to memory cannot fail");
    }
    writer.into_inner().expect("writing to memory cannot fail")
}

/// Reads the strings of a request's `field`, each `WORD` or `WORD;SCORE`.
pub fn read_request(field: &str, given: &[String]) -> std::result::Result<Entries, InputError> {
    let mut entries = Entries::default();
    for (index, text) in given.iter().enumerate() {
        for line in lines(text) {
            // These have no layout to detect, so every version reads them alike.
            v1::read_line(line.trim(), &[';'], &mut entries)
                .map_err(|error| error.in_field(format!("{field}[{index}]")))?;
        }
    }
    Ok(entries)
}

/// The lines that are not blank, with their numbers.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Concatenated files have byte-order marks inside, and DOS ended a file with Ctrl-Z.
    let is_margin = |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{1A}');
    (1..)
        .zip(lines(text).map(move |line| line.trim_matches(is_margin)))
        .filter(|(_, line)| !line.is_empty())
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#')
        || line.starts_with("// ")
        || line.starts_with('`') && is_fence(line)
        || line.starts_with("sep=") && csv_fields::is_separator_hint(line)
}

fn entry_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    numbered_lines(text).filter(|(_, line)| !is_comment(line))
}

fn check_word(word: &str) -> Result<()> {
    if word.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        let hint = if word.contains('\0') { " (for UTF-16, name the encoding)" } else { "" };
        return Err(format!("the word has a control character{hint}: {}", quote(word)).into());
    }
    if word.len() > MAX_WORD_LETTERS
        && word.split_whitespace().flat_map(letters).count() > MAX_WORD_LETTERS
    {
        return Err(format!("the word has more than {MAX_WORD_LETTERS} letters").into());
    }
    if word.len() > MAX_WORD_BYTES {
        return Err(format!("the word has more than {MAX_WORD_BYTES} bytes").into());
    }
    Ok(())
}

fn is_number(text: &str) -> bool {
    !matches!(Number::parse(text), Number::Missing | Number::Invalid)
}
