//! Finds the values of each variable that occur in some solution: global inverse consistency.
//!
//! Each value that is still undecided is put to a search, as an assumption. A solution supports all
//! of its values at once, and a variable that has one value left is fixed for the later searches.
//! Each search has a budget, which grows from round to round, so one hard value does not keep the
//! easy ones from being settled.

mod engine_search;
mod model_search;
pub mod puzzles;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::task::Poll;

pub use self::engine_search::EngineSearch;
pub use self::model_search::ModelSearch;
use super::Analysis;
use crate::search::{OracleRun, Rng};

/// The most values of all variables together, so that a reply can list them.
pub const MAX_VALUES: u64 = 250_000;

/// The budget of each search in the first round, and its factor for each further round.
const FIRST_BUDGET_TICKS: u64 = 2_000_000;
const BUDGET_GROWTH: u64 = 4;

const VARIABLE_TICKS: u64 = 20;

/// A variable's index and a value.
pub type Assumption = (usize, i64);

/// A pausable search for one solution under an assumption.
pub trait SupportSearch: Send + 'static {
    /// Works on removing the values that are evidently impossible, before the first question.
    fn prepare(&mut self, _ticks: u64) -> Poll<()> {
        Poll::Ready(())
    }

    /// The remaining values of each variable, in ascending order. An error is their number, if that
    /// exceeds [`MAX_VALUES`].
    fn domains(&self) -> Result<Vec<Vec<i64>>, u64>;

    /// Tells the search that every solution has this value.
    fn fix(&mut self, assumption: Assumption);

    /// Abandons the current question, and asks another. The search should vary its solution with
    /// `rng`, or prefer the values that are undecided in `options`.
    fn ask(&mut self, assumption: Option<Assumption>, options: &[Options], rng: Rng);

    fn run(&mut self, ticks: u64) -> OracleRun;

    /// The value of each variable in the solution that was just found.
    fn solution(&self) -> Vec<i64>;
}

/// What is known about one variable. A value in neither set is impossible.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub possible: BTreeSet<i64>,
    pub undecided: BTreeSet<i64>,
}

pub struct SupportAnalysis<S> {
    search: S,
    /// `None` while the search prepares.
    options: Option<Result<Vec<Options>, u64>>,
    rounds: Rounds,
}

struct Rounds {
    budget: u64,
    /// The last question of this round. It is `None` at first, for a solution without assumptions.
    question: Option<Assumption>,
    /// The ticks that it has left, or `None` if it has not been asked.
    ticks_left: Option<u64>,
    has_solution: bool,
    questions: u64,
}

impl<S: SupportSearch> SupportAnalysis<S> {
    pub fn new(search: S) -> Self {
        let rounds = Rounds {
            budget: FIRST_BUDGET_TICKS,
            question: None,
            ticks_left: None,
            has_solution: false,
            questions: 0,
        };
        Self { search, options: None, rounds }
    }

    fn initial_options(&self) -> Result<Vec<Options>, u64> {
        let undecided =
            |values| Options { undecided: BTreeSet::from_iter(values), ..Options::default() };
        Ok(self.search.domains()?.into_iter().map(undecided).collect())
    }
}

impl<S: SupportSearch> Analysis for SupportAnalysis<S> {
    /// An error is the number of values, if there are too many.
    type Report = Result<Vec<Options>, u64>;

    fn advance(&mut self, ticks: u64) -> Poll<()> {
        if self.options.is_none() {
            std::task::ready!(self.search.prepare(ticks));
            self.options = Some(self.initial_options());
        }
        let Some(Ok(options)) = &mut self.options else { return Poll::Ready(()) };
        let mut used = 0;
        while used < ticks {
            match self.rounds.step(&mut self.search, options, ticks - used) {
                Some(step_ticks) => used += step_ticks,
                None => return Poll::Ready(()),
            }
        }
        Poll::Pending
    }

    fn report(&mut self) -> Self::Report {
        self.options.take().unwrap_or_else(|| self.initial_options())
    }
}

impl Rounds {
    /// Works on the current question. Returns the ticks used, or `None` if nothing is undecided.
    fn step(
        &mut self,
        search: &mut impl SupportSearch,
        options: &mut [Options],
        ticks: u64,
    ) -> Option<u64> {
        let left = self.ticks_left.take().unwrap_or_else(|| {
            self.questions += 1;
            search.ask(self.question, options, Rng::new(0).stream(self.questions));
            self.budget
        });
        let run = search.run(ticks.min(left));
        match (run.has_solution, self.question) {
            (None, _) if run.ticks < left => {
                self.ticks_left = Some(left - run.ticks.max(1));
                return Some(run.ticks.max(1));
            }
            (None, _) => {}
            (Some(true), _) => self.record_solution(&search.solution(), options),
            (Some(false), None) => options.fill(Options::default()),
            (Some(false), Some((variable, value))) => {
                options[variable].undecided.remove(&value);
                match Vec::from_iter(options[variable].values().take(2))[..] {
                    [] => options.fill(Options::default()),
                    [only] => search.fix((variable, only)),
                    _ => {}
                }
            }
        }
        self.select_question(options)?;
        Some(run.ticks + VARIABLE_TICKS * options.len() as u64)
    }

    fn record_solution(&mut self, solution: &[i64], options: &mut [Options]) {
        self.has_solution = true;
        for (options, value) in options.iter_mut().zip(solution) {
            options.possible.extend(options.undecided.take(value));
        }
    }

    /// Moves to the next undecided value, or to the next round. `None` if there is none.
    fn select_question(&mut self, options: &[Options]) -> Option<()> {
        let first_from = |start: usize| {
            (start..options.len()).find_map(|at| Some((at, *options[at].undecided.first()?)))
        };
        self.question = match self.question {
            None => first_from(0),
            Some((variable, value)) => (options[variable].undecided.range(value + 1..).next())
                .map(|&next| (variable, next))
                .or_else(|| first_from(variable + 1)),
        };
        if self.question.is_none() {
            self.budget = self.budget.saturating_mul(BUDGET_GROWTH);
            // Until there is a solution, a proof that there is none would settle everything.
            self.question = Some(first_from(0)?).filter(|_| self.has_solution);
        }
        Some(())
    }
}

impl Options {
    /// The values that are not known to be impossible.
    fn values(&self) -> impl Iterator<Item = i64> {
        self.possible.iter().chain(&self.undecided).copied()
    }
}
