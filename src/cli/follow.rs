//! Reads and shows the events of one search, until its summary arrives or the user stops it.

use std::io::Write;
use std::pin::pin;
use std::time::Duration;

use futures_util::{Stream, StreamExt};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::error::{CliError, Result};
use super::printer::Printer;
use super::progress::ProgressDisplay;
use super::terminal::print_note;
use super::watch::Animation;
use crate::schema::solve_response::Event;
use crate::schema::{Outcome, Progress, Solution, StopReason, Summary};

/// How long to keep reading after an interrupt, waiting for a resume token.
const TOKEN_WAIT: Duration = Duration::from_secs(2);

pub enum View {
    Bar(ProgressDisplay),
    Animation(Box<Animation>),
}

pub struct SearchResult {
    pub summary: Summary,
    pub last_solution: Option<Solution>,
    /// If this is set, the client built the summary, because a cancelled call does not get one.
    pub was_interrupted: bool,
}

pub async fn follow(
    events: impl Stream<Item = std::result::Result<Option<Event>, Status>>,
    printer: &mut Printer,
    mut view: View,
    interrupt: &CancellationToken,
) -> Result<SearchResult> {
    let mut events = pin!(events);
    let (mut latest, mut last_solution) = (Progress::default(), None);
    let mut deadline: Option<Instant> = None;
    while !view.was_quit() {
        let next = tokio::select! {
            biased;
            () = interrupt.cancelled(), if deadline.is_none() => {
                deadline = Some(Instant::now() + TOKEN_WAIT);
                continue;
            }
            () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() => break,
            next = events.next() => next,
            error = view.animate_while_idle(), if deadline.is_none() => return Err(error),
        };
        let next =
            next.ok_or_else(|| CliError::new("the server ended the search without a summary"));
        // Skip an event of a kind from a newer schema.
        let Some(event) = next?? else { continue };
        view.show(&event).await?;
        match &event {
            Event::Steps(_) if view.was_quit() => break,
            Event::Progress(progress) => latest.clone_from(progress),
            Event::Solutions(batch) => last_solution = batch.solutions.last().cloned(),
            Event::Summary(summary) => {
                let summary = summary.clone();
                drop(view);
                printer.print(event)?;
                return Ok(SearchResult { summary, last_solution, was_interrupted: false });
            }
            Event::Started(_) | Event::Steps(_) => {}
        }
        // A token covers the solutions sent before it. Stopping exactly at a token means that a
        // resumed search repeats none of them.
        let is_last = deadline.is_some() && matches!(event, Event::Progress(_));
        if printer.prints(&event) {
            let notes = printer.notes(&event);
            view.suspend(|| printer.print(event).and_then(|()| printer.output.flush()))?;
            view.print_notes(notes);
        }
        if is_last {
            break;
        }
    }
    if view.was_quit()
        && last_solution.as_ref().is_some_and(|last| last.index >= latest.solution_count)
    {
        // The token is older than a solution that was printed, so resuming would repeat that.
        latest.resume_token.clear();
    }
    let summary = interrupted_summary(latest, last_solution.as_ref());
    Ok(SearchResult { summary, last_solution, was_interrupted: true })
}

fn interrupted_summary(latest: Progress, last_solution: Option<&Solution>) -> Summary {
    let solution_count = latest.solution_count.max(last_solution.map_or(0, |last| last.index + 1));
    Summary {
        outcome: if solution_count > 0 { Outcome::Solved } else { Outcome::Unknown }.into(),
        stop_reason: StopReason::Cancelled.into(),
        solution_count,
        nodes: latest.nodes,
        elapsed: latest.elapsed,
        resume_token: latest.resume_token,
        ..Summary::default()
    }
}

impl View {
    async fn show(&mut self, event: &Event) -> Result<()> {
        match (self, event) {
            (Self::Animation(animation), _) => animation.show(event).await?,
            (Self::Bar(bar), Event::Progress(progress)) => bar.show_search(progress),
            (Self::Bar(_), _) => {}
        }
        Ok(())
    }

    /// Keeps drawing and handling keys while no event arrives. Returns only on an error.
    async fn animate_while_idle(&mut self) -> CliError {
        let Self::Animation(animation) = self else { return std::future::pending().await };
        loop {
            if let Err(error) = animation.next_frame().await {
                return error.into();
            }
        }
    }

    fn was_quit(&self) -> bool {
        matches!(self, Self::Animation(animation) if animation.was_quit())
    }

    /// An animation has no room for notes.
    fn print_notes(&self, notes: Vec<String>) {
        if let Self::Bar(bar) = self
            && !notes.is_empty()
        {
            bar.suspend(|| notes.into_iter().for_each(print_note));
        }
    }

    fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self {
            Self::Bar(bar) => bar.suspend(write),
            Self::Animation(_) => write(),
        }
    }
}
