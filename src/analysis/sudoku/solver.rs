//! Applies the lowest-rated technique that finds anything, one deduction at a time.

use std::ops::RangeInclusive;

use super::board::Board;
use super::finding::Finding;
use super::rules::Filtered;
use super::techniques::chains::{self, Links};
use super::techniques::variant_rules::{self, Effort};
use super::techniques::{fish, forcing_chains, locked_candidates, singles, subsets};
use super::techniques::{turbot_fish, unique_rectangles, wings};
use super::trial::Nesting;
use crate::analysis::{Grade, Rating, Technique};
use crate::search::coroutine::Meter;

/// The ticks for each cell of the grid, and each unit of a technique's cost.
const TICKS_PER_COST: u64 = 2;

#[derive(Clone, Copy)]
enum Finder {
    /// The relative cost, and the function.
    Pattern(u64, fn(&Board, Rating) -> Option<Finding>),
    UniqueRectangle,
    Misfits(Effort),
    RequiredValue,
    Chain(Links),
    ForcingChain(Nesting),
}

/// Each technique with its lowest rating, in tenths. Up to 5.5 the ratings are Sudoku Explainer's,
/// apart from those of variant rules.
const TECHNIQUES: &[(u8, Finder)] = &[
    (10, Finder::Pattern(1, singles::last_cell)),
    (12, Finder::Pattern(1, singles::hidden_in_box)),
    (12, Finder::Pattern(2, variant_rules::extra_peers)),
    (13, Finder::Misfits(Effort::Simple)),
    (15, Finder::Pattern(2, singles::hidden_in_line)),
    (15, Finder::Pattern(0, singles::hidden_in_diagonal)),
    (17, Finder::Pattern(5, locked_candidates::pointing::<true>)),
    (19, Finder::Pattern(8, locked_candidates::claiming::<true>)),
    (20, Finder::Pattern(12, subsets::direct_hidden::<2>)),
    (23, Finder::Pattern(1, singles::naked)),
    (24, Finder::Misfits(Effort::Combinations)),
    (25, Finder::Pattern(25, subsets::direct_hidden::<3>)),
    (26, Finder::Pattern(5, locked_candidates::pointing::<false>)),
    (27, Finder::RequiredValue),
    (28, Finder::Pattern(8, locked_candidates::claiming::<false>)),
    (29, Finder::Misfits(Effort::Derived)),
    (30, Finder::Pattern(12, subsets::naked::<2>)),
    (32, Finder::Pattern(12, fish::find::<2>)),
    (34, Finder::Pattern(12, subsets::hidden::<2>)),
    (36, Finder::Pattern(20, subsets::naked::<3>)),
    (38, Finder::Pattern(20, fish::find::<3>)),
    (40, Finder::Pattern(20, subsets::hidden::<3>)),
    (40, Finder::Pattern(40, turbot_fish::find::<false>)),
    (42, Finder::Pattern(15, wings::xy_wing)),
    (43, Finder::Pattern(150, turbot_fish::find::<true>)),
    (44, Finder::Pattern(15, wings::xyz_wing)),
    (45, Finder::UniqueRectangle),
    (50, Finder::Pattern(30, subsets::naked::<4>)),
    (52, Finder::Pattern(30, fish::find::<4>)),
    (54, Finder::Pattern(30, subsets::hidden::<4>)),
    (55, Finder::Pattern(100, wings::wxyz_wing)),
    (66, Finder::Chain(Links::OneValue)),
    (70, Finder::Chain(Links::All)),
    (75, Finder::ForcingChain(Nesting::None)),
    (95, Finder::ForcingChain(Nesting::Once)),
    (110, Finder::ForcingChain(Nesting::Unlimited)),
];

/// The lowest and the highest rating of a technique. `None` if Sudoku does not use it.
pub fn ratings_of(technique: Technique) -> Option<RangeInclusive<Rating>> {
    let (lowest, highest) = match technique {
        Technique::HiddenSingle => (10, 15),
        Technique::VariantRule => (12, 29),
        Technique::Pointing => (17, 26),
        Technique::Claiming => (19, 28),
        Technique::HiddenSubset => (20, 54),
        Technique::NakedSingle => (23, 23),
        Technique::NakedSubset => (30, 50),
        Technique::Fish => (32, 52),
        Technique::TurbotFish => (40, 43),
        Technique::XyWing => (42, 42),
        Technique::XyzWing => (44, 44),
        Technique::UniqueRectangle => (45, 50),
        Technique::WxyzWing => (55, 55),
        Technique::Chain => (66, 124),
        Technique::Blocking => return None,
    };
    Some(Rating::from_tenths(lowest)..=Rating::from_tenths(highest))
}

pub struct TechniqueSolver<'a> {
    pub board: Board<'a>,
    solution: &'a [u8],
    /// Techniques whose lowest rating is higher are not tried.
    ceiling: Rating,
    assumes_uniqueness: bool,
    /// The result of each rule's filter, which is current unless the rule `is_stale`.
    filtered: Vec<Filtered>,
    is_stale: Vec<bool>,
}

impl<'a> TechniqueSolver<'a> {
    /// For a puzzle whose only solution is `solution`.
    pub fn new(board: Board<'a>, solution: &'a [u8], ceiling: Rating) -> Self {
        let rules = board.layout.rules.len();
        let (filtered, is_stale) = (vec![Filtered::default(); rules], vec![true; rules]);
        Self { board, solution, ceiling, assumes_uniqueness: true, filtered, is_stale }
    }

    /// For a puzzle that may have other solutions. Every deduction then holds in all of them.
    pub fn without_uniqueness(self) -> Self {
        Self { assumes_uniqueness: false, ..self }
    }

    /// The easiest deduction. `None` if the board is full, or if the ceiling is too low.
    pub async fn find(&mut self, meter: &Meter) -> Option<Finding> {
        if self.board.is_full() {
            return None;
        }
        let cells = self.board.cells().len() as u64;
        for &(tenths, finder) in TECHNIQUES {
            let rating = Rating::from_tenths(tenths);
            if rating > self.ceiling {
                break;
            }
            let (cost, found) = match finder {
                Finder::Pattern(cost, find) => (cost, find(&self.board, rating)),
                Finder::UniqueRectangle if !self.assumes_uniqueness => continue,
                Finder::UniqueRectangle => (50, unique_rectangles::find(&self.board, rating)),
                Finder::Misfits(_) | Finder::RequiredValue if self.filtered.is_empty() => continue,
                Finder::Misfits(effort) => {
                    self.filter_rules(meter).await;
                    (5, variant_rules::misfits(&self.board, rating, &self.filtered, effort))
                }
                Finder::RequiredValue => {
                    (30, variant_rules::required_value(&self.board, rating, &self.filtered))
                }
                Finder::Chain(links) => (0, chains::find(&self.board, rating, links, meter).await),
                Finder::ForcingChain(nesting) => {
                    let (board, solution) = (&self.board, self.solution);
                    (0, forcing_chains::find(board, rating, nesting, solution, meter).await)
                }
            };
            meter.spend(TICKS_PER_COST * cost * cells).await;
            if found.is_some() {
                return found;
            }
        }
        None
    }

    async fn filter_rules(&mut self, meter: &Meter) {
        for (index, rule) in self.board.layout.rules.iter().enumerate() {
            if std::mem::take(&mut self.is_stale[index]) {
                meter.spend(self.filtered[index].update(rule, &self.board)).await;
            }
        }
    }

    pub fn apply(&mut self, finding: &Finding) {
        let layout = self.board.layout;
        if !layout.rules.is_empty() {
            let peers = finding.placement.iter().flat_map(|placement| {
                let units = layout.units_of(placement.cell);
                units.flat_map(|(unit, _)| self.board.candidates_at(unit, !0, placement.value))
            });
            for changed in peers.chain(finding.eliminations.iter().copied()) {
                layout.cells[changed.cell]
                    .rules
                    .iter()
                    .for_each(|&rule| self.is_stale[rule] = true);
            }
        }
        finding.eliminations.iter().for_each(|&candidate| self.board.eliminate(candidate));
        if let Some(placement) = finding.placement {
            self.board.place(placement);
        }
    }

    /// Solves to the end. `None` if that needs a technique above the ceiling.
    pub async fn grade(&mut self, meter: &Meter) -> Option<Grade> {
        let mut grade = Grade::default();
        while let Some(finding) = self.find(meter).await {
            grade.include(finding.technique, finding.rating);
            self.apply(&finding);
        }
        self.board.is_full().then_some(grade)
    }

    /// Whether the techniques fill all of `cells`. It stops as soon as they have.
    pub async fn fills(mut self, cells: &[usize], meter: &Meter) -> bool {
        while cells.iter().any(|&cell| self.board.value(cell).is_none()) {
            let Some(finding) = self.find(meter).await else { return false };
            self.apply(&finding);
        }
        true
    }
}
