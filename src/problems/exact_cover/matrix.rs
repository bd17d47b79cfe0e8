//! Which subsets use which items, readable from either side.

/// Items are numbered with the primary ones first.
pub struct Matrix {
    pub(super) primary: usize,
    /// For each item, the subsets that use it, in order.
    users: Vec<Vec<User>>,
    uses: Vec<Use>,
    /// Where each subset's uses start, and one more to close the last.
    starts: Vec<usize>,
}

/// Colours are numbered from 1.
pub const NO_COLOUR: u32 = 0;

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub item: u32,
    pub colour: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct User {
    pub subset: u32,
    pub colour: u32,
}

impl Use {
    pub fn plain(item: usize) -> Self {
        Self { item: item as u32, colour: NO_COLOUR }
    }

    /// Whether another subset may use the same item with `colour`.
    #[inline]
    pub fn tolerates(self, colour: u32) -> bool {
        self.colour != NO_COLOUR && self.colour == colour
    }
}

impl Matrix {
    pub fn new(primary: usize, secondary: usize) -> Self {
        Self {
            primary,
            users: vec![Vec::new(); primary + secondary],
            uses: Vec::new(),
            starts: vec![0],
        }
    }

    /// It must use a primary item, and no item twice.
    pub fn add_subset(&mut self, uses: impl IntoIterator<Item = Use>) {
        let subset = self.subsets() as u32;
        for each in uses {
            self.users[each.item as usize].push(User { subset, colour: each.colour });
            self.uses.push(each);
        }
        self.starts.push(self.uses.len());
    }

    pub(super) fn subsets(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(super) fn uses(&self, subset: u32) -> &[Use] {
        &self.uses[self.starts[subset as usize]..self.starts[subset as usize + 1]]
    }

    #[inline]
    pub(super) fn users(&self, item: u32) -> &[User] {
        &self.users[item as usize]
    }
}
