//! Serves the services, with health and reflection, until told to stop.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tonic::transport::Server;
use tonic::transport::server::TcpIncoming;
use tonic_health::ServingStatus;

use super::Solver;
use crate::jobs::Jobs;
use crate::schema::{self, dictionary_service_server, job_service_server, solver_service_server};

/// Open streams, health watches and silent connections would hold up a graceful end for ever.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);

/// The empty name stands for the whole server.
const SERVICE_NAMES: [&str; 4] = [
    "",
    solver_service_server::SERVICE_NAME,
    job_service_server::SERVICE_NAME,
    dictionary_service_server::SERVICE_NAME,
];

pub async fn serve(
    listener: TcpListener,
    solver: Solver,
    jobs: Arc<Jobs>,
    shutdown: CancellationToken,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let (health, health_service) = tonic_health::server::health_reporter();
    let report = async |status| {
        for name in SERVICE_NAMES {
            health.set_service_status(name, status).await;
        }
    };
    report(ServingStatus::Serving).await;

    // The server's own `tcp_nodelay` does not reach a listener that it did not bind.
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    let serving = Server::builder()
        .add_service(health_service)
        .add_service(reflection(schema::DESCRIPTORS).build_v1()?)
        // Python asks v1alpha, and its pool refuses to be given a file with comments a second time,
        // as happens when two files import it. grpcurl, which shows the comments, asks v1.
        .add_service(reflection(schema::BARE_DESCRIPTORS).build_v1alpha()?)
        .add_service(dictionary_service_server::DictionaryServiceServer::new(
            solver.library.clone(),
        ))
        .add_service(solver_service_server::SolverServiceServer::new(solver))
        .add_service(job_service_server::JobServiceServer::new(jobs))
        .serve_with_incoming_shutdown(incoming, async {
            shutdown.cancelled().await;
            report(ServingStatus::NotServing).await;
        });
    let drained = async {
        shutdown.cancelled().await;
        tokio::time::sleep(DRAIN_TIMEOUT).await;
    };
    tokio::select! {
        served = serving => served?,
        () = drained => tracing::warn!("closing the connections that are still open"),
    }
    Ok(())
}

fn reflection(schema: &'static [u8]) -> tonic_reflection::server::Builder<'static> {
    tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(schema)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        // Without it, grpcurl cannot show the `BadRequest` of an error.
        .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
}
