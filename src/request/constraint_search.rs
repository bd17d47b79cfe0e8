//! What the problems that are solved as constraint models share: their capabilities and searches.

use std::sync::Arc;

use super::BuildContext;
use crate::constraints::{
    ConstraintOracle, ConstraintSearch, Culprit, ModelDecoder, Network, SearchMode, Textbook,
};
use crate::runtime::{Capabilities, MemoryEstimate, Scoring, Tree};
use crate::schema::{Goal, Strategy, solution};
use crate::search::{Guidance, Objective, OracleSettings, WithOracle};

/// `score` is `None` for a model without an objective.
pub const fn capabilities(
    name: &'static str,
    score: Option<fn(&solution::Kind) -> i64>,
) -> Capabilities {
    let plain =
        Capabilities { strategies: Capabilities::BOTH_STRATEGIES, ..Capabilities::resumable(name) };
    let Some(score) = score else { return plain };
    Capabilities {
        goals: &[Goal::Best, Goal::First, Goal::All, Goal::Count],
        scoring: Some(Scoring { objective: Objective::Maximize, score }),
        ..plain
    }
}

/// The search for the request's goal and strategy, and where its first propagation failed, if it did.
pub fn build<D: ModelDecoder<Solution: Into<solution::Kind>>>(
    network: &Arc<Network>,
    decoder: Arc<D>,
    context: &BuildContext<'_>,
) -> (Arc<dyn Tree>, Option<Culprit>) {
    if context.strategy == Strategy::Textbook {
        return (
            Arc::new(Textbook::new(network.clone(), decoder, context.goal == Goal::Best)),
            None,
        );
    }
    let seed = Some(context.seed).filter(|&seed| seed != 0);
    let mode = match context.goal {
        Goal::All => SearchMode::List,
        Goal::Count => SearchMode::Count,
        Goal::Best => SearchMode::Best { seed },
        Goal::First | Goal::Unspecified => SearchMode::First { seed },
    };
    let search = ConstraintSearch::new(network.clone(), decoder, mode);
    let culprit = search.root_conflict();
    match Capabilities::enumerates(context.goal) {
        true => (
            Arc::new(WithOracle::new(
                search,
                ConstraintOracle::new(network.clone()),
                OracleSettings::CAUTIOUS,
                Guidance::None,
            )),
            culprit,
        ),
        false => (Arc::new(search), culprit),
    }
}

/// `items` is the number of variables and constraints, and `terms` the total size of the scopes.
pub fn estimate_memory(items: usize, terms: usize) -> MemoryEstimate {
    // The optional representations grow with the square of a small model, up to a fixed budget.
    let optional =
        (64 * terms.saturating_mul(terms) + 2_048 * items).min(Network::optional_bytes(items));
    // A task of a list has a second solver, for the oracle.
    MemoryEstimate {
        problem: 300 * items + 80 * terms + optional,
        task: 500 * items + optional / 2,
        output: 0,
    }
}
