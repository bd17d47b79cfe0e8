//! Walks the board and the trie together, so that one path serves every word that starts with it.
//!
//! A trie node is *spent* once nothing at or below it is left to find, and is never entered again.
//! That is what ends the search on a board of one letter, where paths are beyond counting. It also
//! makes the branches depend on what was found before, which is why a hunt cannot be resumed.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{Board, Reading};
use super::lookout::Lookout;
use super::trie::{NodeId, ROOT};
use super::{FoundWord, SmallBoard, kernel};
use crate::grid::{Cell, CellSet, Place};
use crate::problems::Drawing;
use crate::search::{Assignment, KernelBudget, Problem, PruningBudget, Simd, SubtreeCount, Totals};

const NODE_TICKS: u64 = 30;

/// A look ahead costs in proportion to the board, and on a large one more than most start cells'
/// whole search. So it waits until a start has cost a node for each this many places.
const PLACES_PER_NODE_UNWATCHED: usize = 16;

#[derive(Clone)]
pub struct Hunt {
    board: Arc<Board>,
    simd: Simd,
    /// Made at the first choice, since a kernel needs none.
    walk: Option<Box<Walk>>,
    ticks: u64,
}

/// The search through one reading of the board.
#[derive(Clone)]
struct Walk {
    reading: usize,
    path: Vec<Place>,
    /// The trie node after each cell of the path.
    nodes: Vec<NodeId>,
    in_use: CellSet,
    marks: Marks,
    /// Whether the last choice spelt a word for the first time.
    is_new_word: bool,
    is_on_board: Vec<bool>,
    nodes_since_start: usize,
    pruning_budget: PruningBudget,
    lookout: Option<Lookout>,
}

/// Two bits for each trie node.
#[derive(Clone)]
pub(super) struct Marks(Vec<u8>);

impl Marks {
    pub const FOUND: u8 = 1;
    pub const SPENT: u8 = 2;

    #[inline]
    pub fn has(&self, node: NodeId, mark: u8) -> bool {
        self.0[node as usize / 4] & mark << (node % 4 * 2) != 0
    }

    fn set(&mut self, node: NodeId, mark: u8) {
        self.0[node as usize / 4] |= mark << (node % 4 * 2);
    }
}

impl Hunt {
    pub fn new(board: Arc<Board>, simd: Simd) -> Self {
        Self { board, simd, walk: None, ticks: 0 }
    }

    /// The walk, if a choice stands.
    fn standing(&self) -> Option<(&Walk, &Reading)> {
        let walk = self.walk.as_deref().filter(|walk| !walk.path.is_empty())?;
        Some((walk, &self.board.readings[walk.reading]))
    }

    fn last_word(&self) -> (&Walk, &Reading, NodeId) {
        let (walk, reading) = self.standing().expect("a word stands");
        (walk, reading, walk.node())
    }

    /// The root has a branch for each cell in each reading.
    fn start(&self, branch: u32) -> (usize, Place) {
        let (rows, columns) = (self.board.grid.rows() as u32, self.board.grid.columns() as u32);
        let cell = Cell { row: branch / columns % rows, column: branch % columns };
        ((branch / (rows * columns)) as usize, self.board.layout.place(cell))
    }
}

impl Walk {
    fn new(board: &Board, index: usize) -> Self {
        let reading = &board.readings[index];
        let mut is_on_board = vec![false; reading.trie().alphabet_size()];
        for &letter in reading.tiles.iter().flat_map(|tile| reading.letters(tile)) {
            is_on_board[letter as usize] = true;
        }
        Self {
            reading: index,
            path: Vec::new(),
            nodes: Vec::new(),
            in_use: CellSet::empty(&board.layout),
            marks: Marks(vec![0; reading.trie().nodes().len().div_ceil(4)]),
            is_new_word: false,
            is_on_board,
            nodes_since_start: 0,
            pruning_budget: PruningBudget::new(),
            lookout: None,
        }
    }

    fn node(&self) -> NodeId {
        self.nodes.last().copied().unwrap_or(ROOT)
    }

    /// Whether a word that is still to be found may go on through `place`.
    #[inline]
    fn leads_on(&self, reading: &Reading, place: Place) -> bool {
        let next = reading.follow(self.node(), reading.tile(place));
        next.is_some_and(|next| !self.marks.has(next, Marks::SPENT)) && !self.in_use.contains(place)
    }

    /// Marks `node` as spent if its word is settled, and so is each child that the board can reach.
    fn review(&mut self, reading: &Reading, node: NodeId) {
        let trie = reading.trie();
        let is_open = |child| {
            self.is_on_board[trie.label(child) as usize] && !self.marks.has(child, Marks::SPENT)
        };
        if !trie.children(node).any(is_open)
            && (self.marks.has(node, Marks::FOUND) || !reading.words.wants(node))
        {
            self.marks.set(node, Marks::SPENT);
        }
    }
}

impl Problem for Hunt {
    /// The neighbours that lead on. The root's branches are all cells instead.
    type ChoicePoint = ArrayVec<Place, 8>;
    type Solution = FoundWord;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        self.ticks += NODE_TICKS;
        let Board { grid, layout, readings } = &*self.board;
        let Some((walk, reading)) = self.standing() else {
            return (ArrayVec::new(), (readings.len() * grid.rows() * grid.columns()) as u32);
        };
        let places: ArrayVec<_, 8> =
            layout.onward(&walk.path).filter(|&place| walk.leads_on(reading, place)).collect();
        let width = places.len() as u32;
        (places, width)
    }

    fn should_try(&self, neighbours: &Self::ChoicePoint, branch: u32) -> bool {
        // A neighbour's words may all have been found since it was listed.
        let (index, place) = match self.standing() {
            Some((walk, _)) => (walk.reading, neighbours[branch as usize]),
            None => self.start(branch),
        };
        let reading = &self.board.readings[index];
        match self.walk.as_ref().filter(|walk| walk.reading == index) {
            Some(walk) => walk.leads_on(reading, place),
            None => reading.follow(ROOT, reading.tile(place)).is_some(),
        }
    }

    fn choose(&mut self, neighbours: &Self::ChoicePoint, branch: u32) {
        let (index, place) = match self.standing() {
            Some((walk, _)) => (walk.reading, neighbours[branch as usize]),
            None => self.start(branch),
        };
        self.walk.take_if(|walk| walk.reading != index);
        let walk = self.walk.get_or_insert_with(|| Box::new(Walk::new(&self.board, index)));
        let reading = &self.board.readings[index];
        let node = reading.follow(walk.node(), reading.tile(place)).expect("the branch leads on");
        walk.nodes_since_start = if walk.path.is_empty() { 0 } else { walk.nodes_since_start + 1 };
        walk.path.push(place);
        walk.nodes.push(node);
        walk.in_use.insert(place);
        walk.is_new_word = reading.words.wants(node) && !walk.marks.has(node, Marks::FOUND);
        if walk.is_new_word {
            walk.marks.set(node, Marks::FOUND);
            walk.pruning_budget.record_solution();
        }
    }

    fn unchoose(&mut self) {
        let walk = self.walk.as_mut().expect("a choice stands");
        let (Some(place), Some(node)) = (walk.path.pop(), walk.nodes.pop()) else {
            unreachable!("a choice stands")
        };
        walk.in_use.remove(place);
        walk.is_new_word = false;
        walk.review(&self.board.readings[walk.reading], node);
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if let Some((walk, _)) = self.standing().filter(|_| depth > 0) {
            let cell = self.board.layout.cell(walk.path[depth - 1]);
            emit(Assignment { cell: Some(cell), value: self.board.grid.tile(cell) });
        }
    }

    fn is_solved(&self) -> bool {
        self.walk.as_ref().is_some_and(|walk| walk.is_new_word)
    }

    fn score(&self) -> i64 {
        let (_, reading, word) = self.last_word();
        reading.trie().points(word).into()
    }

    fn solution(&self) -> FoundWord {
        let (walk, reading, word) = self.last_word();
        FoundWord {
            word: reading.trie().spelling(word).to_owned(),
            cells: walk.path.iter().map(|&place| self.board.layout.cell(place)).collect(),
            points: reading.trie().points(word),
        }
    }

    fn picture(&self) -> Vec<String> {
        let Board { grid, layout, .. } = &*self.board;
        let in_use = &self.last_word().0.in_use;
        Drawing::of_grid(grid, |cell| in_use.contains(layout.place(cell))).lines
    }

    fn is_infeasible(&mut self) -> bool {
        let Some(walk) = self.walk.as_deref_mut().filter(|walk| !walk.path.is_empty()) else {
            return false;
        };
        let is_early =
            walk.nodes_since_start < self.board.layout.places() / PLACES_PER_NODE_UNWATCHED;
        if is_early || !walk.pruning_budget.visit() {
            return false;
        }
        let (reading, node) = (&self.board.readings[walk.reading], walk.node());
        let lookout = walk.lookout.get_or_insert_with(|| Lookout::new(&self.board.layout, reading));
        let (is_infeasible, ticks) =
            lookout.sees_no_word(reading, (&walk.path, &walk.in_use), node, &walk.marks);
        walk.pruning_budget.record_check(ticks, is_infeasible);
        self.ticks += ticks;
        is_infeasible
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        if self.walk.is_some() {
            return SubtreeCount::Unavailable;
        }
        let mut total = Totals::default();
        for reading in &self.board.readings {
            let counted = SmallBoard::of(&self.board, reading)
                .and_then(|small| small.count(self.simd, budget.ticks));
            let Some(totals) = counted else { return SubtreeCount::Unavailable };
            self.ticks += totals.nodes * kernel::NODE_TICKS;
            total += totals;
        }
        // Past the limit, the points would be of words that the count leaves out.
        if total.solutions > budget.solutions {
            SubtreeCount::Unavailable
        } else {
            SubtreeCount::Counted(total)
        }
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
