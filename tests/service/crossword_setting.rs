//! The tools for crossword setters: the further rules of a fill, `Analyze` and `Generate`.

use serde_json::{Value, json};
use tonic::{Code, Status};

use crate::crossword::{all, crossword};
use crate::harness::schema::{AnalyzeResponse, Outcome, StopReason, Verdict, problem, solution};
use crate::harness::*;

const HOOK: [&str; 3] = ["...", "##.", "##."];

#[track_caller]
fn assert_invalid(status: Status, message: &str) {
    assert_eq!((status.code(), status.message()), (Code::InvalidArgument, message));
}

fn slot(row: i32, column: i32, down: bool) -> Value {
    json!({"start": {"row": row, "column": column}, "down": down})
}

fn counts(reply: &AnalyzeResponse) -> Vec<(i32, &str, i64)> {
    reply.slots.iter().map(|slot| (slot.number, slot.pattern.as_str(), slot.word_count)).collect()
}

fn verdicts(reply: &AnalyzeResponse) -> Vec<(&str, Verdict)> {
    reply.words.iter().map(|word| (word.word.as_str(), word.verdict())).collect()
}

#[tokio::test]
async fn bars_end_slots_and_are_drawn() {
    let server = Server::start(&[]).await;
    let bars = json!({"bars_right": cells(&[(0, 0)]), "bars_below": cells(&[(0, 2)])});
    let problem = crossword(&["...", "..."], &["AT", "OWL", "GO", "AW"], bars);
    let stream = server.solve(&problem, json!({"goal": "GOAL_ALL", "pictures": true})).await;
    let pictures: Vec<_> = stream.solutions.iter().map(|fill| fill.picture.join("/")).collect();
    assert_eq!(pictures, ["G|A T/    -/O W L"]);
}

#[tokio::test]
async fn the_new_fields_are_validated() {
    let server = Server::start(&[]).await;
    let cases = [
        (json!({"bars_right": cells(&[(0, 3)])}), "bars_right[0]: (0, 3) is off the 3 by 3 board"),
        (json!({"bars_below": cells(&[(-1, 0)])}), "bars_below[0]: (-1, 0) is off"),
        (json!({"bars_right": cells(&[(0, 0)])}), "grid: the open cell (0, 0) is in no slot"),
        (json!({"max_shared_substring": -1}), "max_shared_substring: is -1, but must be from 0"),
    ];
    for (more, cause) in cases {
        let message = server.invalid(&crossword(&HOOK, &["CAT"], more), json!({})).await;
        assert!(message.starts_with(&format!("problem.crossword.{cause}")), "{message}");
    }
}

#[tokio::test]
async fn shared_substrings_are_limited_unless_both_entries_are_given() {
    let server = Server::start(&[]).await;
    let fills = async |grid, limit: i32| {
        let more = json!({"max_shared_substring": limit});
        all(&server, &crossword(&[grid], &["MEAT", "EATEN", "MEATY", "ROBIN"], more)).await
    };
    assert_eq!(fills("....#.....", 2).await, ["MEAT#ROBIN"]);
    assert_eq!(fills("MEAT#.....", 3).await, ["MEAT#EATEN", "MEAT#ROBIN"]);
    assert_eq!(fills("MEAT#MEATY", 1).await, ["MEAT#MEATY"]);
}

#[tokio::test]
async fn checked_crossings_must_match_a_word_but_are_not_filled() {
    let server = Server::start(&[]).await;
    let region = json!({"region": cells(&[(0, 0)])});
    let unchecked = crossword(&["...", "##.", "##N"], &["CAT", "DOG", "TEN"], region);
    assert_eq!(all(&server, &unchecked).await.len(), 3);
    let checked = with(&unchecked, json!({"crossword": {"check_crossings": true}}));
    assert_eq!(all(&server, &checked).await, ["CAT/##./##N"]);
}

#[tokio::test]
async fn propagation_is_reported_by_slot_and_cell_even_beside_a_slot_without_words() {
    let server = Server::start(&[]).await;
    let grid = ["...#Q.", "##.###", "##.#OX"];
    let problem = crossword(&grid, &["CAT", "COT", "TEN", "TIN", "ZOO", "AT"], json!({}));
    let reply = server.analyze(json!({"problem": problem})).await.unwrap();
    assert_eq!(counts(&reply), [(1, "...", 2), (3, "Q.", 0), (4, "OX", 1), (2, "...", 2)]);
    let letters: Vec<_> = reply.cells.iter().map(|cell| cell.undecided.concat()).collect();
    assert_eq!(letters, ["C", "AO", "T", "Q", "", "EI", "N", "O", "X"]);
}

#[tokio::test]
async fn propagation_also_revises_slots_with_thousands_of_words() {
    let (server, mut words) = (Server::start(&[]).await, random_words(6_000, 6..=6));
    words.sort();
    words.dedup();
    let crossing = words.iter().filter(|word| !word.ends_with('e')).count() as i64;
    words.extend("taoinshrdlc".chars().map(|letter| format!("{letter}x")));
    let problem = crossword(&["......", "#####."], &words, json!({}));
    let reply = server.analyze(json!({"problem": problem})).await.unwrap();
    assert_eq!(counts(&reply), [(1, "......", crossing), (2, "..", 11)]);
}

#[tokio::test]
async fn a_slots_words_are_listed_by_score_with_their_verdicts() {
    use Verdict::{Fillable, Unfillable};
    let server = Server::start(&[]).await;
    let words = ["cab;90", "cot;70", "cat;70", "cut;80", "ten", "dog;99"];
    let problem = crossword(&["C..#CUT", "##.####", "##.####"], &words, json!({}));
    let request = json!({"problem": problem, "slot": slot(0, 0, false)});
    let reply = server.analyze(request.clone()).await.unwrap();
    let expected = [("cab", Unfillable), ("cut", Unfillable), ("cat", Fillable), ("cot", Fillable)];
    assert_eq!((verdicts(&reply), reply.complete), (expected.to_vec(), true));
    let reply = server.analyze(with(&request, json!({"max_words": 3}))).await.unwrap();
    assert_eq!(verdicts(&reply), expected[..3]);
    let reply = server.analyze(with(&request, json!({"slot": slot(0, 4, false)}))).await.unwrap();
    assert_eq!(verdicts(&reply), [("cut", Fillable)]);
}

#[tokio::test]
async fn words_that_are_not_settled_in_time_are_unknown() {
    let server = Server::start(&[]).await;
    let problem = crossword(&["........"; 8], &random_words(30_000, 8..=8), json!({}));
    let request = json!({"problem": problem, "slot": slot(0, 0, true), "time_limit": "0.01s"});
    let reply = server.analyze(request).await.unwrap();
    assert_eq!((reply.words.len(), reply.complete), (100, false));
    assert_eq!(reply.words[99].verdict(), Verdict::Unknown);
}

#[tokio::test]
async fn an_unknown_slot_is_refused_with_the_reason() {
    let server = Server::start(&[]).await;
    let problem = crossword(&HOOK, &["CAT"], json!({"region": cells(&[(0, 0)])}));
    let cases = [
        (slot(3, 0, false), "slot.start: (3, 0) is off the 3 by 3 board, which counts from 0"),
        (slot(0, 0, true), "slot: (0, 0) is in no down slot"),
        (slot(0, 1, false), "slot: (0, 1) is inside 1 Across, which starts at (0, 0)"),
        (slot(0, 2, true), "slot: 2 Down is outside the region"),
    ];
    for (slot, message) in cases {
        let request = json!({"problem": problem, "slot": slot});
        assert_invalid(server.analyze(request).await.unwrap_err(), message);
    }
}

#[tokio::test]
async fn a_theme_becomes_a_problem_that_its_fill_solves() {
    let server = Server::start(&[]).await;
    let list = json!({"dictionary": "english"});
    let recipe = json!({"rows": 9, "columns": 9, "theme": ["Dead end"], "word_list": list, "max_shared_substring": 3});
    let request = json!({"crossword": recipe, "count": 2, "time_limit": "600s"});
    let (puzzles, summary) = server.generate(request).await;
    assert_eq!((puzzles.len(), summary.outcome()), (2, Outcome::Solved));
    assert_ne!(puzzles[0].solutions, puzzles[1].solutions);

    let Some(problem::Kind::Crossword(draft)) = puzzles[0].problem.clone().unwrap().kind else {
        panic!()
    };
    let Some(solution::Kind::Crossword(fill)) = &puzzles[0].solutions[0].kind else { panic!() };
    assert_eq!((draft.grid[4].as_str(), draft.max_shared_substring), ("#DEADEND#", 3));
    let agrees = |(given, filled)| given == filled || given == '.' && filled != '#';
    assert!(draft.grid.concat().chars().zip(fill.grid.concat().chars()).all(agrees));
    let unlisted = fill.entries.iter().filter(|entry| entry.score == 0);
    assert!(unlisted.into_iter().all(|entry| entry.word == "DEADEND"));
    let again =
        json!({"crossword": {"grid": draft.grid, "word_list": list, "max_shared_substring": 3}});
    assert_eq!(server.solve(&again, json!({})).await.summary.outcome(), Outcome::Solved);
}

#[tokio::test]
async fn a_recipe_that_cannot_work_is_refused_with_the_reason() {
    let server = Server::start(&[]).await;
    let base = json!({"rows": 5, "columns": 5, "word_list": {"words": random_words(50, 3..=5)}});
    let cases = [
        (
            json!({"theme": ["thrice"]}),
            "theme[0]: \"thrice\" has 6 letters, but the grid has only 5 columns",
        ),
        (json!({"theme": ["a-t"]}), "theme[0]: \"a-t\" has 2 letters, but a slot has at least 3"),
        (json!({"theme": ["tea", "T.E.A."]}), "theme[1]: \"T.E.A.\" is given twice"),
        (json!({"theme": ["téa", "tea"]}), "theme[1]: \"tea\" is given twice"),
        (json!({"theme": ["r2d2"]}), "theme[0]: \"r2d2\" has \"2\", which no word could cross"),
        (
            json!({"theme": ["tea", "ten", "tie"]}),
            "theme[1]: \"ten\" could not be placed with the other entries in a symmetric 5 by 5 \
             grid that is at most one fifth blocks",
        ),
        (json!({"rows": 26}), "rows: is 26, but must be from 3 to 25"),
        (json!({"min_length": 6}), "min_length: is 6, but must be from 2 to 5"),
        (json!({"max_words": 9}), "max_words: is 9, but a grid of 5 by 5 has at least 10 words"),
    ];
    for (more, message) in cases {
        let status =
            server.open_generate(json!({"crossword": with(&base, more)})).await.unwrap_err();
        assert_invalid(status, &format!("crossword.{message}"));
    }
}

#[tokio::test]
async fn a_recipe_is_unsolvable_only_with_a_proof() {
    let server = Server::start(&[]).await;
    let ending = async |count, time_limit| {
        let recipe = json!({"word_list": {"words": random_words(count, 3..=5)}});
        let (_, summary) =
            server.generate(json!({"crossword": recipe, "time_limit": time_limit})).await;
        (summary.outcome(), summary.stop_reason())
    };
    assert_eq!(ending(10, "60s").await, (Outcome::Unsolvable, StopReason::Exhausted));
    assert_eq!(ending(100, "0.2s").await, (Outcome::Unknown, StopReason::TimeLimit));
}
