//! The gRPC health protocol. tonic's implementation ends a `Watch` of an unknown service with
//! `NOT_FOUND`, where the protocol requires `SERVICE_UNKNOWN` and a stream that stays open.

use futures_util::{StreamExt, stream};
use tokio_util::sync::CancellationToken;
use tonic::codegen::BoxStream;
use tonic::{Request, Response, Status};
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_server::Health;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};

use super::Reply;

/// Every service is `SERVING` until the shutdown begins, and `NOT_SERVING` afterwards.
pub struct HealthHandler {
    pub services: Vec<&'static str>,
    pub shutdown: CancellationToken,
}

impl HealthHandler {
    fn status(&self, service: &str) -> ServingStatus {
        // The empty name means the whole server.
        if !service.is_empty() && !self.services.contains(&service) {
            ServingStatus::ServiceUnknown
        } else if self.shutdown.is_cancelled() {
            ServingStatus::NotServing
        } else {
            ServingStatus::Serving
        }
    }
}

#[tonic::async_trait]
impl Health for HealthHandler {
    type WatchStream = BoxStream<HealthCheckResponse>;

    async fn check(&self, request: Request<HealthCheckRequest>) -> Reply<HealthCheckResponse> {
        match self.status(&request.get_ref().service) {
            ServingStatus::ServiceUnknown => Err(Status::not_found("service not registered")),
            status => Ok(Response::new(HealthCheckResponse { status: status.into() })),
        }
    }

    async fn watch(&self, request: Request<HealthCheckRequest>) -> Reply<Self::WatchStream> {
        let current = self.status(&request.get_ref().service);
        let shutdown = (current == ServingStatus::Serving).then(|| self.shutdown.clone());
        let change = stream::iter(shutdown).then(async |shutdown| {
            shutdown.cancelled().await;
            ServingStatus::NotServing
        });
        let statuses = stream::iter([current]).chain(change).chain(stream::pending());
        let replies = statuses.map(|status| Ok(HealthCheckResponse { status: status.into() }));
        Ok(Response::new(Box::pin(replies)))
    }
}
