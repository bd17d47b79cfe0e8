//! How the text of a request is read: optional punctuation, and other marks in grids.

use serde_json::{Value, json};

use crate::harness::schema::solution::Kind;
use crate::harness::*;

async fn hunt(server: &Server, board: &[&str], list: Value) -> Vec<String> {
    let problem = word_hunt(board, list);
    let word = |kind| if let Kind::WordHunt(found) = kind { found.word } else { unreachable!() };
    let mut words: Vec<_> =
        server.solve(&problem, json!({})).await.kinds().into_iter().map(word).collect();
    // A count uses the kernel, and a batch has another path to it.
    let batch =
        server.batch(std::slice::from_ref(&problem), json!({"goal": "GOAL_COUNT"})).await.unwrap();
    let counts = [
        server.count(&problem, json!({})).await,
        batch[0].summary.as_ref().unwrap().solution_count,
    ];
    assert_eq!(counts, [words.len() as i64; 2]);
    words.sort();
    words
}

#[tokio::test]
async fn a_word_search_prefers_the_word_as_written_and_otherwise_drops_its_marks() {
    let server = Server::start(&[]).await;
    let cases: [(&[&str], _, _); 8] = [
        (&["TSHIRT"], "T-shirt", 6),
        (&["TSHIRT", "..-..."], "T-shirt", 6),
        (&["T-SHIRT"], "T\u{2011}shirt", 7),
        (&["A-B", "B.."], "A-B", 3),
        (&["O'AB"], "o’a-b", 4),
        (&["MR."], "Mr.", 3),
        (&["A-B"], "AB", 0),
        (&["CX"], "C#", 0),
    ];
    for (board, word, length) in cases {
        let paths =
            server.solve(&word_search(board, word), json!({"goal": "GOAL_ALL"})).await.kinds();
        let cells =
            |kind: &Kind| if let Kind::WordSearch(path) = kind { path.cells.len() } else { 0 };
        assert_eq!(paths.iter().map(cells).sum::<usize>(), length, "{word} on {board:?}");
    }
}

#[tokio::test]
async fn a_word_hunt_reports_each_entry_once_whichever_spellings_are_on_the_board() {
    let server = Server::start(&[]).await;
    server.upload("list", "", b"we'll\nwell\na-b\nC#\n").await.unwrap();
    let inline = json!({"words": ["we'll", "well", "a-b", "C#"]});
    for list in [inline, json!({"dictionary": "list"})] {
        assert_eq!(hunt(&server, &["WELL", "ABCX"], list.clone()).await, ["a-b", "well"]);
        assert_eq!(hunt(&server, &["WE'LL", "XLLXX"], list.clone()).await, ["we'll", "well"]);
        assert_eq!(hunt(&server, &["A-B", "BC#"], list.clone()).await, ["C#", "a-b"]);
        let without = with(&list, json!({"exclude": ["A-B", "we'll"]}));
        assert_eq!(hunt(&server, &["WELL", "ABCX"], without).await, ["well"]);
    }
    let both = json!({"dictionary": "list", "words": ["ab", "w.e.ll"]});
    assert_eq!(hunt(&server, &["WELL", "ABCX"], both).await, ["ab", "well"]);
}

#[tokio::test]
async fn grids_in_requests_are_not_misread() {
    let server = Server::start(&[]).await;
    let crossword = |grid: &[&str]| json!({"crossword": {"grid": grid, "word_list": {"words": ["cat", "c+t"]}}});
    let cases = [
        (json!({"sudoku": {"grid": ["1,2,3,4", "3,4,1,2", "2,1,4,3", "4,3,-1,-1"]}}), 1),
        (json!({"maze": {"grid": ["S . .", "# # #", ". . G"]}}), 0),
        (json!({"chess_mate": {"fen": "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;", "mate_in": 1}}), 1),
        (crossword(&["C?T■"]), 2),
        (crossword(&[".+."]), 1),
    ];
    for (problem, count) in cases {
        assert_eq!(server.count(&problem, json!({})).await, count, "{problem}");
    }
    assert!(server.invalid(&crossword(&["C.-"]), json!({})).await.contains("ambiguous"));
}
