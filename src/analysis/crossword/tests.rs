//! Compares both analyses with brute force, on small random drafts.

use std::collections::BTreeSet;

use super::*;
use crate::problems::crossword::CrosswordModel;
use crate::problems::crossword::testing::RandomDraft;

fn finish<A: Analysis>(mut analysis: A) -> A::Report {
    while analysis.advance(1_000).is_pending() {}
    analysis.report()
}

#[test]
fn verdicts_agree_with_brute_force() {
    let mut seen = Vec::new();
    for draft in (0..150).map(RandomDraft::new) {
        let fills = draft.brute_force();
        for (run, cells) in draft.entries() {
            let (pattern, vocabulary, rules) = draft.build();
            let words = finish(WordVerdicts::new(pattern, vocabulary, rules, run, 100));
            assert!(words.is_sorted_by_key(|word| -word.score));
            let fillable = words.iter().filter(|word| word.verdict == Verdict::Fillable);
            let expected: BTreeSet<_> = fills.iter().map(|fill| draft.word(fill, &cells)).collect();
            assert_eq!(
                fillable.map(|word| word.word.clone()).collect::<BTreeSet<_>>(),
                expected,
                "{draft:?}"
            );
            seen.extend(words.iter().map(|word| word.verdict));
        }
    }
    assert!(seen.contains(&Verdict::Fillable) && seen.contains(&Verdict::Unfillable));
    assert!(!seen.contains(&Verdict::Unknown));
}

#[test]
fn propagation_keeps_everything_that_a_fill_uses() {
    for draft in (0..300).map(RandomDraft::new) {
        let (fills, (pattern, vocabulary, rules)) = (draft.brute_force(), draft.build());
        let report = finish(FullPropagation::new(CrosswordModel::new(pattern, vocabulary, rules)));
        for (cell, letters) in &report.cells {
            assert!(
                fills.iter().all(|fill| letters.contains(&draft.word(fill, &[*cell]))),
                "{draft:?}"
            );
        }
        for (_, cells) in draft.entries() {
            let place = (cells[0], cells[0].column == cells[1].column);
            let slot =
                report.slots.iter().find(|slot| (slot.start, slot.name.down) == place).unwrap();
            let used: BTreeSet<_> = fills.iter().map(|fill| draft.word(fill, &cells)).collect();
            assert!(slot.word_count >= used.len(), "{draft:?}");
        }
    }
}
