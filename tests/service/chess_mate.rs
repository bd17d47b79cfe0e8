//! Compares forced mates with a plain minimax that shares only the move generator with the product.

use cozy_chess::util::{display_uci_move, parse_uci_move};
use cozy_chess::{Board, BoardBuilder, Color, GameStatus, Move, Piece, Square, get_king_moves};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::solve_response::Event;
use crate::harness::schema::{Action, ChessMateSolution, Outcome, StopReason};
use crate::harness::*;

const OPENING: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A rook ending with keys of several lengths.
const CORNERED: &str = "7k/8/5K2/8/8/8/8/R7 w - -";

fn mate(fen: &str, mate_in: i32) -> Value {
    json!({"chess_mate": {"fen": fen, "mate_in": mate_in}})
}

fn mates(stream: &Stream) -> Vec<ChessMateSolution> {
    let mate = |kind| if let Kind::ChessMate(mate) = kind { mate } else { panic!("{kind:?}") };
    stream.kinds().into_iter().map(mate).collect()
}

fn successors(board: &Board) -> Vec<(Move, Board)> {
    let mut successors = Vec::new();
    board.generate_moves(|moves| {
        for play in moves {
            successors.push((play, board.clone()));
            successors.last_mut().unwrap().1.play_unchecked(play);
        }
        false
    });
    successors
}

/// Whether the side to move is mated now, or after at most `moves` more of the other side's.
fn is_mated_within(board: &Board, moves: i32) -> bool {
    match board.status() {
        GameStatus::Ongoing if moves > 0 => {
            successors(board).iter().all(|(_, reply)| can_mate(reply, moves))
        }
        status => status == GameStatus::Won,
    }
}

fn can_mate(board: &Board, moves: i32) -> bool {
    moves > 0 && successors(board).iter().any(|(_, next)| is_mated_within(next, moves - 1))
}

/// Checks every key and every move of its line against minimax, and returns the mates.
async fn checked_mates(server: &Server, fen: &str, mate_in: i32) -> Vec<ChessMateSolution> {
    let start: Board = fen.parse().unwrap();
    let shortest = |(play, next): (Move, Board)| {
        let moves = (1..=mate_in).find(|moves| is_mated_within(&next, moves - 1))?;
        Some((moves, display_uci_move(&start, play).to_string()))
    };
    let mut expected: Vec<_> = successors(&start).into_iter().filter_map(shortest).collect();
    expected.sort();

    let stream = server.solve(&mate(fen, mate_in), json!({"goal": "GOAL_ALL"})).await;
    let found = mates(&stream);
    let mut keys: Vec<_> = found.iter().map(|mate| (mate.mate_in, mate.moves[0].clone())).collect();
    assert!(keys.is_sorted_by_key(|key| key.0), "{fen}");
    keys.sort();
    assert_eq!((keys, stream.summary.stop_reason()), (expected, StopReason::Exhausted), "{fen}");

    for mate in &found {
        let mut board = start.clone();
        for (ply, text) in (0..).zip(&mate.moves) {
            board.play(parse_uci_move(&board, text).unwrap());
            let left = mate.mate_in - 1 - ply / 2;
            let is_best = if ply % 2 == 0 {
                is_mated_within(&board, left)
            } else {
                !can_mate(&board, left - 1)
            };
            assert!(is_best, "{fen}: {text} in {mate:?}");
        }
        assert_eq!(board.status(), GameStatus::Won, "{fen}: {mate:?}");
    }
    found
}

/// A few pieces, most of them the attacker's, around a king on the edge.
fn random_ending(random: &mut Rng) -> Option<Board> {
    let mut builder = BoardBuilder::empty();
    let side = Color::ALL[random.usize(..2)];
    builder.side_to_move = side;
    for owner in [side, side, side, side, !side, !side].into_iter().take(random.usize(3..=6)) {
        builder.board[random.usize(..64)] = Some((Piece::ALL[random.usize(..5)], owner));
    }
    let [attacker, defender] = [random.usize(..64), 8 * random.usize(..8)].map(Square::index);
    *builder.square_mut(attacker) = Some((Piece::King, side));
    *builder.square_mut(defender) = Some((Piece::King, !side));
    let board = builder.build().ok()?;
    (!get_king_moves(attacker).has(defender) && board.checkers().len() < 2).then_some(board)
}

#[tokio::test]
async fn random_endings_have_the_keys_and_lines_of_minimax() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(1));
    let mut keys_by_length = [0; 3];
    for board in std::iter::repeat_with(|| random_ending(&mut random)).flatten().take(100) {
        for mate in checked_mates(&server, &board.to_string(), 3).await {
            keys_by_length[mate.mate_in as usize - 1] += 1;
        }
    }
    assert!(keys_by_length.iter().all(|&keys| keys >= 5), "{keys_by_length:?}");
}

#[tokio::test]
async fn special_moves_and_quiet_keys_are_found() {
    let server = Server::start(&[]).await;
    for (fen, mate_in, key) in [
        // Castling, written as the king's two steps.
        ("2rkr3/2p1p3/8/8/8/8/8/R3K3 w Q - 0 1", 1, "e1c1"),
        ("4k2r/8/8/8/8/8/4P1P1/4RKR1 b k - 0 1", 1, "e8g8"),
        // Taking en passant opens the diagonal.
        ("6bk/7p/8/3pP3/8/8/1B6/K7 w - d6 0 1", 1, "e5d6"),
        // A queen would stalemate.
        ("8/5P1k/5K2/8/8/8/8/8 w - - 0 1", 2, "f7f8r"),
        // The key threatens nothing, but Black must move.
        ("6k1/8/5K2/8/8/8/8/7R w - - 0 1", 2, "h1h2"),
    ] {
        let found = checked_mates(&server, fen, mate_in).await;
        let is_key = |mate: &ChessMateSolution| mate.moves[0] == key && mate.mate_in == mate_in;
        assert!(found.iter().any(is_key), "{fen}: {found:?}");
    }
}

#[tokio::test]
async fn a_long_mate_is_proved_shortest() {
    let (server, fen) = (Server::start(&[]).await, "8/8/8/8/2K5/8/2k5/7R w - -");
    let found = mates(&server.solve(&mate(fen, 20), json!({})).await).remove(0);
    let mut board: Board = format!("{fen} 0 1").parse().unwrap();
    found.moves.iter().for_each(|text| board.play(text.parse().unwrap()));
    assert!(board.status() == GameStatus::Won && found.mate_in > 4, "{found:?}");
    let shorter = server.solve(&mate(fen, found.mate_in - 1), json!({})).await;
    assert_eq!(shorter.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
}

#[tokio::test]
async fn little_memory_changes_no_key_and_not_their_order() {
    let problem = mate(CORNERED, 6);
    let mut keys = Vec::new();
    for flags in [&["--max-memory", "5MiB"][..], &[]] {
        let found =
            mates(&Server::start(flags).await.solve(&problem, json!({"goal": "GOAL_ALL"})).await);
        keys.push(Vec::from_iter(
            found.into_iter().map(|mate| (mate.mate_in, mate.moves[0].clone())),
        ));
    }
    assert!(keys[0].len() > 1 && keys[0] == keys[1], "{keys:?}");
}

#[tokio::test]
async fn the_mates_do_not_depend_on_goal_trace_or_counters() {
    let (server, problem) = (Server::start(&[]).await, mate(CORNERED, 4));
    let all = server.solve(&problem, json!({"goal": "GOAL_ALL"})).await;
    assert!(all.solutions.len() > 5);
    assert_eq!(server.count(&problem, json!({})).await, all.solutions.len() as i64);
    for counters in ["", "0 1", "99", "100 0", " 70000\t70000\n"] {
        let first = server.solve(&mate(&format!("{CORNERED} {counters}"), 4), json!({})).await;
        assert_eq!(first.solutions, all.solutions[..1]);
    }

    let options = json!({"goal": "GOAL_ALL", "trace": "TRACE_STEPS", "threads": 1});
    let traced = server.solve(&problem, options.clone()).await;
    assert_eq!(traced.solutions, all.solutions);
    assert_eq!(traced.count_steps(Action::Choose) as i64, all.summary.nodes);
    let cut = server.solve(&problem, with(&options, json!({"node_limit": 333}))).await;
    assert_eq!((cut.summary.stop_reason(), cut.summary.nodes), (StopReason::NodeLimit, 333));
    assert!(traced.steps.starts_with(&cut.steps) && cut.summary.resume_token.is_empty());
}

#[tokio::test]
async fn an_endless_search_shows_its_moves_and_respects_its_time_limit() {
    let (server, problem) = (Server::start(&[]).await, mate(OPENING, 20));
    let mut responses = server.open(&problem, json!({"progress_interval": "0.01s"})).await.unwrap();
    let progress = loop {
        match responses.message().await.unwrap().unwrap().event {
            Some(Event::Progress(progress)) if progress.path.len() > 2 => break progress,
            _ => {}
        }
    };
    let mut board = Board::startpos();
    for (depth, step) in (1..).zip(&progress.path) {
        assert_eq!((step.action(), step.depth, step.cell), (Action::Choose, depth, None));
        board.play(parse_uci_move(&board, &step.value).unwrap());
    }
    assert_eq!((progress.fraction_done, &*progress.resume_token), (None, ""));

    let stopped = server.solve(&problem, json!({"time_limit": "0.05s"})).await;
    assert_eq!(stopped.outcome_and_reason(), (Outcome::Unknown, StopReason::TimeLimit));
}

#[tokio::test]
async fn the_position_and_the_mate_are_drawn() {
    let server = Server::start(&[]).await;
    let problem = mate("7k/8/6K1/8/8/8/8/R7 w - -", 1);
    let Stream { started, solutions, .. } = server.solve(&problem, json!({"pictures": true})).await;
    assert_eq!((started.rows, started.columns), (8, 8));
    assert_eq!([&started.board[0], &started.board[7]], [". . . . . . . k", "R . . . . . . ."]);
    assert_eq!(
        solutions[0].picture[..3],
        ["R . . . . . . k", ". . . . . . . .", ". . . . . . K ."]
    );
}

#[tokio::test]
async fn a_position_that_can_never_mate_is_explained() {
    let server = Server::start(&[]).await;
    for (fen, cause, king) in [
        ("R6k/8/6K1/8/8/8/8/8 b - -", "Black is already checkmated", (0, 7)),
        ("8/8/8/8/8/1q6/8/K6k w - -", "White is stalemated", (7, 0)),
        ("7k/7p/8/8/8/8/1K6/8 w - -", "White has only a king,", (6, 1)),
        ("7k/8/8/8/8/8/1K6/N7 w - -", "cannot mate a lone king", (6, 1)),
    ] {
        let stream = server.solve(&mate(fen, 20), json!({})).await;
        assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
        assert!(stream.summary.explanation.contains(cause), "{:?}", stream.summary);
        assert_eq!(pairs(&stream.summary.conflict), [king]);
    }
}

#[tokio::test]
async fn an_invalid_request_gets_its_cause() {
    let server = Server::start(&[]).await;
    for (fen, cause) in [
        ("4k3/8/8/8/8/8/8/4K3 w", "must give the pieces, the side to move"),
        ("4k3/8/4K3 w - -", "8 ranks separated by \"/\", but has 3"),
        ("4k3/8/8/8/8/8/8/4K3R w - -", "rank 1, \"4K3R\", must have 8 squares, but has 9"),
        ("4k3/8/8/8/8/8/8/4K2♖ w - -", "rank 1 holds '♖'"),
        ("4k3/8/8/8/8/8/8/4K3 white - -", "must be w or b"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "the halfmove clock is \"-1\""),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 1 #2", "\"#2\" follows the last field"),
        ("4k2k/8/8/8/8/8/8/4K3 w - -", "Black has 2 kings"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "White has 9 pawns"),
        ("4k3/8/8/8/8/NNNNNNNN/PPPPPPPP/4K3 w - -", "White has 17 pieces"),
        ("P3k3/8/8/8/8/8/8/4K3 b - -", "a pawn on a8"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check, but White is to move"),
        ("8/8/8/3kK3/8/8/8/7R w - -", "the kings stand next to each other"),
        ("4k3/2N5/8/7B/8/8/4R3/4K3 b - -", "in check from 3 pieces"),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", "must be - or some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K2R w H -", "must be - or some of KQkq"),
        ("4k3/8/8/8/8/8/8/4K2R w Kq -", "right q needs Black's rook on a8"),
        ("4k3/8/8/8/8/8/8/3K3R w K -", "right K needs White's king on e1"),
        ("4k3/8/8/8/3P4/8/8/4K3 w - d3", "must be - or on rank 6"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6", "needs a pawn of Black's on d5"),
        ("4k3/3n4/8/3pP3/8/8/8/4K3 w - d6", "d7 and d6 empty"),
        ("4k3/8/8/3pP3/8/5n2/8/4K3 w - d6", "cannot have given the check"),
    ] {
        let message = server.invalid(&mate(fen, 2), json!({})).await;
        assert!(message.starts_with("problem.chess_mate.fen: "), "{message}");
        assert!(message.contains(cause), "{message}");
    }
    for (mate_in, options, field) in [
        (0, json!({}), "problem.chess_mate.mate_in"),
        (21, json!({}), "problem.chess_mate.mate_in"),
        (2, json!({"goal": "GOAL_BEST"}), "options.goal"),
        (2, json!({"goal": "GOAL_ALL", "shard": {"count": 2}}), "options.shard"),
    ] {
        assert!(server.invalid(&mate(OPENING, mate_in), options).await.starts_with(field));
    }
}
