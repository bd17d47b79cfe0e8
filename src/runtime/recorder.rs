//! Turns the steps and solutions of one slice into batches for the wire.

use prost::Message;

use super::Event;
use crate::schema::{Solution, SolutionBatch, StepBatch, solution};
use crate::search::{Observer, Problem, Step};

/// A slice ends once it has recorded this much, and no batch grows past it.
const BATCH_BYTES: u64 = 128 << 10;

/// The most that a solution's index and its framing in a batch add to it.
pub const SOLUTION_FRAME_BYTES: u64 = 15;

/// What to record during one slice.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecordingOptions {
    pub steps: bool,
    pub solutions: bool,
    pub pictures: bool,
    /// Whether the node limit must be exact. That disables kernels, which could exceed it.
    pub exact_nodes: bool,
    /// The most bytes of solutions to record.
    pub max_solution_bytes: u64,
}

/// The events of one or more slices. The sizes are upper bounds on the encoded sizes.
#[derive(Default)]
pub struct RecordedEvents {
    /// Each event with its size. The solutions have no index yet.
    pub events: Vec<(Event, u64)>,
    pub solution_bytes: u64,
}

pub struct Recorder<const TRACES: bool> {
    recording: RecordingOptions,
    record: RecordedEvents,
    bytes: u64,
}

impl<const TRACES: bool> Recorder<TRACES> {
    pub fn new(recording: RecordingOptions) -> Self {
        Self { recording, record: RecordedEvents::default(), bytes: 0 }
    }

    pub fn record_step(&mut self, step: Step<'_>) {
        if !matches!(self.record.events.last(), Some((Event::Steps(_), ..BATCH_BYTES))) {
            self.record.events.push((Event::Steps(StepBatch::default()), 0));
        }
        if let Some((Event::Steps(batch), size)) = self.record.events.last_mut() {
            batch.push(step);
            let added = batch.encoded_len() as u64 - *size;
            (*size, self.bytes) = (*size + added, self.bytes + added);
        }
    }

    /// Returns false, and records nothing, if there is no room.
    pub fn record_solution(
        &mut self,
        kind: solution::Kind,
        picture: impl FnOnce() -> Vec<String>,
    ) -> bool {
        let picture = if self.recording.pictures { picture() } else { Vec::new() };
        let solution = Solution { index: 0, picture, kind: Some(kind) };
        let bytes = SOLUTION_FRAME_BYTES + solution.encoded_len() as u64;
        if self.record.solution_bytes + bytes > self.recording.max_solution_bytes {
            return false;
        }
        self.record.solution_bytes += bytes;
        self.bytes += bytes;
        match self.record.events.last_mut() {
            Some((Event::Solutions(batch), size)) if *size + bytes <= BATCH_BYTES => {
                batch.solutions.push(solution);
                *size += bytes;
            }
            _ => {
                let batch = SolutionBatch { solutions: vec![solution] };
                self.record.events.push((Event::Solutions(batch), bytes));
            }
        }
        true
    }

    pub fn is_full(&self) -> bool {
        self.bytes >= BATCH_BYTES
    }

    pub fn finish(self) -> RecordedEvents {
        self.record
    }
}

impl<P: Problem<Solution: Into<solution::Kind>>, const TRACES: bool> Observer<P>
    for Recorder<TRACES>
{
    const TRACES: bool = TRACES;

    fn step(&mut self, step: Step<'_>) {
        self.record_step(step);
    }

    fn lists_solutions(&self) -> bool {
        self.recording.solutions
    }

    fn allows_kernels(&self) -> bool {
        !TRACES && !self.recording.solutions && !self.recording.exact_nodes
    }

    fn solution(&mut self, problem: &P) -> bool {
        self.record_solution(problem.solution().into(), || problem.picture())
    }

    fn is_full(&self) -> bool {
        self.is_full()
    }
}
