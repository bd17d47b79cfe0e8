//! A region-queens board, with the cells that can still hold a queen.

use crate::analysis::bits::bits;
use crate::grid::Cell;

/// The three ways to divide the board into units, each of which holds one queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Region,
    Row,
    Column,
}

pub const FAMILIES: [Family; 3] = [Family::Region, Family::Row, Family::Column];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    pub family: Family,
    pub index: usize,
}

/// The region of each cell. While a generator grows the regions, a cell may be in none.
#[derive(Clone)]
pub struct Regions {
    pub side: usize,
    of_cell: Vec<Option<u8>>,
    /// For each region and row, the region's columns in that row.
    columns: Vec<u64>,
}

impl Regions {
    pub fn empty(side: usize) -> Self {
        Self { side, of_cell: vec![None; side * side], columns: vec![0; side * side] }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let side = self.side;
        (0..side * side).map(move |index| Cell::new(index / side, index % side))
    }

    pub fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.side + cell.column as usize
    }

    pub fn get(&self, cell: Cell) -> Option<usize> {
        self.of_cell[self.index(cell)].map(usize::from)
    }

    pub fn set(&mut self, cell: Cell, region: Option<usize>) {
        for changed in self.get(cell).into_iter().chain(region) {
            self.columns[changed * self.side + cell.row as usize] ^= 1 << cell.column;
        }
        let index = self.index(cell);
        self.of_cell[index] = region.map(|region| region as u8);
    }

    pub fn size(&self, region: usize) -> u32 {
        self.columns[region * self.side..][..self.side].iter().map(|row| row.count_ones()).sum()
    }

    /// The cell must be in a region.
    pub fn unit_of(&self, cell: Cell, family: Family) -> usize {
        match family {
            Family::Region => self.get(cell).expect("a candidate is in a region"),
            Family::Row => cell.row as usize,
            Family::Column => cell.column as usize,
        }
    }

    /// The columns of `row` that are in `unit`.
    #[inline]
    pub fn part(&self, Unit { family, index }: Unit, row: usize) -> u64 {
        match family {
            Family::Region => self.columns[index * self.side + row],
            Family::Row if index == row => !0,
            Family::Row => 0,
            Family::Column => 1 << index,
        }
    }

    /// The columns of `row` in which a queen on `cell` rules out another.
    #[inline]
    pub fn attacked(&self, cell: Cell, row: usize) -> u64 {
        let column = 1u64 << cell.column;
        let region = self.columns[self.unit_of(cell, Family::Region) * self.side + row];
        match row.abs_diff(cell.row as usize) {
            0 => !column,
            1 => region | column | column << 1 | column >> 1,
            _ => region | column,
        }
    }
}

#[derive(Clone)]
pub struct Board<'a> {
    pub regions: &'a Regions,
    /// For each row, the columns that can hold a new queen.
    pub open: Vec<u64>,
    /// For each family, the units that have no queen yet.
    unfilled: [u64; 3],
}

impl<'a> Board<'a> {
    pub fn new(regions: &'a Regions) -> Self {
        let side = regions.side;
        let in_any_region = |row| (0..side).fold(0, |all, i| all | regions.columns[i * side + row]);
        let open = (0..side).map(in_any_region).collect();
        Self { regions, open, unfilled: [u64::MAX >> (64 - side); 3] }
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.open[cell.row as usize] >> cell.column & 1 == 1
    }

    pub fn is_solved(&self) -> bool {
        self.unfilled == [0; 3]
    }

    pub fn unfilled(&self, family: Family) -> impl Iterator<Item = Unit> + use<> {
        bits(self.unfilled[family as usize]).map(move |index| Unit { family, index })
    }

    pub fn unfilled_units(&self) -> impl Iterator<Item = Unit> {
        FAMILIES.into_iter().flat_map(|family| self.unfilled(family))
    }

    /// The open cells among those that `columns` gives for each row.
    pub fn open_cells(&self, columns: impl Fn(usize) -> u64) -> impl Iterator<Item = Cell> {
        self.open.iter().enumerate().flat_map(move |(row, &open)| {
            bits(open & columns(row)).map(move |column| Cell::new(row, column))
        })
    }

    pub fn places(&self, unit: Unit) -> impl Iterator<Item = Cell> {
        self.open_cells(move |row| self.regions.part(unit, row))
    }

    pub fn count(&self, unit: Unit) -> u32 {
        let rows = self.open.iter().enumerate();
        rows.map(|(row, open)| (open & self.regions.part(unit, row)).count_ones()).sum()
    }

    pub fn eliminate(&mut self, cell: Cell) {
        self.open[cell.row as usize] &= !(1 << cell.column);
    }

    /// Places a queen, and closes the cells that it attacks.
    pub fn place(&mut self, queen: Cell) {
        for (row, open) in self.open.iter_mut().enumerate() {
            *open &= !self.regions.attacked(queen, row);
        }
        self.eliminate(queen);
        for family in FAMILIES {
            self.unfilled[family as usize] &= !(1 << self.regions.unit_of(queen, family));
        }
    }
}
