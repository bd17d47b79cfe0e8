//! Describes a finding in one sentence, and chooses the cells to highlight.

use super::board::{Board, Candidate};
use super::finding::{Escape, Finding, Pattern, StrongLink};
use super::layout::{Layout, PeerRule, UnitKind};
use super::names::{symbol, symbols};
use super::trial::{Consequence, Proof, Requirement};
use crate::analysis::Technique;
use crate::analysis::phrases::{all_of, any_of, long_name, sentence};

/// The text of a deduction or of its reason, and the cells that show it.
type Reason = (String, Vec<usize>);

/// `board` is as it was before the finding.
pub fn describe(board: &Board, finding: &Finding) -> Reason {
    let layout = board.layout;
    let (reason, causes) = reason(board, finding);
    let denial = layout.denial(&finding.eliminations);
    let conclusion = match finding.placement {
        None => denial,
        Some(Candidate { cell, value }) => {
            let placed = format!("{} is {}", long_name(layout.cell(cell)), symbol(value));
            match finding.eliminations.iter().all(|eliminated| eliminated.cell == cell) {
                true => placed,
                false => format!("{denial}, and therefore {placed}"),
            }
        }
    };
    (sentence(format!("{reason}, so {conclusion}")), causes)
}

fn reason(board: &Board, finding: &Finding) -> Reason {
    let layout = board.layout;
    // The candidate that the finding is about.
    let subject = finding.placement.unwrap_or_else(|| finding.eliminations[0]);
    match &finding.pattern {
        &Pattern::LastCell { unit } => {
            let text = format!("{} has one empty cell left", layout.unit_name(unit));
            (text, layout.units[unit].cells.clone())
        }
        &Pattern::HiddenSingle { unit } => hidden_single(board, unit, subject),
        Pattern::NakedSingle => naked_single(board, subject),
        &Pattern::Locked { value, base, cover } => {
            let (base_name, cover) = (layout.unit_name(base), layout.unit_name(cover));
            let text = format!("in {base_name}, {} can go only in {cover}", symbol(value));
            (text, places(board, base, value).collect())
        }
        &Pattern::NakedSubset { unit, positions, values } => {
            let cells = layout.cells_at(unit, positions);
            let (names, values) = (layout.all_cells(cells.clone()), all_of(symbols(values)));
            let text = format!("in {}, {names} can hold only {values}", layout.unit_name(unit));
            (text, cells.collect())
        }
        &Pattern::HiddenSubset { unit, positions, values } => {
            let cells = layout.cells_at(unit, positions);
            let (names, values) = (layout.all_cells(cells.clone()), all_of(symbols(values)));
            let text = format!("in {}, {values} can go only in {names}", layout.unit_name(unit));
            (text, cells.collect())
        }
        Pattern::Fish { value, bases, covers } => {
            let name = ["an X-wing", "a swordfish", "a jellyfish"][bases.len() - 2];
            let (lines, covers) = (layout.unit_names(bases), layout.unit_names(covers));
            let text = format!("in {lines}, {} can go only in {covers} ({name})", symbol(*value));
            (text, bases.iter().flat_map(|&base| places(board, base, *value)).collect())
        }
        &Pattern::TurbotFish { value, links } => turbot_fish(layout, value, links),
        Pattern::Wing { cells, value } => wing(board, finding.technique, cells, *value),
        Pattern::UniqueLoop { cells, values, escape } => unique_loop(board, cells, *values, escape),
        Pattern::Chain { start, forced } => chain(layout, *start, forced),
        Pattern::Contradiction(proof) => contradiction(board, proof),
        Pattern::ExtraPeers { rule, sources } => extra_peers(layout, *rule, sources, subject.value),
        &Pattern::Rule { rule } => (layout.rule_statement(rule), layout.rules[rule].cells.clone()),
        &Pattern::RequiredValue { rule, value } => {
            let text =
                format!("{}, which needs the value {}", layout.rule_statement(rule), symbol(value));
            (text, layout.rules[rule].cells.clone())
        }
    }
}

fn places(board: &Board, unit: usize, value: usize) -> impl Iterator<Item = usize> {
    board.candidates_at(unit, !0, value).map(|candidate| candidate.cell)
}

/// A filled peer of `cell` that holds `value`.
fn holder(board: &Board, cell: usize, value: usize) -> Option<usize> {
    board.cells().find(|&peer| board.value(peer) == Some(value) && board.layout.sees(cell, peer))
}

/// Highlights what rules out each other empty cell of the unit: a peer, or else the cell's marks.
fn hidden_single(board: &Board, unit: usize, Candidate { cell, value }: Candidate) -> Reason {
    let layout = board.layout;
    let others = layout.cells_at(unit, board.empty_positions(unit)).filter(|&other| other != cell);
    let causes = others.map(|other| holder(board, other, value).unwrap_or(other)).chain([cell]);
    let text = format!("{} has only one place left for {}", layout.unit_name(unit), symbol(value));
    (text, causes.collect())
}

fn naked_single(board: &Board, Candidate { cell, value }: Candidate) -> Reason {
    let causes = (0..board.layout.side).filter_map(|other| holder(board, cell, other));
    let name = board.layout.cell_name(cell);
    let text = format!("every value but {} is ruled out for {name}", symbol(value));
    (text, causes.chain([cell]).collect())
}

fn turbot_fish(layout: &Layout, value: usize, links: [StrongLink; 2]) -> Reason {
    use UnitKind::{Column, Row};
    let is_grouped = links.iter().any(|link| (link.near | link.far).count_ones() > 2);
    let name = match links.map(|link| layout.units[link.unit].kind) {
        _ if is_grouped => "a grouped turbot fish",
        [Row, Row] | [Column, Column] => "a skyscraper",
        [Row, Column] | [Column, Row] => "a two-string kite",
        _ => "a turbot fish",
    };
    let [first, second] = links.map(|StrongLink { unit, near, far }| {
        format!(
            "in {} at {}",
            layout.unit_name(unit),
            layout.any_cell(layout.cells_at(unit, near | far))
        )
    });
    let far = layout.all_cells(links.iter().flat_map(|link| layout.cells_at(link.unit, link.far)));
    let near = layout.any_cell(links.iter().flat_map(|link| layout.cells_at(link.unit, link.near)));
    let value = symbol(value);
    let text = format!(
        "{value} must go {first}, and {second}, but {far} see each other, which puts {value} in \
         {near} ({name})"
    );
    (text, links.iter().flat_map(|link| layout.cells_at(link.unit, link.near | link.far)).collect())
}

fn wing(board: &Board, technique: Technique, cells: &[usize], value: usize) -> Reason {
    let layout = board.layout;
    let name = match technique {
        Technique::XyWing => "an XY-wing",
        Technique::XyzWing => "an XYZ-wing",
        _ => "a WXYZ-wing",
    };
    let with_marks = |&cell: &usize| {
        format!("{} ({})", layout.cell_name(cell), any_of(symbols(board.marks(cell))))
    };
    let holders = cells.iter().copied().filter(|&cell| board.has(Candidate { cell, value }));
    let text = format!(
        "the cells {} form {name}, which cannot be filled unless {} is {}",
        all_of(cells.iter().map(with_marks)),
        layout.any_cell(holders),
        symbol(value),
    );
    (text, cells.to_vec())
}

fn unique_loop(board: &Board, cells: &[usize], values: u32, escape: &Escape) -> Reason {
    let (layout, mut causes) = (board.layout, cells.to_vec());
    let roofs = cells.iter().copied().filter(|&cell| board.marks(cell) != values);
    let extras =
        any_of(symbols(roofs.clone().fold(0, |all, cell| all | board.marks(cell)) & !values));
    let roofs = layout.any_cell(roofs);
    let consequence = match escape {
        Escape::OneCell => String::new(),
        Escape::OneValue => format!(", which means that {roofs} is {extras}"),
        Escape::Subset { unit, cells, values } => {
            causes.extend(cells);
            format!(
                ", which means that {roofs} is {extras} and, with {}, uses up {} in {}",
                layout.all_cells(cells.iter().copied()),
                all_of(symbols(*values)),
                layout.unit_name(*unit),
            )
        }
        &Escape::Confined { unit, value } => {
            format!(", and the {} of {} must be in {roofs}", symbol(value), layout.unit_name(unit))
        }
    };
    let text = format!(
        "the puzzle would have two solutions if {} held only {} (a unique {}){consequence}",
        layout.all_cells(cells.iter().copied()),
        all_of(symbols(values)),
        if cells.len() == 4 { "rectangle" } else { "loop" },
    );
    (text, causes)
}

fn chain(layout: &Layout, start: Candidate, forced: &[Candidate]) -> Reason {
    let steps: Vec<_> = forced.iter().map(|&step| layout.statement(step)).collect();
    let (first, last) = (layout.statement(start), &steps[steps.len() - 1]);
    let outcome = if first == *last { first } else { format!("either {first} or {last}") };
    let text = format!(
        "if {} is not {}, then in turn {}, which means that {outcome}",
        layout.cell_name(start.cell),
        symbol(start.value),
        all_of(&steps),
    );
    (text, [start].iter().chain(forced).map(|candidate| candidate.cell).collect())
}

fn contradiction(board: &Board, proof: &Proof) -> Reason {
    let (layout, mut causes) = (board.layout, vec![proof.assumption.cell]);
    let mut steps = Vec::new();
    for &consequence in &proof.consequences {
        steps.push(match consequence {
            Consequence::Placed(placed) => {
                causes.push(placed.cell);
                layout.statement(placed)
            }
            Consequence::Refuted(Candidate { cell, value }) => {
                causes.push(cell);
                format!("a nested chain rules out {} in {}", symbol(value), layout.cell_name(cell))
            }
            Consequence::Narrowed { rule } => {
                causes.extend(&layout.rules[rule].cells);
                format!("{} loses candidates", layout.rule_name(rule))
            }
        });
    }
    let ending = match proof.contradicted {
        Requirement::CellHasValue { cell } => {
            causes.push(cell);
            format!("leaves no value for {}", layout.cell_name(cell))
        }
        Requirement::UnitHasValue { unit, value } => {
            causes.extend(places(board, unit, value));
            format!("leaves no place for {} in {}", symbol(value), layout.unit_name(unit))
        }
        Requirement::Rule { rule } => {
            causes.extend(&layout.rules[rule].cells);
            format!("breaks {}", layout.rule_name(rule))
        }
    };
    let middle = if steps.is_empty() {
        "that".into()
    } else {
        format!("then in turn {}, which", all_of(steps))
    };
    (format!("if {}, {middle} {ending}", layout.statement(proof.assumption)), causes)
}

fn extra_peers(layout: &Layout, rule: PeerRule, sources: &[usize], value: usize) -> Reason {
    let restriction = match rule {
        PeerRule::Diagonal => "on a diagonal",
        PeerRule::AntiKnight => "a knight's move away",
        PeerRule::AntiKing => "a king's move away",
        PeerRule::Cage => "in a cage",
        PeerRule::Renban => "on a renban line",
    };
    let cells = layout.all_cells(sources.iter().copied());
    (format!("the {} in {cells} cannot be repeated {restriction}", symbol(value)), sources.to_vec())
}
