//! A word list as a table: which columns have the words and the scores, and whether it has a header.

use std::borrow::Cow;

use super::is_number;
use crate::formats::{Result, csv_fields};
use crate::text::SEPARATORS;

const WORD_NAMES: [&str; 9] =
    ["word", "words", "entry", "answer", "term", "headword", "token", "lemma", "spelling"];
const SCORE_NAMES: [&str; 6] = ["score", "points", "rating", "weight", "count", "freq"];
const OTHER_NAMES: [&str; 8] =
    ["id", "rank", "index", "length", "clue", "definition", "meaning", "pos"];

/// A quoted field that spans more lines than this has probably lost its closing quote.
const MAX_RECORD_LINES: usize = 100;

/// No table has more columns that matter.
const MAX_COLUMNS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Columns {
    pub word: usize,
    pub score: Option<usize>,
}

impl Columns {
    pub const USUAL: Self = Self { word: 0, score: Some(1) };

    /// `header` may be empty.
    pub fn detect(header: &[Cow<'_, str>], rows: &[Vec<Cow<'_, str>>]) -> Self {
        let mostly = |column: usize, test: fn(&str) -> bool| {
            2 * rows.iter().filter(|row| row.get(column).is_some_and(|field| test(field))).count()
                > rows.len()
        };
        let is_text =
            |column: &usize| mostly(*column, |field| !field.is_empty() && !is_number(field));
        let named = |names: &[&str], matches: fn(&str, &str) -> bool| {
            names.iter().find_map(|name| {
                header.iter().position(|field| matches(&field.to_lowercase(), name))
            })
        };
        let word = named(&WORD_NAMES, |field, name| field == name)
            .or_else(|| (0..MAX_COLUMNS).find(is_text))
            .unwrap_or(0);
        let is_score = |column: &usize| {
            mostly(*column, is_number)
                && !header
                    .get(*column)
                    .is_some_and(|name| OTHER_NAMES.contains(&&*name.to_lowercase()))
        };
        let is_next_usable = header.is_empty() && !is_text(&(word + 1));
        let score = named(&SCORE_NAMES, |field, name| field.starts_with(name))
            .filter(|&column| column != word)
            .or(is_next_usable.then_some(word + 1))
            .or_else(|| (word + 1..MAX_COLUMNS).find(is_score));
        Self { word, score }
    }
}

/// Whether these are clearly the names of columns.
pub fn is_known_header(fields: &[Cow<'_, str>]) -> bool {
    let is_one_of = |names: &[&str]| {
        fields.iter().any(|field| names.iter().any(|name| field.eq_ignore_ascii_case(name)))
    };
    is_one_of(&WORD_NAMES) && may_be_header(fields)
}

pub fn may_be_header(fields: &[Cow<'_, str>]) -> bool {
    fields.iter().filter(|field| !field.is_empty()).count() > 1
        && !fields.iter().any(|field| is_number(field))
}

/// The trimmed fields of a line. A comma belongs to a phrase if another character separates the
/// fields, and a quote does unless it encloses a whole field.
pub fn split(line: &str) -> Vec<Cow<'_, str>> {
    let outside_quotes = || line.split('"').step_by(2);
    let strong = outside_quotes().flat_map(str::chars).find(|c| matches!(c, ';' | '\t'));
    let after_comma = || outside_quotes().find_map(|part| part.split_once(','));
    let is_comma_first = strong.is_some_and(|strong| {
        after_comma().is_some_and(|(before, after)| {
            !before.contains(strong)
                && line.find(',') < line.find(strong)
                && is_number(after.split(SEPARATORS).next().unwrap_or_default().trim())
        })
    });
    let separator = strong.filter(|_| !is_comma_first);
    if has_quoted_field(line) {
        return csv_fields::split_at(line, separator.unwrap_or(','))
            .into_iter()
            .map(Cow::Owned)
            .collect();
    }
    let (first, rest) = match separator {
        Some(separator) => line.split_once(separator),
        None => line.split_once(SEPARATORS),
    }
    .map_or((line, None), |(first, rest)| (first, Some(rest)));
    let rest = rest.into_iter().flat_map(|rest| rest.split(SEPARATORS));
    [first].into_iter().chain(rest).map(|field| field.trim().into()).collect()
}

fn has_quoted_field(line: &str) -> bool {
    let ends_field = |(end, _): (usize, &str)| {
        let rest = line[end + 1..].trim_start_matches(' ');
        end > 0 && (rest.is_empty() || rest.starts_with(SEPARATORS))
    };
    (line.starts_with('"') || opens_later_field(line)) && line.match_indices('"').any(ends_field)
}

fn opens_later_field(line: &str) -> bool {
    line.match_indices('"')
        .any(|(start, _)| line[..start].trim_end_matches(' ').ends_with(SEPARATORS))
}

/// Appends the following lines if a quoted field, such as a definition, continues on them.
pub fn join_record<'a>(
    line: &'a str,
    rest: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<Cow<'a, str>> {
    let is_unbalanced = |text: &str| text.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    if !is_unbalanced(line)
        || !opens_later_field(line)
        || line.ends_with('"') && !line.ends_with("\"\"")
    {
        return Ok(line.into());
    }
    let mut record = line.to_owned();
    for (_, next) in rest.take(MAX_RECORD_LINES) {
        record.extend([" ", next]);
        if is_unbalanced(next) {
            return Ok(record.into());
        }
    }
    Err("a quoted field is not closed".into())
}
