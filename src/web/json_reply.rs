//! Converts a gRPC reply to JSON, with one message on each line.

use std::convert::Infallible;

use axum::body::{Body, Bytes};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use prost::bytes::Buf;
use prost_reflect::{DynamicMessage, MessageDescriptor, MethodDescriptor};
use tonic::codec::{DecodeBuf, Decoder};
use tonic::{Code, Status, Streaming};

use super::json_error;
use crate::error::blocking;

/// A larger message takes more than about a millisecond, which is too long for a network thread.
const SMALL_REPLY_BYTES: usize = 16 << 10;

pub async fn from_grpc(reply: Response, method: &MethodDescriptor) -> Result<Response, Status> {
    // A call that fails before its first message has its status in the headers.
    match Status::from_header_map(reply.headers()) {
        Some(status) if status.code() != Code::Ok => return Err(status),
        _ => {}
    }
    let (head, body) = reply.into_parts();
    let descriptor = method.output();
    // The client sets the pace: a message is taken only when the line before it has been sent.
    let mut lines = Streaming::new_response(RawDecoder, body, head.status, None, Some(usize::MAX))
        .then(move |message| to_line(message, descriptor.clone()))
        .boxed();
    if !method.is_server_streaming() {
        let line = lines.next().await.unwrap_or_else(|| Err(crate::error::internal()))?;
        return Ok(([(CONTENT_TYPE, "application/json")], line).into_response());
    }
    let lines = lines
        .map(|line| Ok::<_, Infallible>(line.unwrap_or_else(|status| json_error::line(&status))));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
}

async fn to_line(
    message: Result<Bytes, Status>,
    descriptor: MessageDescriptor,
) -> Result<Vec<u8>, Status> {
    let message = message?;
    let is_small = message.len() <= SMALL_REPLY_BYTES;
    let convert = move || {
        let message = DynamicMessage::decode(descriptor, message).map_err(not_convertible)?;
        let mut line = serde_json::to_vec(&message).map_err(not_convertible)?;
        line.push(b'\n');
        Ok(line)
    };
    if is_small { convert() } else { blocking(convert).await }
}

fn not_convertible(cause: impl std::fmt::Display) -> Status {
    Status::internal(format!("the reply cannot be written as JSON: {cause}"))
}

/// Leaves a message encoded, so that a large one can be decoded on another thread.
struct RawDecoder;

impl Decoder for RawDecoder {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, message: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(message.copy_to_bytes(message.remaining())))
    }
}
