//! Messages as lines of proto JSON.

use std::io::{self, Write};
use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};

use super::terminal::is_active;
use crate::schema::solve_response::Event;
use crate::schema::{BARE_DESCRIPTORS, Solution, Summary, solution};

static SCHEMA: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(BARE_DESCRIPTORS).expect("the build made it"));

/// Writes the messages of one type.
pub struct JsonLines(MessageDescriptor);

impl JsonLines {
    pub fn of(type_name: &str) -> Self {
        let descriptor = SCHEMA.get_message_by_name(&format!("backtrack.v1.{type_name}"));
        Self(descriptor.expect("callers name types of the schema"))
    }

    pub fn write(&self, message: &impl Message, output: &mut impl Write) -> io::Result<()> {
        let message = DynamicMessage::decode(self.0.clone(), message.encode_to_vec().as_slice())?;
        let line = serde_json::to_string(&message)?;
        // JSON escapes only the controls below the space, and terminals obey more.
        for part in line.split_inclusive(is_active) {
            match part.char_indices().next_back().filter(|&(_, last)| is_active(last)) {
                Some((end, last)) => write!(output, "{}\\u{:04x}", &part[..end], u32::from(last))?,
                None => output.write_all(part.as_bytes())?,
            }
        }
        output.write_all(b"\n")
    }
}

/// Writes the two events that a solved Sudoku has, and says whether `event` was one of them. In a
/// file of many, going through reflection would take longer than the solving.
pub fn write_plain_event(event: &Event, output: &mut impl Write) -> io::Result<bool> {
    match event {
        Event::Solutions(batch) => match &batch.solutions[..] {
            [Solution { index: 0, picture, kind: Some(solution::Kind::Sudoku(sudoku)) }]
                if picture.is_empty() && is_plain(&sudoku.grid) =>
            {
                let rows = sudoku.grid.join(r#"",""#);
                writeln!(
                    output,
                    r#"{{"solutions":{{"solutions":[{{"sudoku":{{"grid":["{rows}"]}}}}]}}}}"#
                )?;
                Ok(true)
            }
            _ => Ok(false),
        },
        Event::Summary(summary) => write_plain_summary(summary, output),
        _ => Ok(false),
    }
}

fn is_plain(rows: &[String]) -> bool {
    !rows.is_empty() && rows.iter().all(|row| row.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

fn write_plain_summary(summary: &Summary, output: &mut impl Write) -> io::Result<bool> {
    let &Summary { solution_count: solution_count @ 1.., nodes, elapsed: Some(elapsed), .. } =
        summary
    else {
        return Ok(false);
    };
    let (outcome, reason) = (summary.outcome(), summary.stop_reason());
    let plain = Summary {
        outcome: outcome.into(),
        stop_reason: reason.into(),
        solution_count,
        nodes,
        elapsed: Some(elapsed),
        ..Summary::default()
    };
    if *summary != plain {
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
    use crate::schema::{SolutionBatch, SolveResponse, SudokuSolution};

    #[test]
    fn plain_events_are_written_as_reflection_writes_them() {
        let grid = vec!["1234".to_owned(), "3412".to_owned()];
        let kind = Some(solution::Kind::Sudoku(SudokuSolution { grid }));
        let solutions = vec![Solution { kind, ..Solution::default() }];
        let summaries =
            [(0, 0), (1, 12_345), (70, 12_000), (9, 120_000_000)].map(|(nodes, nanos)| {
                let elapsed = Some(prost_types::Duration { seconds: nodes, nanos });
                let plain =
                    Summary { outcome: 1, stop_reason: 2, solution_count: 1, ..Summary::default() };
                Event::Summary(Summary { nodes, elapsed, ..plain })
            });
        for event in summaries.into_iter().chain([Event::Solutions(SolutionBatch { solutions })]) {
            let (mut plain, mut reflected) = (Vec::new(), Vec::new());
            assert!(write_plain_event(&event, &mut plain).unwrap());
            let response = SolveResponse { event: Some(event) };
            JsonLines::of("SolveResponse").write(&response, &mut reflected).unwrap();
            assert_eq!(String::from_utf8(plain), String::from_utf8(reflected));
        }
    }
}
