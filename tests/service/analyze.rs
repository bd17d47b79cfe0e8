//! `Analyze`, checked against the lists of solutions that `Solve` gives.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tonic::Code;

use crate::harness::schema::AnalyzeResponse;
use crate::harness::schema::solution::Kind;
use crate::harness::*;

/// The index of each cell or variable, with each value that it has in `solution`.
fn values(solution: Kind) -> Vec<(usize, String)> {
    let queens = |rows: Vec<i32>| {
        let index = |(column, &row)| (row as usize * rows.len() + column, "Q".to_owned());
        rows.iter().enumerate().map(index).collect()
    };
    match solution {
        Kind::Sudoku(solved) => {
            solved.grid.concat().chars().map(String::from).enumerate().collect()
        }
        Kind::NQueens(placement) => queens(placement.rows),
        Kind::RegionQueens(placement) => queens(placement.rows),
        Kind::Constraints(solved) => solved.values.iter().map(i64::to_string).enumerate().collect(),
        other => panic!("{other:?}"),
    }
}

fn possible(reply: &AnalyzeResponse) -> BTreeSet<(usize, String)> {
    let cells = reply.cells.iter().enumerate();
    cells.flat_map(|(index, cell)| cell.possible.iter().map(move |v| (index, v.clone()))).collect()
}

/// `count` variables that must all differ, with one value too few for that unless `escape` is 1.
/// The constraints are pairwise, so no search can refute `escape` = 0 in any reasonable time.
fn pigeonholes(count: usize) -> Value {
    let name = |index| format!("x{index}");
    let mut variables = vec![json!({"name": "escape", "min": 0, "max": 1})];
    let mut constraints = Vec::new();
    for index in 0..count {
        variables.push(json!({"name": name(index), "min": 1, "max": count}));
        let terms = json!({"variables": [name(index), "escape"], "coefficients": [1, -1]});
        let bound = json!({"relation": "RELATION_LESS", "constant": count});
        constraints.push(json!({"linear": with(&terms, bound)}));
        for other in 0..index {
            let terms = json!({"variables": [name(index), name(other)], "coefficients": [2, -2]});
            constraints
                .push(json!({"linear": with(&terms, json!({"relation": "RELATION_NOT_EQUAL"}))}));
        }
    }
    json!({"constraints": {"variables": variables, "constraints": constraints}})
}

#[tokio::test]
async fn the_possible_values_are_those_of_all_the_solutions() {
    let server = Server::start(&[]).await;
    let nine = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....4.9..5.........";
    let regions = ["aaabbb", "aaabbb", "cccddd", "cccddd", "eeefff", "eeefff"];
    let problems = [
        json!({"sudoku": {"grid": [nine]}}),
        json!({"sudoku": {"grid": ["1..............2"]}}),
        json!({"sudoku": {"grid": ["11.............."]}}),
        json!({"sudoku": {"grid": ["123456", "......", "2.....", "......", "......", "......"], "diagonals": true}}),
        json!({"sudoku": {"grid": ["................"], "thermometers": [{"cells": cells(&[(0, 0), (1, 1), (2, 2)])}]}}),
        queens(1),
        queens(3),
        queens(6),
        json!({"n_queens": {"n": 9, "placed": cells(&[(0, 0)]), "blocked": cells(&[(4, 1), (2, 1)])}}),
        json!({"region_queens": {"regions": regions}}),
        json!({"region_queens": {"regions": regions, "placed": cells(&[(0, 0)]), "blocked": cells(&[(1, 3)])}}),
        pigeonholes(4),
    ];
    for problem in problems {
        let solutions = server.solve(&problem, json!({"goal": "GOAL_ALL"})).await.kinds();
        let reply = server.analyze(json!({"problem": problem})).await.unwrap();
        assert_eq!(possible(&reply), solutions.into_iter().flat_map(values).collect(), "{problem}");
        assert!(reply.complete && reply.cells.iter().all(|cell| cell.undecided.is_empty()));
    }
}

#[tokio::test]
async fn cells_are_listed_row_by_row_and_variables_with_their_names() {
    let server = Server::start(&[]).await;
    let reply = server.analyze(json!({"problem": queens(2)})).await.unwrap();
    let listed: Vec<_> = reply.cells.iter().map(|options| options.cell.unwrap()).collect();
    assert_eq!(pairs(&listed), [(0, 0), (0, 1), (1, 0), (1, 1)]);

    let variables = json!([
        {"name": "wide", "min": -1_000_000_000_000i64, "max": 1_000_000_000_000i64},
        {"name": "placed", "values": [-3, 4], "cell": {"row": 1, "column": 2}},
    ]);
    let constraints =
        json!([{"linear": {"variables": ["wide", "placed"], "coefficients": [1, -10]}}]);
    let problem = json!({"constraints": {"variables": variables, "constraints": constraints}});
    let expected = json!({"complete": true, "cells": [
        {"label": "wide", "possible": ["-30", "40"]},
        {"label": "placed", "possible": ["-3", "4"], "cell": {"row": 1, "column": 2}},
    ]});
    assert_eq!(server.analyze(json!({"problem": problem})).await.unwrap(), message(expected));
}

#[tokio::test]
async fn a_hard_value_stays_undecided_at_the_time_limit() {
    let server = Server::start(&[]).await;
    let request = json!({"problem": pigeonholes(40), "time_limit": "0.3s"});
    let reply = server.analyze(request).await.unwrap();
    assert!(!reply.complete && reply.cells[0].undecided.contains(&"0".to_owned()));
    // Every value of the others has a solution, so none may be reported as impossible.
    assert!(reply.cells[1..].iter().all(|cell| cell.possible.len() + cell.undecided.len() == 40));
}

#[tokio::test]
async fn cancelling_the_call_releases_its_admission_and_its_memory() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start_with_metrics(folder.path(), &[]).await;
    let reserved = || daemon.metric("memory_reserved_bytes{use=\"search\"}").unwrap();
    tokio::select! {
        reply = daemon.analyze(json!({"problem": pigeonholes(40), "time_limit": "600s"})) => panic!("{reply:?}"),
        () = until(async || (reserved() > 0.0).then_some(())) => {}
    }
    until(async || (reserved() == 0.0 && daemon.metric("active_solves")? == 0.0).then_some(()))
        .await;
}

#[tokio::test]
async fn a_request_that_cannot_be_answered_is_refused_with_its_field() {
    let server = Server::start(&[]).await;
    let wide = json!({"constraints": {"variables": [{"name": "x", "min": 1, "max": 1_000_000}]}});
    let cases = [
        (json!({}), "problem: is empty, but must be sudoku, "),
        (json!({"problem": {"maze": {"grid": ["SG"]}}}), "problem: is maze, but must be sudoku, "),
        (json!({"problem": {"sudoku": {"grid": ["123"]}}}), "problem.sudoku.grid: "),
        (json!({"problem": queens(501)}), "problem.n_queens.n: is 501, but must be from 1 to 500"),
        (json!({"problem": queens(4), "slot": {}}), "slot: is set, but only a crossword has slots"),
        (json!({"problem": wide}), "problem.constraints.variables: have 1000000 values"),
    ];
    for (request, start) in cases {
        let status = server.analyze(request).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
        assert!(status.message().starts_with(start), "{}", status.message());
    }
}
