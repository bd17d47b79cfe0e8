//! An exact cover as a client gives it, with items and colours by name.

use std::borrow::Cow;
use std::collections::HashMap;

use super::matrix::NO_COLOUR;
use super::{Matrix, Meaning, Use};
use crate::grid::MAX_TILE_BYTES;
use crate::input::{InputError, quote};
use crate::problems::Infeasibility;
use crate::search::Assignment;
use crate::words::normalise;

/// A solution: the subsets' indexes, ascending.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChosenSubsets(pub Vec<u32>);

/// Its subsets mean nothing but their indexes.
pub struct Named;

#[derive(Default)]
struct Names<'a> {
    items: HashMap<Cow<'a, str>, u32>,
    colours: HashMap<Cow<'a, str>, u32>,
    primary: u32,
}

impl Named {
    pub fn read<'a>(
        primary: &'a [String],
        secondary: &'a [String],
        subsets: impl Iterator<Item = &'a [String]>,
    ) -> Result<(Matrix, Option<Infeasibility>), InputError> {
        if primary.is_empty() {
            return Err(InputError::new("primary", "is empty, so there is nothing to cover"));
        }
        let mut names = Names { primary: primary.len() as u32, ..Names::default() };
        for (field, items) in [("primary", primary), ("secondary", secondary)] {
            for (index, item) in items.iter().enumerate() {
                names
                    .declare(item)
                    .map_err(|cause| InputError::new(format!("{field}[{index}]"), cause))?;
            }
        }

        let mut matrix = Matrix::new(primary.len(), secondary.len());
        let mut last_user = vec![usize::MAX; names.items.len()];
        for (index, items) in subsets.enumerate() {
            let read = |text: &'a String| {
                let found = names.read_use(text)?;
                let is_twice =
                    std::mem::replace(&mut last_user[found.item as usize], index) == index;
                if is_twice {
                    Err(format!("has the item of {} twice", quote(text)))
                } else {
                    Ok(found)
                }
            };
            let fault = |cause| InputError::new(format!("subsets[{index}].items"), cause);
            let uses: Vec<_> = items.iter().map(read).collect::<Result<_, _>>().map_err(fault)?;
            if uses.iter().all(|each| each.item >= names.primary) {
                return Err(fault("has no primary item".to_owned()));
            }
            matrix.add_subset(uses);
        }

        let uncovered = (0..).zip(primary).find(|&(item, _)| matrix.users(item).is_empty());
        let infeasibility = uncovered.map(|(_, name)| {
            Infeasibility::new(format!("No subset has the item {}.", quote(name)), [])
        });
        Ok((matrix, infeasibility))
    }
}

impl<'a> Names<'a> {
    fn declare(&mut self, item: &'a str) -> Result<(), String> {
        if !(1..=MAX_TILE_BYTES).contains(&item.len()) {
            return Err(format!("is {}, but must have 1 to {MAX_TILE_BYTES} bytes", quote(item)));
        }
        match self.items.insert(normalise(item), self.items.len() as u32) {
            Some(_) => Err(format!("{} is declared twice", quote(item))),
            None => Ok(()),
        }
    }

    /// An item's own name may have colons, as `9:30` does. The longest name that fits wins.
    fn read_use(&mut self, text: &'a str) -> Result<Use, String> {
        let item = |name| self.items.get(&*normalise(name)).copied();
        if let Some(item) = item(text) {
            return Ok(Use { item, colour: NO_COLOUR });
        }
        let colons = text[..text.floor_char_boundary(MAX_TILE_BYTES + 1)].rmatch_indices(':');
        let mut splits =
            colons.filter_map(|(colon, _)| Some((item(&text[..colon])?, &text[colon + 1..])));
        match splits.next() {
            None => Err(format!("{} is neither a primary nor a secondary item", quote(text))),
            Some((item, _)) if item < self.primary => {
                Err(format!("{} gives a primary item a colour", quote(text)))
            }
            Some((_, "")) => Err(format!("{} has no colour after its colon", quote(text))),
            Some((item, colour)) => {
                let next = self.colours.len() as u32 + 1;
                Ok(Use { item, colour: *self.colours.entry(normalise(colour)).or_insert(next) })
            }
        }
    }
}

impl Meaning for Named {
    type Solution = ChosenSubsets;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>)) {
        emit(Assignment { cell: None, value: &subset.to_string() });
    }

    fn solution(&self, chosen: &[u32]) -> ChosenSubsets {
        let mut subsets = chosen.to_vec();
        subsets.sort_unstable();
        ChosenSubsets(subsets)
    }
}
