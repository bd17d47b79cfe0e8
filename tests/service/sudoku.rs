//! Tests Sudoku. The textbook search is the reference for the others, so its trace is checked too.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, StopReason, Summary};
use crate::harness::*;

fn sudoku(grid: &[impl AsRef<str>]) -> Value {
    json!({"sudoku": {"grid": grid.iter().map(AsRef::as_ref).collect::<Vec<_>>()}})
}

/// Each solution as one line.
fn grids(stream: &Stream) -> Vec<String> {
    let line = |kind| {
        if let Kind::Sudoku(found) = kind { found.grid.concat() } else { panic!("{kind:?}") }
    };
    stream.kinds().into_iter().map(line).collect()
}

fn is_valid_solution(line: &str) -> bool {
    let (cells, side) = (line.as_bytes(), line.len().isqrt());
    let (box_height, box_width) = (side.isqrt(), side / side.isqrt());
    let units = |cell: usize| {
        [cell / side, cell % side, cell / side / box_height * side + cell % side / box_width]
    };
    let conflict = |one, other| {
        cells[one] == cells[other] && units(one).iter().zip(units(other)).any(|(a, b)| *a == b)
    };
    let is_value = |symbol: &u8| b"123456789ABCDEFGHIJKLMNOP"[..side].contains(symbol);
    cells.iter().all(is_value)
        && (0..cells.len()).all(|one| (0..one).all(|other| !conflict(one, other)))
}

async fn solved_grid(server: &Server, side: usize, seed: i64) -> String {
    let options = json!({"seed": seed, "node_limit": 200_000});
    grids(&server.solve(&sudoku(&[".".repeat(side * side)]), options).await).remove(0)
}

fn blanked(line: &str, share: f64, random: &mut Rng) -> String {
    line.chars().map(|symbol| if random.f64() < share { '.' } else { symbol }).collect()
}

#[tokio::test]
async fn the_seed_decides_the_solution_of_an_empty_grid_of_every_side() {
    let server = Server::start(&[]).await;
    for side in [4, 6, 9, 16, 25] {
        let [one, same, other] = [
            solved_grid(&server, side, 1).await,
            solved_grid(&server, side, 1).await,
            solved_grid(&server, side, -2).await,
        ];
        assert!(
            is_valid_solution(&one) && is_valid_solution(&other) && one == same && one != other,
            "{side}"
        );
    }
}

#[tokio::test]
async fn random_puzzles_match_the_textbook_search_and_their_steps_replay_to_each_solution() {
    let mut servers = Vec::new();
    for simd in simd_choices() {
        servers.push(Server::start(&["--simd", simd]).await);
    }
    let mut random = Rng::with_seed(8);
    for round in 0..150 {
        let (side, share) = [(4, 0.8), (6, 0.6), (9, 0.55), (9, 0.58), (16, 0.3)][round % 5];
        let mut puzzle =
            blanked(&solved_grid(&servers[0], side, round as i64).await, share, &mut random);
        if round % 3 == 0 {
            // Add a given that is probably wrong, but seldom conflicts directly with another.
            let cell = random.usize(..puzzle.len());
            puzzle.replace_range(cell..=cell, "1");
        }
        let problem = sudoku(&[&puzzle]);
        let expected = grids(
            &servers[0]
                .solve(&problem, json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK"}))
                .await,
        );
        assert!(expected.iter().take(3).all(|line| is_valid_solution(line)));

        let traced = servers[round / 3 % servers.len()]
            .solve(&problem, json!({"goal": "GOAL_ALL", "trace": "TRACE_STEPS"}))
            .await;
        let mut found = grids(&traced);
        for (line, assignments) in found.iter().zip(&traced.assignments) {
            let mut replayed = puzzle.clone();
            for (cell, value) in assignments {
                let cell = cell.map(|(row, column)| row as usize * side + column as usize).unwrap();
                assert_eq!(&replayed[cell..=cell], ".");
                replayed.replace_range(cell..=cell, value);
            }
            assert_eq!(&replayed, line);
        }
        found.sort();
        assert_eq!(found, expected, "{puzzle}");
        let first = grids(&servers[0].solve(&problem, json!({"seed": round})).await);
        assert!(
            first.first().map_or(expected.is_empty(), |line| expected.contains(line)),
            "{puzzle}"
        );
    }
}

/// A batch answers the puzzles that propagation solves without building their search.
#[tokio::test]
async fn a_batch_of_easy_puzzles_matches_solve_under_any_options() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(2));
    let full = solved_grid(&server, 9, 1).await;
    let mut problems = vec![sudoku(&[&full]), sudoku(&[full.replacen('1', "2", 1)])];
    for share in [0.1, 0.3, 0.4, 0.5, 0.55, 0.6] {
        let line = blanked(&full, share, &mut random);
        let rows: Vec<_> = (0..9).map(|row| line[9 * row..][..9].replace('.', "0")).collect();
        let variant = json!({"sudoku": {"grid": [line], "diagonals": true}});
        problems.extend([sudoku(&[line]), sudoku(&rows), variant]);
    }
    for options in [
        json!({}),
        json!({"seed": 5, "node_limit": 1, "max_solutions": 3}),
        json!({"pictures": true}),
        json!({"strategy": "STRATEGY_TEXTBOOK"}),
        json!({"goal": "GOAL_ALL", "max_solutions": 1}),
        json!({"goal": "GOAL_ALL", "max_solutions": 2}),
        json!({"goal": "GOAL_COUNT", "max_solutions": 1}),
        json!({"goal": "GOAL_COUNT"}),
        json!({"goal": "GOAL_COUNT", "shard": {"index": 1, "count": 2}}),
    ] {
        let options = with(&options, json!({"threads": 1}));
        for (problem, answer) in
            problems.iter().zip(server.batch(&problems, options.clone()).await.unwrap())
        {
            let solved = server.solve(problem, options.clone()).await;
            let comparable = |summary| Summary { elapsed: None, ..summary };
            assert_eq!(
                (answer.solutions, answer.summary.map(comparable)),
                (solved.solutions, Some(comparable(solved.summary))),
                "{problem} {options}"
            );
        }
    }
    let refused = server.batch(&problems[..1], json!({"goal": "GOAL_BEST"})).await.unwrap();
    assert!(refused[0].error.is_some());
}

#[tokio::test]
async fn easy_puzzles_get_no_more_than_the_space_that_is_left_in_a_reply() {
    let server = Server::start(&[]).await;
    let easy = sudoku(&[solved_grid(&server, 9, 1).await]);
    let problems = [easy.clone(), sudoku(&[".".repeat(81)]), easy];
    let answers = server.batch(&problems, json!({"goal": "GOAL_ALL"})).await.unwrap();
    let ending = |index: usize| {
        (answers[index].solutions.len(), answers[index].summary.as_ref().unwrap().stop_reason())
    };
    assert_eq!([ending(0), ending(2)], [(1, StopReason::Exhausted), (0, StopReason::SizeLimit)]);
}

#[tokio::test]
async fn the_textbook_trace_is_exact() {
    let server = Server::start(&[]).await;
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "pictures": true});
    let stream = server.solve(&sudoku(&["1.34", "3412", "2.43", "4321"]), options).await;
    let steps: Vec<_> = stream
        .steps
        .iter()
        .map(|step| (step.action(), step.cell.unwrap().row, step.value.as_str()))
        .collect();
    assert_eq!(
        steps,
        [(Action::Reject, 0, "1"), (Action::Choose, 0, "2"), (Action::Choose, 2, "1")]
    );
    assert_eq!(stream.started.board, ["1 . 3 4", "3 4 1 2", "2 . 4 3", "4 3 2 1"]);
    assert_eq!(stream.solutions[0].picture, ["1 2 3 4", "3 4 1 2", "2 1 4 3", "4 3 2 1"]);
}

#[tokio::test]
async fn every_text_layout_gives_the_same_grid() {
    let server = Server::start(&[]).await;
    let board = async |grid: &[String]| {
        server.solve(&sudoku(grid), json!({"node_limit": 1})).await.started.board
    };
    let expected = ["1 . . 4", ". . . .", ". 1 . .", "4 . . ."];
    for form in [
        "1..4.....1..4...",
        "\u{FEFF}1004\r\n0000\r\n\r\n_1**\r\n4...\r\n",
        "+-----+-----+\n| 1 . | . 4 |\n| . . | . . |\n+-----+-----+\n| . 1 | . . |\n| 4 . | . . |\n*-----------*",
        "1.│.4\n..│..\n──┼──\n.1│..\n4.│..",
        "1,,,4\n,,,\n, 1 ,,\n4,0,.,",
        "1\t\t\t4\n\t\t\t\n\t1\t\t\n4\t\t\t\n",
        "1;;;4;;;;;;1;;;4;;;",
        "1. .4\n.. ..\n.1 ..\n4. ..",
    ] {
        assert_eq!(board(&[form.to_owned()]).await, expected, "{form}");
    }

    let letters = blanked(&solved_grid(&server, 16, 1).await, 0.3, &mut Rng::with_seed(9));
    let numbers: Vec<_> =
        letters.chars().map(|symbol| symbol.to_digit(17).unwrap_or(0).to_string()).collect();
    let expected = board(std::slice::from_ref(&letters)).await;
    for form in [
        vec![letters.to_lowercase()],
        vec![numbers.join(" ")],
        numbers.chunks(16).map(|row| row.join("  ")).collect(),
    ] {
        assert_eq!(board(&form).await, expected);
    }
}

#[tokio::test]
async fn invalid_and_infeasible_grids_are_explained() {
    let server = Server::start(&[]).await;
    for (grid, expected) in [
        (".".repeat(80), "the puzzle has 80 cells in one line, but needs 16, 36, 81, 256 or 625"),
        ("....\n....\n....".to_owned(), "has 3 rows, but needs 4, 6, 9, 16 or 25, or one line"),
        ("....\n....\n...\n....".to_owned(), "row 2 has 3 cells, but there are 4 rows"),
        (
            "....\n.5..\n....\n....".to_owned(),
            "cell (1, 1) is \"5\", which is neither a blank nor a value from 1 to 4",
        ),
        ("é".repeat(16), "cell (0, 0) is \"é\", which is neither a blank nor a value from 1 to 4"),
        (
            "1".repeat(3_000_000),
            "the puzzle has 1000 or more cells in one line, but needs 16, 36, 81, 256 or 625",
        ),
        ("---".to_owned(), "there is no row"),
    ] {
        let message = server.invalid(&sudoku(&[grid]), json!({})).await;
        assert_eq!(message, format!("problem.sudoku.grid: {expected}"));
    }
    for (grid, conflict, explanation) in [
        (
            "1....1..........",
            vec![(0, 0), (1, 1)],
            "(0, 0) and (1, 1) are both 1, and are in the same box.",
        ),
        (
            "123....4........",
            vec![(0, 3)],
            "The row, column and box of (0, 3) already contain every value.",
        ),
    ] {
        let summary = server.solve(&sudoku(&[grid]), json!({})).await.summary;
        assert_eq!((summary.outcome(), pairs(&summary.conflict)), (Outcome::Unsolvable, conflict));
        assert_eq!(summary.explanation, explanation);
    }
}
