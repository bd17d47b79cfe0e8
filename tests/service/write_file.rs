//! `PuzzleService.WriteFile`, and the clues, credits and circles that `ReadFile` returns.

use fastrand::Rng;
use serde_json::{Value, json};
use tonic::Status;

use crate::harness::schema::puzzle_service_client::PuzzleServiceClient;
use crate::harness::schema::*;
use crate::harness::*;

async fn write(server: &Server, request: Value) -> Result<Vec<u8>, Status> {
    let mut client = PuzzleServiceClient::new(server.channel.clone());
    Ok(client.write_file(message::<WriteFileRequest>(request)).await?.into_inner().content)
}

async fn read(server: &Server, content: impl Into<Vec<u8>>) -> ReadFileResponse {
    let request =
        ReadFileRequest { kind: "crossword".into(), content: content.into(), ..Default::default() };
    PuzzleServiceClient::new(server.channel.clone()).read_file(request).await.unwrap().into_inner()
}

fn clue(row: i32, column: i32, down: bool, text: &str) -> Value {
    json!({"slot": {"start": {"row": row, "column": column}, "down": down}, "text": text})
}

#[tokio::test]
async fn a_random_draft_is_read_back_unchanged_from_both_formats() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(22));
    for round in 0..60 {
        let (format, side) = (["puz", "ipuz"][round % 2], random.i32(3..7));
        let mut some_cells = || {
            // The first row and column stay as they are, so that the clues below have their slots.
            let inner = (1..side).flat_map(|row| (1..side).map(move |column| (row, column)));
            cells(&inner.filter(|_| random.u8(..4) == 0).collect::<Vec<_>>())
        };
        let circles = some_cells();
        let [right, below] =
            [(); 2].map(|()| if format == "ipuz" { some_cells() } else { json!([]) });
        let mut tile =
            |is_inner| ["A", "B", ".", "STAR", "#"][random.usize(..4 + is_inner as usize)];
        let mut grid: Vec<Vec<_>> =
            (0..side).map(|row| (0..side).map(|column| tile(row * column > 0)).collect()).collect();
        (grid[0][0], grid[1][1]) = ("STAR", "B");
        let grid: Vec<_> = grid.iter().map(|row| row.join(",")).collect();
        let problem = json!({"crossword": {"grid": grid, "barsRight": right, "barsBelow": below}});
        let metadata = json!({
            "title": "<b>Q & A</b>", "author": "Zoë", "copyright": "©", "notes": "Two\nlines",
            "clues": [clue(0, 0, false, "1 < 2 (3)"), clue(1, 0, false, "Ночь"), clue(0, 1, true, "Down")],
            "circles": circles,
        });
        let request = json!({"problem": problem, "format": format, "crosswordMetadata": metadata});
        let file = read(&server, write(&server, request).await.unwrap()).await;
        let mut found = file.crossword_metadata.unwrap();
        found.clues.sort_by_key(|clue| clue.slot.unwrap().down);
        assert_eq!((file.problems, found), (vec![message(problem)], message(metadata)), "{format}");
    }
}

#[tokio::test]
async fn the_clues_of_a_barred_grid_are_numbered_by_its_bars() {
    let server = Server::start(&[]).await;
    let file = json!({
        "version": "http://ipuz.org/v2", "dimensions": {"width": 4, "height": 1},
        "puzzle": [[1, {"cell": 0, "style": {"barred": "R"}}, 2, 0]],
        "clues": {"Across": [[1, "Left"], [2, "Right"], [9, "Stray"]]},
    });
    let clues = [clue(0, 0, false, "Left"), clue(0, 2, false, "Right")];
    let expected = message(json!({"clues": clues, "notes": "(9) Across: Stray"}));
    assert_eq!(read(&server, file.to_string()).await.crossword_metadata, Some(expected));

    let long = read(&server, format!("Title: {}\nCAT\n##O", "long ".repeat(60_000))).await;
    assert!(long.crossword_metadata.is_none() && long.notes.concat().contains("left out"));
}

#[tokio::test]
async fn what_a_file_cannot_hold_is_refused_by_field() {
    let server = Server::start(&[]).await;
    let valid = json!({"problem": {"crossword": {"grid": ["AB", "C."]}}, "format": "puz"});
    let grid = |fields| json!({"problem": {"crossword": fields}});
    let metadata = |fields| json!({"crosswordMetadata": fields});
    for (change, expected) in [
        (json!({"format": "pdf"}), "format: is \"pdf\""),
        (json!({"problem": null}), "problem: must be a crossword"),
        (grid(json!({"grid": ["AB", "C"]})), "problem.crossword.grid: row 1"),
        (grid(json!({"grid": [".".repeat(51)]})), "problem.crossword.grid: the grid is 1 by 51"),
        (grid(json!({"barsBelow": cells(&[(2, 0)])})), "problem.crossword.bars_below[0]"),
        (grid(json!({"barsRight": cells(&[(0, 0)])})), "format: only an .ipuz file can hold bars"),
        (grid(json!({"grid": ["ДА"]})), "format: a .puz grid cannot hold"),
        (grid(json!({"grid": ["A:"]})), "format: this grid's \":\" cannot be saved"),
        (metadata(json!({"circles": cells(&[(-1, 0)])})), "crossword_metadata.circles[0]"),
        (metadata(json!({"clues": [clue(1, 1, false, "")]})), "crossword_metadata.clues[0].slot"),
        (metadata(json!({"title": "a".repeat(300_000)})), "crossword_metadata: has more than"),
    ] {
        let status = write(&server, with(&valid, change)).await.unwrap_err();
        assert!(status.message().starts_with(expected), "{status:?}");
    }
}
