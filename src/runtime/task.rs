//! Type erasure for searches: the runtime sees every problem through these two traits.

use super::recorder::{RecordedEvents, Recorder, RecordingOptions};
use crate::memory::MemoryBudget;
use crate::schema::{Step, solution};
use crate::search::{Budget, Engine, Objective, Problem, Shard, Slice, Span};

/// The most steps in a progress event's path.
const MAX_PATH_STEPS: usize = 2_000;

/// A problem at its root, from which any number of tasks can start.
pub trait Tree: Send + Sync {
    fn task(&self, objective: Objective, span: Span, shard: Shard) -> Box<dyn Task>;
}

/// One search of one span. The methods are those of [`Engine`].
pub trait Task: Send {
    fn set_table_memory(&mut self, _memory: MemoryBudget) {}
    fn run(&mut self, budget: Budget, recording: RecordingOptions) -> (Slice, RecordedEvents);
    fn is_replaying(&self) -> bool;
    fn span(&self) -> Span;
    fn split(&mut self, slices: Option<u64>) -> Option<Span>;
    fn path(&self) -> Vec<Step>;
}

impl<P: Problem<Solution: Into<solution::Kind>>> Tree for P {
    fn task(&self, objective: Objective, span: Span, shard: Shard) -> Box<dyn Task> {
        Box::new(Engine::new(self.clone(), objective, span, shard))
    }
}

impl<P: Problem<Solution: Into<solution::Kind>>> Task for Engine<P> {
    fn set_table_memory(&mut self, memory: MemoryBudget) {
        self.set_table_memory(memory);
    }

    fn run(&mut self, budget: Budget, recording: RecordingOptions) -> (Slice, RecordedEvents) {
        if recording.steps {
            let mut recorder = Recorder::<true>::new(recording);
            (self.run(budget, &mut recorder), recorder.finish())
        } else {
            let mut recorder = Recorder::<false>::new(recording);
            (self.run(budget, &mut recorder), recorder.finish())
        }
    }

    fn is_replaying(&self) -> bool {
        self.is_replaying()
    }

    fn span(&self) -> Span {
        self.span()
    }

    fn split(&mut self, slices: Option<u64>) -> Option<Span> {
        self.split(slices)
    }

    fn path(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        self.path(MAX_PATH_STEPS, |step| steps.push(step.into()));
        steps.split_off(steps.len().saturating_sub(MAX_PATH_STEPS))
    }
}
