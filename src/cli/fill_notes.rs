//! The notes that `crossword --best` prints about its fills.

use crate::formats::crossword::{slots_of, split_rows};
use crate::problems::crossword::NumberedSlot;
use crate::schema::{Crossword, CrosswordSolution, Solution, solution};

const WEAKEST_ENTRIES: usize = 5;

/// `None` for a solution of another problem.
pub fn describe_score(solution: &Solution) -> Option<String> {
    let CrosswordSolution { score, entries, .. } = as_fill(solution)?;
    let mean = *score as f64 / entries.len().max(1) as f64;
    Some(format!("Fill {}: score {score}, or {mean:.1} a word.", solution.index + 1))
}

/// Lists the entries with the lowest scores, apart from those that were given in full.
pub fn describe_weakest(problem: &Crossword, solution: &Solution) -> Option<String> {
    let (fill, given) = (as_fill(solution)?, split_rows(&problem.grid));
    let slots = slots_of(&fill.grid, problem);
    let has_open_cell = |slot: &&NumberedSlot| {
        let mut tiles = slot
            .cells
            .iter()
            .filter_map(|cell| given.get(cell.row as usize)?.get(cell.column as usize));
        tiles.any(|tile| matches!(tile.as_str(), "" | "."))
    };
    let with_entry = |slot: &NumberedSlot| {
        let place = (Some(slot.cells[0].into()), slot.name.down);
        Some((slot.name, fill.entries.iter().find(|entry| (entry.start, entry.down) == place)?))
    };
    let mut filled: Vec<_> = slots.iter().filter(has_open_cell).filter_map(with_entry).collect();
    filled.sort_by_key(|(_, entry)| entry.score);
    let weakest = filled.iter().take(WEAKEST_ENTRIES);
    let listed: Vec<_> =
        weakest.map(|(name, entry)| format!("{name} {} ({})", entry.word, entry.score)).collect();
    (!listed.is_empty()).then(|| format!("Weakest entries: {}.", listed.join(", ")))
}

fn as_fill(solution: &Solution) -> Option<&CrosswordSolution> {
    match &solution.kind {
        Some(solution::Kind::Crossword(fill)) => Some(fill),
        _ => None,
    }
}
