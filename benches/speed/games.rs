//! Mates in chess, and checkers.
//!
//! `CHESS_MATES` may name a file of more mates: a line holds a FEN, a tab and the mate's length.

use cozy_chess::Board;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Outcome, StopReason};
use crate::measure::*;

const MATES_OF_EACH_LENGTH: usize = 8;
const LONGEST_MATE: usize = 5;
const LONG_MATES: usize = 4;

fn mate(fen: &str, mate_in: usize) -> Value {
    json!({"chess_mate": {"fen": fen, "mate_in": mate_in}})
}

fn checkers(fen: &str, plies: usize) -> Value {
    json!({"checkers": {"fen": fen, "plies": plies}})
}

async fn shortest_mate(daemon: &Daemon, fen: &str, most: usize, options: Value) -> Option<usize> {
    let kind = daemon.solve(&mate(fen, most), options).await.kinds().pop()?;
    let Kind::ChessMate(found) = kind else { unreachable!() };
    Some(found.mate_in as usize)
}

/// The position after some random moves from the opening.
fn random_position(plies: usize, random: &mut Rng) -> String {
    let mut board = Board::startpos();
    for _ in 0..plies {
        let mut legal = Vec::new();
        board.generate_moves(|moves| {
            legal.extend(moves);
            false
        });
        random.choice(legal).into_iter().for_each(|play| board.play(play));
    }
    board.to_string()
}

/// Random play leaves kings exposed on crowded boards, so mates of every length turn up.
async fn random_mates(daemon: &Daemon) -> Vec<(String, usize)> {
    let (mut mates, mut random) = (Vec::new(), Rng::with_seed(1));
    while mates.len() < MATES_OF_EACH_LENGTH * LONGEST_MATE {
        let is_wanted = |length: &usize| {
            mates.iter().filter(|(_, other)| other == length).count() < MATES_OF_EACH_LENGTH
        };
        let fen = random_position(random.usize(60..120), &mut random);
        let length = shortest_mate(daemon, &fen, LONGEST_MATE, json!({})).await.filter(is_wanted);
        mates.extend(length.map(|length| (fen, length)));
    }
    mates
}

async fn report_mates(daemon: &Daemon, what: &str, mates: &[(String, usize)]) {
    let solve_all = async || {
        for (fen, length) in mates {
            assert_eq!(
                shortest_mate(daemon, fen, *length, json!({})).await,
                Some(*length),
                "{fen}"
            );
        }
    };
    let seconds = best_of(3, async || daemon.processor_seconds(solve_all()).await.0).await;
    report(&format!("{} {what}, each proved shortest", mates.len()), seconds, "s");
}

/// Positions from random play that have a mate in 6 to 8. The node limit keeps the sampling short.
async fn long_mates(daemon: &Daemon) -> Vec<(String, usize)> {
    let (mut mates, mut random) = (Vec::new(), Rng::with_seed(2));
    while mates.len() < LONG_MATES {
        let fen = random_position(random.usize(60..160), &mut random);
        let length = shortest_mate(daemon, &fen, 8, json!({"node_limit": 100_000})).await;
        mates.extend(length.filter(|&length| length >= 6).map(|length| (fen, length)));
    }
    mates
}

/// Gives each mate 5 s, and counts those that are proved shortest in that time.
async fn report_long_mates(daemon: &Daemon, what: &str, mates: &[(String, usize)]) {
    let (mut proved, mut total, mut slowest) = (0, 0.0, 0f64);
    for (fen, length) in mates {
        let solve = shortest_mate(daemon, fen, *length, json!({"time_limit": "5s"}));
        let (seconds, found) = daemon.processor_seconds(solve).await;
        assert!(found.is_none_or(|found| found == *length), "{fen}");
        (proved, total, slowest) =
            (proved + found.map_or(0, |_| 1), total + seconds, slowest.max(seconds));
    }
    report(&format!("{} {what}, {proved} proved shortest in 5 s", mates.len()), total, "s");
    report("the slowest of them", slowest, "s");
}

async fn report_search(daemon: &Daemon, what: &str, problem: Value, options: Value) {
    let seconds = best_of(3, async || {
        let solve = daemon.solve(&problem, options.clone());
        let (seconds, stream) = daemon.processor_seconds(solve).await;
        assert_eq!(stream.summary.outcome(), Outcome::Solved);
        seconds
    });
    report(what, seconds.await, "s");
}

pub async fn run() {
    let daemon = Daemon::start(&[]).await;
    report_mates(&daemon, "mates in 1 to 5 from random play", &random_mates(&daemon).await).await;
    report_long_mates(&daemon, "mates in 6 to 8 from random play", &long_mates(&daemon).await)
        .await;
    if let Some(text) = outside_file("CHESS_MATES") {
        let read = |line: &str| {
            let fields: Vec<_> = line.split('\t').collect();
            (fields[0].to_owned(), fields[1].parse().unwrap())
        };
        let mates: Vec<_> = text.lines().map(read).collect();
        report_long_mates(&daemon, "mates of CHESS_MATES", &mates).await;
    }

    let (default, count) = (json!({}), json!({"goal": "GOAL_COUNT"}));
    for (what, problem, options) in [
        ("king and rook against a central king", mate("8/8/8/4k3/8/8/8/R3K3 w - -", 20), &default),
        ("checkers, perft to 10 plies", checkers("", 10), &count),
        ("checkers, the best line to 15 plies", checkers("", 15), &default),
        ("checkers, the best line to 19 plies", checkers("", 19), &default),
        ("checkers, two kings against one to 40 plies", checkers("W:WK29,K30:BK1", 40), &default),
    ] {
        report_search(&daemon, what, problem, options.clone()).await;
    }

    let daemon = Daemon::start(&[]).await;
    let endless = mate(&Board::startpos().to_string(), 20);
    let (seconds, stream) = wall_seconds(daemon.solve(&endless, json!({"time_limit": "5s"}))).await;
    assert_eq!(stream.summary.stop_reason(), StopReason::TimeLimit);
    let millions = stream.summary.nodes as f64 / 1e6;
    report("mate in 20 from the opening, for 5 s", millions / seconds, "million nodes/s");
    report("its summary came late by", (seconds - 5.0) * 1e3, "ms");
    report("the daemon's peak memory", daemon.peak_mebibytes(), "MiB");
}
