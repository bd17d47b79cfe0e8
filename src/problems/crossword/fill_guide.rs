//! The [`Guide`] of a list of fills: the fill that `GOAL_FIRST` finds, and its loose squares.
//!
//! A square is loose if another letter there also makes words. The enumerator leaves those squares
//! until last, so the first fill is followed at once by all the combinations of their letters.

use std::sync::Arc;
use std::task::Poll;

use parking_lot::Mutex;

use super::guidance::SMALL_MODEL;
use super::{AttemptOutcome, CrosswordModel, Domains, FillAttempt, NeighbourhoodSearch};
use crate::search::{Guide, SLICE_TICKS};
use crate::words::Letter;

/// The search gets this many ticks times the cube of the number of open squares: 0.7 s for a
/// 15x15. A smaller grid gets far less, because its list may soon prove that there is no fill.
const TICKS_PER_CUBED_SIZE: u64 = 100;

/// Less than the time after which the engine reports a stall.
const MAX_TICKS: u64 = 800_000_000;

#[derive(Clone)]
pub struct FillGuide {
    /// For each square, twice its letter, plus one if it is loose. Empty if no fill was found.
    guide: Guide,
    /// All clones share one search, which is dropped once it has set the guide.
    search: Arc<Mutex<Option<FillAttempt>>>,
}

impl FillGuide {
    /// `None` if the grid is too small to need a guide.
    pub fn new(root: &Domains, guide: &Guide) -> Option<Self> {
        let size = Some(root.model.squares.len()).filter(|&size| size > SMALL_MODEL)?;
        let search = guide.values().is_none().then(|| {
            let tick_limit = MAX_TICKS.min(TICKS_PER_CUBED_SIZE * (size as u64).pow(3));
            FillAttempt::new(NeighbourhoodSearch::new(root.clone(), 0), tick_limit, 0)
        });
        Some(Self { guide: guide.clone(), search: Arc::new(Mutex::new(search)) })
    }

    pub fn is_searching(&self) -> bool {
        self.guide.values().is_none()
    }

    /// Searches for a fraction of a slice, and returns the ticks used.
    pub fn search(&self, model: &CrosswordModel) -> u64 {
        let mut search = self.search.lock();
        let Some(attempt) = search.as_mut() else { return 0 };
        let before = attempt.ticks();
        let (outcome, ticks) = (attempt.advance(&mut (SLICE_TICKS / 4)), attempt.ticks() - before);
        if let Poll::Ready(outcome) = outcome {
            self.guide.set(match outcome {
                AttemptOutcome::Filled(_, letters) => encode(model, &letters),
                AttemptOutcome::Exhausted | AttemptOutcome::OutOfTicks => Vec::new(),
            });
            *search = None;
        }
        ticks
    }

    pub fn letter(&self, square: usize) -> Option<Letter> {
        self.value(square).map(|value| value / 2)
    }

    pub fn is_loose(&self, square: usize) -> bool {
        self.value(square).is_some_and(|value| value % 2 == 1)
    }

    fn value(&self, square: usize) -> Option<u32> {
        self.guide.values()?.get(square).copied()
    }
}

/// `fill` has the letter of each square.
fn encode(model: &CrosswordModel, fill: &[Option<Letter>]) -> Vec<u32> {
    let value = |square: usize| {
        let letter = fill[square].expect("the grid is filled");
        2 * letter + u32::from(is_loose(model, fill, square))
    };
    (0..model.squares.len()).map(value).collect()
}

fn is_loose(model: &CrosswordModel, fill: &[Option<Letter>], square: usize) -> bool {
    let fitting_letters = |slot: usize| -> Vec<Letter> {
        let (slot, table) = (&model.slots[slot], model.table(&model.slots[slot]));
        let own = slot.position_of(square);
        let others: Vec<_> = slot.known_letters(fill).filter(|&(at, _)| at != own).collect();
        table.matches(&others).map(|word| table.letters(word)[own]).collect()
    };
    let slots: Vec<_> =
        model.squares[square].slots.into_iter().flatten().map(fitting_letters).collect();
    let fits_all = |letter: &Letter| slots.iter().all(|letters| letters.contains(letter));
    slots[0].iter().any(|letter| Some(*letter) != fill[square] && fits_all(letter))
}
