//! Compares negamax with plain minimax, on random games in which positions recur at many depths.

use std::collections::HashMap;

use fastrand::Rng;

use super::*;
use crate::search::{Action, Budget, Pause, splitmix64};

const PLACES: u64 = 60;

/// A counter on a random graph. At a vertex with no outgoing edge, the side to move has lost or
/// drawn.
#[derive(Clone, Copy, Debug)]
struct GraphGame {
    graph: u64,
    place: u64,
}

impl GraphGame {
    fn random_below(&self, purpose: u64, sides: u64) -> u64 {
        splitmix64(self.key() ^ purpose) % sides
    }

    fn width(&self) -> u8 {
        self.random_below(10, 5) as u8
    }
}

impl Game for GraphGame {
    type Move = u8;

    const POSITION_TICKS: u64 = 10;

    fn list_moves(&self, mut emit: impl FnMut(u8, u8)) {
        (0..self.width()).for_each(|edge| emit(edge, 0));
    }

    fn after(&self, edge: u8) -> Self {
        Self { place: self.random_below(edge.into(), PLACES), ..*self }
    }

    fn is_lost(&self) -> bool {
        self.width() == 0 && self.random_below(11, 4) > 0
    }

    fn evaluate(&self) -> Score {
        Score::heuristic(if self.width() == 0 { 0 } else { self.random_below(12, 41) as i16 - 20 })
    }

    fn key(&self) -> u64 {
        splitmix64(self.graph * PLACES + self.place)
    }

    fn code(edge: u8) -> MoveCode {
        MoveCode::new(1, edge)
    }

    fn notation(&self, edge: u8) -> String {
        edge.to_string()
    }

    fn picture(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Scores by place and depth, for one graph.
#[derive(Default)]
struct Minimax(HashMap<(u64, usize), Score>);

impl Minimax {
    fn score(&mut self, game: GraphGame, depth: usize) -> Score {
        if let Some(&score) = self.0.get(&(game.place, depth)) {
            return score;
        }
        let edges = 0..if depth > 0 { game.width() } else { 0 };
        let best = edges.map(|edge| self.score(game.after(edge), depth - 1).before_move()).max();
        let score =
            if game.is_lost() { Score::loss_in(0) } else { best.unwrap_or(game.evaluate()) };
        self.0.insert((game.place, depth), score);
        score
    }

    /// Each move of the line must keep the score, to the horizon or the end of the game.
    fn check_line(&mut self, start: GraphGame, line: &Variation<GraphGame>, depth: usize) {
        let (mut game, mut score) = (start, line.score);
        for (played, edge) in (1..).zip(&line.moves) {
            game = game.after(edge.parse().unwrap());
            let next = self.score(game, depth - played);
            assert_eq!(next.before_move(), score, "{start:?} {line:?}");
            score = next;
        }
        assert!(line.moves.len() == depth || game.width() == 0, "{start:?} {line:?}");
    }
}

/// Refuses every other line, as if it were full.
#[derive(Default)]
struct TestObserver {
    steps: Vec<(Action, usize, String)>,
    lines: Vec<Variation<GraphGame>>,
    was_full: bool,
}

impl GameObserver<GraphGame> for TestObserver {
    const TRACES: bool = true;

    fn step(&mut self, step: Step<'_>) {
        self.steps.push((step.action, step.depth, step.assignment.value.to_owned()));
    }

    fn line(&mut self, line: &Variation<GraphGame>) -> bool {
        self.was_full = !self.was_full;
        self.lines.extend((!self.was_full).then(|| line.clone()));
        !self.was_full
    }

    fn is_full(&self) -> bool {
        false
    }
}

fn starts(graphs: u64) -> impl Iterator<Item = GraphGame> {
    (0..graphs).map(|graph| GraphGame { graph, place: 0 }).filter(|game| game.width() > 0)
}

fn observe(analysis: Analysis<GraphGame>, mut budget: impl FnMut() -> Budget) -> TestObserver {
    let (mut search, mut observer) = (Negamax::new(analysis), TestObserver::default());
    while search.run(budget(), &mut observer).pause != Pause::Exhausted {}
    observer
}

fn unlimited() -> Budget {
    Budget { ticks: u64::MAX, nodes: u64::MAX, solutions: u64::MAX }
}

#[test]
fn every_best_line_is_that_of_minimax() {
    for start in starts(1_000) {
        let analysis = Analysis { start, plies: 16, query: Query::EveryBestLine };
        let (lines, mut minimax) = (observe(analysis, unlimited).lines, Minimax::default());
        assert_eq!(lines.len(), 16);
        for (depth, line) in (1..).zip(&lines) {
            assert_eq!(line.score, minimax.score(start, depth), "{start:?} at {depth}");
            minimax.check_line(start, line, depth);
        }
    }
}

#[test]
fn the_winning_moves_are_those_of_minimax_with_the_quickest_first() {
    for start in starts(2_000) {
        let analysis = Analysis { start, plies: 15, query: Query::WinningMoves };
        let (lines, mut minimax) = (observe(analysis, unlimited).lines, Minimax::default());
        let wins = |&edge: &u8| minimax.score(start.after(edge), 14).before_move().is_win();
        let expected: Vec<_> = (0..start.width()).filter(wins).collect();
        let mut found: Vec<u8> = lines.iter().map(|line| line.moves[0].parse().unwrap()).collect();
        found.sort();
        assert_eq!(found, expected, "{start:?}");
        assert!(lines.is_sorted_by_key(|line| line.moves.len()));
        lines.iter().for_each(|line| minimax.check_line(start, line, 15));
    }
}

#[test]
fn pauses_change_no_step_and_no_line() {
    let mut random = Rng::with_seed(1);
    for start in starts(200) {
        for query in [Query::WinningMoves, Query::EveryBestLine, Query::LastBestLine] {
            let analysis = Analysis { start, plies: 9, query };
            let whole = observe(analysis.clone(), unlimited);
            let sliced = observe(analysis, || Budget {
                ticks: random.u64(..200),
                nodes: random.u64(..5),
                solutions: random.u64(1..3),
            });
            assert_eq!(sliced.steps, whole.steps);
            assert_eq!(format!("{:?}", sliced.lines), format!("{:?}", whole.lines));
        }
    }
}
