//! Writes a gRPC status as `{"error": {"code": ..., "message": ..., "details": [...]}}`.

use axum::http::header::{CONTENT_TYPE, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::{Code, Status};

use super::transcoder::DESCRIPTORS;

pub fn response(status: &Status) -> Response {
    let headers = [(CONTENT_TYPE, "application/json")];
    let mut response = (http_status(status.code()), headers, line(status)).into_response();
    if status.code() == Code::Unauthenticated {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}

pub fn line(status: &Status) -> Vec<u8> {
    let (code, details) = (i32::from(status.code()), details(status).unwrap_or(json!([])));
    let error = json!({"error": {"code": code, "message": status.message(), "details": details}});
    format!("{error}\n").into_bytes()
}

/// gRPC carries the details inside an encoded `google.rpc.Status`.
fn details(status: &Status) -> Option<Value> {
    let descriptor = DESCRIPTORS.get_message_by_name("google.rpc.Status")?;
    let message = DynamicMessage::decode(descriptor, status.details()).ok()?;
    serde_json::to_value(message).ok()?.get_mut("details").map(Value::take)
}

/// The mapping of `google/rpc/code.proto`.
fn http_status(code: Code) -> StatusCode {
    let number = match code {
        Code::Ok => 200,
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => 400,
        Code::Unauthenticated => 401,
        Code::PermissionDenied => 403,
        Code::NotFound => 404,
        Code::AlreadyExists | Code::Aborted => 409,
        Code::ResourceExhausted => 429,
        Code::Cancelled => 499,
        Code::Unknown | Code::Internal | Code::DataLoss => 500,
        Code::Unimplemented => 501,
        Code::Unavailable => 503,
        Code::DeadlineExceeded => 504,
    };
    StatusCode::from_u16(number).expect("the number has three digits")
}
