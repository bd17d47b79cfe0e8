//! Solves that outlive their caller and the daemon.
//!
//! The store is the truth. A job's runner reads its solve like any client, and stores each
//! progress together with the solutions before it. Watchers read solutions from the store and are
//! only told when there are more, so they cannot slow a job or fill the memory.

mod job;
mod queue;
mod runner;
mod watcher;

use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::SystemTime;

use parking_lot::Mutex;
use prost::Message;
use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tonic::Status;
pub use watcher::Watcher;

use self::job::Job;
use self::queue::Queue;
use crate::dictionaries::DictionaryRegistry;
use crate::error;
use crate::input::{InputError, check_name, quote};
use crate::request::{self, Planner, Purpose, ResolvedIndexes};
use crate::runtime::{Plan, Runtime};
use crate::schema::{self, SolveRequest};
use crate::search::Simd;
use crate::store::{JobRecord, Store, WordFile};

/// Each holds a little memory.
const MAX_UNFINISHED_JOBS: usize = 10_000;

/// A page ends once it holds this much, which leaves the largest job room within 4 MiB.
const PAGE_BYTES: usize = 2 << 20;

/// What the operator allows jobs.
#[derive(Clone, Copy, Debug)]
pub struct JobLimits {
    pub running: NonZeroUsize,
    /// For each job.
    pub solution_bytes: u64,
}

pub struct Jobs {
    store: Arc<Store>,
    runtime: Arc<Runtime>,
    registry: Arc<DictionaryRegistry>,
    simd: Simd,
    limits: JobLimits,
    queue: Mutex<Queue>,
    /// Held while a job is looked up on disk or deleted, so that no job is queued twice.
    lookup: Mutex<()>,
    runners: TaskTracker,
    shutdown: CancellationToken,
}

impl Jobs {
    /// Goes on with the jobs that the store holds unfinished.
    pub async fn start(
        store: Arc<Store>,
        runtime: Arc<Runtime>,
        registry: Arc<DictionaryRegistry>,
        simd: Simd,
        limits: JobLimits,
    ) -> Result<Arc<Self>, Status> {
        let (queue, lookup, runners) = Default::default();
        let shutdown = runtime.shutdown_token();
        let jobs = Arc::new(Self {
            store,
            runtime,
            registry,
            simd,
            limits,
            queue,
            lookup,
            runners,
            shutdown,
        });
        jobs.count_jobs(&jobs.queue.lock());
        for record in jobs.blocking(|jobs| Ok(jobs.store.unfinished_jobs()?)).await? {
            jobs.enqueue(record);
        }
        Ok(jobs)
    }

    /// After the runtime's shutdown, waits until every running job has stored its checkpoint.
    pub async fn wait_for_checkpoints(&self) {
        self.runners.close();
        self.runners.wait().await;
    }

    pub async fn create(
        self: &Arc<Self>,
        id: String,
        mut request: SolveRequest,
    ) -> Result<schema::Job, Status> {
        let id = if id.is_empty() { uuid::Uuid::new_v4().to_string() } else { id };
        check_name("id", &id)?;
        request.options.get_or_insert_default();
        let request = Arc::new(request);

        let (known_id, hashed) = (id.clone(), request.clone());
        let (known, request_hash) = self
            .blocking(move |jobs| {
                Ok((jobs.look_up(&known_id)?, Sha256::digest(hashed.encode_to_vec()).to_vec()))
            })
            .await?;
        let job = match known {
            Some(job) => job,
            None => {
                self.add(
                    JobRecord { id, request_hash: request_hash.clone(), ..JobRecord::default() },
                    request,
                )
                .await?
            }
        };
        let status = job.status();
        if status.record.request_hash != request_hash {
            let id = quote(&status.record.id);
            return Err(Status::already_exists(format!("job {id} exists, with another request")));
        }
        Ok(status.to_message())
    }

    /// Returns the job with the record's id, which is another if that one got there first.
    async fn add(
        self: &Arc<Self>,
        mut record: JobRecord,
        request: Arc<SolveRequest>,
    ) -> Result<Arc<Job>, Status> {
        let dictionary = match request.problem.as_ref().and_then(request::index_request) {
            Some(index_request) => Some(self.registry.word_file(index_request.dictionary).await?),
            None => None,
        };
        let plan = self.plan(request.clone(), dictionary.clone(), None).await?;
        if plan.reporting.steps {
            let cause = "is TRACE_STEPS, but a job keeps no steps: use Solve";
            return Err(InputError::new("options.trace", cause).into());
        }
        if self.queue.lock().len() >= MAX_UNFINISHED_JOBS {
            let message =
                format!("the daemon has {MAX_UNFINISHED_JOBS} unfinished jobs, which is its limit");
            return Err(Status::resource_exhausted(message));
        }
        record.create_time = Some(SystemTime::now().into());
        record.progress = plan.progress_at_start();
        record.solutions_before = record.progress.solution_count as u64;
        // One step, which goes on even if the caller leaves: a stored job must also be queued.
        self.blocking(move |jobs| {
            jobs.store.add_job(&record, &request, &plan.started, dictionary.as_deref())?;
            jobs.look_up(&record.id)?.ok_or_else(|| not_found(&record.id))
        })
        .await
    }

    async fn plan(
        &self,
        request: Arc<SolveRequest>,
        dictionary: Option<Arc<WordFile>>,
        tree_version: Option<u32>,
    ) -> Result<Plan, Status> {
        let indexes =
            match request.problem.as_ref().and_then(request::index_request).zip(dictionary) {
                Some((index_request, file)) => {
                    self.registry.resolve_file(index_request, file).await?
                }
                None => ResolvedIndexes::default(),
            };
        let planner = Planner { simd: self.simd, indexes };
        let plan = move || {
            let (problem, options) = Default::default();
            let (problem, options) = (
                request.problem.as_ref().unwrap_or(&problem),
                request.options.as_ref().unwrap_or(&options),
            );
            planner.plan_at_version(problem, options, Purpose::Stream, tree_version)
        };
        self.runtime.prepare(plan).await
    }

    pub async fn get(self: &Arc<Self>, id: String) -> Result<schema::Job, Status> {
        Ok(self.find(id).await?.status().to_message())
    }

    pub async fn cancel(self: &Arc<Self>, id: String) -> Result<schema::Job, Status> {
        let job = self.find(id).await?;
        job.cancelled.cancel();
        self.run_out_of_turn(&job);
        let mut updates = job.subscribe();
        let finished = updates.wait_for(|status| status.is_finished());
        match self.shutdown.run_until_cancelled(finished).await {
            Some(Ok(status)) => Ok(status.to_message()),
            _ => Err(error::shutting_down()),
        }
    }

    pub async fn delete(self: &Arc<Self>, id: String) -> Result<(), Status> {
        let status = self.find(id).await?.status();
        if !status.is_finished() {
            let id = quote(&status.record.id);
            return Err(Status::failed_precondition(format!(
                "job {id} is unfinished: cancel it first"
            )));
        }
        self.blocking(move |jobs| {
            let (_lookup, record) = (jobs.lookup.lock(), &status.record);
            // Meanwhile it may have been deleted, and its id given to a new job.
            if jobs.store.job(&record.id)?.is_none_or(|stored| stored.number != record.number) {
                return Err(not_found(&record.id));
            }
            jobs.store.delete_job(record)?;
            let mut queue = jobs.queue.lock();
            queue.forget(record);
            jobs.count_jobs(&queue);
            Ok(())
        })
        .await
    }

    /// Up to `count` jobs that are older than job number `before`, and where to go on if there are more.
    pub async fn list(
        self: &Arc<Self>,
        mut before: u64,
        count: usize,
    ) -> Result<(Vec<schema::Job>, Option<u64>), Status> {
        self.blocking(move |jobs| {
            let (mut page, mut bytes) = (Vec::new(), 0);
            while let Some(record) = jobs.store.job_before(before)? {
                if page.len() == count || bytes >= PAGE_BYTES {
                    return Ok((page, Some(before)));
                }
                before = record.number;
                let live = jobs.queue.lock().get(&record.id);
                let job = live.unwrap_or_else(|| Job::new(record)).status().to_message();
                bytes += job.encoded_len();
                page.push(job);
            }
            Ok((page, None))
        })
        .await
    }

    pub async fn watch(
        self: &Arc<Self>,
        id: String,
        from_solution: u64,
    ) -> Result<Watcher, Status> {
        Watcher::new(self.clone(), self.find(id).await?, from_solution).await
    }

    async fn find(self: &Arc<Self>, id: String) -> Result<Arc<Job>, Status> {
        check_name("id", &id)?;
        self.blocking(move |jobs| jobs.look_up(&id)?.ok_or_else(|| not_found(&id))).await
    }

    /// The job from memory, else from disk. One that is unfinished there is queued.
    fn look_up(self: &Arc<Self>, id: &str) -> Result<Option<Arc<Job>>, Status> {
        let _lookup = self.lookup.lock();
        if let Some(job) = self.queue.lock().get(id) {
            return Ok(Some(job));
        }
        let wake = |record: JobRecord| {
            if record.summary.is_some() { Job::new(record) } else { self.enqueue(record) }
        };
        Ok(self.store.job(id)?.map(wake))
    }

    /// Runs `work` where it may wait for the disk.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>) -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let jobs = self.clone();
        error::blocking(move || work(&jobs)).await
    }
}

fn not_found(id: &str) -> Status {
    Status::not_found(format!("there is no job {}", quote(id)))
}
