//! Tests of the readers of variant rules and pencil marks.

use serde_json::{Value, json};

use crate::formats::testing::{Reading, read};
use crate::schema::Sudoku;
use crate::schema::problem::Kind;
use crate::testing::message;

#[track_caller]
fn assert_gives(reading: &Reading, expected: &[Value]) {
    let expected =
        expected.iter().map(|json| Kind::Sudoku(message::<Sudoku>("Sudoku", json.clone())));
    assert_eq!(reading.problems, Ok(expected.collect()));
}

fn cells(indexes: &[i32]) -> Value {
    indexes.iter().map(|index| json!({"row": index / 4, "column": index % 4})).collect()
}

fn f_puzzle(rules: Value) -> Value {
    let mut puzzle = json!({"size": 4, "title": "Test", "grid": vec![vec![json!({}); 4]; 4]});
    puzzle["grid"][0][1] = json!({"value": 3, "given": true});
    puzzle["grid"][0][2] = json!({"value": 1, "centerPencilMarks": [2]});
    puzzle.as_object_mut().unwrap().extend(rules.as_object().unwrap().clone());
    puzzle
}

#[test]
fn f_puzzles_json_and_links_give_the_same_rules() {
    let puzzle = f_puzzle(json!({
        "antiking": true, "antiknight": false, "diagonal+": true, "negative": [],
        "killercage": [{"cells": ["R1C1", "R2C1"], "value": "5"}],
        "arrow": [{"cells": ["R4C4"], "lines": [["R4C4", "R4C3", "R4C2"]]}],
        "whispers": [{"lines": [["R2C2", "R2C3"]], "value": 2}],
        "line": [{"lines": [["R2C2", "R2C3"]], "isNewConstraint": true}],
        "ratio": [{"cells": ["R3C1", "R3C2"]}],
    }));
    let expected = json!({
        "grid": [".3..", "....", "....", "...."], "anti_king": true,
        "cages": [{"cells": cells(&[3, 6, 9, 12])}, {"cells": cells(&[0, 4]), "sum": 5}],
        "arrows": [{"cells": cells(&[15, 14, 13])}], "whispers": [{"cells": cells(&[5, 6])}],
        "dots": [{"first": cells(&[8])[0], "second": cells(&[9])[0], "black": true}],
    });
    let data = lz_str::compress_to_base64(&puzzle.to_string());
    let files = [
        format!("{puzzle:#}"),
        format!("https://www.f-puzzles.com/?load={data}"),
        format!(
            "# Today\n<https://sudokupad.app/fpuzzles{}>",
            data.replace('+', "%2B").replace('/', "%2F")
        ),
        data.replace('+', " "),
        json!({"problem": {"sudoku": expected}}).to_string(),
    ];
    files
        .iter()
        .for_each(|file| assert_gives(&read("sudoku", file), std::slice::from_ref(&expected)));
    read("sudoku", &files[0]).assert_noted("not marked as given");
    read("sudoku", &files[1][..files[1].len() - 30])
        .assert_refused("line 1: the f-puzzles link is damaged");
    read("sudoku", "https://f-puzzles.com/?id=abc123")
        .assert_refused("does not contain its puzzle");
    assert_gives(&read("sudoku", format!("{expected}\n{expected}")), &[expected.clone(), expected]);
}

#[test]
fn an_unsupported_rule_is_refused_by_name() {
    let rules = [
        json!({"nonconsecutive": true}),
        json!({"negative": ["ratio"]}),
        json!({"sandwichsum": [{"cell": "R0C1", "value": "5"}]}),
        json!({"difference": [{"cells": ["R1C1", "R1C2"], "value": "2"}]}),
        json!({"killercage": [{"cells": ["R1C1"], "value": "<5"}]}),
        json!({"arrow": [{"cells": ["R1C1", "R1C2"], "lines": []}]}),
    ];
    for rule in rules {
        let name = rule.as_object().unwrap().keys().next().unwrap();
        read("sudoku", f_puzzle(rule.clone()).to_string())
            .assert_refused(&format!("the rule \"{name}\" is not supported"));
    }
    let own = json!({"grid": [".".repeat(16)], "title": "Test", "palindromes": [[1, 2]]});
    read("sudoku", own.to_string()).assert_refused("the rule \"palindromes\" is not supported");
    read("sudoku", f_puzzle(json!({"circle": [{"cells": ["R1C1"]}]})).to_string())
        .assert_noted("only a drawing");
}

#[test]
fn each_form_of_pencil_marks_gives_the_same_puzzle() {
    let marks: Vec<&str> = (0..81)
        .map(
            |cell| if cell < 9 { &"123456789"[cell..=cell] } else { ["45", "1279", "6"][cell % 3] },
        )
        .collect();
    let row = |row: &[&str]| {
        row.iter().map(|marks| if marks.len() == 1 { *marks } else { "." }).collect::<String>()
    };
    let expected = json!({"grid": Vec::from_iter(marks.chunks(9).map(row)), "candidates": marks});
    let boxed = |row: &[&str]| {
        format!("| {} |\n", Vec::from_iter(row.chunks(3).map(|cells| cells.join("  "))).join(" | "))
    };
    let band = |band: &[&str]| {
        band.chunks(9).map(boxed).collect::<String>() + ":-------+-------+-------:\n"
    };
    let grid: String = marks.chunks(27).map(band).collect();
    let places = marks
        .iter()
        .flat_map(|marks| ('1'..='9').map(|digit| if marks.contains(digit) { digit } else { '.' }));
    let places = String::from_iter(places);
    for file in [format!(".-------.\n{grid}"), marks.join(","), places.clone()] {
        assert_gives(&read("sudoku", file), std::slice::from_ref(&expected));
    }
    read("sudoku", marks[..72].chunks(9).map(boxed).collect::<String>())
        .assert_refused("line 1: the pencil marks from here have 72");
    read("sudoku", places.replacen('1', ".", 1)).assert_refused("cell (0, 0) has no pencil mark");
}
