//! Tests N-Queens against a brute force that shares no code with the product.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, RejectReason, StopReason};
use crate::harness::*;

fn placements(stream: &Stream) -> Vec<Vec<i32>> {
    let rows = |kind| if let Kind::NQueens(found) = kind { found.rows } else { panic!("{kind:?}") };
    stream.kinds().into_iter().map(rows).collect()
}

fn is_safe(rows: &[i32], row: i32) -> bool {
    rows.iter()
        .rev()
        .zip(1..)
        .all(|(&other, distance)| other != row && other.abs_diff(row) != distance)
}

fn brute_force(n: usize, rows: &[i32]) -> Vec<Vec<i32>> {
    if rows.len() == n {
        return vec![rows.to_vec()];
    }
    let safe = (0..n as i32).filter(|&row| is_safe(rows, row));
    safe.flat_map(|row| brute_force(n, &[rows, &[row]].concat())).collect()
}

#[tokio::test]
async fn counts_of_empty_boards_match_brute_force_at_every_simd_level() {
    let expected: Vec<_> = (1..=11).map(|n| brute_force(n, &[]).len() as i64).collect();
    for simd in simd_choices() {
        let server = Server::start(&["--simd", simd]).await;
        for (n, &expected) in (1..).zip(&expected) {
            assert_eq!(server.count(&queens(n), json!({})).await, expected, "{n} {simd}");
        }
    }
}

#[tokio::test]
async fn symmetry_breaking_does_not_change_the_count() {
    let server = Server::start(&[]).await;
    for n in [12, 13] {
        // A blocked or placed square disables symmetry breaking, and every solution is in exactly
        // one of these two counts.
        let corner = cells(&[(0, 0)]);
        let without =
            server.count(&json!({"n_queens": {"n": n, "blocked": corner}}), json!({})).await;
        let with = server.count(&json!({"n_queens": {"n": n, "placed": corner}}), json!({})).await;
        assert_eq!(server.count(&queens(n), json!({})).await, with + without);
    }
}

#[tokio::test]
async fn boards_with_placed_and_blocked_squares_match_brute_force() {
    let server = Server::start(&[]).await;
    let (all_solutions, mut random) = (brute_force(9, &[]), fastrand::Rng::with_seed(4));
    for _ in 0..100 {
        let mut squares = |most| -> Vec<_> {
            (0..random.usize(..most)).map(|_| (random.i32(0..9), random.i32(0..9))).collect()
        };
        let (placed, blocked) = (squares(3), squares(20));
        let holds = |rows: &[i32], &(row, column): &(i32, i32)| rows[column as usize] == row;
        let fits = |rows: &&Vec<i32>| {
            placed.iter().all(|cell| holds(rows, cell))
                && !blocked.iter().any(|cell| holds(rows, cell))
        };
        let expected: Vec<_> = all_solutions.iter().filter(fits).cloned().collect();

        let problem =
            json!({"n_queens": {"n": 9, "placed": cells(&placed), "blocked": cells(&blocked)}});
        let textbook = server
            .solve(&problem, json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK"}))
            .await;
        assert_eq!(placements(&textbook), expected, "{problem}");
        let mut listed = placements(&server.solve(&problem, json!({"goal": "GOAL_ALL"})).await);
        listed.sort();
        assert_eq!(listed, expected, "{problem}");
        assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64, "{problem}");
        let first = placements(&server.solve(&problem, json!({})).await);
        assert!(
            first.first().map_or(expected.is_empty(), |rows| expected.contains(rows)),
            "{problem}"
        );
    }
}

#[tokio::test]
async fn the_textbook_trace_is_exact() {
    let server = Server::start(&[]).await;
    let problem =
        json!({"n_queens": {"n": 4, "placed": cells(&[(3, 1)]), "blocked": cells(&[(0, 0)])}});
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "pictures": true});
    let stream = server.solve(&problem, options).await;
    let steps: Vec<_> = stream
        .steps
        .iter()
        .map(|step| (step.action(), pairs(&[step.cell.unwrap()])[0], step.reason()))
        .collect();
    let chose = |cell| (Action::Choose, cell, RejectReason::Unspecified);
    let conflict = |cell| (Action::Reject, cell, RejectReason::Conflict);
    let wall = (Action::Reject, (0, 0), RejectReason::Wall);
    assert_eq!(
        steps,
        [wall, chose((1, 0)), chose((0, 2)), conflict((0, 3)), conflict((1, 3)), chose((2, 3))]
    );
    assert_eq!(stream.started.board, ["# . . .", ". . . .", ". . . .", ". Q . ."]);
    assert_eq!(stream.solutions[0].picture, ["# . Q .", "Q . . .", ". . . Q", ". Q . ."]);
}

/// Regression test: an order from the middle outward found no solution of these within minutes.
#[tokio::test]
async fn large_boards_need_few_nodes_whatever_the_seed_and_goal() {
    let server = Server::start(&[]).await;
    let mut seen = Vec::new();
    for (n, goal, seed) in [
        (100, "GOAL_FIRST", 0),
        (100, "GOAL_FIRST", -1),
        (975, "GOAL_FIRST", 7),
        (300, "GOAL_ALL", 0),
        (32, "GOAL_ALL", 0),
    ] {
        let options = json!({"goal": goal, "seed": seed, "max_solutions": 1, "node_limit": 50_000});
        let rows = placements(&server.solve(&queens(n), options.clone()).await).remove(0);
        assert!(rows.len() == n && (0..n).all(|column| is_safe(&rows[..column], rows[column])));
        assert!(!seen.contains(&rows));
        assert_eq!(
            placements(&server.solve(&queens(n), with(&options, json!({"threads": 1}))).await)[0],
            rows
        );
        seen.push(rows);
    }
}

#[tokio::test]
async fn a_search_with_restarts_still_proves_infeasibility() {
    let server = Server::start(&[]).await;
    // Eight columns share seven rows, but every row and column has a free square.
    let blocked: Vec<_> =
        (7..24).flat_map(|row| (0..8).map(move |column| (row, 3 * column))).collect();
    let problem = json!({"n_queens": {"n": 24, "blocked": cells(&blocked)}});
    let stream = server.solve(&problem, json!({"trace": "TRACE_STEPS"})).await;
    assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
    let first_choices =
        stream.steps.iter().filter(|step| step.depth == 1 && step.action() == Action::Choose);
    assert!(first_choices.count() > 7, "the search never restarted");
}

#[tokio::test]
async fn shards_are_balanced() {
    let server = Server::start(&[]).await;
    for (n, strategy) in [(15, "STRATEGY_AUTO"), (11, "STRATEGY_TEXTBOOK")] {
        let mut counts = Vec::new();
        for index in 0..5 {
            counts.push(
                server
                    .count(
                        &queens(n),
                        json!({"strategy": strategy, "shard": {"index": index, "count": 5}}),
                    )
                    .await,
            );
        }
        assert!(
            counts.iter().max().unwrap() * 5 < counts.iter().sum::<i64>() * 13 / 10,
            "{counts:?}"
        );
    }
}

#[tokio::test]
async fn an_infeasible_board_is_explained() {
    let server = Server::start(&[]).await;
    let row: Vec<_> = (0..30).map(|column| (3, column)).collect();
    for (placed, blocked, conflict, explanation) in [
        (
            vec![(0, 0), (1, 20), (5, 5)],
            vec![],
            vec![(0, 0), (5, 5)],
            "The queens at (0, 0) and (5, 5) attack each other.",
        ),
        (vec![(2, 2)], vec![(2, 2)], vec![(2, 2)], "The queen at (2, 2) is on a blocked square."),
        (vec![], row.clone(), row, "Row 3 has only blocked or attacked squares."),
    ] {
        let problem =
            json!({"n_queens": {"n": 30, "placed": cells(&placed), "blocked": cells(&blocked)}});
        let summary = server.solve(&problem, json!({})).await.summary;
        assert_eq!((summary.outcome(), pairs(&summary.conflict)), (Outcome::Unsolvable, conflict));
        assert_eq!(summary.explanation, explanation);
    }
}

#[tokio::test]
async fn a_full_board_is_its_own_solution() {
    let server = Server::start(&[]).await;
    let problem =
        json!({"n_queens": {"n": 4, "placed": cells(&[(1, 0), (3, 1), (0, 2), (2, 3), (2, 3)])}});
    let first = server.solve(&problem, json!({"goal": "GOAL_ALL", "max_solutions": 1})).await;
    assert_eq!(placements(&first), [[1, 3, 0, 2]]);
    let rest = server
        .solve(&problem, json!({"goal": "GOAL_ALL", "resume_token": first.summary.resume_token}))
        .await;
    assert_eq!(
        (rest.solutions.len(), rest.outcome_and_reason()),
        (0, (Outcome::Solved, StopReason::Exhausted))
    );
}
