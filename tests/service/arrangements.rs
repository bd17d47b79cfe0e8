//! Permutations and combinations, against sorting every way to take the items.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Outcome, StopReason};
use crate::harness::*;

fn arrangements(stream: &Stream) -> Vec<Vec<String>> {
    let items = |kind| match kind {
        Kind::Permutations(found) => found.items,
        Kind::Combinations(found) => found.items,
        other => panic!("{other:?}"),
    };
    stream.kinds().into_iter().map(items).collect()
}

fn every_order(ranks: &[usize], size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let starting_with = |first: usize| {
        let rest = every_order(&[&ranks[..first], &ranks[first + 1..]].concat(), size - 1);
        rest.into_iter().map(move |rest| [vec![ranks[first]], rest].concat())
    };
    (0..ranks.len()).flat_map(starting_with).collect()
}

#[tokio::test]
async fn random_items_are_arranged_in_order_and_counted_alike() {
    let server = Server::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(13);
    for _ in 0..100 {
        let items: Vec<_> =
            (0..random.usize(..8)).map(|_| random.char('a'..'f').to_string()).collect();
        let ranks: Vec<_> = items
            .iter()
            .map(|item| items.iter().position(|first| first == item).unwrap())
            .collect();
        let size = random.usize(..=items.len() + 1);
        for (kind, field) in [("permutations", "length"), ("combinations", "size")] {
            let mut orders = every_order(
                &ranks,
                if size == 0 && kind == "permutations" { items.len() } else { size },
            );
            orders.retain(|order| kind == "permutations" || order.is_sorted());
            orders.sort();
            orders.dedup();
            let expected: Vec<Vec<_>> = orders
                .iter()
                .map(|order| order.iter().map(|&rank| items[rank].clone()).collect())
                .collect();
            let problem = json!({kind: {"items": items, field: size}});
            assert_eq!(
                arrangements(&server.solve(&problem, json!({})).await),
                expected,
                "{problem}"
            );
            assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64, "{problem}");
        }
    }
}

#[tokio::test]
async fn a_count_is_exact_up_to_int64_and_stops_there() {
    let server = Server::start(&[]).await;
    let distinct = |count: usize| json!({"permutations": {"items": (0..count).map(|item| item.to_string()).collect::<Vec<_>>()}});
    assert_eq!(server.count(&distinct(20), json!({})).await, (1..=20).product::<i64>());
    let halves = json!({"permutations": {"items": (["a", "b"].repeat(500))}});
    for problem in [distinct(21), distinct(1_000), halves] {
        let stream = server.solve(&problem, json!({"goal": "GOAL_COUNT"})).await;
        assert_eq!(
            (stream.ending(), stream.summary.solution_count),
            ((Outcome::Solved, StopReason::SolutionLimit), i64::MAX)
        );
    }
    let exact = json!({"goal": "GOAL_COUNT", "strategy": "STRATEGY_TEXTBOOK", "node_limit": 50});
    assert_eq!(server.solve(&distinct(20), exact).await.summary.nodes, 50);
    assert!(
        server
            .invalid(&distinct(1_001), json!({}))
            .await
            .starts_with("problem.permutations.items: has 1001")
    );
}

#[tokio::test]
async fn items_are_equal_in_normalised_form_and_keep_their_first_spelling() {
    let server = Server::start(&[]).await;
    let stream = server
        .solve(&json!({"combinations": {"items": ["e\u{301}", "É", "é"], "size": 1}}), json!({}))
        .await;
    assert_eq!(arrangements(&stream), [["e\u{301}"], ["É"]]);
}
