//! Trie-guided depth-first search: follows the board and the trie together, so that one path
//! serves every word with that prefix.
//!
//! A trie node is *exhausted* once no word at or below it remains to be found, and is then never
//! entered again. This ends the search on a board of one repeated letter, which has far too many
//! paths to try. It also makes the branches depend on earlier solutions, so the search cannot be
//! resumed.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::board::{EncodedBoard, HuntBoard};
use super::kernel::{self, SmallBoard};
use super::lookahead::TrieLookahead;
use super::marks::TrieMarks;
use super::trie::{NodeId, ROOT};
use crate::grid::{Cell, CellSet, Place};
use crate::problems::Drawing;
use crate::search::{Assignment, KernelBudget, Problem, PruningBudget, Simd, SubtreeCount, Totals};

const NODE_TICKS: u64 = 30;

/// The cost of lookahead is proportional to the board's size, and on a large board it exceeds the
/// whole search from most start cells. So each start cell first gets one node without lookahead for
/// every this many places.
const PLACES_PER_UNCHECKED_NODE: usize = 16;

/// A solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FoundWord {
    pub word: String,
    pub cells: Vec<Cell>,
    pub points: u32,
}

#[derive(Clone)]
pub struct TrieSearch {
    board: Arc<HuntBoard>,
    simd: Simd,
    /// Created at the first choice, since the kernel does not need it.
    traversal: Option<Box<Traversal>>,
    ticks: u64,
}

/// The state of the search for the words of one trie.
#[derive(Clone)]
struct Traversal {
    /// An index into the board's `encodings`.
    encoding: usize,
    path: Vec<Place>,
    /// The trie node after each cell of the path.
    nodes: Vec<NodeId>,
    in_use: CellSet,
    marks: TrieMarks,
    /// Whether the last choice spelt a word for the first time.
    is_new_word: bool,
    /// For each letter, whether some tile contains it.
    is_on_board: Vec<bool>,
    nodes_since_start: usize,
    pruning_budget: PruningBudget,
    lookahead: Option<TrieLookahead>,
}

impl TrieSearch {
    pub fn new(board: Arc<HuntBoard>, simd: Simd) -> Self {
        Self { board, simd, traversal: None, ticks: 0 }
    }

    /// The traversal and its board, or `None` at the root.
    fn active_traversal(&self) -> Option<(&Traversal, &EncodedBoard)> {
        let traversal = self.traversal.as_deref().filter(|traversal| !traversal.path.is_empty())?;
        Some((traversal, &self.board.encodings[traversal.encoding]))
    }

    fn current_word(&self) -> (&Traversal, &EncodedBoard, NodeId) {
        let (traversal, encoded) = self.active_traversal().expect("the current node is a solution");
        (traversal, encoded, traversal.node())
    }

    /// Decodes a branch of the root, which has one for each encoding and cell.
    fn start(&self, branch: u32) -> (usize, Place) {
        let (rows, columns) = (self.board.grid.rows() as u32, self.board.grid.columns() as u32);
        let cell = Cell { row: branch / columns % rows, column: branch % columns };
        ((branch / (rows * columns)) as usize, self.board.layout.place(cell))
    }
}

impl Traversal {
    fn new(board: &HuntBoard, index: usize) -> Self {
        let encoded = &board.encodings[index];
        let mut is_on_board = vec![false; encoded.trie().alphabet_size()];
        for &letter in encoded.tiles.iter().flat_map(|tile| encoded.letters(tile)) {
            is_on_board[letter as usize] = true;
        }
        Self {
            encoding: index,
            path: Vec::new(),
            nodes: Vec::new(),
            in_use: CellSet::empty(&board.layout),
            marks: TrieMarks::new(encoded.trie().nodes().len()),
            is_new_word: false,
            is_on_board,
            nodes_since_start: 0,
            pruning_budget: PruningBudget::new(),
            lookahead: None,
        }
    }

    fn node(&self) -> NodeId {
        self.nodes.last().copied().unwrap_or(ROOT)
    }

    /// Whether a word that has not been found yet may continue through `place`.
    #[inline]
    fn can_extend(&self, encoded: &EncodedBoard, place: Place) -> bool {
        let next = encoded.follow(self.node(), encoded.tile(place));
        next.is_some_and(|next| !self.marks.has(next, TrieMarks::EXHAUSTED))
            && !self.in_use.contains(place)
    }

    /// A node is exhausted if its word is found or not wanted, and each child whose letter is on
    /// the board is exhausted.
    fn mark_if_exhausted(&mut self, encoded: &EncodedBoard, node: NodeId) {
        let trie = encoded.trie();
        let is_open = |child| {
            self.is_on_board[trie.label(child) as usize]
                && !self.marks.has(child, TrieMarks::EXHAUSTED)
        };
        if !trie.children(node).any(is_open)
            && (self.marks.has(node, TrieMarks::FOUND) || !encoded.words.wants(node))
        {
            self.marks.set(node, TrieMarks::EXHAUSTED);
        }
    }
}

impl Problem for TrieSearch {
    /// The neighbours that can extend the path. The root's branches are all cells instead.
    type ChoicePoint = ArrayVec<Place, 8>;
    type Solution = FoundWord;

    fn choice_point(&mut self) -> (Self::ChoicePoint, u32) {
        self.ticks += NODE_TICKS;
        let HuntBoard { grid, layout, encodings } = &*self.board;
        let Some((traversal, encoded)) = self.active_traversal() else {
            return (ArrayVec::new(), (encodings.len() * grid.rows() * grid.columns()) as u32);
        };
        let places: ArrayVec<_, 8> = layout
            .successors(&traversal.path)
            .filter(|&place| traversal.can_extend(encoded, place))
            .collect();
        let width = places.len() as u32;
        (places, width)
    }

    fn should_try(&self, neighbours: &Self::ChoicePoint, branch: u32) -> bool {
        // A neighbour's words may all have been found since it was listed.
        let (index, place) = match self.active_traversal() {
            Some((traversal, _)) => (traversal.encoding, neighbours[branch as usize]),
            None => self.start(branch),
        };
        let encoded = &self.board.encodings[index];
        match self.traversal.as_ref().filter(|traversal| traversal.encoding == index) {
            Some(traversal) => traversal.can_extend(encoded, place),
            None => encoded.follow(ROOT, encoded.tile(place)).is_some(),
        }
    }

    fn choose(&mut self, neighbours: &Self::ChoicePoint, branch: u32) {
        let (index, place) = match self.active_traversal() {
            Some((traversal, _)) => (traversal.encoding, neighbours[branch as usize]),
            None => self.start(branch),
        };
        self.traversal.take_if(|traversal| traversal.encoding != index);
        let traversal =
            self.traversal.get_or_insert_with(|| Box::new(Traversal::new(&self.board, index)));
        let encoded = &self.board.encodings[index];
        let node = encoded
            .follow(traversal.node(), encoded.tile(place))
            .expect("the branch extends the path");
        traversal.nodes_since_start =
            if traversal.path.is_empty() { 0 } else { traversal.nodes_since_start + 1 };
        traversal.path.push(place);
        traversal.nodes.push(node);
        traversal.in_use.insert(place);
        traversal.is_new_word =
            encoded.words.wants(node) && !traversal.marks.has(node, TrieMarks::FOUND);
        if traversal.is_new_word {
            traversal.marks.set(node, TrieMarks::FOUND);
            traversal.pruning_budget.record_solution();
            if encoded.has_marks {
                encoded
                    .trie()
                    .spellings_of(node)
                    .for_each(|other| traversal.marks.set(other, TrieMarks::FOUND));
            }
        }
    }

    fn unchoose(&mut self) {
        let traversal = self.traversal.as_mut().expect("there is a choice to undo");
        let (Some(place), Some(node)) = (traversal.path.pop(), traversal.nodes.pop()) else {
            unreachable!("there is a choice to undo")
        };
        traversal.in_use.remove(place);
        traversal.is_new_word = false;
        traversal.mark_if_exhausted(&self.board.encodings[traversal.encoding], node);
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if let Some((traversal, _)) = self.active_traversal().filter(|_| depth > 0) {
            let cell = self.board.layout.cell(traversal.path[depth - 1]);
            emit(Assignment::in_cell(cell, self.board.grid.tile(cell)));
        }
    }

    fn is_solved(&self) -> bool {
        self.traversal.as_ref().is_some_and(|traversal| traversal.is_new_word)
    }

    fn score(&self) -> i64 {
        let (_, encoded, word) = self.current_word();
        encoded.trie().points(word).into()
    }

    fn solution(&self) -> FoundWord {
        let (traversal, encoded, word) = self.current_word();
        FoundWord {
            word: encoded.trie().spelling(word).to_owned(),
            cells: traversal.path.iter().map(|&place| self.board.layout.cell(place)).collect(),
            points: encoded.trie().points(word),
        }
    }

    fn picture(&self) -> Vec<String> {
        let HuntBoard { grid, layout, .. } = &*self.board;
        let in_use = &self.current_word().0.in_use;
        Drawing::of_grid(grid, |cell| in_use.contains(layout.place(cell))).lines
    }

    fn is_infeasible(&mut self) -> bool {
        let Some(traversal) =
            self.traversal.as_deref_mut().filter(|traversal| !traversal.path.is_empty())
        else {
            return false;
        };
        let is_early = traversal.nodes_since_start
            < self.board.layout.place_count() / PLACES_PER_UNCHECKED_NODE;
        if is_early || !traversal.pruning_budget.visit() {
            return false;
        }
        let (encoded, node) = (&self.board.encodings[traversal.encoding], traversal.node());
        let lookahead = traversal
            .lookahead
            .get_or_insert_with(|| TrieLookahead::new(&self.board.layout, encoded));
        let (is_infeasible, ticks) = lookahead.is_dead_end(
            encoded,
            &traversal.path,
            &traversal.in_use,
            node,
            &traversal.marks,
        );
        traversal.pruning_budget.record_check(ticks, is_infeasible);
        self.ticks += ticks;
        is_infeasible
    }

    fn count_subtree(&mut self, budget: KernelBudget) -> SubtreeCount {
        if self.traversal.is_some() {
            return SubtreeCount::Unavailable;
        }
        let mut total = Totals::default();
        for encoded in &self.board.encodings {
            let counted = SmallBoard::from_encoded(&self.board, encoded)
                .and_then(|small| small.count(self.simd, budget.ticks));
            let Some(totals) = counted else { return SubtreeCount::Unavailable };
            self.ticks += totals.nodes * kernel::NODE_TICKS;
            total += totals;
        }
        // Beyond the solution limit, the score would include words that the count omits.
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
