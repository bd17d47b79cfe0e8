//! Runs a problem's command: as a streamed search, as a job, or in batches.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use tonic::Status;

use super::commands::ProblemCommand;
use super::connection::{Connection, needs_server};
use super::describe::describe_summary;
use super::error::{CliError, Result};
use super::flags::{ServerFlags, Speed};
use super::follow::{SearchResult, View, follow};
use super::output::{Output, extension, warn_unless_text};
use super::printer::Printer;
use super::problem_input::{ProblemInput, SingleProblem, SolutionFile};
use super::progress::ProgressDisplay;
use super::session::Session;
use super::terminal::print_note;
use super::verdict::Verdict;
use super::watch::{self, Animation};
use super::{batch, interrupt, jobs};
use crate::schema::{self, CreateJobRequest, Problem, SolveRequest, Trace, solution};

/// How often a search that is watched at full speed reports its path.
const SNAPSHOT_INTERVAL: Duration = Duration::from_millis(50);

pub async fn run(command: ProblemCommand, server: &ServerFlags, is_json: bool) -> Result<Verdict> {
    let search = command.search();
    if server.address.is_none() && search.job.is_some() {
        return Err(needs_server("a job"));
    }
    // Read before catching signals, so that Ctrl-C still ends a wait for standard input.
    let input = command.read()?;
    search.output.iter().for_each(|path| warn_about_extension(path, &input, is_json));
    let interrupt = interrupt::listen()?;
    let connection = interrupt.run_until_cancelled(Connection::open(server)).await;
    let Some(connection) = connection.transpose()? else { return Ok(Verdict::Unknown) };
    let session = Session { connection, command: &command, is_json, interrupt };
    match (input, &search.job) {
        (ProblemInput::Many(problems), _) => batch::run(problems, &session).await,
        (ProblemInput::Single(single), Some(id)) => session.start_job(*single, id).await,
        (ProblemInput::Single(single), None) => session.solve(*single).await,
    }
}

/// Warns if the name of `--output` suggests a format that the file will not have.
fn warn_about_extension(path: &Path, input: &ProblemInput, is_json: bool) {
    let solution_file = match input {
        ProblemInput::Single(single) => single.solution_file.as_ref(),
        ProblemInput::Many(_) => None,
    };
    match solution_file {
        Some(file) if extension(path).is_some_and(|extension| file.writes(&extension)) => {}
        Some(_) => warn_unless_text(path, false),
        None => warn_unless_text(path, is_json),
    }
}

impl Session<'_> {
    async fn start_job(&self, mut single: SingleProblem, id: &str) -> Result<Verdict> {
        let options = single.options(self.command.search());
        let create = async |problem| {
            let options = Some(options.clone());
            let request = CreateJobRequest { id: id.to_owned(), problem: Some(problem), options };
            self.connection.jobs().create_job(request).await
        };
        let Some(created) = self.submit(&single, create).await? else {
            return Ok(Verdict::Unknown);
        };
        let job = created.into_inner().job.unwrap_or_default();
        if self.command.search().watch {
            let watcher =
                jobs::JobFollower { from_solution: 0, is_json: self.is_json, animates: true };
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
        let search = self.command.search();
        let animates = search.watch && watch::check_terminal();
        let mut options = single.options(search);
        options.pictures |= !self.is_json && self.command.wants_pictures();
        match search.speed {
            Speed::StepsPerSecond(_) if animates => options.set_trace(Trace::Steps),
            Speed::Full if animates && options.progress_interval.is_none() => {
                options.progress_interval = schema::duration(SNAPSHOT_INTERVAL);
            }
            _ => {}
        }

        let solution_output = single.solution_file.take().zip(search.output.as_deref());
        let solution_output =
            solution_output.map(|(file, path)| SolutionOutput::open(file, path)).transpose()?;
        let output = match &search.output {
            Some(path) if solution_output.is_none() => Output::file(path)?,
            _ if animates => Output::deferred()?,
            _ => Output::standard(),
        };
        let mut printer = Printer::new(output, self.is_json, options.goal())
            .for_problem(single.kind.clone())
            .with_conventions(single.conventions.take());

        let open = async |problem| {
            let request = SolveRequest { problem: Some(problem), options: Some(options.clone()) };
            let mut responses = self.connection.solver().solve(request).await?.into_inner();
            // Only the first event proves that the request was valid and its dictionary was read.
            let first = responses.message().await?;
            Ok(stream::iter(first.map(Ok)).chain(responses))
        };
        let Some(responses) = self.submit(&single, open).await? else {
            return Ok(Verdict::Unknown);
        };
        let events = responses.map(|response| Ok(response?.event));
        let view = match animates {
            true => View::Animation(Box::new(Animation::open(search.speed, &self.interrupt)?)),
            false => View::Bar(ProgressDisplay::new(search.time_limit)),
        };
        let SearchResult { summary, last_solution, was_interrupted } =
            follow(events, &mut printer, view, &self.interrupt).await?;

        if was_interrupted {
            printer.print(schema::solve_response::Event::Summary(summary.clone()))?;
        }
        let closing_note = last_solution.as_ref().and_then(|last| printer.closing_note(last));
        if let Some(file) = solution_output {
            file.save(last_solution.and_then(|last| last.kind))?;
        }
        let is_conventional = printer.is_conventional();
        printer.output.finish()?;
        closing_note.into_iter().for_each(print_note);
        if is_conventional {
            return Ok(Verdict::Success);
        }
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

    /// Makes the call that starts a search. Returns `None` if the user interrupts it.
    async fn submit<T>(
        &self,
        single: &SingleProblem,
        call: impl AsyncFn(Problem) -> std::result::Result<T, Status>,
    ) -> Result<Option<T>> {
        let problem = single.problem()?;
        let call =
            async || self.interrupt.run_until_cancelled(call(problem.clone())).await.transpose();
        let result = match &single.large_word_list {
            Some(file) => file.with_upload(&self.connection, call).await?,
            None => call().await,
        };
        result
            .map_err(|status| self.command.locate_error(status, &single.file_name, &single.origin))
    }
}

/// The destination of `--output` for a problem that has a [`SolutionFile`].
struct SolutionOutput<'a> {
    file: Box<dyn SolutionFile>,
    path: &'a Path,
    output: Output,
}

impl<'a> SolutionOutput<'a> {
    fn open(file: Box<dyn SolutionFile>, path: &'a Path) -> Result<Self> {
        Ok(Self { file, path, output: Output::file(path)? })
    }

    fn save(mut self, solution: Option<solution::Kind>) -> Result<()> {
        let Some(solution) = solution else {
            let path = self.path.display();
            print_note(format_args!("There is no solution to save, so {path} was not written."));
            return Ok(());
        };
        let contents = self.file.render(&solution, extension(self.path).as_deref());
        let cannot_write =
            |cause| CliError::about(format_args!("cannot write {}", self.path.display()), cause);
        self.output.write_all(&contents.map_err(cannot_write)?)?;
        self.output.finish()
    }
}
