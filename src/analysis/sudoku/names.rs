//! The names that sentences give to the values, cells, units and rules of a Sudoku.

use super::board::Candidate;
use super::layout::{Layout, UnitKind};
use super::rules::RuleKind;
use crate::analysis::bits::bits;
use crate::analysis::phrases::{all_of, any_of, short_name};
use crate::problems::sudoku::SYMBOLS;

pub fn symbol(value: usize) -> &'static str {
    &SYMBOLS[value..=value]
}

pub fn symbols(values: u32) -> impl Iterator<Item = &'static str> {
    bits(values).map(symbol)
}

impl Layout {
    pub(super) fn cell_name(&self, cell: usize) -> String {
        short_name(self.cell(cell))
    }

    /// "r1c2 and r1c5".
    pub(super) fn all_cells(&self, cells: impl IntoIterator<Item = usize>) -> String {
        all_of(cells.into_iter().map(|cell| self.cell_name(cell)))
    }

    /// "r1c2 or r1c5".
    pub(super) fn any_cell(&self, cells: impl IntoIterator<Item = usize>) -> String {
        any_of(cells.into_iter().map(|cell| self.cell_name(cell)))
    }

    /// "r1c2 is 5".
    pub(super) fn statement(&self, Candidate { cell, value }: Candidate) -> String {
        format!("{} is {}", self.cell_name(cell), symbol(value))
    }

    /// "r1c2 and r1c5 cannot be 5, and r2c2 cannot be 3 or 5".
    pub(super) fn denial(&self, eliminations: &[Candidate]) -> String {
        let mut by_cell = std::collections::BTreeMap::<usize, u32>::new();
        eliminations.iter().for_each(|c| *by_cell.entry(c.cell).or_default() |= 1 << c.value);
        let mut groups = Vec::<(u32, Vec<usize>)>::new();
        for (cell, values) in by_cell {
            match groups.iter_mut().find(|group| group.0 == values) {
                Some(group) => group.1.push(cell),
                None => groups.push((values, vec![cell])),
            }
        }
        let mut clauses: Vec<_> = (groups.into_iter())
            .map(|(values, cells)| {
                format!("{} cannot be {}", self.all_cells(cells), any_of(symbols(values)))
            })
            .collect();
        if let [_, .., last] = &mut clauses[..] {
            last.insert_str(0, "and ");
        }
        clauses.join(", ")
    }

    pub(super) fn unit_name(&self, unit: usize) -> String {
        let number = unit % self.side + 1;
        match self.units[unit].kind {
            UnitKind::Box => format!("box {number}"),
            UnitKind::Region => {
                format!("the region at {}", self.cell_name(self.units[unit].cells[0]))
            }
            UnitKind::Row => format!("row {number}"),
            UnitKind::Column => format!("column {number}"),
            UnitKind::Diagonal if number == 1 => "the falling diagonal".to_owned(),
            UnitKind::Diagonal => "the rising diagonal".to_owned(),
        }
    }

    /// "rows 2 and 5". The units are of one kind.
    pub(super) fn unit_names(&self, units: &[usize]) -> String {
        let numbers = all_of(units.iter().map(|unit| unit % self.side + 1));
        match self.units[units[0]].kind {
            UnitKind::Box if units.len() > 1 => format!("boxes {numbers}"),
            UnitKind::Row if units.len() > 1 => format!("rows {numbers}"),
            UnitKind::Column if units.len() > 1 => format!("columns {numbers}"),
            _ => all_of(units.iter().map(|&unit| self.unit_name(unit))),
        }
    }

    /// "the cage at r1c2".
    pub(super) fn rule_name(&self, rule: usize) -> String {
        let cells = &self.rules[rule].cells;
        let (first, all) = (self.cell_name(cells[0]), || self.all_cells(cells.iter().copied()));
        match self.rules[rule].kind {
            RuleKind::Cage { .. } => format!("the cage at {first}"),
            RuleKind::Thermometer => format!("the thermometer from {first}"),
            RuleKind::Arrow => format!("the arrow from {first}"),
            RuleKind::Renban => format!("the renban line from {first}"),
            RuleKind::Whisper => format!("the whisper line from {first}"),
            RuleKind::Dot { is_black: true } => format!("the black dot between {}", all()),
            RuleKind::Dot { is_black: false } => format!("the white dot between {}", all()),
            RuleKind::Derived { sum, .. } => {
                format!("the sum of {sum} that the cages leave for {}", all())
            }
        }
    }

    /// "the cage at r1c2 must add up to 12".
    pub(super) fn rule_statement(&self, rule: usize) -> String {
        let (name, cells) = (self.rule_name(rule), &self.rules[rule].cells);
        match &self.rules[rule].kind {
            RuleKind::Cage { sum: Some(sum) } => format!("{name} must add up to {sum}"),
            RuleKind::Cage { sum: None } => format!("{name} cannot repeat a value"),
            RuleKind::Thermometer => format!("the values on {name} must increase"),
            RuleKind::Arrow => format!("the cells along {name} must add up to its circle"),
            RuleKind::Renban => format!("{name} must hold consecutive values"),
            RuleKind::Whisper => {
                format!("neighbours on {name} must differ by at least {}", self.side.div_ceil(2))
            }
            RuleKind::Dot { is_black: true } => {
                format!("{name} needs one value to be twice the other")
            }
            RuleKind::Dot { is_black: false } => format!("{name} needs consecutive values"),
            RuleKind::Derived { sum, units, is_outside, .. } => format!(
                "the cages {} {}, whose total is {}, leave a sum of {sum} for {}",
                if *is_outside { "that cover" } else { "inside" },
                self.unit_names(&units.clone().collect::<Vec<_>>()),
                units.len() * self.side * (self.side + 1) / 2,
                self.all_cells(cells.iter().copied()),
            ),
        }
    }
}
