//! Word Search, compared with an independent brute-force search.

use serde_json::json;

use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, RejectReason, StopReason};
use crate::harness::*;

type Path = Vec<(i32, i32)>;

const STEPS: [(i32, i32); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
pub const ADJACENCIES: [&str; 3] = ["ADJACENCY_FOUR", "ADJACENCY_EIGHT", "ADJACENCY_STRAIGHT"];

fn paths(stream: &Stream) -> Vec<Path> {
    let path = |kind| {
        if let Kind::WordSearch(found) = kind { pairs(&found.cells) } else { panic!("{kind:?}") }
    };
    stream.kinds().into_iter().map(path).collect()
}

/// Appends every path to `found`, in the order of the textbook search.
pub fn brute_force(
    board: &[Vec<&str>],
    rest: &str,
    adjacency: &str,
    path: &mut Path,
    found: &mut Vec<Path>,
) {
    if rest.is_empty() {
        return found.push(path.clone());
    }
    let candidates: Path = match path[..] {
        [] => (0..board.len() as i32)
            .flat_map(|row| (0..board[0].len() as i32).map(move |column| (row, column)))
            .collect(),
        [.., before, last] if adjacency == "ADJACENCY_STRAIGHT" => {
            vec![(2 * last.0 - before.0, 2 * last.1 - before.1)]
        }
        [.., last] => {
            let steps = &STEPS[..if adjacency == "ADJACENCY_FOUR" { 4 } else { 8 }];
            steps.iter().map(|step| (last.0 + step.0, last.1 + step.1)).collect()
        }
    };
    for cell in candidates {
        let tile = board.get(cell.0 as usize).and_then(|row| row.get(cell.1 as usize));
        let tile = tile.filter(|tile| !tile.is_empty() && !path.contains(&cell));
        if let Some(rest) = tile.and_then(|tile| rest.strip_prefix(tile)) {
            path.push(cell);
            brute_force(board, rest, adjacency, path, found);
            path.pop();
        }
    }
}

#[tokio::test]
async fn random_boards_match_brute_force() {
    let server = Server::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..600 {
        let tiles: &[&str] =
            if round % 2 == 0 { &["A", "A", "A", "B", ""] } else { &["A", "A", "B", "AB", "AA"] };
        let (rows, columns) = (random.usize(1..4), random.usize(2..5));
        let board: Vec<Vec<_>> =
            (0..rows).map(|_| (0..columns).map(|_| tiles[random.usize(..5)]).collect()).collect();
        let word: String =
            (0..random.usize(1..9)).map(|_| if random.u8(..4) == 0 { 'B' } else { 'A' }).collect();
        let adjacency = ADJACENCIES[round % 3];
        let mut expected = Vec::new();
        brute_force(&board, &word, adjacency, &mut Vec::new(), &mut expected);

        let rows: Vec<_> = board.iter().map(|row| row.join(",")).collect();
        let problem =
            with(&word_search(&rows, &word), json!({"word_search": {"adjacency": adjacency}}));
        let textbook = server
            .solve(&problem, json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK"}))
            .await;
        assert_eq!(paths(&textbook), expected, "{problem}");
        let mut auto = paths(&server.solve(&problem, json!({"goal": "GOAL_ALL"})).await);
        auto.sort();
        expected.sort();
        assert_eq!(auto, expected, "{problem}");
    }
}

/// The expensive checks run only for long words on boards that are mostly one letter.
#[tokio::test]
async fn pruning_loses_no_long_path() {
    let server = Server::start(&[]).await;
    let mut random = fastrand::Rng::with_seed(3);
    let mut outcomes = [0, 0];
    for round in 0..300 {
        let (adjacency, side, walls) =
            if round % 3 == 0 { (ADJACENCIES[1], 5, 10) } else { (ADJACENCIES[0], 6, 4) };
        let mut tile = || match random.u8(..20) {
            roll if roll < walls => "X",
            19 if round % 5 == 0 => "AA",
            17.. => "B",
            _ => "A",
        };
        let board: Vec<String> =
            (0..side).map(|_| (0..side).map(|_| tile()).collect::<Vec<_>>().join(" ")).collect();
        let length =
            board.concat().matches('A').count().saturating_sub(random.usize(..6)).clamp(1, 22);
        let word: String =
            (0..length).map(|_| if random.u8(..12) == 0 { 'B' } else { 'A' }).collect();
        let problem =
            with(&word_search(&board, &word), json!({"word_search": {"adjacency": adjacency}}));

        let expected = server.count(&problem, json!({"strategy": "STRATEGY_TEXTBOOK"})).await;
        assert_eq!(server.count(&problem, json!({})).await, expected, "{problem}");
        assert_eq!(
            server.solve(&problem, json!({"trace": "TRACE_STEPS"})).await.solutions.len(),
            expected.min(1) as usize
        );
        outcomes[usize::from(expected > 0)] += 1;
    }
    assert!(outcomes[0] > 50 && outcomes[1] > 50, "{outcomes:?}");
}

#[tokio::test]
async fn the_textbook_trace_is_exact() {
    let server = Server::start(&[]).await;
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "pictures": true});
    let stream = server.solve(&word_search(&["xa", "cB"], "abc"), options).await;
    let steps: Vec<_> = stream
        .steps
        .iter()
        .map(|step| (step.action(), step.value.as_str(), step.reason()))
        .collect();
    let (chose, rejected) = (
        |tile| (Action::Choose, tile, RejectReason::Unspecified),
        |tile, reason| (Action::Reject, tile, reason),
    );
    let expected = [
        rejected("x", RejectReason::Mismatch),
        chose("a"),
        chose("B"),
        rejected("a", RejectReason::InUse),
        chose("c"),
    ];
    assert_eq!(steps, expected);
    assert_eq!(stream.started.board, ["x a", "c B"]);
    assert_eq!(stream.solutions[0].picture, [". a", "c B"]);
}

#[tokio::test]
async fn matching_follows_the_request() {
    let server = Server::start(&[]).await;
    for (board, word, matching, expected) in [
        ("maße", "MASSE", json!({}), 1),
        ("maße", "MAS", json!({}), 0),
        ("e\u{301}te\u{301}", " ÉT É ", json!({}), 2),
        ("été", "ete", json!({}), 0),
        ("été", "ete", json!({"ignore_accents": true}), 2),
        ("ab", "AB", json!({"case_sensitive": true}), 0),
        ("KIR", "kır", json!({"language": "tr"}), 1),
        ("GRUEN", "grün", json!({"language": "de", "ignore_accents": true}), 1),
        (".#", "#.", json!({}), 1),
        ("A,,B", "A.B", json!({}), 0),
    ] {
        let problem =
            with(&word_search(&[board], word), json!({"word_search": {"matching": matching}}));
        assert_eq!(server.count(&problem, json!({})).await, expected, "{problem}");
    }
}

/// The node limit replaces a time limit. Without pruning, each of these searches would take years.
#[tokio::test]
async fn infeasible_words_are_refuted_and_explained() {
    let server = Server::start(&[]).await;
    let a = |count| "A".repeat(count);
    let board = |side: usize, marks: &[(usize, usize, char)]| -> Vec<String> {
        let tile = |row, column| {
            marks.iter().find(|mark| (mark.0, mark.1) == (row, column)).map_or('A', |mark| mark.2)
        };
        (0..side).map(|row| (0..side).map(|column| tile(row, column)).collect()).collect()
    };
    let wall = |gaps: &[usize]| -> Vec<_> {
        (0..12).filter(|column| !gaps.contains(column)).map(|column| (6, column, 'X')).collect()
    };
    let unbalanced_colours = [
        wall(&[3, 4]),
        vec![
            (0, 0, 'X'),
            (2, 4, 'X'),
            (3, 9, 'X'),
            (4, 2, 'X'),
            (11, 0, 'X'),
            (9, 4, 'X'),
            (8, 9, 'X'),
            (10, 7, 'X'),
        ],
    ];
    let too_long = |cells, longest| {
        format!(
            "The word needs {cells} cells, but no path through its letters is longer than \
             {longest}."
        )
    };
    let unsupported = |tile| format!("No \"b\" has the neighbours to be tile {tile} of the word.");
    let parity = "If the board is coloured like a chessboard, every move changes colour, and one \
                  colour has too few \"c\".";
    for (board, word, explanation) in [
        (board(12, &[]), a(40) + "Z", "The board has no \"z\" that the word can use.".to_owned()),
        (
            board(12, &[]),
            a(145),
            "The word needs 145 of \"a\", but the board has only 144.".to_owned(),
        ),
        (board(12, &[(0, 0, 'B'), (0, 1, 'X')]), a(30) + "B" + &a(30), unsupported(31)),
        (board(900, &[(0, 0, 'B'), (0, 1, 'X')]), a(3000) + "B" + &a(3000), unsupported(3001)),
        (board(12, &[(0, 0, 'B'), (9, 9, 'C')]), format!("B{}C", a(50)), parity.to_owned()),
        (board(12, &wall(&[])), a(73), too_long(73, 72)),
        (board(12, &unbalanced_colours.concat()), a(125), too_long(125, 120)),
    ] {
        let stream = server.solve(&word_search(&board, &word), json!({"node_limit": 10_000})).await;
        assert_eq!(stream.summary.explanation, explanation);
        assert_eq!(
            stream.outcome_and_reason(),
            (Outcome::Unsolvable, StopReason::Exhausted),
            "{explanation}"
        );
    }
}

/// Finds one path, and checks that it spells `word` and that replaying the steps leads to it.
async fn solve_with_steps(board: &[impl AsRef<str>], word: &str) -> Stream {
    let server = Server::start(&[]).await;
    let options = json!({"node_limit": 1_000_000, "trace": "TRACE_STEPS"});
    let stream = server.solve(&word_search(board, word), options).await;

    let mut path = paths(&stream).remove(0);
    let distance =
        |pair: &[(i32, i32)]| pair[0].0.abs_diff(pair[1].0) + pair[0].1.abs_diff(pair[1].1);
    assert!(path.windows(2).all(|pair| distance(pair) == 1));
    let tile =
        |&(row, column): &(i32, i32)| board[row as usize].as_ref().as_bytes()[column as usize];
    assert!(path.iter().map(tile).eq(word.bytes()));

    let mut replayed: Path =
        stream.assignments[0].iter().map(|assignment| assignment.0.unwrap()).collect();
    replayed.sort();
    replayed.dedup();
    path.sort();
    assert_eq!(replayed, path);
    assert_eq!(stream.assignments[0].len(), word.len());
    stream
}

#[tokio::test]
async fn a_hamiltonian_path_through_fixed_letters_is_found() {
    let zigzag: Vec<_> = (0..100)
        .map(|step| (step / 10, if step / 10 % 2 == 0 { step % 10 } else { 9 - step % 10 }))
        .collect();
    let (mut board, mut word) = (vec![vec!['A'; 10]; 10], vec!['A'; 100]);
    for (step, letter) in [(17, 'B'), (44, 'C'), (63, 'D'), (85, 'E')] {
        (board[zigzag[step].0][zigzag[step].1], word[step]) = (letter, letter);
    }
    let rows: Vec<String> = board.iter().map(String::from_iter).collect();
    solve_with_steps(&rows, &String::from_iter(word)).await;
}

#[tokio::test]
async fn a_search_for_one_path_restarts_from_alternate_ends() {
    let board = [
        "AAAAABBA", "BAABABAA", "BABAABAA", "AAAAAABB", "AAAAAAAA", "AAAAAAAB", "AAABABAB",
        "AAAABAAB",
    ];
    let word = "AAAAAABBAAAABAAABAAAAAAAABBAAABBAABBAAAAAAAAAAAAABABAABB";
    let stream = solve_with_steps(&board, word).await;

    // The word's ends differ, so the tile at depth 1 changes exactly when the search restarts.
    let mut first_tiles: Vec<_> =
        stream.steps.iter().filter(|step| step.depth == 1).map(|step| &step.value).collect();
    first_tiles.dedup();
    assert!(first_tiles.len() > 2, "expected at least two restarts: {first_tiles:?}");
    assert_eq!(first_tiles[..3], ["B", "A", "B"]);
}

#[tokio::test]
async fn the_longest_word_needs_no_deep_stack() {
    let server = Server::start(&[]).await;
    let problem = word_search(
        &["A".repeat(9_999) + "B", "X".repeat(10_000)],
        &("B".to_owned() + &"A".repeat(9_999)),
    );
    for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
        let stream = server.solve(&problem, json!({"strategy": strategy, "pictures": true})).await;
        assert_eq!(paths(&stream)[0].len(), 10_000);
        assert!(stream.started.board.is_empty() && stream.solutions[0].picture.is_empty());
    }
}
