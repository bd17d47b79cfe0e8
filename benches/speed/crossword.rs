//! First fills, better fills, lists and counts, the largest grids, and the tools for setters.
//!
//! `CROSSWORD_WORDS` may name a scored list to use instead of the synthetic one, and
//! `CROSSWORD_GRIDS` a file of more patterns, separated by blank lines.

mod enumeration;
mod setting;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::{StopReason, solution};
use crate::harness::{Stream, with};
use crate::measure::*;

const SEEDS: usize = 5;

/// The upper halves of symmetric patterns of 78, 72, 68 and 66 words, with their middle rows.
const HALVES: [[&str; 8]; 4] = [
    [
        "....##...#.....",
        ".....#...#.....",
        ".....#...#.....",
        ".....##.......#",
        "###.....#...###",
        "........#......",
        "...#.....###...",
        "...#...#...#...",
    ],
    [
        "....##....#....",
        "....#.....#....",
        "....#..........",
        "...##....#...##",
        ".....#.........",
        ".......#.......",
        "........#......",
        "####.......####",
    ],
    [
        "......#...#....",
        "......#...#....",
        "......#...#....",
        ".....#...#.....",
        ".......##......",
        "###............",
        "##.............",
        "...##.....##...",
    ],
    [
        ".......#...#...",
        ".......#...#...",
        ".......#...#...",
        "...........#...",
        "....#..........",
        "#....#.........",
        "####....#......",
        ".......#.......",
    ],
];

fn pattern(half: &[&str]) -> Vec<String> {
    let rotated = half.iter().rev().skip(1).map(|row| row.chars().rev().collect());
    half.iter().map(|&row| row.to_owned()).chain(rotated).collect()
}

/// A 3 by 3 arrangement of copies, separated by blocks.
fn tiled(pattern: &[String]) -> Vec<String> {
    let band: Vec<_> = pattern.iter().map(|row| [row.as_str(); 3].join("#")).collect();
    [&band[..]; 3].join(&"#".repeat(band[0].len()))
}

/// Words in which vowels and consonants mostly alternate, and some letters are far more common than
/// others. As in a real list, few are short and most score poorly.
fn synthetic_words(lengths: impl Iterator<Item = usize>) -> String {
    let kinds = [&b"EAIOUY"[..], b"SRTNLDCMPGHBFKWVZXJQ"];
    let (mut random, mut lines) = (Rng::with_seed(1), String::new());
    for length in lengths {
        let mut word = |_| {
            let mut kind = random.usize(..2);
            let mut letter = |_| {
                kind ^= usize::from(random.u8(..10) < 7 + 2 * u8::from(kind == 0));
                let draws = [(); 3].map(|()| random.usize(..kinds[kind].len()));
                char::from(kinds[kind][draws.into_iter().min().unwrap()])
            };
            (0..length).map(&mut letter).collect::<String>()
        };
        let count = 40_000 / (1 + length.abs_diff(8).pow(2) / 4);
        for word in (0..count).map(&mut word).collect::<BTreeSet<_>>() {
            lines += &format!("{word};{}\n", 10 * random.u8(2..=6).min(random.u8(2..=6)));
        }
    }
    lines
}

fn crossword(grid: &[String]) -> Value {
    json!({"crossword": {"grid": grid, "word_list": {"dictionary": "words"}}})
}

/// The last fill's mean word score.
fn mean_score(stream: &Stream) -> Option<f64> {
    let solution::Kind::Crossword(fill) = stream.kinds().pop()? else { panic!("not a fill") };
    let words: BTreeSet<_> = fill.entries.iter().map(|entry| &entry.word).collect();
    assert_eq!(words.len(), fill.entries.len(), "a word is repeated");
    Some(fill.score as f64 / words.len() as f64)
}

async fn first_fills(daemon: &Daemon, name: &str, problem: &Value) {
    let (mut times, mut scores) = (Vec::new(), Vec::new());
    for seed in 0..SEEDS {
        let solve = daemon.solve(problem, json!({"seed": seed, "time_limit": "5s"}));
        let (seconds, stream) = daemon.processor_seconds(solve).await;
        times.push(seconds * 1e3);
        scores.extend(mean_score(&stream));
    }
    times.sort_by(f64::total_cmp);
    let (filled, score) = (scores.len(), scores.iter().sum::<f64>() / scores.len() as f64);
    let unit = format!("ms median, {filled} of {SEEDS} filled, mean word score {score:.1}");
    report(&format!("first fill, {name}"), times[SEEDS / 2], &unit);
}

async fn daemon_with(words: &str) -> Daemon {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, words).unwrap();
    Daemon::start(&["--dictionary", &format!("words={}", file.path().display())]).await
}

/// A 15x15 problem that uses the dictionary `words`, and that dictionary's file.
pub fn typical_problem() -> (Value, String) {
    (crossword(&pattern(&HALVES[0])), synthetic_words(3..=15))
}

pub async fn run() {
    let words = outside_file("CROSSWORD_WORDS").unwrap_or_else(|| synthetic_words(3..=21));
    let daemon = daemon_with(&words).await;
    let mut grids: Vec<_> = HALVES.iter().map(|half| pattern(half)).collect();
    grids.push(tiled(&grids[0]));
    let more = outside_file("CROSSWORD_GRIDS").unwrap_or_default().replace('\r', "");
    let more = more.split("\n\n").filter(|grid| !grid.trim().is_empty());
    grids.extend(more.map(|grid| grid.split_whitespace().map(str::to_owned).collect()));

    let problem = crossword(&grids[0]);
    let (seconds, _) = daemon.processor_seconds(daemon.solve(&problem, json!({}))).await;
    report("the first call, which builds the index", seconds, "s");
    for (index, grid) in grids.iter().enumerate() {
        let name = format!("pattern {index}, {} a side", grid.len());
        first_fills(&daemon, &name, &crossword(grid)).await;
    }
    let list = json!({"words": ["QXZ;90", "SEAT;5"], "exclude": ["ERA"], "min_score": 30});
    let changed = with(&problem, json!({"crossword": {"word_list": list}}));
    first_fills(&daemon, "pattern 0, with words, exclude and min_score", &changed).await;

    for limit in ["1s", "10s"] {
        let best = daemon.solve(&problem, json!({"goal": "GOAL_BEST", "time_limit": limit})).await;
        let score = mean_score(&best).unwrap_or(f64::NAN);
        report(&format!("GOAL_BEST for {limit}, pattern 0"), score, "mean word score");
    }

    setting::run(&daemon, &grids[0]).await;
    enumeration::run(&daemon, &grids).await;

    let square = crossword(&vec![".".repeat(4); 4]);
    let best = daemon.solve(&square, json!({"goal": "GOAL_BEST", "time_limit": "20s"}));
    let (seconds, best) = daemon.processor_seconds(best).await;
    let is_proven = best.summary.stop_reason() == StopReason::Exhausted;
    report("proving the best open 4 by 4", if is_proven { seconds } else { f64::INFINITY }, "s");
    let options = json!({"goal": "GOAL_COUNT", "threads": 1, "time_limit": "2s"});
    let (seconds, counted) = daemon.processor_seconds(daemon.solve(&square, options)).await;
    let rate = counted.summary.solution_count as f64 / seconds / 1e6;
    report("counting its fills on one thread", rate, "million a second");

    let daemon = daemon_with(&synthetic_words([50; 1_000].into_iter())).await;
    let largest = crossword(&vec![".".repeat(50); 50]);
    daemon.solve(&largest, json!({"node_limit": 1})).await;
    let (seconds, _) = wall_seconds(daemon.solve(&largest, json!({"time_limit": "0.5s"}))).await;
    report("an open 50 by 50 with a limit of 0.5 s", seconds, "s");
    report("the daemon's peak memory", daemon.peak_mebibytes(), "MiB");
}
