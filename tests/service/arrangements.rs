//! Tests permutations and combinations against brute force.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{CombinationsSolution, Outcome, StopReason};
use crate::harness::*;
use crate::oracle;

#[tokio::test]
async fn listings_and_counts_of_random_items_match_brute_force() {
    let server = Server::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..100 {
        let items: Vec<_> =
            (0..random.usize(..8)).map(|_| random.char('a'..'f').to_string()).collect();
        let size = random.usize(..=items.len() + 1);
        for (kind, field) in [("permutations", "length"), ("combinations", "size")] {
            let problem = json!({kind: {"items": items, field: size}});
            let expected = oracle::solutions(&problem).unwrap();
            assert_eq!(server.solve(&problem, json!({})).await.kinds(), expected, "{problem}");
            assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64, "{problem}");
        }
    }
}

#[tokio::test]
async fn a_count_is_exact_until_it_saturates_at_the_int64_limit() {
    let server = Server::start(&[]).await;
    let distinct = |count: usize| json!({"permutations": {"items": (0..count).map(|item| item.to_string()).collect::<Vec<_>>()}});
    assert_eq!(server.count(&distinct(20), json!({})).await, (1..=20).product::<i64>());
    let halves = json!({"permutations": {"items": (["a", "b"].repeat(500))}});
    for problem in [distinct(21), distinct(1_000), halves] {
        let stream = server.solve(&problem, json!({"goal": "GOAL_COUNT"})).await;
        assert_eq!(
            (stream.outcome_and_reason(), stream.summary.solution_count),
            ((Outcome::Solved, StopReason::SolutionLimit), i64::MAX)
        );
    }
    let exact = json!({"goal": "GOAL_COUNT", "strategy": "STRATEGY_TEXTBOOK", "node_limit": 50});
    assert_eq!(server.solve(&distinct(20), exact).await.summary.nodes, 50);
    assert_eq!(
        server.invalid(&distinct(1_001), json!({})).await,
        "problem.permutations.items: has 1001 items, but the limit is 1000"
    );
}

#[tokio::test]
async fn items_are_equal_in_normalised_form_and_keep_their_first_spelling() {
    let server = Server::start(&[]).await;
    let stream = server
        .solve(&json!({"combinations": {"items": ["e\u{301}", "É", "é"], "size": 1}}), json!({}))
        .await;
    let solution =
        |item: &str| Kind::Combinations(CombinationsSolution { items: vec![item.into()] });
    assert_eq!(stream.kinds(), ["e\u{301}", "É"].map(solution));
}
