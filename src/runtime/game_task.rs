//! Runs a game's analysis as a task. The search is always sequential: what alpha-beta may prune
//! depends on everything before it, so no part can be split off or serialised as a span.

use super::recorder::{RecordedEvents, Recorder, RecordingOptions};
use super::task::{Task, Tree};
use crate::memory::{MemoryBudget, MemoryUse};
use crate::problems::chess_mate::{KeySearch, MateProblem};
use crate::schema::{self, solution};
use crate::search::game::{Analysis, Game, GameObserver, GameSearch, Negamax, Variation};
use crate::search::{Budget, Objective, Shard, Slice, Span, Step};

impl<G: Game> Tree for Analysis<G>
where
    Variation<G>: Into<solution::Kind>,
{
    fn task(&self, _: Objective, _: Span, _: Shard) -> Box<dyn Task> {
        Box::new(GameTask::new(Negamax::new(self.clone())))
    }
}

impl Tree for MateProblem {
    fn task(&self, _: Objective, _: Span, _: Shard) -> Box<dyn Task> {
        Box::new(GameTask::new(KeySearch::new(self.clone())))
    }
}

struct GameTask<S> {
    search: S,
    has_memory: bool,
}

impl<S> GameTask<S> {
    fn new(search: S) -> Self {
        Self { search, has_memory: false }
    }
}

impl<S: GameSearch> Task for GameTask<S>
where
    Variation<S::Game>: Into<solution::Kind>,
{
    fn set_table_memory(&mut self, memory: MemoryBudget) {
        if !std::mem::replace(&mut self.has_memory, true)
            && let Ok(empty) = memory.reserve(MemoryUse::Search, 0)
        {
            self.search.set_table_memory(empty);
        }
    }

    fn run(&mut self, budget: Budget, recording: RecordingOptions) -> (Slice, RecordedEvents) {
        if recording.steps {
            let mut observer = GameRecorder::<true>::new(recording);
            (self.search.run(budget, &mut observer), observer.recorder.finish())
        } else {
            let mut observer = GameRecorder::<false>::new(recording);
            (self.search.run(budget, &mut observer), observer.recorder.finish())
        }
    }

    fn is_replaying(&self) -> bool {
        false
    }

    /// Always the whole tree, because a game can only be restarted.
    fn span(&self) -> Span {
        Span::default()
    }

    fn split(&mut self, _: Option<u64>) -> Option<Span> {
        None
    }

    fn path(&self) -> Vec<schema::Step> {
        let mut steps = Vec::new();
        self.search.path(|step| steps.push(step.into()));
        steps
    }
}

/// Adapts a [`Recorder`] to a game.
struct GameRecorder<const TRACES: bool> {
    recorder: Recorder<TRACES>,
    lists_solutions: bool,
}

impl<const TRACES: bool> GameRecorder<TRACES> {
    fn new(recording: RecordingOptions) -> Self {
        Self { recorder: Recorder::new(recording), lists_solutions: recording.solutions }
    }
}

impl<G: Game, const TRACES: bool> GameObserver<G> for GameRecorder<TRACES>
where
    Variation<G>: Into<solution::Kind>,
{
    const TRACES: bool = TRACES;

    fn step(&mut self, step: Step<'_>) {
        self.recorder.record_step(step);
    }

    fn line(&mut self, line: &Variation<G>) -> bool {
        !self.lists_solutions
            || self.recorder.record_solution(line.clone().into(), || line.end.picture())
    }

    fn is_full(&self) -> bool {
        self.recorder.is_full()
    }
}
