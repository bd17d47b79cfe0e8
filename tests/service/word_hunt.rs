//! Word Hunt, compared with a brute-force search for each word.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Answer, Outcome, StopReason, Summary};
use crate::harness::*;
use crate::word_search::{ADJACENCIES, brute_force};

fn points(word: &str) -> i64 {
    [0, 0, 0, 1, 1, 2, 3, 5].get(word.chars().count()).copied().unwrap_or(11)
}

#[tokio::test]
async fn random_boards_match_brute_force_with_every_kernel() {
    let mut servers = Vec::new();
    for simd in simd_choices() {
        servers.push(Server::start(&["--simd", simd]).await);
    }
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..150 {
        let tiles = ["a", "a", "b", "b", "c", "é", "", if round % 2 == 0 { "ab" } else { "c" }];
        let (rows, columns) =
            if round % 7 == 0 { (1, 32) } else { (random.usize(1..7), random.usize(2..7)) };
        let board: Vec<Vec<_>> =
            (0..rows).map(|_| (0..columns).map(|_| tiles[random.usize(..8)]).collect()).collect();
        let mut words: Vec<String> = (0..200)
            .map(|_| (0..random.usize(1..10)).map(|_| tiles[random.usize(..6)]).collect())
            .collect();
        let (adjacency, min_length) = (ADJACENCIES[round % 3], random.usize(..5));
        let paths = |word: &str| {
            let mut found = Vec::new();
            brute_force(&board, word, adjacency, &mut Vec::new(), &mut found);
            found
        };
        let rows: Vec<_> = board.iter().map(|row| row.join(",")).collect();
        let more = json!({"word_hunt": {"adjacency": adjacency, "min_length": min_length}});
        let problem = with(&word_hunt(&rows, json!({"words": words})), more);
        words.retain(|word| word.chars().count() >= min_length && !paths(word).is_empty());
        words.sort();
        words.dedup();

        let listed = servers[0].solve(&problem, json!({"trace": "TRACE_STEPS"})).await;
        assert_eq!(listed.words(), words, "{problem}");
        for (kind, assignments) in listed.kinds().into_iter().zip(&listed.assignments) {
            let Kind::WordHunt(found) = kind else { unreachable!() };
            assert!(
                paths(&found.word).contains(&pairs(&found.cells))
                    && i64::from(found.points) == points(&found.word)
            );
            assert!(
                assignments.iter().map(|assignment| assignment.0.unwrap()).eq(pairs(&found.cells))
            );
        }

        let expected = (words.len() as i64, words.iter().map(|word| points(word)).sum());
        assert_eq!((listed.summary.solution_count, listed.summary.points), expected);
        for server in &servers {
            assert_eq!(server.solve(&problem, json!({})).await.solutions, listed.solutions);
            let counted = server.solve(&problem, json!({"goal": "GOAL_COUNT"})).await.summary;
            assert_eq!((counted.solution_count, counted.points), expected, "{problem}");
        }
    }
}

/// A batch counts small ASCII boards on a fast path, which must decline every other request.
#[tokio::test]
async fn a_batch_counts_what_it_would_list() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut text = |letters: &[u8], length| -> String {
        (0..length).map(|_| char::from(letters[random.usize(..letters.len())])).collect()
    };
    let entry = |number: usize| format!("{};{}\n", text(b"aabcd", 1 + number % 9), 10 + number % 3);
    let list: String = (0..2_000).map(entry).collect();
    let variations = [
        json!({}),
        json!({"min_length": 4}),
        json!({"min_length": -1}),
        json!({"adjacency": 9}),
        json!({"matching": {"case_sensitive": true}}),
        json!({"matching": {"language": "?"}}),
        json!({"word_list": {"dictionary": "absent"}}),
        json!({"word_list": {"dictionary": "list", "min_score": 10}}),
        json!({"word_list": {"dictionary": "list", "min_score": 11}}),
        json!({"word_list": {"dictionary": "list", "min_score": -1}}),
        json!({"word_list": {"dictionary": "list", "exclude": ["a", "aab"]}}),
        json!({"word_list": {"dictionary": "list", "words": ["x"]}}),
        json!({"board": ["ab", "c"]}),
        json!({"board": ["ab,c", "d,aa"]}),
        json!({"board": ["x"]}),
    ];
    let sizes = [(4, 4), (1, 1), (1, 32), (32, 1), (3, 11), (5, 6), (2, 3)];
    let problem = |number: usize| {
        let (rows, columns) = sizes[number % sizes.len()];
        let board: Vec<_> = (0..rows).map(|_| text(b"aAbcdx.", columns)).collect();
        let base = word_hunt(&board, json!({"dictionary": "list"}));
        let base = with(&base, json!({"word_hunt": {"adjacency": ADJACENCIES[number / 105]}}));
        with(&base, json!({"word_hunt": variations[number % variations.len()]}))
    };
    let problems: Vec<_> = (0..315).map(problem).collect();

    for simd in simd_choices() {
        let server = Server::start(&["--simd", simd]).await;
        server.upload("list", "", list.as_bytes()).await.unwrap();
        for limit in [0, 3] {
            let options = |goal| json!({"goal": goal, "max_solutions": limit});
            let counts = server.batch(&problems, options("GOAL_COUNT")).await.unwrap();
            // Listing never uses the kernel.
            let lists = server.batch(&problems, options("GOAL_ALL")).await.unwrap();
            for ((problem, count), list) in problems.iter().zip(counts).zip(lists) {
                let comparable = |summary| Summary { elapsed: None, nodes: 0, ..summary };
                let result = |answer: Answer| (answer.summary.map(comparable), answer.error);
                assert_eq!(result(count), result(list), "{problem}");
            }
        }
    }
}

#[tokio::test]
async fn letters_without_a_bit_in_the_trie_mask_are_found() {
    let server = Server::start(&[]).await;
    let letters: Vec<char> = ('一'..).take(100).collect();
    let words: Vec<String> = letters
        .iter()
        .flat_map(|&first| letters.iter().map(move |&second| format!("{first}{second}")))
        .collect();
    for start in [0, 28, 96] {
        let problem =
            word_hunt(&[String::from_iter(&letters[start..start + 4])], json!({"words": words}));
        assert_eq!(server.solve(&problem, json!({})).await.solutions.len(), 6);
        assert_eq!(server.count(&problem, json!({})).await, 6);
    }
}

#[tokio::test]
async fn a_request_adds_to_and_filters_its_dictionary() {
    let server = Server::start(&[]).await;
    server
        .upload("animals", "", b"Cat;60\nrat;10\ncar;70\nCAT;30\nart;90\nsea lion")
        .await
        .unwrap();
    for (list, expected) in [
        (json!({}), vec!["Cat", "car", "rat"]),
        (json!({"min_score": 40}), vec!["car"]),
        (
            json!({"min_score": 40, "words": ["RAT", "car;5", "tar", "Tar;45", "at;1"]}),
            vec!["rat", "tar"],
        ),
        (
            json!({"words": ["t ar", "at"], "exclude": ["CAR", "At", "absent"]}),
            vec!["Cat", "rat", "t ar"],
        ),
    ] {
        let problem = word_hunt(&["CAT", "XRX"], with(&json!({"dictionary": "animals"}), list));
        assert_eq!(server.solve(&problem, json!({})).await.words(), expected);
        assert_eq!(server.count(&problem, json!({})).await, expected.len() as i64);
    }
    let exact = with(
        &word_hunt(&["CAT"], json!({"dictionary": "animals"})),
        json!({"word_hunt": {"matching": {"case_sensitive": true}}}),
    );
    assert_eq!(server.solve(&exact, json!({})).await.words(), ["CAT"]);
}

#[tokio::test]
async fn a_limited_count_scores_only_the_words_that_it_counts() {
    let server = Server::start(&[]).await;
    let problem = word_hunt(&["seats"], json!({"words": ["sea", "seat", "seats", "eats"]}));
    let summary =
        server.solve(&problem, json!({"goal": "GOAL_COUNT", "max_solutions": 2})).await.summary;
    assert_eq!(
        (summary.stop_reason(), summary.solution_count, summary.points),
        (StopReason::SolutionLimit, 2, 2)
    );
    let first = server.solve(&problem, json!({"goal": "GOAL_FIRST", "pictures": true})).await;
    assert_eq!(first.solutions[0].picture, ["s e a . ."]);
    assert_eq!(
        server
            .solve(&word_hunt(&["xyz"], json!({"words": ["sea"]})), json!({}))
            .await
            .summary
            .outcome(),
        Outcome::Unsolvable
    );
}

/// The node limit replaces a time limit. Each of these boards has far too many paths to try.
#[tokio::test]
async fn searches_for_long_runs_of_one_letter_finish() {
    let server = Server::start(&[]).await;
    let a = |count| "a".repeat(count);
    let words = [a(3), a(30), a(144), a(145), a(29) + "b", a(25) + "bb", a(20) + "c", a(22) + "z"];
    let mut cornered = vec![a(12); 12];
    (cornered[0], cornered[1], cornered[11]) = (a(10) + "xc", a(10) + "xx", a(11) + "b");
    for (board, found) in [(vec![a(12); 12], [0, 1, 2]), (cornered, [0, 1, 4])] {
        for adjacency in &ADJACENCIES[..2] {
            let problem = with(
                &word_hunt(&board, json!({"words": words})),
                json!({"word_hunt": {"adjacency": adjacency}}),
            );
            let stream = server.solve(&problem, json!({"node_limit": 1_000_000})).await;
            let mut expected = found.map(|word| words[word].clone());
            expected.sort();
            assert_eq!(
                (stream.words(), stream.summary.stop_reason()),
                (expected.to_vec(), StopReason::Exhausted)
            );
        }
    }
}

#[tokio::test]
async fn invalid_requests_are_rejected() {
    let server = Server::start(&[]).await;
    let valid = word_hunt(&["ab"], json!({"words": ["ab"]}));
    for (more, expected) in [
        (json!({"word_list": {"words": [" "]}}), "word_list: is empty"),
        (
            json!({"word_list": {"words": ["a", "b;many"]}}),
            "word_list.words[1]: the score \"many\"",
        ),
        (json!({"word_list": {"min_score": -1}}), "word_list.min_score: is -1"),
        (json!({"word_list": {"dictionary": "../words"}}), "word_list.dictionary: is"),
        (json!({"min_length": -1}), "min_length: is -1"),
    ] {
        let message = server.invalid(&with(&valid, json!({"word_hunt": more})), json!({})).await;
        assert!(message.starts_with(&format!("problem.word_hunt.{expected}")), "{message}");
    }
    assert_eq!(
        server.invalid(&valid, json!({"shard": {"count": 2}})).await,
        "options.shard: word_hunt cannot be sharded"
    );
}
