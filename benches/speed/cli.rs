//! Compares the client on a file of many Sudoku with direct calls to `BatchSolve`.

use std::process::{Command, Stdio};

use crate::harness::schema::{BatchSolveRequest, Problem, Sudoku, problem};
use crate::measure::*;

const PUZZLES: usize = 100_000;
const BATCH: usize = 10_000;

/// The puzzles are easy, because that maximises the client's share of the time.
const GIVENS: usize = 36;

pub async fn run() {
    let mut rng = fastrand::Rng::with_seed(1);
    let puzzles: Vec<String> = (0..PUZZLES).map(|_| puzzle(&mut rng)).collect();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, puzzles.join("\n")).unwrap();
    let daemon = Daemon::start(&[]).await;

    let sudoku = |line: &String| Problem {
        kind: Some(problem::Kind::Sudoku(Sudoku { grid: vec![line.clone()], ..Sudoku::default() })),
    };
    let direct = best_of(5, async || {
        let problems = puzzles.chunks(BATCH).map(|lines| lines.iter().map(sudoku).collect());
        let batches: Vec<Vec<_>> = problems.collect();
        let calls = async {
            for problems in batches {
                let request = BatchSolveRequest { problems, options: None };
                let reply = daemon.solver().batch_solve(request).await.unwrap().into_inner();
                assert!(reply.answers.iter().all(|answer| answer.solutions.len() == 1));
            }
        };
        wall_seconds(calls).await.0
    });
    let direct = direct.await;
    report("100,000 Sudoku through BatchSolve", direct, "s");

    let variants: [(&str, &[&str]); 3] = [
        ("in process", &[]),
        ("with --server", &["--server", &daemon.address]),
        ("with --server and --json", &["--server", &daemon.address, "--json"]),
    ];
    for (variant, flags) in variants {
        let mut command = Command::new(env!("CARGO_BIN_EXE_backtrack"));
        command.arg("sudoku").arg(file.path()).args(flags);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let seconds = best_of(5, async || {
            wall_seconds(async { assert!(command.status().unwrap().success()) }).await.0
        });
        report(&format!("the same through the client, {variant}"), seconds.await / direct, "times");
    }
}

/// Makes a puzzle from random cells of a solved grid whose digits are shuffled.
fn puzzle(rng: &mut fastrand::Rng) -> String {
    let (mut digits, mut cells) = (*b"123456789", Vec::from_iter(0..81));
    rng.shuffle(&mut digits);
    rng.shuffle(&mut cells);
    let mut line = [b'.'; 81];
    for &cell in &cells[..GIVENS] {
        let (row, column) = (cell / 9, cell % 9);
        line[cell] = digits[(3 * row + row / 3 + column) % 9];
    }
    line.map(char::from).iter().collect()
}
