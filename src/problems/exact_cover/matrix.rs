//! The model of an exact cover: a sparse matrix of subsets and items, indexed in both directions.

/// Items are numbered from 0, with the primary items first.
pub struct CoverMatrix {
    pub(super) primary: usize,
    /// For each item, the subsets that contain it, in ascending order.
    occurrences: Vec<Vec<Occurrence>>,
    entries: Vec<ColouredItem>,
    /// The index in `entries` at which each subset starts, and finally the length of `entries`.
    starts: Vec<usize>,
}

/// Colours are numbered from 1.
pub const NO_COLOUR: u32 = 0;

/// One entry of a subset. Only a secondary item may have a colour.
#[derive(Clone, Copy, Debug)]
pub struct ColouredItem {
    pub item: u32,
    pub colour: u32,
}

/// A subset that contains an item, and the colour that it gives the item.
#[derive(Clone, Copy, Debug)]
pub(super) struct Occurrence {
    pub subset: u32,
    pub colour: u32,
}

/// Why a subset is invalid. A number is the index of the invalid entry within the subset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SubsetError {
    UnknownItem(usize),
    ColouredPrimary(usize),
    RepeatedItem(usize),
    NoPrimary,
}

impl ColouredItem {
    pub fn uncoloured(item: usize) -> Self {
        Self { item: item as u32, colour: NO_COLOUR }
    }

    /// Whether another chosen subset may contain the same item with `colour`.
    #[inline]
    pub fn is_compatible_with(self, colour: u32) -> bool {
        self.colour != NO_COLOUR && self.colour == colour
    }
}

impl CoverMatrix {
    /// A matrix with these numbers of primary and secondary items, and no subsets.
    pub fn new(primary: usize, secondary: usize) -> Self {
        Self {
            primary,
            occurrences: vec![Vec::new(); primary + secondary],
            entries: Vec::new(),
            starts: vec![0],
        }
    }

    /// Adds a subset, whose index is the number of subsets before it. After an error, the matrix is
    /// unchanged.
    pub fn add_subset(&mut self, entries: &[ColouredItem]) -> Result<(), SubsetError> {
        let result = self.push_entries(entries);
        if result.is_ok() {
            self.starts.push(self.entries.len());
        } else {
            for entry in self.entries.drain(self.starts[self.starts.len() - 1]..) {
                self.occurrences[entry.item as usize].pop();
            }
        }
        result
    }

    fn push_entries(&mut self, entries: &[ColouredItem]) -> Result<(), SubsetError> {
        let subset = self.subset_count() as u32;
        let is_primary = |entry: &ColouredItem| (entry.item as usize) < self.primary;
        for (index, entry) in entries.iter().enumerate() {
            let Some(occurrences) = self.occurrences.get_mut(entry.item as usize) else {
                return Err(SubsetError::UnknownItem(index));
            };
            if is_primary(entry) && entry.colour != NO_COLOUR {
                return Err(SubsetError::ColouredPrimary(index));
            }
            if occurrences.last().is_some_and(|last| last.subset == subset) {
                return Err(SubsetError::RepeatedItem(index));
            }
            occurrences.push(Occurrence { subset, colour: entry.colour });
            self.entries.push(*entry);
        }
        if entries.iter().any(is_primary) { Ok(()) } else { Err(SubsetError::NoPrimary) }
    }

    pub(super) fn item_count(&self) -> usize {
        self.occurrences.len()
    }

    pub(super) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn subset_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn entries(&self, subset: u32) -> &[ColouredItem] {
        &self.entries[self.starts[subset as usize]..self.starts[subset as usize + 1]]
    }

    #[inline]
    pub(super) fn occurrences(&self, item: u32) -> &[Occurrence] {
        &self.occurrences[item as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invalid_subset_is_rejected_and_leaves_no_entries() {
        let mut matrix = CoverMatrix::new(2, 1);
        let mut add = |entries: &[(u32, u32)]| {
            let entries = entries.iter().map(|&(item, colour)| ColouredItem { item, colour });
            matrix.add_subset(&entries.collect::<Vec<_>>())
        };
        assert_eq!(add(&[(0, 0)]), Ok(()));
        assert_eq!(add(&[(0, 0), (3, 0)]), Err(SubsetError::UnknownItem(1)));
        assert_eq!(add(&[(0, 0), (1, 5)]), Err(SubsetError::ColouredPrimary(1)));
        assert_eq!(add(&[(0, 0), (2, 1), (2, 2)]), Err(SubsetError::RepeatedItem(2)));
        assert_eq!(add(&[(2, 0)]), Err(SubsetError::NoPrimary));
        assert_eq!(add(&[]), Err(SubsetError::NoPrimary));
        assert_eq!(add(&[(1, 0), (2, 1)]), Ok(()));

        let subsets_of = |item| matrix.occurrences(item).iter().map(|found| found.subset);
        assert_eq!([0, 1, 2].map(|item| Vec::from_iter(subsets_of(item))), [[0], [1], [1]]);
        assert_eq!(Vec::from_iter(matrix.entries(1).iter().map(|entry| entry.item)), [1, 2]);
    }
}
