//! Forcing chains: a cell holds no queen if one there would leave some unit without a place.
//!
//! The solution only saves the time of trying its queens. No proof depends on it.

use super::board::{Board, Unit};
use super::solver::{Finding, Pattern};
use crate::analysis::{Rating, Technique};
use crate::grid::Cell;
use crate::search::coroutine::Meter;

pub const CHAIN: Rating = Rating::from_tenths(50);
pub const CASE_ANALYSIS: Rating = Rating::from_tenths(80);

enum Outcome {
    Solved,
    Stuck { fewest_places: Unit },
    Emptied(Unit),
}

/// The cell that is refuted with the fewest forced queens.
pub async fn shortest(board: &Board<'_>, solution: &[Cell], meter: &Meter) -> Option<Finding> {
    let mut best: Option<(Cell, Vec<Cell>, Unit)> = None;
    for assumed in board.open_cells(|_| !0).filter(|cell| !solution.contains(cell)) {
        let (mut trial, mut forced) = (board.clone(), Vec::new());
        trial.place(assumed);
        if let Outcome::Emptied(unit) = place_singles(&mut trial, &mut forced, meter).await
            && best.as_ref().is_none_or(|best| forced.len() < best.1.len())
        {
            best = Some((assumed, forced, unit));
        }
        // With no forced queen, it would be blocking.
        if best.as_ref().is_some_and(|best| best.1.len() <= 1) {
            break;
        }
    }
    let (assumed, forced, emptied) = best?;
    let rating = CHAIN.plus(3 * forced.len().saturating_sub(1).min(9) as u8);
    Some(refuting(assumed, rating, Pattern::Chain { forced, emptied }))
}

/// The last resort, which always succeeds: every way to continue from some cell is tried.
pub async fn case_analysis(board: &Board<'_>, solution: &[Cell], meter: &Meter) -> Option<Finding> {
    let unit = board.unfilled_units().min_by_key(|&unit| board.count(unit))?;
    let assumed = board.places(unit).find(|cell| !solution.contains(cell))?;
    let (mut untried, mut cases) = (vec![(board.clone(), assumed)], 0);
    while let Some((mut trial, queen)) = untried.pop() {
        trial.place(queen);
        match place_singles(&mut trial, &mut Vec::new(), meter).await {
            Outcome::Solved => return None,
            Outcome::Emptied(_) => cases += 1,
            Outcome::Stuck { fewest_places } => {
                untried.extend(trial.places(fewest_places).map(|place| (trial.clone(), place)));
            }
        }
    }
    let rating = CASE_ANALYSIS.plus(2 * u64::ilog2(cases).min(10) as u8);
    Some(refuting(assumed, rating, Pattern::CaseAnalysis { cases }))
}

async fn place_singles(board: &mut Board<'_>, forced: &mut Vec<Cell>, meter: &Meter) -> Outcome {
    loop {
        meter.spend(4 * board.regions.side.pow(2) as u64).await;
        let counts = board.unfilled_units().map(|unit| (board.count(unit), unit));
        let Some((count, unit)) = counts.min_by_key(|&(count, _)| count) else {
            return Outcome::Solved;
        };
        let Some(queen) = board.places(unit).next() else { return Outcome::Emptied(unit) };
        if count > 1 {
            return Outcome::Stuck { fewest_places: unit };
        }
        board.place(queen);
        forced.push(queen);
    }
}

fn refuting(cell: Cell, rating: Rating, pattern: Pattern) -> Finding {
    Finding {
        technique: Technique::Chain,
        rating,
        pattern,
        eliminations: vec![cell],
        placement: None,
    }
}
