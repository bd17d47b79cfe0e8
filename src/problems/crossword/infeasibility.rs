//! The reasons why a model has no fill that are found before the search.

use std::collections::{BTreeSet, HashMap};

use super::CrosswordModel;
use super::model::Slot;
use super::pattern::{CellRun, RunRole};
use crate::input::quote;
use crate::problems::Infeasibility;

impl CrosswordModel {
    /// Fails if a word is given twice, no word fits a slot, or there are too few words of a length.
    pub(super) fn check(&self) -> Result<(), Infeasibility> {
        if let Some((first, second)) = self.repeated_givens().next() {
            return Err(self.explain_repeat(first, second));
        }
        if let Some(slot) = self.slots.iter().find(|slot| !self.has_word_for(slot, &self.given)) {
            return Err(self.explain(slot, |slot| format!("no available word fits {slot}")));
        }
        if self.rules.allow_repeats { Ok(()) } else { self.check_word_counts() }
    }

    /// The pairs of runs that are given with the same word, where the rules forbid that.
    pub(super) fn repeated_givens(&self) -> impl Iterator<Item = (&CellRun, &CellRun)> {
        let (pattern, mut seen) = (&self.pattern, HashMap::<Vec<&str>, &CellRun>::new());
        let full =
            pattern.runs.iter().filter(|run| !self.rules.allow_repeats && pattern.is_full(run));
        full.filter_map(move |run| {
            Some((seen.insert(pattern.run_letters(run).collect(), run)?, run))
        })
        .filter(|(first, second)| [first.role, second.role].contains(&RunRole::Entry))
    }

    /// The pigeonhole check. A search would find a shortage of words only by trying every
    /// permutation of them.
    fn check_word_counts(&self) -> Result<(), Infeasibility> {
        for (index, table) in self.vocabulary.tables.iter().enumerate() {
            let slots = || self.slots.iter().filter(|slot| slot.table == index && !slot.stays_open);
            let (needed, length, words) = (slots().count(), table.length, table.allowed_count());
            if words < needed {
                let explanation = format!(
                    "{needed} slots need different words of {length} letters, \
                     but the list has only {words}"
                );
                let runs = slots().map(|slot| &self.pattern.runs[slot.run]);
                let cells: BTreeSet<_> = runs.flat_map(|run| run.cells.iter().copied()).collect();
                return Err(Infeasibility::new(explanation, cells));
            }
        }
        Ok(())
    }

    fn explain_repeat(&self, first: &CellRun, second: &CellRun) -> Infeasibility {
        let word = quote(&self.pattern.spelling(second));
        let explanation =
            format!("{word} is given twice: in {} and in {}", first.name, second.name);
        let more = second.cells.iter().filter(|cell| !first.cells.contains(cell));
        Infeasibility::new(explanation, first.cells.iter().chain(more).copied())
    }

    /// Explains a slot whose words match its fixed letters, but were all removed by propagation.
    pub(super) fn explain_wipe_out(&self, slot: usize) -> Infeasibility {
        let or_repeats = match (self.rules.max_shared_substring, self.rules.allow_repeats) {
            (Some(_), _) => " or shares too many letters with another word",
            (None, false) => " or repeats another word",
            (None, true) => "",
        };
        self.explain(&self.slots[slot], |slot| {
            format!("each word that fits {slot}, blocks a crossing word{or_repeats}")
        })
    }

    /// `sentence` receives the slot's name and its given letters.
    fn explain(&self, slot: &Slot, sentence: impl Fn(String) -> String) -> Infeasibility {
        let run = &self.pattern.runs[slot.run];
        let described = format!("{}, {}", run.name, quote(&self.pattern.spelling(run)));
        Infeasibility::new(sentence(described), run.cells.iter().copied())
    }
}
