//! The steps of a count, and the slot of the key in which each vertex of the frontier is stored.

use super::hypergraph::{Lists, MAX_WIDTH};
use super::ordering::Order;
use super::{Hypergraph, Workspace};

const NO_SLOT: u16 = u16::MAX;

pub struct Schedule {
    graph: Hypergraph,
    order: Order,
    /// The edges that each step decides.
    step_edges: Lists,
    next_step: u32,
    slots: Vec<u16>,
    free_slots: Vec<u16>,
    entering: Vec<u32>,
    leaving: Vec<u32>,
}

pub struct Step<'a> {
    pub graph: &'a Hypergraph,
    pub pivot: u32,
    /// The edges to decide, each of which contains the pivot. There is at least one.
    pub edges: &'a [u32],
    /// The vertices that no earlier step had. Their slots are 0 in every key.
    pub entering: &'a [u32],
    /// The vertices that no later step has. The step must set their slots to 0.
    pub leaving: &'a [u32],
    slots: &'a [u16],
}

impl Step<'_> {
    pub fn slot(&self, vertex: u32) -> usize {
        self.slots[vertex as usize].into()
    }
}

impl Schedule {
    /// Each vertex in the frontier multiplies the number of states by about `growth`.
    pub async fn new(graph: Hypergraph, growth: f64, workspace: &mut Workspace) -> Option<Self> {
        let order = Order::find(&graph, growth, workspace).await?;
        (order.width <= MAX_WIDTH).then_some(())?;
        let mut edge_steps = Lists::new();
        for &step in &order.edge_steps {
            edge_steps.push(&[step], workspace)?;
            workspace.spend(8).await?;
        }
        workspace.reserve(size_of::<u16>() * graph.vertices)?;
        Some(Self {
            step_edges: edge_steps.transposed(graph.pivots, workspace).await?,
            next_step: 0,
            slots: vec![NO_SLOT; graph.vertices],
            free_slots: (0..order.width as u16).collect(),
            entering: Vec::new(),
            leaving: Vec::new(),
            graph,
            order,
        })
    }

    /// The number of slots that a key needs.
    pub fn width(&self) -> usize {
        self.order.width
    }

    pub fn next_step(&mut self) -> Option<Step<'_>> {
        let Self { graph, order, step_edges, slots, free_slots, entering, leaving, .. } = self;
        let step =
            (self.next_step..graph.pivots as u32).find(|&step| !step_edges.get(step).is_empty())?;
        self.next_step = step + 1;
        free_slots.extend(leaving.drain(..).map(|vertex| slots[vertex as usize]));
        entering.clear();
        let edges = step_edges.get(step);
        for &vertex in edges.iter().flat_map(|&edge| graph.members(edge)) {
            if slots[vertex as usize] == NO_SLOT {
                slots[vertex as usize] = free_slots.pop().expect("the width covers every step");
                entering.push(vertex);
            }
            if order.last_steps[vertex as usize] == step {
                // This lists the vertex only once.
                order.last_steps[vertex as usize] = u32::MAX;
                leaving.push(vertex);
            }
        }
        Some(Step { graph, pivot: order.pivots[step as usize], edges, entering, leaving, slots })
    }
}
