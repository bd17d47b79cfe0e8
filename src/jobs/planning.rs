//! Plans a job: once to validate it when it is created, and again each time that it runs.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, SystemTime};

use tonic::Status;

use super::handle::JobHandle;
use super::queue::MemoryWait;
use super::{JobManager, not_found};
use crate::dictionaries::{DictionarySource, LoadError, LoadedFile};
use crate::input::{InputError, ReaderVersion};
use crate::memory::{MemoryBudget, OutOfMemory};
use crate::request::{self, Planner, Purpose, ResolvedIndexes};
use crate::runtime::{MemoryEstimate, Plan, SearchMemory};
use crate::schema::{Goal, Options, Problem, SolveRequest};
use crate::store::JobRecord;

/// The solutions that a job holds between checkpoints, and their copy while they are stored.
const CHECKPOINT_MEMORY_BYTES: usize = 10 << 20;

/// How often a job that waits for memory tries again.
const MEMORY_RETRY_INTERVAL: Duration = Duration::from_millis(250);

static EMPTY_PROBLEM: Problem = Problem { kind: None };
static DEFAULT_OPTIONS: LazyLock<Options> = LazyLock::new(Options::default);

fn parts(request: &SolveRequest) -> (&Problem, &Options) {
    let problem = request.problem.as_ref().unwrap_or(&EMPTY_PROBLEM);
    (problem, request.options.as_ref().unwrap_or(&DEFAULT_OPTIONS))
}

/// The word list that a new job keeps.
type JobDictionary = (DictionarySource, Arc<LoadedFile>);

impl JobManager {
    /// Validates, stores and queues a job. If a concurrent call took its id first, returns that
    /// call's job instead.
    pub(super) async fn add(
        self: &Arc<Self>,
        mut record: JobRecord,
        request: Arc<SolveRequest>,
    ) -> Result<Arc<JobHandle>, Status> {
        let (mut plan, dictionary) = match self.validate(&request, &self.runtime.memory).await {
            // A job is accepted however busy the daemon is, and waits for memory later.
            Err(LoadError::OutOfMemory(OutOfMemory::Busy { .. })) => {
                let _one_at_a_time = self.overdraft_lock.lock().await;
                self.validate(&request, &self.runtime.memory.with_overdraft()).await?
            }
            validated => validated?,
        };
        if plan.reporting.steps {
            let cause = "is TRACE_STEPS, but a job does not store steps: use Solve";
            return Err(InputError::new("options.trace", cause).into());
        }
        self.queue.lock().check_capacity()?;
        record.create_time = Some(SystemTime::now().into());
        record.progress = plan.progress_at_start();
        record.initial_solutions = record.progress.solution_count as u64;
        record.dictionary_reader_version =
            dictionary.as_ref().map_or(0, |(source, _)| source.reader_version as u32);
        let started = std::mem::take(&mut plan.started);
        drop(plan);
        // A stored job must also be queued, so both happen in one task that cannot be cancelled.
        self.blocking(move |jobs| {
            let file = dictionary.as_ref().map(|(_, loaded)| &*loaded.file);
            jobs.store.add_job(&record, &request, &started, file)?;
            jobs.look_up(&record.id)?.ok_or_else(|| not_found(&record.id))
        })
        .await
    }

    /// Builds the problem but starts no search, so it reserves only the problem's memory.
    async fn validate(
        &self,
        request: &Arc<SolveRequest>,
        memory: &MemoryBudget,
    ) -> Result<(Plan, Option<JobDictionary>), LoadError> {
        let (problem, options) = parts(request);
        let tree_version = request::token_tree_version(options);
        let dictionary = match request::index_request(problem, tree_version) {
            Some(wanted) => Some(self.registry.load_by_name(wanted.dictionary, memory).await?),
            None => None,
        };
        let source = dictionary.as_ref().map(|(source, _)| source.clone());
        let (planner, estimate) = self.planner(request, source, tree_version, memory).await?;
        let reserved =
            SearchMemory::reserve(memory, MemoryEstimate { task: 0, output: 0, ..estimate })?;
        let request = request.clone();
        let plan = move || {
            let (problem, options) = parts(&request);
            planner.plan(problem, options, Purpose::Stream)
        };
        Ok((self.runtime.prepare(reserved, plan).await?, dictionary))
    }

    /// Plans a stored job from its last checkpoint. While there is not enough free memory, the job
    /// waits, and is reported as queued.
    pub(super) async fn plan_stored(
        self: &Arc<Self>,
        job: &JobHandle,
        record: &JobRecord,
    ) -> Result<Plan, Status> {
        let number = record.number;
        let read = self.blocking(move |jobs| {
            Ok(jobs.store.job_request(number)?.zip(jobs.store.job_started(number)?))
        });
        let (mut request, started) = read.await?.ok_or_else(|| not_found(&record.id))?;
        request
            .options
            .get_or_insert_default()
            .resume_token
            .clone_from(&record.progress.resume_token);
        // A job keeps the branch order that it was created with, even if this release has a newer
        // one. Otherwise a search that starts over would not repeat its stored solutions.
        let tree_version = Some(started.tree_version as u32);
        let reader_version = ReaderVersion::from_stored(record.dictionary_reader_version);
        let key = record.dictionary_key.as_slice().try_into().ok();
        let source = key.map(|key| DictionarySource::stored(key, reader_version));

        let (memory, mut wait) = (&self.runtime.memory, None);
        let (planner, reserved) = loop {
            let planner = self.planner(&request, source.clone(), tree_version, memory).await;
            let reserved = planner.and_then(|(planner, estimate)| {
                Ok((planner, SearchMemory::reserve(memory, estimate)?))
            });
            match reserved {
                Err(LoadError::OutOfMemory(OutOfMemory::Busy { .. })) => {
                    wait.get_or_insert_with(|| MemoryWait::begin(self, job));
                }
                reserved => break reserved?,
            }
            tokio::time::sleep(MEMORY_RETRY_INTERVAL).await;
        };
        drop(wait);
        let plan = move || {
            let (problem, options) = parts(&request);
            planner.plan_at_version(problem, options, Purpose::Stream, tree_version)
        };
        self.runtime.prepare(reserved, plan).await
    }

    /// Resolves the job's own word list, and estimates the job's memory.
    async fn planner(
        &self,
        request: &SolveRequest,
        source: Option<DictionarySource>,
        tree_version: Option<u32>,
        memory: &MemoryBudget,
    ) -> Result<(Planner, MemoryEstimate), LoadError> {
        let (problem, options) = parts(request);
        let mut indexes = ResolvedIndexes::default();
        if let Some((wanted, source)) = request::index_request(problem, tree_version).zip(source) {
            let handle = self.registry.resolve_source(source, wanted.kind, memory).await?;
            indexes.add(wanted, Ok(handle));
        }
        let planner = Planner { simd: self.simd, indexes };
        let mut estimate = planner.estimate_memory(problem, options);
        if request::goal(problem, options) == Goal::All {
            estimate.output += CHECKPOINT_MEMORY_BYTES;
        }
        // The search holds its index, so a job that needs more than the rest could wait for ever.
        memory.check_possible(estimate.total(1) + planner.indexes.total_bytes())?;
        Ok((planner, estimate))
    }
}
