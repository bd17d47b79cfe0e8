//! Tells a title or a size line above a grid from the grid's first row.
//!
//! Mistaking a row for a title would solve a different puzzle, while the opposite mistake causes an
//! error. So a line is a title only if it is very unlikely to be a mistyped row.

use std::collections::HashMap;

use super::row::LineFormat;
use crate::formats::source::SourceLine;
use crate::text::{SEPARATORS, has_mixed_case, letters};

/// A tile longer than this, among short ones, reads as a word.
const LONGEST_USUAL_TILE: usize = 3;

/// How many lines at the end of the file determine the shape of a row.
const SAMPLE: usize = 64;

pub struct Headings {
    pub titles: Vec<SourceLine>,
    /// The line that gives the size, with its one or two numbers.
    pub size: Option<(usize, Vec<usize>)>,
}

/// What the rows of a grid look like.
struct RowShape {
    format: LineFormat,
    width: usize,
    longest_tile: usize,
    has_mixed_case: bool,
    has_only_numbers: bool,
}

/// Removes the headings from the start of `lines`.
pub fn take(lines: &mut Vec<SourceLine>) -> Headings {
    let mut headings = Headings { titles: Vec::new(), size: None };
    let filled: Vec<usize> = (0..lines.len()).filter(|&at| !is_empty(&lines[at])).collect();
    let lower_half = filled[filled.len() / 2..].iter().rev().take(SAMPLE);
    let Some(row_shape) = RowShape::of(&lower_half.map(|&at| &lines[at]).collect::<Vec<_>>())
    else {
        return headings;
    };

    let mut taken = 0;
    for (place, pair) in filled.windows(2).enumerate() {
        let (line, below) = (&lines[pair[0]], &filled[place + 1..]);
        let is_set_apart = pair[1] > pair[0] + 1 && below.get(1) == Some(&(pair[1] + 1));
        if let Some(size) = row_shape.read_size(&line.text).filter(|_| headings.size.is_none()) {
            headings.size = Some((line.number, size));
        } else if row_shape.is_title(&line.text, is_set_apart) {
            headings.titles.push(line.clone());
        } else {
            break;
        }
        taken = pair[0] + 1;
    }
    lines.drain(..taken);
    headings
}

pub fn is_empty(line: &SourceLine) -> bool {
    words(&line.text).next().is_none()
}

impl RowShape {
    fn of(lines: &[&SourceLine]) -> Option<Self> {
        let split = |line: &&SourceLine| {
            (LineFormat::of(&line.text), LineFormat::of(&line.text).split(&line.text))
        };
        let mut rows: Vec<_> = lines.iter().map(split).collect();
        let mut votes = HashMap::<_, usize>::new();
        rows.iter()
            .for_each(|(format, tiles)| *votes.entry((*format, tiles.len())).or_default() += 1);
        let shapes = rows.iter().rev().map(|(format, tiles)| (*format, tiles.len()));
        let (format, width) = shapes.max_by_key(|shape| votes[shape])?;

        rows.retain(|row| (row.0, row.1.len()) == (format, width));
        let tiles = || rows.iter().flat_map(|(_, tiles)| tiles);
        Some(Self {
            format,
            width,
            longest_tile: tiles().map(|tile| letters(tile).count()).max()?,
            has_mixed_case: has_mixed_case(&tiles().map(String::as_str).collect::<String>()),
            has_only_numbers: tiles().all(|tile| tile.bytes().all(|byte| byte.is_ascii_digit())),
        })
    }

    fn fits(&self, text: &str) -> bool {
        self.format.split(text).len() == self.width
    }

    /// Reads `4`, `3 4` or `3x4`, unless that could be a row.
    fn read_size(&self, text: &str) -> Option<Vec<usize>> {
        let parts = text.split(|c: char| c.is_whitespace() || ",;\"xX×".contains(c));
        let numbers = parts.filter(|part| !part.is_empty()).map(|part| part.parse().ok());
        let numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
        let is_full_row = self.fits(text) && !self.format.split(text).contains(&String::new());
        let is_row = match self.has_only_numbers {
            true => is_full_row,
            false => is_full_row && !numbers.contains(&self.width),
        };
        let are_labels = text.starts_with(SEPARATORS) && matches!(numbers[..], [0, 1] | [1, 2]);
        (matches!(numbers.len(), 1 | 2) && !is_row && !are_labels).then_some(numbers)
    }

    /// `is_set_apart`: a blank line follows it, but none follows the next line.
    fn is_title(&self, text: &str, is_set_apart: bool) -> bool {
        let looks_like_prose = has_mixed_case(text) && !self.has_mixed_case;
        match self.format {
            LineFormat::Solid => self.is_title_of_solid_rows(text, looks_like_prose, is_set_apart),
            _ => self.is_title_of_split_rows(text, looks_like_prose, is_set_apart),
        }
    }

    fn is_title_of_solid_rows(
        &self,
        text: &str,
        looks_like_prose: bool,
        is_set_apart: bool,
    ) -> bool {
        let lengths: Vec<_> = words(text).map(|word| letters(word).count()).collect();
        let is_phrase = lengths.len() > 1 && lengths.iter().any(|&length| length > 1);
        // A row with a `Qu` in it has both cases too, but not in this order.
        let is_capitalised =
            looks_like_prose && !text.trim().chars().skip(1).any(char::is_uppercase);
        let is_far_off = lengths.iter().sum::<usize>().abs_diff(self.width) > 1;
        let signs =
            [is_phrase, is_capitalised || is_phrase && looks_like_prose, is_far_off, is_set_apart];
        signs.into_iter().filter(|&sign| sign).count() >= 2
    }

    fn is_title_of_split_rows(
        &self,
        text: &str,
        looks_like_prose: bool,
        is_set_apart: bool,
    ) -> bool {
        let tiles = self.format.split(text);
        let longest = self.longest_tile.max(LONGEST_USUAL_TILE);
        let long = tiles.iter().filter(|tile| letters(tile).count() > longest).count();
        let short = tiles.iter().filter(|tile| !tile.is_empty()).count() - long;
        if !self.fits(text) {
            let signs =
                [long > 0, looks_like_prose, LineFormat::of(text) != self.format, is_set_apart];
            return signs.into_iter().filter(|&sign| sign).count() >= 2 || long > short;
        }
        // A single word of one case, in a row that fits, is a rebus.
        let is_prose = has_mixed_case(text) || words(text).count() > long + short || long > 1;
        is_prose && long > 0 && (long >= short || is_set_apart)
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c);
    text.split(is_gap).filter(|word| !word.is_empty())
}
