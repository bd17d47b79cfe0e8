//! The `generate` command: streams the puzzles of a recipe to their destinations.

mod destination;
mod recipes;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use tonic::Streaming;

use self::destination::Destinations;
pub use self::recipes::GenerateCommand;
use super::{Client, Invocation};
use crate::cli::describe::describe_generation;
use crate::cli::error::{CliError, Result};
use crate::cli::progress::ProgressDisplay;
use crate::cli::terminal::{format_count, print_note};
use crate::cli::verdict::Verdict;
use crate::formats::Origin;
use crate::schema::generate_response::Event;
use crate::schema::{self, GenerateRequest, GenerateResponse, Outcome, StopReason, Summary};

/// The server's default time limit would cut a large run short, so each puzzle adds to it.
const BASE_TIME: Duration = Duration::from_secs(30);
const TIME_PER_PUZZLE: Duration = Duration::from_secs(5);

/// How often the output is flushed and the progress bar is drawn.
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

/// A random seed is below this, so that it is easy to type again.
const RANDOM_SEEDS: u64 = 1_000_000_000;

/// The flags that every recipe takes.
#[derive(Debug, Args)]
#[command(next_help_heading = "Puzzles")]
pub struct RunFlags {
    /// How many puzzles to make
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(i32).range(1..))]
    count: i32,

    /// The same seed gives the same puzzles [default: random]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,

    /// Stop after this long [default: 30s, and 5s more for each further puzzle]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    time_limit: Option<Duration>,

    /// Write the puzzles to this file; a name that ends in .svg gives a printable sheet
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,

    /// Write the answers to this file [default: for --output NAME.svg, NAME-answers.svg]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    answers: Option<PathBuf>,
}

pub async fn run(command: &GenerateCommand, invocation: &Invocation<'_>) -> Result<Verdict> {
    let (input, flags) = command.read()?;
    let mut destinations = Destinations::open(flags, &input.recipe, invocation.is_json)?;
    let Some(client) = Client::open(invocation).await? else { return Ok(Verdict::Unknown) };

    let seed = flags.seed.unwrap_or_else(random_seed);
    let time_limit =
        flags.time_limit.unwrap_or(BASE_TIME + TIME_PER_PUZZLE * (flags.count as u32 - 1));
    let request = GenerateRequest {
        recipe: Some(input.recipe),
        seed,
        count: flags.count,
        time_limit: schema::duration(time_limit),
    };
    let call = async || client.connection.puzzles().generate(request.clone()).await;
    let events = client.call(input.large_word_list.as_ref(), call).await?;
    let events = events.map_err(|status| client.locate_error(status, "", &Origin::default()))?;
    let Some(events) = events else { return Ok(Verdict::Unknown) };

    let summary = follow(events.into_inner(), flags, &mut destinations, &client).await?;
    let answers_note = destinations.finish(&summary)?;
    if !invocation.is_json || flags.seed.is_none() {
        print_note(describe_generation(&summary, seed));
    }
    answers_note.into_iter().for_each(print_note);
    Ok(match summary.outcome() {
        Outcome::Solved if summary.solution_count < flags.count.into() => Verdict::Unknown,
        _ => Verdict::of(&summary),
    })
}

fn random_seed() -> i64 {
    (uuid::Uuid::new_v4().as_u64_pair().1 % RANDOM_SEEDS) as i64
}

/// Writes the puzzles until the summary arrives or the user stops the call.
async fn follow(
    mut events: Streaming<GenerateResponse>,
    flags: &RunFlags,
    destinations: &mut Destinations,
    client: &Client<'_>,
) -> Result<Summary> {
    let (began, mut made) = (Instant::now(), 0);
    let mut bar = ProgressDisplay::new(flags.time_limit);
    let mut refresh = tokio::time::interval(REFRESH_INTERVAL);
    loop {
        let response = tokio::select! {
            biased;
            () = client.interrupt.cancelled() => return Ok(interrupted_summary(made, began)),
            _ = refresh.tick() => {
                destinations.flush()?;
                let fraction = (flags.count > 1).then(|| made as f64 / f64::from(flags.count));
                bar.show(fraction, &format_count(made, "puzzle"));
                continue;
            }
            response = events.message() => response?,
        };
        let missing = || CliError::new("the server ended the call without a summary");
        match response.ok_or_else(missing)?.event {
            Some(Event::Puzzle(puzzle)) => {
                if destinations.is_terminal() {
                    bar.clear();
                }
                destinations.write(puzzle)?;
                made += 1;
            }
            Some(Event::Summary(summary)) => return Ok(summary),
            // An event of a kind from a newer schema.
            None => {}
        }
    }
}

/// A cancelled call gets no summary from the server.
fn interrupted_summary(made: i64, began: Instant) -> Summary {
    Summary {
        outcome: if made > 0 { Outcome::Solved } else { Outcome::Unknown }.into(),
        stop_reason: StopReason::Cancelled.into(),
        solution_count: made,
        elapsed: schema::duration(began.elapsed()),
        ..Summary::default()
    }
}
