//! The inputs of the samples that are not constraint models.

use serde_json::json;

use super::models::cells_marked;

pub const LETTERS: &str = "S T O N\nE A R E\nD L I T\nB A C K\n";

pub const WORDS: &str = "\
ale\nant\nape\nare\nart\nate\nback\nbad\nbat\nbee\nbet\ncar\ncat\ndeal\ndear\near\neat\neel\nera\n\
lick\nnet\none\nore\npea\npen\npet\nrat\nred\nsea\nseal\nstar\nstone\ntar\ntea\nten\ntick\ntoe\ntrick\n";

pub const CROSSWORD: &str = "...\n...\n...\n";

pub const REGIONS: &str = "ABBBBBB\nABBBBBC\nDDBBBBB\nDDDBBBB\nDDDDEEB\nFFFFFEE\nFFGGEEE\n";

pub const SUDOKU: &str = "\
...7...2.
.65....4.
1...5...9
..4.1.27.
...3.4...
.92.8.6..
7...9...1
.2....59.
.8...1...
";

pub const MAZE: &str = "\
###########
#S..#.....#
#.#.#.###.#
#.#...#...#
#.#####.#.#
#.....#.#G#
###########
";

pub const CHESS: &str = "7k/8/8/8/8/8/R7/1R4K1 w - - dm 2;\n";

pub const FLATZINC: &str = "\
% The best mix of two products, within two limits.
var 0..20: tables :: output_var;
var 0..20: chairs :: output_var;
var 0..1000: profit :: output_var;
constraint int_lin_le([4, 3], [tables, chairs], 41);
constraint int_lin_le([5, 2], [tables, chairs], 38);
constraint int_lin_eq([7, 4, -1], [tables, chairs, profit], 0);
solve maximize profit;
";

/// The ways to tile a board of 3 by 4 with dominoes.
pub fn dominoes() -> String {
    let cells = (0..3).flat_map(|row| (0..4).map(move |column| (row, column)));
    let name = |(row, column): (u8, u8)| format!("r{row}c{column}");
    let mut lines =
        vec!["| Each cell is an item, and each place for a domino is a subset.".to_owned()];
    lines.push(cells.clone().map(name).collect::<Vec<_>>().join(" "));
    for (row, column) in cells {
        let neighbours = [(row, column + 1), (row + 1, column)]
            .into_iter()
            .filter(|cell| cell.0 < 3 && cell.1 < 4);
        lines.extend(neighbours.map(|other| format!("{} {}", name((row, column)), name(other))));
    }
    lines.join("\n") + "\n"
}

/// The sums are those of the cages in this solution.
pub fn killer() -> String {
    let solution = ["134625", "265341", "341256", "526413", "612534", "453162"];
    let cages = ["aabbcc", "adeccf", "ddeeff", "ggehif", "gjjhik", "lljhik"];
    let cage = |mark: char| {
        let cells = cells_marked(&cages, mark);
        let sum: u8 =
            cells.iter().map(|&(row, column)| solution[row].as_bytes()[column] - b'0').sum();
        let cells: Vec<_> =
            cells.into_iter().map(|(row, column)| json!({"row": row, "column": column})).collect();
        (sum > 0).then(|| json!({"sum": sum, "cells": cells}).to_string())
    };
    let (grid, cages) = (
        json!(solution.map(|row| ".".repeat(row.len()))),
        Vec::from_iter(('a'..='z').filter_map(cage)),
    );
    format!("{{\n  \"grid\": {grid},\n  \"cages\": [\n    {}\n  ]\n}}\n", cages.join(",\n    "))
}
