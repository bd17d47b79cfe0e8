//! The one loop that searches a game: negamax with alpha-beta, ever deeper, on an explicit stack.
//!
//! Whenever [`Negamax::run`] returns, the nodes are the standing path, and each but the last stands
//! on its move `next - 1`. Nothing that the search decides depends on where it was paused or on
//! who watches, so it always gives the same lines in the same order.

use std::cmp::Reverse;

use super::node::Node;
use super::ordering::Ordering;
use super::score::{Stake, Window};
use super::table::Table;
use super::{Analysis, Game, GameObserver, Line, MoveCode, Score, Wanted};
use crate::search::{Action, Assignment, Budget, Pause, Slice, Step, Totals};

/// What it costs to list and rank a move, and to look in the table.
const MOVE_TICKS: u64 = 6;
const TABLE_TICKS: u64 = 80;

pub struct Negamax<G: Game> {
    analysis: Analysis<G>,
    /// The depth of the pass that is under way or has just ended.
    depth: usize,
    /// Root first. Empty between passes.
    nodes: Vec<Node<G>>,
    /// The moves of all those nodes, each with its rank.
    moves: Vec<(G::Move, u32)>,
    /// The first moves that are known to win, which deeper passes leave out.
    winners: Vec<G::Move>,
    /// A solution that the spectator has yet to take.
    found: Option<Line<G>>,
    table: Table,
    ordering: Ordering,
    /// Ticks worked in this slice.
    ticks: u64,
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
            table: Table::default(),
            ordering: Ordering::new(),
            ticks: 0,
        }
    }

    /// Searches until the budget is spent or something else calls for a pause.
    pub fn run<S: GameObserver<G>>(&mut self, budget: Budget, spectator: &mut S) -> Slice {
        let mut totals = Totals::default();
        self.ticks = 0;
        let pause = loop {
            match self.advance(budget, &mut totals, spectator) {
                Some(pause) => break pause,
                None if self.ticks >= budget.ticks || spectator.is_full() => break Pause::Yielded,
                None => {}
            }
        };
        Slice { totals, pause }
    }

    /// Passes on the standing moves.
    pub fn path(&self, mut step: impl FnMut(Step<'_>)) {
        (1..self.nodes.len()).for_each(|ply| self.describe(Action::Choose, ply, &mut step));
    }

    /// Does one thing: reports, starts a pass, chooses or unchooses.
    #[inline(always)]
    fn advance<S: GameObserver<G>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        spectator: &mut S,
    ) -> Option<Pause> {
        if let Some(line) = &self.found {
            if !spectator.line(line) {
                return Some(Pause::SizeLimit);
            }
            self.found = None;
            totals.solutions += 1;
            return (totals.solutions >= budget.solutions).then_some(Pause::SolutionLimit);
        }
        match self.nodes.last() {
            None => return self.deepen(),
            Some(node) if node.next == node.end => self.unchoose(spectator),
            Some(_) if totals.nodes >= budget.nodes => return Some(Pause::NodeLimit),
            Some(_) => {
                totals.nodes += 1;
                self.choose(spectator);
            }
        }
        None
    }

    /// Starts the next pass, if there is one. Each leaves hints that make the next one cheap.
    fn deepen(&mut self) -> Option<Pause> {
        let (depth, alpha) = if self.analysis.wanted == Wanted::WinningMoves {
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
        self.open(Node::new(start, depth as i16, Window::above(alpha), true, 0));
        self.moves.retain(|(play, _)| !self.winners.contains(play));
        self.nodes[0].end = self.moves.len();
        None
    }

    /// Makes the untried move of the highest rank. Most nodes need just one, so none are sorted.
    #[inline(always)]
    fn choose<S: GameObserver<G>>(&mut self, spectator: &mut S) {
        let node = self.nodes.last_mut().expect("a pass is under way");
        let untried = &mut self.moves[node.next..];
        // Of equals this takes the first, so a move that was put back is the one taken again.
        let highest = (0..untried.len()).min_by_key(|&index| Reverse(untried[index].1));
        untried.swap(0, highest.expect("a move is left"));
        let child = node.child(untried[0].0);
        node.next += 1;
        node.trusts_next = false;
        self.open(child);
        if S::TRACES {
            self.describe(Action::Choose, self.nodes.len() - 1, |step| spectator.step(step));
        }
    }

    /// Puts a node on the stack, with its score if that is known, else with its moves.
    #[inline(always)]
    fn open(&mut self, mut node: Node<G>) {
        self.ticks += G::POSITION_TICKS;
        match node.score_at_horizon().map_or_else(|| self.recall(&node), Recalled::Score) {
            Recalled::Score(score) => node.best = score,
            Recalled::Hint(hint) => self.list_moves(&mut node, hint),
        }
        self.nodes.push(node);
    }

    fn recall(&mut self, node: &Node<G>) -> Recalled {
        if !node.is_worth_remembering() {
            return Recalled::Hint(MoveCode::default());
        }
        self.ticks += TABLE_TICKS;
        let entry = self.table.get(node.key(node.depth));
        // The table holds no lines, so a principal node is searched even if its score is known.
        if !node.is_principal
            && let Some(score) = entry.and_then(|entry| entry.answer(node.window))
        {
            return Recalled::Score(score);
        }
        // Failing that, the last pass may have met this position with one ply less to go.
        let entry = entry.or_else(|| self.table.get(node.key(node.depth - 1)));
        Recalled::Hint(entry.map(|entry| entry.best).unwrap_or_default())
    }

    fn list_moves(&mut self, node: &mut Node<G>, hint: MoveCode) {
        let rank = self.ordering.ranker(self.nodes.len(), hint);
        let offer = |play, promise| self.moves.push((play, rank(G::code(play), promise)));
        if (node.stake, node.depth) == (Stake::Win, 1) {
            node.position.list_finishing_moves(offer);
        } else {
            node.position.list_moves(offer);
        }
        node.end = self.moves.len();
        self.ticks += MOVE_TICKS * (node.end - node.first) as u64;
        if node.end == node.first {
            node.best = node.score_without_moves();
        }
    }

    /// Closes the deepest node, whose score is settled.
    #[inline(always)]
    fn unchoose<S: GameObserver<G>>(&mut self, spectator: &mut S) {
        let ply = self.nodes.len() - 1;
        if S::TRACES && ply > 0 {
            self.describe(Action::Unchoose, ply, |step| spectator.step(step));
        }
        let node = self.nodes.pop().expect("a pass is under way");
        self.moves.truncate(node.first);
        if ply == 0 {
            return self.end_pass(node);
        }
        if node.end > node.first && node.is_worth_remembering() {
            self.table.insert(node.entry());
        }
        self.back_up(node);
    }

    /// Tells the deepest node what its last move led to.
    #[inline(always)]
    fn back_up(&mut self, child: Node<G>) {
        let ply = self.nodes.len() - 1;
        let node = &mut self.nodes[ply];
        let (play, score) = (self.moves[node.next - 1].0, child.best.before_move());
        if score <= node.alpha() {
            node.best = node.best.max(score);
            return;
        }
        if node.is_principal && !child.is_principal && score < node.window.beta {
            // A scout shows that the move is better, but not by how much. Put it back.
            node.next -= 1;
            node.trusts_next = true;
            return;
        }

        let mut line = child.line;
        if node.is_principal && node.depth > 0 {
            line.push(play);
        }
        if ply == 0 && self.analysis.wanted == Wanted::WinningMoves {
            // The root's score stays as it was, so that the other moves need be no better.
            self.winners.push(play);
            self.found = Some(Line::new(&node.position, line.into_iter().rev(), score));
            return;
        }
        (node.best, node.best_code, node.line) = (score, G::code(play), line);
        if node.is_cut_off() {
            node.next = node.end;
            self.ordering.reward(node.best_code, ply, node.depth);
        }
    }

    fn end_pass(&mut self, root: Node<G>) {
        if self.analysis.wanted == Wanted::WinningMoves {
            // The winners have been reported, and without them the root's score means nothing.
            return;
        }
        self.table.insert(root.entry());
        if self.analysis.wanted == Wanted::EveryBestLine || self.depth == self.analysis.plies {
            self.found = Some(Line::new(&root.position, root.line.into_iter().rev(), root.best));
        }
    }

    /// Passes on the standing move that leads to `ply` as a step.
    fn describe(&self, action: Action, ply: usize, mut step: impl FnMut(Step<'_>)) {
        let parent = &self.nodes[ply - 1];
        let value = parent.position.notation(self.moves[parent.next - 1].0);
        step(Step { action, depth: ply, assignment: Assignment { cell: None, value: &value } });
    }
}

/// What is known of a position before its moves are tried.
enum Recalled {
    /// Enough for its window.
    Score(Score),
    /// At most which move was best in an earlier search.
    Hint(MoveCode),
}
