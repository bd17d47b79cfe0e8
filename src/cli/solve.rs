//! Carries out a problem's command.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::commands::ProblemCommand;
use super::connection::{Connection, needs_server};
use super::describe::describe_summary;
use super::error::Result;
use super::files::CrosswordFile;
use super::flags::{SearchFlags, ServerFlags, Speed};
use super::follow::{Followed, View, follow};
use super::output::Output;
use super::printer::Printer;
use super::problem_input::{ProblemInput, SingleProblem};
use super::progress::ProgressDisplay;
use super::terminal::print_note;
use super::verdict::Verdict;
use super::watch::{self, Watch};
use super::{batch, interrupt, jobs};
use crate::schema::problem::Kind;
use crate::schema::{self, CreateJobRequest, Problem, SolveRequest, Trace, solution};

/// How often a search that is watched at full speed reports its path.
const GLIMPSE_INTERVAL: Duration = Duration::from_millis(50);

/// What the solving of one command's problems shares.
pub struct Session<'a> {
    pub connection: Connection,
    pub command: &'a ProblemCommand,
    pub search: &'a SearchFlags,
    pub is_json: bool,
    pub interrupt: CancellationToken,
}

pub async fn run(command: ProblemCommand, server: &ServerFlags, is_json: bool) -> Result<Verdict> {
    let search = command.search();
    if server.address.is_none() && search.job.is_some() {
        return Err(needs_server("a job"));
    }
    // Before signals are caught, so that Ctrl-C simply ends a wait for standard input.
    let task = command.read()?;
    let interrupt = interrupt::listen()?;
    let connection = interrupt.run_until_cancelled(Connection::open(server)).await;
    let Some(connection) = connection.transpose()? else { return Ok(Verdict::Unknown) };
    let session = Session { connection, command: &command, search, is_json, interrupt };
    match (task, &search.job) {
        (ProblemInput::Many(sudokus), _) => batch::run(*sudokus, &session).await,
        (ProblemInput::Single(single), Some(id)) => session.start_job(*single, id).await,
        (ProblemInput::Single(single), None) => session.solve(*single).await,
    }
}

impl Session<'_> {
    async fn start_job(&self, single: SingleProblem, id: &str) -> Result<Verdict> {
        let create = async |problem| {
            let options = Some(self.search.options());
            let request = CreateJobRequest { id: id.to_owned(), problem: Some(problem), options };
            self.connection.jobs().create_job(request).await
        };
        let Some(created) = self.submit(&single, create).await? else {
            return Ok(Verdict::Unknown);
        };
        let job = created.into_inner().job.unwrap_or_default();
        if self.search.watch {
            let watcher =
                jobs::JobWatcher { from_solution: 0, is_json: self.is_json, animates: true };
            return watcher.watch(&job.id, &self.connection, &self.interrupt).await;
        }
        jobs::print(std::slice::from_ref(&job), self.is_json)?;
        print_note(format_args!(
            "To follow it: backtrack job watch {}, with the same --server.",
            job.id
        ));
        Ok(Verdict::Success)
    }

    async fn solve(&self, mut single: SingleProblem) -> Result<Verdict> {
        let search = self.search;
        let animates = search.watch && watch::is_possible();
        let mut options = search.options();
        options.pictures |= !self.is_json && is_best_drawn(&single.kind);
        match search.speed {
            Speed::StepsASecond(_) if animates => options.set_trace(Trace::Steps),
            Speed::Full if animates && options.progress_interval.is_none() => {
                options.progress_interval = schema::duration(GLIMPSE_INTERVAL);
            }
            _ => {}
        }

        let fill_file = single.draft.take().zip(search.output.as_deref());
        let fill_file = fill_file.map(|(draft, path)| FillFile::open(draft, path)).transpose()?;
        let output = match &search.output {
            Some(path) if fill_file.is_none() => Output::file(path)?,
            _ if animates => Output::deferred()?,
            _ => Output::standard(),
        };
        let mut printer = Printer::new(output, self.is_json, options.goal());
        if let Kind::ExactCover(cover) = &single.kind {
            printer.subsets.clone_from(&cover.subsets);
        }

        let open = async |problem| {
            let request = SolveRequest { problem: Some(problem), options: Some(options.clone()) };
            let mut responses = self.connection.solver().solve(request).await?.into_inner();
            // Only the first event shows that the request was sound, and its dictionary read.
            let first = responses.message().await?;
            Ok(stream::iter(first.map(Ok)).chain(responses))
        };
        let Some(responses) = self.submit(&single, open).await? else {
            return Ok(Verdict::Unknown);
        };
        let events = responses.map(|response| Ok(response?.event));
        let view = match animates {
            true => View::Watch(Box::new(Watch::open(search.speed, &self.interrupt)?)),
            false => View::Bar(ProgressDisplay::new(search.time_limit)),
        };
        let Followed { summary, last_solution, was_interrupted } =
            follow(events, &mut printer, view, &self.interrupt).await?;

        if was_interrupted {
            printer.print(schema::solve_response::Event::Summary(summary.clone()))?;
        }
        if let Some(file) = fill_file {
            file.save(last_solution.and_then(|last| last.kind))?;
        }
        printer.output.finish()?;
        if !self.is_json || was_interrupted {
            print_note(describe_summary(&summary));
            let token = &summary.resume_token;
            if !token.is_empty() {
                print_note(format_args!(
                    "To resume, run the same command with --resume-token {token}"
                ));
            }
        }
        Ok(Verdict::of(&summary))
    }

    /// Makes the call that starts a search, or returns nothing if the user interrupts it.
    async fn submit<T>(
        &self,
        single: &SingleProblem,
        call: impl AsyncFn(Problem) -> std::result::Result<T, Status>,
    ) -> Result<Option<T>> {
        let problem = single.problem()?;
        let call =
            async || self.interrupt.run_until_cancelled(call(problem.clone())).await.transpose();
        let answer = match &single.large_word_list {
            Some(file) => file.lend(&self.connection, call).await?,
            None => call().await,
        };
        answer.map_err(|status| self.command.locate_error(status, &single.origin))
    }
}

/// The file that `--output` makes of a crossword.
struct FillFile<'a> {
    draft: CrosswordFile,
    path: &'a Path,
    output: Output,
}

impl<'a> FillFile<'a> {
    fn open(draft: CrosswordFile, path: &'a Path) -> Result<Self> {
        Ok(Self { draft, path, output: Output::file(path)? })
    }

    fn save(mut self, solution: Option<solution::Kind>) -> Result<()> {
        let Some(solution::Kind::Crossword(fill)) = solution else {
            print_note(format_args!(
                "There is no fill, so {} was not written.",
                self.path.display()
            ));
            return Ok(());
        };
        self.output.write_all(&self.draft.filled(&fill.grid, self.path)?)?;
        self.output.finish()
    }
}

/// Whether a person wants to see the board with each solution.
fn is_best_drawn(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::WordSearch(_)
            | Kind::NQueens(_)
            | Kind::RegionQueens(_)
            | Kind::Crossword(_)
            | Kind::Sudoku(_)
            | Kind::Maze(_)
    )
}
