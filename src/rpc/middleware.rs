//! Middleware that runs before tonic decodes a call. It checks the bearer token, and bounds the
//! memory that requests can use.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{Semaphore, SemaphorePermit};
use tokio::time::timeout;
use tokio_stream::StreamExt;
use tonic::{Code, Status};

use super::BearerTokens;
use crate::metrics::Metrics;
use crate::schema::{job_service_server, solver_service_server};

/// tonic's own limit.
const MAX_REQUEST_BYTES: usize = 4 << 20;

/// A gRPC message starts with a compression flag and a four-byte length.
const PREFIX_BYTES: usize = 5;

/// The limit on the total size of the requests that are arriving, or waiting to be decoded.
const MAX_WAITING_BYTES: usize = 128 << 20;

/// A decoded request can be forty times its encoded size, so large requests queue. This is the
/// limit on the total encoded size of those being processed. A request counts until its solve has
/// started, or its batch has ended.
const MAX_DECODED_BYTES: usize = 4 * (MAX_REQUEST_BYTES + PREFIX_BYTES);

/// A request of up to this size never queues.
const SMALL_REQUEST_BYTES: usize = 64 << 10;

/// How long a request may take to arrive, and also how long it may then queue.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

pub struct RequestGuard {
    tokens: Option<BearerTokens>,
    metrics: Arc<Metrics>,
    /// Both semaphores have one permit per byte.
    waiting: Semaphore,
    decoded: Semaphore,
}

impl RequestGuard {
    pub fn new(tokens: Option<BearerTokens>, metrics: Arc<Metrics>) -> Self {
        Self {
            tokens,
            metrics,
            waiting: Semaphore::new(MAX_WAITING_BYTES),
            decoded: Semaphore::new(MAX_DECODED_BYTES),
        }
    }

    pub async fn handle(State(guard): State<Arc<Self>>, request: Request, next: Next) -> Response {
        let response = guard.admit(request, next).await.unwrap_or_else(Status::into_http);
        // A call that fails before its first reply has its status in the headers.
        let code =
            response.headers().get("grpc-status").map(|status| Code::from_bytes(status.as_bytes()));
        if let Some(code) = code.filter(|&code| code != Code::Ok) {
            guard.metrics.record_refusal(code);
        }
        response
    }

    async fn admit(&self, request: Request, next: Next) -> Result<Response, Status> {
        let service = request.uri().path().split('/').nth(1).unwrap_or_default();
        if let Some(tokens) = self
            .tokens
            .as_ref()
            .filter(|_| service != tonic_health::pb::health_server::SERVICE_NAME)
        {
            tokens.check(request.headers().get(AUTHORIZATION).map(|value| value.as_bytes()))?;
        }
        // Every method of these two takes a single message. The other services have their own limits.
        if ![solver_service_server::SERVICE_NAME, job_service_server::SERVICE_NAME]
            .contains(&service)
        {
            return Ok(next.run(request).await);
        }

        // Read the body before queueing. An unread body would use up the connection's flow-control
        // window, and block its other calls.
        let (head, body) = request.into_parts();
        let too_slow = |_| Status::deadline_exceeded("the request took too long to arrive");
        let (bytes, waiting) =
            timeout(REQUEST_TIMEOUT, self.receive(body)).await.map_err(too_slow)??;
        let _permits = match bytes.len() {
            ..=SMALL_REQUEST_BYTES => None,
            size => Some(
                timeout(REQUEST_TIMEOUT, self.decoded.acquire_many(size as u32))
                    .await
                    .map_err(|_| busy())?,
            ),
        };
        drop(waiting);
        Ok(next.run(Request::from_parts(head, Body::from(bytes))).await)
    }

    /// Reads the request to its end, or just enough of an oversized one for tonic to reject it.
    async fn receive(&self, body: Body) -> Result<(Vec<u8>, SemaphorePermit<'_>), Status> {
        let reserve =
            |bytes: usize| self.waiting.try_acquire_many(bytes as u32).map_err(|_| busy());
        let (mut chunks, mut bytes, mut permits) =
            (body.into_data_stream(), Vec::new(), reserve(0)?);
        while !is_oversized(&bytes)
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| Status::cancelled("the request was interrupted"))?;
            permits.merge(reserve(chunk.len())?);
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes, permits))
    }
}

fn is_oversized(bytes: &[u8]) -> bool {
    let Some((&[_, length @ ..], message)) = bytes.split_first_chunk::<PREFIX_BYTES>() else {
        return false;
    };
    message.len().max(u32::from_be_bytes(length) as usize) > MAX_REQUEST_BYTES
}

fn busy() -> Status {
    Status::resource_exhausted("the daemon is handling too many large requests: try again later")
}
