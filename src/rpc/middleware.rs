//! Middleware that runs before tonic decodes a call. It records when the call started, checks the
//! bearer token, and sends single-message calls through the [`RequestQueue`].

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{Request, State};
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use tonic::{Code, Status};

use super::BearerTokens;
use super::deadline::{self, CallStart};
use super::request_queue::RequestQueue;
use crate::metrics::Metrics;

/// The only method of the schema whose request is a stream. Its handler has its own limits.
const UPLOAD_PATH: &str = "/backtrack.v1.DictionaryService/UploadDictionary";

pub struct RequestGuard {
    tokens: Option<BearerTokens>,
    metrics: Arc<Metrics>,
    queue: RequestQueue,
}

impl RequestGuard {
    pub fn new(tokens: Option<BearerTokens>, metrics: Arc<Metrics>) -> Self {
        Self { tokens, metrics, queue: RequestQueue::new() }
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

    async fn admit(&self, mut request: Request, next: Next) -> Result<Response, Status> {
        let began = Instant::now();
        request.extensions_mut().insert(CallStart(began));

        let path = request.uri().path();
        let is_health =
            path.split('/').nth(1) == Some(tonic_health::pb::health_server::SERVICE_NAME);
        if let Some(tokens) = self.tokens.as_ref().filter(|_| !is_health) {
            tokens.check(request.headers().get(AUTHORIZATION).map(|value| value.as_bytes()))?;
        }
        // Health and reflection accept only small messages, and must answer when the queue is full.
        if !path.starts_with("/backtrack.") || path == UPLOAD_PATH {
            return Ok(next.run(request).await);
        }
        let deadline =
            deadline::time_limit_in(request.headers()).and_then(|time| began.checked_add(time));
        self.queue.run(request, deadline, next).await
    }
}
