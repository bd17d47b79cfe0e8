//! Cages, lines and dots, and the candidates that each of them allows.
//!
//! A filter may keep a candidate that does not fit, but once every cell has one value it is exact.

mod combinations;
mod derived_sums;
mod neighbours;
mod sums;

pub use derived_sums::derived_sums;

use self::combinations::Combinations;
use super::board::Board;
use crate::problems::sudoku::VariantSudoku;

#[derive(Clone, Debug)]
pub struct Rule {
    pub kind: RuleKind,
    pub cells: Vec<usize>,
}

/// Sums are of the values as they are written, from 1.
#[derive(Clone, Debug)]
pub enum RuleKind {
    Cage {
        sum: Option<u32>,
    },
    Thermometer,
    Arrow,
    Renban,
    Whisper,
    Dot {
        is_black: bool,
    },
    /// The cells that the cages leave over in some units, or by which they stick out of them.
    Derived {
        sum: u32,
        units: std::ops::Range<usize>,
        is_outside: bool,
        are_peers: bool,
    },
}

/// The rules as the puzzle states them.
pub fn stated(puzzle: &VariantSudoku) -> Vec<Rule> {
    let rule = |kind, cells: &[usize]| Rule { kind, cells: cells.to_vec() };
    let cages = puzzle.cages.iter().map(|cage| rule(RuleKind::Cage { sum: cage.sum }, &cage.cells));
    let lines = [
        (RuleKind::Thermometer, &puzzle.thermometers),
        (RuleKind::Arrow, &puzzle.arrows),
        (RuleKind::Renban, &puzzle.renbans),
        (RuleKind::Whisper, &puzzle.whispers),
    ];
    let lines =
        lines.iter().flat_map(|(kind, lines)| lines.iter().map(|line| rule(kind.clone(), line)));
    let dots =
        puzzle.dots.iter().map(|dot| rule(RuleKind::Dot { is_black: dot.is_black }, &dot.cells));
    cages.chain(lines).chain(dots).collect()
}

/// What one rule allows on one board.
#[derive(Clone, Default)]
pub struct Filtered {
    /// The values that fit each cell of the rule. One is empty if the rule cannot be obeyed.
    pub domains: Vec<u32>,
    /// Whether a candidate does not fit.
    pub narrows: bool,
    /// The values that must go in the rule's empty cells.
    pub required: u32,
}

impl Filtered {
    /// Filters the board's candidates by `rule`. Returns the ticks used.
    pub fn update(&mut self, rule: &Rule, board: &Board) -> u64 {
        let side = board.layout.side;
        self.domains.clear();
        self.domains.extend(rule.cells.iter().map(|&cell| board.domain(cell)));
        let (domains, mut combinations) = (&mut self.domains[..], Combinations::default());
        match rule.kind {
            RuleKind::Cage { sum: None } => {}
            RuleKind::Cage { sum: Some(sum) } | RuleKind::Derived { sum, are_peers: true, .. } => {
                combinations.filter_by_sum(domains, sum);
            }
            RuleKind::Derived { sum, .. } => sums::filter_by_sum(domains, sum),
            RuleKind::Renban => combinations.filter_by_runs(domains, side),
            RuleKind::Arrow => sums::filter_arrow(domains),
            RuleKind::Thermometer => neighbours::filter_thermometer(domains),
            RuleKind::Whisper => neighbours::filter_whisper(domains, side),
            RuleKind::Dot { is_black } => neighbours::filter_dot(domains, is_black),
        }
        let cells = || rule.cells.iter().zip(&self.domains);
        self.narrows = cells().any(|(&cell, &domain)| domain != board.domain(cell));
        let placed = rule.cells.iter().filter_map(|&cell| board.value(cell));
        self.required = placed.fold(combinations.required(), |rest, value| rest & !(1 << value));
        combinations.ticks() + (3 * side * rule.cells.len()) as u64
    }
}
