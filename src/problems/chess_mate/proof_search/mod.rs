//! Decides whether the attacker mates within a depth, by depth-first proof-number search (df-pn) and
//! by plain depth-first search in turns.
//!
//! Proof-number search follows the moves that leave the defender the fewest replies, and finds most
//! long mates a hundred times sooner. But a refutation has to visit every attack anyway, and there
//! depth-first search is several times faster. Both share one table, in which each finds its own
//! earlier work when its next turn starts again from the root. Turns grow geometrically, so the search
//! ends even if the table keeps nothing.
//!
//! Depth-first search is df-pn without thresholds, so one loop serves both. Depths count the
//! attacker's moves. They fall along every path, so cycles need no special care.
//!
//! Invariant: the nodes are the current path, and each but the last is searching its `current` child.

mod estimates;
mod numbers;
mod table;
mod turns;

use cozy_chess::{Board, Move};

use self::estimates::{Estimator, Parent};
use self::numbers::Numbers;
pub use self::numbers::Role;
use self::table::{SEGMENT_BYTES, Table};
use self::turns::{Method, Turns};
use super::rules::{after, is_mated};
use super::short_mates::ShortMates;
use crate::memory::Reservation;

/// The attacker's nodes up to this depth are leaves, which [`ShortMates`] decides.
const LEAF_DEPTH: u8 = 2;

/// The leaves have a table of their own, which fits in the processor's cache. In a large table, a
/// probe would cost more than the hits save.
const LEAF_SEGMENTS: usize = 32;

/// The table of inner nodes always gets the first size, and grows to the second if memory is free.
const RESERVED_SEGMENTS: usize = (1 << 20) / SEGMENT_BYTES;
const MAX_SEGMENTS: usize = (64 << 20) / SEGMENT_BYTES;

/// The memory of a search, apart from what it takes only if it is free.
pub const RESERVED_BYTES: usize = (LEAF_SEGMENTS + RESERVED_SEGMENTS + 8) * SEGMENT_BYTES;

/// The cost of visiting a node, apart from expanding or deciding it.
const NODE_TICKS: u64 = 200;

/// The factors by which a move may look worse than the runner-up before the search switches.
const ATTACK_MARGIN: f32 = 1.4;
const DEFENCE_MARGIN: f32 = 6.0;

const FIRST_TURN_TICKS: u64 = 200_000;

/// Whether the attacker mates within `depth` moves.
#[derive(Clone)]
pub struct Question {
    pub board: Board,
    /// The side to move.
    pub role: Role,
    pub depth: u8,
    /// Whether a mate is the likely answer. It only affects how the time is shared.
    pub expects_mate: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With the move that mates, if the attacker is to move.
    Mate(Option<Move>),
    NoMate,
}

/// What the search will do next.
pub enum Next {
    Choose,
    Unchoose,
    Answer(Answer),
}

#[derive(Clone, Copy)]
struct Child {
    play: Move,
    numbers: Numbers,
}

struct Node {
    board: Board,
    role: Role,
    depth: u8,
    numbers: Numbers,
    thresholds: Numbers,
    /// The move that has succeeded, or else the most promising one.
    best: Option<Move>,
    /// Its children start at `first` in the search's list. A leaf has none.
    first: usize,
    current: usize,
    /// The second best child's number for success.
    runner_up: u32,
    opened_at: u64,
}

pub struct ProofSearch {
    nodes: Vec<Node>,
    children: Vec<Child>,
    turns: Turns,
    table: Table,
    leaves: Table,
    estimator: Estimator,
    short_mates: ShortMates,
    /// All the work so far.
    ticks: u64,
}

impl ProofSearch {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            children: Vec::new(),
            turns: Turns::new(FIRST_TURN_TICKS),
            table: Table::new(RESERVED_SEGMENTS),
            leaves: Table::new(LEAF_SEGMENTS),
            estimator: Estimator::new(),
            short_mates: ShortMates::new(),
            ticks: 0,
        }
    }

    /// A search whose tables use only some bits of the hash, and whose turns are short.
    #[cfg(test)]
    pub fn for_tests(hash_mask: u64, first_turn_ticks: u64) -> Self {
        let mut search = Self::new();
        (search.table.hash_mask, search.leaves.hash_mask) = (hash_mask, hash_mask);
        search.turns = Turns::new(first_turn_ticks);
        search
    }

    /// Lets the table grow into the free part of the reservation's budget.
    pub fn allow_growth(&mut self, extra: Reservation) {
        self.table.allow_growth(extra, MAX_SEGMENTS);
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Starts on a question. The last one must have been answered.
    pub fn ask(&mut self, question: Question) {
        self.turns.start(self.ticks, question.expects_mate);
        self.nodes.clear();
        self.children.clear();
        self.open(question.board, question.role, question.depth, Numbers::UNLIMITED);
    }

    /// The reply that the search last chose in a position, if the table still has it.
    pub fn last_defence(&self, board: &Board) -> Option<Move> {
        self.table.get(board)?.best
    }

    /// The number of moves on the current path.
    pub fn plies(&self) -> usize {
        self.nodes.len().saturating_sub(1)
    }

    /// A move of the current path, with the position before it.
    pub fn move_at(&self, ply: usize) -> (&Board, Move) {
        (&self.nodes[ply].board, self.children[self.nodes[ply].current].play)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Next {
        loop {
            let node = self.nodes.last().expect("a question has been asked");
            let is_turn_over = self.ticks >= self.turns.ends;
            match self.nodes.len() {
                1 if node.numbers.is_proved() => return Next::Answer(Answer::Mate(node.best)),
                1 if node.numbers.is_result() => return Next::Answer(Answer::NoMate),
                1 if is_turn_over => self.switch_method(),
                1 => return Next::Choose,
                _ if is_turn_over || node.numbers.reach(node.thresholds) => return Next::Unchoose,
                _ => return Next::Choose,
            }
        }
    }

    #[cold]
    fn switch_method(&mut self) {
        let root = self.nodes.pop().expect("a question has been asked");
        self.store(&root);
        self.children.clear();
        self.turns.switch(self.ticks);
        let opened_at = self.ticks;
        self.open(root.board, root.role, root.depth, Numbers::UNLIMITED);
        // A turn must get past the root, however short it is.
        self.turns.ends += self.ticks - opened_at + 1;
    }

    /// Visits the most promising child of the deepest node.
    #[inline(always)]
    pub fn choose(&mut self) {
        let node = self.nodes.last().expect("a question has been asked");
        let child = self.children[node.current];
        let thresholds = match self.turns.method {
            Method::DepthFirst => Numbers::UNLIMITED,
            Method::ProofNumber => node.thresholds_of(child),
        };
        let (role, depth) = match node.role {
            Role::Attacker => (Role::Defender, node.depth - 1),
            Role::Defender => (Role::Attacker, node.depth),
        };
        self.open(after(&node.board, child.play), role, depth, thresholds);
    }

    /// Leaves the deepest node, and passes its numbers to its parent.
    #[inline(always)]
    pub fn unchoose(&mut self) {
        let child = self.nodes.pop().expect("a move has been chosen");
        self.store(&child);
        self.children.truncate(child.first);
        let node = self.nodes.last_mut().expect("a move has been chosen");
        if child.numbers.is_result() {
            let (play, (success, _)) =
                (self.children[node.current].play, child.numbers.seen_by(node.role));
            self.estimator.record(node.role, node.depth, play, success == 0);
        } else if self.turns.method == Method::DepthFirst {
            // The turn is over, and the next one should continue with the same child.
            return;
        }
        self.children[node.current].numbers = child.numbers;
        node.select(&self.children);
        if self.nodes.len() == 1 && self.nodes[0].numbers.is_result() {
            let root = self.nodes.pop().expect("the root is open");
            self.store(&root);
            self.nodes.push(root);
        }
    }

    /// Pushes a node with its result if that is known, and otherwise with its children.
    #[inline(always)]
    fn open(&mut self, board: Board, role: Role, depth: u8, thresholds: Numbers) {
        let (first, method) = (self.children.len(), self.turns.method);
        let node = self.nodes.push_mut(Node {
            board,
            role,
            depth,
            numbers: Numbers::UNLIMITED,
            thresholds,
            best: None,
            first,
            current: first,
            runner_up: u32::MAX,
            opened_at: self.ticks,
        });
        let board = &node.board;
        if depth == 0 {
            node.numbers = Numbers::of_result(role == Role::Defender && is_mated(board));
        } else if role == Role::Attacker && depth <= LEAF_DEPTH {
            node.best = decide_leaf(&mut self.leaves, &mut self.short_mates, board, depth);
            node.numbers = Numbers::of_result(node.best.is_some());
        } else {
            let entry = is_stored(depth, method).then(|| self.table.get(board)).flatten();
            if let Some(entry) = entry
                && let Some(result) = entry.result(depth)
            {
                (node.numbers, node.best) = (result, entry.best);
            } else {
                let parent = Parent { board, role, depth, entry, method, table: &self.table };
                self.estimator.expand(&parent, &mut self.children);
                node.select(&self.children);
            }
        }
        self.ticks += NODE_TICKS + self.short_mates.take_ticks() + self.estimator.take_ticks();
    }

    /// Records what the search of a node has found, if it was expanded.
    #[inline(always)]
    fn store(&mut self, node: &Node) {
        let method = self.turns.method;
        if node.first == self.children.len() || !is_stored(node.depth, method) {
            return;
        }
        let entry = self.table.update(&node.board, self.ticks - node.opened_at);
        if node.numbers.is_proved() {
            entry.proved_within = node.depth;
        } else if node.numbers.is_result() {
            entry.needs_at_least = node.depth + 1;
        } else if method == Method::ProofNumber {
            (entry.numbers, entry.numbers_depth) = (node.numbers, node.depth);
        } else {
            entry.interrupted_at = node.depth;
        }
        let keeps_move = match node.role {
            Role::Attacker => node.numbers.is_proved(),
            Role::Defender if node.numbers.is_result() => !node.numbers.is_proved(),
            Role::Defender => method == Method::DepthFirst,
        };
        if keeps_move {
            entry.best = node.best;
        }
    }
}

/// Whether inner nodes of this depth use the table. Depth-first search leaves the defender's last
/// nodes out, since they are numerous and cost little more than their leaves.
fn is_stored(depth: u8, method: Method) -> bool {
    depth > LEAF_DEPTH || method == Method::ProofNumber
}

#[inline(always)]
fn decide_leaf(
    leaves: &mut Table,
    short_mates: &mut ShortMates,
    board: &Board,
    depth: u8,
) -> Option<Move> {
    if depth == 1 {
        return short_mates.mate_in_one(board);
    }
    if let Some(entry) = leaves.get(board) {
        return entry.best;
    }
    let key = short_mates.mate_in_two(board);
    leaves.update(board, 2 << (board.hash() >> 61)).best = key;
    key
}

impl Node {
    /// Computes the node's numbers from its children, which end the list, and selects the best.
    #[inline(always)]
    fn select(&mut self, children: &[Child]) {
        let (mut success, mut runner_up, mut failure) = (u32::MAX, u32::MAX, 0u64);
        for (index, child) in children.iter().enumerate().skip(self.first) {
            let (child_success, child_failure) = child.numbers.seen_by(self.role);
            failure += u64::from(child_failure);
            runner_up = runner_up.min(child_success.max(success));
            if child_success < success {
                (success, self.current) = (child_success, index);
            }
        }
        // A sum must stay below the number of a node that is decided the other way.
        let failure =
            if success == 0 { u32::MAX } else { failure.min(u64::from(u32::MAX - 1)) as u32 };
        self.numbers = Numbers::from_view(self.role, success, failure);
        (self.runner_up, self.best) =
            (runner_up, children.get(self.current).map(|child| child.play));
        if children.len() == self.first && self.board.checkers().is_empty() {
            // Stalemate.
            self.numbers = Numbers::DISPROVED;
        }
    }

    /// A child is searched until it is clearly worse than the runner-up (the 1 + ε trick), or this
    /// node reaches its own thresholds.
    fn thresholds_of(&self, child: Child) -> Numbers {
        let (max_success, max_failure) = self.thresholds.seen_by(self.role);
        let others = self.numbers.seen_by(self.role).1 - child.numbers.seen_by(self.role).1;
        let factor = if self.role == Role::Attacker { ATTACK_MARGIN } else { DEFENCE_MARGIN };
        let success = max_success.min(((self.runner_up as f32 * factor) as u32).saturating_add(1));
        Numbers::from_view(self.role, success, max_failure - others)
    }
}
