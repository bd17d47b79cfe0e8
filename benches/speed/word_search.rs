//! Word searches that a search without pruning cannot finish.
//!
//! `HARD_WORD_SEARCHES` may name a file of further cases. Each is a line of JSON with `name`,
//! `board`, `word` and `exists`.

use fastrand::Rng;
use serde_json::json;

use crate::harness::schema::Outcome;
use crate::harness::{json_lines, word_search};
use crate::measure::*;

const BOARDS: usize = 40;

/// A random Hamiltonian path. It starts as a zigzag and is shuffled by backbite moves, each of
/// which joins one end to a neighbouring cell and reverses the part of the path after that cell.
fn hamiltonian_path(side: usize, random: &mut Rng) -> Vec<(usize, usize)> {
    let zigzag = |row: usize, step| if row.is_multiple_of(2) { step } else { side - 1 - step };
    let mut path: Vec<_> =
        (0..side * side).map(|step| (step / side, zigzag(step / side, step % side))).collect();
    for _ in 0..40 * path.len() {
        if random.bool() {
            path.reverse();
        }
        let end = path[path.len() - 1];
        let is_adjacent =
            |&step: &usize| path[step].0.abs_diff(end.0) + path[step].1.abs_diff(end.1) == 1;
        let pivot = random.choice((0..path.len()).filter(is_adjacent).collect::<Vec<_>>()).unwrap();
        path[pivot + 1..].reverse();
    }
    path
}

/// The seconds until the answer, or `None` if there was no answer within one second.
async fn time_to_answer(
    daemon: &Daemon,
    board: &[String],
    word: &str,
    exists: bool,
) -> Option<f64> {
    let (seconds, stream) =
        wall_seconds(daemon.solve(&word_search(board, word), json!({"time_limit": "1s"}))).await;
    assert_ne!(
        stream.summary.outcome(),
        if exists { Outcome::Unsolvable } else { Outcome::Solved }
    );
    (stream.summary.outcome() != Outcome::Unknown).then_some(seconds)
}

fn report_times(what: &str, answers: &[Option<f64>]) {
    let mut times: Vec<_> =
        answers.iter().map(|seconds| seconds.unwrap_or(f64::INFINITY) * 1e3).collect();
    times.sort_by(f64::total_cmp);
    let answered = answers.iter().flatten().count();
    let unit = format!("ms median, {answered} of {} within 1 s", times.len());
    report(what, times[times.len() / 2], &unit);
}

pub async fn run() {
    let (daemon, mut random) = (Daemon::start(&[]).await, Rng::with_seed(1));
    for (what, side, marks, length, share_of_b) in [
        ("a tour of 10x10 through 2 fixed letters", 10, 2, 100, 0.0),
        ("a tour of 15x15 through 2 fixed letters", 15, 2, 225, 0.0),
        ("85 cells of 10x10, a fifth of them B", 10, 0, 85, 0.2),
        ("118 cells of 14x14, half of them B", 14, 0, 118, 0.5),
    ] {
        let mut answers = Vec::new();
        for _ in 0..BOARDS {
            let mut letter = |_| if random.f64() < share_of_b { 'B' } else { 'A' };
            let mut board: Vec<Vec<_>> =
                (0..side).map(|_| (0..side).map(&mut letter).collect()).collect();
            ('C'..)
                .take(marks)
                .for_each(|mark| board[random.usize(..side)][random.usize(..side)] = mark);
            let word: String = hamiltonian_path(side, &mut random)[..length]
                .iter()
                .map(|&(row, column)| board[row][column])
                .collect();
            let rows: Vec<String> = board.iter().map(String::from_iter).collect();
            answers.push(time_to_answer(&daemon, &rows, &word, true).await);
        }
        report_times(what, &answers);
    }

    let mut answers = Vec::new();
    for side in 10..10 + BOARDS {
        // One wall, and a word that is one letter too long for the larger room.
        let wall = random.usize(1..side - 1);
        let rows: Vec<_> =
            (0..side).map(|row| if row == wall { "X" } else { "A" }.repeat(side)).collect();
        answers.push(
            time_to_answer(
                &daemon,
                &rows,
                &"A".repeat(side * wall.max(side - 1 - wall) + 1),
                false,
            )
            .await,
        );
    }
    report_times("a word too long for either of two rooms, 10x10 to 49x49", &answers);

    for case in json_lines(&outside_file("HARD_WORD_SEARCHES").unwrap_or_default()) {
        let board: Vec<String> = serde_json::from_value(case["board"].clone()).unwrap();
        let seconds =
            time_to_answer(&daemon, &board, case["word"].as_str().unwrap(), case["exists"] == true)
                .await;
        report(case["name"].as_str().unwrap(), seconds.unwrap_or(f64::INFINITY) * 1e3, "ms");
    }
}
