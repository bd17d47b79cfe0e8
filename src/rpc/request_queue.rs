//! Receives the request of a single-message call, and queues it if it is large. This bounds the
//! memory that requests can use. A compressed request counts by its decompressed size.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::time::{timeout, timeout_at};
use tokio_stream::StreamExt;
use tonic::{Code, Status};

use super::frame::{self, MAX_MESSAGE_BYTES, PREFIX_BYTES};
use super::offload::offload;
use crate::error::{blocking, internal};

/// The limit on the total size of the requests that are arriving, or waiting to be decoded.
const MAX_WAITING_BYTES: usize = 128 << 20;

/// A decoded request can be forty times its encoded size, so large requests queue. This is the
/// limit on the total encoded size of those being processed. A request counts until its solve has
/// started, or its batch has ended.
const MAX_DECODED_BYTES: usize = 4 * (MAX_MESSAGE_BYTES + PREFIX_BYTES);

/// The size of a request is unknown until it has been inflated, so only a few inflate at once.
const MAX_INFLATING: usize = 4;

/// A request of up to this size never queues, and is decoded on the network thread.
pub const SMALL_REQUEST_BYTES: usize = 64 << 10;

/// How long a request may take to arrive, and also how long it may then queue.
pub const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

const ENCODING_HEADER: &str = "grpc-encoding";

pub struct RequestQueue {
    /// One permit per byte.
    waiting: Semaphore,
    /// One permit per byte.
    decoded: Arc<Semaphore>,
    /// One permit per request.
    inflating: Arc<Semaphore>,
}

impl RequestQueue {
    pub fn new() -> Self {
        Self {
            waiting: Semaphore::new(MAX_WAITING_BYTES),
            decoded: Arc::new(Semaphore::new(MAX_DECODED_BYTES)),
            inflating: Arc::new(Semaphore::new(MAX_INFLATING)),
        }
    }

    /// Passes the request to `next` once there is room to decode it, unless `deadline` comes first.
    pub async fn run(
        &self,
        request: Request,
        deadline: Option<Instant>,
        next: Next,
    ) -> Result<Response, Status> {
        // Read the body before queueing. An unread body would use up the connection's flow-control
        // window, and block its other calls.
        let (mut head, body) = request.into_parts();
        let too_slow = |_| Status::deadline_exceeded("the request took too long to arrive");
        let (mut bytes, mut waiting) =
            timeout(REQUEST_TIMEOUT, self.receive(body)).await.map_err(too_slow)??;
        let limit = WaitLimit::new(deadline);

        if head.headers.get(ENCODING_HEADER).is_some_and(|encoding| encoding == "gzip") {
            // Without the header, tonic cannot inflate a further message, which would go uncounted.
            head.headers.remove(ENCODING_HEADER);
            if let Some(message) = frame::compressed_message(&bytes) {
                bytes = self.inflate(message, &limit).await?;
                drop(waiting);
                waiting = self.reserve(bytes.len())?;
            }
        }

        let size = bytes.len();
        let call = next.run(Request::from_parts(head, Body::from(bytes)));
        if size <= SMALL_REQUEST_BYTES {
            drop(waiting);
            return Ok(call.await);
        }
        let permits = limit.acquire(&self.decoded, size).await?;
        drop(waiting);
        // Decoding 4 MiB of short strings takes tens of milliseconds, and so does freeing them.
        offload(async move {
            let _permits = permits;
            Ok(call.await)
        })
        .await
    }

    /// Reads the request to its end, or just enough of an oversized one for tonic to reject it.
    async fn receive(&self, body: Body) -> Result<(Vec<u8>, SemaphorePermit<'_>), Status> {
        let (mut chunks, mut bytes, mut permits) =
            (body.into_data_stream(), Vec::new(), self.reserve(0)?);
        while !frame::is_oversized(&bytes)
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(body_error)?;
            permits.merge(self.reserve(chunk.len())?);
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes, permits))
    }

    fn reserve(&self, bytes: usize) -> Result<SemaphorePermit<'_>, Status> {
        self.waiting.try_acquire_many(bytes as u32).map_err(|_| busy())
    }

    /// Returns the frame that the client would have sent without compression.
    async fn inflate(&self, message: &[u8], limit: &WaitLimit) -> Result<Vec<u8>, Status> {
        if message.len() <= SMALL_REQUEST_BYTES
            && let Some(small) = frame::inflate(message, SMALL_REQUEST_BYTES)?
        {
            return Ok(small);
        }
        let permit = limit.acquire(&self.inflating, 1).await?;
        let message = message.to_vec();
        blocking(move || {
            let _permit = permit;
            frame::inflate(&message, MAX_MESSAGE_BYTES)?.ok_or_else(|| {
                Status::out_of_range(format!(
                    "the decompressed request is too large: the limit is {MAX_MESSAGE_BYTES} bytes"
                ))
            })
        })
        .await
    }
}

/// When a request that has arrived stops waiting for its turn.
struct WaitLimit {
    end: Instant,
    is_deadline: bool,
}

impl WaitLimit {
    fn new(deadline: Option<Instant>) -> Self {
        let latest = Instant::now() + REQUEST_TIMEOUT;
        let deadline = deadline.filter(|&deadline| deadline < latest);
        Self { end: deadline.unwrap_or(latest), is_deadline: deadline.is_some() }
    }

    /// Permits that are free are granted even after the limit, so a late call can get its summary.
    async fn acquire(
        &self,
        semaphore: &Arc<Semaphore>,
        permits: usize,
    ) -> Result<OwnedSemaphorePermit, Status> {
        let acquiring = semaphore.clone().acquire_many_owned(permits as u32);
        match timeout_at(self.end.into(), acquiring).await {
            Ok(acquired) => acquired.map_err(|_| internal()),
            Err(_) if self.is_deadline => Err(Status::deadline_exceeded(
                "the call's time ran out while it was queued behind other large requests",
            )),
            Err(_) => Err(busy()),
        }
    }
}

/// A body that is converted from JSON as it arrives may refuse the request. Any other error means
/// that the connection has failed.
fn body_error(error: axum::Error) -> Status {
    let status = Status::from_error(error.into());
    match status.code() {
        Code::InvalidArgument | Code::OutOfRange | Code::ResourceExhausted => status,
        _ => Status::cancelled("the request was interrupted"),
    }
}

pub fn busy() -> Status {
    Status::resource_exhausted("the daemon is handling too many large requests: try again later")
}
