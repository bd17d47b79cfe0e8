//! Region queens, made by growing the regions around a random solution.
//!
//! Random regions almost never have one solution. So each region starts as its queen's cell, with
//! all other cells blocked, and takes a neighbouring cell only if the technique solver can still
//! rule that cell out. The puzzle is therefore unique, and no harder than wanted, at every step.
//! Where no region can take a cell, the area around it is cleared and grown again. A puzzle that is
//! too easy is then made harder by hill climbing, which moves cells between regions.

use crate::analysis::region_queens::{Board, Regions, TechniqueSolver};
use crate::analysis::{Difficulty, Rating};
use crate::grid::Cell;
use crate::problems::Infeasibility;
use crate::search::Rng;
use crate::search::coroutine::{Coroutine, Meter};

/// Each region is named by a letter.
pub const MAX_SIDE: usize = 26;

/// The times that the regions are grown again before another solution is tried.
const MAX_REPAIRS: usize = 40;

/// The length of a hill climb, before another solution is tried.
const MOVES_PER_CELL: usize = 40;

/// An expert puzzle needs chains, but none with more than four forced queens.
const EXPERT_CEILING: Rating = Rating::from_tenths(59);

#[derive(Debug, PartialEq, Eq)]
pub struct GeneratedQueens {
    pub regions: Vec<String>,
    /// The queen's row in each column.
    pub rows: Vec<u32>,
    pub rating: Rating,
}

pub fn generator(
    side: usize,
    difficulty: Option<Difficulty>,
    mut rng: Rng,
) -> Coroutine<Result<GeneratedQueens, Infeasibility>> {
    Coroutine::new(move |meter| async move {
        check_feasible(side, difficulty)?;
        let ratings = difficulty.map_or(Rating::default()..=Rating::MAX, Difficulty::ratings);
        let (lowest, ceiling) = (*ratings.start(), EXPERT_CEILING.min(*ratings.end()));
        loop {
            let mut growth = Growth::new(side, &mut rng, &meter);
            // Growing with chains would leave too many cells that no region can take.
            if growth.cover_board(ceiling.min(*Difficulty::Hard.ratings().end())).await
                && let Some(rating) = growth.harden(lowest, ceiling).await
            {
                return Ok(growth.puzzle(rating));
            }
        }
    })
}

fn check_feasible(side: usize, difficulty: Option<Difficulty>) -> Result<(), Infeasibility> {
    let reason = match side {
        1 if difficulty.is_some_and(|level| level != Difficulty::Easy) => {
            "The only puzzle of side 1 is easy.".to_owned()
        }
        2 | 3 => format!("On a board of side {side}, two of the queens always touch."),
        // The complement of a Hall set is one too, and makes the same eliminations.
        4 | 5 if difficulty == Some(Difficulty::Hard) => {
            "A hard puzzle needs a subset of three units, and below side 6 a pair always does the same.".to_owned()
        }
        _ => return Ok(()),
    };
    Err(Infeasibility::new(reason, []))
}

struct Growth<'a> {
    regions: Regions,
    /// The queen of each region.
    queens: Vec<Cell>,
    rng: &'a mut Rng,
    meter: &'a Meter,
}

impl<'a> Growth<'a> {
    fn new(side: usize, rng: &'a mut Rng, meter: &'a Meter) -> Self {
        // About one permutation in seven has no touching queens.
        let mut columns: Vec<_> = (0..side).collect();
        rng.shuffle(&mut columns);
        while columns.windows(2).any(|pair| pair[0].abs_diff(pair[1]) == 1) {
            rng.shuffle(&mut columns);
        }
        let queens: Vec<_> = (0..side).map(|row| Cell::new(row, columns[row])).collect();
        let mut regions = Regions::empty(side);
        queens.iter().enumerate().for_each(|(region, &queen)| regions.set(queen, Some(region)));
        Self { regions, queens, rng, meter }
    }

    /// Returns false if it gives up.
    async fn cover_board(&mut self, ceiling: Rating) -> bool {
        for _ in 0..MAX_REPAIRS {
            self.grow(ceiling).await;
            let flaws = flaws(&self.regions, &self.queens);
            if flaws.is_empty() {
                return true;
            }
            self.clear_around(&flaws);
        }
        false
    }

    /// Keeps each random move that leaves the puzzle no easier, until its rating reaches `lowest`.
    async fn harden(&mut self, lowest: Rating, ceiling: Rating) -> Option<Rating> {
        let side = self.regions.side;
        let mut effort = self.solver(ceiling).rate(self.meter).await?;
        for _ in 0..MOVES_PER_CELL * side * side {
            if effort.rating >= lowest {
                return Some(effort.rating);
            }
            let cell = Cell::new(self.rng.below(side), self.rng.below(side));
            let old = self.regions.get(cell);
            let others = neighbours(cell, side).map(|near| self.regions.get(near));
            let others: Vec<_> = others.filter(|&region| region != old).collect();
            if others.is_empty() || self.queens.contains(&cell) {
                continue;
            }
            self.meter.spend(50 * (side * side) as u64).await;
            self.regions.set(cell, others[self.rng.below(others.len())]);
            if flaws(&self.attached_regions(|_| true), &self.queens).is_empty()
                && let Some(moved) = self.solver(ceiling).rate(self.meter).await
                && moved >= effort
            {
                effort = moved;
            } else {
                self.regions.set(cell, old);
            }
        }
        None
    }

    fn solver(&self, ceiling: Rating) -> TechniqueSolver<'_> {
        let board = Board::new(&self.regions);
        TechniqueSolver { board, solution: &self.queens, ceiling }
    }

    /// Adds cells to regions until no region can take another.
    async fn grow(&mut self, ceiling: Rating) {
        // For each cell, the regions that could not take it. Later cells only make that harder.
        let mut rejected = vec![0u32; self.regions.side.pow(2)];
        while let Some((cell, region)) = self.next_offer(&rejected) {
            self.meter.spend(20 * rejected.len() as u64).await;
            self.regions.set(cell, Some(region));
            if !self.solver(ceiling).rules_out(cell, self.meter).await {
                self.regions.set(cell, None);
                rejected[self.regions.index(cell)] |= 1 << region;
            }
        }
    }

    /// A random free cell and a region next to it. Regions of one cell come first.
    fn next_offer(&mut self, rejected: &[u32]) -> Option<(Cell, usize)> {
        let regions = &self.regions;
        let mut offers = Vec::new();
        for cell in regions.cells().filter(|&cell| regions.get(cell).is_none()) {
            let near = neighbours(cell, regions.side).filter_map(|near| regions.get(near));
            let untried = near.filter(|region| rejected[regions.index(cell)] >> region & 1 == 0);
            offers.extend(untried.map(|region| (cell, region)));
        }
        let is_single: Vec<_> = (0..regions.side).map(|region| regions.size(region) == 1).collect();
        // An easy puzzle needs somewhere to start, so the last single cell is not hurried.
        if is_single.iter().filter(|&&is_single| is_single).count() > 1
            && offers.iter().any(|&(_, region)| is_single[region])
        {
            offers.retain(|&(_, region)| is_single[region]);
        }
        (!offers.is_empty()).then(|| offers[self.rng.below(offers.len())])
    }

    /// Frees the cells near `centres`, and those that this cuts off from their queen.
    fn clear_around(&mut self, centres: &[Cell]) {
        let radius = 1 + self.rng.below(2) as u32;
        let is_near = |cell: Cell, centre: &Cell| {
            cell.row.abs_diff(centre.row).max(cell.column.abs_diff(centre.column)) <= radius
        };
        self.regions =
            self.attached_regions(|cell| !centres.iter().any(|centre| is_near(cell, centre)));
    }

    /// The part of each region that is connected to its queen by cells that are `usable`.
    fn attached_regions(&self, usable: impl Fn(Cell) -> bool) -> Regions {
        let mut kept = Regions::empty(self.regions.side);
        for (region, &queen) in self.queens.iter().enumerate() {
            let mut frontier = vec![queen];
            while let Some(cell) = frontier.pop() {
                kept.set(cell, Some(region));
                frontier.extend(neighbours(cell, kept.side).filter(|&near| {
                    self.regions.get(near) == Some(region)
                        && kept.get(near).is_none()
                        && usable(near)
                }));
            }
        }
        kept
    }

    /// Names the regions in reading order, because their numbers are their queens' rows.
    fn puzzle(&self, rating: Rating) -> GeneratedQueens {
        let (side, mut seen) = (self.regions.side, Vec::new());
        let mut regions = vec![String::new(); side];
        for cell in self.regions.cells() {
            let region = self.regions.get(cell);
            let number = seen.iter().position(|&other| other == region).unwrap_or_else(|| {
                seen.push(region);
                seen.len() - 1
            });
            regions[cell.row as usize].push(char::from(b'A' + number as u8));
        }
        let mut rows = vec![0; side];
        self.queens.iter().for_each(|queen| rows[queen.column as usize] = queen.row);
        GeneratedQueens { regions, rows, rating }
    }
}

/// The cells that are in no region, and the regions of one cell if there are several.
fn flaws(regions: &Regions, queens: &[Cell]) -> Vec<Cell> {
    let singles = (0..regions.side).filter(|&region| regions.size(region) == 1);
    let mut flaws: Vec<_> = singles.map(|region| queens[region]).collect();
    if flaws.len() == 1 {
        flaws.clear();
    }
    flaws.extend(regions.cells().filter(|&cell| regions.get(cell).is_none()));
    flaws
}

fn neighbours(Cell { row, column }: Cell, side: usize) -> impl Iterator<Item = Cell> {
    [
        (row.wrapping_sub(1), column),
        (row + 1, column),
        (row, column.wrapping_sub(1)),
        (row, column + 1),
    ]
    .into_iter()
    .filter(move |&(row, column)| row.max(column) < side as u32)
    .map(|(row, column)| Cell { row, column })
}
