//! Describes a finding in one sentence, and chooses the cells to highlight.

use super::board::{Board, Family, Unit};
use super::patterns::Confinement;
use super::solver::{Finding, Pattern};
use crate::analysis::bits::bits;
use crate::analysis::phrases::{all_of, any_of, long_name, sentence, short_name};
use crate::grid::Cell;

/// `board` is as it was before the finding, and `names` has the name of each region.
pub fn describe(board: &Board, names: &[String], finding: &Finding) -> (String, Vec<Cell>) {
    let name = |unit: Unit| unit_names(names, unit.family, 1 << unit.index);
    let eliminated = any_of(finding.eliminations.iter().map(|&cell| short_name(cell)));
    let (text, causes) = match &finding.pattern {
        &Pattern::Single(unit) => {
            let queen = any_of(finding.placement.map(long_name));
            let is_in_unit = |&cell: &Cell| board.regions.unit_of(cell, unit.family) == unit.index;
            let text =
                format!("{} has only one place left, so its queen is in {queen}", name(unit));
            (text, board.regions.cells().filter(is_in_unit).collect())
        }
        &Pattern::Confinement(Confinement { base_family: family, bases, cover_family, covers }) => {
            let text = format!(
                "the {} of {} must be in {}, so no queen can be in {eliminated}",
                if bases.is_power_of_two() { "queen" } else { "queens" },
                unit_names(names, family, bases),
                unit_names(names, cover_family, covers),
            );
            (text, bits(bases).flat_map(|index| board.places(Unit { family, index })).collect())
        }
        &Pattern::Blocking(unit) => {
            let text =
                format!("a queen in {eliminated} would leave no place for one in {}", name(unit));
            (text, board.places(unit).collect())
        }
        Pattern::Chain { forced, emptied } => {
            let text = format!(
                "a queen in {eliminated} would force {} {}, which leaves no place for one in {}",
                if forced.len() == 1 { "a queen in" } else { "queens in turn in" },
                all_of(forced.iter().map(|&cell| short_name(cell))),
                name(*emptied),
            );
            (text, forced.iter().copied().chain(board.places(*emptied)).collect())
        }
        Pattern::CaseAnalysis { cases } => {
            let text = format!(
                "after a queen in {eliminated}, each of the {cases} ways to continue leaves a row, \
                 a column or a region with no place for its queen"
            );
            (text, finding.eliminations.clone())
        }
    };
    (sentence(text), causes)
}

/// "row 2", or "regions A and C".
fn unit_names(names: &[String], family: Family, units: u64) -> String {
    let numbers = || all_of(bits(units).map(|index| index + 1));
    let (noun, list) = match family {
        Family::Region => ("region", all_of(bits(units).map(|index| &names[index]))),
        Family::Row => ("row", numbers()),
        Family::Column => ("column", numbers()),
    };
    format!("{noun}{} {list}", if units.is_power_of_two() { "" } else { "s" })
}
