//! Writes messages as lines of proto JSON.

use std::io::{self, Write};

use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor};

use super::commands::solution_json;
use super::terminal::is_terminal_control;
use crate::schema::solve_response::Event;
use crate::schema::{self, Solution, Summary};

/// Writes the messages of one type.
pub struct JsonLines(MessageDescriptor);

impl JsonLines {
    pub fn new(type_name: &str) -> Self {
        Self(schema::descriptor(type_name))
    }

    pub fn write(&self, message: &impl Message, output: &mut impl Write) -> io::Result<()> {
        let message = DynamicMessage::decode(self.0.clone(), message.encode_to_vec().as_slice())?;
        let line = serde_json::to_string(&message)?;
        // JSON escapes only the characters below U+0020, but terminals interpret others too.
        for piece in line.split_inclusive(is_terminal_control) {
            match piece.char_indices().next_back().filter(|&(_, last)| is_terminal_control(last)) {
                Some((end, last)) => write!(output, "{}\\u{:04x}", &piece[..end], u32::from(last))?,
                None => output.write_all(piece.as_bytes())?,
            }
        }
        output.write_all(b"\n")
    }
}

/// The fast path for the two events of a solved puzzle. In a file of many puzzles, reflection would
/// take longer than solving them. Returns `false`, and writes nothing, for any other event.
pub fn try_write_directly(event: &Event, output: &mut impl Write) -> io::Result<bool> {
    match event {
        Event::Solutions(batch) => {
            let [Solution { index: 0, picture, kind: Some(kind) }] = &batch.solutions[..] else {
                return Ok(false);
            };
            let Some(member) = picture.is_empty().then(|| solution_json(kind)).flatten() else {
                return Ok(false);
            };
            writeln!(output, r#"{{"solutions":{{"solutions":[{{{member}}}]}}}}"#)?;
            Ok(true)
        }
        Event::Summary(summary) => try_write_summary(summary, output),
        _ => Ok(false),
    }
}

fn try_write_summary(summary: &Summary, output: &mut impl Write) -> io::Result<bool> {
    let &Summary { solution_count: solution_count @ 1.., nodes, elapsed: Some(elapsed), .. } =
        summary
    else {
        return Ok(false);
    };
    let (outcome, reason) = (summary.outcome(), summary.stop_reason());
    let basic = Summary {
        outcome: outcome.into(),
        stop_reason: reason.into(),
        solution_count,
        nodes,
        elapsed: Some(elapsed),
        ..Summary::default()
    };
    if *summary != basic {
        return Ok(false);
    }
    let (outcome, reason) = (outcome.as_str_name(), reason.as_str_name());
    write!(output, r#"{{"summary":{{"outcome":"{outcome}","stopReason":"{reason}","#)?;
    write!(output, r#""solutionCount":"{solution_count}","#)?;
    if nodes != 0 {
        write!(output, r#""nodes":"{nodes}","#)?;
    }
    writeln!(output, r#""elapsed":"{elapsed}"}}}}"#)?;
    Ok(true)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{SolutionBatch, SolveResponse, SudokuSolution, solution};

    #[test]
    fn the_fast_path_writes_the_same_json_as_reflection() {
        let grid = vec!["1234".to_owned(), "3412".to_owned()];
        let kind = Some(solution::Kind::Sudoku(SudokuSolution { grid }));
        let solutions = vec![Solution { kind, ..Solution::default() }];
        let summaries =
            [(0, 0), (1, 12_345), (70, 12_000), (9, 120_000_000)].map(|(nodes, nanos)| {
                let elapsed = Some(prost_types::Duration { seconds: nodes, nanos });
                let basic =
                    Summary { outcome: 1, stop_reason: 2, solution_count: 1, ..Summary::default() };
                Event::Summary(Summary { nodes, elapsed, ..basic })
            });
        for event in summaries.into_iter().chain([Event::Solutions(SolutionBatch { solutions })]) {
            let (mut direct, mut reflected) = (Vec::new(), Vec::new());
            assert!(try_write_directly(&event, &mut direct).unwrap());
            let response = SolveResponse { event: Some(event) };
            JsonLines::new("SolveResponse").write(&response, &mut reflected).unwrap();
            assert_eq!(String::from_utf8(direct), String::from_utf8(reflected));
        }
    }
}
