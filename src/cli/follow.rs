//! Follows the events of one search to its summary, or to the point where the user stops it.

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
use super::watch::Watch;
use crate::schema::solve_response::Event;
use crate::schema::{Outcome, Progress, Solution, StopReason, Summary};

/// How long an interrupted search is read on, in the hope of a token.
const LAST_WORD: Duration = Duration::from_secs(2);

pub enum View {
    Bar(ProgressDisplay),
    Watch(Box<Watch>),
}

/// What a search came to.
pub struct Followed {
    pub summary: Summary,
    pub last_solution: Option<Solution>,
    /// The summary is then the client's own, since a cancelled call gets none.
    pub was_interrupted: bool,
}

pub async fn follow(
    events: impl Stream<Item = std::result::Result<Option<Event>, Status>>,
    printer: &mut Printer,
    mut view: View,
    interrupt: &CancellationToken,
) -> Result<Followed> {
    let mut events = pin!(events);
    let (mut latest, mut last_solution) = (Progress::default(), None);
    let mut give_up: Option<Instant> = None;
    loop {
        let next = tokio::select! {
            biased;
            () = interrupt.cancelled(), if give_up.is_none() => {
                give_up = Some(Instant::now() + LAST_WORD);
                continue;
            }
            () = sleep_until(give_up.unwrap_or_else(Instant::now)), if give_up.is_some() => break,
            next = events.next() => next,
            fault = view.attend(), if give_up.is_none() => return Err(fault),
        };
        let next =
            next.ok_or_else(|| CliError::new("the server ended the search without a summary"));
        // An event of a later release is skipped.
        let Some(event) = next?? else { continue };
        view.show(&event).await?;
        match &event {
            Event::Progress(progress) => latest.clone_from(progress),
            Event::Solutions(batch) => last_solution = batch.solutions.last().cloned(),
            Event::Summary(summary) => {
                let summary = summary.clone();
                drop(view);
                printer.print(event)?;
                return Ok(Followed { summary, last_solution, was_interrupted: false });
            }
            Event::Started(_) | Event::Steps(_) => {}
        }
        // A token covers the solutions before it. Stopping right at one, resuming repeats none.
        let is_last = give_up.is_some() && matches!(event, Event::Progress(_));
        if printer.heeds(&event) {
            view.suspend(|| printer.print(event).and_then(|()| printer.output.flush()))?;
        }
        if is_last {
            break;
        }
    }
    let summary = cut_short(latest, last_solution.as_ref());
    Ok(Followed { summary, last_solution, was_interrupted: true })
}

fn cut_short(latest: Progress, last_solution: Option<&Solution>) -> Summary {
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
            (Self::Watch(watch), _) => watch.show(event).await?,
            (Self::Bar(bar), Event::Progress(progress)) => bar.show_search(progress),
            (Self::Bar(_), _) => {}
        }
        Ok(())
    }

    /// Answers the keys for as long as no event comes.
    async fn attend(&mut self) -> CliError {
        let Self::Watch(watch) = self else { return std::future::pending().await };
        loop {
            if let Err(error) = watch.next_frame().await {
                return error.into();
            }
        }
    }

    fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self {
            Self::Bar(bar) => bar.suspend(write),
            Self::Watch(_) => write(),
        }
    }
}
