//! Three classic exact covers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

/// Items are numbered with the primary ones first.
pub struct Cover {
    pub primary: usize,
    pub items: usize,
    pub subsets: Vec<Vec<usize>>,
}

impl Cover {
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

/// Two of each number, with as many places between them as the number says.
pub fn langford(n: usize) -> Cover {
    let pairs = |number: usize| {
        (0..2 * n - number - 1)
            .map(move |first| vec![number - 1, n + first, n + first + number + 1])
    };
    Cover { primary: 3 * n, items: 3 * n, subsets: (1..=n).flat_map(pairs).collect() }
}

pub fn queens(n: usize) -> Cover {
    let lines = |square: usize| {
        let (row, column) = (square / n, square % n);
        vec![row, n + column, 2 * n + row + column, 5 * n + row - column]
    };
    Cover { primary: 2 * n, items: 6 * n, subsets: (0..n * n).map(lines).collect() }
}

type Shape = BTreeSet<(i32, i32)>;

fn in_the_corner(cells: impl Iterator<Item = (i32, i32)> + Clone) -> Shape {
    let (top, left) = cells
        .clone()
        .fold((i32::MAX, i32::MAX), |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
    cells.map(|(row, column)| (row - top, column - left)).collect()
}

fn images(shape: &Shape) -> BTreeSet<Shape> {
    let image = |way: i32| {
        let flipped = shape
            .iter()
            .map(move |&(row, column)| (row * (1 - (way & 2)), column * (1 - way % 2 * 2)));
        in_the_corner(
            flipped.map(move |(row, column)| if way < 4 { (row, column) } else { (column, row) }),
        )
    };
    (0..8).map(image).collect()
}

/// The twelve pentominoes, grown a cell at a time, in a box of 6 by 10.
pub fn pentominoes() -> Cover {
    let mut pieces = BTreeSet::from([images(&Shape::from([(0, 0)]))]);
    for size in 2..=5 {
        let grown = pieces.iter().flatten().flat_map(|shape| {
            shape.iter().map(|&(row, column)| {
                in_the_corner(shape.iter().copied().chain([(row + 1, column)]))
            })
        });
        pieces = grown.filter(|shape| shape.len() == size).map(|shape| images(&shape)).collect();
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
    Cover { primary: 72, items: 72, subsets }
}
