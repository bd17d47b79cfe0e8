//! Places the theme entries, by a randomised greedy construction.
//!
//! Entries of equal length are paired, and placed opposite each other. One that is left over goes
//! in the centre if its length allows, and any other is opposite an ordinary slot. The groups are
//! spread evenly from the third row to the third from last, in the theme's order.

use std::cmp::Reverse;

use super::skeleton::{GridRules, Skeleton, SkeletonCell};
use crate::search::Rng;
use crate::words::Letter;

/// The costs of a position: for each row from its ideal one, for each block that it forces, and for
/// each letter that is one or two rows from a long entry, which constrains the words between them.
const ROW_COST: f32 = 2.0;
const BLOCK_COST: f32 = 0.5;
const STACKING_COSTS: [f32; 2] = [1.0, 0.3];

/// A random cost up to this is added, times one more than the relaxation.
const NOISE: f32 = 3.0;

/// Theme entries that are placed together, as indexes into the theme.
#[derive(Clone, Copy)]
struct Group {
    entry: usize,
    opposite: Option<usize>,
    ideal_row: usize,
    is_central: bool,
}

/// Fails with the index of an entry for which there is no room. A greater `relaxation` allows less
/// conventional places.
pub fn place(
    theme: &[Vec<Letter>],
    rules: GridRules,
    relaxation: f32,
    rng: &mut Rng,
) -> Result<Skeleton, usize> {
    let uses_centre = relaxation < 1.0 || rng.below(2) == 0;
    let mut groups = group(theme, rules, uses_centre);
    groups.sort_by_key(|group| (!group.is_central, Reverse(theme[group.entry].len())));
    groups.into_iter().try_fold(Skeleton::new(rules), |skeleton, group| {
        let length = theme[group.entry].len();
        let options = starts(group, length, rules).filter_map(|start| {
            let placed = with_group(&skeleton, theme, group, start)?;
            let cost = ROW_COST * (start / rules.columns).abs_diff(group.ideal_row) as f32
                + BLOCK_COST * placed.block_count() as f32
                + stacking_cost(&placed, start, length)
                + NOISE * (1.0 + relaxation) * rng.fraction();
            Some((cost, placed))
        });
        let best = options.min_by(|one, other| one.0.total_cmp(&other.0));
        best.map(|(_, placed)| placed).ok_or(group.entry)
    })
}

fn group(theme: &[Vec<Letter>], rules: GridRules, uses_centre: bool) -> Vec<Group> {
    let (mut groups, mut rest) = (Vec::new(), Vec::from_iter(0..theme.len()));
    while !rest.is_empty() {
        let entry = rest.remove(0);
        let partner = rest.iter().rposition(|&other| theme[other].len() == theme[entry].len());
        let opposite = partner.map(|at| rest.remove(at));
        groups.push(Group { entry, opposite, ideal_row: rules.rows / 2, is_central: false });
    }
    let fits_centre = |group: &&mut Group| {
        group.opposite.is_none() && (rules.columns - theme[group.entry].len()).is_multiple_of(2)
    };
    let central =
        groups.iter_mut().filter(|_| uses_centre && rules.rows % 2 == 1).filter(fits_centre);
    if let Some(group) = central.max_by_key(|group| theme[group.entry].len()) {
        group.is_central = true;
    }
    choose_ideal_rows(&mut groups, theme.len(), rules);
    groups
}

fn choose_ideal_rows(groups: &mut [Group], entry_count: usize, rules: GridRules) {
    let last_entry = entry_count.saturating_sub(1);
    let theme_rows: usize = groups.iter().map(|group| if group.is_central { 1 } else { 2 }).sum();
    let top = if rules.rows > 2 * rules.min_length + 2 { rules.min_length - 1 } else { 0 };
    let spacing = (rules.rows - 1 - 2 * top) as f32 / (theme_rows.max(2) - 1) as f32;
    groups.sort_by_key(|group| group.entry.min(last_entry - group.entry));
    for (rank, group) in groups.iter_mut().filter(|group| !group.is_central).enumerate() {
        let row = top + (rank as f32 * spacing).round() as usize;
        let is_low = group.opposite.is_none() && 2 * group.entry > last_entry;
        group.ideal_row = if is_low { rules.rows - 1 - row } else { row };
    }
}

/// The cells in which a group's first entry may start.
fn starts(group: Group, length: usize, rules: GridRules) -> impl Iterator<Item = usize> {
    (0..rules.cell_count()).filter(move |&start| {
        let fits = start % rules.columns + length <= rules.columns;
        fits && (!group.is_central || rules.opposite(start) == start + length - 1)
    })
}

fn with_group(
    skeleton: &Skeleton,
    theme: &[Vec<Letter>],
    group: Group,
    start: usize,
) -> Option<Skeleton> {
    let word = &theme[group.entry];
    let placed = skeleton.clone().with_entry(word, start)?;
    let Some(opposite) = group.opposite else { return Some(placed) };
    placed.with_entry(&theme[opposite], skeleton.rules.opposite(start + word.len() - 1))
}

fn stacking_cost(skeleton: &Skeleton, start: usize, length: usize) -> f32 {
    let is_taken = |cell: &usize| {
        matches!(skeleton.cells.get(*cell), Some(SkeletonCell::Theme(_) | SkeletonCell::White))
    };
    let cost_at = |(rows, cost): (usize, f32)| {
        let step = rows * skeleton.rules.columns;
        let cells = (start..start + length).flat_map(|cell| [cell.wrapping_sub(step), cell + step]);
        cost * cells.filter(is_taken).count() as f32
    };
    (1..).zip(STACKING_COSTS).map(cost_at).sum()
}
