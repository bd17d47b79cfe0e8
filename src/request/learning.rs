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
    let guide = context.guide.filter(|_| context.tree_version >= GUIDED_TREE_VERSION).cloned();
    let (guidance, seed) = match (context.goal, guide) {
        (Goal::First, _) => (Guidance::WitnessOnly, context.seed),
        (_, Some(guide)) => (Guidance::WitnessFirst { guide, ticks: guidance_ticks }, 0),
        (_, None) => (Guidance::None, 0),
    };
    Arc::new(search.with_learning(settings, guidance, seed))
}
