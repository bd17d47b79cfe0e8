//! Time and memory with the largest allowed inputs, and with many concurrent calls.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::schema::SolveRequest;
use crate::harness::*;
use crate::measure::*;

fn largest_inputs() -> Vec<Value> {
    let names = |count: usize| (0..count).map(|item| format!("{item:x}")).collect::<Vec<_>>();
    let items = names(100_000);
    let dominoes = [1, 7]
        .iter()
        .flat_map(|step| (0..100_000).map(move |item| [item, (item + step) % 100_000]));
    let subsets: Vec<_> =
        dominoes.map(|pair| json!({"items": pair.map(|item| &items[item])})).collect();
    let mut maze = vec![".".repeat(2_000); 1_000];
    (maze[0], maze[999]) = ("S".to_owned() + &".".repeat(1_999), ".".repeat(1_999) + "G");
    let regions: Vec<_> = (0..64).map(|row| vec![row.to_string(); 64].join(" ")).collect();
    let words: Vec<String> = (0..50)
        .map(|first| (first..first + 50).map(|letter| char::from(b'a' + letter % 2)).collect())
        .collect();
    vec![
        word_search(&vec!["A".repeat(1_000); 1_000], &"A".repeat(10_000)),
        word_hunt(
            &vec!["ab".repeat(500); 1_000],
            json!({"words": ["ab".repeat(40) + "b", "ba".repeat(5_000)]}),
        ),
        json!({"n_queens": {"n": 10_000, "placed": cells(&[(0, 0)]), "blocked": cells(&[(5, 9)])}}),
        json!({"region_queens": {"regions": regions}}),
        json!({"crossword": {"grid": vec![".".repeat(50); 50], "word_list": {"words": words}, "allow_repeats": true}}),
        json!({"sudoku": {"grid": [".".repeat(625)]}}),
        json!({"maze": {"grid": maze}}),
        json!({"exact_cover": {"primary": items, "subsets": subsets}}),
        json!({"permutations": {"items": names(1_000)}}),
        json!({"combinations": {"items": names(1_000), "size": 500}}),
        json!({"chess_mate": {"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", "mate_in": 20}}),
        json!({"checkers": {"plies": 40}}),
    ]
}

pub async fn run() {
    for problem in largest_inputs() {
        let (daemon, mut slowest) = (Daemon::start(&[]).await, 0f64);
        for goal in ["GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
            let request: SolveRequest = message(
                json!({"problem": problem, "options": {"goal": goal, "time_limit": "0.5s"}}),
            );
            let (seconds, ()) = wall_seconds(async {
                let mut stream = daemon.solver().solve(request).await.unwrap().into_inner();
                while stream.message().await.unwrap().is_some() {}
            })
            .await;
            slowest = slowest.max(seconds);
        }
        let name = problem.as_object().unwrap().keys().next().unwrap();
        report(
            &format!("the largest {name}, with a limit of 0.5 s"),
            slowest,
            &format!("s, peak {:.0} MiB", daemon.peak_mebibytes()),
        );
    }

    let (daemon, mut callers) = (Daemon::start(&[]).await, tokio::task::JoinSet::new());
    for _ in 0..200 {
        let client = Client::clone(&daemon);
        callers.spawn(async move {
            for call in 0..50 {
                match call % 4 {
                    0 => {
                        drop(client.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap())
                    }
                    _ => assert_eq!(client.count(&queens(8), json!({})).await, 92),
                }
            }
        });
    }
    let (seconds, _) = wall_seconds(callers.join_all()).await;
    report(
        "10,000 calls from 200 callers, a quarter abandoned",
        seconds,
        &format!("s, peak {:.0} MiB", daemon.peak_mebibytes()),
    );
    tokio::time::sleep(Duration::from_millis(500)).await;
    report(
        "processor use in the second after",
        daemon.processor_seconds(tokio::time::sleep(Duration::from_secs(1))).await.0 * 1e3,
        "ms",
    );
}
