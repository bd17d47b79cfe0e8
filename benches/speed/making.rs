//! Benchmarks of generating word searches and mazes, and of `Analyze`.

use serde_json::{Value, json};

use crate::harness::{queens, with};
use crate::measure::*;

/// Lists of 20 words, from loose to tight in a 12x12 grid.
const WORD_LISTS: [&str; 3] = [
    "RED ORANGE YELLOW GREEN BLUE INDIGO VIOLET PURPLE BROWN BLACK WHITE SILVER GOLD CRIMSON \
     SCARLET AMBER TEAL MAROON IVORY LAVENDER",
    "ALLIGATOR ANTELOPE BUFFALO CHEETAH DOLPHIN ELEPHANT FLAMINGO GIRAFFE GORILLA HAMSTER JAGUAR \
     KOALA LEOPARD MONKEY OTTER PANDA RABBIT TIGER WALRUS ZEBRA",
    "ARGENTINA AUSTRALIA BELGIUM BRAZIL CANADA COLOMBIA DENMARK ETHIOPIA FINLAND GERMANY HUNGARY \
     INDONESIA JAMAICA MEXICO NIGERIA PORTUGAL SWEDEN THAILAND UKRAINE VIETNAM",
];

pub async fn run() {
    let daemon = Daemon::start(&["--threads", "1"]).await;
    for list in WORD_LISTS {
        word_searches(&daemon, list).await;
    }
    let maze = json!({"maze": {"rows": 1001, "columns": 1001}});
    let seconds = best_of(5, async || wall_seconds(daemon.generate(maze.clone())).await.0).await;
    report("a maze of 1001x1001", 1e3 * seconds, "ms");
    scaling(&daemon).await;
    analyses(&daemon).await;
}

async fn word_searches(daemon: &Daemon, list: &str) {
    let words: Vec<_> = list.split(' ').collect();
    let recipe = json!({"words": words, "rows": 12, "columns": 12, "forbidden": ["RAT", "TEA"]});
    let mut times = Vec::new();
    for seed in 0..100 {
        let request = json!({"word_search": recipe, "seed": seed});
        let (seconds, (puzzles, _)) = wall_seconds(daemon.generate(request)).await;
        assert_eq!(puzzles.len(), 1);
        times.push(1e3 * seconds);
    }
    times.sort_by(f64::total_cmp);
    let what = format!("20 words of {} letters in 12x12, the median of 100", words.concat().len());
    report(&what, times[50], &format!("ms, and {:.1} ms at worst", times[99]));
}

async fn scaling(one_thread: &Daemon) {
    let two_threads = Daemon::start(&["--threads", "2"]).await;
    let request = json!({"sudoku": {"difficulty": "DIFFICULTY_HARD"}, "count": 2_000});
    let time = async |daemon: &Daemon| {
        best_of(3, async || wall_seconds(daemon.generate(request.clone())).await.0).await
    };
    let speedup = time(one_thread).await / time(&two_threads).await;
    report("2,000 hard Sudoku, two threads over one", speedup, "times as fast");
}

async fn analyses(daemon: &Daemon) {
    let empty = |side: usize| json!({"sudoku": {"grid": vec![".".repeat(side); side]}});
    let problems: [(&str, Value); 4] = [
        ("an empty 9x9 Sudoku", empty(9)),
        ("the same with diagonals", with(&empty(9), json!({"sudoku": {"diagonals": true}}))),
        ("an empty 16x16 Sudoku", empty(16)),
        ("100 queens", queens(100)),
    ];
    for (name, problem) in problems {
        let seconds = best_of(5, async || {
            let (seconds, reply) = wall_seconds(daemon.analyze(json!({"problem": problem}))).await;
            assert!(reply.unwrap().complete);
            seconds
        });
        report(&format!("Analyze of {name}"), 1e3 * seconds.await, "ms");
    }
}
