//! Validates an `Explain` request. Each problem has a file here, and a line in [`explain_spec`].

mod messages;
mod region_queens;
mod sudoku;

use prost::Message;
use tonic::Status;

use super::{BuildContext, Planner, ProblemSpec};
use crate::input::InputError;
use crate::runtime::{AnalysisTask, MemoryEstimate};
use crate::schema::{ExplainRequest, ExplainResponse, Problem, problem};

/// A problem that can be explained.
trait ExplainSpec: ProblemSpec {
    /// The memory that the explanation and its reply need, beyond what the size of the request
    /// accounts for.
    fn explanation_bytes(&self) -> usize;

    /// Validates the request and builds its analysis. An error names a field of the request, so
    /// pass one about the problem through [`ProblemSpec::locate`].
    fn explanation(
        &self,
        request: &ExplainRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<ExplainResponse>, InputError>;
}

fn explain_spec(problem: Option<&Problem>) -> Result<&dyn ExplainSpec, InputError> {
    match problem.and_then(|problem| problem.kind.as_ref()) {
        Some(problem::Kind::Sudoku(message)) => Ok(message),
        Some(problem::Kind::RegionQueens(message)) => Ok(message),
        _ => Err(super::wrong_kind(problem, "sudoku or region_queens")),
    }
}

impl Planner {
    pub fn estimate_explanation_memory(&self, request: &ExplainRequest) -> MemoryEstimate {
        let task = explain_spec(request.problem.as_ref()).map_or(0, ExplainSpec::explanation_bytes);
        let extra_memory = |_| MemoryEstimate { task, ..MemoryEstimate::default() };
        self.estimate(request.encoded_len(), None, false, extra_memory)
    }

    /// This should run on a worker.
    pub fn build_explanation(
        &self,
        request: &ExplainRequest,
    ) -> Result<AnalysisTask<ExplainResponse>, Status> {
        let spec = explain_spec(request.problem.as_ref())?;
        Ok(spec.explanation(request, &self.puzzle_context(None)?)?)
    }
}
