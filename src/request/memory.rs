//! Estimates a request's memory from its message, before the problem is built.
//!
//! The factors are rounded up from the peaks that the `load` benchmark measures on the largest
//! input of each problem. A problem whose memory does not follow the size of its message adds to
//! the estimate in [`ProblemSpec::extra_memory`](super::ProblemSpec::extra_memory).

use prost::Message;

use super::{Planner, spec};
use crate::runtime::MemoryEstimate;
use crate::schema::{Goal, Options, Problem, Trace, WordList};

/// The bytes of the built problem, and of one task, for each byte of the encoded message.
const PROBLEM_FACTOR: usize = 40;
const TASK_FACTOR: usize = 24;

/// The bytes of an index for each byte of its words.
const INDEX_FACTOR: usize = 12;

/// The fixed cost of a call and of a task, including a kernel's buffers.
const PROBLEM_BYTES: usize = 32 << 10;
const TASK_BYTES: usize = 128 << 10;

/// A full outbox and the results of subproblems that ran ahead, as decoded messages.
const LIST_OUTPUT_BYTES: usize = 2 << 20;

impl Planner {
    /// An invalid request gets an estimate too, and its error comes from planning.
    pub fn estimate_memory(&self, problem: &Problem, options: &Options) -> MemoryEstimate {
        let Some(spec) = spec(problem) else { return MemoryEstimate::default() };
        let goal = super::goal(problem, options);
        let message_bytes = problem.encoded_len() + options.resume_token.len();
        let fills_outbox = goal == Goal::All || options.trace() == Trace::Steps;
        let extra_memory = |index_bytes| spec.extra_memory(goal, index_bytes);
        self.estimate(message_bytes, spec.word_list(), fills_outbox, extra_memory)
    }

    /// `extra_memory` is given the size of an index of the whole `list`.
    pub(super) fn estimate(
        &self,
        message_bytes: usize,
        list: Option<&WordList>,
        fills_outbox: bool,
        extra_memory: impl FnOnce(usize) -> MemoryEstimate,
    ) -> MemoryEstimate {
        let dictionary_bytes = list.and_then(|list| self.indexes.index_bytes(&list.dictionary));
        let inline_bytes = list.map_or(0, Message::encoded_len);
        let extra = extra_memory(dictionary_bytes.unwrap_or(0) + INDEX_FACTOR * inline_bytes);
        MemoryEstimate {
            problem: PROBLEM_BYTES + PROBLEM_FACTOR * message_bytes + extra.problem,
            task: TASK_BYTES + TASK_FACTOR * (message_bytes - inline_bytes) + extra.task,
            output: if fills_outbox { LIST_OUTPUT_BYTES } else { 0 } + extra.output,
        }
    }
}
