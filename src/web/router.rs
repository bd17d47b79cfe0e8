//! Checks where a request comes from, and sends it to the app's files, gRPC-Web or the transcoder.

use std::net::IpAddr;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::header::{
    ALLOW, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY,
    VARY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderName, HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use tonic::Status;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt};

use super::site_policy::{SitePolicy, add_cors_headers};
use super::transcoder::Transcoder;
use super::{assets, json_error};
use crate::rpc::{REQUEST_TIMEOUT, call_timeout};

const GRPC_WEB: &str = "application/grpc-web+proto";

/// Every response has these, unless it has set its own.
const COMMON_HEADERS: [(HeaderName, &str); 6] = [
    (
        CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'",
    ),
    (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    (CACHE_CONTROL, "no-store"),
    (VARY, "origin"),
];

pub struct WebRouter {
    services: Router,
    policy: SitePolicy,
    transcoder: Transcoder,
}

impl WebRouter {
    pub fn new(services: Router, policy: SitePolicy) -> Self {
        let services = services.layer(from_fn(enforce_deadline));
        Self { transcoder: Transcoder::new(services.clone()), services, policy }
    }

    /// `local_ip` is the address at which the client reached the daemon.
    pub async fn respond(&self, request: Request, local_ip: IpAddr) -> Response {
        let mut response = match self.policy.check(request.headers(), local_ip) {
            Ok(None) => self.route(request).await,
            Ok(Some(origin)) => {
                let mut response = self.route(request).await;
                add_cors_headers(response.headers_mut(), origin);
                response
            }
            Err(refusal) => json_error::response(&refusal),
        };
        for (name, value) in COMMON_HEADERS {
            response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
        }
        response
    }

    async fn route(&self, request: Request) -> Response {
        let allowed = [(ALLOW, "GET, HEAD, POST, OPTIONS")];
        match *request.method() {
            Method::GET | Method::HEAD => assets::respond(request.uri().path(), request.headers()),
            Method::POST => self.call(request).await,
            Method::OPTIONS => (StatusCode::NO_CONTENT, allowed).into_response(),
            _ => (StatusCode::METHOD_NOT_ALLOWED, allowed).into_response(),
        }
    }

    /// A browser asks before it sends any of these content types to another site, which a plain
    /// form therefore cannot do.
    async fn call(&self, mut request: Request) -> Response {
        if request.headers().get(CONTENT_ENCODING).is_some_and(|coding| coding != "identity") {
            return unsupported("a request must not have a Content-Encoding");
        }
        let content_type =
            request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let media_type = content_type.and_then(|text| text.split(';').next()).unwrap_or_default();
        match media_type.trim().to_ascii_lowercase().as_str() {
            "application/json" => self.transcoder.call(request).await,
            "application/grpc-web" | GRPC_WEB => {
                // tonic-web accepts no other spelling, and no parameters.
                request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(GRPC_WEB));
                let grpc_web = GrpcWebLayer::new().layer(self.services.clone());
                let Ok(response) = grpc_web.oneshot(request).await;
                response.map(Body::new)
            }
            _ => unsupported(
                "the Content-Type must be application/json, application/grpc-web or \
                 application/grpc-web+proto",
            ),
        }
    }
}

fn unsupported(cause: &str) -> Response {
    let error = json_error::response(&Status::invalid_argument(cause));
    (StatusCode::UNSUPPORTED_MEDIA_TYPE, error).into_response()
}

/// Ends a call that has not begun to reply by its `grpc-timeout`, as tonic's own server does.
async fn enforce_deadline(request: Request, next: Next) -> Response {
    // The request queue, which limits the time that a request takes to arrive, skips health checks.
    let arrival_limit = request.uri().path().starts_with("/grpc.").then_some(REQUEST_TIMEOUT);
    let limit = call_timeout(request.headers()).into_iter().chain(arrival_limit).min();
    let Some(limit) = limit else { return next.run(request).await };
    tokio::time::timeout(limit, next.run(request)).await.unwrap_or_else(|_| {
        Status::deadline_exceeded("the call's time ran out before its reply began").into_http()
    })
}
