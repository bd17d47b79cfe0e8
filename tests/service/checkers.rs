//! Compares checkers with an independent implementation of the rules and of minimax.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, CheckersSolution, Outcome, StopReason};
use crate::harness::*;

const WIN: i32 = 10_000;

/// A row and a column.
type Square = (i32, i32);

#[derive(Clone, Copy)]
struct Piece {
    is_black: bool,
    is_king: bool,
}

#[derive(Clone)]
struct Board {
    pieces: BTreeMap<Square, Piece>,
    black_moves: bool,
}

fn number((row, column): Square) -> i32 {
    4 * row + column / 2 + 1
}

impl Piece {
    fn far_row(self) -> i32 {
        if self.is_black { 7 } else { 0 }
    }

    fn directions(self) -> impl Iterator<Item = (i32, i32)> {
        let all = [(1, 1), (1, -1), (-1, 1), (-1, -1)].into_iter();
        all.filter(move |(down, _)| self.is_king || (*down > 0) == self.is_black)
    }
}

impl Board {
    fn random(random: &mut Rng, most_pieces: usize) -> Self {
        let mut pieces = BTreeMap::new();
        for index in 0..random.usize(2..=most_pieces) {
            let row = random.i32(0..8);
            let mut piece = Piece { is_black: index % 2 == 0, is_king: random.u8(..3) == 0 };
            piece.is_king |= row == piece.far_row();
            pieces.insert((row, 2 * random.i32(0..4) + 1 - row % 2), piece);
        }
        Self { pieces, black_moves: random.bool() }
    }

    fn fen(&self) -> String {
        let list = |is_black| {
            let own = self.pieces.iter().filter(|(_, piece)| piece.is_black == is_black);
            let mark = |piece: &Piece| if piece.is_king { "K" } else { "" };
            let items = own.map(|(&square, piece)| format!("{}{}", mark(piece), number(square)));
            items.collect::<Vec<_>>().join(",")
        };
        format!("{}:W{}:B{}", if self.black_moves { 'B' } else { 'W' }, list(false), list(true))
    }

    fn is_free(&self, square: Square) -> bool {
        (0..8).contains(&square.0)
            && (0..8).contains(&square.1)
            && !self.pieces.contains_key(&square)
    }

    fn moved(&self, from: Square, to: Square) -> Self {
        let mut next = self.clone();
        let piece = next.pieces.remove(&from).unwrap();
        next.pieces.insert(to, piece);
        next
    }

    /// The rest of each capture by the piece on `from`.
    fn jumps(&self, from: Square) -> Vec<(String, Self)> {
        let mut jumps = Vec::new();
        for (down, right) in self.pieces[&from].directions() {
            let [over, to] = [1, 2].map(|far| (from.0 + far * down, from.1 + far * right));
            let prey = self.pieces.get(&over).filter(|prey| prey.is_black != self.black_moves);
            if prey.is_some() && self.is_free(to) {
                let mut next = self.moved(from, to);
                next.pieces.remove(&over);
                let more = next.jumps(to);
                let endings = if more.is_empty() { vec![(String::new(), next)] } else { more };
                let join = |(rest, end)| (format!("x{}{rest}", number(to)), end);
                jumps.extend(endings.into_iter().map(join));
            }
        }
        jumps
    }

    fn moves(&self) -> Vec<(String, Self)> {
        let (mut jumps, mut steps) = (Vec::new(), Vec::new());
        for (&from, piece) in self.pieces.iter().filter(|(_, own)| own.is_black == self.black_moves)
        {
            let join = |(rest, end)| (format!("{}{rest}", number(from)), end);
            jumps.extend(self.jumps(from).into_iter().map(join));
            let reached = piece.directions().map(|(down, right)| (from.0 + down, from.1 + right));
            for to in reached.filter(|&to| self.is_free(to)) {
                steps.push(join((format!("-{}", number(to)), self.moved(from, to))));
            }
        }
        let mut moves = if jumps.is_empty() { steps } else { jumps };
        for (_, next) in &mut moves {
            next.black_moves = !self.black_moves;
            for (square, piece) in &mut next.pieces {
                piece.is_king |= square.0 == piece.far_row();
            }
        }
        moves
    }

    fn lines(&self, plies: i32) -> Vec<Vec<String>> {
        if plies == 0 {
            return vec![Vec::new()];
        }
        let continued = |(text, next): (String, Self)| {
            next.lines(plies - 1).into_iter().map(move |rest| [vec![text.clone()], rest].concat())
        };
        self.moves().into_iter().flat_map(continued).collect()
    }

    /// As `docs/games.md` gives it.
    fn evaluate(&self) -> i32 {
        let points = |(&(row, column), piece): (&Square, &Piece)| {
            let is_guard = !piece.is_king && row == 7 - piece.far_row();
            let is_central = (2..6).contains(&row) && (2..6).contains(&column);
            let material = if piece.is_king { 140 } else { 100 };
            let points = material + 5 * i32::from(is_guard) + 4 * i32::from(is_central);
            if piece.is_black == self.black_moves { points } else { -points }
        };
        self.pieces.iter().map(points).sum()
    }

    fn minimax(&self, ply: i32, horizon: i32) -> i32 {
        let moves = self.moves();
        match moves.first() {
            None if ply <= horizon => ply - WIN,
            Some((text, _)) if ply < horizon || text.contains('x') => {
                moves.iter().map(|(_, next)| -next.minimax(ply + 1, horizon)).max().unwrap()
            }
            _ => self.evaluate(),
        }
    }
}

fn checkers(fen: &str, plies: i32) -> Value {
    json!({"checkers": {"fen": fen, "plies": plies}})
}

fn lines(stream: &Stream) -> Vec<CheckersSolution> {
    let line = |kind| if let Kind::Checkers(line) = kind { line } else { panic!("{kind:?}") };
    stream.kinds().into_iter().map(line).collect()
}

async fn sorted_lines(server: &Server, fen: &str, plies: i32) -> Vec<Vec<String>> {
    let stream = server.solve(&checkers(fen, plies), json!({"goal": "GOAL_ALL"})).await;
    let mut all: Vec<_> = lines(&stream).into_iter().map(|line| line.moves).collect();
    all.sort();
    all
}

#[tokio::test]
async fn every_line_of_a_random_position_is_listed_and_counted() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(1));
    for _ in 0..200 {
        let (board, plies) = (Board::random(&mut random, 24), random.i32(1..=4));
        let (fen, mut expected) = (board.fen(), board.lines(plies));
        expected.sort();
        assert_eq!(sorted_lines(&server, &fen, plies).await, expected, "{fen}");
        assert_eq!(server.count(&checkers(&fen, plies), json!({})).await, expected.len() as i64);
    }
}

#[tokio::test]
async fn each_depth_has_the_score_and_a_line_of_minimax() {
    let (server, mut random, mut wins) = (Server::start(&[]).await, Rng::with_seed(2), 0);
    for (most_pieces, plies) in [(4, 7), (16, 5)].repeat(50) {
        let start = Board::random(&mut random, most_pieces);
        let fen = start.fen();
        let found = lines(&server.solve(&checkers(&fen, plies), json!({})).await);
        assert_eq!(found.len() as i32, if start.moves().is_empty() { 0 } else { plies });
        for (depth, line) in (1..).zip(found) {
            let (mut board, mut score) = (start.clone(), start.minimax(0, depth));
            assert_eq!((line.score, line.forced_win), (score, score > WIN / 2), "{fen} {depth}");
            for (ply, text) in (1..).zip(&line.moves) {
                board = board.moves().into_iter().find(|(legal, _)| legal == text).unwrap().1;
                score = -score;
                assert_eq!(board.minimax(ply, depth), score, "{fen}: {line:?}");
            }
            assert!(line.moves.len() as i32 == depth || board.moves().is_empty(), "{fen}");
            wins += usize::from(line.forced_win);
        }
    }
    assert!(wins > 20, "{wins}");
}

#[tokio::test]
async fn jumps_follow_the_english_rules() {
    let server = Server::start(&[]).await;
    for (fen, moves) in [
        // The shorter capture may be chosen, but no plain move.
        ("W:W23,30:B10,18,19", &["23x14x7", "23x16"][..]),
        // Crowning ends the move, though a king could jump on.
        ("W:W11:B6,7", &["11x2"]),
        // A ring either way round is two moves.
        ("W:WK30:B17,18,25,26", &["30x21x14x23x30", "30x23x14x21x30"]),
    ] {
        assert_eq!(sorted_lines(&server, fen, 1).await.concat(), moves);
    }
    let longest = sorted_lines(&server, "W:WK5:B9-11,17-19,25-27", 1).await.concat();
    assert!(longest.iter().any(|text| text.matches('x').count() == 9), "{longest:?}");
}

#[tokio::test]
async fn two_kings_force_a_win_against_one() {
    let server = Server::start(&[]).await;
    let found = lines(&server.solve(&checkers("W:WK14,K15:BK1", 40), json!({})).await);
    let win = found.iter().position(|line| line.forced_win).unwrap();
    assert!(win > 10 && found.len() == 40);
    for line in &found[win..] {
        assert_eq!((line.moves.len(), line.score), (win + 1, WIN - 1 - win as i32));
    }
}

#[tokio::test]
async fn the_lines_do_not_depend_on_goal_trace_or_depth() {
    let (server, problem) = (Server::start(&[]).await, checkers("", 8));
    let best = server.solve(&problem, json!({})).await;
    assert_eq!(best.outcome_and_reason(), (Outcome::Solved, StopReason::Exhausted));
    let first = server.solve(&problem, json!({"goal": "GOAL_FIRST"})).await;
    assert_eq!(lines(&first), lines(&best)[7..]);
    let deeper = server.solve(&checkers("", 40), json!({"max_solutions": 8, "threads": 1})).await;
    assert_eq!(deeper.solutions, best.solutions);

    let traced = server.solve(&problem, json!({"trace": "TRACE_STEPS"})).await;
    assert_eq!(traced.solutions, best.solutions);
    assert_eq!(traced.count_steps(Action::Choose) as i64, best.summary.nodes);
}

#[tokio::test]
async fn the_perft_kernel_agrees_with_the_search_and_respects_limits() {
    let (server, problem) = (Server::start(&[]).await, checkers("", 8));
    let count = async |options| {
        server.solve(&problem, with(&json!({"goal": "GOAL_COUNT"}), options)).await.summary
    };
    let fast = count(json!({})).await;
    let plain = count(json!({"strategy": "STRATEGY_TEXTBOOK"})).await;
    assert_eq!((fast.solution_count, fast.nodes), (plain.solution_count, plain.nodes));
    assert_eq!(count(json!({"max_solutions": 1_234})).await.solution_count, 1_234);
    for exact in [json!({"strategy": "STRATEGY_TEXTBOOK"}), json!({"trace": "TRACE_STEPS"})] {
        let cut = count(with(&exact, json!({"node_limit": 500}))).await;
        assert_eq!((cut.nodes, &*cut.resume_token), (500, ""));
    }
}

#[tokio::test]
async fn positions_are_read_as_people_write_them_and_drawn() {
    let server = Server::start(&[]).await;
    for fen in ["W:W5,K32:BK2,11,12", "w : b k2, 11-12 : w k32, 5.", "[FEN \"W:W5,K32:BK2,11,12\"]"]
    {
        let options = json!({"goal": "GOAL_ALL", "pictures": true});
        let stream = server.solve(&checkers(fen, 1), options).await;
        let board = &stream.started.board;
        assert_eq!(board[..3], [". . . B . . . .", "w . . . . . . .", ". . . . . b . b"]);
        assert_eq!(board[7], ". . . . . . W .");
        let crowning = lines(&stream).iter().position(|line| line.moves == ["5-1"]).unwrap();
        assert_eq!(stream.solutions[crowning].picture[..2], [". W . B . . . .", ". . . . . . . ."]);
    }
}

#[tokio::test]
async fn a_side_that_cannot_move_gets_an_explanation() {
    let server = Server::start(&[]).await;
    for (fen, cause, conflict) in [
        ("B:W8,11:B4", "Black has no legal move: its pieces are blocked", &[(0, 7)][..]),
        ("W:W:B4", "White has no legal move: it has no pieces", &[]),
    ] {
        for goal in ["GOAL_BEST", "GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
            let stream = server.solve(&checkers(fen, 3), json!({"goal": goal})).await;
            assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
            assert_eq!(stream.summary.explanation, cause);
            assert_eq!(pairs(&stream.summary.conflict), conflict);
        }
    }
}

#[tokio::test]
async fn an_invalid_request_gets_its_cause() {
    let server = Server::start(&[]).await;
    for (fen, cause) in [
        ("B:W21", "must give the side to move and each side's squares"),
        ("B:W21:B1:B2", "must give the side to move and each side's squares"),
        ("Red:W21:B1", "the side to move is \"Red\""),
        ("B:21:B1", "the list \"21\" must start with B or W"),
        ("B:W21:W22", "White's squares are listed twice"),
        ("B:W0:B1", "\"0\" is not a square from 1 to 32"),
        ("B:W21:B12-9", "\"12-9\" is not a square"),
        ("B:W21,,22:B1", "\"\" is not a square"),
        ("B:W21,K21:B1", "square 21 holds two pieces"),
        ("B:W12:B1-12", "square 12 holds two pieces"),
        ("B:W3:B1", "White has a man on 3, its crowning row"),
        ("B:W21:B1-13", "Black has 13 pieces"),
    ] {
        let message = server.invalid(&checkers(fen, 2), json!({})).await;
        assert!(message.starts_with("problem.checkers.fen: "), "{message}");
        assert!(message.contains(cause), "{message}");
    }
    for (plies, options, field) in [
        (0, json!({}), "problem.checkers.plies"),
        (41, json!({}), "problem.checkers.plies"),
        (2, json!({"goal": "GOAL_COUNT", "shard": {"count": 2}}), "options.shard"),
        (2, json!({"goal": "GOAL_ALL", "resume_token": "AQ"}), "options.resume_token"),
    ] {
        assert!(server.invalid(&checkers("", plies), options).await.starts_with(field));
    }
}
