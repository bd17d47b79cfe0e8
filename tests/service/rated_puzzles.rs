//! Tests that generated Sudoku and region-queens puzzles keep the promises of their recipes.

use std::collections::HashSet;

use serde_json::{Value, json};
use tonic::Code;

use crate::harness::schema::*;
use crate::harness::*;

const LEVELS: [Difficulty; 4] =
    [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert];

/// Generates puzzles, and checks that each has only its stated solution and its stated rating.
async fn checked(
    server: &Server,
    recipe: Value,
    count: usize,
) -> Vec<(problem::Kind, ExplainResponse)> {
    let request = with(&recipe, json!({"count": count, "seed": 3, "time_limit": "600s"}));
    let mut checked = Vec::new();
    for Puzzle { problem, solutions, rating, difficulty, .. } in server.generate(request).await.0 {
        let options = Some(message(json!({"goal": "GOAL_ALL", "max_solutions": 2})));
        let solving =
            server.solver().solve(SolveRequest { problem: problem.clone(), options }).await;
        let found = Stream::read(solving.unwrap().into_inner()).await.unwrap().kinds();
        assert_eq!(found, [solutions[0].kind.clone().unwrap()], "{recipe}");
        let request = ExplainRequest { problem: problem.clone(), ..Default::default() };
        let told = server.puzzles().explain(request).await.unwrap().into_inner();
        assert_eq!((told.rating, told.difficulty), (rating, difficulty), "{recipe}");
        checked.push((problem.unwrap().kind.unwrap(), told));
    }
    assert_eq!(checked.len(), count, "{recipe}");
    checked
}

async fn sudokus(server: &Server, recipe: Value, count: usize) -> Vec<(Sudoku, ExplainResponse)> {
    let sudoku = |(kind, told)| {
        if let problem::Kind::Sudoku(made) = kind { (made, told) } else { panic!("{kind:?}") }
    };
    checked(server, json!({"sudoku": recipe}), count).await.into_iter().map(sudoku).collect()
}

fn is_connected(cells: &[(i32, i32)]) -> bool {
    let (mut rest, mut frontier) = (cells[1..].to_vec(), vec![cells[0]]);
    while let Some((row, column)) = frontier.pop() {
        frontier.extend(
            rest.extract_if(.., |near| near.0.abs_diff(row) + near.1.abs_diff(column) == 1),
        );
    }
    rest.is_empty()
}

#[tokio::test]
async fn sudoku_have_their_difficulty_and_their_symmetry() {
    let server = Server::start(&[]).await;
    for symmetry in [Symmetry::None, Symmetry::Rotate180, Symmetry::Rotate90, Symmetry::Mirror] {
        let image = |cell: usize| match symmetry {
            Symmetry::Rotate180 => 80 - cell,
            Symmetry::Rotate90 => cell % 9 * 9 + 8 - cell / 9,
            Symmetry::Mirror => cell / 9 * 9 + 8 - cell % 9,
            _ => cell,
        };
        for level in LEVELS {
            let recipe =
                json!({"difficulty": level.as_str_name(), "symmetry": symmetry.as_str_name()});
            for (made, told) in sudokus(&server, recipe, 4).await {
                let givens: HashSet<_> = made
                    .grid
                    .concat()
                    .match_indices(char::is_numeric)
                    .map(|given| given.0)
                    .collect();
                assert!(
                    givens.len() <= 40 && givens.iter().all(|&cell| givens.contains(&image(cell)))
                );
                assert_eq!(told.difficulty(), level);
            }
        }
    }
}

#[tokio::test]
async fn the_wanted_technique_is_harder_than_any_other_that_is_needed() {
    let server = Server::start(&[]).await;
    for technique in Technique::HiddenSingle as i32..=Technique::WxyzWing as i32 {
        let (_, told) = sudokus(&server, json!({"technique": technique}), 1).await.remove(0);
        assert!(
            told.deductions
                .iter()
                .all(|step| step.rating < told.rating || step.technique == technique)
        );
    }
}

#[tokio::test]
async fn other_sides_and_rules_are_generated_with_their_givens_kept() {
    let server = Server::start(&[]).await;
    for side in [4, 6, 8, 12, 16] {
        let (made, _) = sudokus(&server, json!({"side": side, "difficulty": "DIFFICULTY_EASY"}), 1)
            .await
            .remove(0);
        assert_eq!(made.grid.len(), side);
    }
    let regions = ["AAABB", "AACBB", "DCCCB", "DDCEE", "DDEEE"];
    let (jigsaw, _) = sudokus(&server, json!({"rules": {"regions": regions}}), 1).await.remove(0);
    assert_eq!(jigsaw.regions, regions);

    let thermometer = json!({"cells": cells(&[(4, 0), (4, 1), (4, 2)])});
    let grid = [format!("123{}", ".".repeat(78))];
    for rules in [
        json!({"grid": grid}),
        json!({"grid": grid, "anti_king": true, "thermometers": [thermometer]}),
    ] {
        for (made, _) in
            sudokus(&server, json!({"rules": rules, "symmetry": "SYMMETRY_MIRROR"}), 2).await
        {
            assert!(made.grid[0].starts_with("123") && !made.grid[0][6..].contains('.'));
            assert_eq!(Sudoku { grid: grid.to_vec(), ..made }, message(rules.clone()));
        }
    }
}

#[tokio::test]
async fn killers_are_covered_by_few_connected_cages_and_have_no_givens() {
    let server = Server::start(&[]).await;
    for (side, symmetry) in [(4, "SYMMETRY_NONE"), (6, "SYMMETRY_ROTATE_180"), (9, "SYMMETRY_NONE")]
    {
        let (made, _) =
            sudokus(&server, json!({"side": side, "killer": true, "symmetry": symmetry}), 1)
                .await
                .remove(0);
        let cages: Vec<_> = made.cages.iter().map(|cage| pairs(&cage.cells)).collect();
        assert_eq!(made.grid.concat(), ".".repeat(side * side));
        assert_eq!(
            [cages.concat().len(), cages.iter().flatten().collect::<HashSet<_>>().len()],
            [side * side; 2]
        );
        assert!(cages.len() <= 36 && cages.iter().all(|cage| is_connected(cage)));
    }
}

#[tokio::test]
async fn region_queens_have_their_difficulty_and_connected_regions() {
    let server = Server::start(&[]).await;
    let small = [1, 4, 5].map(|n| (n, Difficulty::Unspecified));
    for (n, level) in LEVELS.map(|level| (8, level)).into_iter().chain(small) {
        let recipe = json!({"region_queens": {"n": n, "difficulty": level.as_str_name()}});
        for (kind, told) in checked(&server, recipe, 3).await {
            let problem::Kind::RegionQueens(made) = kind else { panic!("{kind:?}") };
            let mut regions = vec![Vec::new(); n as usize];
            for (cell, name) in (0..).zip(made.regions.concat().bytes()) {
                regions[usize::from(name - b'A')].push((cell / n, cell % n));
            }
            assert!(regions.iter().all(|region| is_connected(region)));
            assert!(regions.iter().filter(|region| region.len() == 1).count() <= 1);
            assert!(level == Difficulty::Unspecified || told.difficulty() == level);
        }
    }
}

#[tokio::test]
async fn a_recipe_is_unsolvable_only_with_a_proof() {
    let server = Server::start(&[]).await;
    let half_full = "534678912672195348198342567859761423426853791".to_owned() + &".".repeat(36);
    for (recipe, reason) in [
        (json!({"region_queens": {"n": 3}}), "always touch"),
        (json!({"region_queens": {"n": 5, "difficulty": "DIFFICULTY_HARD"}}), "below side 6"),
        (
            json!({"sudoku": {"technique": "TECHNIQUE_FISH", "difficulty": "DIFFICULTY_EASY"}}),
            "from 3.2 to 5.2",
        ),
        (json!({"sudoku": {"technique": "TECHNIQUE_VARIANT_RULE"}}), "there is none"),
        (json!({"sudoku": {"side": 4, "rules": {"anti_king": true}}}), "No grid obeys"),
        (json!({"sudoku": {"rules": {"grid": ["11.............."]}}}), "are both 1"),
        (json!({"sudoku": {"rules": {"grid": [half_full]}}}), "45 givens must be kept"),
    ] {
        let (puzzles, summary) = server.generate(recipe).await;
        assert_eq!((puzzles.len(), summary.outcome()), (0, Outcome::Unsolvable));
        assert!(summary.explanation.contains(reason), "{summary:?}");
    }
    let too_hard =
        json!({"sudoku": {"side": 4, "difficulty": "DIFFICULTY_EXPERT"}, "time_limit": "0.05s"});
    let summary = server.generate(too_hard).await.1;
    assert_eq!(
        (summary.outcome(), summary.stop_reason()),
        (Outcome::Unknown, StopReason::TimeLimit)
    );
}

#[tokio::test]
async fn a_malformed_recipe_is_refused_with_its_field() {
    let server = Server::start(&[]).await;
    let grid = ["1..............."];
    for (recipe, expected) in [
        (json!({"side": 26}), "side: is 26, but must be from 4 to 25"),
        (json!({"side": 7}), "side: is 7, which has no boxes: set rules.regions"),
        (json!({"side": 9, "rules": {"grid": grid}}), "side: is 9, but the rules are for side 4"),
        (
            json!({"killer": true, "rules": {"grid": grid}}),
            "rules.grid: has givens, but a killer has none",
        ),
        (
            json!({"technique": "TECHNIQUE_BLOCKING"}),
            "technique: is a technique of region queens, not of Sudoku",
        ),
        (json!({"symmetry": 9}), "symmetry: is 9, which this daemon does not know"),
    ] {
        let status = server.open_generate(json!({"sudoku": recipe})).await.unwrap_err();
        assert_eq!(
            (status.code(), status.message()),
            (Code::InvalidArgument, &*format!("sudoku.{expected}"))
        );
    }
}
