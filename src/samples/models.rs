//! The classic exercises of constraint programming, each as the JSON of a `Constraints` message.

use serde_json::{Value, json};

/// A model's JSON, with one variable or constraint on each line.
#[derive(Default)]
struct ModelText {
    variables: Vec<Value>,
    constraints: Vec<Value>,
}

impl ModelText {
    /// Adds a variable on the board, and returns its name.
    fn add_cell(&mut self, (row, column): (usize, usize), min: usize, max: usize) -> String {
        let name = cell_name((row, column));
        self.variables.push(
            json!({"name": name, "min": min, "max": max, "cell": {"row": row, "column": column}}),
        );
        name
    }

    /// Fills a board with variables. Returns the names in each row, and then those in each column.
    fn add_board(&mut self, side: usize, min: usize, max: usize) -> Vec<Vec<String>> {
        let mut lines = vec![Vec::new(); 2 * side];
        for (row, column) in cells(side) {
            let name = self.add_cell((row, column), min, max);
            lines[side + column].push(name.clone());
            lines[row].push(name);
        }
        lines
    }

    fn all_different(&mut self, names: impl Into<Value>) {
        self.constraints.push(json!({"all_different": {"variables": names.into()}}));
    }

    fn sum(&mut self, names: &[String], total: usize) {
        self.constraints.push(json!({"linear": {"variables": names, "constant": total}}));
    }

    fn allow_pairs(&mut self, names: impl Into<Value>, max: i64, holds: impl Fn(i64, i64) -> bool) {
        let pairs = (1..=max).flat_map(|one| (1..=max).map(move |other| [one, other]));
        let tuples: Vec<_> = pairs
            .filter(|pair| holds(pair[0], pair[1]))
            .map(|pair| json!({"values": pair}))
            .collect();
        self.constraints.push(json!({"table": {"variables": names.into(), "tuples": tuples}}));
    }

    fn finish(self) -> String {
        let lines = |items: Vec<Value>| {
            items.iter().map(Value::to_string).collect::<Vec<_>>().join(",\n    ")
        };
        let (variables, constraints) = (lines(self.variables), lines(self.constraints));
        format!(
            "{{\n  \"variables\": [\n    {variables}\n  ],\n  \"constraints\": [\n    {constraints}\n  ]\n}}\n"
        )
    }
}

fn cells(side: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..side * side).map(move |index| (index / side, index % side))
}

fn cell_name((row, column): (usize, usize)) -> String {
    format!("r{row}c{column}")
}

/// The cells of a square picture that have this character.
pub fn cells_marked(picture: &[&str], mark: char) -> Vec<(usize, usize)> {
    cells(picture.len())
        .filter(|&(row, column)| picture[row].as_bytes()[column] == mark as u8)
        .collect()
}

/// Each square holds the number of the square that the knight moves to next.
pub fn knights_tour() -> String {
    const SIDE: usize = 8;
    let mut model = ModelText::default();
    for (row, column) in cells(SIDE) {
        let is_move = |&(to_row, to_column): &(usize, usize)| {
            row.abs_diff(to_row) * column.abs_diff(to_column) == 2
        };
        let moves: Vec<_> =
            cells(SIDE).filter(is_move).map(|(row, column)| row * SIDE + column).collect();
        let cell = json!({"row": row, "column": column});
        model
            .variables
            .push(json!({"name": cell_name((row, column)), "values": moves, "cell": cell}));
    }
    model
        .constraints
        .push(json!({"circuit": {"variables": Vec::from_iter(cells(SIDE).map(cell_name))}}));
    model.finish()
}

/// The states and territories of Australia, roughly where they lie.
pub fn map_colouring() -> String {
    let places = [
        ("WA", 1, 0),
        ("NT", 0, 1),
        ("SA", 1, 1),
        ("QLD", 0, 2),
        ("NSW", 1, 2),
        ("VIC", 2, 2),
        ("TAS", 3, 2),
    ];
    let mut model = ModelText::default();
    for (name, row, column) in places {
        model.variables.push(
            json!({"name": name, "min": 1, "max": 3, "cell": {"row": row, "column": column}}),
        );
    }
    let borders = "WA-NT WA-SA NT-SA NT-QLD SA-QLD SA-NSW SA-VIC QLD-NSW NSW-VIC";
    borders.split(' ').for_each(|border| model.all_different(Vec::from_iter(border.split('-'))));
    model.finish()
}

pub fn subset_sum() -> String {
    let (numbers, mut model) = ([3, 34, 4, 12, 5, 2, 27, 19], ModelText::default());
    let names = numbers.map(|number| format!("take_{number}"));
    model.variables.extend(names.iter().map(|name| json!({"name": name, "min": 0, "max": 1})));
    model
        .constraints
        .push(json!({"linear": {"variables": names, "coefficients": numbers, "constant": 48}}));
    model.finish()
}

pub fn send_more_money() -> String {
    let letters = |word: &str| Vec::from_iter(word.chars().map(String::from));
    let mut model = ModelText::default();
    for name in letters("SENDMORY") {
        model
            .variables
            .push(json!({"name": name, "min": u8::from("SM".contains(&name)), "max": 9}));
    }
    model.all_different(letters("SENDMORY"));
    let coefficients = [1000, 100, 10, 1, 1000, 100, 10, 1, -10000, -1000, -100, -10, -1];
    model.constraints.push(
        json!({"linear": {"variables": letters("SENDMOREMONEY"), "coefficients": coefficients}}),
    );
    model.finish()
}

/// Each variable is the number of a house, from 1 on the left.
pub fn zebra() -> String {
    let groups = [
        "red green ivory yellow blue",
        "English Spanish Ukrainian Norwegian Japanese",
        "coffee tea milk juice water",
        "dog snails fox horse zebra",
        "chess golf tennis rugby judo",
    ];
    let mut model = ModelText::default();
    for group in groups {
        model
            .variables
            .extend(group.split(' ').map(|name| json!({"name": name, "min": 1, "max": 5})));
        model.all_different(Vec::from_iter(group.split(' ')));
    }
    model.sum(&["milk".to_owned()], 3);
    model.sum(&["Norwegian".to_owned()], 1);
    let same_house = "English=red Spanish=dog coffee=green Ukrainian=tea chess=snails golf=yellow rugby=juice Japanese=judo";
    let differences = same_house.split(' ').map(|pair| (pair, 0)).chain([("green=ivory", 1)]);
    for (pair, constant) in differences {
        let names = Vec::from_iter(pair.split('='));
        model.constraints.push(
            json!({"linear": {"variables": names, "coefficients": [1, -1], "constant": constant}}),
        );
    }
    for neighbours in [["tennis", "fox"], ["golf", "horse"], ["Norwegian", "blue"]] {
        model.allow_pairs(&neighbours[..], 5, |one, other| one.abs_diff(other) == 1);
    }
    model.finish()
}

pub fn magic_square() -> String {
    const SIDE: usize = 4;
    let mut model = ModelText::default();
    let mut lines = model.add_board(SIDE, 1, SIDE * SIDE);
    model.all_different(lines[..SIDE].concat());
    lines.push((0..SIDE).map(|row| cell_name((row, row))).collect());
    lines.push((0..SIDE).map(|row| cell_name((row, SIDE - 1 - row))).collect());
    lines.iter().for_each(|line| model.sum(line, SIDE * (SIDE * SIDE + 1) / 2));
    model.finish()
}

pub fn kenken() -> String {
    let cages = ["aabb", "cdde", "cfge", "hhgg"];
    let clues = [
        ('a', '-', 2),
        ('b', '/', 2),
        ('c', '/', 2),
        ('d', '+', 7),
        ('e', '*', 3),
        ('f', '+', 1),
        ('g', '+', 7),
        ('h', '*', 6),
    ];
    let mut model = ModelText::default();
    model
        .add_board(cages.len(), 1, cages.len())
        .into_iter()
        .for_each(|line| model.all_different(line));
    for (cage, operator, result) in clues {
        let names: Vec<_> = cells_marked(&cages, cage).into_iter().map(cell_name).collect();
        match operator {
            '+' => model.sum(&names, result as usize),
            '*' => {
                model.constraints.push(json!({"product": {"variables": names, "constant": result}}))
            }
            '-' => model.allow_pairs(names, 4, |one, other| (one - other).abs() == result),
            _ => {
                model.allow_pairs(names, 4, |one, other| one.max(other) == result * one.min(other))
            }
        }
    }
    model.finish()
}

/// The clues are the sums of the runs in this solution.
pub fn kakuro() -> String {
    let solution = ["98..", "7312", ".124", "..31"];
    let digit =
        |(row, column): (usize, usize)| char::from(solution[row].as_bytes()[column]).to_digit(10);
    let (side, mut model) = (solution.len(), ModelText::default());
    cells(side)
        .filter(|&cell| digit(cell).is_some())
        .for_each(|cell| drop(model.add_cell(cell, 1, 9)));
    let (across, down) = (
        Vec::from_iter(cells(side)),
        Vec::from_iter(cells(side).map(|(row, column)| (column, row))),
    );
    let lines = across.chunks(side).chain(down.chunks(side));
    for run in
        lines.flat_map(|line| line.split(|&cell| digit(cell).is_none())).filter(|run| run.len() > 1)
    {
        let names: Vec<_> = run.iter().copied().map(cell_name).collect();
        model.sum(&names, run.iter().filter_map(|&cell| digit(cell)).sum::<u32>() as usize);
        model.all_different(names);
    }
    model.finish()
}

/// The clues are the lengths of the runs in this picture.
pub fn nonogram() -> String {
    let picture = [
        "...#....", "...##...", "...###..", "...####.", "...#....", "########", ".######.",
        "..####..",
    ];
    let (side, mut model) = (picture.len(), ModelText::default());
    for (index, names) in model.add_board(side, 0, 1).into_iter().enumerate() {
        let is_filled = |at: usize| if index < side { picture[index].as_bytes()[at] } else { picture[at].as_bytes()[index - side] } == b'#';
        let line: Vec<bool> = (0..side).map(is_filled).collect();
        // The states follow the shortest line that matches, in which one blank separates the runs.
        let runs = line.split(|&is_filled| !is_filled).filter(|run| !run.is_empty());
        let shortest = runs.collect::<Vec<_>>().join(&false);
        let end = shortest.len();
        let forward = (0..end).map(|state| (state, u8::from(shortest[state]), state + 1));
        let waits = (0..=end).filter(|&state| state == 0 || state == end || !shortest[state - 1]);
        let transitions = forward.chain(waits.map(|state| (state, 0, state)));
        let transitions: Vec<_> = transitions
            .map(|(from, value, to)| json!({"from": from, "value": value, "to": to}))
            .collect();
        model.constraints.push(json!({"regular": {"variables": names, "transitions": transitions, "accepting": [end]}}));
    }
    model.finish()
}
