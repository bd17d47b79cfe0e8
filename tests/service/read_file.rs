//! `PuzzleService.ReadFile`, and the positions that errors carry.

use std::collections::BTreeMap;

use prost::Message;
use serde_json::json;
use tonic::{Code, Status};
use tonic_types::StatusExt;

use crate::harness::schema::puzzle_service_client::PuzzleServiceClient;
use crate::harness::schema::*;
use crate::harness::*;

const SMALL_SUDOKU: &str = "12343412214343..";

async fn read(
    server: &Server,
    kind: &str,
    content: impl AsRef<[u8]>,
) -> Result<ReadFileResponse, Status> {
    send(
        server,
        ReadFileRequest {
            kind: kind.into(),
            content: content.as_ref().into(),
            ..Default::default()
        },
    )
    .await
}

async fn send(server: &Server, request: ReadFileRequest) -> Result<ReadFileResponse, Status> {
    Ok(PuzzleServiceClient::new(server.channel.clone()).read_file(request).await?.into_inner())
}

/// The field and the position of an `INVALID_ARGUMENT`, as in `content column=1 line=2 row=0`.
fn place(status: &Status) -> String {
    assert_eq!(status.code(), Code::InvalidArgument, "{status:?}");
    let field = status.get_details_bad_request().unwrap().field_violations.remove(0).field;
    let metadata = status.get_details_error_info().into_iter().flat_map(|info| info.metadata);
    let metadata: BTreeMap<_, _> = metadata.collect();
    metadata.iter().fold(field, |text, (key, value)| format!("{text} {key}={value}"))
}

#[tokio::test]
async fn each_kind_of_file_gives_problems_that_can_be_solved() {
    let server = Server::start(&[]).await;
    let cases = [
        ("sudoku", format!("Monday\n{SMALL_SUDOKU}\nTuesday\n{}", ".".repeat(16)), &[1, 288][..]),
        ("region-queens", "a|a|a|a\nb|b|b|b\nc|c|c|c\nd|d|d|d".into(), &[2]),
        ("maze", "A 0\n0 B".into(), &[2]),
        ("exact-cover", "a b\na\nb\na b".into(), &[2]),
        ("chess-mate", "6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;".into(), &[1]),
    ];
    for (kind, file, counts) in cases {
        let problems = read(&server, kind, file).await.unwrap().problems;
        let request =
            BatchSolveRequest { problems, options: Some(message(json!({"goal": "GOAL_COUNT"}))) };
        let answers = server.solver().batch_solve(request).await.unwrap().into_inner().answers;
        let found = answers.into_iter().map(|answer| answer.summary.unwrap().solution_count);
        assert_eq!(found.collect::<Vec<_>>(), counts, "{kind}");
    }
    let boggle = json!({"board": ["Qu,I", "T,E"], "adjacency": "ADJACENCY_EIGHT", "min_length": 3});
    for (kind, problem) in [
        ("word-search", json!({"word_search": {"board": ["QI", "TE"]}})),
        ("word-hunt", json!({"word_hunt": {"board": ["QI", "TE"]}})),
        ("boggle", json!({"word_hunt": boggle})),
        ("crossword", json!({"crossword": {"grid": ["QI", "TE"]}})),
    ] {
        assert_eq!(read(&server, kind, "QI\nTE").await.unwrap().problems, [message(problem)]);
    }
}

#[tokio::test]
async fn the_encoding_and_the_options_apply_and_the_notes_are_returned() {
    let server = Server::start(&[]).await;
    let request = |fields| ReadFileRequest {
        content: b"Caf\xE9 maze\nS\xA7G".into(),
        ..message(with(&json!({"kind": "maze", "encoding": "latin1"}), fields))
    };
    let reply = send(&server, request(json!({"options": {"walls": "§"}}))).await.unwrap();
    assert_eq!(reply.problems, [message(json!({"maze": {"grid": ["S#G"]}}))]);
    assert_eq!(reply.notes, ["line 1: skipped as a title: \"Café maze\""]);

    for (fields, expected) in [
        (json!({}), "content column=1 line=2 row=0"),
        (json!({"kind": "queens"}), "kind"),
        (json!({"encoding": "klingon"}), "encoding"),
        (json!({"options": {"side": 9}}), "options.side"),
        (json!({"options": {"walls": "#".repeat(65)}}), "options.walls"),
    ] {
        assert_eq!(place(&send(&server, request(fields)).await.unwrap_err()), expected);
    }
}

#[tokio::test]
async fn the_reply_stays_within_the_limit_on_messages() {
    let server = Server::start(&[]).await;
    let comments = format!("#{}\n", "\u{10FFFF}".repeat(50)).repeat(5_000);
    let reply = read(&server, "sudoku", comments + &format!("{}\n", ".".repeat(81)).repeat(38_000))
        .await
        .unwrap();
    assert_eq!((reply.notes.len(), &*reply.notes[1_000]), (1_001, "4000 more lines were skipped"));
    assert!(reply.encoded_len() < 4 << 20);
    let too_many = read(&server, "sudoku", format!("{}\n", ".".repeat(81)).repeat(50_000)).await;
    assert!(too_many.unwrap_err().message().ends_with("split it"));
}

#[tokio::test]
async fn errors_in_other_calls_carry_their_position() {
    let server = Server::start(&[]).await;
    let cover = json!({"primary": ["a"], "subsets": [{"items": ["a"]}, {"items": ["z"]}]});
    let cases = [
        (
            json!({"sudoku": {"grid": ["....", "..z.", "....", "...."]}}),
            "sudoku.grid column=2 row=1",
        ),
        (json!({"maze": {"grid": ["S.", "?G"]}}), "maze.grid column=0 row=1"),
        (
            json!({"region_queens": {"regions": ["a,", "b,b"]}}),
            "region_queens.regions column=1 row=0",
        ),
        (
            json!({"crossword": {"grid": ["C%."], "word_list": {"words": ["cat"]}}}),
            "crossword.grid column=1 row=0",
        ),
        (json!({"exact_cover": cover}), "exact_cover.subsets[1].items row=1"),
        (word_search(&["AB", "CD", "E"], "A"), "word_search.board row=2"),
    ];
    for (problem, expected) in cases {
        let expected = format!("problem.{expected}");
        assert_eq!(place(&server.open(&problem, json!({})).await.unwrap_err()), expected);
        assert_eq!(place(&server.create_job("", &problem, json!({})).await.unwrap_err()), expected);
        let error = server.batch(&[problem], json!({})).await.unwrap().remove(0).error.unwrap();
        assert!(
            expected.starts_with(&error.field)
                && expected.ends_with(&format!("row={}", error.metadata["row"]))
        );
    }
    assert_eq!(place(&server.upload("list", "", b"cat\n;5").await.unwrap_err()), "chunk line=2");
}
