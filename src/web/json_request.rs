//! Converts a request's JSON to gRPC frames: the whole body to one, or each line of a stream.

use std::sync::Arc;

use axum::body::{Body, BodyDataStream, Bytes};
use futures_util::{StreamExt, stream};
use prost_reflect::{DynamicMessage, MessageDescriptor, MethodDescriptor};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tonic::Status;
use tonic_health::pb::health_server;

use crate::error::{blocking, internal};
use crate::rpc::{MAX_MESSAGE_BYTES, SMALL_REQUEST_BYTES, busy, frame_of};

/// This leaves room for the largest message that consists of bytes in base64.
const MAX_JSON_BYTES: usize = 2 * MAX_MESSAGE_BYTES;

/// A health check needs no token, so it must not be able to use up the other requests' memory.
const MAX_HEALTH_JSON_BYTES: usize = 1 << 10;

/// The limit on the total size of the JSON that is arriving, or waiting to be parsed.
const MAX_WAITING_BYTES: usize = 128 << 20;

/// The parser's message may repeat a whole string of the request.
const MAX_CAUSE_BYTES: usize = 200;

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// Bounds the memory that the JSON of all requests can use.
pub struct ParsingBudget {
    /// One permit per byte.
    waiting: Arc<Semaphore>,
    /// A parsed message can be many times the size of its JSON, so large ones take turns.
    parsing: Arc<Semaphore>,
}

impl ParsingBudget {
    pub fn new() -> Self {
        let [waiting, parsing] = [MAX_WAITING_BYTES, 1].map(Semaphore::new).map(Arc::new);
        Self { waiting, parsing }
    }
}

/// An error in the returned body is the status with which the call fails.
pub fn to_grpc(body: Body, method: &MethodDescriptor, budget: Arc<ParsingBudget>) -> Body {
    let is_health = method.parent_service().full_name() == health_server::SERVICE_NAME;
    let reader = MessageReader {
        max_bytes: if is_health { MAX_HEALTH_JSON_BYTES } else { MAX_JSON_BYTES },
        chunks: Some(body.into_data_stream()),
        unread: Bytes::new(),
        line: 0,
        is_stream: method.is_client_streaming(),
        descriptor: method.input(),
        budget,
    };
    Body::from_stream(stream::try_unfold(reader, async |mut reader| {
        Ok::<_, Status>(reader.next_frame().await?.map(|frame| (frame, reader)))
    }))
}

struct MessageReader {
    /// The limit on the JSON of one message.
    max_bytes: usize,
    /// `None` once the body has ended.
    chunks: Option<BodyDataStream>,
    /// The rest of the last chunk.
    unread: Bytes,
    /// The number of lines of a stream that have been read.
    line: usize,
    is_stream: bool,
    descriptor: MessageDescriptor,
    budget: Arc<ParsingBudget>,
}

/// The JSON of one message, with its share of [`ParsingBudget::waiting`].
struct JsonText {
    bytes: Vec<u8>,
    permits: OwnedSemaphorePermit,
}

impl MessageReader {
    async fn next_frame(&mut self) -> Result<Option<Vec<u8>>, Status> {
        while self.chunks.is_some() {
            let (text, lines_before) = (self.next_text().await?, self.line);
            self.line += 1;
            if self.is_stream && text.bytes.trim_ascii().is_empty() {
                continue;
            }
            if text.bytes.len() <= SMALL_REQUEST_BYTES {
                return parse(&text, self.descriptor.clone(), lines_before).map(Some);
            }
            let turn = self.budget.parsing.clone().acquire_owned().await.map_err(|_| internal())?;
            let descriptor = self.descriptor.clone();
            let parse_large = move || {
                let _turn = turn;
                parse(&text, descriptor, lines_before).map(Some)
            };
            return blocking(parse_large).await;
        }
        Ok(None)
    }

    /// Reads to the end of the line in a stream, and otherwise to the end of the body.
    async fn next_text(&mut self) -> Result<JsonText, Status> {
        let mut text = JsonText { bytes: Vec::new(), permits: self.reserve(0)? };
        while let Some(chunks) = &mut self.chunks {
            if self.unread.is_empty() {
                match chunks.next().await {
                    Some(Ok(chunk)) => self.unread = chunk,
                    // Not CANCELLED, which tonic takes for the normal end of an upload.
                    Some(Err(_)) => return Err(Status::aborted("the request was interrupted")),
                    None => self.chunks = None,
                }
            }
            let line_end = self.unread.iter().position(|&byte| self.is_stream && byte == b'\n');
            let part = self.unread.split_to(line_end.map_or(self.unread.len(), |end| end + 1));
            if text.bytes.len() + part.len() > self.max_bytes {
                return Err(Status::out_of_range(format!(
                    "the message is too large: the limit is {} bytes of JSON",
                    self.max_bytes
                )));
            }
            text.permits.merge(self.reserve(part.len())?);
            text.bytes.extend_from_slice(&part);
            if line_end.is_some() {
                break;
            }
        }
        Ok(text)
    }

    fn reserve(&self, bytes: usize) -> Result<OwnedSemaphorePermit, Status> {
        self.budget.waiting.clone().try_acquire_many_owned(bytes as u32).map_err(|_| busy())
    }
}

/// An empty body is the empty message.
fn parse(
    text: &JsonText,
    descriptor: MessageDescriptor,
    lines_before: usize,
) -> Result<Vec<u8>, Status> {
    let json = text.bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text.bytes).trim_ascii_end();
    let mut parser =
        serde_json::Deserializer::from_slice(if json.is_empty() { b"{}" } else { json });
    let message = DynamicMessage::deserialize(descriptor.clone(), &mut parser)
        .and_then(|message| parser.end().map(|()| message));
    let message = message.map_err(|error| {
        let (line, column) = (error.line(), error.column());
        let whole = error.to_string();
        let cause = whole.strip_suffix(&format!(" at line {line} column {column}"));
        let cause = cause.unwrap_or(&whole);
        Status::invalid_argument(format!(
            "the request is not a {} in JSON: line {}, column {column}: {}",
            descriptor.name(),
            lines_before + line,
            &cause[..cause.floor_char_boundary(MAX_CAUSE_BYTES)]
        ))
    })?;
    frame_of(&message)
}
