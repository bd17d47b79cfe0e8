//! Time and memory with the largest allowed inputs, and with many concurrent calls.

use std::time::{Duration, Instant};

use futures_util::future::{join_all, try_join_all};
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

    many_callers().await;
    jobs_on_one_dictionary().await;
    solves_beyond_the_budget().await;
    small_solves_beside_large_requests().await;
}

async fn many_callers() {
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

async fn daemon_with_dictionary(words: &str, flags: &[&str]) -> Daemon {
    let daemon = Daemon::start(flags).await;
    daemon.upload("words", "", words.as_bytes()).await.unwrap();
    daemon
}

async fn jobs_on_one_dictionary() {
    let daemon = daemon_with_dictionary(&random_words(200_000, 3..=21).join("\n"), &[]).await;
    let hunt = word_hunt(&["CAT", "SER"], json!({"dictionary": "words"}));
    try_join_all((0..500).map(|_| daemon.create_job("", &hunt, json!({})))).await.unwrap();
    report("500 CreateJob calls at once on one dictionary", daemon.peak_mebibytes(), "MiB peak");
}

async fn solves_beyond_the_budget() {
    let (crossword, words) = crate::crossword::typical_problem();
    let checkers = json!({"checkers": {"plies": 40}});
    for (name, problem) in [("15x15 crosswords", crossword), ("checkers searches", checkers)] {
        let daemon = daemon_with_dictionary(&words, &["--max-memory", "256MiB"]).await;
        let options = json!({"goal": "GOAL_BEST", "trace": "TRACE_NONE"});
        let calls = join_all((0..300).map(|_| daemon.open(&problem, options.clone()))).await;
        tokio::time::sleep(Duration::from_secs(10)).await;
        let unit = format!("MiB peak, {} admitted", calls.iter().flatten().count());
        report(&format!("300 {name} under --max-memory 256MiB"), daemon.peak_mebibytes(), &unit);
    }
}

async fn small_solves_beside_large_requests() {
    let (daemon, mut callers) = (Daemon::start(&[]).await, tokio::task::JoinSet::new());
    let problem = word_hunt(&["CAT", "SER"], json!({"words": random_words(600_000, 3..=5)}));
    let request: SolveRequest = message(json!({"problem": problem}));
    for _ in 0..4 {
        let (address, request) = (daemon.address.clone(), request.clone());
        // Each caller has a thread, so that encoding its request does not delay the small solves.
        callers.spawn_blocking(move || {
            tokio::runtime::Runtime::new().unwrap().block_on(async {
                let (mut solver, began) =
                    (Client::connect(&address).await.solver(), Instant::now());
                while began.elapsed() < Duration::from_secs(6) {
                    let stream = solver.solve(request.clone()).await.unwrap().into_inner();
                    Stream::read(stream).await.unwrap();
                }
            });
        });
    }
    let mut waits = Vec::new();
    for _ in 0..100 {
        tokio::time::sleep(Duration::from_millis(30)).await;
        waits.push(wall_seconds(daemon.count(&queens(8), json!({}))).await.0);
    }
    callers.join_all().await;
    waits.sort_by(f64::total_cmp);
    report("a small solve beside four callers with 3.5 MiB of words", waits[90] * 1e3, "ms at p90");
}
