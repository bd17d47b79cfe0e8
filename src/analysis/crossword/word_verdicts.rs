//! Decides, for each of a slot's best words, whether the whole grid can be filled with it.
//!
//! A word seldom matters far from its slot. So one fill is found first, and each word is tried as a
//! repair of it: the letters beyond some distance from the slot stay fixed, and are propagated only
//! once for all words. A failed repair proves nothing, so the word is tried again at greater
//! distances, and then with a complete search, which alone can prove it unfillable. These rounds
//! repeat with doubling limits, so that one hard word does not delay the others.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::task::Poll;

use crate::analysis::Analysis;
use crate::problems::crossword::{
    AttemptOutcome, CrosswordModel, CrosswordPattern, Domains, FillAttempt, FillRules,
    NeighbourhoodSearch, Vocabulary, given_entry,
};
use crate::words::Letter;

/// The distances, in cells, within which repairs may change letters.
const REPAIR_DISTANCES: [usize; 5] = [3, 4, 6, 8, 11];

/// The limits of the first round: for the fill to repair, for one repair, and for one complete
/// search. They were tuned on 15x15 grids.
const REFERENCE_TICKS: u64 = 100_000_000;
const REPAIR_TICKS: u64 = 3_000_000;
const COMPLETE_TICKS: u64 = 15_000_000;

/// The limits stop doubling here, long before they could overflow.
const MAX_DOUBLINGS: u32 = 30;

/// The time to copy a search and to propagate its assumptions.
const START_TICKS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Fillable,
    Unfillable,
    Unknown,
}

#[derive(Clone, Debug)]
pub struct JudgedWord {
    pub word: String,
    pub score: i32,
    pub verdict: Verdict,
}

pub struct WordVerdicts {
    words: Vec<JudgedWord>,
    /// The letters of each word.
    spellings: Vec<Vec<Letter>>,
    /// The position and the square of each open cell of the slot.
    variables: Vec<(usize, usize)>,
    /// For each square, its distance from the slot.
    distances: Vec<usize>,
    /// `None` if the grid is proved to have no fill.
    root: Option<NeighbourhoodSearch>,
    /// The letters of the last fill found.
    reference: Option<Vec<Option<Letter>>>,
    /// The root with the distant letters of a fill fixed.
    repair_root: Option<NeighbourhoodSearch>,
    rounds: u32,
    /// The rest of the current round.
    tasks: VecDeque<Task>,
    running: Option<(Task, FillAttempt)>,
}

#[derive(Clone, Copy)]
enum Task {
    FindReference,
    /// Prepares the repairs that follow.
    FixBeyond(usize),
    Repair(usize),
    SearchCompletely(usize),
}

impl WordVerdicts {
    /// `run` is the index of an entry among the pattern's runs.
    pub fn new(
        pattern: CrosswordPattern,
        vocabulary: Vocabulary,
        rules: FillRules,
        run: usize,
        max_words: usize,
    ) -> Self {
        // The words are listed first, since the model disallows those that break its rules.
        let (words, spellings): (Vec<_>, Vec<_>) =
            best_matches(&pattern, &vocabulary, run, max_words).into_iter().unzip();
        let model = CrosswordModel::new(pattern, vocabulary, rules);
        Self {
            words,
            spellings,
            variables: model.variables_of(run),
            distances: model.distances_from(run),
            root: Domains::new(model).ok().map(NeighbourhoodSearch::ignoring_scores),
            reference: None,
            repair_root: None,
            rounds: 0,
            tasks: VecDeque::new(),
            running: None,
        }
    }

    /// Queues the tasks of a round. Returns false if every word has a verdict.
    fn plan_round(&mut self) -> bool {
        let unknown = (0..self.words.len()).filter(|&word| self.is_unknown(word));
        let unknown: Vec<_> = unknown.collect();
        self.rounds += 1;
        self.tasks.push_back(Task::FindReference);
        for distance in REPAIR_DISTANCES {
            self.tasks.push_back(Task::FixBeyond(distance));
            self.tasks.extend(unknown.iter().copied().map(Task::Repair));
        }
        self.tasks.extend(unknown.iter().copied().map(Task::SearchCompletely));
        !unknown.is_empty()
    }

    fn is_unknown(&self, word: usize) -> bool {
        self.words[word].verdict == Verdict::Unknown
    }

    /// The letters that a word puts in the slot's open squares.
    fn assumptions(&self, word: usize) -> Vec<(usize, Letter)> {
        let letters = &self.spellings[word];
        self.variables.iter().map(|&(position, square)| (square, letters[position])).collect()
    }

    /// Returns the task's search, if it needs one.
    fn start(&mut self, task: Task) -> Option<FillAttempt> {
        let (root, seed) = (self.root.as_ref()?, self.rounds.into());
        let (search, ticks) = match task {
            Task::FindReference if self.reference.is_none() => {
                (root.assuming(&[], seed)?, REFERENCE_TICKS)
            }
            Task::FixBeyond(distance) => {
                let letters = self.distances.iter().zip(self.reference.as_ref()?).enumerate();
                let distant = letters.filter(|&(_, (&own, _))| own > distance);
                let fixed = distant.filter_map(|(square, (_, &letter))| Some((square, letter?)));
                self.repair_root = root.assuming(&fixed.collect::<Vec<_>>(), seed);
                return None;
            }
            Task::Repair(word) if self.is_unknown(word) => {
                (self.repair_root.as_ref()?.assuming(&self.assumptions(word), seed)?, REPAIR_TICKS)
            }
            Task::SearchCompletely(word) if self.is_unknown(word) => {
                let Some(search) = root.assuming(&self.assumptions(word), seed) else {
                    self.finish(task, AttemptOutcome::Exhausted);
                    return None;
                };
                (search, COMPLETE_TICKS)
            }
            _ => return None,
        };
        Some(FillAttempt::new(search, ticks << (self.rounds - 1).min(MAX_DOUBLINGS), 0))
    }

    fn finish(&mut self, task: Task, outcome: AttemptOutcome) {
        match (task, outcome) {
            (_, AttemptOutcome::Filled(_, letters)) => {
                if let Task::Repair(word) | Task::SearchCompletely(word) = task {
                    self.words[word].verdict = Verdict::Fillable;
                }
                self.reference = Some(letters);
            }
            (Task::FindReference, AttemptOutcome::Exhausted) => self.root = None,
            (Task::SearchCompletely(word), AttemptOutcome::Exhausted) => {
                self.words[word].verdict = Verdict::Unfillable;
            }
            _ => {}
        }
    }
}

impl Analysis for WordVerdicts {
    type Report = Vec<JudgedWord>;

    fn advance(&mut self, mut ticks: u64) -> Poll<()> {
        while ticks > 0 && self.root.is_some() {
            if let Some((task, mut attempt)) = self.running.take() {
                match attempt.advance(&mut ticks) {
                    Poll::Ready(outcome) => self.finish(task, outcome),
                    Poll::Pending => self.running = Some((task, attempt)),
                }
            } else if let Some(task) = self.tasks.pop_front() {
                self.running = self.start(task).map(|attempt| (task, attempt));
                ticks = ticks.saturating_sub(START_TICKS);
            } else if !self.plan_round() {
                return Poll::Ready(());
            }
        }
        if self.root.is_some() {
            return Poll::Pending;
        }
        self.words.iter_mut().for_each(|word| word.verdict = Verdict::Unfillable);
        Poll::Ready(())
    }

    fn report(&mut self) -> Vec<JudgedWord> {
        std::mem::take(&mut self.words)
    }
}

/// The words that have a run's fixed letters, by descending score and then by spelling, each with
/// its letters. A full run has only its own word.
fn best_matches(
    pattern: &CrosswordPattern,
    vocabulary: &Vocabulary,
    run: usize,
    max_words: usize,
) -> Vec<(JudgedWord, Vec<Letter>)> {
    let unknown = |word, score| JudgedWord { word, score, verdict: Verdict::Unknown };
    let run = &pattern.runs[run];
    if pattern.is_full(run) {
        let entry = given_entry(pattern, vocabulary, run);
        return vec![(unknown(entry.word, entry.score), Vec::new())];
    }
    let (table, mut words) = vocabulary.matches(pattern, run);
    let rank = |&word: &u32| (Reverse(table.scores[word as usize]), table.spelling(word));
    if words.len() > max_words {
        words.select_nth_unstable_by_key(max_words, rank);
        words.truncate(max_words);
    }
    words.sort_unstable_by_key(rank);
    let listed = |word: u32| {
        let judged = unknown(table.spelling(word).to_owned(), table.scores[word as usize]);
        (judged, table.letters(word).to_vec())
    };
    words.into_iter().map(listed).collect()
}
