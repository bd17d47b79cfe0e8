//! Solves a file of many Sudoku in batches.
//!
//! While one batch is solved, a thread reads the next and this one prints the last. So the solver
//! seldom waits, and only a few batches are in memory, however long the file.

use std::io::Write;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio::sync::mpsc;
use tonic::Status;

use super::error::{CliError, Result};
use super::files::{Origin, SudokuReader};
use super::follow::{View, follow};
use super::output::Output;
use super::printer::Printer;
use super::progress::ProgressDisplay;
use super::solve::Session;
use super::terminal::{format_count, print_error, print_note};
use super::verdict::Verdict;
use crate::schema::solve_response::Event;
use crate::schema::{
    self, Answer, BatchSolveRequest, Options, Problem, SolutionBatch, SolveRequest, StopReason,
    Sudoku, Trace, problem,
};

/// Batches double from the first size to the last, so that the first answers come at once.
const FIRST_PUZZLES: usize = 64;
const MOST_PUZZLES: usize = 4_096;

/// Well under the limit of a request, and so that the solutions fit in a reply.
const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Batch {
    /// In the file's order. A puzzle that could not be read has its fault, and no problem.
    puzzles: Vec<Result<Origin>>,
    problems: Vec<Problem>,
    fraction_read: Option<f64>,
}

struct Run<'a> {
    session: &'a Session<'a>,
    printer: Printer,
    bar: ProgressDisplay,
    began: Instant,
    /// How many puzzles got each verdict.
    tally: [i64; 4],
    verdict: Verdict,
    /// The line on which the last answered puzzle ends.
    last_line: usize,
}

pub async fn run(sudokus: SudokuReader, session: &Session<'_>) -> Result<Verdict> {
    let search = session.search;
    if search.watch || search.job.is_some() || search.resume_token.is_some() {
        let cause = "has many puzzles, but --watch, --job and --resume-token are for one";
        return Err(CliError::about(sudokus.name(), cause));
    }
    let output = search.output.as_deref().map_or_else(|| Ok(Output::standard()), Output::file)?;
    let mut run = Run {
        session,
        printer: Printer::new(output, session.is_json, search.options().goal()).for_many_puzzles(),
        bar: ProgressDisplay::new(search.time_limit),
        began: Instant::now(),
        tally: [0; 4],
        verdict: Verdict::Success,
        last_line: 0,
    };
    let was_finished = session.interrupt.run_until_cancelled(run.work_through(sudokus)).await;
    let was_finished = was_finished.transpose()?.is_some();

    let Run { printer, bar, began, tally, verdict, last_line, .. } = run;
    drop(bar);
    printer.output.finish()?;
    if !session.is_json {
        let [solved, unsolvable, unknown, bad] = tally;
        print_note(format_args!(
            "{} in {:.1?}: {solved} solved, {unsolvable} unsolvable, {unknown} unknown, {bad} bad.",
            format_count(tally.iter().sum(), "puzzle"),
            began.elapsed()
        ));
    }
    if was_finished {
        return Ok(verdict);
    }
    print_note(format_args!(
        "Stopped on request. To resume, give the lines from {} on.",
        last_line + 1
    ));
    Ok(verdict.max(Verdict::Unknown))
}

impl Run<'_> {
    async fn work_through(&mut self, sudokus: SudokuReader) -> Result<()> {
        let (sender, mut batches) = mpsc::channel(1);
        // Not on the runtime, since reading may wait for standard input.
        std::thread::spawn(move || read_batches(sudokus, &sender));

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
            let reply = reply.map_err(|status| Origin::default().blame(status))?;
            self.print(batch, reply.into_inner().answers).await?;
        }
        solving.await.map_err(|error| CliError::about("a bug ended the run", error))
    }

    /// Makes the options of each call, which gets what is left of the whole file's time.
    fn options(&self) -> impl Fn() -> Options + use<> {
        let (options, began) = (self.session.search.options(), self.began);
        let time_limit = self.session.search.time_limit.filter(|limit| !limit.is_zero());
        // Zero would mean no limit.
        let left = move |limit: Duration| {
            schema::duration(limit.saturating_sub(began.elapsed()).max(Duration::from_nanos(1)))
        };
        move || Options { time_limit: time_limit.and_then(left), ..options.clone() }
    }

    async fn print(&mut self, batch: Batch, answers: Vec<Answer>) -> Result<()> {
        let mut answers = batch.problems.into_iter().zip(answers);
        // Out of the way for the whole batch, as redrawing it for each puzzle would be slow.
        self.bar.clear();
        for puzzle in batch.puzzles {
            let verdict = match puzzle {
                Ok(origin) => {
                    let missing = || CliError::new("the server left a puzzle unanswered");
                    let (problem, answer) = answers.next().ok_or_else(missing)?;
                    let verdict = self.print_answer(problem, answer, &origin).await?;
                    self.last_line = origin.lines.last().copied().unwrap_or_default();
                    verdict
                }
                Err(fault) => self.report(&fault)?,
            };
            self.tally[verdict as usize] += 1;
            self.verdict = self.verdict.max(verdict);
        }
        self.printer.output.flush()?;
        self.bar.show(batch.fraction_read, &format_count(self.tally.iter().sum(), "puzzle"));
        Ok(())
    }

    async fn print_answer(
        &mut self,
        problem: Problem,
        Answer { solutions, summary, error }: Answer,
        origin: &Origin,
    ) -> Result<Verdict> {
        let Some(summary) = summary else {
            let error = error.unwrap_or_default();
            return self.report(&origin.blame(Status::new(error.code.into(), error.message)));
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

    /// Streams the solutions of a puzzle for which the batch's reply had no room.
    async fn solve_alone(&mut self, problem: Problem) -> Result<Verdict> {
        let options = Options { trace: Trace::None.into(), ..self.options()() };
        let request = SolveRequest { problem: Some(problem), options: Some(options) };
        let responses = self.session.connection.solver().solve(request).await?.into_inner();
        let events = responses.map(|response| {
            Ok(response?.event.filter(|event| !matches!(event, Event::Started(_))))
        });
        let view = View::Bar(ProgressDisplay::new(None));
        let followed = follow(events, &mut self.printer, view, &Default::default()).await?;
        Ok(Verdict::of(&followed.summary))
    }

    fn report(&mut self, fault: &CliError) -> Result<Verdict> {
        // So that on a terminal it stands among the answers where it belongs.
        self.printer.output.flush()?;
        print_error(fault);
        Ok(Verdict::Failed)
    }
}

fn read_batches(mut sudokus: SudokuReader, batches: &mpsc::Sender<Batch>) {
    let mut size = FIRST_PUZZLES;
    loop {
        let (mut batch, mut bytes) = (Batch::default(), 0);
        while batch.puzzles.len() < size
            && bytes < MOST_BYTES
            && let Some(puzzle) = sudokus.next()
        {
            batch.puzzles.push(puzzle.map(|(grid, origin)| {
                bytes += grid.iter().map(String::len).sum::<usize>();
                batch.problems.push(Problem { kind: Some(problem::Kind::Sudoku(Sudoku { grid })) });
                origin
            }));
        }
        batch.fraction_read = sudokus.fraction_read();
        if batch.puzzles.is_empty() || batches.blocking_send(batch).is_err() {
            return;
        }
        size = MOST_PUZZLES.min(2 * size);
    }
}
