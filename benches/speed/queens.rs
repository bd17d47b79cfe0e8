//! Benchmarks of counting N-Queens solutions, and of finding one.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::{cells, queens};
use crate::measure::*;

/// The baseline: the usual recursion on masks of the attacked rows and diagonals.
fn bitmask_count(all: u32, taken: u32, rising: u32, falling: u32) -> i64 {
    let (mut free, mut count) = (all & !(taken | rising | falling), i64::from(taken == all));
    while free != 0 {
        let row = 1 << free.trailing_zeros();
        free &= free - 1;
        count += bitmask_count(all, taken | row, (rising | row) << 1, (falling | row) >> 1);
    }
    count
}

/// Counts the solutions whose first queen is in the upper half, and doubles that. `n` must be even.
fn mirrored_count(n: u32) -> i64 {
    let first_rows = (0..n / 2).map(|row| 1 << row);
    2 * first_rows.map(|row| bitmask_count((1 << n) - 1, row, row << 1, row >> 1)).sum::<i64>()
}

pub async fn run() {
    let (baseline, expected) =
        wall_seconds(async { mirrored_count(std::hint::black_box(16)) }).await;
    report("16 queens, the bitmask baseline with mirror symmetry", baseline, "s");
    for simd in simd_choices() {
        let daemon = Daemon::start(&["--simd", simd]).await;
        let seconds = best_of(5, async || {
            let (seconds, count) =
                daemon.processor_seconds(daemon.count(&queens(16), json!({"threads": 1}))).await;
            assert_eq!(count, expected);
            seconds
        })
        .await;
        report(
            &format!("16 queens on one thread, --simd {simd}"),
            seconds,
            &format!("s, {:.0} times the baseline", baseline / seconds),
        );
    }

    let daemon = Daemon::start(&["--threads", "2"]).await;
    let count = async |n, threads| daemon.count(&queens(n), json!({"threads": threads})).await;
    let two_counts = best_of(5, async || {
        wall_seconds(async { tokio::join!(count(18, 1), count(18, 1)) }).await.0
    })
    .await;
    let one_count = best_of(5, async || wall_seconds(count(18, 2)).await.0).await;
    report(
        "18 queens, one count on two threads over two on one each",
        two_counts / 2.0 / one_count,
        "times the throughput",
    );
    report("19 queens on two threads", wall_seconds(count(19, 2)).await.0, "s");

    let first = async |problem, seed: usize| {
        let (seconds, stream) = wall_seconds(daemon.solve(&problem, json!({"seed": seed}))).await;
        let Kind::NQueens(placement) = stream.kinds().remove(0) else { unreachable!() };
        (seconds, placement.rows)
    };
    let (mut slowest, mut slowest_placed) = (0f64, 0f64);
    for n in 4..=1_000 {
        let (seconds, rows) = first(queens(n), n).await;
        slowest = slowest.max(seconds);
        // Place part of that solution's mirror image, so that a different solution exists.
        let placed: Vec<_> =
            (0..).zip(rows).step_by(10).map(|(column, row)| (row, n as i32 - 1 - column)).collect();
        slowest_placed = slowest_placed
            .max(first(json!({"n_queens": {"n": n, "placed": cells(&placed)}}), 0).await.0);
    }
    report("one solution, the slowest of n = 4 to 1,000", slowest, "s");
    report("the same with a tenth of the queens placed", slowest_placed, "s");
    report("one solution of 10,000 queens", first(queens(10_000), 0).await.0, "s");
}
