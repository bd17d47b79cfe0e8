//! Compares the key search with negamax, and the short mates with plain minimax, on seeded positions.
//!
//! `MATE_TEST_SCALE=100 cargo test --release --lib chess_mate` checks a hundred times as many.

use cozy_chess::util::parse_uci_move;
use cozy_chess::{Board, BoardBuilder, Color, File, Move, Piece, Rank, Square};
use fastrand::Rng;

use super::proof_search::ProofSearch;
use super::rules::{after, is_mated};
use super::short_mates::ShortMates;
use super::*;
use crate::memory::{MemoryBudget, MemoryUse};
use crate::search::game::{Analysis, GameObserver, GameSearch, Negamax, Query, Variation};
use crate::search::{Action, Budget, Pause, Step};

fn legal_moves(board: &Board) -> Vec<Move> {
    let mut all = Vec::new();
    board.generate_moves(|moves| {
        all.extend(moves);
        false
    });
    all
}

/// A position with up to `most` further pieces. Many are near the defender's king, and kings, rooks
/// and pawns often stand where they can castle, promote or capture en passant.
fn random_position(random: &mut Rng, most: usize) -> Option<Board> {
    let (mut builder, side) = (BoardBuilder::empty(), Color::ALL[random.usize(..2)]);
    let at = |file, rank: Rank| Square::new(file, rank.relative_to(side));
    let mut kings = [Square::index(random.usize(..64)), Square::index(random.usize(..64))];
    for (king, owner) in kings.iter_mut().zip([side, !side]) {
        if random.u8(..6) == 0 {
            let home = Rank::First.relative_to(owner);
            *king = Square::new(File::E, home);
            let rights = builder.castle_rights_mut(owner);
            let (right, file) = if random.bool() {
                (&mut rights.short, File::H)
            } else {
                (&mut rights.long, File::A)
            };
            *right = Some(file);
            *builder.square_mut(Square::new(file, home)) = Some((Piece::Rook, owner));
        }
    }
    for _ in 0..random.usize(2..=most) {
        let near = kings[1].try_offset(random.i8(-2..=2), random.i8(-2..=2));
        let square = near.filter(|_| random.bool()).unwrap_or(Square::index(random.usize(..64)));
        let piece = Piece::ALL[random.usize(..8).saturating_sub(3)];
        builder.square_mut(square).get_or_insert((piece, if random.bool() { side } else { !side }));
    }
    if random.u8(..8) == 0 {
        let file = random.usize(..7);
        *builder.square_mut(at(File::index(file), Rank::Fifth)) = Some((Piece::Pawn, !side));
        *builder.square_mut(at(File::index(file + 1), Rank::Fifth)) = Some((Piece::Pawn, side));
        builder.en_passant = Some(at(File::index(file), Rank::Sixth));
    }
    *builder.square_mut(kings[0]) = Some((Piece::King, side));
    *builder.square_mut(kings[1]) = Some((Piece::King, !side));
    builder.side_to_move = side;
    let position = Position::new(&builder).ok()?;
    position.infeasibility().is_none().then_some(position.0)
}

fn random_positions(seed: u64, count: usize, most: usize) -> impl Iterator<Item = Board> {
    let scale = std::env::var("MATE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut random = Rng::with_seed(seed);
    std::iter::repeat_with(move || random_position(&mut random, most)).flatten().take(scale * count)
}

/// Plain minimax: whether a move mates within `depth` moves.
fn is_key(board: &Board, play: Move, depth: u8) -> bool {
    let next = after(board, play);
    let can_mate =
        |board: &Board| legal_moves(board).iter().any(|&play| is_key(board, play, depth - 1));
    let loses = |replies: Vec<Move>| {
        !replies.is_empty() && replies.iter().all(|&reply| can_mate(&after(&next, reply)))
    };
    is_mated(&next) || (depth > 1 && loses(legal_moves(&next)))
}

#[test]
fn short_mates_are_those_of_minimax() {
    let (mut search, mut mates) = (ShortMates::new(), [0, 0]);
    for board in random_positions(1, 4_000, 20) {
        // The second search starts from the killers of the first, as in a real search.
        let found =
            [search.mate_in_one(&board), search.mate_in_two(&board), search.mate_in_two(&board)];
        for (depth, found) in [1, 2, 2].into_iter().zip(found) {
            let keys: Vec<_> = legal_moves(&board)
                .into_iter()
                .filter(|&play| is_key(&board, play, depth))
                .collect();
            assert!(
                found.map_or(keys.is_empty(), |key| keys.contains(&key)),
                "{board} in {depth}: {found:?}"
            );
            mates[usize::from(depth) - 1] += keys.len().min(1);
        }
    }
    assert!(mates.iter().all(|&count| count > 100), "{mates:?}");
}

#[test]
fn a_captured_piece_does_not_interpose() {
    let board = "8/4p3/7p/8/2P5/4k3/1p2P3/R3K3 b Q - 0 1".parse().unwrap();
    assert_eq!(ShortMates::new().mate_in_one(&board).map(|play| play.to), Some(Square::A1));
}

/// A mate that is wrongly rejected could hide behind another in the same position.
#[test]
fn every_mate_in_one_is_a_candidate() {
    let mut mates = 0;
    for board in random_positions(7, 20_000, 24) {
        let placement = short_mates::Placement::new(&board);
        if placement.may_castle_with_check() || board.en_passant().is_some() {
            continue;
        }
        for play in legal_moves(&board).into_iter().filter(|&play| is_key(&board, play, 1)) {
            assert!(
                short_mates::any_candidate(&placement, |moves| moves.has(play)),
                "{board}: {play}"
            );
            mates += 1;
        }
    }
    assert!(mates > 500, "{mates}");
}

#[test]
fn no_reply_makes_the_filter_remove_a_key() {
    let mut keys_seen = 0;
    for board in random_positions(2, 4_000, 14) {
        let Some(passed) = board.null_move() else { continue };
        let keys: Vec<_> =
            legal_moves(&board).into_iter().filter(|&play| is_key(&board, play, 2)).collect();
        for reply in legal_moves(&passed).into_iter().filter(|_| board.en_passant().is_none()) {
            let mut groups = Vec::new();
            board.generate_moves(|moves| {
                groups.push(moves);
                false
            });
            short_mates::remove_refuted(&board, &passed, reply, &mut groups);
            for &key in &keys {
                assert!(
                    groups.iter().any(|moves| moves.has(key)),
                    "{board}: {reply} removes {key}"
                );
            }
        }
        keys_seen += keys.len();
    }
    assert!(keys_seen > 500, "{keys_seen}");
}

/// Checks that the steps nest, and refuses every other line as if it were full.
#[derive(Default)]
struct Transcript {
    path: Vec<String>,
    steps: Vec<String>,
    lines: Vec<Vec<String>>,
    was_full: bool,
}

impl GameObserver<Position> for Transcript {
    const TRACES: bool = true;

    fn step(&mut self, step: Step<'_>) {
        let play = step.assignment.value.to_owned();
        if step.action == Action::Choose {
            self.path.push(play.clone());
            assert_eq!(self.path.len(), step.depth);
            self.steps.push(play);
        } else {
            assert_eq!((self.path.len(), self.path.pop()), (step.depth, Some(play)));
        }
    }

    fn line(&mut self, line: &Variation<Position>) -> bool {
        self.was_full = !self.was_full;
        self.lines.extend((!self.was_full).then(|| line.moves.clone()));
        !self.was_full
    }

    fn is_full(&self) -> bool {
        false
    }
}

fn observe(
    mut search: impl GameSearch<Game = Position>,
    mut budget: impl FnMut() -> Budget,
) -> Transcript {
    let mut transcript = Transcript::default();
    loop {
        let (budget, before) = (budget(), transcript.steps.len());
        let slice = search.run(budget, &mut transcript);
        assert!(slice.totals.nodes <= budget.nodes);
        assert_eq!(slice.totals.nodes as usize, transcript.steps.len() - before);
        let mut path = Vec::new();
        search.path(|step| path.push(step.assignment.value.to_owned()));
        assert_eq!(path, transcript.path);
        if slice.pause == Pause::Exhausted {
            return transcript;
        }
    }
}

fn key_search(board: &Board, mate_in: u8, wants_one_key: bool) -> KeySearch {
    KeySearch::new(MateProblem { start: Position(board.clone()), mate_in, wants_one_key })
}

/// The number of plies and the first move of each line.
fn keys(transcript: &Transcript) -> Vec<(usize, String)> {
    transcript.lines.iter().map(|line| (line.len(), line[0].clone())).collect()
}

fn negamax_keys(board: &Board, plies: usize) -> Vec<(usize, String)> {
    let analysis = Analysis { start: Position(board.clone()), plies, query: Query::WinningMoves };
    keys(&observe(Negamax::new(analysis), || Budget::UNLIMITED))
}

/// The line must end in mate, and no reply in it may allow a quicker one.
fn check_line(start: &Board, line: &[String]) {
    let mut board = start.clone();
    for (played, text) in (1..).zip(line) {
        board.play(parse_uci_move(&board, text).unwrap());
        if played % 2 == 0 {
            let keys = negamax_keys(&board, line.len() - played);
            assert_eq!(keys[0].0, line.len() - played, "{start}: {line:?}");
            assert!(keys.contains(&(keys[0].0, line[played].clone())), "{start}: {line:?}");
        }
    }
    assert!(is_mated(&board), "{start}: {line:?}");
}

#[test]
fn the_keys_are_those_of_negamax_whatever_the_table_and_the_turns() {
    let mut long_mates = 0;
    let mut compare = |board: Board, mate_in: u8| {
        let mut expected = negamax_keys(&board, 2 * usize::from(mate_in) - 1);
        expected.sort();
        long_mates += usize::from(expected.first().is_some_and(|&(plies, _)| plies >= 5));
        let usual = keys(&observe(key_search(&board, mate_in, false), || Budget::UNLIMITED));
        assert!(usual.is_sorted_by_key(|&(plies, _)| plies), "{board}");
        let mut sorted = usual.clone();
        sorted.sort();
        assert_eq!(sorted, expected, "{board}");
        // With a mask of 0, every position has the same hash, and a table holds eight.
        for (hash_mask, wants_one_key) in [(0, false), (0x0F_0000_0000, true), (u64::MAX, false)] {
            let mut search = key_search(&board, mate_in, wants_one_key);
            search.proof = ProofSearch::for_tests(hash_mask, 3_000);
            let transcript = observe(search, || Budget::UNLIMITED);
            let found = keys(&transcript);
            if wants_one_key {
                let shortest = |keys: &[(usize, String)]| keys.first().map(|&(plies, _)| plies);
                assert_eq!(shortest(&found), shortest(&expected), "{board}");
                assert!(
                    found.len() <= 1 && found.iter().all(|key| expected.contains(key)),
                    "{board}"
                );
            } else {
                assert_eq!(found, usual, "{board}");
            }
            transcript.lines.iter().take(2).for_each(|line| check_line(&board, line));
        }
    };
    random_positions(3, 100, 16).for_each(|board| compare(board, 3));
    random_positions(4, 20, 8).for_each(|board| compare(board, 4));
    random_positions(5, 6, 4).for_each(|board| compare(board, 5));
    assert!(long_mates >= 5, "{long_mates}");
}

#[test]
fn pauses_change_no_step_and_no_line() {
    let (board, mut random) = ("8/8/8/8/8/2K5/k7/7R w - - 0 1".parse().unwrap(), Rng::with_seed(6));
    for wants_one_key in [false, true] {
        let whole = observe(key_search(&board, 5, wants_one_key), || Budget::UNLIMITED);
        let sliced = observe(key_search(&board, 5, wants_one_key), || Budget {
            ticks: random.u64(..20_000),
            nodes: random.u64(..50),
            solutions: random.u64(1..3),
        });
        assert!(
            !whole.lines.is_empty() && whole.lines == sliced.lines && whole.steps == sliced.steps
        );
    }
}

#[test]
fn the_table_takes_only_free_memory_and_gives_it_back() {
    let board = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1".parse().unwrap();
    for limit in [0, 100 << 10] {
        let (memory, mut search) = (MemoryBudget::new(limit), key_search(&board, 20, true));
        search.set_table_memory(memory.reserve(MemoryUse::Search, 0).unwrap());
        let slice =
            search.run(Budget { nodes: 200_000, ..Budget::UNLIMITED }, &mut Transcript::default());
        assert_eq!((slice.pause, slice.totals.solutions), (Pause::NodeLimit, 0));
        assert!((limit / 2..=limit).contains(&memory.reserved(MemoryUse::Search)));
        drop(search);
        assert_eq!(memory.reserved(MemoryUse::Search), 0);
    }
}
