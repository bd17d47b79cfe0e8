//! The initial numbers of a node's children, which order its moves.
//!
//! Both methods rely on mobility: a side with few moves has a small subtree. The weights were tuned
//! on composed mates in 6 to 8.

use cozy_chess::{Board, Color, Move, Piece, PieceMoves, Square};

use super::numbers::{Numbers, Role};
use super::table::{Entry, Table};
use super::{Child, LEAF_DEPTH, Method};
use crate::problems::chess_mate::MAX_MATE_IN;
use crate::problems::chess_mate::attacks::{attacks, origins};
use crate::problems::chess_mate::checks::CheckSquares;
use crate::problems::chess_mate::rules::{after, gain, move_groups};

/// The costs of listing a move, and of also making it and counting the replies.
const LIST_TICKS: u64 = 8;
const INSPECT_TICKS: u64 = 130;

/// The number of one leaf. It leaves room for fractions.
const UNIT: f32 = 16.0;

/// The mobility that is assumed without making a move, after a check and otherwise.
const EVASIONS: f32 = 5.0;
const TYPICAL_MOBILITY: f32 = 30.0;

/// From this depth, every defence is made and inspected. Below it, only checks and captures are.
const INSPECT_ALL_DEPTH: u8 = 4;

/// How much a defence is favoured for each pawn of material, and for each check that it keeps in hand.
const GAIN_WEIGHT: f32 = 0.4;
const CHECK_WEIGHT: f32 = 2.0;

/// How much harder an attack is to prove for each flight of the king, and for each check in reply.
const FLIGHT_WEIGHT: u32 = 8;
const COUNTERCHECK_WEIGHT: f32 = 0.2;

/// The weight of a defence that always succeeds, and how fast a weight follows the results.
const BEST_HISTORY: f32 = 0.45;
const HISTORY_RATE: f32 = 0.15;

pub struct Estimator {
    /// The history heuristic: for each defence, a weight that falls as it succeeds.
    history: Box<[[f32; Square::NUM]; Square::NUM]>,
    /// For each depth, the last successful move of the attacker (the killer heuristic).
    killers: [Option<Move>; MAX_MATE_IN + 1],
    ticks: u64,
}

/// The node whose children are wanted.
pub struct Parent<'a> {
    pub board: &'a Board,
    pub role: Role,
    pub depth: u8,
    pub entry: Option<&'a Entry>,
    pub method: Method,
    pub table: &'a Table,
}

impl Estimator {
    pub fn new() -> Self {
        Self { history: Box::new([[1.0; _]; _]), killers: [None; _], ticks: 0 }
    }

    pub fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }

    /// Appends the children of a node. It stops early at one that decides the node.
    pub fn expand(&mut self, parent: &Parent<'_>, children: &mut Vec<Child>) {
        let first = children.len();
        match (parent.role, parent.method) {
            (Role::Attacker, Method::DepthFirst) => {
                // A refutation has to try every attack, so only a cheap order is worthwhile.
                let killer = self.killers[usize::from(parent.depth)];
                list(parent, children, |play, may_check| {
                    let proof = if killer == Some(play) { 1 } else { 3 - u32::from(may_check) };
                    Numbers { proof, disproof: 1 }
                });
            }
            (Role::Attacker, Method::ProofNumber) => {
                list(parent, children, |play, _| self.estimate_attack(parent, play))
            }
            (Role::Defender, _) => {
                list(parent, children, |play, may_check| {
                    self.estimate_defence(parent, play, may_check)
                });
                prefer_last_defence(parent, &mut children[first..]);
            }
        }
        self.ticks += LIST_TICKS * (children.len() - first) as u64;
    }

    fn estimate_attack(&mut self, parent: &Parent<'_>, play: Move) -> Numbers {
        self.ticks += INSPECT_TICKS;
        let next = after(parent.board, play);
        if let Some(known) = parent.look_up(&next, parent.depth - 1) {
            return known;
        }
        let (replies, flights) = mobility(&next);
        if replies == 0 {
            return Numbers::of_result(!next.checkers().is_empty());
        }
        let checks = direct_checks(&next, next.side_to_move());
        let defences = (replies + FLIGHT_WEIGHT * flights) as f32
            * (1.0 + COUNTERCHECK_WEIGHT * checks as f32);
        let is_killer = self.killers[usize::from(parent.depth)] == Some(play);
        estimate(if is_killer { defences / 2.0 } else { defences }, 1.0)
    }

    #[inline(always)]
    fn estimate_defence(&mut self, parent: &Parent<'_>, play: Move, may_check: bool) -> Numbers {
        let (gain, history) =
            (gain(parent.board, play), self.history[play.from as usize][play.to as usize]);
        if !may_check && gain == 0 && parent.depth < INSPECT_ALL_DEPTH {
            return estimate(1.0, TYPICAL_MOBILITY * history);
        }
        let weight = history / (1.0 + GAIN_WEIGHT * f32::from(gain));
        if parent.depth <= LEAF_DEPTH {
            return estimate(1.0, weight * if may_check { EVASIONS } else { TYPICAL_MOBILITY });
        }
        self.inspect_defence(parent, play, weight)
    }

    fn inspect_defence(&mut self, parent: &Parent<'_>, play: Move, mut weight: f32) -> Numbers {
        self.ticks += INSPECT_TICKS;
        let next = after(parent.board, play);
        if let Some(known) = parent.look_up(&next, parent.depth) {
            return known;
        }
        let (attacks, _) = mobility(&next);
        if attacks == 0 {
            return Numbers::DISPROVED;
        }
        if parent.method == Method::DepthFirst {
            // Each check that the defender keeps in hand narrows the tree further down.
            weight /=
                (1.0 + CHECK_WEIGHT * direct_checks(&next, !next.side_to_move()) as f32).sqrt();
        }
        estimate(1.0, weight * attacks as f32)
    }

    /// Records that a move of `role` has succeeded or failed.
    pub fn record(&mut self, role: Role, depth: u8, play: Move, has_succeeded: bool) {
        if role == Role::Defender {
            let weight = &mut self.history[play.from as usize][play.to as usize];
            let target = if has_succeeded { BEST_HISTORY } else { 1.0 };
            *weight += (target - *weight) * HISTORY_RATE;
        } else if has_succeeded {
            self.killers[usize::from(depth)] = Some(play);
        }
    }
}

impl Parent<'_> {
    /// A child's stored result, or the numbers at which proof-number search left it.
    #[inline(always)]
    fn look_up(&self, child: &Board, depth: u8) -> Option<Numbers> {
        let entry = self.table.get(child)?;
        let has_numbers = self.method == Method::ProofNumber && entry.numbers_depth == depth;
        entry.result(depth).or(has_numbers.then_some(entry.numbers))
    }
}

/// `numbers` is given each move, and whether it may check.
#[inline(always)]
fn list(
    parent: &Parent<'_>,
    children: &mut Vec<Child>,
    mut numbers: impl FnMut(Move, bool) -> Numbers,
) {
    let checks = CheckSquares::new(parent.board);
    for moves in move_groups(parent.board) {
        let checking = checks.among(moves);
        for play in moves {
            let numbers = numbers(play, checking.has(play.to));
            children.push(Child { play, numbers });
            if numbers.seen_by(parent.role).0 == 0 {
                return;
            }
        }
    }
}

/// Favours the defence that refuted a shorter mate, and resumes one whose search was interrupted.
fn prefer_last_defence(parent: &Parent<'_>, children: &mut [Child]) {
    if let Some(entry) = parent.entry
        && let Some(child) = children.iter_mut().find(|child| Some(child.play) == entry.best)
        && !child.numbers.is_result()
    {
        let resumes = parent.method == Method::DepthFirst && entry.interrupted_at == parent.depth;
        child.numbers.disproof = if resumes { 1 } else { child.numbers.disproof.div_ceil(2) };
    }
}

/// Neither number is 0, which would be a result.
fn estimate(proof: f32, disproof: f32) -> Numbers {
    Numbers { proof: 1 + (UNIT * proof) as u32, disproof: 1 + (UNIT * disproof) as u32 }
}

/// The number of legal moves, and of those that the king makes.
fn mobility(board: &Board) -> (u32, u32) {
    let (mut all, mut of_king) = (0, 0);
    board.generate_moves(|moves: PieceMoves| {
        let count = moves.to.len();
        all += count;
        of_king += if moves.piece == Piece::King { count } else { 0 };
        false
    });
    (all, of_king)
}

/// About how many direct checks `side` could give if it were to move.
fn direct_checks(board: &Board, side: Color) -> u32 {
    let occupied = board.occupied();
    let checks = origins(side, board.king(!side), occupied);
    let mut count = 0;
    for piece in [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen] {
        for from in board.colored_pieces(side, piece) {
            let reach = attacks(piece, side, from, occupied) & !board.colors(side);
            count += (reach & checks[piece as usize]).len();
        }
    }
    count
}
