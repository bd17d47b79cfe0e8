//! The driver against plain minimax, on made-up games in which positions recur at many depths.

use std::collections::HashMap;

use fastrand::Rng;

use super::*;
use crate::search::{Action, Budget, Pause, splitmix64};

const PLACES: u64 = 60;

/// A token on a random graph. Where no edge leads on, the side to move has lost or drawn.
#[derive(Clone, Copy, Debug)]
struct Token {
    graph: u64,
    place: u64,
}

impl Token {
    fn roll(&self, purpose: u64, sides: u64) -> u64 {
        splitmix64(self.key() ^ purpose) % sides
    }

    fn width(&self) -> u8 {
        self.roll(10, 5) as u8
    }
}

impl Game for Token {
    type Move = u8;

    const POSITION_TICKS: u64 = 10;

    fn list_moves(&self, mut offer: impl FnMut(u8, u8)) {
        (0..self.width()).for_each(|edge| offer(edge, 0));
    }

    fn after(&self, edge: u8) -> Self {
        Self { place: self.roll(edge.into(), PLACES), ..*self }
    }

    fn is_lost(&self) -> bool {
        self.width() == 0 && self.roll(11, 4) > 0
    }

    fn evaluate(&self) -> Score {
        Score::guess(if self.width() == 0 { 0 } else { self.roll(12, 41) as i16 - 20 })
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
    fn score(&mut self, token: Token, depth: usize) -> Score {
        if let Some(&score) = self.0.get(&(token.place, depth)) {
            return score;
        }
        let edges = 0..if depth > 0 { token.width() } else { 0 };
        let best = edges.map(|edge| self.score(token.after(edge), depth - 1).before_move()).max();
        let score =
            if token.is_lost() { Score::loss_in(0) } else { best.unwrap_or(token.evaluate()) };
        self.0.insert((token.place, depth), score);
        score
    }

    /// Each move of the line must keep the score, to the horizon or the end of the game.
    fn check_line(&mut self, start: Token, line: &Line<Token>, depth: usize) {
        let (mut token, mut score) = (start, line.score);
        for (played, edge) in (1..).zip(&line.moves) {
            token = token.after(edge.parse().unwrap());
            let next = self.score(token, depth - played);
            assert_eq!(next.before_move(), score, "{start:?} {line:?}");
            score = next;
        }
        assert!(line.moves.len() == depth || token.width() == 0, "{start:?} {line:?}");
    }
}

/// Has no room for a line every other time.
#[derive(Default)]
struct Audience {
    steps: Vec<(Action, usize, String)>,
    lines: Vec<Line<Token>>,
    has_refused: bool,
}

impl GameObserver<Token> for Audience {
    const TRACES: bool = true;

    fn step(&mut self, step: Step<'_>) {
        self.steps.push((step.action, step.depth, step.assignment.value.to_owned()));
    }

    fn line(&mut self, line: &Line<Token>) -> bool {
        self.has_refused = !self.has_refused;
        self.lines.extend((!self.has_refused).then(|| line.clone()));
        !self.has_refused
    }

    fn is_full(&self) -> bool {
        false
    }
}

fn starts(graphs: u64) -> impl Iterator<Item = Token> {
    (0..graphs).map(|graph| Token { graph, place: 0 }).filter(|token| token.width() > 0)
}

fn watch(analysis: Analysis<Token>, mut budget: impl FnMut() -> Budget) -> Audience {
    let (mut search, mut audience) = (Negamax::new(analysis), Audience::default());
    while search.run(budget(), &mut audience).pause != Pause::Exhausted {}
    audience
}

fn unlimited() -> Budget {
    Budget { ticks: u64::MAX, nodes: u64::MAX, solutions: u64::MAX }
}

#[test]
fn every_best_line_is_that_of_minimax() {
    for start in starts(1_000) {
        let analysis = Analysis { start, plies: 16, wanted: Wanted::EveryBestLine };
        let (lines, mut minimax) = (watch(analysis, unlimited).lines, Minimax::default());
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
        let analysis = Analysis { start, plies: 15, wanted: Wanted::WinningMoves };
        let (lines, mut minimax) = (watch(analysis, unlimited).lines, Minimax::default());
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
        for wanted in [Wanted::WinningMoves, Wanted::EveryBestLine, Wanted::LastBestLine] {
            let analysis = Analysis { start, plies: 9, wanted };
            let whole = watch(analysis.clone(), unlimited);
            let sliced = watch(analysis, || Budget {
                ticks: random.u64(..200),
                nodes: random.u64(..5),
                solutions: random.u64(1..3),
            });
            assert_eq!(sliced.steps, whole.steps);
            assert_eq!(format!("{:?}", sliced.lines), format!("{:?}", whole.lines));
        }
    }
}
