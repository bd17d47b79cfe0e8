//! Three classic exact cover problems.

use std::collections::BTreeSet;

use serde_json::{Value, json};

/// Items are numbered from 0, with the primary items first.
pub struct CoverInstance {
    pub primary: usize,
    pub items: usize,
    pub subsets: Vec<Vec<usize>>,
}

impl CoverInstance {
    pub fn to_problem(&self) -> Value {
        let names = |items: &mut dyn Iterator<Item = usize>| {
            items.map(|item| item.to_string()).collect::<Vec<_>>()
        };
        let subsets: Vec<_> = self
            .subsets
            .iter()
            .map(|items| json!({"items": names(&mut items.iter().copied())}))
            .collect();
        let (primary, secondary) =
            (names(&mut (0..self.primary)), names(&mut (self.primary..self.items)));
        json!({"exact_cover": {"primary": primary, "secondary": secondary, "subsets": subsets}})
    }
}

/// Langford pairs: arrange two copies of each number `k` in `1..=n` with `k` positions between
/// them.
pub fn langford(n: usize) -> CoverInstance {
    let pairs = |number: usize| {
        (0..2 * n - number - 1)
            .map(move |first| vec![number - 1, n + first, n + first + number + 1])
    };
    CoverInstance { primary: 3 * n, items: 3 * n, subsets: (1..=n).flat_map(pairs).collect() }
}

pub fn queens(n: usize) -> CoverInstance {
    let lines = |square: usize| {
        let (row, column) = (square / n, square % n);
        vec![row, n + column, 2 * n + row + column, 5 * n + row - column]
    };
    CoverInstance { primary: 2 * n, items: 6 * n, subsets: (0..n * n).map(lines).collect() }
}

type Polyomino = BTreeSet<(i32, i32)>;

fn normalised(cells: impl Iterator<Item = (i32, i32)> + Clone) -> Polyomino {
    let (top, left) = cells
        .clone()
        .fold((i32::MAX, i32::MAX), |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
    cells.map(|(row, column)| (row - top, column - left)).collect()
}

fn orientations(shape: &Polyomino) -> BTreeSet<Polyomino> {
    let image = |symmetry: i32| {
        let flipped = shape.iter().map(move |&(row, column)| {
            (row * (1 - (symmetry & 2)), column * (1 - symmetry % 2 * 2))
        });
        normalised(
            flipped
                .map(move |(row, column)| if symmetry < 4 { (row, column) } else { (column, row) }),
        )
    };
    (0..8).map(image).collect()
}

/// Tilings of a 6 by 10 rectangle with the twelve pentominoes, which are generated cell by cell.
pub fn pentominoes() -> CoverInstance {
    let mut pieces = BTreeSet::from([orientations(&Polyomino::from([(0, 0)]))]);
    for size in 2..=5 {
        let grown = pieces.iter().flatten().flat_map(|shape| {
            shape
                .iter()
                .map(|&(row, column)| normalised(shape.iter().copied().chain([(row + 1, column)])))
        });
        pieces =
            grown.filter(|shape| shape.len() == size).map(|shape| orientations(&shape)).collect();
    }
    let mut subsets = Vec::new();
    for (piece, shape) in pieces
        .iter()
        .enumerate()
        .flat_map(|(piece, shapes)| shapes.iter().map(move |shape| (piece, shape)))
    {
        for (top, left) in (0..60).map(|corner| (corner / 10, corner % 10)) {
            let item = |&(row, column)| {
                (top + row < 6 && left + column < 10)
                    .then(|| 12 + 10 * (top + row) as usize + (left + column) as usize)
            };
            subsets.extend(
                [Some(piece)].into_iter().chain(shape.iter().map(item)).collect::<Option<Vec<_>>>(),
            );
        }
    }
    CoverInstance { primary: 72, items: 72, subsets }
}
