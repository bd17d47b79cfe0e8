//! Crossword filling, checked against an independent brute-force solver.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::{Action, CrosswordSolution, Outcome, StopReason, solution};
use crate::harness::*;

type Scores = BTreeMap<String, i32>;

pub fn crossword(grid: &[impl AsRef<str>], words: &[impl AsRef<str>], more: Value) -> Value {
    let grid: Vec<_> = grid.iter().map(AsRef::as_ref).collect();
    let words: Vec<_> = words.iter().map(AsRef::as_ref).collect();
    json!({"crossword": with(&json!({"grid": grid, "word_list": {"words": words}}), more)})
}

fn entries(scores: &Scores) -> Vec<String> {
    scores.iter().map(|(word, score)| format!("{word};{score}")).collect()
}

fn fills(stream: &Stream) -> Vec<CrosswordSolution> {
    let fill = |kind| match kind {
        solution::Kind::Crossword(fill) => fill,
        other => panic!("{other:?}"),
    };
    stream.kinds().into_iter().map(fill).collect()
}

/// Every fill, sorted, with its rows separated by slashes.
pub async fn all(server: &Server, problem: &Value) -> Vec<String> {
    let stream = server.solve(problem, json!({"goal": "GOAL_ALL"})).await;
    let mut grids: Vec<_> = fills(&stream).iter().map(|fill| fill.grid.join("/")).collect();
    grids.sort();
    grids
}

/// The runs of two letters or more, across and down.
fn words_of(grid: &[String]) -> Vec<String> {
    let column = |at| grid.iter().map(|row| row.chars().nth(at).unwrap()).collect::<String>();
    let lines: Vec<_> =
        grid.iter().cloned().chain((0..grid[0].chars().count()).map(column)).collect();
    let runs = lines.iter().flat_map(|line| line.split('#'));
    runs.filter(|run| run.chars().count() > 1).map(str::to_owned).collect()
}

/// The score of a grid, if it is a fill.
fn score_of(grid: &[String], scores: &Scores, allow_repeats: bool) -> Option<i64> {
    let words = words_of(grid);
    let differ = words.iter().collect::<BTreeSet<_>>().len() == words.len();
    let sum = words.iter().map(|word| scores.get(word).map(|&score| i64::from(score))).sum();
    if differ || allow_repeats { sum } else { None }
}

/// Every way to fill the rows with words, ignoring the columns.
fn row_fillings(pattern: &[&str], scores: &Scores) -> Vec<Vec<String>> {
    let Some((last, above)) = pattern.split_last() else { return vec![Vec::new()] };
    let run = last.trim_matches('#');
    let fits = |word: &&String| {
        word.chars().count() == run.len()
            && word.chars().zip(run.chars()).all(|(letter, tile)| tile == '.' || tile == letter)
    };
    let rows: Vec<_> = scores.keys().filter(fits).map(|word| last.replace(run, word)).collect();
    let extend = |filling: Vec<String>| {
        rows.iter().map(move |row| [&filling[..], std::slice::from_ref(row)].concat())
    };
    row_fillings(above, scores).into_iter().flat_map(extend).collect()
}

fn random_words(random: &mut Rng, alphabet: &[char], length: usize, count: usize) -> Scores {
    let mut entry = |_| {
        let word = (0..length).map(|_| *random.choice(alphabet).unwrap()).collect();
        (word, random.i32(0..100))
    };
    (0..count).map(&mut entry).collect()
}

fn ideographs(count: usize) -> Vec<char> {
    ('\u{4E00}'..).take(count).collect()
}

/// The pattern with the assignments that the steps had made when a solution was sent.
fn replay_steps(pattern: &[&str], stream: &Stream, solution: usize) -> Vec<String> {
    let mut rows: Vec<Vec<_>> =
        pattern.iter().map(|row| row.chars().map(String::from).collect()).collect();
    for (cell, letter) in &stream.assignments[solution] {
        let (row, column) = cell.unwrap();
        assert_eq!(
            std::mem::replace(&mut rows[row as usize][column as usize], letter.clone()),
            "."
        );
    }
    rows.iter().map(|row| row.concat()).collect()
}

/// The fills of a traced search, each checked against its steps and the list.
fn checked_fills(
    pattern: &[&str],
    stream: &Stream,
    scores: &Scores,
    repeats: bool,
) -> Vec<(i64, Vec<String>)> {
    let check = |(index, fill): (usize, CrosswordSolution)| {
        assert_eq!(replay_steps(pattern, stream, index), fill.grid);
        assert_eq!(score_of(&fill.grid, scores, repeats), Some(fill.score), "{:?}", fill.grid);
        (fill.score, fill.grid)
    };
    fills(stream).into_iter().enumerate().map(check).collect()
}

/// Within one run, the choices at depth 1 try different letters in one cell. So another cell or a
/// repeated letter proves a restart.
fn has_restarted(stream: &Stream) -> bool {
    let choices = stream.steps.iter().filter(|step| step.action() == Action::Choose);
    let at_root: Vec<_> = choices.filter(|step| step.depth == 1).collect();
    let letters: BTreeSet<_> = at_root.iter().map(|step| &step.value).collect();
    letters.len() < at_root.len() || at_root.iter().any(|step| step.cell != at_root[0].cell)
}

#[tokio::test]
async fn every_goal_agrees_with_brute_force() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(1));
    let patterns: [&[&str]; 4] = [
        &["...", "...", "..."],
        &["#..", "...", "..#"],
        &["A..", "..."],
        &["..##", "....", "##.."],
    ];
    let mut solved = 0;
    for round in 0..80 {
        let (pattern, repeats) = (patterns[round % 4], round % 5 == 0);
        let mut scores = Scores::new();
        for length in 2..=4 {
            scores.extend(random_words(&mut random, &['A', 'B', 'C'], length, 8 * length));
        }
        // Frequent filler letters give the real ones high numbers, so that they share classes.
        let filler =
            ideographs(round % 3 * 31).into_iter().map(|letter| letter.to_string().repeat(99));
        let words: Vec<_> = entries(&scores).into_iter().chain(filler).collect();
        let problem = crossword(pattern, &words, json!({"allow_repeats": repeats}));
        let scored = |grid: Vec<String>| Some((score_of(&grid, &scores, repeats)?, grid));
        let expected: BTreeSet<_> =
            row_fillings(pattern, &scores).into_iter().filter_map(scored).collect();
        solved += usize::from(!expected.is_empty());

        let solve = async |goal| {
            let stream =
                server.solve(&problem, json!({"goal": goal, "trace": "TRACE_STEPS"})).await;
            (checked_fills(pattern, &stream, &scores, repeats), stream.summary.stop_reason())
        };
        let (mut listed, _) = solve("GOAL_ALL").await;
        listed.sort();
        assert!(listed.iter().eq(&expected), "{problem}");
        assert_eq!(solve("GOAL_FIRST").await.0.len(), expected.len().min(1), "{problem}");
        let (better, stop_reason) = solve("GOAL_BEST").await;
        assert!(better.is_sorted_by(|one, later| one.0 < later.0));
        assert_eq!(better.last().map(|fill| fill.0), expected.last().map(|fill| fill.0));
        assert_eq!(stop_reason, StopReason::Exhausted);
    }
    assert!((40..80).contains(&solved), "{solved}");
}

/// The grid is larger than the smallest neighbourhood, so some runs fix part of it, and must not
/// end the search.
#[tokio::test]
async fn best_is_proven_across_restarts() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(2));
    let pattern = [".....", ".....", ".....", ".....", "....."];
    let scores = random_words(&mut random, &['A', 'B', 'C', 'D'], 5, 70);
    let problem = crossword(&pattern, &entries(&scores), json!({}));
    let listed = fills(&server.solve(&problem, json!({"goal": "GOAL_ALL"})).await);
    assert!(listed.len() > 10);
    for seed in 0..4 {
        let options = json!({"goal": "GOAL_BEST", "seed": seed, "trace": "TRACE_STEPS"});
        let best = server.solve(&problem, options).await;
        assert_eq!(best.outcome_and_reason(), (Outcome::Solved, StopReason::Exhausted));
        assert!(has_restarted(&best), "seed {seed}");
        let last = checked_fills(&pattern, &best, &scores, false).pop().map(|fill| fill.0);
        assert_eq!(last, listed.iter().map(|fill| fill.score).max());
    }
}

/// A 9x9 pattern, and a list that fills it in very many ways.
fn large_grid() -> (Vec<&'static str>, Scores) {
    let mut random = Rng::with_seed(3);
    let half = ["....#....", "....#....", "....#....", "...#....."];
    let pattern = [&half[..], &["###...###", ".....#..."], &half[..3]].concat();
    let mut scores = Scores::new();
    for length in 3..=5 {
        scores.extend(random_words(&mut random, &ideographs(8), length, 2_500));
    }
    (pattern, scores)
}

#[tokio::test]
async fn a_list_of_a_large_grid_starts_with_the_first_fill_and_resumes_in_that_order() {
    let (server, (pattern, scores)) = (Server::start(&[]).await, large_grid());
    let problem = crossword(&pattern, &entries(&scores), json!({}));
    let options = json!({"goal": "GOAL_ALL", "max_solutions": 30});
    let whole = server.solve(&problem, with(&options, json!({"trace": "TRACE_STEPS"}))).await;
    assert_eq!(checked_fills(&pattern, &whole, &scores, false).len(), 30);
    assert_eq!(whole.solutions[0], server.solve(&problem, json!({})).await.solutions[0]);

    let (mut paged, mut token) = (Vec::new(), String::new());
    while paged.len() < 30 {
        let options = json!({"goal": "GOAL_ALL", "node_limit": 25, "resume_token": token});
        let page = server.solve(&problem, options).await;
        paged.extend(page.solutions);
        token = page.summary.resume_token;
    }
    assert_eq!(paged[..30], whole.solutions);
}

#[tokio::test]
async fn a_large_grid_varies_with_the_seed_and_improves_the_same_way_each_time() {
    let (server, (pattern, scores)) = (Server::start(&[]).await, large_grid());
    let problem = crossword(&pattern, &entries(&scores), json!({}));
    let mut firsts = Vec::new();
    for seed in [0, 1, -1, 0] {
        firsts.push(fills(&server.solve(&problem, json!({"seed": seed})).await)[0].grid.clone());
    }
    assert!(firsts[0] == firsts[3] && firsts.iter().collect::<BTreeSet<_>>().len() == 3);

    let options = json!({"goal": "GOAL_BEST", "node_limit": 5_000});
    let traced = server.solve(&problem, with(&options, json!({"trace": "TRACE_STEPS"}))).await;
    let better = checked_fills(&pattern, &traced, &scores, false);
    assert!(better.len() > 3 && better.is_sorted_by(|one, later| one.0 < later.0));
    assert_eq!(traced.outcome_and_reason(), (Outcome::Solved, StopReason::NodeLimit));
    assert_eq!(traced.count_steps(Action::Choose), 5_000);
    assert_eq!(server.solve(&problem, options).await.solutions, traced.solutions);
}

/// Nine separate areas share too few words for the first run to fill them all.
#[tokio::test]
async fn a_restart_keeps_the_areas_that_were_filled() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(6));
    let band = [".....#.....#....."; 5];
    let pattern = [&band[..]; 3].join(&"#################");
    let scores = random_words(&mut random, &['A', 'B', 'C', 'D', 'E'], 5, 150);
    let problem = crossword(&pattern, &entries(&scores), json!({}));
    let options = json!({"trace": "TRACE_STEPS", "node_limit": 100_000});
    let stream = server.solve(&problem, options).await;
    assert_eq!(checked_fills(&pattern, &stream, &scores, false).len(), 1);
    assert!(has_restarted(&stream));
    let levels = stream.steps.chunk_by(|_, next| next.action() == Action::Infer);
    assert!(levels.map(<[_]>::len).max() > Some(50), "no choice restored two areas");
}

#[tokio::test]
async fn thousands_of_letters_are_distinguished() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(4));
    let scores = random_words(&mut random, &ideographs(3_000), 2, 9_000);
    let ends = |word: &String| (word.chars().next().unwrap(), word.chars().last().unwrap());
    let mut starting = BTreeMap::<char, i64>::new();
    scores.keys().for_each(|word| *starting.entry(ends(word).0).or_default() += 1);
    let pairs = scores.keys().filter_map(|word| starting.get(&ends(word).1)).sum::<i64>();

    let problem = crossword(&["..", "#."], &entries(&scores), json!({"allow_repeats": true}));
    assert_eq!(server.count(&problem, json!({})).await, pairs);
    let first = fills(&server.solve(&problem, json!({})).await).remove(0);
    assert_eq!(score_of(&first.grid, &scores, true), Some(first.score));
}

#[tokio::test]
async fn tiles_and_words_are_read_as_setters_write_them() {
    let server = Server::start(&[]).await;
    let matching = |matching| json!({"matching": matching});
    let cases: [(&[&str], &[&str], Value, &str); 11] = [
        (&["star . .", "# # ."], &["stares", "start", "so"], json!({}), "STAR E S/# # O"),
        (&["c,,", "#,#,"], &["cat", "to"], json!({}), "CAT/##O"),
        (&["......"], &["it’s a-go!"], json!({}), "ITSAGO"),
        (&["...."], &["R2-D2"], json!({}), "R2D2"),
        (&["....."], &["Maße"], json!({}), "MASSE"),
        (&["..ß."], &["masse"], json!({}), "M A SS E"),
        (&[".", "ß"], &["ass"], json!({}), "A/ß"),
        (&["...."], &["kıri"], matching(json!({"language": "tr"})), "KIRİ"),
        (&["..."], &["kır"], json!({}), "KıR"),
        (&["é.."], &["ete"], matching(json!({"ignore_accents": true})), "ÉTE"),
        (&["a."], &["Ab", "aC"], matching(json!({"case_sensitive": true})), "aC"),
    ];
    for (grid, words, more, expected) in cases {
        assert_eq!(all(&server, &crossword(grid, words, more.clone())).await, [expected]);
        let solved: Vec<_> = expected.split('/').collect();
        let again = fills(&server.solve(&crossword(&solved, words, more), json!({})).await);
        assert_eq!(again[0].grid, solved);
        assert!(again[0].entries.iter().all(|entry| entry.score == 50), "{expected}");
    }
}

#[tokio::test]
async fn entries_keep_their_spelling_and_a_full_slot_need_not_be_listed() {
    let server = Server::start(&[]).await;
    let problem = crossword(&["zzt", "##.", "##."], &["T-en;10", "ten;70"], json!({}));
    let stream = server.solve(&problem, json!({"pictures": true})).await;
    let fill = &fills(&stream)[0];
    let entries: Vec<_> = (fill.entries.iter())
        .map(|entry| (entry.start.unwrap().column, entry.down, &*entry.word, entry.score))
        .collect();
    assert_eq!((entries, fill.score), (vec![(0, false, "zzt", 0), (2, true, "T-en", 70)], 70));
    assert_eq!(stream.started.board, ["z z t", "# # .", "# # ."]);
    assert_eq!(stream.solutions[0].picture, ["Z Z T", "# # E", "# # N"]);
}

#[tokio::test]
async fn a_region_fills_only_its_slots() {
    let server = Server::start(&[]).await;
    let region = |cell| json!({"region": cells(&[cell])});
    let corner = crossword(&["...", "...", "..."], &["CAT", "COW"], region((0, 0)));
    assert_eq!(all(&server, &corner).await, ["CAT/O../W..", "COW/A../T.."]);
    let beside = crossword(&["CAT#...#.."], &["CAT", "COW"], region((0, 5)));
    assert_eq!(all(&server, &beside).await, ["CAT#COW#.."]);
    assert_eq!(fills(&server.solve(&beside, json!({})).await)[0].entries.len(), 1);

    let nothing = crossword(&["..#"], &["CAT"], region((0, 2)));
    let best = server.solve(&nothing, json!({"goal": "GOAL_BEST"})).await;
    assert_eq!((best.solutions.len(), best.summary.stop_reason()), (1, StopReason::Exhausted));
}

#[tokio::test]
async fn a_request_overlays_a_dictionary_without_changing_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "cat;60\ncot;20\ncow;60\ncut;60\n").unwrap();
    let server = Server::start(&["--dictionary", &format!("pets={}", file.path().display())]).await;
    let problem = |list| {
        let list = with(&json!({"dictionary": "pets"}), list);
        json!({"crossword": {"grid": ["C.."], "word_list": list}})
    };
    let changed = json!({
        "words": ["COT;55", "cut;5", "cañ", "cab", "cub"],
        "exclude": ["C.O.W.", "cub", "dog"],
        "min_score": 50,
    });
    assert_eq!(all(&server, &problem(changed)).await, ["CAB", "CAT", "CAÑ", "COT"]);
    assert_eq!(all(&server, &problem(json!({}))).await, ["CAT", "COT", "COW", "CUT"]);
}

#[tokio::test]
async fn infeasibility_is_explained_with_its_cells() {
    let server = Server::start(&[]).await;
    let cases: [(&[&str], &str, &[_]); 6] = [
        (&["...#.."], "no available word fits 2 Across, \"..\"", &[(0, 4), (0, 5)]),
        (&["Q", ".", "."], "no available word fits 1 Down, \"Q..\"", &[(0, 0), (1, 0), (2, 0)]),
        (&["Z.."], "no available word fits 1 Across, \"Z..\"", &[(0, 0), (0, 1), (0, 2)]),
        (
            &["ab", "b#"],
            "\"ab\" is given twice: in 1 Across and in 1 Down",
            &[(0, 0), (0, 1), (1, 0)],
        ),
        (
            &["...", "##.", "##."],
            "each word that fits 2 Down, \"...\", blocks a crossing word \
             or repeats another word",
            &[(0, 2), (1, 2), (2, 2)],
        ),
        (
            &["...", ".#.", ".#."],
            "3 slots need different words of 3 letters, but the list has only 2",
            &[(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 2)],
        ),
    ];
    for (grid, cause, conflict) in cases {
        let stream = server.solve(&crossword(grid, &["CAT", "COW"], json!({})), json!({})).await;
        assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
        assert_eq!(stream.summary.explanation, cause);
        assert_eq!(pairs(&stream.summary.conflict), conflict, "{grid:?}");
    }
}

#[tokio::test]
async fn the_largest_grid_stops_at_its_limit_as_unknown() {
    let (server, mut random) = (Server::start(&[]).await, Rng::with_seed(5));
    let words = entries(&random_words(&mut random, &['A', 'B'], 50, 5_000));
    let problem = crossword(&vec![".".repeat(50); 50], &words, json!({}));
    let stream = server.solve(&problem, json!({"node_limit": 300})).await;
    assert_eq!(stream.outcome_and_reason(), (Outcome::Unknown, StopReason::NodeLimit));
}

#[tokio::test]
async fn words_with_excessive_padding_are_left_out() {
    let server = Server::start(&[]).await;
    let words = [format!("A{}B", " ".repeat(9_999)), format!("A{}B", "\u{301}".repeat(999))];
    let problem = crossword(&[".."], &[&words[0], &words[1], "C - D"], json!({}));
    assert_eq!(all(&server, &problem).await, ["CD"]);
}

#[tokio::test]
async fn bad_input_names_its_field() {
    let server = Server::start(&[]).await;
    let error = async |fields| {
        let message = server.invalid(&crossword(&["..."], &["CAT"], fields), json!({})).await;
        message.strip_prefix("problem.crossword.").expect(&message).to_owned()
    };
    let grids = [
        (json!(["...#."]), "the open cell (0, 4) is in no slot: a slot needs at least two cells"),
        (json!([".".repeat(51)]), "the grid is 1 by 51, but each side must be from 1 to 50"),
        (json!(["...", ".."]), "row 1 has a length of 2, but the first has 3"),
        (json!([]), "there is no row"),
    ];
    for (grid, cause) in grids {
        assert_eq!(error(json!({"grid": grid})).await, format!("grid: {cause}"));
    }
    // Other problems share these fields, so only the start of each message is checked here.
    let shared = [
        (json!({"region": cells(&[(0, 0), (1, 0)])}), "region[1]: (1, 0) is off"),
        (json!({"word_list": {"words": []}}), "word_list: is empty"),
        (json!({"word_list": {"words": ["CAT;x"]}}), "word_list.words[0]: the score"),
        (json!({"matching": {"language": "no such"}}), "matching.language: "),
    ];
    for (fields, expected) in shared {
        let message = error(fields).await;
        assert!(message.starts_with(expected), "{message}");
    }
}
