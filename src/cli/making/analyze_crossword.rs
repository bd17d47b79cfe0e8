//! The `analyze crossword` command.

use std::collections::HashMap;

use clap::Args;
use tonic::Status;
use unicode_width::UnicodeWidthStr;

use super::analyze::AnalyzeFlags;
use super::{Invocation, Query, run_query};
use crate::cli::commands::{CrosswordFlags, find_slot};
use crate::cli::connection::Connection;
use crate::cli::describe::enum_words;
use crate::cli::error::Result;
use crate::cli::verdict::Verdict;
use crate::formats::crossword::split_rows;
use crate::problems::crossword::SlotName;
use crate::schema::{
    self, AnalyzeRequest, AnalyzeResponse, Cell, CellOptions, Problem, Slot, SlotOptions,
    WordOption, problem,
};

#[derive(Debug, Args)]
pub struct AnalyzeCrossword {
    #[command(flatten)]
    draft: CrosswordFlags,

    #[command(flatten)]
    flags: AnalyzeFlags,

    /// List the best words for this slot, such as 17A, and whether the grid can be filled with each
    #[arg(long, help_heading = "Analysis")]
    slot: Option<SlotName>,

    /// How many words to list
    #[arg(long, value_name = "COUNT", requires = "slot", help_heading = "Analysis")]
    #[arg(default_value_t = 100, value_parser = clap::value_parser!(i32).range(1..))]
    max_words: i32,
}

struct DraftQuery<'a> {
    command: &'a AnalyzeCrossword,
    slot: Option<Slot>,
}

impl AnalyzeCrossword {
    pub async fn run(&self, invocation: &Invocation<'_>) -> Result<Verdict> {
        let (slots, problem) = self.draft.read_draft()?;
        let found = self.slot.map(|name| find_slot(&slots, name, "--slot")).transpose()?;
        let slot =
            found.map(|slot| Slot { start: Some(slot.cells[0].into()), down: slot.name.down });
        run_query(&DraftQuery { command: self, slot }, problem.into(), invocation).await
    }
}

impl Query for DraftQuery<'_> {
    type Reply = AnalyzeResponse;
    const REPLY_TYPE: &'static str = "AnalyzeResponse";

    async fn call(
        &self,
        connection: &Connection,
        problem: Problem,
    ) -> std::result::Result<AnalyzeResponse, Status> {
        let AnalyzeCrossword { flags, max_words, .. } = self.command;
        let request =
            AnalyzeRequest { slot: self.slot, max_words: *max_words, ..flags.request(problem) };
        Ok(connection.puzzles().analyze(request).await?.into_inner())
    }

    fn format(&self, problem: &problem::Kind, reply: &AnalyzeResponse) -> Vec<String> {
        match (self.command.slot, problem) {
            _ if *reply == AnalyzeResponse::default() => {
                vec!["Stopped at the time limit.".to_owned()]
            }
            (Some(name), _) if reply.words.is_empty() => vec![format!("No word matches {name}.")],
            (None, problem::Kind::Crossword(draft)) => [
                letter_counts(&draft.grid, &reply.cells),
                vec![String::new()],
                slot_table(&reply.slots),
            ]
            .concat(),
            _ => word_table(&reply.words),
        }
    }

    fn verdict(&self, reply: &AnalyzeResponse) -> Verdict {
        let is_fillable = |word: &WordOption| word.verdict() == schema::Verdict::Fillable;
        let lists_every_word = reply.words.len() < self.command.max_words as usize;
        match self.slot {
            _ if *reply == AnalyzeResponse::default() => Verdict::Unknown,
            None if reply.slots.iter().any(|slot| slot.word_count == 0) => Verdict::Unsolvable,
            None => Verdict::Success,
            Some(_) if reply.words.iter().any(is_fillable) => Verdict::Success,
            Some(_) if reply.complete && lists_every_word => Verdict::Unsolvable,
            Some(_) => Verdict::Unknown,
        }
    }
}

/// The grid, with each cell's letter if only one remains, and otherwise their number.
fn letter_counts(grid: &[String], cells: &[CellOptions]) -> Vec<String> {
    let letters: HashMap<_, _> =
        cells.iter().map(|cell| (cell.cell, &cell.undecided[..])).collect();
    let show = |cell, tile: String| match letters.get(&Some(cell)) {
        Some([letter]) => letter.clone(),
        Some(letters) => letters.len().to_string(),
        None if tile.is_empty() => ".".to_owned(),
        None => tile,
    };
    let show_row = |(tiles, row): (Vec<String>, i32)| {
        let shown =
            tiles.into_iter().zip(0..).map(|(tile, column)| show(Cell { row, column }, tile));
        shown.collect()
    };
    align(split_rows(grid).into_iter().zip(0..).map(show_row).collect(), " ", |_| true)
}

fn slot_table(slots: &[SlotOptions]) -> Vec<String> {
    let row = |SlotOptions { slot, number, pattern, word_count }: &SlotOptions| {
        let name = SlotName { number: *number as usize, down: slot.unwrap_or_default().down };
        vec![name.to_string(), pattern.clone(), word_count.to_string()]
    };
    align(slots.iter().map(row).collect(), "  ", |column| column == 2)
}

fn word_table(words: &[WordOption]) -> Vec<String> {
    let row = |word: &WordOption| {
        vec![word.word.clone(), word.score.to_string(), enum_words(word.verdict().as_str_name())]
    };
    align(words.iter().map(row).collect(), "  ", |column| column == 1)
}

/// Pads the columns of a table, on the left where `is_number` holds.
fn align(rows: Vec<Vec<String>>, gap: &str, is_number: impl Fn(usize) -> bool) -> Vec<String> {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|text: &String| text.width()).max()
    };
    let widths: Vec<_> = (0..).map_while(width).collect();
    let pad = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if is_number(column) { padding + text } else { format!("{text}{padding}") }
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<Vec<_>>().join(gap);
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}
