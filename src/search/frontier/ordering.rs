//! Finds an order of the pivots that keeps the frontier narrow.
//!
//! The best order is NP-hard to find, so a few are compared: the one in which the vertices are
//! numbered, and greedy ones. Those follow the profile-reducing heuristics for sparse matrices. The
//! next pivot is the vertex of the frontier that brings the fewest new vertices into it, with a
//! penalty for its distance from the start. Each greedy order starts where the last one ended,
//! which is usually an extremity of the graph.

use super::hypergraph::{Lists, MAX_WIDTH};
use super::{Hypergraph, Workspace};

/// For each greedy order, the distance that is worth as much as one new vertex.
const GROWTH_WEIGHTS: [u64; 4] = [64, 64, 1, 4];

/// Another order is tried only if the best one may have this many states for each edge.
const STATES_PER_EDGE: f64 = 32.0;

pub(super) struct Order {
    pub pivots: Vec<u32>,
    /// For each edge, the step that decides it.
    pub edge_steps: Vec<u32>,
    /// For each vertex, the last step that decides one of its edges.
    pub last_steps: Vec<u32>,
    /// The most vertices that one step needs at once.
    pub width: usize,
    /// An estimate of the states of all steps together.
    states: f64,
}

impl Order {
    /// Each vertex in the frontier multiplies the number of states by about `growth`.
    pub async fn find(graph: &Hypergraph, growth: f64, workspace: &mut Workspace) -> Option<Self> {
        // Two orders and the temporary arrays of one exist at a time.
        workspace.reserve(size_of::<u32>() * (14 * graph.vertices + 2 * graph.edges.len()))?;
        let mut starts = Vec::from_iter(0..graph.pivots as u32);
        let mut best = Self::evaluate(graph, starts.clone(), growth, workspace).await?;
        let is_good = |order: &Self| order.states < STATES_PER_EDGE * graph.edges.len() as f64;
        if is_good(&best) {
            return Some(best);
        }

        let neighbours = graph.neighbours(workspace).await?;
        let corner = starts.iter().copied().min_by_key(|&pivot| neighbours.get(pivot).len());
        starts.extend(corner);
        for weight in GROWTH_WEIGHTS {
            let pivots = greedy_order(graph, &neighbours, &starts, weight, workspace).await?;
            if pivots.len() < graph.pivots {
                break;
            }
            starts.clone_from(&pivots);
            let order = Self::evaluate(graph, pivots, growth, workspace).await?;
            if order.states < best.states {
                best = order;
            }
            if is_good(&best) {
                break;
            }
        }
        Some(best)
    }

    async fn evaluate(
        graph: &Hypergraph,
        pivots: Vec<u32>,
        growth: f64,
        workspace: &Workspace,
    ) -> Option<Self> {
        let mut positions = vec![u32::MAX; graph.vertices];
        (0..).zip(&pivots).for_each(|(step, &pivot)| positions[pivot as usize] = step);
        let mut edge_steps = Vec::with_capacity(graph.edges.len());
        let (mut first_steps, mut last_steps) =
            (vec![u32::MAX; graph.vertices], vec![0; graph.vertices]);
        for edge in 0..graph.edges.len() as u32 {
            let members = graph.members(edge).iter().map(|&vertex| vertex as usize);
            let step = members.clone().map(|vertex| positions[vertex]).min()?;
            for vertex in members {
                first_steps[vertex] = step.min(first_steps[vertex]);
                last_steps[vertex] = step.max(last_steps[vertex]);
            }
            edge_steps.push(step);
            workspace.spend(8 + 3 * graph.members(edge).len()).await?;
        }

        let mut changes = vec![(0u32, 0u32); pivots.len()];
        for (&first, &last) in first_steps.iter().zip(&last_steps).filter(|(a, b)| a <= b) {
            changes[first as usize].0 += 1;
            changes[last as usize].1 += 1;
        }
        let (mut frontier, mut width, mut states) = (0, 0, 0.0);
        for (entering, leaving) in changes {
            width = width.max((frontier + entering) as usize);
            frontier = frontier + entering - leaving;
            states += growth.powi(frontier as i32);
            workspace.spend(20).await?;
        }
        Some(Self { pivots, edge_steps, last_steps, width, states })
    }
}

/// Each connected component starts at the last of its vertices in `starts`. The result is
/// incomplete if the frontier became too wide.
async fn greedy_order(
    graph: &Hypergraph,
    neighbours: &Lists,
    starts: &[u32],
    growth_weight: u64,
    workspace: &Workspace,
) -> Option<Vec<u32>> {
    let degree = |vertex| neighbours.get(vertex).len() as u32;
    let mut unseen_neighbours = Vec::from_iter((0..graph.vertices as u32).map(degree));
    let mut is_seen = vec![false; graph.vertices];
    // The pivots in the frontier, oldest first, each with its distance from the start.
    let mut frontier: Vec<(u32, u64)> = Vec::new();
    let mut queue = Vec::new();
    let (mut order, mut starts) = (Vec::with_capacity(graph.pivots), starts.iter().rev());
    while frontier.len() <= MAX_WIDTH {
        let score = |&index: &usize| {
            let (pivot, distance) = frontier[index];
            growth_weight * u64::from(unseen_neighbours[pivot as usize]) + distance
        };
        let (reached, distance) = if let Some(index) = (0..frontier.len()).min_by_key(score) {
            let (pivot, distance) = frontier.remove(index);
            order.push(pivot);
            (neighbours.get(pivot), distance + 1)
        } else if let Some(start) = starts.find(|&&start| !is_seen[start as usize]) {
            (std::slice::from_ref(start), 0)
        } else {
            break;
        };
        queue.clear();
        queue.extend(reached);
        for index in 0.. {
            let Some(&vertex) = queue.get(index) else { break };
            if std::mem::replace(&mut is_seen[vertex as usize], true) {
                continue;
            }
            for &other in neighbours.get(vertex) {
                unseen_neighbours[other as usize] -= 1;
                queue.extend((unseen_neighbours[other as usize] == 0).then_some(other));
            }
            let is_pivot = (vertex as usize) < graph.pivots;
            if is_pivot && index < reached.len() {
                frontier.push((vertex, distance));
            } else if is_pivot {
                // The frontier surrounds this pivot, so its step does not widen the frontier.
                order.push(vertex);
            }
            workspace.spend(8 + neighbours.get(vertex).len()).await?;
        }
        workspace.spend(20 + 2 * frontier.len() + reached.len()).await?;
    }
    Some(order)
}
