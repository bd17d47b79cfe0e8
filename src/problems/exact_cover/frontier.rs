//! Counts exact covers over a frontier. See [`crate::search::frontier`].
//!
//! The pivots are the open primary items, and the edges are the active subsets. A step chooses at
//! most one of the subsets whose earliest item is its pivot. A state has one bit for each item in
//! the frontier, which says whether the item is used. A primary item must be used when it leaves.
//!
//! A secondary item with colours has a pair of bits for each binary digit of a colour's number. A
//! subset sets one bit of each pair, and requires the other to be clear. So two subsets are
//! compatible exactly if their colours have the same digits. A subset that gives the item no colour
//! sets both bits, and requires both to be clear.

use std::sync::Arc;

use super::CoverMatrix;
use super::matrix::NO_COLOUR;
use crate::search::frontier::{CountTable, Hypergraph, Key, Schedule, Workspace};

/// Tuned on tilings, in which the shapes of the pieces rule out many combinations of bits.
const STATES_PER_BIT: f64 = 1.7;

/// What is left of a matrix at one node. Active subsets conflict with no chosen subset, so they can
/// conflict only with each other.
pub struct Residual {
    pub matrix: Arc<CoverMatrix>,
    pub is_active: Vec<bool>,
    pub open_items: usize,
}

/// What a subset does to the bits of the vertices of its edge.
#[derive(Clone, Copy)]
struct BitRule {
    sets: bool,
    requires_clear: bool,
}

const EXCLUSIVE: BitRule = BitRule { sets: true, requires_clear: true };

/// The vertices of one item.
#[derive(Clone, Default)]
struct ItemBits {
    first: u32,
    count: u32,
    /// The colours that the active subsets give it, in ascending order.
    colours: Vec<u32>,
}

struct BitRules {
    /// The rules of each edge in turn, in the order of its vertices.
    rules: Vec<BitRule>,
    starts: Vec<usize>,
}

pub fn setup_ticks(matrix: &CoverMatrix, active_subsets: usize) -> u64 {
    let size = matrix.entry_count().div_ceil(matrix.subset_count().max(1));
    let whole_matrix = 2 * matrix.entry_count() + 20 * matrix.item_count();
    (5_000 + whole_matrix + active_subsets * (200 + 40 * size + size * size)) as u64
}

pub async fn count(residual: Residual, mut workspace: Workspace) -> Option<u64> {
    let workspace = &mut workspace;
    let (items, pivots) = number_items(&residual, workspace).await?;
    if pivots < residual.open_items {
        return Some(0);
    }
    let vertices = items.iter().map(|item| item.count as usize).sum();
    let mut graph = Hypergraph::new(pivots, vertices);
    let rules = add_edges(&residual, &items, &mut graph, workspace).await?;
    let schedule = Schedule::new(graph, STATES_PER_BIT, workspace).await?;
    match schedule.width().div_ceil(64) {
        ..=1 => sweep::<1>(schedule, &rules, pivots, workspace).await,
        2 => sweep::<2>(schedule, &rules, pivots, workspace).await,
        _ => sweep::<4>(schedule, &rules, pivots, workspace).await,
    }
}

/// Gives vertices to the items that matter. Also returns the number of primary ones among them.
async fn number_items(
    Residual { matrix, is_active, .. }: &Residual,
    workspace: &mut Workspace,
) -> Option<(Vec<ItemBits>, usize)> {
    workspace.reserve(size_of::<ItemBits>() * matrix.item_count())?;
    let mut items = vec![ItemBits::default(); matrix.item_count()];
    let (mut vertices, mut pivots) = (0, 0);
    for (index, item) in items.iter_mut().enumerate() {
        let occurrences = matrix.occurrences(index as u32);
        let (mut uses, mut is_exclusive) = (0, false);
        for occurrence in occurrences.iter().filter(|found| is_active[found.subset as usize]) {
            uses += 1;
            is_exclusive |= occurrence.colour == NO_COLOUR;
            if occurrence.colour != NO_COLOUR && item.colours.last() != Some(&occurrence.colour) {
                workspace.grow(&mut item.colours, 1)?;
                item.colours.push(occurrence.colour);
            }
        }
        workspace.spend(20 + 2 * occurrences.len() + 10 * item.colours.len()).await?;
        item.colours.sort_unstable();
        item.colours.dedup();
        let is_primary = index < matrix.primary;
        item.first = vertices;
        item.count = match item.colours.len() {
            // A secondary item matters only if two subsets can conflict over it.
            0 => u32::from(uses > usize::from(!is_primary)),
            1 if !is_exclusive => 0,
            colours => 2 * colours.next_power_of_two().ilog2().max(1),
        };
        vertices += item.count;
        pivots += usize::from(is_primary && uses > 0);
    }
    Some((items, pivots))
}

async fn add_edges(
    Residual { matrix, is_active, .. }: &Residual,
    items: &[ItemBits],
    graph: &mut Hypergraph,
    workspace: &mut Workspace,
) -> Option<BitRules> {
    let (mut rules, mut starts, mut members) = (Vec::new(), Vec::new(), Vec::new());
    for subset in (0..is_active.len()).filter(|&subset| is_active[subset]) {
        let entries = matrix.entries(subset as u32);
        workspace.grow(&mut starts, 1)?;
        starts.push(rules.len());
        members.clear();
        for entry in entries {
            let item = &items[entry.item as usize];
            let colour = item.colours.binary_search(&entry.colour).ok();
            let rule = |bit: u32| {
                let sets = colour.map(|colour| (colour >> (bit / 2)) % 2 == bit as usize % 2);
                sets.map_or(EXCLUSIVE, |sets| BitRule { sets, requires_clear: !sets })
            };
            workspace.grow(&mut rules, item.count as usize)?;
            rules.extend((0..item.count).map(rule));
            members.extend(item.first..item.first + item.count);
        }
        graph.add_edge(&members, workspace)?;
        workspace.spend(20 + 8 * entries.len() + 2 * members.len()).await?;
    }
    Some(BitRules { rules, starts })
}

async fn sweep<const WORDS: usize>(
    mut schedule: Schedule,
    BitRules { rules, starts }: &BitRules,
    pivots: usize,
    workspace: &mut Workspace,
) -> Option<u64> {
    let (mut table, mut subsets) = (CountTable::<WORDS>::new(), Vec::new());
    while let Some(step) = schedule.next_step() {
        subsets.clear();
        workspace.grow(&mut subsets, step.edges.len())?;
        for &edge in step.edges {
            let members = step.graph.members(edge);
            let bits = |has_bit: fn(&BitRule) -> bool| {
                let bits = members.iter().zip(&rules[starts[edge as usize]..]);
                let bits = bits.filter(|(_, rule)| has_bit(rule));
                Key::<WORDS>::filled(1, bits.map(|(&vertex, _)| step.slot(vertex)), 1)
            };
            subsets.push((bits(|rule| rule.requires_clear), bits(|rule| rule.sets)));
            workspace.spend(10 + 8 * members.len()).await?;
        }
        let leaving = |end: usize| {
            let vertices = step.leaving.iter().filter(|&&vertex| (vertex as usize) < end);
            Key::filled(1, vertices.map(|&vertex| step.slot(vertex)), 1)
        };
        let (required, kept) = (leaving(pivots), !leaving(usize::MAX));
        let pivot = Key::filled(1, [step.slot(step.pivot)], 1);

        let cost = (subsets.len(), 4 + subsets.len() * WORDS);
        let advanced = table.advance(cost, workspace, |key, count, layer| {
            let mut add = |key: Key<WORDS>| {
                if key & required == required {
                    layer.add(key & kept, count);
                }
            };
            if key & pivot != Key::ZERO {
                return add(key);
            }
            for &(requires_clear, sets) in &subsets {
                if key & requires_clear == Key::ZERO {
                    add(key | sets);
                }
            }
        });
        advanced.await?;
    }
    Some(table.total())
}
