//! Adds clause learning to the search of a problem that is an exact cover.

use std::sync::Arc;

use super::BuildContext;
use crate::learning::Encodable;
use crate::runtime::Tree;
use crate::schema::{Goal, solution};
use crate::search::{Guidance, OracleSettings};

/// The first tree version whose lists may be guided by a solution.
pub const GUIDED_TREE_VERSION: u32 = 2;

/// A token records no progress during the search for that solution. This is less than the time for
/// which a resumed call may exceed its time limit, so a loop of calls still advances.
pub const MAX_GUIDANCE_TICKS: u64 = 800_000_000;

/// `guidance_ticks` is 0 for a problem that is small enough for its fixed order.
pub fn build<P: Encodable<Solution: Into<solution::Kind>>>(
    search: P,
    settings: OracleSettings,
    guidance_ticks: u64,
    context: &BuildContext<'_>,
) -> Arc<dyn Tree> {
    // A count visits everything, in any order, unless it stops at a limit.
    let is_guided = context.tree_version >= GUIDED_TREE_VERSION
        && (context.goal == Goal::All || context.has_solution_limit);
    let (guidance, seed) = match context.goal {
        Goal::First => (Guidance::WitnessOnly, context.seed),
        _ if is_guided => (Guidance::WitnessFirst { ticks: guidance_ticks }, 0),
        _ => (Guidance::None, 0),
    };
    Arc::new(search.with_learning(OracleSettings { guidance, ..settings }, seed))
}
