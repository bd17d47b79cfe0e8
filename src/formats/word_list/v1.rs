//! Version 1 of the reader, for which each line is a word and an optional score. It must not
//! change, because stored dictionaries, jobs and resume tokens depend on how it reads a list.

use std::borrow::Cow;

use super::{DEFAULT_SCORE, check_word, numbered_lines};
use crate::formats::Result;
use crate::input::quote;
use crate::text::SEPARATORS;
use crate::words::Entries;

pub fn read(text: &str) -> Result<Entries> {
    let mut entries = Entries::default();
    for (number, line) in numbered_lines(text) {
        if !(line.starts_with('#') || (entries.is_empty() && is_header(line))) {
            read_line(line, &SEPARATORS, &mut entries).map_err(|error| error.on_line(number))?;
        }
    }
    if entries.is_empty() { Err("the file has no word".into()) } else { Ok(entries) }
}

pub fn read_line(line: &str, separators: &[char], entries: &mut Entries) -> Result<()> {
    let (word, score) = split(line, separators)?;
    if word.is_empty() {
        // A spreadsheet writes an empty row as its separators alone.
        let is_blank =
            line.chars().all(|c| separators.contains(&c) || c.is_whitespace() || c == '"');
        return if is_blank {
            Ok(())
        } else {
            Err(format!("the line has no word: {}", quote(line)).into())
        };
    }
    check_word(&word)?;
    entries.add(&word, score);
    Ok(())
}

/// Whether this is what a spreadsheet puts above a list: Excel's `sep=`, or the columns' names.
fn is_header(line: &str) -> bool {
    let mut fields = line.split(SEPARATORS).map(|field| field.trim().trim_matches('"'));
    let mut next_is =
        |name: &str| fields.next().is_some_and(|field| field.eq_ignore_ascii_case(name));
    (line.starts_with("sep=") && line.len() <= 5) || (next_is("word") && next_is("score"))
}

/// Splits a line into its word and its score.
fn split<'a>(line: &'a str, separators: &[char]) -> Result<(Cow<'a, str>, i32)> {
    if let Some((word, rest)) = unquote(line, separators) {
        return Ok((
            word,
            rest.get(1..).map_or(Ok(DEFAULT_SCORE), |rest| read_score(rest, separators))?,
        ));
    }
    let Some((word, rest)) = line.split_once(separators) else {
        return Ok((line.into(), DEFAULT_SCORE));
    };
    match (read_score(rest, separators), line.split_once([';', '\t'])) {
        (Ok(score), _) => Ok((word.trim().into(), score)),
        // A comma may belong to a phrase, if another character separates the fields.
        (Err(_), Some((phrase, rest))) if phrase.len() > word.len() => {
            Ok((phrase.trim().into(), read_score(rest, separators)?))
        }
        (Err(cause), _) => Err(cause),
    }
}

/// If the first field is in quotes as in CSV, its text, and the rest from its separator on.
fn unquote<'a>(line: &'a str, separators: &[char]) -> Option<(Cow<'a, str>, &'a str)> {
    let inside = line.strip_prefix('"')?;
    inside.match_indices('"').find_map(|(end, _)| {
        let rest = inside[end + 1..].trim_start_matches(' ');
        let ends_field = rest.is_empty() || rest.starts_with(separators);
        ends_field.then(|| (inside[..end].trim().replace("\"\"", "\"").into(), rest))
    })
}

/// Reads the first of `fields`.
fn read_score(fields: &str, separators: &[char]) -> Result<i32> {
    let field = fields.split(separators).next().unwrap_or_default().trim().trim_matches('"');
    // A spreadsheet may write 50 as 50.0, but 1.000 is a thousand in half the world.
    let whole = field.strip_suffix(".0").or(field.strip_suffix(".00")).unwrap_or(field);
    match whole.parse() {
        Ok(score) => Ok(score),
        Err(_) if field.is_empty() => Ok(DEFAULT_SCORE),
        Err(_) => Err(format!("the score {} is not a whole number", quote(field)).into()),
    }
}
