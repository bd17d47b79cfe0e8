//! Validates an `Analyze` request. Each problem has a file here, and a line in [`analyze_spec`].

use tonic::Status;

use super::{BuildContext, Planner, ProblemSpec, fields};
use crate::input::{InputError, ReaderVersion};
use crate::runtime::{AnalysisTask, MemoryEstimate};
use crate::schema::{AnalyzeRequest, AnalyzeResponse, Options, Problem};

/// A problem that can be analysed.
trait AnalyzeSpec: ProblemSpec {
    /// The memory that the analysis and its reply need, beyond that of a search for one solution.
    fn analysis_bytes(&self) -> usize;

    /// Validates the request and builds its analysis. An error names a field of the request, so
    /// pass one about the problem through [`ProblemSpec::locate`].
    fn analysis(
        &self,
        request: &AnalyzeRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError>;
}

fn analyze_spec(problem: Option<&Problem>) -> Result<&dyn AnalyzeSpec, InputError> {
    match problem.and_then(|problem| problem.kind.as_ref()) {
        _ => {
            let kinds = "sudoku, n_queens, region_queens, constraints or crossword";
            Err(super::wrong_kind(problem, kinds))
        }
    }
}

impl Planner {
    pub fn estimate_analysis_memory(&self, request: &AnalyzeRequest) -> MemoryEstimate {
        let (Some(problem), Ok(spec)) = (&request.problem, analyze_spec(request.problem.as_ref()))
        else {
            return MemoryEstimate::default();
        };
        let search = self.estimate_memory(problem, &Options::default());
        MemoryEstimate { task: search.task + spec.analysis_bytes(), ..search }
    }

    /// This should run on a worker.
    pub fn build_analysis(
        &self,
        request: &AnalyzeRequest,
    ) -> Result<AnalysisTask<AnalyzeResponse>, Status> {
        let spec = analyze_spec(request.problem.as_ref())?;
        fields::limit("max_words", request.max_words.into())?;
        if request.slot.is_some() && spec.capabilities().name != "crossword" {
            return Err(InputError::new("slot", "is set, but only a crossword has slots").into());
        }
        let context = self.puzzle_context(spec.index_request(ReaderVersion::CURRENT))?;
        let task = spec.analysis(request, &context)?;
        if context.index.is_some_and(|handle| handle.index.is_none()) {
            // The time ran out before the dictionary's index was built, so nothing is known.
            return Ok(AnalysisTask::ready(AnalyzeResponse::default()));
        }
        Ok(task)
    }
}
