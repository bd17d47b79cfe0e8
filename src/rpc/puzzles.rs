//! The handlers of `PuzzleService`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status};

use super::read_file::{READING_FACTOR, read_file};
use super::write_file::{WRITING_BYTES, write_file};
use super::{Reply, deadline};
use crate::dictionaries::DictionaryRegistry;
use crate::error;
use crate::input::InputError;
use crate::memory::MemoryUse;
use crate::request::{self, IndexRequest, Planner, fields};
use crate::runtime::{
    Admission, AnalysisLimits, Caller, GenerationPlan, MemoryEstimate, Runtime, SearchMemory,
};
use crate::samples;
use crate::schema::puzzle_service_server::PuzzleService;
use crate::schema::{
    AnalyzeRequest, AnalyzeResponse, ExplainRequest, ExplainResponse, GenerateRequest,
    GenerateResponse, ListSamplesRequest, ListSamplesResponse, ReadFileRequest, ReadFileResponse,
    WriteFileRequest, WriteFileResponse,
};
use crate::search::Simd;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

pub struct PuzzleHandler {
    pub runtime: Arc<Runtime>,
    pub registry: Arc<DictionaryRegistry>,
    pub simd: Simd,
    pub admission: Arc<Admission>,
    pub idle_timeout: Duration,
}

#[tonic::async_trait]
impl PuzzleService for PuzzleHandler {
    type GenerateStream = BoxStream<GenerateResponse>;

    async fn list_samples(&self, _: Request<ListSamplesRequest>) -> Reply<ListSamplesResponse> {
        Ok(Response::new(ListSamplesResponse { samples: samples::all().to_vec() }))
    }

    async fn read_file(&self, request: Request<ReadFileRequest>) -> Reply<ReadFileResponse> {
        let request = request.into_inner();
        self.convert_file(READING_FACTOR * request.content.len(), || read_file(request)).await
    }

    async fn write_file(&self, request: Request<WriteFileRequest>) -> Reply<WriteFileResponse> {
        self.convert_file(WRITING_BYTES, || write_file(request.into_inner())).await
    }

    async fn generate(&self, request: Request<GenerateRequest>) -> Reply<Self::GenerateStream> {
        let permit = self.admission.admit()?;
        let (began, deadline) = time_span(&request, request.get_ref().time_limit)?;
        let request = request.into_inner();
        let (seed, count) = (request.seed as u64, request.puzzle_count()?);
        // If the index is late, the deadline has passed, so no generator runs without its words.
        let planner = self.planner(request.index_request(), deadline).await;
        let estimate = planner.estimate_recipe_memory(&request);
        let ((name, recipe), memory) =
            self.build(estimate, move || planner.build_recipe(&request)).await?;
        let plan = GenerationPlan { name, recipe, seed, count, began, deadline };
        let caller = Caller { permit, idle_timeout: self.idle_timeout };
        let events = self.runtime.generate(plan, memory, caller);
        Ok(Response::new(Box::pin(
            events.map(|event| Ok(GenerateResponse { event: Some(event?) })),
        )))
    }

    async fn explain(&self, request: Request<ExplainRequest>) -> Reply<ExplainResponse> {
        let _permit = self.admission.admit()?;
        let began = deadline::call_start(&request);
        let time = deadline::time_limit(request.metadata()).unwrap_or(DEFAULT_TIME_LIMIT);
        let deadline = began.checked_add(time);
        let (request, planner) = (request.into_inner(), self.planner(None, deadline).await);
        let estimate = planner.estimate_explanation_memory(&request);
        let (task, memory) =
            self.build(estimate, move || planner.build_explanation(&request)).await?;
        let limits =
            AnalysisLimits { name: "explain", began, deadline, allows_partial_report: false };
        Ok(Response::new(self.runtime.analyze(task, memory, limits).await?))
    }

    async fn analyze(&self, request: Request<AnalyzeRequest>) -> Reply<AnalyzeResponse> {
        let _permit = self.admission.admit()?;
        let (began, deadline) = time_span(&request, request.get_ref().time_limit)?;
        let request = request.into_inner();
        let index_request =
            request.problem.as_ref().and_then(|problem| request::index_request(problem, None));
        let planner = self.planner(index_request, deadline).await;
        let estimate = planner.estimate_analysis_memory(&request);
        let (task, memory) = self.build(estimate, move || planner.build_analysis(&request)).await?;
        let limits =
            AnalysisLimits { name: "analyze", began, deadline, allows_partial_report: true };
        Ok(Response::new(self.runtime.analyze(task, memory, limits).await?))
    }
}

impl PuzzleHandler {
    /// A conversion takes linear time, at worst a few seconds, so it is not cancelled.
    async fn convert_file<T: Send + 'static>(
        &self,
        memory_bytes: usize,
        convert: impl FnOnce() -> Result<T, InputError> + Send + 'static,
    ) -> Reply<T> {
        let permit = self.admission.admit()?;
        let memory = self.runtime.memory.reserve(MemoryUse::Upload, memory_bytes)?;
        let work = move || {
            let _held = (permit, memory);
            Ok(convert()?)
        };
        Ok(Response::new(error::blocking(work).await?))
    }

    async fn planner(
        &self,
        index_request: Option<IndexRequest<'_>>,
        deadline: Option<Instant>,
    ) -> Planner {
        Planner {
            simd: self.simd,
            indexes: self.registry.resolve_one(index_request, deadline).await,
        }
    }

    async fn build<T: Send + 'static>(
        &self,
        estimate: MemoryEstimate,
        build: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<(T, SearchMemory), Status> {
        self.runtime.build(SearchMemory::reserve(&self.runtime.memory, estimate)?, build).await
    }
}

/// When the call began, and when its work must stop for `time_limit` or for the call's deadline.
fn time_span<T>(
    request: &Request<T>,
    time_limit: Option<prost_types::Duration>,
) -> Result<(Instant, Option<Instant>), Status> {
    let began = deadline::call_start(request);
    let limit = fields::duration("time_limit", time_limit)?.unwrap_or(DEFAULT_TIME_LIMIT);
    let time = deadline::time_limit(request.metadata()).map_or(limit, |left| left.min(limit));
    Ok((began, began.checked_add(time)))
}
