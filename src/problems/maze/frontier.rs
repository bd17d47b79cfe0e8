//! Counts routes over a frontier, like Knuth's Simpath. See [`crate::search::frontier`].
//!
//! The chosen corridors form disjoint paths. For each junction in the frontier, a state says
//! whether it is unused, inside a path, or the end of one, and then where the other end is. The head
//! and the goal each start as the end of a path that leads to a *terminal*. A route is complete when
//! those two paths meet and no other path exists.
//!
//! Unlike Simpath, a step decides all the remaining corridors of one junction, and the counts are
//! carried along, so no decision diagram is built.

use arrayvec::ArrayVec;

use super::board::MazeBoard;
use super::junctions::{Junctions, Residual};
use crate::search::frontier::{CountTable, Key, Schedule, Workspace};

const STATES_PER_JUNCTION: f64 = 2.7;
const STATE_TICKS: usize = 10;

const UNUSED: usize = 0;
const INSIDE: usize = 1;
/// This and all higher values are the ends of paths.
const TO_TERMINAL: usize = 2;
/// This is added to the slot of the other end.
const TO_SLOT: usize = 3;

pub fn setup_ticks(maze: &MazeBoard, free_cells: usize) -> u64 {
    (5_000 + 10 * maze.layout.place_count() + 200 * free_cells) as u64
}

pub async fn count(residual: Residual, mut workspace: Workspace) -> Option<u64> {
    let workspace = &mut workspace;
    let Junctions { graph, terminals } = residual.junctions(workspace).await?;
    let schedule = Schedule::new(graph, STATES_PER_JUNCTION, workspace).await?;
    match schedule.width() {
        width if width <= Mates::<1, 4>::SLOTS => {
            sweep::<1, 4>(schedule, terminals, workspace).await
        }
        width if width <= Mates::<2, 5>::SLOTS => {
            sweep::<2, 5>(schedule, terminals, workspace).await
        }
        width if width <= Mates::<4, 6>::SLOTS => {
            sweep::<4, 6>(schedule, terminals, workspace).await
        }
        _ => None,
    }
}

/// A state with `BITS` bits for each junction.
#[derive(Clone, Copy)]
struct Mates<const WORDS: usize, const BITS: usize>(Key<WORDS>);

impl<const WORDS: usize, const BITS: usize> Mates<WORDS, BITS> {
    const SLOTS: usize = {
        let (fields, values) = (Key::<WORDS>::capacity(BITS), (1 << BITS) - TO_SLOT);
        if fields < values { fields } else { values }
    };

    /// Joins two junctions by a path. Also returns whether that joins the two terminals. Fails if
    /// the path would branch or close a cycle.
    #[inline(always)]
    fn join(self, one: usize, other: usize) -> Option<(Self, bool)> {
        let far_end = |slot: usize| match self.0.field(BITS, slot) {
            UNUSED => TO_SLOT + slot,
            value => value,
        };
        let ends = [far_end(one), far_end(other)];
        if ends.contains(&INSIDE) || one == other || ends[0] == TO_SLOT + other {
            return None;
        }
        let mut key = self.0.with_field(BITS, one, INSIDE).with_field(BITS, other, INSIDE);
        for (end, mate) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            if end != TO_TERMINAL {
                key = key.with_field(BITS, end - TO_SLOT, mate);
            }
        }
        Some((Self(key), ends == [TO_TERMINAL; 2]))
    }
}

async fn sweep<const WORDS: usize, const BITS: usize>(
    mut schedule: Schedule,
    terminals: [u32; 2],
    workspace: &mut Workspace,
) -> Option<u64> {
    let (mut table, mut routes) = (CountTable::<WORDS>::new(), 0u64);
    let all_bits = (1 << BITS) - 1;
    let end_bits = Key::filled(BITS, 0..schedule.width(), all_bits & !INSIDE);
    while let Some(step) = schedule.next_step() {
        let slot = |&junction: &u32| step.slot(junction);
        let pivot = slot(&step.pivot);
        let corridor_ends = step.edges.iter().flat_map(|&edge| step.graph.members(edge));
        let exits: ArrayVec<usize, 4> =
            corridor_ends.map(slot).filter(|&end| end != pivot).collect();
        let new_terminals = step.entering.iter().filter(|junction| terminals.contains(junction));
        let new_terminals = Key::filled(BITS, new_terminals.map(slot), TO_TERMINAL);
        let leaving = Key::filled(BITS, step.leaving.iter().map(slot), all_bits);

        let branches = 1 + exits.len() * (exits.len() - 1) / 2;
        let advanced = table.advance((branches, STATE_TICKS), workspace, |key, count, layer| {
            let mut add = |successor: Option<(Mates<WORDS, BITS>, bool)>| match successor {
                Some((Mates(key), true)) if key & end_bits == Key::ZERO => {
                    routes = routes.saturating_add(count);
                }
                Some((Mates(key), false)) if key & end_bits & leaving == Key::ZERO => {
                    layer.add(key & !leaving, count);
                }
                _ => {}
            };
            let mates = Mates(key | new_terminals);
            match mates.0.field(BITS, pivot) {
                UNUSED => {
                    add(Some((mates, false)));
                    for (index, &one) in exits.iter().enumerate() {
                        exits[..index].iter().for_each(|&other| add(mates.join(one, other)));
                    }
                }
                INSIDE => add(Some((mates, false))),
                _ => exits.iter().for_each(|&exit| add(mates.join(pivot, exit))),
            }
        });
        advanced.await?;
    }
    Some(routes)
}

#[cfg(test)]
mod tests {
    use super::super::tests::open_room;
    use super::*;
    use crate::search::frontier::testing::with_workspace;

    fn count_with<const WORDS: usize, const BITS: usize>() -> Option<u64> {
        let maze = open_room(6);
        let (free, free_count, head) = (maze.open.clone(), maze.open_count, maze.start);
        with_workspace(usize::MAX, async |mut workspace| {
            let residual = Residual { maze, free, free_count, head };
            let Junctions { graph, terminals } = residual.junctions(&mut workspace).await?;
            let schedule = Schedule::new(graph, STATES_PER_JUNCTION, &mut workspace).await?;
            sweep::<WORDS, BITS>(schedule, terminals, &mut workspace).await
        })
    }

    /// A maze that needs several words is too large for a test, but wide fields need them too.
    #[test]
    fn every_layout_of_a_key_gives_the_same_count() {
        let counts = [count_with::<2, 5>(), count_with::<4, 6>(), count_with::<4, 21>()];
        assert_eq!(counts, [Some(1_262_816); 3]);
    }
}
