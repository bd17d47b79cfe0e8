//! `Analyze` for a crossword: the whole grid, or the words of one slot.

use super::AnalyzeSpec;
use crate::analysis::crossword::{GridReport, JudgedWord, Verdict, WordVerdicts};
use crate::input::InputError;
use crate::problems::crossword::{
    CrosswordModel, CrosswordPattern, FullPropagation, RunRole, SlotCount,
};
use crate::request::crossword::Draft;
use crate::request::{BuildContext, ProblemSpec, fields};
use crate::runtime::AnalysisTask;
use crate::schema::{
    self, AnalyzeRequest, AnalyzeResponse, CellOptions, Crossword, Slot, SlotOptions, WordOption,
};

const DEFAULT_LISTED_WORDS: usize = 100;
const MAX_LISTED_WORDS: usize = 100_000;

/// The limit on open cells times the letters of the list. With it, the reply fits in the 4 MiB
/// that a client accepts by default.
const MAX_LISTED_LETTERS: usize = 600_000;

/// For the two further copies of the search, or for the reply.
const CELL_BYTES: usize = 64 << 10;

impl AnalyzeSpec for Crossword {
    fn analysis_bytes(&self) -> usize {
        CELL_BYTES * self.cell_estimate()
    }

    fn analysis(
        &self,
        request: &AnalyzeRequest,
        context: &BuildContext<'_>,
    ) -> Result<AnalysisTask<AnalyzeResponse>, InputError> {
        let Draft { pattern, vocabulary, rules, .. } =
            Draft::read(self, context).map_err(|error| self.locate(error))?;
        let max_words =
            match fields::in_range("max_words", request.max_words, 0..=MAX_LISTED_WORDS)? {
                0 => DEFAULT_LISTED_WORDS,
                max_words => max_words,
            };
        let Some(slot) = request.slot else {
            check_reply_size(pattern.cells_to_fill().len(), vocabulary.letter_count())?;
            let propagation = FullPropagation::new(CrosswordModel::new(pattern, vocabulary, rules));
            return Ok(AnalysisTask::new(propagation, |report| Ok(grid_reply(report))));
        };
        let run = find_run(slot, &pattern)?;
        let verdicts = WordVerdicts::new(pattern, vocabulary, rules, run, max_words);
        Ok(AnalysisTask::new(verdicts, |words| Ok(slot_reply(words))))
    }
}

fn check_reply_size(cells: usize, letters: usize) -> Result<(), InputError> {
    if cells * letters <= MAX_LISTED_LETTERS {
        return Ok(());
    }
    let cause = format!(
        "has {cells} open cells and {letters} different letters, but their product may be at \
         most {MAX_LISTED_LETTERS}: analyse a region or a slot"
    );
    Err(InputError::new("problem", cause))
}

/// The index of the entry that starts at a cell.
fn find_run(Slot { start, down }: Slot, pattern: &CrosswordPattern) -> Result<usize, InputError> {
    let start = fields::cell(start.unwrap_or_default(), pattern.rows(), pattern.columns())
        .map_err(|cause| InputError::new("slot.start", cause))?;
    let mut runs = pattern.runs.iter().enumerate();
    let cause = match runs.find(|(_, run)| run.name.down == down && run.cells.contains(&start)) {
        None => format!("{start} is in no {} slot", if down { "down" } else { "across" }),
        Some((_, run)) if run.cells[0] != start => {
            format!("{start} is inside {}, which starts at {}", run.name, run.cells[0])
        }
        Some((_, run)) if run.role != RunRole::Entry => {
            format!("{} is outside the region", run.name)
        }
        Some((index, _)) => return Ok(index),
    };
    Err(InputError::new("slot", cause))
}

fn grid_reply(GridReport { slots, cells }: GridReport) -> AnalyzeResponse {
    let complete = cells.iter().all(|(_, letters)| letters.is_empty());
    let cells = cells.into_iter().map(|(cell, undecided)| CellOptions {
        cell: Some(cell.into()),
        undecided,
        ..CellOptions::default()
    });
    let slots =
        slots.into_iter().map(|SlotCount { name, start, pattern, word_count }| SlotOptions {
            slot: Some(Slot { start: Some(start.into()), down: name.down }),
            number: name.number as i32,
            pattern,
            word_count: word_count as i64,
        });
    AnalyzeResponse { cells: cells.collect(), slots: slots.collect(), words: Vec::new(), complete }
}

fn slot_reply(words: Vec<JudgedWord>) -> AnalyzeResponse {
    let complete = words.iter().all(|word| word.verdict != Verdict::Unknown);
    let words = words.into_iter().map(|JudgedWord { word, score, verdict }| {
        let verdict = match verdict {
            Verdict::Fillable => schema::Verdict::Fillable,
            Verdict::Unfillable => schema::Verdict::Unfillable,
            Verdict::Unknown => schema::Verdict::Unknown,
        };
        WordOption { word, score, verdict: verdict.into() }
    });
    AnalyzeResponse { words: words.collect(), complete, ..AnalyzeResponse::default() }
}
