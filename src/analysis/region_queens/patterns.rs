//! The techniques that need no assumption: singles, confined units, and blocking.

use super::board::{Board, FAMILIES, Family, Unit};
use super::solver::{Finding, Pattern};
use crate::analysis::bits::bits;
use crate::analysis::{Rating, Technique};
use crate::grid::Cell;

/// A unit has one place left. The cells that only touch the queen are listed as eliminations.
pub fn single(board: &Board) -> Option<Finding> {
    let unit = board.unfilled_units().find(|&unit| board.count(unit) == 1)?;
    let queen = board.places(unit).next()?;
    let region = Unit { family: Family::Region, index: board.regions.get(queen)? };
    let touching = board.open_cells(|row| match row.abs_diff(queen.row as usize) {
        1 => {
            board.regions.attacked(queen, row)
                & !(1 << queen.column | board.regions.part(region, row))
        }
        _ => 0,
    });
    Some(Finding {
        technique: Technique::HiddenSingle,
        rating: Rating::from_tenths(if unit.family == Family::Region { 10 } else { 12 }),
        pattern: Pattern::Single(unit),
        eliminations: touching.collect(),
        placement: Some(queen),
    })
}

/// A queen in some cell would attack every place of a unit.
pub fn blocking(board: &Board) -> Option<Finding> {
    let mut units: Vec<_> = board.unfilled_units().collect();
    units.sort_by_cached_key(|&unit| board.count(unit));
    let mut blockers = Vec::new();
    let unit = units.into_iter().find(|&unit| {
        blockers.clone_from(&board.open);
        board.places(unit).all(|place| {
            let rows = blockers.iter_mut().enumerate();
            rows.fold(false, |has_any, (row, columns)| {
                *columns &= board.regions.attacked(place, row);
                has_any || *columns != 0
            })
        })
    })?;
    Some(Finding {
        technique: Technique::Blocking,
        rating: Rating::from_tenths(if board.count(unit) <= 3 { 16 } else { 19 }),
        pattern: Pattern::Blocking(unit),
        eliminations: board.open_cells(|row| blockers[row]).collect(),
        placement: None,
    })
}

/// Some units of one family, whose places lie in as many units of another: a Hall set.
#[derive(Clone, Copy)]
pub struct Confinement {
    pub base_family: Family,
    pub bases: u64,
    pub cover_family: Family,
    pub covers: u64,
}

/// The smallest confinement that eliminates anything.
///
/// The `solution` matches the units of any two families, and a confinement is a set that is closed
/// under that matching. So only one closure for each unit is tried, instead of every subset.
pub fn confinement(board: &Board, solution: &[Cell]) -> Option<Finding> {
    let (regions, mut best) = (board.regions, None::<Confinement>);
    let units_of = |cell| FAMILIES.map(|family| regions.unit_of(cell, family));
    // For each unit, the units of each family that its places lie in, and that its queen does.
    let mut reach = FAMILIES.map(|_| vec![[0u64; 3]; regions.side]);
    let mut mates = FAMILIES.map(|_| vec![[0; 3]; regions.side]);
    for units in board.open_cells(|_| !0).map(units_of) {
        for (family, &unit) in units.iter().enumerate() {
            (0..3).for_each(|other| reach[family][unit][other] |= 1 << units[other]);
        }
    }
    for units in solution.iter().map(|&queen| units_of(queen)) {
        (0..3).for_each(|family| mates[family][units[family]] = units);
    }
    for Unit { family: base_family, index } in board.unfilled_units() {
        for cover_family in FAMILIES.into_iter().filter(|&family| family != base_family) {
            let (base, cover) = (base_family as usize, cover_family as usize);
            let (mut bases, mut covers, mut added) = (0, 0, 1u64 << index);
            while added != 0 {
                bases |= added;
                let reached =
                    bits(added).fold(0, |all, unit| all | reach[base][unit][cover]) & !covers;
                covers |= reached;
                added =
                    bits(reached).fold(0, |all, unit| all | 1 << mates[cover][unit][base]) & !bases;
            }
            if best.is_none_or(|best| bases.count_ones() < best.bases.count_ones())
                && bits(covers).any(|unit| reach[cover][unit][base] & !bases != 0)
            {
                best = Some(Confinement { base_family, bases, cover_family, covers });
            }
        }
    }
    best.map(|confinement| confinement.finding(board))
}

impl Confinement {
    fn finding(self, board: &Board) -> Finding {
        let is_in =
            |cell, family, units: u64| units >> board.regions.unit_of(cell, family) & 1 == 1;
        let eliminations = board.open_cells(|_| !0).filter(|&cell| {
            is_in(cell, self.cover_family, self.covers)
                && !is_in(cell, self.base_family, self.bases)
        });
        let size = self.bases.count_ones();
        let technique = match (self.base_family, self.cover_family) {
            (Family::Region, _) if size == 1 => Technique::Pointing,
            (_, Family::Region) if size == 1 => Technique::Claiming,
            (Family::Region, _) => Technique::NakedSubset,
            (_, Family::Region) => Technique::HiddenSubset,
            _ => Technique::Fish,
        };
        let tenths = match size {
            1 => 13,
            2 => 22,
            3 => 30,
            4 => 36,
            _ => 42,
        };
        Finding {
            technique,
            rating: Rating::from_tenths(tenths + u8::from(self.base_family != Family::Region)),
            pattern: Pattern::Confinement(self),
            eliminations: eliminations.collect(),
            placement: None,
        }
    }
}
