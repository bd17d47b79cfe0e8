//! Finds the keys of a mate and their main lines, by iterative deepening over a [`ProofSearch`].
//!
//! Each depth is refuted before the next is tried, so every mate is proved shortest. The keys of one
//! depth are tried in a fixed order. So the order of a list never depends on the table, whose size
//! follows the free memory, and a restarted job can skip the solutions that it has stored.
//!
//! Invariant: whenever [`KeySearch::run`] returns, the current path is `line`, followed by the path
//! of the proof search, whose question is about the end of `line`.

use std::cmp::Reverse;

use cozy_chess::util::display_uci_move;
use cozy_chess::{Board, Move};

use super::Position;
use super::proof_search::{Answer, Next, ProofSearch, Question, Role};
use super::rules::after;
use crate::memory::Reservation;
use crate::search::game::{Game, GameObserver, GameSearch, Score, Variation};
use crate::search::{Action, Assignment, Budget, Pause, Slice, Step, Totals};

/// Up to this depth, a search for one key takes them in the order of a list, which costs little.
const MAX_ORDERED_DEPTH: u8 = 4;

#[derive(Clone)]
pub struct MateProblem {
    pub start: Position,
    pub mate_in: u8,
    /// Whether the search ends at its first key, so that any shortest one will do.
    pub wants_one_key: bool,
}

/// What to do next. The depths count the attacker's moves from the end of the line.
#[derive(Clone, Copy)]
enum State {
    StartDepth,
    /// Try the first move with this index in `candidates`.
    TryKey(usize),
    AwaitKey(usize),
    /// The attacker mates in exactly `depth`, unless this is the root: find the move.
    AwaitAttack {
        depth: u8,
    },
    PlayAttack {
        depth: u8,
        play: Move,
    },
    /// The defender is mated in exactly `depth`: try whether the reply with this index lasts so long.
    TryDefence {
        depth: u8,
        index: usize,
    },
    AwaitDefence {
        depth: u8,
        index: usize,
    },
    /// Take back the line, and continue with the next first move.
    Retract,
}

pub struct KeySearch {
    problem: MateProblem,
    /// The depth of the current iteration.
    depth: u8,
    /// The first moves that are not known to mate, and the index of the next one to try.
    candidates: Vec<Move>,
    next_candidate: usize,
    /// Each move with the position after it.
    line: Vec<(Move, Board)>,
    /// The moves of the last position in the line where the defender is to move.
    replies: Vec<Move>,
    state: State,
    pub(super) proof: ProofSearch,
}

impl KeySearch {
    pub fn new(problem: MateProblem) -> Self {
        Self {
            candidates: ordered_moves(&problem.start.0),
            problem,
            depth: 0,
            next_candidate: 0,
            line: Vec::new(),
            replies: Vec::new(),
            state: State::StartDepth,
            proof: ProofSearch::new(),
        }
    }

    /// The position after the first `plies` moves of the line.
    fn board_at(&self, plies: usize) -> &Board {
        plies.checked_sub(1).map_or(&self.problem.start.0, |last| &self.line[last].1)
    }

    fn plies(&self) -> usize {
        self.line.len() + self.proof.plies()
    }

    /// Takes one step, which makes at most one move.
    #[inline(always)]
    fn advance<S: GameObserver<Position>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut S,
    ) -> Option<Pause> {
        let next = match self.state {
            State::AwaitKey(_) | State::AwaitAttack { .. } | State::AwaitDefence { .. } => {
                self.proof.next()
            }
            State::StartDepth => return self.start_depth(),
            State::Retract if self.problem.wants_one_key => return Some(Pause::Exhausted),
            State::Retract if self.line.is_empty() => {
                self.state = State::TryKey(self.next_candidate);
                return None;
            }
            State::Retract => {
                self.take_back(observer);
                return None;
            }
            State::TryKey(index) if index == self.candidates.len() => return self.start_depth(),
            State::TryDefence { depth: 0, .. } => return self.report(budget, totals, observer),
            State::TryKey(_) | State::PlayAttack { .. } | State::TryDefence { .. } => Next::Choose,
        };
        match next {
            Next::Choose if totals.nodes >= budget.nodes => return Some(Pause::NodeLimit),
            Next::Choose => {
                totals.nodes += 1;
                self.choose();
                self.trace(Action::Choose, observer);
            }
            Next::Unchoose => {
                self.trace(Action::Unchoose, observer);
                self.proof.unchoose();
            }
            Next::Answer(answer) => self.take_answer(answer, observer),
        }
        None
    }

    fn start_depth(&mut self) -> Option<Pause> {
        if self.depth == self.problem.mate_in {
            return Some(Pause::Exhausted);
        }
        self.depth += 1;
        self.state = State::TryKey(0);
        if self.problem.wants_one_key && self.depth > MAX_ORDERED_DEPTH {
            self.ask(Role::Attacker, self.depth, self.depth == self.problem.mate_in);
            self.state = State::AwaitAttack { depth: self.depth };
        }
        None
    }

    #[inline(always)]
    fn choose(&mut self) {
        self.state = match self.state {
            State::TryKey(index) => {
                self.extend_line(self.candidates[index]);
                self.ask(Role::Defender, self.depth - 1, false);
                State::AwaitKey(index)
            }
            State::PlayAttack { depth, play } => {
                self.extend_line(play);
                self.start_defence(depth - 1)
            }
            State::TryDefence { depth, index } => {
                self.extend_line(self.replies[index]);
                self.ask(Role::Attacker, depth - 1, index > 0);
                State::AwaitDefence { depth, index }
            }
            _ => return self.proof.choose(),
        };
    }

    /// Starts to look for the longest defence. The reply that refuted a shorter mate comes first.
    fn start_defence(&mut self, depth: u8) -> State {
        let board = self.board_at(self.line.len());
        let (mut replies, known) = (ordered_moves(board), self.proof.last_defence(board));
        replies.sort_by_key(|&reply| Some(reply) != known);
        self.replies = replies;
        State::TryDefence { depth, index: 0 }
    }

    fn take_answer<S: GameObserver<Position>>(&mut self, answer: Answer, observer: &mut S) {
        self.state = match (self.state, answer) {
            (State::AwaitKey(index), Answer::Mate(_)) => {
                self.candidates.remove(index);
                self.next_candidate = index;
                self.start_defence(self.depth - 1)
            }
            (State::AwaitKey(index), Answer::NoMate) => {
                self.take_back(observer);
                State::TryKey(index + 1)
            }
            (State::AwaitAttack { depth }, Answer::Mate(Some(play))) => {
                State::PlayAttack { depth, play }
            }
            (State::AwaitAttack { .. }, Answer::NoMate) if self.line.is_empty() => {
                State::StartDepth
            }
            (State::AwaitDefence { depth, index }, Answer::Mate(_)) => {
                self.take_back(observer);
                State::TryDefence { depth, index: index + 1 }
            }
            (State::AwaitDefence { depth, .. }, Answer::NoMate) => {
                self.ask(Role::Attacker, depth, true);
                State::AwaitAttack { depth }
            }
            _ => unreachable!("a proved line continues to its mate"),
        };
    }

    fn report<S: GameObserver<Position>>(
        &mut self,
        budget: Budget,
        totals: &mut Totals,
        observer: &mut S,
    ) -> Option<Pause> {
        let (plays, plies) = (self.line.iter().map(|&(play, _)| play), self.line.len());
        if !observer.line(&Variation::new(&self.problem.start, plays, Score::win_in(plies as i16)))
        {
            return Some(Pause::SizeLimit);
        }
        totals.solutions += 1;
        self.state = State::Retract;
        (totals.solutions >= budget.solutions).then_some(Pause::SolutionLimit)
    }

    fn ask(&mut self, role: Role, depth: u8, expects_mate: bool) {
        let board = self.board_at(self.line.len()).clone();
        self.proof.ask(Question { board, role, depth, expects_mate });
    }

    fn extend_line(&mut self, play: Move) {
        self.line.push((play, after(self.board_at(self.line.len()), play)));
    }

    fn take_back<S: GameObserver<Position>>(&mut self, observer: &mut S) {
        self.trace(Action::Unchoose, observer);
        self.line.pop();
    }

    /// Emits the last move of the current path.
    #[inline(always)]
    fn trace<S: GameObserver<Position>>(&self, action: Action, observer: &mut S) {
        if S::TRACES {
            self.emit_step(action, self.plies(), |step| observer.step(step));
        }
    }

    /// Emits the move of the current path that leads to `ply`.
    fn emit_step(&self, action: Action, ply: usize, mut emit: impl FnMut(Step<'_>)) {
        let (board, play) = match self.line.get(ply - 1) {
            Some(&(play, _)) => (self.board_at(ply - 1), play),
            None => self.proof.move_at(ply - 1 - self.line.len()),
        };
        let value = display_uci_move(board, play).to_string();
        emit(Step { action, depth: ply, assignment: Assignment::of_value(&value), causes: &[] });
    }
}

impl GameSearch for KeySearch {
    type Game = Position;

    fn run<S: GameObserver<Position>>(&mut self, budget: Budget, observer: &mut S) -> Slice {
        let (mut totals, began) = (Totals::default(), self.proof.ticks());
        let pause = loop {
            match self.advance(budget, &mut totals, observer) {
                Some(pause) => break pause,
                None if self.proof.ticks() - began >= budget.ticks || observer.is_full() => {
                    break Pause::Yielded;
                }
                None => {}
            }
        };
        Slice { totals, pause, is_stalled: false }
    }

    fn path(&self, mut emit: impl FnMut(Step<'_>)) {
        (1..=self.plies()).for_each(|ply| self.emit_step(Action::Choose, ply, &mut emit));
    }

    fn set_table_memory(&mut self, memory: Reservation) {
        self.proof.allow_growth(memory);
    }
}

/// The legal moves: checks first, and then by the material that they win.
fn ordered_moves(board: &Board) -> Vec<Move> {
    let mut moves = Vec::new();
    Position(board.clone()).list_moves(|play, priority| moves.push((play, priority)));
    moves.sort_by_key(|&(_, priority)| Reverse(priority));
    moves.into_iter().map(|(play, _)| play).collect()
}
