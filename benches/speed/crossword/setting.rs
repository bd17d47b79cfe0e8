//! Analysing a draft, going from a theme to a fill, and the variety of minis.

use std::collections::BTreeSet;

use serde_json::json;

use super::{SEEDS, crossword, first_fills, mean_score};
use crate::harness::schema::{Verdict, solution};
use crate::harness::with;
use crate::measure::*;

const THEMES: [&[&str]; 3] = [
    &["TRIALANDERROR", "SEARCHTREE", "LOOKAHEADS"],
    &["RETRACESTEP", "SECONDGUESS", "STARTOVER", "TURNABOUT"],
    &[],
];

const MINI: [&str; 5] = ["#....", ".....", ".....", ".....", "....#"];
const MINI_SEEDS: usize = 50;

/// `grid` is an empty 15x15 pattern.
pub async fn run(daemon: &Daemon, grid: &[String]) {
    let problem = crossword(grid);
    let limited = with(&problem, json!({"crossword": {"max_shared_substring": 3}}));
    first_fills(daemon, "pattern 0, with max_shared_substring 3", &limited).await;

    let analyze =
        async || daemon.processor_seconds(daemon.analyze(json!({"problem": problem}))).await.0;
    report("Analyze without a slot, pattern 0", 1e3 * best_of(SEEDS, analyze).await, "ms");
    judge_first_slot(daemon, grid).await;
    for theme in THEMES {
        generate(daemon, theme).await;
    }
    vary_mini(daemon).await;
}

async fn judge_first_slot(daemon: &Daemon, grid: &[String]) {
    let request = json!({"problem": crossword(grid), "slot": {"start": {}}});
    let (seconds, reply) = daemon.processor_seconds(daemon.analyze(request)).await;
    let words = reply.unwrap().words;
    let unknown = words.iter().filter(|word| word.verdict() == Verdict::Unknown).count();
    report("judging 100 words for 1 Across", 1e3 * seconds, &format!("ms, {unknown} unknown"));

    let with_word = |word: &str| {
        let first_row = format!("{word}{}", &grid[0][word.len()..]);
        crossword(&[&[first_row], &grid[1..]].concat())
    };
    let problems: Vec<_> = words.iter().map(|word| with_word(&word.word)).collect();
    let fills = daemon.batch(&problems, json!({"node_limit": 20_000}));
    let (separately, answers) = daemon.processor_seconds(fills).await;
    assert_eq!(answers.unwrap().len(), 100);
    report("the same as 100 separate fills", separately / seconds, "times as long");
}

async fn generate(daemon: &Daemon, theme: &[&str]) {
    let (mut times, mut scores) = (Vec::new(), Vec::new());
    for seed in 0..SEEDS {
        let recipe = json!({"theme": theme, "word_list": {"dictionary": "words"}});
        let call = daemon.generate(json!({"crossword": recipe, "seed": seed, "time_limit": "10s"}));
        let (seconds, (puzzles, _)) = daemon.processor_seconds(call).await;
        times.push(seconds);
        for solution in puzzles.iter().flat_map(|puzzle| &puzzle.solutions) {
            let Some(solution::Kind::Crossword(fill)) = &solution.kind else {
                panic!("not a fill")
            };
            scores.push(fill.score as f64 / (fill.entries.len() - theme.len()) as f64);
        }
    }
    times.sort_by(f64::total_cmp);
    let (filled, score) = (scores.len(), scores.iter().sum::<f64>() / scores.len() as f64);
    let unit = format!("s median, {filled} of {SEEDS} filled, mean word score {score:.1}");
    report(
        &format!("from {} theme entries to a filled 15x15", theme.len()),
        times[SEEDS / 2],
        &unit,
    );
}

async fn vary_mini(daemon: &Daemon) {
    let (problem, mut fills, mut scores) =
        (crossword(&MINI.map(str::to_owned)), BTreeSet::new(), Vec::new());
    for seed in 0..MINI_SEEDS {
        let stream = daemon.solve(&problem, json!({"seed": seed})).await;
        scores.extend(mean_score(&stream));
        fills.insert(format!("{:?}", stream.kinds()));
    }
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    let unit = format!("different fills, mean word score {mean:.1} (seed 0: {:.1})", scores[0]);
    report(&format!("a 5x5 with {MINI_SEEDS} seeds"), fills.len() as f64, &unit);
}
