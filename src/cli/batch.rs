//! Solves a file of many puzzles in batches.
//!
//! Reading, solving and printing form a pipeline: while one batch is solved, the next is read and
//! the previous one is printed. The solver rarely waits, and only a few batches are in memory,
//! however long the file is.

use std::io::Write;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::mpsc;

use super::error::{CliError, Result};
use super::follow::{View, follow};
use super::output::Output;
use super::printer::Printer;
use super::problem_input::{ManyProblems, ProblemReader};
use super::progress::ProgressDisplay;
use super::session::Session;
use super::terminal::{format_count, print_error, print_note};
use super::verdict::Verdict;
use crate::formats::Origin;
use crate::schema::solve_response::Event;
use crate::schema::{
    self, Answer, BatchSolveRequest, Options, Problem, SolutionBatch, SolveRequest, StopReason,
    Trace,
};

/// Batches start small and double in size, so that the first answers appear immediately.
const FIRST_BATCH_PUZZLES: usize = 64;
const MAX_BATCH_PUZZLES: usize = 4_096;

/// This is well under the request size limit, so that the solutions also fit in one reply.
const MAX_BATCH_BYTES: usize = 1 << 20;

#[derive(Default)]
struct PuzzleBatch {
    /// In file order. A puzzle that could not be read has an error here, and no entry in `problems`.
    puzzles: Vec<Result<Origin>>,
    problems: Vec<Problem>,
    fraction_read: Option<f64>,
}

struct BatchRun<'a> {
    session: &'a Session<'a>,
    file_name: &'a str,
    printer: Printer,
    bar: ProgressDisplay,
    start_time: Instant,
    /// How many puzzles got each verdict.
    verdict_counts: [i64; 4],
    verdict: Verdict,
    /// The line on which the last answered puzzle ends.
    last_line: usize,
}

pub async fn run(problems: ManyProblems, session: &Session<'_>) -> Result<Verdict> {
    let ManyProblems { file_name, reader, large_word_list } = problems;
    let search = session.command.search();
    if search.watch || search.job.is_some() || search.resume_token.is_some() {
        let cause = "has many puzzles, but --watch, --job and --resume-token need a single puzzle";
        return Err(CliError::about(file_name, cause));
    }
    let output = search.output.as_deref().map_or_else(|| Ok(Output::standard()), Output::file)?;
    let mut run = BatchRun {
        session,
        file_name: &file_name,
        printer: Printer::new(output, session.is_json, session.command.goal()).for_many_puzzles(),
        bar: ProgressDisplay::new(search.time_limit),
        start_time: Instant::now(),
        verdict_counts: [0; 4],
        verdict: Verdict::Success,
        last_line: 0,
    };
    if let Some(file) = &large_word_list {
        file.upload_temporarily(&session.connection).await?;
    }
    let was_finished = session.interrupt.run_until_cancelled(run.solve_all(reader)).await;
    if let Some(file) = &large_word_list {
        file.delete(&session.connection).await?;
    }
    let was_finished = was_finished.transpose()?.is_some();

    let BatchRun { printer, bar, start_time, verdict_counts, verdict, last_line, .. } = run;
    drop(bar);
    printer.output.finish()?;
    if !session.is_json {
        let [solved, unsolvable, unknown, bad] = verdict_counts;
        print_note(format_args!(
            "{} in {:.1?}: {solved} solved, {unsolvable} unsolvable, {unknown} unknown, {bad} bad.",
            format_count(verdict_counts.iter().sum(), "puzzle"),
            start_time.elapsed()
        ));
    }
    if was_finished {
        return Ok(verdict);
    }
    print_note(format_args!(
        "Stopped on request. To resume, run it on the input from line {} onwards.",
        last_line + 1
    ));
    Ok(verdict.max(Verdict::Unknown))
}

impl BatchRun<'_> {
    async fn solve_all(&mut self, reader: Box<dyn ProblemReader>) -> Result<()> {
        let (sender, mut batches) = mpsc::channel(1);
        // Reading has its own thread, because it may block on standard input.
        std::thread::spawn(move || read_batches(reader, &sender));

        let (sender, mut answered) = mpsc::channel(1);
        let (mut solver, options) = (self.session.connection.solver(), self.options());
        let solving = tokio::spawn(async move {
            while let Some(batch) = batches.recv().await {
                let problems = batch.problems.clone();
                let request = BatchSolveRequest { problems, options: Some(options()) };
                let reply = solver.batch_solve(request).await;
                if sender.send((batch, reply)).await.is_err() {
                    break;
                }
            }
        });

        while let Some((batch, reply)) = answered.recv().await {
            let reply = reply.map_err(|status| {
                self.session.command.locate_error(status, "", &Origin::default())
            })?;
            self.print(batch, reply.into_inner().answers).await?;
        }
        solving.await.map_err(|error| CliError::about("internal error", error))
    }

    /// Returns a function that builds each call's options. The time limit is for the whole file,
    /// so a call gets only the time that remains.
    fn options(&self) -> impl Fn() -> Options + use<> {
        let (options, start_time) = (self.session.command.search().options(), self.start_time);
        let time_limit = self.session.command.search().time_limit.filter(|limit| !limit.is_zero());
        // Zero would mean no limit.
        let remaining = move |limit: Duration| {
            schema::duration(
                limit.saturating_sub(start_time.elapsed()).max(Duration::from_nanos(1)),
            )
        };
        move || Options { time_limit: time_limit.and_then(remaining), ..options.clone() }
    }

    async fn print(&mut self, batch: PuzzleBatch, answers: Vec<Answer>) -> Result<()> {
        let mut answers = batch.problems.into_iter().zip(answers);
        // Hide the bar for the whole batch, since redrawing it after each puzzle would be slow.
        self.bar.clear();
        for puzzle in batch.puzzles {
            let verdict = match puzzle {
                Ok(origin) => {
                    let missing = || CliError::new("the server left a puzzle unanswered");
                    let (problem, answer) = answers.next().ok_or_else(missing)?;
                    let verdict = self.print_answer(problem, answer, &origin).await?;
                    self.last_line = origin.last_line();
                    verdict
                }
                Err(error) => self.report_error(&error)?,
            };
            self.verdict_counts[verdict as usize] += 1;
            self.verdict = self.verdict.max(verdict);
        }
        self.printer.output.flush()?;
        self.bar
            .show(batch.fraction_read, &format_count(self.verdict_counts.iter().sum(), "puzzle"));
        Ok(())
    }

    async fn print_answer(
        &mut self,
        problem: Problem,
        Answer { solutions, summary, error }: Answer,
        origin: &Origin,
    ) -> Result<Verdict> {
        let Some(summary) = summary else {
            let status = error.unwrap_or_default().into();
            return self.report_error(&self.session.command.locate_error(
                status,
                self.file_name,
                origin,
            ));
        };
        if summary.stop_reason() == StopReason::SizeLimit {
            return self.solve_alone(problem).await;
        }
        if !solutions.is_empty() {
            self.printer.print(Event::Solutions(SolutionBatch { solutions }))?;
        }
        let verdict = Verdict::of(&summary);
        self.printer.print(Event::Summary(summary))?;
        Ok(verdict)
    }

    /// Streams the solutions of a puzzle that did not fit in the batch's reply.
    async fn solve_alone(&mut self, problem: Problem) -> Result<Verdict> {
        let options = Options { trace: Trace::None.into(), ..self.options()() };
        let request = SolveRequest { problem: Some(problem), options: Some(options) };
        let responses = self.session.connection.solver().solve(request).await?.into_inner();
        let events = responses.map(|response| {
            Ok(response?.event.filter(|event| !matches!(event, Event::Started(_))))
        });
        let view = View::Bar(ProgressDisplay::new(None));
        let result = follow(events, &mut self.printer, view, &Default::default()).await?;
        Ok(Verdict::of(&result.summary))
    }

    fn report_error(&mut self, error: &CliError) -> Result<Verdict> {
        // Flush first, so that a terminal shows the error in order among the answers.
        self.printer.output.flush()?;
        print_error(error);
        Ok(Verdict::Failed)
    }
}

fn read_batches(mut reader: Box<dyn ProblemReader>, batches: &mpsc::Sender<PuzzleBatch>) {
    let mut size = FIRST_BATCH_PUZZLES;
    loop {
        let (mut batch, mut bytes) = (PuzzleBatch::default(), 0);
        while batch.puzzles.len() < size
            && bytes < MAX_BATCH_BYTES
            && let Some(puzzle) = reader.next_problem()
        {
            batch.puzzles.push(puzzle.map(|(kind, origin)| {
                bytes += kind.encoded_len();
                batch.problems.push(Problem { kind: Some(kind) });
                origin
            }));
        }
        batch.fraction_read = reader.fraction_read();
        if batch.puzzles.is_empty() || batches.blocking_send(batch).is_err() {
            return;
        }
        size = MAX_BATCH_PUZZLES.min(2 * size);
    }
}
