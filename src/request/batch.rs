//! The problems of a batch. Each is validated and built only when a worker reaches it.

use tonic::Status;

use super::planner::PlanRequest;
use super::{Planner, Purpose};
use crate::runtime::{BatchProblems, MemoryEstimate, Prepared, Setup};
use crate::schema::{Options, Problem};
use crate::search::SLICE_TICKS;

pub struct BatchRequest {
    pub planner: Planner,
    pub problems: Vec<Problem>,
    /// These have passed [`check_batch`](super::check_batch).
    pub options: Options,
}

impl BatchProblems for BatchRequest {
    fn estimate_memory(&self, index: usize) -> MemoryEstimate {
        self.planner.estimate_memory(&self.problems[index], &self.options)
    }

    fn prepare(&self, index: usize, setup: Setup) -> Result<Prepared, Status> {
        self.planner.prepare(PlanRequest {
            problem: &self.problems[index],
            options: &self.options,
            purpose: if setup == Setup::Skip { Purpose::Token } else { Purpose::Batch },
            tree_version: None,
            count_ticks: (setup == Setup::Full).then_some(SLICE_TICKS),
        })
    }
}
