//! Deductions from one variant rule, such as a cage's sum or the knight's move.

use crate::analysis::bits::{bits, only_bit};
use crate::analysis::sudoku::rules::{Filtered, RuleKind};
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};

/// Removes a placed value from the peers that one rule adds to those of its row, column and box.
/// It prefers a value that is then a hidden single in a box, so that a hint fills a cell.
pub fn extra_peers(board: &Board, rating: Rating) -> Option<Finding> {
    if !board.layout.has_extra_peers {
        return None;
    }
    let mut excluded = Vec::new();
    for source in board.cells() {
        let Some(value) = board.value(source) else { continue };
        let peers = board.layout.cells[source].extra_peers.iter();
        let peers = peers.map(|&(cell, rule)| ((value, rule as u8), rule, source, cell));
        excluded.extend(peers.filter(|&(.., cell)| board.has(Candidate { cell, value })));
    }
    excluded.sort_by_key(|&(key, ..)| key);
    let findings = excluded.chunk_by(|one, other| one.0 == other.0).map(|group| {
        let ((value, _), rule, ..) = group[0];
        let mut sources: Vec<_> = group.iter().map(|&(_, _, source, _)| source).collect();
        let mut eliminations: Vec<_> =
            group.iter().map(|&(.., cell)| Candidate { cell, value }).collect();
        sources.dedup();
        eliminations.sort_unstable();
        eliminations.dedup();
        let placement = single_in_box(board, &eliminations);
        let pattern = Pattern::ExtraPeers { rule, sources };
        Finding { technique: Technique::VariantRule, rating, pattern, eliminations, placement }
    });
    findings.min_by_key(|finding| finding.placement.is_none())
}

/// A hidden single that is left in a box by `eliminations`, which are all of one value.
fn single_in_box(board: &Board, eliminations: &[Candidate]) -> Option<Candidate> {
    eliminations.iter().find_map(|&Candidate { cell, value }| {
        let (unit, _) = board.layout.units_of(cell).next()?;
        let mut rest = board.candidates_at(unit, !0, value).filter(|c| !eliminations.contains(c));
        rest.next().filter(|_| rest.next().is_none())
    })
}

/// How much a player must work out to apply a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// The rule has at most two empty cells, or one set of values.
    Simple,
    Combinations,
    /// The rule is a sum that must first be derived from the cages.
    Derived,
}

/// Removes the candidates that do not fit one rule. It prefers a rule that fills a cell.
pub fn misfits(
    board: &Board,
    rating: Rating,
    filtered: &[Filtered],
    effort: Effort,
) -> Option<Finding> {
    let rules = board.layout.rules.iter().zip(filtered).enumerate();
    let findings = rules.filter(|(_, (_, filtered))| filtered.narrows).filter_map(
        |(index, (rule, filtered))| {
            let empty = rule.cells.iter().filter(|&&cell| board.value(cell).is_none()).count();
            let needed = match rule.kind {
                RuleKind::Derived { .. } => Effort::Derived,
                _ if empty <= 2 || filtered.required.count_ones() as usize == empty => {
                    Effort::Simple
                }
                _ => Effort::Combinations,
            };
            if needed != effort {
                return None;
            }
            let (mut eliminations, mut placement) = (Vec::new(), None);
            for (&cell, &domain) in rule.cells.iter().zip(&filtered.domains) {
                eliminations.extend(board.candidates_in(cell, !domain));
                if board.marks(cell) & !domain != 0 {
                    placement =
                        placement.or(only_bit(domain).map(|value| Candidate { cell, value }));
                }
            }
            eliminations.sort_unstable();
            eliminations.dedup();
            let pattern = Pattern::Rule { rule: index };
            Some(Finding {
                technique: Technique::VariantRule,
                rating,
                pattern,
                eliminations,
                placement,
            })
        },
    );
    findings.min_by_key(|finding| finding.placement.is_none())
}

/// A value that a rule's cells must contain is removed from the cells that see all its places there.
pub fn required_value(board: &Board, rating: Rating, filtered: &[Filtered]) -> Option<Finding> {
    filtered.iter().enumerate().find_map(|(rule, filtered)| {
        let cells = board.layout.rules[rule].cells.iter().copied();
        bits(filtered.required).find_map(|value| {
            let places = cells.clone().filter(|&cell| board.has(Candidate { cell, value }));
            let pattern = || Pattern::RequiredValue { rule, value };
            Finding::eliminating(
                Technique::VariantRule,
                rating,
                board.seeing_all(value, places),
                pattern,
            )
        })
    })
}
