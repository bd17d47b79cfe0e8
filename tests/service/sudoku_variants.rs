//! Sudoku with variant rules, against a filter over all 4x4 Latin squares.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Cell, Line, Outcome, Sudoku};
use crate::harness::*;

const SIDE: usize = 4;

fn latin_squares(cells: Vec<i32>) -> Vec<Vec<i32>> {
    let next = cells.len();
    if next == SIDE * SIDE {
        return vec![cells];
    }
    let is_free = |value: &i32| {
        (0..next).all(|cell| {
            cells[cell] != *value || cell / SIDE != next / SIDE && cell % SIDE != next % SIDE
        })
    };
    (1..=SIDE as i32)
        .filter(is_free)
        .flat_map(|value| latin_squares([&cells[..], &[value]].concat()))
        .collect()
}

fn obeys(sudoku: &Sudoku, grid: &[i32]) -> bool {
    let at = |cell: &Cell| grid[cell.row as usize * SIDE + cell.column as usize];
    let values = |cells: &[Cell]| Vec::from_iter(cells.iter().map(at));
    let all = |lines: &[Line], holds: &dyn Fn(&[i32]) -> bool| {
        lines.iter().all(|line| holds(&values(&line.cells)))
    };
    let differ =
        |values: &[i32]| (1..values.len()).all(|index| !values[..index].contains(&values[index]));
    let region = |cell: usize| {
        sudoku
            .regions
            .get(cell / SIDE)
            .map_or(cell / 8 * 2 + cell % SIDE / 2, |row| row.as_bytes()[cell % SIDE].into())
    };
    let must_differ = |one: usize, other: usize| {
        let (rows, columns) =
            ((one / SIDE).abs_diff(other / SIDE), (one % SIDE).abs_diff(other % SIDE));
        let share_diagonal = [[0, 5, 10, 15], [3, 6, 9, 12]]
            .iter()
            .any(|line| line.contains(&one) && line.contains(&other));
        region(one) == region(other)
            || sudoku.diagonals && share_diagonal
            || sudoku.anti_knight && rows * columns == 2
            || sudoku.anti_king && rows * columns == 1
    };
    let is_marked =
        |(marks, value): (&String, &i32)| marks.is_empty() || marks.contains(&value.to_string());
    (0..grid.len())
        .all(|one| (0..one).all(|other| grid[one] != grid[other] || !must_differ(one, other)))
        && sudoku.grid[0]
            .chars()
            .zip(grid)
            .all(|(given, &value)| given.to_digit(10).is_none_or(|given| given == value as u32))
        && sudoku.candidates.iter().zip(grid).all(is_marked)
        && sudoku.cages.iter().all(|cage| {
            differ(&values(&cage.cells))
                && [0, values(&cage.cells).iter().sum()].contains(&cage.sum)
        })
        && all(&sudoku.thermometers, &|line| line.is_sorted_by(|one, other| one < other))
        && all(&sudoku.arrows, &|line| line[0] == line[1..].iter().sum::<i32>())
        && all(&sudoku.renbans, &|line| {
            differ(line) && line.iter().all(|a| line.iter().all(|b| a - b < line.len() as i32))
        })
        && all(&sudoku.whispers, &|line| line.windows(2).all(|pair| pair[0].abs_diff(pair[1]) >= 2))
        && sudoku.dots.iter().all(|dot| {
            let (one, other) = (at(&dot.first.unwrap()), at(&dot.second.unwrap()));
            one.max(other) == if dot.black { 2 * one.min(other) } else { one.min(other) + 1 }
        })
}

fn random_rule(random: &mut Rng, solution: &[i32]) -> Value {
    let mut order = Vec::from_iter(0..16);
    random.shuffle(&mut order);
    let some = |indexes: &[i32]| {
        cells(&Vec::from_iter(indexes.iter().map(|index| (index / 4, index % 4))))
    };
    let cage = |indexes: &[i32]| json!({"cells": some(indexes), "sum": indexes.iter().map(|&cell| solution[cell as usize]).sum::<i32>()});
    match random.usize(..12) {
        rule @ 0..4 => {
            json!({["thermometers", "arrows", "renbans", "whispers"][rule]: [{"cells": some(&order[..3])}]})
        }
        4 => json!({["diagonals", "anti_knight", "anti_king"][random.usize(..3)]: true}),
        5 => {
            json!({"dots": [{"first": some(&order)[0], "second": some(&order)[1], "black": random.bool()}]})
        }
        6 => {
            json!({"candidates": Vec::from_iter((0..16).map(|_| ["", "", "123", "2,4", "134"][random.usize(..5)]))})
        }
        7 => json!({"regions": ["AAAB", "CABB", "CCDB", "CDDD"]}),
        8 => {
            json!({"cages": [cage(&order[..3]), cage(&order[2..4]), {"cells": some(&order[4..7])}]})
        }
        // Neighbouring cells give the implied sums something to find.
        _ => {
            json!({"cages": Vec::from_iter(Vec::from_iter(random.i32(..).rem_euclid(2)..16).chunks(2).filter(|_| random.u8(..5) > 0).map(cage))})
        }
    }
}

#[tokio::test]
async fn every_combination_of_rules_matches_brute_force() {
    let (server, squares, mut random) =
        (Server::start(&[]).await, latin_squares(Vec::new()), Rng::with_seed(1));
    let mut solvable = 0;
    for _ in 0..250 {
        let planted = &squares[random.usize(..squares.len())];
        let grid: String = planted
            .iter()
            .map(|value| if random.u8(..12) == 0 { value.to_string() } else { ".".into() })
            .collect();
        let rules = (0..2)
            .fold(json!({"grid": [grid]}), |all, _| with(&all, random_rule(&mut random, planted)));
        let sudoku: Sudoku = message(rules.clone());
        let expected = squares
            .iter()
            .filter(|grid| obeys(&sudoku, grid))
            .map(|grid| grid.iter().map(i32::to_string).collect());
        let expected: Vec<String> = expected.collect();
        solvable += usize::from(!expected.is_empty());
        for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
            let stream = server
                .solve(&json!({"sudoku": rules}), json!({"goal": "GOAL_ALL", "strategy": strategy}))
                .await;
            let grid = |kind| {
                if let Kind::Sudoku(solution) = kind {
                    solution.grid.concat()
                } else {
                    panic!("{kind:?}")
                }
            };
            let mut found: Vec<String> = stream.kinds().into_iter().map(grid).collect();
            found.sort();
            assert_eq!(found, expected, "{strategy} {rules}");
        }
    }
    assert!((60..240).contains(&solvable), "{solvable}");
}

#[tokio::test]
async fn boxes_of_any_height_allow_other_sides() {
    let server = Server::start(&[]).await;
    for (side, box_rows) in [(6, 3), (8, 2), (10, 5), (12, 3)] {
        let mut grid = vec![vec!["."; side].join(" "); side];
        grid[0].replace_range(..1, &side.to_string());
        let stream =
            server.solve(&json!({"sudoku": {"grid": grid, "box_rows": box_rows}}), json!({})).await;
        let Kind::Sudoku(solution) = stream.kinds().remove(0) else { unreachable!() };
        let mut first_box: Vec<_> = solution.grid[..box_rows]
            .iter()
            .flat_map(|row| row[..side / box_rows].chars())
            .collect();
        assert_eq!(first_box[0].to_digit(36), Some(side as u32));
        first_box.sort_unstable();
        assert_eq!(String::from_iter(first_box), "123456789ABC"[..side]);
    }
}

#[tokio::test]
async fn a_bad_rule_is_refused_and_a_broken_one_is_explained() {
    let server = Server::start(&[]).await;
    let sudoku = |rules| json!({"sudoku": with(&json!({"grid": ["1.....1........."]}), rules)});
    let cases = [
        (json!({"box_rows": 3}), "box_rows"),
        (json!({"grid": [".".repeat(64)], "diagonals": true}), "box_rows"),
        (json!({"regions": ["AAAA", "ABBB", "CCCC", "DDDD"]}), "regions"),
        (json!({"candidates": ["1"]}), "candidates"),
        (json!({"candidates": vec!["15"; 16]}), "candidates[0]"),
        (json!({"cages": [{"cells": cells(&[(0, 0), (0, 0)])}]}), "cages[0].cells[1]"),
        (json!({"cages": [{"cells": cells(&[(0, 0)]), "sum": -1}]}), "cages[0].sum"),
        (json!({"arrows": [{"cells": cells(&[(0, 0)])}]}), "arrows[0].cells"),
        (json!({"renbans": [{"cells": cells(&[(0, 4)])}]}), "renbans[0].cells[0]"),
        (json!({"dots": [{"first": {}}]}), "dots[0].second"),
    ];
    for (rules, field) in cases {
        let message =
            server.open(&sudoku(rules), json!({})).await.unwrap_err().message().to_owned();
        assert!(message.starts_with(&format!("problem.sudoku.{field}: ")), "{message}");
    }
    let summary = server.solve(&sudoku(json!({"anti_knight": true})), json!({})).await.summary;
    assert_eq!(
        (summary.outcome(), pairs(&summary.conflict)),
        (Outcome::Unsolvable, vec![(0, 0), (1, 2)])
    );
}

#[tokio::test]
async fn a_rejection_names_the_cells_that_it_conflicts_with() {
    let server = Server::start(&[]).await;
    let cases = [
        (queens(4), vec![(0, 0)]),
        (json!({"sudoku": {"grid": ["..1.....1......."]}}), vec![(0, 2), (2, 0)]),
        (json!({"sudoku": {"grid": ["......1........."], "anti_knight": true}}), vec![(1, 2)]),
        (json!({"maze": {"grid": ["S", ".", ".", "G"]}}), vec![(0, 0)]),
    ];
    for (problem, causes) in cases {
        let options = json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "node_limit": 5});
        let steps = server.solve(&problem, options).await.steps;
        let rejections = steps.iter().filter(|step| step.action() == Action::Reject);
        assert!(
            rejections.map(|step| pairs(&step.causes)).take(2).any(|found| found == causes),
            "{problem} {steps:?}"
        );
    }
}
