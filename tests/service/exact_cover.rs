//! Tests exact cover and region queens against brute force.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::*;
use crate::oracle::{exact_covers, region_placements};

fn cover(primary: &[String], secondary: &[&str], subsets: &[Vec<String>]) -> Value {
    let subsets: Vec<_> = subsets.iter().map(|items| json!({"items": items})).collect();
    json!({"exact_cover": {"primary": primary, "secondary": secondary, "subsets": subsets}})
}

fn numbers(stream: &Stream) -> Vec<Vec<i32>> {
    let numbers = |kind| match kind {
        Kind::ExactCover(found) => found.subsets,
        Kind::RegionQueens(found) => found.rows,
        other => panic!("{other:?}"),
    };
    let mut found: Vec<_> = stream.kinds().into_iter().map(numbers).collect();
    found.sort();
    found
}

#[tokio::test]
async fn random_covers_with_colours_match_brute_force_with_every_kernel() {
    let mut servers = Vec::new();
    for simd in simd_choices() {
        servers.push(Server::start(&["--simd", simd]).await);
    }
    let mut random = Rng::with_seed(10);
    // These numbers of subsets reach each width of the kernel's bitsets, and exceed the widest.
    for (round, subsets) in
        [12, 30, 64, 65, 130, 260, 520, 1_100].into_iter().cycle().take(32).enumerate()
    {
        let primary: Vec<_> =
            (0..6 + subsets.min(300) / 25).map(|item| format!("p{item}")).collect();
        let subset = |_| {
            let count = random.usize(1..4) + subsets / 90;
            let mut items = random.choose_multiple(primary.iter().cloned(), count.min(6));
            items.extend(["x", "y"].iter().filter_map(|name| {
                Some(format!("{name}{}", ["", ":1", ":1", ":2"].get(random.usize(..8))?))
            }));
            items
        };
        let subsets: Vec<_> = (0..subsets).map(subset).collect();
        let problem = cover(&primary, &["x", "y"], &subsets);
        let mut expected = exact_covers(&primary, &subsets, &[]);
        expected.sort();
        let listed =
            servers[round % servers.len()].solve(&problem, json!({"goal": "GOAL_ALL"})).await;
        assert_eq!(numbers(&listed), expected);
        for server in &servers {
            assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64);
        }
    }
}

#[tokio::test]
async fn a_cover_with_too_many_items_for_the_kernel_is_counted() {
    let server = Server::start(&[]).await;
    // A cycle has two perfect matchings.
    let primary: Vec<_> = (0..300).map(|item| format!("{item}:00")).collect();
    let subsets: Vec<_> = (0..300)
        .map(|item| vec![primary[item].clone(), primary[(item + 1) % 300].clone()])
        .collect();
    assert_eq!(server.count(&cover(&primary, &[], &subsets), json!({})).await, 2);
}

#[tokio::test]
async fn errors_and_explanations_name_the_item() {
    let server = Server::start(&[]).await;
    let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    for (primary, subset, expected) in [
        ("", "a", "primary: is empty, so there is nothing to cover"),
        ("a x", "a", "secondary[0]: \"x\" is declared twice"),
        ("a", "a zz", "subsets[0].items: \"zz\" is neither a primary nor a secondary item"),
        ("a", "x:1", "subsets[0].items: has no primary item"),
        ("a", "a x:1 x:2", "subsets[0].items: has the item of \"x:2\" twice"),
        ("a", "a:1", "subsets[0].items: \"a:1\" gives a primary item a colour"),
        ("a", "a x:", "subsets[0].items: \"x:\" has no colour after its colon"),
    ] {
        let message =
            server.invalid(&cover(&words(primary), &["x"], &[words(subset)]), json!({})).await;
        assert_eq!(message, format!("problem.exact_cover.{expected}"));
    }
    let summary = server.solve(&cover(&words("a b"), &[], &[words("a")]), json!({})).await.summary;
    assert_eq!(summary.explanation, "No subset has the item \"b\".");
}

#[tokio::test]
async fn region_queens_match_brute_force() {
    let server = Server::start(&[]).await;
    let mut random = Rng::with_seed(11);
    for side in (1..=8).cycle().take(40) {
        let mut region = |row, column| b'a' + if row == column { row } else { random.u8(..side) };
        let regions: Vec<Vec<u8>> =
            (0..side).map(|row| (0..side).map(|column| region(row, column)).collect()).collect();
        let problem = json!({"region_queens": {"regions": regions.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>()}});
        let expected = region_placements(&regions, &[]);
        assert_eq!(numbers(&server.solve(&problem, json!({"goal": "GOAL_ALL"})).await), expected);
        assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64);
    }
}

#[tokio::test]
async fn invalid_regions_are_rejected_with_the_cause() {
    let server = Server::start(&[]).await;
    for (regions, expected) in [
        ("AB", "is 1 by 2, but must be square"),
        ("AA\nAA", "has 1 regions, but needs 2: one for each row"),
        ("A,\nA,B", "cell (0, 1) is in no region"),
    ] {
        let message =
            server.invalid(&json!({"region_queens": {"regions": [regions]}}), json!({})).await;
        assert_eq!(message, format!("problem.region_queens.regions: {expected}"));
    }
}
