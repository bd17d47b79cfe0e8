//! Validates the variant rules of a `Sudoku` message.

use super::fields;
use crate::formats;
use crate::input::{InputError, TextError, quote};
use crate::problems::region_queens;
use crate::problems::sudoku::{Cage, Dot, SIDES, SYMBOLS, VARIANT_SIDES, VariantSudoku};
use crate::schema::{self, Sudoku};

/// The most cells that all cages, lines and dots may name together.
const MAX_RULE_CELLS: usize = 5_000;

/// The side of a puzzle that has only rules.
const DEFAULT_SIDE: usize = 9;

/// Whether the message has anything besides its grid.
pub fn has_rules(sudoku: &Sudoku) -> bool {
    let Sudoku { box_rows, regions, candidates, diagonals, anti_knight, anti_king, .. } = sudoku;
    *box_rows != 0
        || *diagonals
        || *anti_knight
        || *anti_king
        || !(regions.is_empty()
            && candidates.is_empty()
            && sudoku.cages.is_empty()
            && sudoku.dots.is_empty())
        || lines(sudoku).iter().any(|(_, lines)| !lines.is_empty())
}

/// The number of cells that the cages, lines and dots name.
pub fn rule_cells(sudoku: &Sudoku) -> usize {
    let lines = lines(sudoku).into_iter().flat_map(|(_, lines)| lines).map(|line| &line.cells);
    lines.chain(sudoku.cages.iter().map(|cage| &cage.cells)).map(Vec::len).sum::<usize>()
        + 2 * sudoku.dots.len()
}

fn lines(sudoku: &Sudoku) -> [(&'static str, &[schema::Line]); 4] {
    [
        ("thermometers", &sudoku.thermometers),
        ("arrows", &sudoku.arrows),
        ("renbans", &sudoku.renbans),
        ("whispers", &sudoku.whispers),
    ]
}

pub fn read(sudoku: &Sudoku) -> Result<VariantSudoku, InputError> {
    let mut variant = read_grid(sudoku)?;
    let side = variant.side;
    if rule_cells(sudoku) > MAX_RULE_CELLS {
        return Err(InputError::new(
            "cages",
            format!("the cages, lines and dots name more than {MAX_RULE_CELLS} cells"),
        ));
    }
    if !sudoku.candidates.is_empty() {
        variant.candidates = read_candidates(&sudoku.candidates, side)?;
    }
    for (index, cage) in sudoku.cages.iter().enumerate() {
        let read = || {
            let sum = fields::limit("sum", cage.sum.into())?.map(|sum| sum as u32);
            Ok(Cage { cells: read_cells(&cage.cells, side, 1, false)?, sum })
        };
        variant
            .cages
            .push(read().map_err(|error: InputError| error.within(&format!("cages[{index}]")))?);
    }
    let VariantSudoku { thermometers, arrows, renbans, whispers, .. } = &mut variant;
    for ((field, lines), read) in
        lines(sudoku).into_iter().zip([thermometers, arrows, renbans, whispers])
    {
        for (index, line) in lines.iter().enumerate() {
            // A whisper may be a closed loop.
            let cells = read_cells(
                &line.cells,
                side,
                if field == "arrows" { 2 } else { 1 },
                field == "whispers",
            );
            read.push(cells.map_err(|error| error.within(&format!("{field}[{index}]")))?);
        }
    }
    for (index, dot) in sudoku.dots.iter().enumerate() {
        variant
            .dots
            .push(read_dot(dot, side).map_err(|error| error.within(&format!("dots[{index}]")))?);
    }
    let &Sudoku { diagonals, anti_knight, anti_king, .. } = sudoku;
    Ok(VariantSudoku { diagonals, anti_knight, anti_king, ..variant })
}

/// The givens and the regions.
fn read_grid(sudoku: &Sudoku) -> Result<VariantSudoku, InputError> {
    let regions = Some(&sudoku.regions).filter(|regions| !regions.is_empty());
    let regions = regions
        .map(|rows| read_regions(rows).map_err(|error| error.in_field("regions")))
        .transpose()?;
    let givens = match (&regions, sudoku.candidates.len()) {
        _ if !sudoku.grid.is_empty() => {
            formats::sudoku::parse_any_side(&sudoku.grid).map_err(|error| error.in_field("grid"))?
        }
        (Some(regions), _) => vec![None; regions.len()],
        (None, cells) if VARIANT_SIDES.contains(&cells.isqrt()) => vec![None; cells.isqrt().pow(2)],
        (None, _) => vec![None; DEFAULT_SIDE * DEFAULT_SIDE],
    };
    let side = givens.len().isqrt();
    let box_rows = match usize::try_from(sudoku.box_rows) {
        Ok(0) if regions.is_some() || SIDES.contains(&side) => VariantSudoku::usual_box_rows(side),
        Ok(0) => {
            return Err(InputError::new(
                "box_rows",
                format!("must be set for side {side}, unless there are regions"),
            ));
        }
        _ if regions.is_some() => {
            return Err(InputError::new("box_rows", "must not be set together with regions"));
        }
        Ok(rows) if (2..side).contains(&rows) && side.is_multiple_of(rows) => rows,
        _ => {
            let cause = format!(
                "is {}, but must divide the side {side} into boxes of at least 2 by 2",
                sudoku.box_rows
            );
            return Err(InputError::new("box_rows", cause));
        }
    };
    let mut variant = VariantSudoku { givens, ..VariantSudoku::with_boxes(side, box_rows) };
    match regions {
        Some(regions) if regions.len() != side * side => {
            return Err(InputError::new(
                "regions",
                format!("has side {}, but the grid has side {side}", regions.len().isqrt()),
            ));
        }
        Some(regions) => variant.regions = regions,
        None => {}
    }
    Ok(variant)
}

fn read_regions(rows: &[String]) -> Result<Vec<u8>, TextError> {
    let (map, names) = region_queens::parse(rows)?;
    let (regions, side) = (map.regions(), names.rows());
    if !VARIANT_SIDES.contains(&side) {
        return Err(format!("has side {side}, but needs one from 4 to 25").into());
    }
    for ((cell, name), region) in names.tiles().zip(regions) {
        let size = regions.iter().filter(|&other| other == region).count();
        if size != side {
            return Err(cell
                .error(format!("the region {} has {size} cells, but needs {side}", quote(name))));
        }
    }
    Ok(regions.iter().map(|&region| region as u8).collect())
}

fn read_candidates(candidates: &[String], side: usize) -> Result<Vec<u32>, InputError> {
    if candidates.len() != side * side {
        let cause = format!(
            "has {} strings, but needs one for each of the {} cells",
            candidates.len(),
            side * side
        );
        return Err(InputError::new("candidates", cause));
    }
    let read = |(index, marks): (usize, &String)| {
        let add = |all: u32, mark: char| match SYMBOLS[..side].find(mark.to_ascii_uppercase()) {
            Some(value) => Ok(all | 1 << value),
            None if matches!(mark, ' ' | ',' | '.') => Ok(all),
            None => {
                let cause = format!(
                    "is {}, but the marks must be from {}",
                    quote(marks),
                    quote(&SYMBOLS[..side])
                );
                Err(TextError::new(cause)
                    .in_cell(index / side, index % side)
                    .in_field(format!("candidates[{index}]")))
            }
        };
        marks.chars().try_fold(0, add).map(|marks| if marks == 0 { (1 << side) - 1 } else { marks })
    };
    candidates.iter().enumerate().map(read).collect()
}

fn read_cells(
    cells: &[schema::Cell],
    side: usize,
    fewest: usize,
    may_repeat: bool,
) -> Result<Vec<usize>, InputError> {
    let cells = fields::cells("cells", cells, side, side)?;
    if cells.len() < fewest {
        return Err(InputError::new(
            "cells",
            format!("has {} cells, but needs at least {fewest}", cells.len()),
        ));
    }
    match (1..cells.len()).find(|&index| !may_repeat && cells[..index].contains(&cells[index])) {
        Some(index) => Err(InputError::new(
            format!("cells[{index}]"),
            format!("{} is listed twice", cells[index]),
        )),
        None => {
            Ok(cells.iter().map(|cell| cell.row as usize * side + cell.column as usize).collect())
        }
    }
}

fn read_dot(dot: &schema::Dot, side: usize) -> Result<Dot, InputError> {
    let read = |field, cell: Option<schema::Cell>| {
        let cell = cell
            .ok_or_else(|| "is missing".to_owned())
            .and_then(|cell| fields::cell(cell, side, side));
        cell.map(|cell| cell.row as usize * side + cell.column as usize)
            .map_err(|cause| InputError::new(field, cause))
    };
    match [read("first", dot.first)?, read("second", dot.second)?] {
        [first, second] if first == second => {
            Err(InputError::new("second", "is the same cell as the first"))
        }
        cells => Ok(Dot { cells, is_black: dot.black }),
    }
}
