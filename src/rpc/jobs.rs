//! The handlers of `JobService`.

use std::sync::Arc;

use tonic::codegen::BoxStream;
use tonic::{Request, Response};

use super::Reply;
use crate::input::{InputError, quote};
use crate::jobs::JobManager;
use crate::request::fields;
use crate::schema::job_service_server::JobService;
use crate::schema::*;

const DEFAULT_PAGE_SIZE: u64 = 100;
const MAX_PAGE_SIZE: u64 = 1_000;

#[tonic::async_trait]
impl JobService for Arc<JobManager> {
    type WatchJobStream = BoxStream<WatchJobResponse>;

    async fn create_job(&self, request: Request<CreateJobRequest>) -> Reply<CreateJobResponse> {
        let CreateJobRequest { id, problem, options } = request.into_inner();
        let job = self.create(id, SolveRequest { problem, options }).await?;
        Ok(Response::new(CreateJobResponse { job: Some(job) }))
    }

    async fn get_job(&self, request: Request<GetJobRequest>) -> Reply<GetJobResponse> {
        let GetJobRequest { id, with_request } = request.into_inner();
        let SolveRequest { problem, options } =
            if with_request { self.request(id.clone()).await? } else { SolveRequest::default() };
        Ok(Response::new(GetJobResponse { job: Some(self.get(id).await?), problem, options }))
    }

    async fn cancel_job(&self, request: Request<CancelJobRequest>) -> Reply<CancelJobResponse> {
        Ok(Response::new(CancelJobResponse {
            job: Some(self.cancel(request.into_inner().id).await?),
        }))
    }

    async fn retry_job(&self, request: Request<RetryJobRequest>) -> Reply<RetryJobResponse> {
        let job = self.retry(request.into_inner().id).await?;
        Ok(Response::new(RetryJobResponse { job: Some(job) }))
    }

    async fn delete_job(&self, request: Request<DeleteJobRequest>) -> Reply<DeleteJobResponse> {
        self.delete(request.into_inner().id).await?;
        Ok(Response::new(DeleteJobResponse {}))
    }

    async fn list_jobs(&self, request: Request<ListJobsRequest>) -> Reply<ListJobsResponse> {
        let ListJobsRequest { page_size, page_token } = request.into_inner();
        let page_size = fields::limit("page_size", page_size.into())?.unwrap_or(DEFAULT_PAGE_SIZE);
        // The token is the number of the last job listed, so it stays valid as jobs are added
        // and deleted.
        let before = match page_token.as_str() {
            "" => u64::MAX,
            token => token.parse().map_err(|_| {
                InputError::new(
                    "page_token",
                    format!("{} is not a next_page_token from ListJobs", quote(token)),
                )
            })?,
        };
        let (jobs, last) = self.list(before, page_size.min(MAX_PAGE_SIZE) as usize).await?;
        let next_page_token = last.map(|number| number.to_string()).unwrap_or_default();
        Ok(Response::new(ListJobsResponse { jobs, next_page_token }))
    }

    async fn watch_job(&self, request: Request<WatchJobRequest>) -> Reply<Self::WatchJobStream> {
        let WatchJobRequest { id, from_solution } = request.into_inner();
        let from_solution = fields::limit("from_solution", from_solution)?.unwrap_or(0);
        let watcher = self.watch(id, from_solution).await?;
        let events = futures_util::stream::unfold(watcher, async |mut watcher| {
            let event = watcher.next().await?;
            Some((event.map(|event| WatchJobResponse { event: Some(event) }), watcher))
        });
        Ok(Response::new(Box::pin(events)))
    }
}
