//! Writes a generated Sudoku as text, with its variant rules.

use crate::cli::describe::format_cells;
use crate::cli::json::JsonLines;
use crate::cli::outline::{Groups, cell_texts, outline_sudoku};
use crate::schema::{Cage, Cell, Sudoku};

/// One line that `backtrack sudoku` reads: the cells, or JSON if there are other rules.
pub fn to_line(sudoku: &Sudoku) -> String {
    if *sudoku == (Sudoku { grid: sudoku.grid.clone(), ..Sudoku::default() }) {
        return cell_texts(&sudoku.grid).concat();
    }
    let mut json = Vec::new();
    JsonLines::new("Sudoku").write(sudoku, &mut json).expect("writing to a Vec cannot fail");
    String::from_utf8_lossy(json.trim_ascii_end()).into_owned()
}

/// The grid with box lines, and then the other rules.
pub fn draw(sudoku: &Sudoku) -> Vec<String> {
    let texts = cell_texts(&sudoku.grid);
    let mut lines = outline_sudoku(sudoku, &texts);
    lines.extend(sudoku.diagonals.then(|| "Each main diagonal has every value once.".to_owned()));
    lines.extend(chess_rules(sudoku).map(str::to_owned));
    match outline_cages(&sudoku.cages, texts.len().isqrt()) {
        Some(cages) => {
            lines.extend(["The cages and their sums:".to_owned()].into_iter().chain(cages))
        }
        None => lines.extend(sudoku.cages.iter().map(describe_cage)),
    }
    let Sudoku { thermometers, arrows, renbans, whispers, .. } = sudoku;
    for (name, kind) in [
        ("Thermometer", thermometers),
        ("Arrow", arrows),
        ("Renban", renbans),
        ("Whisper", whispers),
    ] {
        lines.extend(kind.iter().map(|line| format!("{name}: {}", format_cells(&line.cells))));
    }
    for dot in &sudoku.dots {
        let cells = [dot.first, dot.second].map(Option::unwrap_or_default);
        let colour = if dot.black { "Black" } else { "White" };
        lines.push(format!("{colour} dot: {}", format_cells(&cells)));
    }
    let side = texts.len().isqrt();
    let marked = sudoku.candidates.iter().enumerate().filter(|(_, marks)| !marks.is_empty());
    lines.extend(
        marked.map(|(at, marks)| format!("Pencil marks at {},{}: {marks}", at / side, at % side)),
    );
    lines
}

/// The rules that have no mark on the grid.
pub fn chess_rules(sudoku: &Sudoku) -> impl Iterator<Item = &'static str> + use<> {
    let knight = sudoku.anti_knight.then_some("Cells that are a knight's move apart differ.");
    knight.into_iter().chain(sudoku.anti_king.then_some("Cells that touch diagonally differ."))
}

impl Cage {
    /// The cell in which the sum is written.
    pub fn first_cell(&self) -> Option<&Cell> {
        self.cells.iter().min_by_key(|cell| (cell.row, cell.column))
    }
}

fn describe_cage(cage: &Cage) -> String {
    let sum = if cage.sum > 0 { format!(" with sum {}", cage.sum) } else { String::new() };
    format!("Cage{sum}: {}", format_cells(&cage.cells))
}

/// `None` unless the cages cover each cell exactly once.
fn outline_cages(cages: &[Cage], side: usize) -> Option<Vec<String>> {
    let index = |cell: &Cell| cell.row as usize * side + cell.column as usize;
    let (mut cage_of_cell, mut texts) =
        (vec![None; side * side], vec!["  ".to_owned(); side * side]);
    for (number, cage) in cages.iter().enumerate() {
        for cell in &cage.cells {
            cage_of_cell.get_mut(index(cell)).filter(|cage| cage.is_none())?.replace(number);
        }
        if cage.sum > 0 {
            texts[index(cage.first_cell()?)] = cage.sum.to_string();
        }
    }
    Some(Groups { side, of_cell: cage_of_cell.into_iter().collect::<Option<_>>()? }.outline(&texts))
}
