//! The problems of a batch, which are read only as the workers come to them.

use tonic::Status;

use super::{Context, Planner, Purpose, question};
use crate::runtime::{Plan, Problems};
use crate::schema::{Goal, Options, Problem};
use crate::search::Tally;

pub struct Batch {
    pub planner: Planner,
    pub problems: Vec<Problem>,
    /// They have passed `check_batch`.
    pub options: Options,
}

impl Problems for Batch {
    fn plan(&self, number: usize, in_haste: bool) -> Result<Plan, Status> {
        let purpose = if in_haste { Purpose::Token } else { Purpose::Batch };
        self.planner.plan(&self.problems[number], &self.options, purpose)
    }

    fn count_outright(&self, number: usize, ticks: u64) -> Option<Tally> {
        let Options { goal, max_solutions: 0, node_limit: 0, shard: None, .. } = self.options
        else {
            return None;
        };
        let kind = self.problems[number].kind.as_ref().filter(|_| goal == Goal::Count as i32)?;
        let (question, Planner { simd, shelf }) = (question(kind), &self.planner);
        let loan = question.need().and_then(|need| shelf.get(need)?.as_ref().ok());
        question.count_outright(&Context { simd: *simd, loan, purpose: Purpose::Batch }, ticks)
    }
}
