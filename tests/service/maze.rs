//! Mazes, compared with an independent brute-force search.

use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, RejectReason, StopReason};
use crate::harness::*;

fn maze(grid: &[impl AsRef<str>]) -> Value {
    json!({"maze": {"grid": grid.iter().map(AsRef::as_ref).collect::<Vec<_>>()}})
}

fn routes(stream: &Stream) -> Vec<String> {
    let moves = |kind| if let Kind::Maze(found) = kind { found.moves } else { panic!("{kind:?}") };
    stream.kinds().into_iter().map(moves).collect()
}

/// Every route, in the order of the textbook search.
fn brute_force(grid: &mut [Vec<u8>], (row, column): (usize, usize), moves: &str) -> Vec<String> {
    match grid.get(row).and_then(|cells| cells.get(column)) {
        None | Some(b'#') => return Vec::new(),
        Some(b'G') => return vec![moves.to_owned()],
        Some(_) => grid[row][column] = b'#',
    }
    let steps = [
        ("D", (row + 1, column)),
        ("U", (row.wrapping_sub(1), column)),
        ("R", (row, column + 1)),
        ("L", (row, column.wrapping_sub(1))),
    ];
    let found = steps
        .iter()
        .flat_map(|&(step, cell)| brute_force(grid, cell, &format!("{moves}{step}")))
        .collect();
    grid[row][column] = b'.';
    found
}

#[tokio::test]
async fn random_mazes_match_brute_force() {
    let server = Server::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..100 {
        let mut grid: Vec<Vec<u8>> = (0..5)
            .map(|_| (0..random.usize(5..8)).map(|_| b"#.. ."[random.usize(..5)]).collect())
            .collect();
        (grid[0][0], grid[3][4]) = (b'S', b'G');
        let problem =
            maze(&grid.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>());
        let mut expected = brute_force(&mut grid, (0, 0), "");

        let textbook = async |goal| {
            routes(
                &server
                    .solve(&problem, json!({"goal": goal, "strategy": "STRATEGY_TEXTBOOK"}))
                    .await,
            )
        };
        assert_eq!(textbook("GOAL_ALL").await, expected, "{problem}");
        assert_eq!(textbook("GOAL_FIRST").await.first(), expected.first());
        let shortest = routes(&server.solve(&problem, json!({})).await);
        assert_eq!(shortest.first().map(String::len), expected.iter().map(String::len).min());
        let mut all = routes(&server.solve(&problem, json!({"goal": "GOAL_ALL"})).await);
        all.sort();
        expected.sort();
        assert_eq!(all, expected, "{problem}");
    }
}

#[tokio::test]
async fn the_textbook_trace_is_exact() {
    let server = Server::start(&[]).await;
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "pictures": true});
    let stream = server.solve(&maze(&["\u{FEFF}E S.\r\n##..\r\n"]), options).await;
    let steps = stream.steps.iter().map(|step| match (step.action(), step.reason()) {
        (Action::Choose, _) => format!("+{}", step.value),
        (Action::Unchoose, _) => format!("-{}", step.value),
        (_, RejectReason::Wall) => format!("#{}", step.value),
        (_, RejectReason::InUse) => format!("!{}", step.value),
        (_, reason) => format!("{reason:?}"),
    });
    assert_eq!(
        steps.collect::<Vec<_>>().join(" "),
        "+D !U +R +U !D !L -U !L -R #L -D DeadEnd +L #D !R +L"
    );
    assert_eq!(stream.solutions[0].picture, ["G * S .", "# # . ."]);
}

#[tokio::test]
async fn a_corridor_of_a_million_cells_needs_no_deep_stack_and_gets_no_token() {
    let server = Server::start(&[]).await;
    let corridor = maze(&[format!("S{}G", ".".repeat(1_000_000))]);
    for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
        let stream = server
            .solve(&corridor, json!({"strategy": strategy, "goal": "GOAL_ALL", "max_solutions": 1}))
            .await;
        assert!(
            routes(&stream) == ["R".repeat(1_000_001)] && stream.summary.resume_token.is_empty()
        );
    }
}

#[tokio::test]
async fn endpoints_override_the_grid_and_errors_name_their_cause() {
    let server = Server::start(&[]).await;
    let endpoints = |grid, start, goal| {
        with(
            &maze(&[grid]),
            json!({"maze": {"start": cells(&[start])[0], "goal": cells(&[goal])[0]}}),
        )
    };
    assert_eq!(routes(&server.solve(&endpoints("S.G", (0, 2), (0, 1)), json!({})).await), ["L"]);
    assert_eq!(routes(&server.solve(&endpoints(".", (0, 0), (0, 0)), json!({})).await), [""]);
    let walled = server.solve(&endpoints("..\n.", (0, 0), (1, 1)), json!({})).await;
    assert_eq!(
        (walled.outcome_and_reason(), pairs(&walled.summary.conflict)),
        ((Outcome::Unsolvable, StopReason::Exhausted), vec![(1, 1)])
    );
    assert_eq!(walled.summary.explanation, "The goal at (1, 1) is a wall.");
    for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
        let summary = server.solve(&maze(&["S.#G"]), json!({"strategy": strategy})).await.summary;
        assert_eq!(summary.explanation, "No route exists: walls separate the start from the goal.");
    }

    for (problem, expected) in [
        (maze(&[""]), "grid: there is no row"),
        (
            maze(&["S.", ".x"]),
            "grid: cell (1, 1) is \"x\", but must be #, a dot, a space, S, G or E",
        ),
        (maze(&["SGE"]), "grid: cell (0, 2) marks a second goal, after (0, 1)"),
        (maze(&["S."]), "goal: is not set, and the grid has no G or E"),
        (
            endpoints("..", (1, 0), (0, 0)),
            "start: (1, 0) is off the 1 by 2 board, which counts from 0",
        ),
        (
            maze(&[".".repeat(2_000) + &"\n.".repeat(1_000)]),
            "grid: the maze is 1001 by 2000, but the limit is 2000000 cells",
        ),
    ] {
        let message = server.invalid(&problem, json!({})).await;
        assert_eq!(message, format!("problem.maze.{expected}"));
    }
}
