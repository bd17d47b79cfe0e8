//! Reduces the free cells of a maze to a graph of the junctions that a route can pass.
//!
//! Add an edge from the goal back to the head of the route. Every way to finish the route is then
//! a cycle through that edge, so it stays within the edge's biconnected component. That removes
//! dead ends, and rooms with only one door. Each corridor that remains becomes one edge.

use std::sync::Arc;

use super::board::MazeBoard;
use crate::grid::{Cell, CellSet, Place};
use crate::search::frontier::{Hypergraph, Workspace};

const STEP_TICKS: usize = 10;

/// What is left of a maze at one node. The head is not the goal.
pub struct Residual {
    pub maze: Arc<MazeBoard>,
    pub free: CellSet,
    pub free_count: usize,
    pub head: Place,
}

pub struct Junctions {
    /// Its vertices are all pivots. Two of them may be joined by several edges.
    pub graph: Hypergraph,
    /// The vertices of the head and of the goal.
    pub terminals: [u32; 2],
}

/// A cell on the path of the depth-first search for the component.
struct Visit {
    place: Place,
    /// The lowest preorder number that an edge from its subtree leads to.
    low: u32,
    next_direction: u8,
}

impl Residual {
    pub async fn junctions(&self, workspace: &mut Workspace) -> Option<Junctions> {
        let MazeBoard { layout, goal, rows, columns, .. } = &*self.maze;
        workspace.reserve(5 * layout.place_count())?;
        let mut numbers = vec![0; layout.place_count()];
        let cells = self.component(&mut numbers, workspace).await?;
        let exits = |place| layout.neighbours(place).filter(|&exit| cells.contains(exit));
        let is_junction = |place| place == self.head || place == *goal || exits(place).count() > 2;

        // Numbering along the shorter side gives the best order for an open room.
        let mut junctions = Vec::new();
        for index in 0..rows * columns {
            let place = layout.place(match columns <= rows {
                true => Cell::new(index / columns, index % columns),
                false => Cell::new(index % rows, index / rows),
            });
            if cells.contains(place) && is_junction(place) {
                numbers[place as usize] = junctions.len() as u32;
                workspace.grow(&mut junctions, 1)?;
                junctions.push(place);
            }
            workspace.spend(STEP_TICKS).await?;
        }

        let mut graph = Hypergraph::new(junctions.len(), junctions.len());
        for &junction in &junctions {
            for mut place in exits(junction) {
                let mut previous = junction;
                while !is_junction(place) {
                    (previous, place) = (place, exits(place).find(|&exit| exit != previous)?);
                    workspace.spend(2 * STEP_TICKS).await?;
                }
                // A corridor is found from both of its ends.
                if junction < place {
                    graph
                        .add_edge(&[junction, place].map(|end| numbers[end as usize]), workspace)?;
                }
            }
            workspace.spend(6 * STEP_TICKS).await?;
        }
        Some(Junctions { graph, terminals: [self.head, *goal].map(|end| numbers[end as usize]) })
    }

    /// Hopcroft and Tarjan's algorithm, from the head, with the added edge as its only child.
    async fn component(&self, preorder: &mut [u32], workspace: &mut Workspace) -> Option<CellSet> {
        let MazeBoard { layout, goal, .. } = &*self.maze;
        workspace.reserve((size_of::<Visit>() + size_of::<Place>()) * self.free_count)?;
        let mut path = Vec::with_capacity(self.free_count);
        let (mut cells, mut visited) =
            (CellSet::empty(layout), Vec::with_capacity(self.free_count));
        for (number, place) in [(1, self.head), (2, *goal)] {
            preorder[place as usize] = number;
            cells.insert(place);
        }
        path.push(Visit { place: *goal, low: 2, next_direction: 0 });
        let mut numbers = 3..;
        while let Some(visit) = path.last_mut() {
            if let Some(place) = layout.neighbours(visit.place).nth(visit.next_direction.into()) {
                visit.next_direction += 1;
                if preorder[place as usize] > 0 {
                    visit.low = visit.low.min(preorder[place as usize]);
                } else if self.free.contains(place) {
                    preorder[place as usize] = numbers.next()?;
                    cells.insert(place);
                    visited.push(place);
                    path.push(Visit { place, low: preorder[place as usize], next_direction: 0 });
                }
            } else if let (Some(child), Some(parent)) = (path.pop(), path.last_mut()) {
                parent.low = parent.low.min(child.low);
                if child.low >= preorder[parent.place as usize] {
                    // The parent is a cut vertex, and the only way into the child's subtree.
                    let first = preorder[child.place as usize];
                    while let Some(place) = visited.pop_if(|last| preorder[*last as usize] >= first)
                    {
                        cells.remove(place);
                        workspace.spend(1).await?;
                    }
                }
            }
            workspace.spend(STEP_TICKS).await?;
        }
        Some(cells)
    }
}
