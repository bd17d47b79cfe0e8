//! Scoring many small boards, and a few large ones.
//!
//! `WORD_LIST` may name a file with one word per line. Only its words of `a` to `z` are used.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::harness::schema::BatchSolveRequest;
use crate::harness::{message, with, word_hunt};
use crate::measure::*;

const BOARDS: usize = 10_000;

/// Generates about as many words as a Scrabble list has, from English-like syllables and endings.
fn synthetic_words(random: &mut Rng) -> BTreeSet<String> {
    let onsets =
        "t s r n l d c m p b h g f w v st tr pr ch sh k br cl j z".split(' ').collect::<Vec<_>>();
    let vowels = "e a i o u ea y ou ie oo".split(' ').collect::<Vec<_>>();
    let codas = " n r s t l d m nt c g p ck x".split(' ').collect::<Vec<_>>();
    let mut words = BTreeSet::new();
    while words.len() < 170_000 {
        let syllables = random.usize(1..=3);
        let mut pick =
            |parts: &[&'static str]| parts[(random.f64().powi(2) * parts.len() as f64) as usize];
        let stem: String =
            (0..syllables).flat_map(|_| [pick(&onsets), pick(&vowels), pick(&codas)]).collect();
        words.extend(
            ["", "s", "ed", "ing", "er"]
                .iter()
                .filter(|_| random.bool())
                .map(|ending| stem.clone() + ending),
        );
    }
    words
}

/// A node of the baseline trie, which has room for 26 children.
#[derive(Clone, Default)]
struct BaselineNode {
    children: [u32; 26],
    is_word: bool,
    last_board: usize,
}

fn baseline_trie(words: &BTreeSet<String>) -> Vec<BaselineNode> {
    let mut nodes = vec![BaselineNode::default()];
    for word in words {
        let end =
            word.bytes().map(|letter| usize::from(letter - b'a')).fold(0, |node: usize, letter| {
                if nodes[node].children[letter] == 0 {
                    nodes[node].children[letter] = nodes.len() as u32;
                    nodes.push(BaselineNode::default());
                }
                nodes[node].children[letter] as usize
            });
        nodes[end].is_word = true;
    }
    nodes
}

struct BaselineScorer {
    nodes: Vec<BaselineNode>,
    neighbours: [u16; 16],
    board_number: usize,
}

impl BaselineScorer {
    fn new(words: &BTreeSet<String>) -> Self {
        let is_adjacent = |one: usize, other: usize| {
            (one / 4).abs_diff(other / 4).max((one % 4).abs_diff(other % 4)) == 1
        };
        let neighbours = std::array::from_fn(|cell| {
            (0..16).map(|other| u16::from(is_adjacent(cell, other)) << other).sum()
        });
        Self { nodes: baseline_trie(words), neighbours, board_number: 0 }
    }

    fn score(&mut self, board: &[u8]) -> i64 {
        self.board_number += 1;
        self.explore(board, 0, u16::MAX, 0)
    }

    fn explore(&mut self, board: &[u8], node: usize, mut untried: u16, used: u16) -> i64 {
        let BaselineNode { is_word, last_board, .. } = &mut self.nodes[node];
        let is_new =
            *is_word && std::mem::replace(last_board, self.board_number) != self.board_number;
        let mut points = if is_new {
            [0, 0, 0, 1, 1, 2, 3, 5, 11][used.count_ones().min(8) as usize]
        } else {
            0
        };
        while untried != 0 {
            let cell = untried.trailing_zeros() as usize;
            untried &= untried - 1;
            match self.nodes[node].children[usize::from(board[cell] - b'a')] {
                0 => {}
                child => {
                    points += self.explore(
                        board,
                        child as usize,
                        self.neighbours[cell] & !used,
                        used | 1 << cell,
                    )
                }
            }
        }
        points
    }
}

fn boggle(letters: &[u8], side: usize) -> Value {
    let rows: Vec<_> = letters.chunks(side).map(String::from_utf8_lossy).collect();
    with(
        &word_hunt(&rows, json!({"dictionary": "list"})),
        json!({"word_hunt": {"adjacency": "ADJACENCY_EIGHT"}}),
    )
}

pub async fn run() {
    let mut random = Rng::with_seed(1);
    let words = match outside_file("WORD_LIST") {
        Some(list) => list
            .lines()
            .filter(|word| word.bytes().all(|letter| letter.is_ascii_lowercase()))
            .map(String::from)
            .collect(),
        None => synthetic_words(&mut random),
    };
    let file = Vec::from_iter(words.iter().map(String::as_str)).join("\n");
    let text: Vec<u8> = words.iter().flat_map(|word| word.bytes()).collect();
    let mut letters =
        |count| -> Vec<u8> { (0..count).map(|_| text[random.usize(..text.len())]).collect() };

    let (boards, mut scorer) = (letters(16 * BOARDS), BaselineScorer::new(&words));
    let mut expected = 0;
    let baseline = best_of(3, async || {
        let (seconds, points) =
            wall_seconds(async { boards.chunks(16).map(|board| scorer.score(board)).sum() }).await;
        expected = points;
        seconds
    })
    .await;
    report(
        "4x4 boards, a plain trie in process",
        BOARDS as f64 / baseline / 1e3,
        "thousand a second",
    );

    let problems: Vec<_> = boards.chunks(16).map(|board| boggle(board, 4)).collect();
    let request: BatchSolveRequest =
        message(json!({"problems": problems, "options": {"goal": "GOAL_COUNT"}}));
    for simd in simd_choices() {
        let daemon = Daemon::start(&["--simd", simd]).await;
        daemon.upload("list", "", file.as_bytes()).await.unwrap();
        let seconds = best_of(5, async || {
            let (seconds, reply) =
                daemon.processor_seconds(daemon.solver().batch_solve(request.clone())).await;
            let summaries =
                reply.unwrap().into_inner().answers.into_iter().flat_map(|answer| answer.summary);
            assert_eq!(summaries.map(|summary| summary.points).sum::<i64>(), expected);
            seconds
        })
        .await;
        let unit = format!("thousand a second, {:.1} times plain", baseline / seconds);
        report(
            &format!("4x4 boards in a batch, --simd {simd}"),
            BOARDS as f64 / seconds / 1e3,
            &unit,
        );
    }

    let daemon = Daemon::start(&[]).await;
    daemon.upload("list", "", file.as_bytes()).await.unwrap();
    let seconds =
        async |problem| daemon.processor_seconds(daemon.count(&problem, json!({}))).await.0;
    report(
        "the first call, which builds the index",
        wall_seconds(seconds(boggle(&letters(16), 4))).await.0,
        "s",
    );
    let (small, large) = (
        seconds(boggle(&letters(200 * 200), 200)).await,
        seconds(boggle(&letters(632 * 632), 632)).await,
    );
    report("a board of 200x200", small, "s");
    report("ten times the cells", large, &format!("s, {:.1} times the cost", large / small));

    let runs: Vec<_> =
        (1..=30).map(|length| "a".repeat(length)).chain(["a".repeat(29) + "b"]).collect();
    let one_letter = word_hunt(&vec!["a".repeat(12); 12], json!({"words": runs}));
    report(
        "12x12 of one letter, words of up to 30",
        wall_seconds(daemon.solve(&one_letter, json!({}))).await.0 * 1e3,
        "ms",
    );
}
