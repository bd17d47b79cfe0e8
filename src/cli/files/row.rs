//! Parts one line into tiles.

pub use crate::text::SEPARATORS;
use crate::text::letters;

/// How a line falls into tiles. One line of a later form makes the whole grid of that form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowFormat {
    Solid,
    Spaced,
    /// Between bars, as in a Markdown table.
    Barred,
    Separated,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub line: usize,
    /// An empty tile is an empty cell.
    pub tiles: Vec<String>,
}

impl RowFormat {
    pub fn of(text: &str) -> Self {
        let inner = text.trim();
        if text.contains(SEPARATORS) || is_enclosed(inner, '"') {
            Self::Separated
        } else if is_enclosed(inner, '|') {
            Self::Barred
        } else if inner.contains(char::is_whitespace) {
            Self::Spaced
        } else {
            Self::Solid
        }
    }

    pub fn split(self, text: &str) -> Vec<String> {
        match self {
            Self::Solid => letters(text.trim()).map(str::to_owned).collect(),
            Self::Spaced => text.split_whitespace().map(str::to_owned).collect(),
            Self::Barred => {
                let inner = text.trim().strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
                inner.unwrap_or(text).split('|').map(|tile| tile.trim().to_owned()).collect()
            }
            Self::Separated => fields(text),
        }
    }
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.tiles.iter().all(String::is_empty)
    }
}

fn is_enclosed(text: &str, mark: char) -> bool {
    text.len() > 2 && text.starts_with(mark) && text.ends_with(mark)
}

/// The fields of a line of CSV or TSV.
fn fields(text: &str) -> Vec<String> {
    // As in a request, any of the separators parts fields. Only quotes need a parser.
    if !text.contains('"') {
        return text.split(SEPARATORS).map(|field| field.trim().to_owned()).collect();
    }
    let mut unquoted = text.split('"').step_by(2).flat_map(str::bytes);
    let separator = unquoted.find(|&byte| SEPARATORS.contains(&byte.into())).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let record = reader.records().next().and_then(Result::ok).unwrap_or_default();
    // The parser leaves the quotes of a field that a space precedes.
    let unquote = |field: &str| match is_enclosed(field, '"') {
        true => field[1..field.len() - 1].to_owned(),
        false => field.to_owned(),
    };
    record.iter().map(str::trim).map(unquote).collect()
}

/// Whether this only draws a line across a table, or is Excel's note of the separator.
pub fn is_decoration(text: &str) -> bool {
    let text = text.trim();
    let is_stroke = |c: char| "-=+|: ".contains(c) || ('\u{2500}'..='\u{257F}').contains(&c);
    let is_ruler = text.chars().all(is_stroke)
        && (text.contains("--") || text.contains("==") || text.contains('\u{2500}'));
    is_ruler || (text.len() <= 5 && text.starts_with("sep=")) || text.starts_with("```")
}
