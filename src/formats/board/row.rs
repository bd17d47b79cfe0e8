//! Splits one line of a board into tiles.

use crate::formats::csv_fields::{self, is_enclosed};
use crate::text::{SEPARATORS, letters};

/// How a line is split. A grid has the last of these formats that any of its lines has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LineFormat {
    Solid,
    Spaced,
    /// Between bars, as in a Markdown table.
    Barred,
    Separated,
}

#[derive(Clone, Debug)]
pub struct TileRow {
    pub line: usize,
    /// An empty tile is an empty cell.
    pub tiles: Vec<String>,
}

impl LineFormat {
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
                inner.unwrap_or(text).split('|').flat_map(tiles_between_bars).collect()
            }
            Self::Separated => csv_fields::split(text),
        }
    }
}

/// Bars may separate groups of tiles, as in `| A B | C D |`.
fn tiles_between_bars(text: &str) -> Vec<String> {
    let words = LineFormat::Spaced.split(text);
    let is_group = words.len() > 1 && words.iter().all(|word| letters(word).count() <= 2);
    if is_group { words } else { vec![text.trim().to_owned()] }
}

impl TileRow {
    pub fn is_empty(&self) -> bool {
        self.tiles.iter().all(String::is_empty)
    }

    /// Splits the row's only tile, which holds the whole row.
    pub fn expand(&mut self) {
        if let [text] = &self.tiles[..] {
            self.tiles = LineFormat::of(text).split(text);
        }
    }
}
