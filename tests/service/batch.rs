//! Tests of `BatchSolve`.

use serde_json::json;
use tonic::Code;

use crate::harness::schema::{Answer, StopReason, Summary};
use crate::harness::*;

fn stop_reason(answer: &Answer) -> StopReason {
    answer.summary.as_ref().unwrap().stop_reason()
}

#[tokio::test]
async fn a_batch_matches_solve_and_reports_invalid_problems_individually() {
    let server = Server::start(&["--threads", "3"]).await;
    let bad = [queens(0), json!({}), word_hunt(&["a"], json!({"dictionary": "absent"}))];
    let problems: Vec<_> =
        bad.into_iter().chain(samples()).chain([queens(3), queens(12)]).collect();
    for goal in ["GOAL_FIRST", "GOAL_ALL", "GOAL_COUNT"] {
        let options = json!({"goal": goal, "max_solutions": 3_000, "pictures": true});
        let answers = server.batch(&problems, options.clone()).await.unwrap();
        let codes = answers[..3].iter().map(|answer| {
            (Code::from(answer.error.as_ref().unwrap().code), answer.summary.is_some())
        });
        assert!(codes.eq([
            (Code::InvalidArgument, false),
            (Code::InvalidArgument, false),
            (Code::NotFound, false)
        ]));
        for (problem, answer) in problems.iter().zip(answers).skip(3) {
            let solved = server.solve(problem, options.clone()).await;
            let comparable = |summary| Summary { elapsed: None, nodes: 0, ..summary };
            assert_eq!(
                (answer.solutions, answer.summary.map(comparable)),
                (solved.solutions, Some(comparable(solved.summary)))
            );
        }
    }
    assert!(server.batch(&[], json!({})).await.unwrap().is_empty());
}

#[tokio::test]
async fn invalid_options_or_too_many_problems_fail_the_whole_batch() {
    let server = Server::start(&[]).await;
    for (count, options, field) in [
        (10_001, json!({}), "problems:"),
        (1, json!({"trace": "TRACE_STEPS"}), "options.trace:"),
        (1, json!({"goal": "GOAL_ALL", "resume_token": "AAAA"}), "options.resume_token:"),
        (1, json!({"max_solutions": -1}), "options.max_solutions:"),
    ] {
        let status = server.batch(&vec![queens(4); count], options).await.unwrap_err();
        assert!(
            status.code() == Code::InvalidArgument && status.message().starts_with(field),
            "{status:?}"
        );
    }
}

#[tokio::test]
async fn endless_problems_do_not_starve_the_others_and_stop_at_the_time_limit() {
    let server = Server::start(&["--threads", "1"]).await;
    let answers = server
        .batch(
            &[queens(25), queens(26), queens(8)],
            json!({"goal": "GOAL_COUNT", "time_limit": "2s"}),
        )
        .await
        .unwrap();
    assert!(answers.iter().map(stop_reason).eq([
        StopReason::TimeLimit,
        StopReason::TimeLimit,
        StopReason::Exhausted
    ]));

    // There is no time even to validate most of these, but each still gets a token.
    let large = json!({"n_queens": {"n": 3_000, "placed": cells(&[(0, 0)])}});
    let answers = server
        .batch(&vec![large.clone(); 10_000], json!({"goal": "GOAL_COUNT", "time_limit": "0.01s"}))
        .await
        .unwrap();
    assert!(answers.iter().all(|answer| stop_reason(answer) == StopReason::TimeLimit));
    let token = &answers[9_999].summary.as_ref().unwrap().resume_token;
    assert_eq!(
        server
            .solve(&large, json!({"goal": "GOAL_COUNT", "resume_token": token, "node_limit": 1}))
            .await
            .summary
            .nodes,
        1
    );
}

/// The client rejects a reply of more than 4 MiB, so this also checks the reply's size.
#[tokio::test]
async fn a_full_reply_is_truncated_at_the_same_point_for_any_thread_count() {
    let server = Server::start(&["--threads", "4"]).await;
    let problems =
        [queens(11), queens(12), queens(6), queens(13), queens(3), queens(12), queens(4)];
    let options = json!({"goal": "GOAL_ALL", "pictures": true});
    let mut replies = Vec::new();
    for threads in [1, 4] {
        let mut answers =
            server.batch(&problems, with(&options, json!({"threads": threads}))).await.unwrap();
        answers.iter_mut().for_each(|answer| answer.summary.as_mut().unwrap().elapsed = None);
        replies.push(answers);
    }
    assert!(replies[0] == replies[1]);
    let is_cut = replies[0].iter().map(|answer| stop_reason(answer) == StopReason::SizeLimit);
    assert!(is_cut.eq([false, true, true, true, false, true, true]));

    let Answer { solutions, summary, .. } = replies[0].remove(1);
    let rest = server
        .solve(&queens(12), with(&options, json!({"resume_token": summary.unwrap().resume_token})))
        .await;
    assert!(
        [solutions, rest.solutions].concat() == server.solve(&queens(12), options).await.solutions
    );
}

/// Workers take small problems in chunks, and a larger problem ends its chunk early.
#[tokio::test]
async fn many_small_problems_fill_a_reply_in_order_for_any_thread_count() {
    let server = Server::start(&["--threads", "4"]).await;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3 {
        let mut size = || if random.u8(..200) == 0 { 10 } else { random.usize(1..=6) };
        let problems: Vec<_> = (0..10_000).map(|_| queens(size() as _)).collect();
        let answer = async |threads| {
            let options = json!({"goal": "GOAL_ALL", "pictures": true, "threads": threads});
            let answers = server.batch(&problems, options).await.unwrap().into_iter();
            answers.map(|answer| (stop_reason(&answer), answer.solutions)).collect::<Vec<_>>()
        };
        let (alone, shared) = (answer(1).await, answer(4).await);
        assert!(alone == shared);
        let cut = alone.iter().position(|(stop, _)| *stop == StopReason::SizeLimit).unwrap();
        assert!(cut > 1_000 && alone[cut + 1..].iter().all(|(_, found)| found.is_empty()));
    }
}

#[tokio::test]
async fn long_summaries_and_errors_do_not_overflow_the_reply() {
    let server = Server::start(&[]).await;
    // The queen attacks both open squares of column 1, so that whole column is the conflict.
    let blocked: Vec<_> = (2..12).map(|row| (row, 1)).collect();
    let stuck =
        json!({"n_queens": {"n": 12, "placed": cells(&[(0, 0)]), "blocked": cells(&blocked)}});
    let misspelt = json!({"word_search": {"matching": {"language": "\u{1}".repeat(100)}}});
    let problems: Vec<_> =
        [queens(14)].into_iter().chain([stuck, misspelt].into_iter().cycle().take(9_999)).collect();
    let answers = server.batch(&problems, json!({"goal": "GOAL_ALL"})).await.unwrap();
    assert!(!answers[0].summary.as_ref().unwrap().resume_token.is_empty());
    assert!(answers.iter().all(|answer| answer.summary.is_some() != answer.error.is_some()));
}
