//! Builds a matrix from items and colours that are given by name.

use std::borrow::Cow;
use std::collections::HashMap;

use super::matrix::{NO_COLOUR, SubsetError};
use super::{ColouredItem, CoverMatrix};
use crate::grid::MAX_TILE_BYTES;
use crate::input::{InputError, TextError, quote};
use crate::problems::Infeasibility;
use crate::words::normalise;

/// Returns the matrix, and an infeasibility if a primary item is in no subset.
pub fn parse<'a>(
    primary: &'a [String],
    secondary: &'a [String],
    subsets: impl Iterator<Item = &'a [String]>,
) -> Result<(CoverMatrix, Option<Infeasibility>), InputError> {
    if primary.is_empty() {
        return Err(InputError::new("primary", "is empty, so there is nothing to cover"));
    }
    let mut names = NameTable::default();
    for (field, items) in [("primary", primary), ("secondary", secondary)] {
        for (index, item) in items.iter().enumerate() {
            names
                .declare(item)
                .map_err(|cause| InputError::new(format!("{field}[{index}]"), cause))?;
        }
    }

    let mut matrix = CoverMatrix::new(primary.len(), secondary.len());
    for (index, items) in subsets.enumerate() {
        let invalid = |cause: String| {
            TextError::new(cause).in_row(index).in_field(format!("subsets[{index}].items"))
        };
        let entries: Result<Vec<_>, _> = items.iter().map(|text| names.parse_item(text)).collect();
        let entries = entries.map_err(invalid)?;
        matrix.add_subset(&entries).map_err(|error| invalid(describe(error, items)))?;
    }

    let uncovered = (0..).zip(primary).find(|&(item, _)| matrix.occurrences(item).is_empty());
    let infeasibility = uncovered.map(|(_, name)| {
        Infeasibility::new(format!("No subset has the item {}.", quote(name)), [])
    });
    Ok((matrix, infeasibility))
}

fn describe(error: SubsetError, items: &[String]) -> String {
    match error {
        SubsetError::UnknownItem(index) => unknown_item(&items[index]),
        SubsetError::ColouredPrimary(index) => {
            format!("{} gives a primary item a colour", quote(&items[index]))
        }
        SubsetError::RepeatedItem(index) => {
            format!("has the item of {} twice", quote(&items[index]))
        }
        SubsetError::NoPrimary => "has no primary item".to_owned(),
    }
}

fn unknown_item(text: &str) -> String {
    format!("{} is neither a primary nor a secondary item", quote(text))
}

/// The number of each item and each colour, by normalised name.
#[derive(Default)]
struct NameTable<'a> {
    items: HashMap<Cow<'a, str>, u32>,
    colours: HashMap<Cow<'a, str>, u32>,
}

impl<'a> NameTable<'a> {
    fn declare(&mut self, item: &'a str) -> Result<(), String> {
        if !(1..=MAX_TILE_BYTES).contains(&item.len()) {
            return Err(format!("is {}, but must have 1 to {MAX_TILE_BYTES} bytes", quote(item)));
        }
        match self.items.insert(normalise(item), self.items.len() as u32) {
            Some(_) => Err(format!("{} is declared twice", quote(item))),
            None => Ok(()),
        }
    }

    /// Parses `item` or `item:colour`. An item's name may contain colons, as in `9:30`, so the
    /// longest declared name that matches is used.
    fn parse_item(&mut self, text: &'a str) -> Result<ColouredItem, String> {
        let item = |name| self.items.get(&*normalise(name)).copied();
        if let Some(item) = item(text) {
            return Ok(ColouredItem { item, colour: NO_COLOUR });
        }
        let colons = text[..text.floor_char_boundary(MAX_TILE_BYTES + 1)].rmatch_indices(':');
        let mut splits =
            colons.filter_map(|(colon, _)| Some((item(&text[..colon])?, &text[colon + 1..])));
        match splits.next() {
            None => Err(unknown_item(text)),
            Some((_, "")) => Err(format!("{} has no colour after its colon", quote(text))),
            Some((item, colour)) => {
                let next = self.colours.len() as u32 + 1;
                Ok(ColouredItem {
                    item,
                    colour: *self.colours.entry(normalise(colour)).or_insert(next),
                })
            }
        }
    }
}
