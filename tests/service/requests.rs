//! Invalid requests get an error that names the field and the cause.

use serde_json::json;

use crate::harness::*;

#[tokio::test]
async fn invalid_problems_are_rejected() {
    let server = Server::start(&[]).await;
    let search = |more| with(&word_search(&["AB"], "A"), json!({"word_search": more}));
    for (problem, expected) in [
        (json!({}), "problem: is empty"),
        (queens(0), "problem.n_queens.n: is 0, but must be from 1 to 10000"),
        (queens(10_001), "problem.n_queens.n: is 10001"),
        (
            json!({"n_queens": {"n": 8, "placed": cells(&[(0, 0), (8, 0)])}}),
            "problem.n_queens.placed[1]: (8, 0) is off",
        ),
        (
            json!({"n_queens": {"n": 8, "blocked": cells(&[(0, -1)])}}),
            "problem.n_queens.blocked[0]: (0, -1) is off",
        ),
        (search(json!({"board": []})), "problem.word_search.board: there is no row"),
        (
            search(json!({"board": ["AB", "", "C"]})),
            "problem.word_search.board: row 1 has a length of 1",
        ),
        (
            search(json!({"board": ["A".repeat(1_000_001)]})),
            "problem.word_search.board: row 0 passes the limit",
        ),
        (search(json!({"word": " \u{FEFF}"})), "problem.word_search.word: has no letter"),
        (
            search(json!({"word": "é".repeat(10_001)})),
            "problem.word_search.word: has more than 10000",
        ),
        (search(json!({"adjacency": 9})), "problem.word_search.adjacency: is 9"),
        (
            search(json!({"matching": {"language": "\n".to_owned() + &"?".repeat(50_000)}})),
            "problem.word_search.matching.language: ",
        ),
    ] {
        let message = server.invalid(&problem, json!({})).await;
        assert!(message.starts_with(expected) && message.len() < 500, "{message}");
    }
}

#[tokio::test]
async fn invalid_options_are_rejected() {
    let server = Server::start(&[]).await;
    let shard =
        |index, count| json!({"goal": "GOAL_COUNT", "shard": {"index": index, "count": count}});
    for (options, expected) in [
        (json!({"goal": 99}), "options.goal: is 99"),
        (json!({"goal": "GOAL_BEST"}), "options.goal: is GOAL_BEST, but n_queens takes"),
        (json!({"strategy": -1}), "options.strategy: "),
        (json!({"trace": 4}), "options.trace: "),
        (json!({"max_solutions": -1}), "options.max_solutions: is -1"),
        (json!({"node_limit": -1}), "options.node_limit: "),
        (json!({"threads": -1}), "options.threads: "),
        (json!({"time_limit": "-0.5s"}), "options.time_limit: must not be negative"),
        (json!({"progress_interval": "-1s"}), "options.progress_interval: "),
        (json!({"resume_token": "AAAA"}), "options.resume_token: needs GOAL_ALL or GOAL_COUNT"),
        (json!({"shard": {"index": 0, "count": 2}}), "options.shard: needs GOAL_ALL or GOAL_COUNT"),
        (shard(2, 2), "options.shard.index: is 2"),
        (shard(0, 0), "options.shard.count: is 0"),
        (shard(0, 1_000_001), "options.shard.count: "),
    ] {
        let message = server.invalid(&queens(8), options).await;
        assert!(message.starts_with(expected), "{message}");
    }
}

#[tokio::test]
async fn the_largest_numbers_mean_no_limit() {
    let server = Server::start(&[]).await;
    let longest = "315576000000s";
    let options = json!({
        "max_solutions": i64::MAX, "node_limit": i64::MAX, "threads": i32::MAX, "time_limit": longest, "progress_interval": longest,
    });
    assert_eq!(server.count(&queens(6), options).await, 4);
}

#[tokio::test]
async fn a_resume_token_is_valid_only_for_its_own_request() {
    let server = Server::start(&[]).await;
    let token = server
        .solve(&queens(8), json!({"goal": "GOAL_ALL", "max_solutions": 40}))
        .await
        .summary
        .resume_token;
    let options = json!({"goal": "GOAL_ALL", "resume_token": token});
    assert!(server.invalid(&queens(9), options.clone()).await.contains("another request"));
    for other in [
        json!({"goal": "GOAL_COUNT"}),
        json!({"strategy": "STRATEGY_TEXTBOOK"}),
        json!({"shard": {"count": 2}}),
    ] {
        assert!(
            server.invalid(&queens(8), with(&options, other)).await.contains("another request")
        );
    }
    for offset in 0..token.len() {
        let (before, after) = (&token[..offset], &token[offset + 1..]);
        let other = if &token[offset..=offset] == "A" { "B" } else { "A" };
        for damaged in [format!("{before}{other}{after}"), format!("{before}{after}")] {
            assert!(
                server
                    .invalid(&queens(8), with(&options, json!({"resume_token": damaged})))
                    .await
                    .contains("damaged")
            );
        }
    }
    let pasted =
        json!({"resume_token": format!(" {token}\n"), "strategy": "STRATEGY_AUTO", "seed": 3});
    assert_eq!(server.solve(&queens(8), with(&options, pasted)).await.solutions[0].index, 40);
}
