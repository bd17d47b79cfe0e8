//! What the targets in `fuzz/` call. It exists only under `cargo fuzz`, and in this crate's tests.
//!
//! Whatever a reader accepts is searched for a little too, since a fault in reading often shows
//! only there.

use std::time::Instant;

use prost::Message;

use crate::cli::files::{CrosswordFile, InputFile, Margins, SudokuReader, TileGrid, dlx, maze};
use crate::problems::word_hunt::Trie;
use crate::request::{Planner, Purpose, ResolvedIndexes};
use crate::runtime::{Plan, ResumeCheck, Run, seal_for_fuzzing};
use crate::schema::problem::Kind;
use crate::schema::*;
use crate::search::Simd;
use crate::words::{DictionaryIndex, Entries, Folding};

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
    while let Some(shift) = run.check_out(|| false) {
        run.check_in(shift.work(), |_, _| {});
    }
    assert!(run.summary().encoded_len() < 1 << 20);
}

/// Two bytes pick the problem and the options. The rest is a word, a NUL, and a grid.
pub fn grids(bytes: &[u8]) {
    let [problem, choice, rest @ ..] = bytes else { return };
    let text = String::from_utf8_lossy(rest);
    let (word, grid) = text.split_once('\0').unwrap_or(("a", &text));
    let (grid, adjacency) = (vec![grid.to_owned()], i32::from(choice >> 4 & 3));
    let language = ["", "tr", "de"][usize::from(problem >> 4) % 3].to_owned();
    let matching = Some(Matching {
        case_sensitive: choice & 64 != 0,
        ignore_accents: choice & 128 != 0,
        language,
    });
    let word_list = Some(WordList { words: vec![word.to_owned()], ..WordList::default() });
    let names = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    let kind = match problem % 8 {
        0 => {
            Kind::WordSearch(WordSearch { board: grid, word: word.to_owned(), adjacency, matching })
        }
        1 => {
            Kind::WordHunt(WordHunt { board: grid, word_list, adjacency, matching, min_length: 0 })
        }
        2 => Kind::RegionQueens(RegionQueens { regions: grid }),
        3 => Kind::Maze(Maze { grid, start: None, goal: None }),
        6 => Kind::Crossword(Crossword { grid, word_list, matching, ..Crossword::default() }),
        4 => {
            let (primary, secondary) = word.split_once('|').unwrap_or((word, ""));
            let subsets = grid[0].lines().map(|line| Subset { items: names(line) }).collect();
            Kind::ExactCover(ExactCover {
                primary: names(primary),
                secondary: names(secondary),
                subsets,
            })
        }
        _ => Kind::Sudoku(Sudoku { grid }),
    };
    search(plan(kind, &options(*choice)));
}

/// One byte picks the encoding, and the rest is the file.
pub fn word_lists(bytes: &[u8]) {
    let [choice, file @ ..] = bytes else { return };
    let encodings = [
        encoding_rs::UTF_8,
        encoding_rs::UTF_16LE,
        encoding_rs::WINDOWS_1252,
        encoding_rs::SHIFT_JIS,
    ];
    let Ok(entries) = Entries::from_file(
        file,
        encodings[usize::from(choice % 4)],
        crate::input::ReaderVersion::CURRENT,
    ) else {
        return;
    };
    let folding = Folding::new(
        choice & 4 != 0,
        choice & 8 != 0,
        ["", "tr", "de"][usize::from(choice >> 4) % 3],
    );
    let folding = folding.expect("the tags are sound");
    let trie = Trie::build(&entries, folding);
    assert!(
        entries.iter().all(|(word, _)| trie.find(word).is_some() || folding.fold(word).is_empty())
    );
}

/// One byte picks the options. The rest is tried as a token, and as the end of one whose checksum
/// and fingerprint are right.
pub fn tokens(bytes: &[u8]) {
    let [choice, rest @ ..] = bytes else { return };
    let kind = || match choice >> 6 {
        0 | 1 => Kind::NQueens(NQueens { n: 6, ..NQueens::default() }),
        2 => Kind::Sudoku(Sudoku { grid: vec![".".repeat(16)] }),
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

/// One byte picks the options, and the rest is tried as a position of each game.
pub fn positions(bytes: &[u8]) {
    let [choice, rest @ ..] = bytes else { return };
    let fen = String::from_utf8_lossy(rest).into_owned();
    search(plan(Kind::ChessMate(ChessMate { fen: fen.clone(), mate_in: 2 }), &options(*choice)));
    search(plan(Kind::Checkers(Checkers { fen, plies: 3 }), &options(*choice)));
}

/// One byte picks a reader of the command line's, and the rest is the file.
pub fn files(bytes: &[u8]) {
    let [choice, file @ ..] = bytes else { return };
    let source = InputFile::from_bytes(file);
    match choice % 8 {
        0 => drop(TileGrid::read(source, Margins::Dropped).and_then(TileGrid::into_rows)),
        1 => SudokuReader::new(source).into_iter().flatten().for_each(drop),
        2 => drop(maze::read(source)),
        3 => drop(dlx::read(source)),
        _ => drop(CrosswordFile::read(source).and_then(|draft| {
            // Its own grid stands in for a fill, and what is written is read again.
            let (grid, _) = draft.board.clone().into_rows()?;
            let name = ["a", "a.puz", "a.ipuz", "a.txt"][usize::from(choice % 4)];
            CrosswordFile::read(InputFile::from_bytes(&draft.filled(&grid, name.as_ref())?))
        })),
    }
}

/// The seeds are what a fuzzer starts from, and what it has found.
#[test]
fn the_seeds_run() {
    let targets = [
        ("grids", grids as fn(&[u8])),
        ("word_lists", word_lists),
        ("tokens", tokens),
        ("positions", positions),
        ("files", files),
    ];
    for (name, target) in targets {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/data/fuzz_seeds")
            .join(name);
        let seeds: Vec<_> = std::fs::read_dir(folder)
            .unwrap()
            .map(|seed| std::fs::read(seed.unwrap().path()).unwrap())
            .collect();
        assert!(!seeds.is_empty());
        seeds.iter().for_each(|seed| target(seed));
    }
}
