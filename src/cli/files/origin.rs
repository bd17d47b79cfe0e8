//! Puts the solver's complaints in the user's terms: files, lines and flags.

use tonic::{Code, Status};

use crate::cli::error::CliError;

/// Where a problem stood in its file.
#[derive(Clone, Default)]
pub struct Origin {
    pub file: String,
    /// The line of each row, or 0 where the format has none. For an exact cover, that of the items and then of each subset.
    pub lines: Vec<usize>,
}

impl Origin {
    /// The message of a refused request is `FIELD: CAUSE`.
    pub fn blame(&self, status: Status) -> CliError {
        let (Code::InvalidArgument, Some((path, cause))) =
            (status.code(), status.message().split_once(": "))
        else {
            return status.into();
        };
        let mut fields = path.split(['.', '[']).filter(|field| !field.ends_with(']'));
        let row = match fields.next_back().unwrap_or_default() {
            "board" | "grid" | "regions" => {
                number_after("row ", cause).or_else(|| number_after("(", cause))
            }
            "primary" | "secondary" => Some(0),
            "items" if path.contains("subsets") => number_after("[", path).map(|index| index + 1),
            argument @ ("n" | "word" | "fen" | "items") => {
                return CliError::about(argument.to_uppercase(), cause);
            }
            "index" | "count" => return CliError::about("--shard", cause),
            "word_list" => return CliError::about("the word list", cause),
            "goal" if path.contains("options") => return CliError::about("the goal", cause),
            flag => return CliError::about(format_args!("--{}", flag.replace('_', "-")), cause),
        };
        match self.lines.get(row.unwrap_or(0)).filter(|&&line| line > 0) {
            Some(&line) => CliError::at_line(&self.file, line, cause),
            None => CliError::about(&self.file, cause),
        }
    }
}

fn number_after(mark: &str, text: &str) -> Option<usize> {
    text.split_once(mark)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
