//! Benchmarks of constraint models and killer Sudoku.
//!
//! `FLATZINC` may name a FlatZinc file, whose solutions are then counted too.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::cells;
use crate::harness::schema::StopReason;
use crate::harness::schema::solution::Kind;
use crate::measure::*;

fn names(prefix: &str, indexes: impl IntoIterator<Item = usize>) -> Vec<String> {
    indexes.into_iter().map(|index| format!("{prefix}{index}")).collect()
}

fn variables(names: &[String], min: usize, max: usize) -> Vec<Value> {
    names.iter().map(|name| json!({"name": name, "min": min, "max": max})).collect()
}

fn model(variables: Vec<Value>, constraints: Vec<Value>) -> Value {
    json!({"constraints": {"variables": variables, "constraints": constraints}})
}

fn queens(n: usize) -> Value {
    let rows = names("q", 0..n);
    let different = |slope: i64| json!({"all_different": {"variables": rows, "offsets": Vec::from_iter((0..n as i64).map(|column| slope * column))}});
    model(variables(&rows, 1, n), [0, 1, -1].map(different).into())
}

fn magic_square(side: usize) -> Value {
    let all = names("x", 0..side * side);
    let lines = (0..side)
        .flat_map(|line| [(line * side, 1), (line, side)])
        .chain([(0, side + 1), (side - 1, side - 1)]);
    let sum = |(first, step): (usize, usize)| json!({"linear": {"variables": names("x", (0..side).map(|index| first + index * step)), "constant": side * (side * side + 1) / 2}});
    model(
        variables(&all, 1, side * side),
        lines.map(sum).chain([json!({"all_different": {"variables": all}})]).collect(),
    )
}

fn knights_tour(side: usize) -> Value {
    let moves = |from: usize| {
        let is_move = move |to: &usize| {
            (from / side).abs_diff(to / side) * (from % side).abs_diff(to % side) == 2
        };
        json!({"name": format!("s{from}"), "values": Vec::from_iter((0..side * side).filter(is_move))})
    };
    model(
        (0..side * side).map(moves).collect(),
        vec![json!({"circuit": {"variables": names("s", 0..side * side)}})],
    )
}

/// The shortest ruler on which all the distances between marks differ, as FlatZinc.
fn golomb_ruler(count: usize) -> Value {
    let (marks, length) = (names("m", 0..count), count * count);
    let pairs = Vec::from_iter((0..count).flat_map(|i| (i + 1..count).map(move |j| (i, j))));
    let distances = names("d", 0..pairs.len());
    let mut lines = Vec::new();
    lines.extend(marks.iter().map(|mark| format!("var 0..{length}: {mark} :: output_var;")));
    lines.extend(distances.iter().map(|name| format!("var -{length}..{length}: {name};")));
    lines.push("constraint int_eq(m0, 0);".to_owned());
    lines.extend(marks.windows(2).map(|two| format!("constraint int_lt({}, {});", two[0], two[1])));
    for (name, (i, j)) in distances.iter().zip(&pairs) {
        lines.push(format!("constraint int_lin_eq([1, -1, -1], [m{j}, m{i}, {name}], 0);"));
    }
    lines.push(format!("constraint fzn_all_different_int([{}]);", distances.join(", ")));
    lines.push(format!("constraint int_lt(d0, d{});", pairs.len() - 1));
    lines.push(format!(
        "solve :: int_search([{}], input_order, indomain_min, complete) minimize m{};",
        marks.join(", "),
        count - 1
    ));
    json!({"flatzinc": {"model": lines.join("\n")}})
}

/// Each variable differs from the next, and has a bounded sum with the one after that.
fn chain(length: usize) -> Value {
    let all = names("x", 0..length);
    let link = |three: &[String]| {
        let sum =
            json!({"variables": [three[0], three[2]], "relation": "RELATION_LESS", "constant": 12});
        [json!({"all_different": {"variables": three[..2]}}), json!({"linear": sum})]
    };
    model(variables(&all, 1, 9), all.windows(3).flat_map(link).collect())
}

/// A killer with no givens, whose cages of these sizes are grown over a random solution.
async fn killer(
    daemon: &Daemon,
    random: &mut Rng,
    sizes: std::ops::RangeInclusive<usize>,
) -> Value {
    let empty = json!({"sudoku": {"grid": [".".repeat(81)]}});
    let Kind::Sudoku(full) =
        daemon.solve(&empty, json!({"seed": random.i32(..)})).await.kinds().remove(0)
    else {
        unreachable!()
    };
    let value =
        |&(row, column): &(i32, i32)| full.grid[row as usize].as_bytes()[column as usize] - b'0';
    let (mut free, mut cages) =
        (Vec::from_iter((0..81).map(|cell| (cell / 9, cell % 9))), Vec::new());
    while !free.is_empty() {
        let mut cage = vec![free.remove(0)];
        for _ in 1..random.usize(sizes.clone()) {
            let may_join = |&index: &usize| {
                let cell: (i32, i32) = free[index];
                cage.iter().any(|own| own.0.abs_diff(cell.0) + own.1.abs_diff(cell.1) == 1)
                    && cage.iter().all(|own| value(own) != value(&cell))
            };
            let joining = random.choice(Vec::from_iter((0..free.len()).filter(may_join)));
            cage.extend(joining.map(|index| free.remove(index)));
        }
        cages.push(json!({"cells": cells(&cage), "sum": cage.iter().map(value).sum::<u8>()}));
    }
    json!({"sudoku": {"cages": cages}})
}

async fn killers(daemon: &Daemon) {
    let (mut random, options) =
        (Rng::with_seed(1), json!({"goal": "GOAL_ALL", "max_solutions": 2}));
    let mut unique = Vec::new();
    while unique.len() < 50 {
        let puzzle = killer(daemon, &mut random, 2..=4).await;
        let solutions = daemon.solve(&puzzle, options.clone()).await.solutions;
        unique.extend((solutions.len() == 1).then_some(puzzle));
    }
    let seconds = best_of(5, async || {
        daemon.processor_seconds(daemon.batch(&unique, options.clone())).await.0
    })
    .await;
    report(
        "a killer with no givens proved unique, in a batch",
        1e3 * seconds / unique.len() as f64,
        "ms",
    );

    let mut times = Vec::new();
    for _ in 0..41 {
        let puzzle = killer(daemon, &mut random, 3..=6).await;
        times.push(daemon.processor_seconds(daemon.solve(&puzzle, options.clone())).await.0);
    }
    times.sort_by(f64::total_cmp);
    report("two solutions of a killer with large cages, median", 1e3 * times[20], "ms");
}

pub async fn run() {
    let daemon = Daemon::start(&["--threads", "1"]).await;
    let outside = outside_file("FLATZINC")
        .map(|model| ("count the FlatZinc file", json!({"flatzinc": {"model": model}})));
    for (what, problem) in
        [("count 12 queens", queens(12)), ("count the 4x4 magic squares", magic_square(4))]
            .into_iter()
            .chain(outside)
    {
        let seconds = best_of(3, async || {
            daemon.processor_seconds(daemon.count(&problem, json!({}))).await.0
        })
        .await;
        report(what, 1e3 * seconds, "ms");
    }
    let (seconds, rulers) =
        daemon.processor_seconds(daemon.solve(&golomb_ruler(10), json!({}))).await;
    assert_eq!(rulers.summary.stop_reason(), StopReason::Exhausted);
    report("prove the best Golomb ruler of 10 marks", 1e3 * seconds, "ms");
    let (seconds, tour) =
        daemon.processor_seconds(daemon.solve(&knights_tour(20), json!({}))).await;
    assert_eq!(tour.solutions.len(), 1);
    report("a closed knight's tour of 20x20", 1e3 * seconds, "ms");
    killers(&daemon).await;

    for length in [5_000, 50_000] {
        let daemon = Daemon::start(&["--threads", "1"]).await;
        let (before, options) = (daemon.peak_mebibytes(), json!({"node_limit": 1}));
        let (seconds, stream) =
            daemon.processor_seconds(daemon.solve(&chain(length), options)).await;
        assert_eq!(stream.summary.stop_reason(), StopReason::NodeLimit);
        report(
            &format!("set-up of {length} variables and twice as many constraints"),
            1e3 * seconds,
            "ms",
        );
        report("  its memory", daemon.peak_mebibytes() - before, "MiB");
    }
}
