//! Tries every placement of the words by backtracking, and every filler for each.
//!
//! Unwanted words are looked for only once all the words are placed. Pruning earlier would be
//! unsound, since an occurrence stops counting if a later word covers it.

use super::Status;
use super::board::Board;
use super::filler::Filler;
use super::model::Placement;
use crate::problems::Infeasibility;
use crate::search::Rng;

const STEP_TICKS: u64 = 25;

pub struct ExhaustiveSearch {
    pub board: Board,
    order: Vec<usize>,
    /// The untried placements of each word in `order`, up to the current one.
    choice_points: Vec<Box<dyn Iterator<Item = Placement> + Send>>,
    /// Set while every word is placed.
    filler: Option<Filler>,
    has_placed_all: bool,
    rng: Rng,
}

impl ExhaustiveSearch {
    pub fn new(board: Board, rng: Rng) -> Self {
        let (order, choice_points) = (board.model.longest_first(), Vec::new());
        let mut search =
            Self { board, order, choice_points, filler: None, has_placed_all: false, rng };
        search.descend();
        search
    }

    pub fn step(&mut self) -> Status {
        if let Some(filler) = &mut self.filler {
            match filler.step(&mut self.board) {
                Status::Exhausted => self.filler = None,
                status => return status,
            }
        }
        self.board.ticks += STEP_TICKS;
        let Some(depth) = self.choice_points.len().checked_sub(1) else { return Status::Exhausted };
        let word = self.order[depth];
        self.board.remove(word);
        match self.choice_points[depth].next() {
            Some(placement) if self.board.fits(word, placement) => {
                self.board.place(word, placement);
                self.descend();
            }
            Some(_) => {}
            None => drop(self.choice_points.pop()),
        }
        Status::Searching
    }

    /// Starts on the next word, or on the filler after the last.
    fn descend(&mut self) {
        let model = &self.board.model;
        if let Some(&word) = self.order.get(self.choice_points.len()) {
            self.choice_points.push(Box::new(model.placements(model.words[word].letters.len())));
        } else {
            self.has_placed_all = true;
            self.filler = Some(Filler::new(&mut self.board, self.rng));
        }
    }

    /// The reason why the search was exhausted.
    pub fn proof(&self) -> Infeasibility {
        let explanation = match self.has_placed_all {
            false => "The words do not fit in the grid together, in the allowed directions.",
            true => "The words fit, but every grid also spells a forbidden word, or a word twice.",
        };
        Infeasibility::new(explanation, [])
    }
}
