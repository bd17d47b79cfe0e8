//! Restates the server's validation errors in the user's terms: flags, files and line numbers.

use tonic::{Code, Status};

use super::error::CliError;
use super::files::Origin;

/// An `INVALID_ARGUMENT` error, whose message is `PATH: CAUSE`.
pub struct RejectedField<'a> {
    /// For example, `problem.n_queens.placed[2]`.
    path: &'a str,
    cause: &'a str,
}

impl<'a> RejectedField<'a> {
    fn parse(status: &'a Status) -> Option<Self> {
        let (path, cause) = status.message().split_once(": ")?;
        (status.code() == Code::InvalidArgument).then_some(Self { path, cause })
    }

    /// The row that the cause mentions, as in "row 3" or "(3, 1)".
    pub fn grid_row(&self) -> Option<usize> {
        number_after("row ", self.cause).or_else(|| number_after("(", self.cause))
    }

    /// The path's index into the repeated field `name`.
    pub fn index_in(&self, name: &str) -> Option<usize> {
        number_after(&format!(".{name}["), self.path)
    }

    /// The field names in the path, without their indexes.
    fn names(&self) -> Vec<&'a str> {
        self.path.split(['.', '[']).filter(|name| !name.ends_with(']')).collect()
    }
}

/// `command` has the problem's own flags, and `find_row` gives an index into `origin.lines`.
pub fn locate(
    status: Status,
    command: &clap::Command,
    origin: &Origin,
    find_row: fn(&RejectedField<'_>) -> Option<usize>,
) -> CliError {
    let Some(field) = RejectedField::parse(&status) else { return status.into() };
    let subject = match field.names()[..] {
        ["id"] => "--job".to_owned(),
        ["options", "goal"] => "the goal".to_owned(),
        ["options", option, ..] => format!("--{}", option.replace('_', "-")),
        [.., "word_list"] => "the word list".to_owned(),
        // The first two names are `problem` and the problem's kind.
        [_, _, ref names @ ..] if !names.is_empty() => match find_argument(command, names) {
            Some(argument) => argument,
            None if origin.file.is_empty() => field.path.to_owned(),
            None => match origin.lines.get(find_row(&field).unwrap_or(0)) {
                Some(&line @ 1..) => return CliError::at_line(&origin.file, line, field.cause),
                _ => origin.file.clone(),
            },
        },
        _ => field.path.to_owned(),
    };
    CliError::about(subject, field.cause)
}

/// The flag or positional argument that is named like one of the fields.
fn find_argument(command: &clap::Command, names: &[&str]) -> Option<String> {
    names.iter().rev().find_map(|name| {
        let argument = command.get_arguments().find(|argument| argument.get_id() == name)?;
        Some(argument.get_long().map_or_else(|| name.to_uppercase(), |long| format!("--{long}")))
    })
}

fn number_after(prefix: &str, text: &str) -> Option<usize> {
    text.split_once(prefix)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use clap::Arg;

    use super::*;

    #[test]
    fn an_error_is_attributed_to_a_flag_an_argument_or_a_line() {
        let command = clap::Command::new("test")
            .arg(Arg::new("word"))
            .arg(Arg::new("min_score").long("min-score"));
        let origin = Origin { file: "a.txt".to_owned(), lines: vec![3, 5, 0] };
        let cases = [
            ("id: is bad", "--job: is bad"),
            ("options.goal: is bad", "the goal: is bad"),
            ("options.node_limit: is bad", "--node-limit: is bad"),
            ("options.shard.index: is bad", "--shard: is bad"),
            ("problem.any.word: is bad", "WORD: is bad"),
            ("problem.any.word_list: is bad", "the word list: is bad"),
            ("problem.any.word_list.min_score: is bad", "--min-score: is bad"),
            ("problem.any.cages: is bad", "a.txt, line 3: is bad"),
            ("problem.any.cages: row 1 is bad", "a.txt, line 5: row 1 is bad"),
            ("problems[7].any.grid: (1, 0) is bad", "a.txt, line 5: (1, 0) is bad"),
            ("problem.any.grid: row 2 is bad", "a.txt: row 2 is bad"),
            ("problem: is bad", "problem: is bad"),
        ];
        for (message, expected) in cases {
            let status = Status::invalid_argument(message);
            let error = locate(status, &command, &origin, |field| field.grid_row());
            assert_eq!(error.to_string(), expected);
        }
    }
}
