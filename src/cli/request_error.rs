//! Restates the server's validation errors in the user's terms: flags, files and line numbers.

use tonic::Status;

use super::error::CliError;
use crate::formats::Origin;
use crate::input::InputError;

/// `command` has the problem's own flags. `file_name` is empty if the problem has no file.
pub fn locate(
    status: Status,
    command: &clap::Command,
    file_name: &str,
    origin: &Origin,
) -> CliError {
    let Some(InputError { field, cause, position }) = InputError::from_status(&status) else {
        return status.into();
    };
    // A path such as `problem.n_queens.placed[2]`, without its indexes.
    let names: Vec<_> = field.split(['.', '[']).filter(|name| !name.ends_with(']')).collect();
    let subject = match names[..] {
        ["id"] => "--job".to_owned(),
        ["options", "goal"] => "the goal".to_owned(),
        ["options", option, ..] => format!("--{}", option.replace('_', "-")),
        [.., "word_list"] => "the word list".to_owned(),
        // The first two names are `problem` and the problem's kind.
        ["problem" | "problems", _, _, ..] if origin.is_message => {
            let path = field.splitn(3, '.').last().unwrap_or_default();
            return CliError::at_line(file_name, origin.first_line, format!("{path}: {cause}"));
        }
        ["problem" | "problems", _, ref names @ ..] if !names.is_empty() => {
            match find_argument(command, names) {
                Some(argument) => argument,
                None if file_name.is_empty() => field.clone(),
                None => {
                    let line = origin.line_of(position.row.map(|row| row as usize));
                    return CliError::at_line(file_name, line, cause);
                }
            }
        }
        _ => find_argument(command, &names).unwrap_or_else(|| field.clone()),
    };
    CliError::about(subject, cause)
}

/// The flag or positional argument that is named like one of the fields.
fn find_argument(command: &clap::Command, names: &[&str]) -> Option<String> {
    names.iter().rev().find_map(|name| {
        let argument = command.get_arguments().find(|argument| argument.get_id() == name)?;
        Some(argument.get_long().map_or_else(|| name.to_uppercase(), |long| format!("--{long}")))
    })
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
        let origin = Origin { first_line: 3, row_lines: vec![3, 5, 0], is_message: false };
        let cases = [
            ("id", None, "--job"),
            ("options.goal", None, "the goal"),
            ("options.node_limit", None, "--node-limit"),
            ("options.shard.index", None, "--shard"),
            ("problem.any.word", None, "WORD"),
            ("problem.any.word_list", None, "the word list"),
            ("problem.any.word_list.min_score", None, "--min-score"),
            ("problem.any.cages", None, "a.txt, line 3"),
            ("problems[7].any.grid", Some(1), "a.txt, line 5"),
            ("problem.any.grid", Some(2), "a.txt"),
            ("problem", None, "problem"),
        ];
        for (field, row, subject) in cases {
            let mut error = InputError::new(field, "row 1 (1, 0) is bad");
            error.position.row = row;
            let located = locate(error.into(), &command, "a.txt", &origin);
            assert_eq!(located.to_string(), format!("{subject}: row 1 (1, 0) is bad"));
        }
    }
}
