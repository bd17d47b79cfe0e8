//! Exact cover and region queens, against plain recursions.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::*;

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

/// Covers the primary items in their order.
fn brute_force(primary: &[String], subsets: &[Vec<String>], chosen: &[i32]) -> Vec<Vec<i32>> {
    let used = || chosen.iter().flat_map(|&subset| &subsets[subset as usize]);
    let Some(item) = primary.iter().find(|&item| !used().any(|other| other == item)) else {
        let mut chosen = chosen.to_vec();
        chosen.sort();
        return vec![chosen];
    };
    let clash = |one: &String, other: &String| {
        one.split(':').next() == other.split(':').next() && (one != other || !one.contains(':'))
    };
    let fits = |items: &Vec<String>| {
        items.contains(item) && !items.iter().any(|one| used().any(|other| clash(one, other)))
    };
    let fitting = (0..).zip(subsets).filter(|(_, items)| fits(items));
    fitting
        .flat_map(|(subset, _)| brute_force(primary, subsets, &[chosen, &[subset]].concat()))
        .collect()
}

#[tokio::test]
async fn random_covers_with_colours_match_brute_force_with_every_kernel() {
    let servers = [Server::start(&[]).await, Server::start(&["--simd", "off"]).await];
    let mut random = Rng::with_seed(10);
    // The numbers of subsets reach each width of the kernel's sets, and pass the widest.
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
        let mut expected = brute_force(&primary, &subsets, &[]);
        expected.sort();
        assert_eq!(
            numbers(&servers[round % 2].solve(&problem, json!({"goal": "GOAL_ALL"})).await),
            expected
        );
        for server in &servers {
            assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64);
        }
    }
}

#[tokio::test]
async fn more_items_than_the_kernel_takes_are_counted_too() {
    let server = Server::start(&[]).await;
    // A ring of dominoes has two tilings.
    let primary: Vec<_> = (0..300).map(|item| format!("{item}:00")).collect();
    let subsets: Vec<_> = (0..300)
        .map(|item| vec![primary[item].clone(), primary[(item + 1) % 300].clone()])
        .collect();
    assert_eq!(server.count(&cover(&primary, &[], &subsets), json!({})).await, 2);
}

#[tokio::test]
async fn bad_covers_name_the_item() {
    let server = Server::start(&[]).await;
    let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
    for (primary, subset, expected) in [
        ("", "a", "primary: is empty"),
        ("a x", "a", "secondary[0]: \"x\" is declared twice"),
        ("a", "a zz", "subsets[0].items: \"zz\" is neither"),
        ("a", "x:1", "subsets[0].items: has no primary item"),
        ("a", "a x:1 x:2", "subsets[0].items: has the item of \"x:2\" twice"),
        ("a", "a:1", "subsets[0].items: \"a:1\" gives a primary item a colour"),
        ("a", "a x:", "subsets[0].items: \"x:\" has no colour"),
    ] {
        let message =
            server.invalid(&cover(&words(primary), &["x"], &[words(subset)]), json!({})).await;
        assert!(message.starts_with(&format!("problem.exact_cover.{expected}")), "{message}");
    }
    let summary = server.solve(&cover(&words("a b"), &[], &[words("a")]), json!({})).await.summary;
    assert_eq!(summary.explanation, "No subset has the item \"b\".");
}

fn region_placements(regions: &[Vec<u8>], rows: &[i32]) -> Vec<Vec<i32>> {
    if rows.len() == regions.len() {
        return vec![rows.to_vec()];
    }
    let region = |row: i32, column: usize| regions[row as usize][column];
    let is_safe = |&row: &i32| {
        rows.last().is_none_or(|last| last.abs_diff(row) > 1)
            && rows.iter().enumerate().all(|(column, &other)| {
                other != row && region(other, column) != region(row, rows.len())
            })
    };
    (0..regions.len() as i32)
        .filter(is_safe)
        .flat_map(|row| region_placements(regions, &[rows, &[row]].concat()))
        .collect()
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
    for (regions, expected) in [
        ("AB", "is 1 by 2"),
        ("AA\nAA", "has 1 regions"),
        ("A,\nA,B", "cell (0, 1) is in no region"),
    ] {
        let message =
            server.invalid(&json!({"region_queens": {"regions": [regions]}}), json!({})).await;
        assert!(
            message.starts_with(&format!("problem.region_queens.regions: {expected}")),
            "{message}"
        );
    }
}
