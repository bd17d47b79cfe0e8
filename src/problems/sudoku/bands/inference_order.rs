//! Orders the cells that one propagation has filled, so that each follows from those before it.
//!
//! The kernel fills all cells at once and records no order. So the order is recovered only when
//! steps are sent, by applying the same rules one cell at a time.

type Values = [Option<u8>; 81];

/// Emits each cell that is filled in `after` and not in `before`. Each is a naked or a hidden single
/// on the board so far, with the help of locked candidates only if no cell is one without them.
pub fn replay(before: &Values, after: &Values, mut emit: impl FnMut(usize, u8)) {
    let mut pending: Vec<_> = (0..81)
        .filter(|&cell| before[cell].is_none())
        .filter_map(|c| Some((c, after[c]?)))
        .collect();
    if pending.is_empty() {
        return;
    }
    let mut places = Places([(1 << 81) - 1; 9]);
    (0..81).filter_map(|cell| Some((cell, before[cell]?))).for_each(|known| places.fill(known));
    while !pending.is_empty() {
        let single = pending.iter().position(|&inferred| places.is_single(inferred));
        if single.is_some() || !places.apply_locked_candidates() {
            let (cell, value) = pending.remove(single.unwrap_or(0));
            places.fill((cell, value));
            emit(cell, value);
        }
    }
}

/// For each value, the empty cells that can hold it, with one bit per cell.
struct Places([u128; 9]);

/// The row, the column and the box of a cell.
fn units(cell: usize) -> [u128; 3] {
    const COLUMN: u128 = ((1 << 81) - 1) / 0x1FF;
    const BOX: u128 = 0b111 * (1 | 1 << 9 | 1 << 18);
    [0x1FF << (cell / 9 * 9), COLUMN << (cell % 9), BOX << (cell / 27 * 27 + cell % 9 / 3 * 3)]
}

impl Places {
    fn fill(&mut self, (cell, value): (usize, u8)) {
        self.0.iter_mut().for_each(|places| *places &= !(1 << cell));
        units(cell).iter().for_each(|unit| self.0[usize::from(value)] &= !unit);
    }

    fn is_single(&self, (cell, value): (usize, u8)) -> bool {
        units(cell).iter().any(|unit| self.0[usize::from(value)] & unit == 1 << cell)
            || self.0.iter().filter(|&places| places >> cell & 1 == 1).count() == 1
    }

    /// Returns whether anything was eliminated.
    fn apply_locked_candidates(&mut self) -> bool {
        let before = self.0;
        // These 27 cells lie in every crossing of a box and a line.
        for [row, column, square] in (0..81).filter(|cell| cell / 9 % 3 == cell % 3).map(units) {
            for (base, cover) in [(square, row), (square, column), (row, square), (column, square)]
            {
                for places in &mut self.0 {
                    if *places & base != 0 && *places & base & !cover == 0 {
                        *places &= base | !cover;
                    }
                }
            }
        }
        self.0 != before
    }
}
