//! Lets the CDCL solver answer the questions of a tree search.

use super::solver::{Schedule, Solver};
use super::{Formula, Literal};
use crate::memory::{MemoryBudget, MemoryUse};
use crate::search::{Guidance, Guide, Oracle, OracleRun, OracleSettings, Problem, Rng, WithOracle};

/// The memory of a search that has not been given a budget.
const DEFAULT_BYTES: usize = 8 << 20;

/// A problem in which each branch makes one variable of a formula true.
pub trait Encodable: Problem {
    /// A formula whose solutions are those of the root. The problem may be at any node.
    fn encode(&self) -> Encoding;

    /// A number that identifies what a branch of the current node assigns. Resume tokens store it.
    fn branch_key(&self, choice_point: &Self::ChoicePoint, branch: u32) -> u32;

    /// Adds clause learning to the search.
    fn with_learning(
        self,
        settings: OracleSettings,
        guidance: Guidance,
        seed: u64,
    ) -> WithOracle<Self, LearningOracle> {
        WithOracle::new(self, LearningOracle::new(seed, Schedule::DEFAULT), settings, guidance)
    }

    /// For a search that wants any one solution, of a problem that suits clause learning.
    fn for_one_solution(self, seed: u64) -> WithOracle<Self, LearningOracle> {
        self.with_learning(OracleSettings::EAGER, Guidance::WitnessOnly, seed)
    }

    /// The same for a search that wants any two, and needs no token.
    fn for_uniqueness(self) -> WithOracle<Self, LearningOracle> {
        let guidance = Guidance::WitnessFirst { guide: Guide::default(), ticks: 1 << 34 };
        self.with_learning(OracleSettings::EAGER, guidance, 0)
    }
}

pub struct Encoding {
    pub formula: Formula,
    /// The branch key of each of the first variables, in ascending order.
    pub keys: Vec<u32>,
}

pub struct LearningOracle {
    memory: Option<MemoryBudget>,
    seed: u64,
    schedule: Schedule,
    /// Built for the first question, which an easy search never asks. It stays `None` if there is
    /// no memory for it, and then no question is answered.
    solver: Option<Box<Solver>>,
    /// Those of the encoding, once it has been made.
    keys: Option<Vec<u32>>,
    /// The keys that are true in the last solution, in ascending order.
    witness: Vec<u32>,
}

impl LearningOracle {
    pub(super) fn new(seed: u64, schedule: Schedule) -> Self {
        Self { memory: None, seed, schedule, solver: None, keys: None, witness: Vec::new() }
    }
}

/// Each task learns its own clauses.
impl Clone for LearningOracle {
    fn clone(&self) -> Self {
        let (memory, witness) = (self.memory.clone(), self.witness.clone());
        Self { memory, witness, ..Self::new(self.seed, self.schedule) }
    }
}

impl<P: Encodable> Oracle<P> for LearningOracle {
    type Choice = u32;

    #[inline(always)]
    fn choice(problem: &P, choice_point: &P::ChoicePoint, branch: u32) -> u32 {
        problem.branch_key(choice_point, branch)
    }

    fn set_memory(&mut self, memory: &MemoryBudget) {
        self.memory = Some(memory.clone());
    }

    fn ask(&mut self, problem: &P, path: Vec<u32>) {
        let keys = self.keys.get_or_insert_with(|| {
            let Encoding { formula, keys } = problem.encode();
            let budget = self.memory.get_or_insert_with(|| MemoryBudget::new(DEFAULT_BYTES));
            self.solver = (budget.reserve(MemoryUse::Search, 0).ok())
                .and_then(|memory| Solver::new(formula, Rng::new(self.seed), self.schedule, memory))
                .map(Box::new);
            keys
        });
        let literal =
            |key| Literal::positive(keys.binary_search(key).expect("every branch is encoded"));
        if let Some(solver) = &mut self.solver {
            solver.assume(path.iter().map(literal).collect());
        }
    }

    fn run(&mut self, ticks: u64) -> OracleRun {
        let (Some(solver), Some(keys)) = (&mut self.solver, &self.keys) else {
            return OracleRun { has_solution: None, ticks: 0 };
        };
        let has_solution = solver.search(ticks);
        if has_solution == Some(true) {
            let variables = keys.iter().enumerate();
            let chosen = variables.filter(|&(at, _)| solver.is_true(Literal::positive(at)));
            self.witness = chosen.map(|(_, &key)| key).collect();
        }
        OracleRun { has_solution, ticks: std::mem::take(&mut solver.ticks) }
    }

    fn witness_agrees(&self, key: &u32) -> bool {
        self.witness.binary_search(key).is_ok()
    }

    fn save_witness(&self) -> Vec<u32> {
        self.witness.clone()
    }

    fn restore_witness(&mut self, keys: &[u32]) {
        self.witness = keys.to_vec();
    }
}
