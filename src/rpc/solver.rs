//! `SolverService`.

use std::sync::Arc;
use std::time::Instant;

use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status};

use super::deadline;
use crate::request::Planner;
use crate::runtime::Runtime;
use crate::schema::solver_service_server::SolverService;
use crate::schema::{SolveRequest, SolveResponse};

pub struct Solver {
    pub runtime: Arc<Runtime>,
    pub planner: Planner,
}

#[tonic::async_trait]
impl SolverService for Solver {
    type SolveStream = BoxStream<SolveResponse>;

    async fn solve(
        &self,
        request: Request<SolveRequest>,
    ) -> Result<Response<Self::SolveStream>, Status> {
        let began = Instant::now();
        let time_left = deadline::time_limit(request.metadata());
        let (planner, request) = (self.planner.clone(), request.into_inner());
        let mut plan =
            (self.runtime.prepare(move || planner.plan(&request)).await).inspect_err(|status| {
                tracing::info!(code = ?status.code(), cause = status.message(), "solve refused");
            })?;
        plan.limits.time = plan.limits.time.into_iter().chain(time_left).min();

        let events = self.runtime.start(plan, began);
        Ok(Response::new(Box::pin(events.map(|event| Ok(SolveResponse { event: Some(event?) })))))
    }
}
