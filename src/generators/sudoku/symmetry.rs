//! The symmetries of a square grid.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Symmetry {
    #[default]
    None,
    Rotate180,
    Rotate90,
    Mirror,
}

impl Symmetry {
    /// The cell that the symmetry takes `cell` to.
    pub fn image(self, cell: usize, side: usize) -> usize {
        let (row, column) = (cell / side, cell % side);
        match self {
            Self::None => cell,
            Self::Rotate180 => side * side - 1 - cell,
            Self::Rotate90 => column * side + (side - 1 - row),
            Self::Mirror => row * side + (side - 1 - column),
        }
    }

    /// The sets of cells that the symmetry takes to each other.
    pub fn orbits(self, side: usize) -> Vec<Vec<usize>> {
        let orbit = |first: usize| -> Vec<_> {
            let next = |&cell: &usize| Some(self.image(cell, side)).filter(|&image| image != first);
            std::iter::successors(Some(first), next).collect()
        };
        (0..side * side)
            .map(orbit)
            .filter(|orbit| orbit.iter().all(|&cell| cell >= orbit[0]))
            .collect()
    }
}
