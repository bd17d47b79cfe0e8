use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::formats::testing::*;
use crate::problems::sudoku::SYMBOLS;
use crate::schema::problem::Kind;

const EASY: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

fn text_of(puzzle: &SudokuPuzzle) -> String {
    puzzle.draw().lines.concat().replace(' ', "")
}

/// Each puzzle as one line, as a daemon of either version would read it.
fn puzzles(reading: &Reading) -> Vec<String> {
    let parse = |kind: &Kind| {
        let Kind::Sudoku(sudoku) = kind else { unreachable!() };
        let [old, new] = [ReaderVersion::V1, ReaderVersion::V2]
            .map(|version| text_of(&parse_request(&sudoku.grid, version).unwrap()));
        assert_eq!(old, new);
        new
    };
    reading
        .problems
        .as_ref()
        .map_or_else(|error| vec![error.to_string()], |kinds| kinds.iter().map(parse).collect())
}

fn rows(cells: &str, separator: &str) -> String {
    let cells: Vec<_> = cells.matches(|_| true).collect();
    cells.chunks(cells.len().isqrt()).map(|row| row.join(separator) + "\n").collect()
}

fn ruled(cells: &str, edge: &str, ruler: &str) -> String {
    let row = |row: &str| {
        format!(
            "{edge}{} | {} | {}{}\n",
            &row[..5],
            &row[6..11],
            &row[12..],
            edge.chars().rev().collect::<String>()
        )
    };
    let lines: Vec<_> = rows(cells, " ").lines().map(row).collect();
    lines.chunks(3).map(<[_]>::concat).collect::<Vec<_>>().join(ruler)
}

/// A valid grid of `side`, in which only the cells that `keep` selects are given.
fn pattern(side: usize, keep: impl Fn(usize) -> bool) -> String {
    let (height, width) = (side.isqrt(), side / side.isqrt());
    let value = |cell: usize| (cell / side * width + cell / side / height + cell % side) % side;
    (0..side * side)
        .map(|cell| if keep(cell) { char::from(SYMBOLS.as_bytes()[value(cell)]) } else { '.' })
        .collect()
}

fn translate(cells: &str, symbols: &str) -> String {
    cells
        .chars()
        .map(|cell| SYMBOLS.find(cell).map_or(cell, |value| symbols.as_bytes()[value].into()))
        .collect()
}

fn layouts(cells: &str) -> Vec<String> {
    let blanks = |text: String, blank: &str| text.replace('.', blank);
    vec![
        blanks(cells.into(), "-"),
        blanks(cells.into(), "x"),
        blanks(rows(cells, ""), "-"),
        blanks(rows(cells, " "), "–"),
        blanks(rows(cells, " "), "X"),
        blanks(rows(cells, " "), "-1"),
        blanks(rows(cells, ","), "-1"),
        blanks(rows(cells, ";"), "-"),
        blanks(rows(cells, ","), ""),
        blanks(rows(cells, "\t"), ""),
        rows(cells, "").replace('\n', " "),
        rows(cells, "-"),
        blanks(ruled(cells, "", "------+-------+------\n"), "-"),
        blanks(ruled(cells, "", "------+-------+------\n"), " "),
        blanks(ruled(cells, "| ", "+-------+-------+-------+\n"), " "),
        blanks(ruled(cells, "| ", "\n"), " "),
        blanks(rows(cells, " | ").lines().map(|row| format!("| {row} |\n")).collect(), " "),
    ]
}

#[test]
fn every_way_to_write_blanks_gives_the_same_puzzle() {
    let with_empty_rows =
        [".".repeat(9), EASY[9..27].into(), ".".repeat(9), EASY[36..].into()].concat();
    for cells in [EASY, &with_empty_rows] {
        for file in layouts(cells) {
            assert_eq!(puzzles(&read("sudoku", &file)), [cells], "{file}");
            let request = parse_request(std::slice::from_ref(&file), ReaderVersion::V2);
            assert_eq!(request.map(|puzzle| text_of(&puzzle)).as_deref(), Ok(cells), "{file}");
        }
    }
}

#[test]
fn large_grids_may_start_from_zero_or_from_a() {
    let cases =
        [(16, "0123456789ABCDEF"), (16, "ABCDEFGHIJKLMNOP"), (25, "ABCDEFGHIJKLMNOPQRSTUVWXY")];
    for (side, symbols) in cases {
        let cells = pattern(side, |cell| cell % 3 != 0);
        let written = translate(&cells, symbols);
        for file in [
            rows(&written, ""),
            rows(&written, " "),
            rows(&written, ",").replace('.', ""),
            rows(&written, "").replace('.', "-"),
            written,
        ] {
            let reading = read("sudoku", &file);
            assert_eq!(puzzles(&reading), [&*cells], "{file}");
            reading.assert_noted("is read as the lowest value");
        }
    }
    let clash = format!("00{}", ".".repeat(254));
    read("sudoku", &clash).assert_refused("--symbols");
    assert_eq!(
        puzzles(&read_with("sudoku", &clash, json!({"symbols": "0123456789ABCDEF"})))[0][..3],
        *"11."
    );
}

#[test]
fn sixteen_lines_are_a_large_grid_only_if_they_can_be_one() {
    for cells in [".".repeat(256), pattern(16, |cell| cell < 4)] {
        assert_eq!(puzzles(&read("sudoku", rows(&cells, ""))), [&*cells]);
        assert_eq!(puzzles(&read_with("sudoku", rows(&cells, ""), json!({"side": 4}))).len(), 16);
    }
    assert_eq!(puzzles(&read("sudoku", "12343412214343..\n".repeat(16))).len(), 16);
    read("sudoku", rows(&format!("11{}", ".".repeat(254)), ""))
        .assert_refused("--side 16 or --side 4");
}

#[test]
fn text_between_puzzles_is_skipped_with_a_note() {
    let other: String = EASY.chars().rev().collect();
    let (grid, other_grid) = (rows(EASY, ""), rows(&other, ""));
    let saved: String = other
        .chars()
        .map(|cell| if cell == '.' { "7|-|1|".into() } else { format!("{cell}|-|0|") })
        .collect();
    let files = [
        (format!("[Easy]\n{EASY}\n[Very hard]\n{other}\n[Solution]\n{EASY}"), "line 6"),
        (format!("Easy\n{EASY}\nNumber of Givens: 30\n\n2024-01-05\n{other}"), "line 5"),
        (format!("1\n{grid}2024\n{other_grid}"), "line 11"),
        (format!("999\n{EASY}\n1000\n{other}"), "line 3"),
        (format!("first {EASY} second {other} 1.5"), "other than puzzles"),
        (format!("Today\n```\n{grid}\n{other_grid}```"), "line 2"),
        (
            format!(
                "<?xml version=\"1.0\"?>\n<opensudoku>\n<name>Mine</name>\n<game data=\"{}\"/>\n<game data=\"version: 1&#10;{saved}\"/></opensudoku>",
                EASY.replace('.', "0")
            ),
            "line 3",
        ),
    ];
    for (file, note) in files {
        let reading = read("sudoku", &file);
        assert_eq!(puzzles(&reading), [EASY, &other], "{file}");
        reading.assert_noted(note);
    }
}

#[test]
fn a_damaged_grid_is_refused_rather_than_shifted() {
    let grid = rows(EASY, "");
    let cases = [
        (format!("{}{grid}", &grid[10..]), "line 1: the 17 rows"),
        (format!("123456789\n{grid}"), "line 1: the 10 rows"),
        (format!("{EASY} {}", &EASY[1..]), "line 1: the puzzle has 80 cells"),
        (grid.replacen('6', "z", 1), "line 2: cell (1, 0) is \"z\""),
        (rows(EASY, ",").replacen('6', "-6", 1), "line 2: cell (1, 0) is \"-6\""),
        ("<opensudoku>\n<game/>\n</opensudoku>".into(), "line 2: the game has no"),
    ];
    for (file, cause) in cases {
        read("sudoku", file).assert_refused(cause);
    }
}

#[test]
fn a_long_file_of_grids_without_gaps_is_read_in_blocks() {
    assert_eq!(puzzles(&read("sudoku", rows(EASY, "").repeat(500))), [EASY; 500]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn both_versions_read_the_standard_layouts_alike(
        side in prop::sample::select(&SIDES[..]),
        seed: u64,
        density in 0..10u64,
        blank in prop::sample::select(&[".", "0", "_", "*"][..]),
        separator in prop::sample::select(&["", " ", ",", ";", "\t", " | "][..]),
        is_one_line: bool,
    ) {
        let cells = pattern(side, |cell| crate::search::splitmix64(seed ^ cell as u64) % 10 < density);
        let text = rows(&cells, separator).replace('.', blank);
        let text = if is_one_line { text.trim_end().replace('\n', separator) } else { text };
        for version in [ReaderVersion::V1, ReaderVersion::V2] {
            prop_assert_eq!(&text_of(&parse_request(std::slice::from_ref(&text), version).unwrap()), &cells);
        }
        prop_assert_eq!(puzzles(&read("sudoku", &text)), [cells]);
    }

    #[test]
    fn a_random_puzzle_is_read_correctly_or_refused_in_every_layout(seed: u64, density in 1..10u64) {
        let cells = pattern(9, |cell| crate::search::splitmix64(seed ^ cell as u64) % 10 < density);
        for file in layouts(&cells) {
            let reading = read("sudoku", &file);
            prop_assert!(reading.problems.is_err() || puzzles(&reading) == [&*cells], "{}", file);
        }
    }
}
