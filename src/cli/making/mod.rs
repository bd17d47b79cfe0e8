//! The commands `generate`, `explain` and `analyze`, which call `PuzzleService`.

pub mod analyze;
mod analyze_crossword;
pub mod explain;
pub mod generate;
mod puzzle_text;
mod sheet;
mod sudoku_text;

use std::io::Write;

use prost::Message;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use super::connection::Connection;
use super::error::{CliError, Result};
use super::flags::ServerFlags;
use super::json::JsonLines;
use super::output::Output;
use super::problem_input::{ProblemInput, SingleProblem};
use super::terminal::{escape_controls, print_error, print_note};
use super::verdict::Verdict;
use super::word_list::WordListFile;
use super::{interrupt, request_error};
use crate::formats::Origin;
use crate::schema::{Problem, problem};

/// What a command knows besides its own flags.
pub struct Invocation<'a> {
    pub server: &'a ServerFlags,
    pub is_json: bool,
    /// The subcommand's definition, to attribute the server's errors to its flags.
    pub definition: &'a clap::Command,
}

struct Client<'a> {
    invocation: &'a Invocation<'a>,
    connection: Connection,
    /// Cancelled when the user asks to stop.
    interrupt: CancellationToken,
}

/// A unary call about one problem, and how its reply is shown.
trait Query {
    type Reply: Message;
    const REPLY_TYPE: &str;

    async fn call(
        &self,
        connection: &Connection,
        problem: Problem,
    ) -> std::result::Result<Self::Reply, Status>;

    /// The lines of text output.
    fn format(&self, problem: &problem::Kind, reply: &Self::Reply) -> Vec<String>;

    fn verdict(&self, reply: &Self::Reply) -> Verdict;
}

impl<'a> Client<'a> {
    /// `None` if the user interrupts it. Read the input first, so that Ctrl-C still ends a wait for
    /// standard input.
    async fn open(invocation: &'a Invocation<'a>) -> Result<Option<Self>> {
        let interrupt = interrupt::listen()?;
        let connection = interrupt.run_until_cancelled(Connection::open(invocation.server)).await;
        Ok(connection.transpose()?.map(|connection| Self { invocation, connection, interrupt }))
    }

    /// Makes a call, with a large word list uploaded for it. `None` if the user interrupts it.
    async fn call<T>(
        &self,
        large_word_list: Option<&WordListFile>,
        call: impl AsyncFn() -> std::result::Result<T, Status>,
    ) -> Result<std::result::Result<Option<T>, Status>> {
        let call = async || self.interrupt.run_until_cancelled(call()).await.transpose();
        match large_word_list {
            Some(file) => file.with_upload(&self.connection, call).await,
            None => Ok(call().await),
        }
    }

    fn locate_error(&self, status: Status, file_name: &str, origin: &Origin) -> CliError {
        request_error::locate(status, self.invocation.definition, file_name, origin)
    }

    /// Asks about one problem, and prints the reply below the `heading` lines.
    async fn ask<Q: Query>(
        &self,
        query: &Q,
        single: &SingleProblem,
        heading: &[String],
    ) -> Result<Verdict> {
        let problem = single.problem()?;
        let call = async || query.call(&self.connection, problem.clone()).await;
        let reply = self.call(single.large_word_list.as_ref(), call).await?;
        let locate = |status| self.locate_error(status, &single.file_name, &single.origin);
        let Some(reply) = reply.map_err(locate)? else {
            print_note("Stopped on request.");
            return Ok(Verdict::Unknown);
        };
        let mut output = Output::standard();
        if self.invocation.is_json {
            JsonLines::new(Q::REPLY_TYPE).write(&reply, &mut output)?;
        } else {
            write_lines(heading, &mut output)?;
            write_lines(&query.format(&single.kind, &reply), &mut output)?;
        }
        output.finish()?;
        Ok(query.verdict(&reply))
    }
}

/// Runs `query` on each problem of the input. In a file of many, an error ends only its own puzzle.
async fn run_query(
    query: &impl Query,
    input: ProblemInput,
    invocation: &Invocation<'_>,
) -> Result<Verdict> {
    let Some(client) = Client::open(invocation).await? else { return Ok(Verdict::Unknown) };
    let mut many = match input {
        ProblemInput::Single(single) => return client.ask(query, &single, &[]).await,
        ProblemInput::Many(many) => many,
    };
    let (mut worst, mut number) = (Verdict::Success, 0);
    while !client.interrupt.is_cancelled()
        && let Some(puzzle) = many.reader.next_problem()
    {
        number += 1;
        let heading = [String::new(), format!("Puzzle {number}")];
        let ask = async {
            let (kind, origin) = puzzle?;
            let single = SingleProblem::from_file(kind, many.file_name.clone(), origin);
            client.ask(query, &single, &heading[usize::from(number == 1)..]).await
        };
        worst = worst.max(match ask.await {
            Err(error @ CliError::Message(_)) => {
                print_error(format_args!("puzzle {number}: {error}"));
                Verdict::Failed
            }
            verdict => verdict?,
        });
    }
    Ok(if client.interrupt.is_cancelled() { worst.max(Verdict::Unknown) } else { worst })
}

fn write_lines(lines: &[String], output: &mut impl Write) -> std::io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(output, "{}", escape_controls(line)))
}
