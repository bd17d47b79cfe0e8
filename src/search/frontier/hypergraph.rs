//! The structure of a subproblem, from which the order of its steps is chosen.

use super::Workspace;

/// The most vertices that a frontier may have.
pub(super) const MAX_WIDTH: usize = 256;

/// Edges are the decisions, and vertices are the state that they share. Each step of a count takes
/// one *pivot*, and decides all the edges that contain it and are still undecided.
pub struct Hypergraph {
    /// The vertices below this number are the pivots.
    pub(super) pivots: usize,
    pub(super) vertices: usize,
    /// The vertices of each edge.
    pub(super) edges: Lists,
}

impl Hypergraph {
    pub fn new(pivots: usize, vertices: usize) -> Self {
        Self { pivots, vertices, edges: Lists::new() }
    }

    /// Adds the next edge. Its `members` must be distinct, and must include a pivot.
    pub fn add_edge(&mut self, members: &[u32], workspace: &mut Workspace) -> Option<()> {
        (members.len() <= MAX_WIDTH).then_some(())?;
        self.edges.push(members, workspace)
    }

    pub fn members(&self, edge: u32) -> &[u32] {
        self.edges.get(edge)
    }

    /// For each vertex, the other vertices that share an edge with it.
    pub(super) async fn neighbours(&self, workspace: &mut Workspace) -> Option<Lists> {
        let incident = self.edges.transposed(self.vertices, workspace).await?;
        workspace.reserve(3 * size_of::<u32>() * self.vertices)?;
        let (mut neighbours, mut found) = (Lists::new(), Vec::new());
        let mut last_found_by = vec![u32::MAX; self.vertices];
        for vertex in 0..self.vertices as u32 {
            last_found_by[vertex as usize] = vertex;
            found.clear();
            for &edge in incident.get(vertex) {
                let is_new = |&&other: &&u32| {
                    std::mem::replace(&mut last_found_by[other as usize], vertex) != vertex
                };
                found.extend(self.members(edge).iter().filter(is_new));
                workspace.spend(8 + self.members(edge).len()).await?;
            }
            neighbours.push(&found, workspace)?;
        }
        Some(neighbours)
    }
}

/// Compressed sparse rows. Unlike [`Rows`](crate::rows::Rows), they reserve their memory, and
/// transposing them can pause.
pub(super) struct Lists {
    numbers: Vec<u32>,
    /// Where each list starts, and finally the length of `numbers`.
    starts: Vec<u32>,
}

impl Lists {
    pub fn new() -> Self {
        Self { numbers: Vec::new(), starts: vec![0] }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, list: u32) -> &[u32] {
        &self.numbers[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }

    pub fn push(&mut self, list: &[u32], workspace: &mut Workspace) -> Option<()> {
        workspace.grow(&mut self.numbers, list.len())?;
        workspace.grow(&mut self.starts, 1)?;
        self.numbers.extend(list);
        self.starts.push(self.numbers.len() as u32);
        Some(())
    }

    /// For each number below `end`, the lists that contain it. This is a counting sort.
    pub async fn transposed(&self, end: usize, workspace: &mut Workspace) -> Option<Self> {
        workspace.reserve(size_of::<u32>() * (self.numbers.len() + end))?;
        let (mut numbers, mut starts) = (vec![0; self.numbers.len()], vec![0; end + 1]);
        for chunk in self.numbers.chunks(1 << 12) {
            chunk.iter().for_each(|&number| starts[number as usize] += 1);
            workspace.spend(chunk.len()).await?;
        }
        (1..=end).for_each(|number| starts[number] += starts[number - 1]);
        for list in (0..self.len() as u32).rev() {
            for &number in self.get(list) {
                starts[number as usize] -= 1;
                numbers[starts[number as usize] as usize] = list;
            }
            workspace.spend(6 + 2 * self.get(list).len()).await?;
        }
        Some(Self { numbers, starts })
    }
}
