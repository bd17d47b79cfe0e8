//! Built-in inputs for newcomers: one for each problem, and the classic exercises as models.

mod files;
mod models;

use std::sync::LazyLock;

use prost::Message;
use serde_json::{Value, json};

use crate::formats::{self, FILE_KINDS, Notes, Source, proto_json};
use crate::schema::{Problem, ReadOptions, Sample};

/// The sample that holds the word list of the others.
const WORD_LIST: &str = "words";

/// In the order of a listing.
pub fn all() -> &'static [Sample] {
    static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(build);
    &SAMPLES
}

fn build() -> Vec<Sample> {
    let words = json!({"words": Vec::from_iter(files::WORDS.lines())});
    let with_words = format!("--words <(backtrack sample {WORD_LIST})");
    let model = |name, description, text: String| from_file(name, description, "constraints", text);
    vec![
        from_file(
            "word-search",
            "Find a word on a board of letters",
            "word-search",
            files::LETTERS,
        )
        .with("STORE", json!({"word_search": {"word": "STORE"}})),
        from_file("word-hunt", "Find every word of a list on a board", "word-hunt", files::LETTERS)
            .with(&with_words, json!({"word_hunt": {"word_list": words}})),
        from_file("crossword", "Fill a small square with words", "crossword", files::CROSSWORD)
            .with(&with_words, json!({"crossword": {"word_list": words}})),
        Sample {
            name: WORD_LIST.to_owned(),
            description: "A short word list for the two samples above".to_owned(),
            content: files::WORDS.to_owned(),
            ..Sample::default()
        },
        from_arguments(
            "queens",
            "Eight queens that do not attack each other",
            "8",
            json!({"n_queens": {"n": 8}}),
        ),
        from_file(
            "region-queens",
            "A queen in each row, column and region",
            "region-queens",
            files::REGIONS,
        ),
        from_file("sudoku", "A classic Sudoku", "sudoku", files::SUDOKU),
        from_file("killer", "A killer Sudoku with no givens", "sudoku", files::killer()),
        from_file("maze", "The shortest route through a maze", "maze", files::MAZE),
        from_file("exact-cover", "Tile a board with dominoes", "exact-cover", files::dominoes()),
        from_arguments(
            "permutations",
            "The orderings of four letters",
            "A B B C",
            json!({"permutations": {"items": ["A", "B", "B", "C"]}}),
        ),
        from_arguments(
            "combinations",
            "The ways to choose two of four letters",
            "A B C D --size 2",
            json!({"combinations": {"items": ["A", "B", "C", "D"], "size": 2}}),
        ),
        from_file("chess-mate", "Two rooks mate in two", "chess-mate", files::CHESS),
        from_arguments(
            "checkers",
            "The best opening move, six plies deep",
            "--plies 6",
            json!({"checkers": {"plies": 6}}),
        ),
        from_file(
            "flatzinc",
            "The most profitable mix of two products",
            "flatzinc",
            files::FLATZINC,
        ),
        model(
            "knights-tour",
            "A closed knight's tour: each square names the next",
            models::knights_tour(),
        ),
        model("map-colouring", "Australia in three colours", models::map_colouring()),
        model("subset-sum", "Numbers that add up to 48", models::subset_sum()),
        model(
            "send-more-money",
            "SEND + MORE = MONEY, with a digit for each letter",
            models::send_more_money(),
        ),
        model("zebra", "Five houses and fourteen clues: who owns the zebra?", models::zebra()),
        model(
            "magic-square",
            "1 to 16 with equal rows, columns and diagonals",
            models::magic_square(),
        ),
        model("kenken", "A Latin square with arithmetic cages", models::kenken()),
        model("kakuro", "Runs of different digits with given sums", models::kakuro()),
        model("nonogram", "A picture from the lengths of its runs", models::nonogram()),
    ]
}

fn from_file(name: &str, description: &str, command: &str, content: impl Into<String>) -> Sample {
    let content = content.into();
    let (_, reader) =
        FILE_KINDS.into_iter().find(|kind| kind.0 == command).expect("the command reads files");
    let source = Source::from_bytes("", content.clone().into_bytes(), None);
    let problems =
        formats::read_file(reader, source, &ReadOptions::default(), &mut Notes::new(0), usize::MAX);
    Sample {
        name: name.to_owned(),
        description: description.to_owned(),
        command: command.to_owned(),
        command_line: format!("backtrack sample {name} | backtrack {command} -"),
        problem: problems.expect("a sample is valid").pop(),
        content,
    }
}

/// For a command that reads no file. The sample has the command's name, and holds its arguments.
fn from_arguments(command: &str, description: &str, arguments: &str, problem: Value) -> Sample {
    Sample {
        name: command.to_owned(),
        description: description.to_owned(),
        command: command.to_owned(),
        command_line: format!("backtrack {command} $(backtrack sample {command})"),
        problem: Some(to_problem(&problem)),
        content: format!("{arguments}\n"),
    }
}

fn to_problem(json: &Value) -> Problem {
    proto_json::parse("Problem", &json.to_string()).expect("a sample is valid")
}

impl Sample {
    /// Adds what the file does not hold, both as arguments and as fields of the problem.
    fn with(mut self, arguments: &str, fields: Value) -> Self {
        self.command_line += &format!(" {arguments}");
        let fields = to_problem(&fields).encode_to_vec();
        self.problem.get_or_insert_default().merge(&fields[..]).expect("it has just been encoded");
        self
    }
}
