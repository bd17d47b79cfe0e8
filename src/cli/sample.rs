//! `backtrack sample`: lists the built-in inputs, or prints one.

use std::io::{IsTerminal, Write};

use super::error::{CliError, Result};
use super::json::JsonLines;
use super::output::Output;
use super::terminal::print_note;
use super::verdict::Verdict;
use crate::input::quote;
use crate::samples;
use crate::schema::Sample;

pub fn run(name: Option<&str>, is_json: bool) -> Result<Verdict> {
    let mut samples = samples::all().to_vec();
    samples.retain(|sample| name.is_none_or(|name| sample.name.eq_ignore_ascii_case(name)));
    if let Some(name) = name.filter(|_| samples.is_empty()) {
        return Err(CliError::new(format!(
            "there is no sample {}: backtrack sample lists them",
            quote(name)
        )));
    }
    let width = |column: fn(&Sample) -> usize| samples.iter().map(column).max().unwrap_or(0);
    let (names, descriptions) =
        (width(|sample| sample.name.len()), width(|sample| sample.description.len()));
    let mut output = Output::standard();
    for sample in &samples {
        if is_json {
            JsonLines::new("Sample").write(sample, &mut output)?;
        } else if name.is_some() {
            output.write_all(sample.content.as_bytes())?;
        } else {
            let line = format!(
                "{:names$}  {:descriptions$}  {}",
                sample.name, sample.description, sample.command
            );
            writeln!(output, "{}", line.trim_end())?;
        }
    }
    output.finish()?;
    match &samples[..] {
        _ if is_json || !std::io::stdout().is_terminal() => {}
        [sample] if sample.command.is_empty() => {}
        [sample] => print_note(format_args!("To solve it: {}", sample.command_line)),
        _ => print_note("To see one, and the command that solves it: backtrack sample NAME"),
    }
    Ok(Verdict::Success)
}
