//! Validates an `Analyze` request. Each problem has a file here, and a line in [`analyze_spec`].

mod constraints;
mod crossword;
mod queens;
mod sudoku;

use prost::Message;
use tonic::Status;

use super::{BuildContext, Planner, ProblemSpec, fields};
use crate::analysis::supports::{self, MAX_VALUES, SupportAnalysis, SupportSearch};
use crate::grid::Cell;
use crate::input::{InputError, ReaderVersion};
use crate::runtime::{AnalysisTask, MemoryEstimate};
use crate::schema::{
    AnalyzeRequest, AnalyzeResponse, CellOptions, Options, Problem, problem::Kind,
};

/// The memory of one value, in the analysis and as a string of the reply.
const VALUE_BYTES: usize = 96;

const MAX_REPLY_BYTES: usize = 4 << 20;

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
        Some(Kind::Crossword(crossword)) => Ok(crossword),
        Some(Kind::Sudoku(sudoku)) => Ok(sudoku),
        Some(Kind::NQueens(queens)) => Ok(queens),
        Some(Kind::RegionQueens(queens)) => Ok(queens),
        Some(Kind::Constraints(model)) => Ok(model),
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

/// The task that finds each variable's possible values with `search`.
fn support_task(
    search: impl SupportSearch,
    to_cells: impl Fn(&[supports::Options]) -> Vec<CellOptions> + Send + 'static,
) -> AnalysisTask<AnalyzeResponse> {
    AnalysisTask::new(SupportAnalysis::new(search), move |report| {
        // The size of any other problem is limited before it is analysed.
        let too_large = |cause| InputError::new("problem.constraints.variables", cause);
        let options = report.map_err(|values| {
            too_large(format!(
                "have {values} values after propagation, but the limit is {MAX_VALUES}"
            ))
        })?;
        let complete = options.iter().all(|options| options.undecided.is_empty());
        let reply = AnalyzeResponse { cells: to_cells(&options), complete, ..Default::default() };
        match reply.encoded_len() {
            ..=MAX_REPLY_BYTES => Ok(reply),
            _ => {
                Err(too_large("have names and values that exceed a reply's 4 MiB".to_owned())
                    .into())
            }
        }
    })
}

impl CellOptions {
    fn new(cell: Option<Cell>, options: &supports::Options, text: impl Fn(i64) -> String) -> Self {
        Self {
            cell: cell.map(Into::into),
            label: String::new(),
            possible: options.possible.iter().copied().map(&text).collect(),
            undecided: options.undecided.iter().copied().map(&text).collect(),
        }
    }
}
