//! Problems on which a search without clause learning can take hours.

use fastrand::Rng;
use serde_json::{Value, json};

use super::Client;
use super::schema::solution::Kind;

/// It has no solution, because row 0 has three cells for the values 1 to 4.
pub fn pigeonhole_sudoku() -> Value {
    let rows = ["...............G", "1234............", "....1234........", "........1234...."];
    json!({"sudoku": {"grid": [format!("{:.<256}", rows.concat())]}})
}

/// A random full grid, as one line.
pub async fn full_sudoku(client: &Client, side: usize, seed: u64) -> Vec<u8> {
    let empty = json!({"sudoku": {"grid": [".".repeat(side * side)]}});
    let Kind::Sudoku(full) = client.solve(&empty, json!({"seed": seed})).await.kinds().remove(0)
    else {
        unreachable!()
    };
    full.grid.concat().into_bytes()
}

/// A 25x25 with 43% of a full grid as givens, which is about the hardest share.
pub async fn large_sudoku(client: &Client, seed: u64) -> Value {
    let mut cells = full_sudoku(client, 25, seed).await;
    Rng::with_seed(seed).choose_multiple(0..625, 356).into_iter().for_each(|at| cells[at] = b'.');
    json!({"sudoku": {"grid": [String::from_utf8(cells).unwrap()]}})
}

/// Regions that are grown at random around the queens of a solution.
pub fn planted_regions(side: usize, seed: u64) -> Value {
    let (mut random, mut rows) = (Rng::with_seed(seed), Vec::from_iter(0..side));
    while rows.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1) {
        random.shuffle(&mut rows);
    }
    let mut regions = vec![vec![None; side]; side];
    let mut grown = Vec::from_iter(rows.into_iter().zip(0..side));
    grown.iter().for_each(|&(row, column)| regions[row][column] = Some(column));
    while grown.len() < side * side {
        let (row, column) = grown[random.usize(..grown.len())];
        let (down, right) = [(0, 1), (1, 0), (0, -1), (-1, 0)][random.usize(..4)];
        let next = (row.wrapping_add_signed(down), column.wrapping_add_signed(right));
        if next.0 < side && next.1 < side && regions[next.0][next.1].is_none() {
            regions[next.0][next.1] = regions[row][column];
            grown.push(next);
        }
    }
    let text =
        |row: &Vec<Option<usize>>| Vec::from_iter(row.iter().flatten().map(usize::to_string));
    json!({"region_queens": {"regions": Vec::from_iter(regions.iter().map(|row| text(row).join(" ")))}})
}

pub fn queens_as_cover(n: usize) -> Value {
    let names = |prefixes: [&str; 2], count| {
        Vec::from_iter((0..count).flat_map(|index| prefixes.map(|name| format!("{name}{index}"))))
    };
    let subset = |(row, column): (usize, usize)| {
        let (up, down) = (row + column, n + row - column);
        json!({"items": [format!("r{row}"), format!("c{column}"), format!("u{up}"), format!("d{down}")]})
    };
    let subsets = Vec::from_iter((0..n * n).map(|cell| subset((cell / n, cell % n))));
    let (primary, secondary) = (names(["r", "c"], n), names(["u", "d"], 2 * n));
    json!({"exact_cover": {"primary": primary, "secondary": secondary, "subsets": subsets}})
}

/// Dominoes on a board of an even side, without two opposite corners.
pub fn mutilated_board(side: usize) -> Value {
    let cells = 1..side * side - 1;
    let across = cells.clone().filter(|cell| cell % side < side - 1).map(|cell| [cell, cell + 1]);
    let dominoes = across.chain(cells.clone().map(|cell| [cell, cell + side]));
    let subsets = (dominoes.filter(|domino| cells.contains(&domino[1])))
        .map(|domino| json!({"items": domino.map(|cell| cell.to_string())}));
    let primary = Vec::from_iter(cells.clone().map(|cell| cell.to_string()));
    json!({"exact_cover": {"primary": primary, "subsets": Vec::from_iter(subsets)}})
}
