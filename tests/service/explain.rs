//! Tests `Explain`. The soundness of each technique is tested beside its solver.

use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::harness::schema::*;
use crate::harness::*;

const EASY: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const QUEENS: [&str; 4] = ["AAAB", "CAAB", "CCDB", "CCDD"];

async fn explain(server: &Server, problem: &Value, more: Value) -> Result<ExplainResponse, Status> {
    server.explain(with(&json!({"problem": problem}), more)).await
}

fn sudoku(line: &str) -> Value {
    json!({"sudoku": {"grid": [line]}})
}

fn entries(moves: &[(i32, i32, &str)]) -> Value {
    let entry =
        |&(row, column, value)| json!({"cell": {"row": row, "column": column}, "value": value});
    json!({"entries": moves.iter().map(entry).collect::<Value>()})
}

#[tokio::test]
async fn a_hint_starts_from_the_entries_and_counts_from_one() {
    let server = Server::start(&[]).await;
    let hint = async |moves| {
        let more = with(&entries(moves), json!({"max_deductions": 1}));
        explain(&server, &sudoku(EASY), more).await.unwrap()
    };
    let first = hint(&[]).await;
    let [deduction] = &first.deductions[..] else { panic!("{first:?}") };
    assert_eq!(deduction.text, "Box 2 has only one place left for 8, so row 1, column 6 is 8.");
    assert_eq!((first.rating, first.difficulty()), (1.2, Difficulty::Easy));
    assert_eq!(pairs(&deduction.causes), [(4, 3), (2, 2), (0, 5)]);
    assert_ne!(hint(&[(0, 5, "8")]).await.deductions, first.deductions);
}

#[tokio::test]
async fn every_wrong_entry_is_listed_once_and_nothing_is_deduced() {
    let server = Server::start(&[]).await;
    let moves = entries(&[(8, 0, "2"), (0, 3, "6"), (0, 2, "1"), (0, 2, "2"), (0, 0, "4")]);
    let told = explain(&server, &sudoku(EASY), moves).await.unwrap();
    assert_eq!((pairs(&told.mistakes), told.deductions.len()), (vec![(0, 0), (0, 2), (8, 0)], 0));

    let queens = json!({"region_queens": {"regions": QUEENS}});
    let told = explain(&server, &queens, entries(&[(0, 1, "q"), (1, 0, "Q")])).await.unwrap();
    assert_eq!((pairs(&told.mistakes), told.deductions.len()), (vec![(1, 0)], 0));
}

#[tokio::test]
async fn placed_and_entered_queens_are_not_deduced_again() {
    let server = Server::start(&[]).await;
    let queens = json!({"region_queens": {"regions": QUEENS, "placed": cells(&[(0, 1)])}});
    let told = explain(&server, &queens, entries(&[(2, 0, "Q")])).await.unwrap();
    let placed: Vec<_> = told.deductions.iter().flat_map(|step| step.placements[0].cell).collect();
    assert_eq!(pairs(&placed), [(1, 3), (3, 2)]);
    assert_eq!(
        told.deductions[0].text,
        "Region B has only one place left, so its queen is in row 2, column 4."
    );
}

#[tokio::test]
async fn a_puzzle_needs_exactly_one_solution() {
    let server = Server::start(&[]).await;
    let touching =
        json!({"region_queens": {"regions": QUEENS, "placed": cells(&[(0, 0), (1, 1)])}});
    let long_cage = json!({"cells": cells(&[(0, 0), (0, 1), (1, 0), (1, 1), (2, 2)])});
    for (problem, expected) in [
        (sudoku(&".".repeat(81)), "more than one solution"),
        (json!({"sudoku": {"anti_knight": true}}), "more than one solution"),
        (sudoku(&EASY.replacen('.', "5", 1)), "no solution"),
        (sudoku(&EASY.replacen('.', "1", 1)), "no solution"),
        (json!({"sudoku": {"grid": [".".repeat(16)], "cages": [long_cage]}}), "no solution"),
        (touching, "no solution"),
    ] {
        let status = explain(&server, &problem, json!({})).await.unwrap_err();
        assert_eq!(status.code(), Code::FailedPrecondition);
        assert_eq!(status.message(), format!("the puzzle has {expected}"));
    }
}

#[tokio::test]
async fn a_malformed_entry_is_refused_with_its_field() {
    let server = Server::start(&[]).await;
    for (more, expected) in [
        (
            entries(&[(0, 2, "4"), (0, 3, "A")]),
            r#"entries[1].value: is "A", but must be one character of "123456789""#,
        ),
        (
            entries(&[(0, 2, "")]),
            r#"entries[0].value: is "", but must be one character of "123456789""#,
        ),
        (
            entries(&[(9, 0, "1")]),
            "entries[0].cell: (9, 0) is off the 9 by 9 board, which counts from 0",
        ),
        (json!({"entries": [{"value": "1"}]}), "entries[0].cell: is missing"),
        (entries(&[(0, 2, "4"); 82]), "entries: has 82 entries, but the board has 81 cells"),
    ] {
        let status = explain(&server, &sudoku(EASY), more).await.unwrap_err();
        assert_eq!((status.code(), status.message()), (Code::InvalidArgument, expected));
    }
}

#[tokio::test]
async fn each_inferred_cell_of_a_solve_is_a_single_after_those_before_it() {
    let server = Server::start(&[]).await;
    let steps = server.solve(&sudoku(EASY), json!({"trace": "TRACE_STEPS"})).await.steps;
    let units = |cell: usize| [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3];
    let mut grid = EASY.as_bytes().to_vec();
    for step in steps {
        let (cell, value) = (step.cell.unwrap(), step.value.as_bytes()[0]);
        let cell = (9 * cell.row + cell.column) as usize;
        let unit = |cell, kind: usize| {
            (0..81).filter(move |&other| units(other)[kind] == units(cell)[kind])
        };
        let fits = |cell: usize, value| {
            grid[cell] == b'.'
                && (0..3).flat_map(|kind| unit(cell, kind)).all(|peer| grid[peer] != value)
        };
        let is_naked = (b'1'..=b'9').filter(|&other| fits(cell, other)).eq([value]);
        let is_hidden = |kind| unit(cell, kind).filter(|&other| fits(other, value)).eq([cell]);
        assert!(is_naked || (0..3).any(is_hidden), "{step:?}");
        grid[cell] = value;
    }
    assert!(!grid.contains(&b'.'));
}
