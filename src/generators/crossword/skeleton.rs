//! The rules of a standard grid, and the cells that a placed theme fixes.

use crate::words::Letter;

/// The requirements on a block pattern. It also has 180-degree symmetry, and is connected.
#[derive(Clone, Copy, Debug)]
pub struct GridRules {
    pub rows: usize,
    pub columns: usize,
    /// At least 2, so that every letter is in two words.
    pub min_length: usize,
    pub max_words: usize,
}

/// A row or a column, as indexes of cells in row-major order.
#[derive(Clone, Copy)]
pub struct Line {
    first: usize,
    stride: usize,
    pub len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkeletonCell {
    /// It may be a block or not.
    Free,
    Block,
    /// It is opposite a letter of the theme.
    White,
    Theme(Letter),
}

/// A grid in which only the theme and its consequences are decided.
#[derive(Clone)]
pub struct Skeleton {
    pub rules: GridRules,
    pub cells: Vec<SkeletonCell>,
}

/// A skeleton with all its blocks chosen.
pub struct BlockPattern {
    pub skeleton: Skeleton,
    pub is_block: Vec<bool>,
    /// Lower is easier to fill, and more attractive.
    pub cost: f32,
}

impl GridRules {
    /// The usual limits of 78 words for 15x15 and 140 for 21x21, extended to other sizes.
    pub fn usual_max_words(rows: usize, columns: usize) -> usize {
        (22 * rows * columns + 69 * (rows + columns)).div_ceil(90)
    }

    pub fn cell_count(&self) -> usize {
        self.rows * self.columns
    }

    pub fn max_blocks(&self) -> usize {
        self.cell_count() / 5
    }

    /// The image of a cell under a half turn.
    pub fn opposite(&self, cell: usize) -> usize {
        self.cell_count() - 1 - cell
    }

    pub fn line_count(&self) -> usize {
        self.rows + self.columns
    }

    /// The rows are numbered first, and then the columns.
    pub fn line(&self, number: usize) -> Line {
        match number.checked_sub(self.rows) {
            None => Line { first: number * self.columns, stride: 1, len: self.columns },
            Some(column) => Line { first: column, stride: self.columns, len: self.rows },
        }
    }

    /// The numbers of a cell's row and column.
    pub fn lines_through(&self, cell: usize) -> [usize; 2] {
        [cell / self.columns, self.rows + cell % self.columns]
    }

    pub fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        self.sides(cell).into_iter().flatten().flatten()
    }

    /// The cells above and below one, and those to its left and right.
    pub fn sides(&self, cell: usize) -> [[Option<usize>; 2]; 2] {
        let (row, column) = (cell / self.columns, cell % self.columns);
        let above = (row > 0).then(|| cell - self.columns);
        let below = (row + 1 < self.rows).then(|| cell + self.columns);
        let left = (column > 0).then(|| cell - 1);
        let right = (column + 1 < self.columns).then(|| cell + 1);
        [[above, below], [left, right]]
    }
}

impl Line {
    pub fn cell(&self, position: usize) -> usize {
        self.first + position * self.stride
    }

    /// The start and the length of each maximal run of cells that are not blocks.
    pub fn runs(self, is_block: impl Fn(usize) -> bool) -> impl Iterator<Item = (usize, usize)> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = (end..self.len).find(|&at| !is_block(self.cell(at)))?;
            end = (start..self.len).find(|&at| is_block(self.cell(at))).unwrap_or(self.len);
            Some((start, end - start))
        })
    }
}

impl Skeleton {
    pub fn new(rules: GridRules) -> Self {
        Self { rules, cells: vec![SkeletonCell::Free; rules.cell_count()] }
    }

    pub fn block_count(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell == SkeletonCell::Block).count()
    }

    /// Puts a word in an across slot from `start`. `None` if that breaks a rule.
    pub fn with_entry(mut self, word: &[Letter], start: usize) -> Option<Self> {
        for (cell, &letter) in (start..).zip(word) {
            if !matches!(self.cells[cell], SkeletonCell::Free | SkeletonCell::White) {
                return None;
            }
            self.cells[cell] = SkeletonCell::Theme(letter);
            let opposite = &mut self.cells[self.rules.opposite(cell)];
            if *opposite == SkeletonCell::Free {
                *opposite = SkeletonCell::White;
            }
        }
        let column = start % self.rules.columns;
        if column > 0 {
            self.add_block(start - 1)?;
        }
        if column + word.len() < self.rules.columns {
            self.add_block(start + word.len())?;
        }
        self.block_short_runs()?;
        (self.block_count() <= self.rules.max_blocks()).then_some(self)
    }

    fn add_block(&mut self, cell: usize) -> Option<()> {
        let may_be_block = matches!(self.cells[cell], SkeletonCell::Free | SkeletonCell::Block);
        may_be_block.then(|| {
            self.cells[cell] = SkeletonCell::Block;
            self.cells[self.rules.opposite(cell)] = SkeletonCell::Block;
        })
    }

    /// A run that is too short for a word can only consist of blocks.
    fn block_short_runs(&mut self) -> Option<()> {
        while let Some(cell) = self.cell_in_short_run() {
            self.add_block(cell)?;
        }
        Some(())
    }

    fn cell_in_short_run(&self) -> Option<usize> {
        (0..self.rules.line_count()).map(|number| self.rules.line(number)).find_map(|line| {
            let mut runs = line.runs(|cell| self.cells[cell] == SkeletonCell::Block);
            runs.find(|&(_, length)| length < self.rules.min_length).map(|(at, _)| line.cell(at))
        })
    }
}
