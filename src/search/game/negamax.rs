//! Negamax with alpha-beta pruning and iterative deepening.
//!
//! Each iteration searches one ply deeper, or one move deeper for a forced win, and leaves hash
//! moves in the transposition table that make the next one cheap. Unlike the usual recursive form,
//! it runs on an explicit stack, so it can pause like the engine.
//!
//! Invariant: whenever [`Negamax::run`] returns, the nodes are the current path, and each but the
//! last is searching its move `next - 1`. No decision depends on where the search was paused or on
//! its observer, so it always gives the same lines in the same order.

use std::cmp::Reverse;

use super::move_ordering::MoveOrdering;
use super::node::GameNode;
use super::score::{Window, WindowKind};
use super::transposition_table::{TranspositionTable, max_table_bytes};
use super::{Analysis, Game, GameObserver, GameSearch, MoveCode, Query, Score, Variation};
use crate::memory::Reservation;
use crate::search::{Action, Assignment, Budget, Pause, Slice, Step, Totals};

/// The costs of listing and ranking one move, and of one probe of the transposition table.
const MOVE_TICKS: u64 = 6;
const TABLE_TICKS: u64 = 80;

pub struct Negamax<G: Game> {
    analysis: Analysis<G>,
    /// The depth of the current iteration, or of the one that has just ended.
    depth: usize,
    /// The current path, root first. Empty between iterations.
    nodes: Vec<GameNode<G>>,
    /// The moves of all those nodes, each with its rank.
    moves: Vec<(G::Move, u32)>,
    /// The first moves that are known to win. Deeper iterations skip them.
    winners: Vec<G::Move>,
    /// A solution that the observer has not taken yet.
    found: Option<Variation<G>>,
    table: TranspositionTable,
    ordering: MoveOrdering,
    /// The ticks used in this slice.
    ticks: u64,
    _memory: Option<Reservation>,
}

impl<G: Game> Negamax<G> {
    pub fn new(analysis: Analysis<G>) -> Self {
        Self {
            analysis,
            depth: 0,
            nodes: Vec::new(),
            moves: Vec::new(),
            winners: Vec::new(),
            found: None,
            table: TranspositionTable::default(),
            ordering: MoveOrdering::new(),
            ticks: 0,
            _memory: None,
        }
    }

    /// Takes one step: reports a solution, starts an iteration, chooses or unchooses.
    #[inline(always)]
    fn advance<S: GameObserver<G>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut S,
    ) -> Option<Pause> {
        if let Some(line) = &self.found {
            if !observer.line(line) {
                return Some(Pause::SizeLimit);
            }
            self.found = None;
            totals.solutions += 1;
            return (totals.solutions >= budget.solutions).then_some(Pause::SolutionLimit);
        }
        match self.nodes.last() {
            None => return self.start_iteration(),
            Some(node) if node.next == node.end => self.unchoose(observer),
            Some(_) if totals.nodes >= budget.nodes => return Some(Pause::NodeLimit),
            Some(_) => {
                totals.nodes += 1;
                self.choose(observer);
            }
        }
        None
    }

    /// Starts the next iteration, if there is one.
    fn start_iteration(&mut self) -> Option<Pause> {
        let (depth, alpha) = if self.analysis.query == Query::WinningMoves {
            // A win is an odd number of plies away, and nothing less than a win counts.
            let next_odd = (self.depth + 1) | 1;
            (next_odd, Score::win_in(next_odd as i16 + 1))
        } else {
            (self.depth + 1, Score::LOWEST)
        };
        if depth > self.analysis.plies {
            return Some(Pause::Exhausted);
        }
        self.depth = depth;
        let start = self.analysis.start.clone();
        self.open(GameNode::new(start, depth as i16, Window::above(alpha), true, 0));
        self.moves.retain(|(play, _)| !self.winners.contains(play));
        self.nodes[0].end = self.moves.len();
        None
    }

    /// Makes the untried move with the highest rank. Most nodes are cut off after one move, so
    /// selecting is cheaper than sorting.
    #[inline(always)]
    fn choose<S: GameObserver<G>>(&mut self, observer: &mut S) {
        let node = self.nodes.last_mut().expect("a pass is under way");
        let untried = &mut self.moves[node.next..];
        // Ties go to the first, so a move that is due for a re-search is selected again.
        let highest = (0..untried.len()).min_by_key(|&index| Reverse(untried[index].1));
        untried.swap(0, highest.expect("a move is left"));
        let child = node.child(untried[0].0);
        node.next += 1;
        node.next_has_full_window = false;
        self.open(child);
        if S::TRACES {
            self.emit_step(Action::Choose, self.nodes.len() - 1, |step| observer.step(step));
        }
    }

    /// Pushes a node with its score if that is known, and otherwise with its moves.
    #[inline(always)]
    fn open(&mut self, mut node: GameNode<G>) {
        self.ticks += G::POSITION_TICKS;
        match node.score_at_horizon().map_or_else(|| self.probe_table(&node), Probe::Score) {
            Probe::Score(score) => node.best = score,
            Probe::HashMove(hash_move) => self.list_moves(&mut node, hash_move),
        }
        self.nodes.push(node);
    }

    fn probe_table(&mut self, node: &GameNode<G>) -> Probe {
        if !node.uses_table() {
            return Probe::HashMove(MoveCode::default());
        }
        self.ticks += TABLE_TICKS;
        let entry = self.table.get(node.key(node.depth));
        // The table stores no lines, so a PV node is searched even if its score is known.
        if !node.is_pv
            && let Some(score) = entry.and_then(|entry| entry.cutoff_score(node.window))
        {
            return Probe::Score(score);
        }
        // Otherwise, the previous iteration may have stored this position with one ply less.
        let entry = entry.or_else(|| self.table.get(node.key(node.depth - 1)));
        Probe::HashMove(entry.map(|entry| entry.best).unwrap_or_default())
    }

    fn list_moves(&mut self, node: &mut GameNode<G>, hash_move: MoveCode) {
        let rank = self.ordering.ranker(self.nodes.len(), hash_move);
        let emit =
            |play, move_priority| self.moves.push((play, rank(G::code(play), move_priority)));
        if (node.kind, node.depth) == (WindowKind::Win, 1) {
            node.position.list_winning_candidates(emit);
        } else {
            node.position.list_moves(emit);
        }
        node.end = self.moves.len();
        self.ticks += MOVE_TICKS * (node.end - node.first) as u64;
        if node.end == node.first {
            node.best = node.score_without_moves();
        }
    }

    /// Closes the deepest node, whose score is final.
    #[inline(always)]
    fn unchoose<S: GameObserver<G>>(&mut self, observer: &mut S) {
        let ply = self.nodes.len() - 1;
        if S::TRACES && ply > 0 {
            self.emit_step(Action::Unchoose, ply, |step| observer.step(step));
        }
        let node = self.nodes.pop().expect("a pass is under way");
        self.moves.truncate(node.first);
        if ply == 0 {
            return self.end_iteration(node);
        }
        if node.end > node.first && node.uses_table() {
            self.table.insert(node.entry());
        }
        self.back_up(node);
    }

    /// Updates the deepest node with the score of its last move.
    #[inline(always)]
    fn back_up(&mut self, child: GameNode<G>) {
        let ply = self.nodes.len() - 1;
        let node = &mut self.nodes[ply];
        let (play, score) = (self.moves[node.next - 1].0, child.best.before_move());
        if score <= node.alpha() {
            node.best = node.best.max(score);
            return;
        }
        if node.is_pv && !child.is_pv && score < node.window.beta {
            // The null-window search failed high, so the move needs a re-search for its exact
            // score.
            node.next -= 1;
            node.next_has_full_window = true;
            return;
        }

        let mut line = child.line;
        if node.is_pv && node.depth > 0 {
            line.push(play);
        }
        if ply == 0 && self.analysis.query == Query::WinningMoves {
            // The root's alpha is not raised, so that other moves that win as fast are found too.
            self.winners.push(play);
            self.found = Some(Variation::new(&node.position, line.into_iter().rev(), score));
            return;
        }
        (node.best, node.best_code, node.line) = (score, G::code(play), line);
        if node.is_cut_off() {
            node.next = node.end;
            self.ordering.record_cutoff(node.best_code, ply, node.depth);
        }
    }

    fn end_iteration(&mut self, root: GameNode<G>) {
        if self.analysis.query == Query::WinningMoves {
            // The winning moves have been reported, and the root's score without them is
            // meaningless.
            return;
        }
        self.table.insert(root.entry());
        if self.analysis.query == Query::EveryBestLine || self.depth == self.analysis.plies {
            self.found =
                Some(Variation::new(&root.position, root.line.into_iter().rev(), root.best));
        }
    }

    /// Emits the move of the current path that leads to `ply`.
    fn emit_step(&self, action: Action, ply: usize, mut emit: impl FnMut(Step<'_>)) {
        let parent = &self.nodes[ply - 1];
        let value = parent.position.notation(self.moves[parent.next - 1].0);
        emit(Step { action, depth: ply, assignment: Assignment::of_value(&value), causes: &[] });
    }
}

impl<G: Game> GameSearch for Negamax<G> {
    type Game = G;

    fn run<S: GameObserver<G>>(&mut self, budget: Budget, observer: &mut S) -> Slice {
        let mut totals = Totals::default();
        self.ticks = 0;
        let pause = loop {
            match self.advance(budget, &mut totals, observer) {
                Some(pause) => break pause,
                None if self.ticks >= budget.ticks || observer.is_full() => break Pause::Yielded,
                None => {}
            }
        };
        Slice { totals, pause, is_stalled: false }
    }

    fn path(&self, mut emit: impl FnMut(Step<'_>)) {
        (1..self.nodes.len()).for_each(|ply| self.emit_step(Action::Choose, ply, &mut emit));
    }

    fn set_table_memory(&mut self, mut memory: Reservation) {
        // Only a stored job of an older tree version asks for winning moves. Its estimate is that of
        // the newest version, but its order depends on the whole table.
        if self.analysis.query == Query::WinningMoves {
            memory.set(max_table_bytes(self.analysis.plies));
            self._memory = Some(memory);
        }
    }
}

/// The result of probing the transposition table.
enum Probe {
    /// A bound that makes a search of the node unnecessary.
    Score(Score),
    /// The best move of an earlier search, or the default if there was none.
    HashMove(MoveCode),
}
