//! Turns a call in proto JSON into a gRPC call, for any method, by reflection on the schema.

use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::response::Response;
use prost_reflect::{DescriptorPool, MethodDescriptor};
use tonic::Status;
use tower::ServiceExt;

use super::json_request::{self, ParsingBudget};
use super::{json_error, json_reply};
use crate::input::quote;
use crate::schema;

/// The schema, with the health service and the details of errors.
pub static DESCRIPTORS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = DescriptorPool::new();
    for files in [
        schema::BARE_DESCRIPTORS,
        tonic_health::pb::FILE_DESCRIPTOR_SET,
        tonic_types::pb::FILE_DESCRIPTOR_SET,
    ] {
        pool.decode_file_descriptor_set(files).expect("the descriptors were made by a compiler");
    }
    pool
});

pub struct Transcoder {
    services: Router,
    budget: Arc<ParsingBudget>,
}

impl Transcoder {
    pub fn new(services: Router) -> Self {
        Self { services, budget: Arc::new(ParsingBudget::new()) }
    }

    pub async fn call(&self, request: Request) -> Response {
        self.transcode(request).await.unwrap_or_else(|status| json_error::response(&status))
    }

    async fn transcode(&self, request: Request) -> Result<Response, Status> {
        let (mut head, body) = request.into_parts();
        let method = find_method(head.uri.path())?;
        let given = std::mem::take(&mut head.headers);
        for name in [AUTHORIZATION.as_str(), "grpc-timeout"] {
            if let Some(value) = given.get(name) {
                head.headers.insert(name, value.clone());
            }
        }
        head.headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        // The body is converted only as it is read, which is after the token has been checked.
        let body = json_request::to_grpc(body, &method, self.budget.clone());
        let Ok(reply) = self.services.clone().oneshot(Request::from_parts(head, body)).await;
        json_reply::from_grpc(reply, &method).await
    }
}

fn find_method(path: &str) -> Result<MethodDescriptor, Status> {
    let find = || {
        let (service, method) = path.strip_prefix('/')?.split_once('/')?;
        DESCRIPTORS.get_service_by_name(service)?.methods().find(|each| each.name() == method)
    };
    find().ok_or_else(|| {
        Status::unimplemented(format!(
            "there is no method {}: expected a path such as /backtrack.v1.SolverService/Solve",
            quote(path.strip_prefix("/backtrack.v1.").unwrap_or(path))
        ))
    })
}
