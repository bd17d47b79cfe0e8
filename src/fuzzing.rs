//! The bodies of the targets in `fuzz/`. They are compiled only for `cargo fuzz` and for tests.
//!
//! Every accepted problem is also searched briefly, since a parsing bug often shows only then.

use std::time::Instant;

use prost::Message;
use prost_reflect::{DeserializeOptions, DynamicMessage};
use serde_json::json;

use crate::formats::crossword::CrosswordFile;
use crate::formats::word_list::{self, WordLayout};
use crate::formats::{self, FILE_KINDS, Notes, Source};
use crate::input::ReaderVersion;
use crate::problems::word_hunt::Trie;
use crate::request::{Planner, Purpose, ResolvedIndexes};
use crate::runtime::{Plan, ResumeCheck, Run, seal_for_fuzzing};
use crate::schema::problem::Kind;
use crate::schema::*;
use crate::search::Simd;
use crate::words::{DictionaryIndex, Folding};

const MAX_SLICES: usize = 100;

const LANGUAGES: [&str; 4] = ["", "tr", "de", "es"];

fn plan(kind: Kind, options: &Options) -> Option<Plan> {
    let planner = Planner { simd: Simd::detect(), indexes: ResolvedIndexes::default() };
    planner.plan(&Problem { kind: Some(kind) }, options, Purpose::Stream).ok()
}

fn options(choice: u8) -> Options {
    let (goal, strategy, trace) =
        (i32::from(choice & 3), i32::from(choice >> 2 & 1) + 1, i32::from(choice >> 3 & 1) + 1);
    Options { goal, strategy, trace, node_limit: 30, pictures: true, ..Options::default() }
}

fn search(plan: Option<Plan>) {
    let Some(mut run) = plan.map(|plan| Run::new(plan, Instant::now(), 1)) else { return };
    // The node limit does not end a propagation that converges slowly.
    for _ in 0..MAX_SLICES {
        let Some(item) = run.check_out(|| false) else { break };
        run.check_in(item.work(), |_, _| {});
    }
    run.stop(StopReason::TimeLimit);
    assert!(run.summary().encoded_len() < 1 << 20);
}

/// The first byte selects the problem, by its field number in `Problem`, and the language. The
/// second selects the options. The rest is a word, a NUL, and a grid.
pub fn grids(bytes: &[u8]) {
    let [problem, choice, text @ ..] = bytes else { return };
    let kind = grid_problem(*problem, *choice, &String::from_utf8_lossy(text));
    search(kind.and_then(|kind| plan(kind, &options(*choice))));
}

/// Builds any problem whose first field is a list of strings, which is taken to be its grid.
fn grid_problem(problem: u8, choice: u8, text: &str) -> Option<Kind> {
    let descriptor = descriptor("Problem");
    let field = descriptor.get_field(u32::from(problem % 32))?;
    let message = field.kind().as_message()?.clone();
    let grid_field = message.get_field(1)?;
    if !grid_field.is_list() || grid_field.kind() != prost_reflect::Kind::String {
        return None;
    }

    let (word, grid) = text.split_once('\0').unwrap_or(("a", text));
    let language = LANGUAGES[usize::from(problem >> 5) % LANGUAGES.len()];
    let mut values = json!({
        grid_field.name(): [grid],
        "word": word,
        "word_list": {"words": [word]},
        "adjacency": choice >> 4 & 3,
        "matching": {
            "case_sensitive": choice & 64 != 0,
            "ignore_accents": choice & 128 != 0,
            "language": language,
        },
    });
    // Exact cover has no grid. The word lists its items, and each line of the grid is a subset.
    if message.name() == "ExactCover" {
        let names = |text: &str| json!(text.split_whitespace().collect::<Vec<_>>());
        let (primary, secondary) = word.split_once('|').unwrap_or((word, ""));
        let subsets: Vec<_> = grid.lines().map(|line| json!({"items": names(line)})).collect();
        values =
            json!({"primary": names(primary), "secondary": names(secondary), "subsets": subsets});
    }
    // Each problem takes the values for which it has a field.
    let options = DeserializeOptions::new().deny_unknown_fields(false);
    let json = json!({field.name(): values});
    let problem = DynamicMessage::deserialize_with_options(descriptor, json, &options).ok()?;
    problem.transcode_to::<Problem>().ok()?.kind
}

/// The first byte selects the encoding, the matching and the layout. The rest is the file.
pub fn word_lists(bytes: &[u8]) {
    let [choice, file @ ..] = bytes else { return };
    let encodings = [
        encoding_rs::UTF_8,
        encoding_rs::UTF_16LE,
        encoding_rs::WINDOWS_1252,
        encoding_rs::SHIFT_JIS,
    ];
    let Ok(text) = word_list::decode(file, encodings[usize::from(choice % 4)]) else { return };
    drop(word_list::read_file(file, encoding_rs::UTF_8, ReaderVersion::V1, &mut Notes::new(0)));
    let layout = [None, None, Some(WordLayout::FirstWord), Some(WordLayout::AllWords)]
        [usize::from(choice >> 6)];
    let Ok(entries) = word_list::read(&text, layout, &mut Notes::for_reply()) else { return };
    let folding = Folding::new(
        choice & 4 != 0,
        choice & 8 != 0,
        LANGUAGES[usize::from(choice >> 4 & 3) % LANGUAGES.len()],
    );
    let folding = folding.expect("the language tags are valid");
    let trie = Trie::build(&entries, folding);
    assert!(
        entries.iter().all(|(word, _)| trie.find(word).is_some() || folding.fold(word).is_empty())
    );
}

/// The first byte selects the options. The rest is tried as a token, and as the payload of a
/// token with a correct checksum and fingerprint.
pub fn tokens(bytes: &[u8]) {
    let [choice, rest @ ..] = bytes else { return };
    let kind = || match choice >> 6 {
        0 | 1 => Kind::NQueens(NQueens { n: 6, ..NQueens::default() }),
        2 => Kind::Sudoku(Sudoku { grid: vec![".".repeat(16)], ..Sudoku::default() }),
        _ => Kind::Maze(Maze { grid: vec!["S..\n...\n..G".to_owned()], start: None, goal: None }),
    };
    let shard = Some(Shard { index: 0, count: i32::from(choice >> 4 & 3) + 1 });
    let options = Options { shard, ..options(choice | 2) };
    let fingerprint =
        plan(kind(), &options).and_then(|plan| plan.fingerprint).expect("it can be resumed");
    for resume_token in
        [String::from_utf8_lossy(rest).into_owned(), seal_for_fuzzing(&fingerprint, rest)]
    {
        let plan = plan(kind(), &Options { resume_token, ..options.clone() });
        search(plan.filter(|plan| {
            ResumeCheck::new(plan).is_none_or(|mut check| {
                loop {
                    if let std::task::Poll::Ready(checked) = check.advance() {
                        break checked.is_ok();
                    }
                }
            })
        }));
    }
}

/// The first byte selects the options, and the rest is tried as a position of each game.
pub fn positions(bytes: &[u8]) {
    let [choice, rest @ ..] = bytes else { return };
    let fen = String::from_utf8_lossy(rest).into_owned();
    search(plan(Kind::ChessMate(ChessMate { fen: fen.clone(), mate_in: 2 }), &options(*choice)));
    search(plan(Kind::Checkers(Checkers { fen, plies: 3 }), &options(*choice)));
}

/// The first byte selects the reader, and the second its options. The rest is the file.
pub fn files(bytes: &[u8]) {
    let [kind, choice, file @ ..] = bytes else { return };
    let (name, reader) = FILE_KINDS[usize::from(*kind) % FILE_KINDS.len()];
    let source = |file: &[u8]| Source::from_bytes("", file.to_vec(), None);
    let (options, mut notes) = (read_options(*choice), Notes::for_reply());
    let problems = formats::read_file(reader, source(file), &options, &mut notes, 1 << 20);
    for problem in problems.into_iter().flatten().take(3) {
        search(problem.kind.and_then(|kind| plan(kind, &self::options(0))));
    }
    // Write a crossword with its own grid as the fill, and read the result again.
    let mut rewrite = |extension| {
        let crossword = CrosswordFile::read(source(file), &options, &mut notes)?;
        let grid = crossword.problem()?.0.grid;
        CrosswordFile::read(source(&crossword.filled(&grid, extension)?), &options, &mut notes)
    };
    if name == "crossword" {
        [None, Some("puz"), Some("ipuz"), Some("txt")]
            .into_iter()
            .for_each(|extension| drop(rewrite(extension)));
    }
}

fn read_options(choice: u8) -> ReadOptions {
    let is_set = |bit: u8| choice >> bit & 1 == 1;
    let flag = is_set(0).then_some(is_set(1));
    let text = |text: &str| if is_set(2) { text.to_owned() } else { String::new() };
    ReadOptions {
        side: [0, 0, 4, 16][usize::from(choice >> 3 & 3)],
        symbols: text("abcd"),
        walls: text("0W"),
        blocks: text("."),
        spaced: flag,
        open_ends: flag,
        header: flag,
        boards: i32::from(choice >> 5 & 3),
        plain_q: is_set(7),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    /// The names and contents of a target's seeds: its initial corpus, and the crashes it has found.
    fn seeds(target: &str) -> Vec<(String, Vec<u8>)> {
        let folder = format!("{}/tests/data/fuzz_seeds/{target}", env!("CARGO_MANIFEST_DIR"));
        let read = |seed: std::fs::DirEntry| {
            (seed.file_name().into_string().unwrap(), std::fs::read(seed.path()).unwrap())
        };
        let seeds: Vec<_> = std::fs::read_dir(folder).unwrap().flatten().map(read).collect();
        assert!(!seeds.is_empty());
        seeds
    }

    #[test]
    fn no_seed_panics() {
        let targets = [
            ("grids", grids as fn(&[u8])),
            ("word_lists", word_lists),
            ("tokens", tokens),
            ("positions", positions),
            ("files", files),
        ];
        for (name, target) in targets {
            seeds(name).iter().for_each(|(_, seed)| target(seed));
        }
    }

    #[test]
    fn each_grid_seed_is_a_valid_instance_of_the_problem_in_its_name() {
        for (name, seed) in seeds("grids") {
            let text = String::from_utf8_lossy(&seed[2..]);
            let kind = grid_problem(seed[0], seed[1], &text).expect(&name);
            let plan = plan(kind, &options(seed[1])).expect(&name);
            assert!(name.starts_with(plan.capabilities.name), "{name}");
        }
    }

    /// Text that the readers treat specially.
    const FRAGMENTS: [&str; 24] = [
        "", "\n", "\n\n", " ", "  ", ",", "\t", "\"", "|", "-", "---", "+", ".", "0", "1", "#",
        "é", "│", "█", "[", ":", "```\n", "A", "\u{200D}",
    ];

    proptest! {
        #![proptest_config(crate::testing::seeded(2_000))]

        #[test]
        fn no_edited_file_panics(
            seed in select([seeds("files"), seeds("word_lists")].concat()),
            selectors: [u8; 2],
            edits in prop::collection::vec((any::<Index>(), 0..8usize, select(&FRAGMENTS[..])), 0..6),
        ) {
            let (_, mut bytes) = seed;
            for (start, removed, inserted) in edits {
                let start = 1 + start.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + removed / 3), inserted.bytes());
            }
            files(&bytes);
            files(&[&selectors, bytes.get(2..).unwrap_or_default()].concat());
            word_lists(&bytes);
        }
    }
}
