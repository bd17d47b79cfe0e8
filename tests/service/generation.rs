//! `Generate`: its stream and its limits, and the recipes for mazes and word searches.

use rustix::process::Signal;
use serde_json::{Value, json};
use tonic::Code;

use crate::harness::schema::{Outcome, Puzzle, Solution, SolveRequest, StopReason, solution};
use crate::harness::*;

fn mazes(count: usize) -> Value {
    json!({"maze": {"rows": 21, "columns": 41}, "count": count})
}

fn words() -> Value {
    json!({"word_search": {"words": ["Mars", "Ice cream", "T-Rex", "Straße"], "rows": 8, "columns": 8}})
}

/// It has no puzzle, but far too many placements for that to be proved.
fn endless() -> Value {
    let words = ["ONE", "TWO", "SIX", "TEN"];
    json!({"word_search": {"words": words, "rows": 30, "columns": 30, "alphabet": "A", "forbidden": ["AA"]}})
}

async fn all_solutions(server: &Server, puzzle: &Puzzle) -> Vec<Solution> {
    let options = Some(message(json!({"goal": "GOAL_ALL"})));
    let request = SolveRequest { problem: puzzle.problem.clone(), options };
    Stream::read(server.solver().solve(request).await.unwrap().into_inner())
        .await
        .unwrap()
        .solutions
}

#[tokio::test]
async fn the_puzzle_at_an_index_depends_only_on_the_recipe_and_the_seed() {
    let (one, four) =
        (Server::start(&["--threads", "1"]).await, Server::start(&["--threads", "4"]).await);
    let large_mazes = json!({"maze": {"rows": 201, "columns": 201}});
    for recipe in
        [mazes(0), large_mazes, words(), json!({"sudoku": {}}), json!({"region_queens": {"n": 7}})]
    {
        let request = |seed, count| with(&recipe, json!({"seed": seed, "count": count}));
        let (puzzles, summary) = four.generate(request(0, 20)).await;
        assert_eq!(
            (summary.outcome(), summary.stop_reason()),
            (Outcome::Solved, StopReason::SolutionLimit)
        );
        assert_eq!(one.generate(request(0, 8)).await.0, puzzles[..8]);
        let (others, _) = four.generate(request(1, 0)).await;
        assert_eq!(others.len(), 1);
        assert!(puzzles.iter().all(|puzzle| puzzle.problem != others[0].problem), "{recipe}");
    }
}

#[tokio::test]
async fn solving_a_maze_gives_its_one_route() {
    let server = Server::start(&[]).await;
    for (rows, columns) in [(3, 3), (3, 9), (9, 3), (21, 41)] {
        let (puzzles, _) =
            server.generate(json!({"maze": {"rows": rows, "columns": columns}})).await;
        assert_eq!(all_solutions(&server, &puzzles[0]).await, puzzles[0].solutions);
    }
}

#[tokio::test]
async fn solving_a_word_search_finds_each_word_where_it_was_placed() {
    let server = Server::start(&[]).await;
    let recipes = [
        json!({}),
        json!({"matching": {"case_sensitive": true}, "directions": ["DIRECTION_UP_LEFT", "DIRECTION_DOWN"]}),
        json!({"words": ["grün", "Käse"], "matching": {"ignore_accents": true, "language": "de"}}),
        json!({"words": ["kır", "kirli", "İzmir"], "matching": {"language": "tr"}}),
        json!({"words": ["किताब", "विद्यालय", "पानी"]}),
        json!({"words": ["ήλιος", "🐶🐱🐭", "C#"]}),
    ];
    let by_word = |solutions: &[Solution]| {
        let found = solutions.iter().map(|solution| match solution.kind.clone() {
            Some(solution::Kind::WordHunt(found)) => found,
            other => panic!("{other:?}"),
        });
        found.map(|found| (found.word.clone(), found)).collect::<std::collections::BTreeMap<_, _>>()
    };
    for recipe in recipes {
        let (puzzles, _) =
            server.generate(with(&words(), json!({"word_search": recipe, "count": 5}))).await;
        assert_eq!(puzzles.len(), 5);
        for puzzle in &puzzles {
            assert_eq!(by_word(&all_solutions(&server, puzzle).await), by_word(&puzzle.solutions));
        }
    }
}

#[tokio::test]
async fn a_malformed_recipe_is_refused_with_its_field_and_the_cause() {
    let server = Server::start(&[]).await;
    let word_search = |fields| with(&words(), json!({"word_search": fields}));
    let cases = [
        (json!({}), "recipe: is empty"),
        (mazes(1_000_001), "count: is 1000001, but must be from 0 to 1000000"),
        (with(&mazes(1), json!({"time_limit": "-1s"})), "time_limit: must not be negative"),
        (json!({"maze": {"rows": 4, "columns": 5}}), "maze.rows: is 4, but must be odd"),
        (json!({"maze": {"rows": 5}}), "maze.columns: is 0, but must be from 3 to 10001"),
        (json!({"maze": {"rows": 2001, "columns": 2001}}), "maze.rows: the maze is 2001 by 2001"),
        (word_search(json!({"words": []})), "word_search.words: is empty"),
        (
            word_search(json!({"words": ["A", " - "]})),
            "word_search.words[1]: is \"-\", which has no letter",
        ),
        (
            word_search(json!({"words": ["A;B"]})),
            "word_search.words[0]: is \"A;B\", but a cell cannot hold \";\"",
        ),
        (word_search(json!({"words": vec!["A"; 1001]})), "word_search.words: has 1001 words"),
        (word_search(json!({"rows": 101})), "word_search.rows: is 101"),
        (word_search(json!({"directions": [1, 0]})), "word_search.directions[1]: is not set"),
        (word_search(json!({"alphabet": " "})), "word_search.alphabet: has no letter"),
        (word_search(json!({"matching": {"language": "?"}})), "word_search.matching.language: "),
    ];
    for (request, start) in cases {
        let status = server.open_generate(request).await.unwrap_err();
        assert_eq!(status.code(), Code::InvalidArgument);
        assert!(status.message().starts_with(start), "{}", status.message());
    }
}

#[tokio::test]
async fn only_a_proof_makes_a_recipe_unsolvable() {
    let server = Server::start(&[]).await;
    let too_long = with(&words(), json!({"word_search": {"rows": 7, "columns": 7}, "count": 9}));
    let (_, summary) = server.generate(too_long).await;
    assert_eq!(
        (summary.outcome(), summary.stop_reason()),
        (Outcome::Unsolvable, StopReason::Exhausted)
    );
    assert!(summary.explanation.starts_with("\"Ice cream\" has 8 letters"), "{summary:?}");

    let (_, summary) = server.generate(with(&endless(), json!({"time_limit": "0.1s"}))).await;
    assert_eq!(
        (summary.outcome(), summary.stop_reason()),
        (Outcome::Unknown, StopReason::TimeLimit)
    );
}

#[tokio::test]
async fn a_deadline_ends_the_call_with_a_summary() {
    let server = Server::start(&[]).await;
    let mut request = tonic::Request::new(message(endless()));
    request.set_timeout(std::time::Duration::from_secs(1));
    let events = server.puzzles().generate(request).await.unwrap().into_inner();
    assert_eq!(read_puzzles(events).await.1.stop_reason(), StopReason::TimeLimit);
}

#[tokio::test]
async fn a_call_shares_the_worker_holds_its_admission_and_ends_when_it_is_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--threads", "1", "--max-solves", "2"];
    let daemon = Process::start_with_metrics(folder.path(), &flags).await;
    let first = daemon.open_generate(endless()).await.unwrap();
    assert_eq!(daemon.count(&queens(8), json!({})).await, 92);
    let second = daemon.open_generate(endless()).await.unwrap();
    let refusals = [
        daemon.open_generate(mazes(1)).await.map(drop),
        daemon.analyze(json!({"problem": queens(4)})).await.map(drop),
        daemon.explain(json!({})).await.map(drop),
    ];
    assert_eq!(refusals.map(|reply| reply.unwrap_err().code()), [Code::ResourceExhausted; 3]);

    drop((first, second));
    let is_zero = |series| daemon.metric(series) == Some(0.0);
    let is_idle = || is_zero("active_solves") && is_zero("memory_reserved_bytes{use=\"search\"}");
    until(async || is_idle().then_some(())).await;
    assert_eq!(daemon.metric("solves_total{problem=\"generate\",outcome=\"unknown\"}"), Some(2.0));
}

#[tokio::test]
async fn a_call_waits_for_its_reader_until_the_idle_timeout() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start_with_metrics(folder.path(), &["--idle-timeout", "1s"]).await;
    let events = daemon.open_generate(mazes(1_000_000)).await.unwrap();
    until(async || (daemon.metric("active_solves") == Some(0.0)).then_some(())).await;
    let (puzzles, summary) = read_puzzles(events).await;
    assert_eq!((summary.outcome(), summary.stop_reason()), (Outcome::Solved, StopReason::Idle));
    assert!(puzzles.len() < 10_000, "{}", puzzles.len());
}

#[tokio::test]
async fn a_recipe_that_does_not_fit_in_memory_is_refused() {
    let server = Server::start(&["--max-memory", "16MiB"]).await;
    let status = server.open_generate(json!({"maze": {"rows": 1401, "columns": 1401}})).await;
    assert_eq!(status.unwrap_err().code(), Code::ResourceExhausted);
    assert_eq!(server.generate(mazes(50)).await.0.len(), 50);
}

#[tokio::test]
async fn shutting_down_ends_the_call_with_a_summary() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let events = daemon.open_generate(endless()).await.unwrap();
    let ((_, summary), (status, _)) = tokio::join!(read_puzzles(events), daemon.stop(Signal::TERM));
    assert!(status.success() && summary.stop_reason() == StopReason::Shutdown);
}
