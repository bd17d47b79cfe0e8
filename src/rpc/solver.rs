//! The handlers of `SolverService`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status};

use super::{Reply, deadline};
use crate::dictionaries::DictionaryRegistry;
use crate::request::{self, BatchRequest, Planner, Purpose};
use crate::runtime::{Admission, BatchPlan, Caller, MemoryEstimate, Plan, Runtime, SearchMemory};
use crate::schema::solver_service_server::SolverService;
use crate::schema::{
    BatchSolveRequest, BatchSolveResponse, Options, Problem, SolveRequest, SolveResponse,
};
use crate::search::Simd;

pub struct SolverHandler {
    pub runtime: Arc<Runtime>,
    pub registry: Arc<DictionaryRegistry>,
    pub simd: Simd,
    pub admission: Arc<Admission>,
    pub idle_timeout: Duration,
}

#[tonic::async_trait]
impl SolverService for SolverHandler {
    type SolveStream = BoxStream<SolveResponse>;

    async fn solve(&self, request: Request<SolveRequest>) -> Reply<Self::SolveStream> {
        let began = deadline::call_start(&request);
        let permit = self.admission.admit().inspect_err(log_refusal)?;
        let time_left = deadline::time_limit(request.metadata());
        let plan =
            self.plan(request.into_inner(), began, time_left).await.inspect_err(log_refusal)?;
        let events = self.runtime.start(
            plan,
            began,
            Some(Caller { permit, idle_timeout: self.idle_timeout }),
        );
        Ok(Response::new(Box::pin(events.map(|event| Ok(SolveResponse { event: Some(event?) })))))
    }

    async fn batch_solve(&self, request: Request<BatchSolveRequest>) -> Reply<BatchSolveResponse> {
        let began = deadline::call_start(&request);
        let time_left = deadline::time_limit(request.metadata());
        let _permit = self.admission.admit().inspect_err(log_refusal)?;
        let BatchSolveRequest { problems, options } = request.into_inner();
        let options = options.unwrap_or_default();
        let threads = request::check_batch(&problems, &options)
            .map_err(Status::from)
            .inspect_err(log_refusal)?;
        let time = request::time_limit(&options).into_iter().chain(time_left).min();
        let deadline = time.and_then(|time| began.checked_add(time));

        let planner = Planner {
            simd: self.simd,
            indexes: self.registry.resolve(&problems, None, deadline).await,
        };
        let names: Vec<_> = problems.iter().map(request::name).collect();
        let problems = Box::new(BatchRequest::new(planner, problems, options));
        let answers = self
            .runtime
            .solve_batch(BatchPlan { problems, names, threads, deadline })
            .await
            .inspect_err(log_refusal)?;
        tracing::info!(problems = answers.len(), elapsed = ?began.elapsed(), "batch ended");
        Ok(Response::new(BatchSolveResponse { answers: Vec::new(), encoded: answers }))
    }
}

impl SolverHandler {
    async fn plan(
        &self,
        request: SolveRequest,
        began: Instant,
        time_left: Option<Duration>,
    ) -> Result<Plan, Status> {
        let (problem, options) =
            (request.problem.unwrap_or_default(), request.options.unwrap_or_default());
        let time = request::time_limit(&options).into_iter().chain(time_left).min();
        // A resumed call must make progress, so it waits for its set-up however long that takes.
        let deadline = |time: Option<Duration>| {
            time.filter(|_| options.resume_token.is_empty())
                .and_then(|time| began.checked_add(time))
        };
        let (search_deadline, call_deadline) = (deadline(time), deadline(time_left));
        let (problems, tree_version) =
            (std::slice::from_ref(&problem), request::token_tree_version(&options));
        let indexes = self.registry.resolve(problems, tree_version, search_deadline).await;
        let planner = Planner { simd: self.simd, indexes };
        let estimate = planner.estimate_memory(&problem, &options);
        let request = Arc::new((planner, problem, options));

        let mut plan = match call_deadline.filter(|_| estimate.is_slow_to_build()) {
            None => self.prepare(request, estimate, Purpose::Stream).await?,
            Some(deadline) => {
                let plan = self.prepare(request.clone(), estimate, Purpose::Stream);
                match tokio::time::timeout_at(deadline.into(), plan).await {
                    Ok(plan) => plan?,
                    // The build is abandoned, so that the caller still gets a summary in time.
                    Err(_) => self.prepare(request, Default::default(), Purpose::Token).await?,
                }
            }
        };
        plan.limits.time = time;
        Ok(plan)
    }

    async fn prepare(
        &self,
        request: Arc<(Planner, Problem, Options)>,
        estimate: MemoryEstimate,
        purpose: Purpose,
    ) -> Result<Plan, Status> {
        let memory = SearchMemory::reserve(&self.runtime.memory, estimate)?;
        let plan = move || {
            let (planner, problem, options) = &*request;
            planner.plan(problem, options, purpose)
        };
        self.runtime.prepare(memory, plan).await
    }
}

fn log_refusal(status: &Status) {
    tracing::info!(code = ?status.code(), cause = status.message(), "solve refused");
}
