//! Counts a small subtree in a loop of its own, which spares the engine's work at each node.

use super::branching::Brancher;
use super::solver::{Propagation, Solver};
use crate::search::{KernelBudget, SubtreeCount, Totals};

/// The solver must be at a fixpoint, to which it returns. The brancher must branch on all the
/// variables.
pub(super) fn count_subtree(
    solver: &mut Solver,
    brancher: &Brancher,
    budget: KernelBudget,
) -> SubtreeCount {
    let deadline = solver.store().ticks.saturating_add(budget.ticks);
    let (root_depth, mut totals) = (solver.depth(), Totals::default());
    let untried = |solver: &mut Solver| {
        let decision = brancher.select(solver);
        (0..decision.width(), decision)
    };
    let mut levels = vec![untried(solver)];
    let count = loop {
        let Some((branches, decision)) = levels.last_mut() else {
            break SubtreeCount::Counted(totals);
        };
        let Some(branch) = branches.next().filter(|_| totals.solutions < budget.solutions) else {
            levels.pop();
            if solver.depth() > root_depth {
                solver.pop_level();
            }
            continue;
        };
        solver.choose(decision.choice(branch));
        totals.nodes += 1;
        match solver.propagate(deadline) {
            Propagation::Paused => break SubtreeCount::OverBudget,
            Propagation::Fixpoint if !solver.is_fully_assigned() => levels.push(untried(solver)),
            leaf => {
                totals.solutions += u64::from(leaf == Propagation::Fixpoint);
                solver.pop_level();
            }
        }
    };
    while solver.depth() > root_depth {
        solver.pop_level();
    }
    count
}
