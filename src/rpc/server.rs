//! Runs the gRPC server, with health checking and reflection, until shutdown.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;
use tonic::codec::CompressionEncoding::Gzip;
use tonic::server::NamedService;
use tonic::service::RoutesBuilder;
use tonic::transport::Server;
use tonic_health::pb::health_server::HealthServer;

use super::health::HealthHandler;
use super::middleware::RequestGuard;
use super::{BearerTokens, DictionaryHandler, PuzzleHandler, SolverHandler, listener};
use crate::jobs::JobManager;
use crate::metrics::Metrics;
use crate::schema::{
    self, dictionary_service_server, job_service_server, puzzle_service_server,
    solver_service_server,
};

/// A connection that does not answer a ping is closed, which cancels its calls.
const PING_INTERVAL: Duration = Duration::from_secs(60);
const PING_TIMEOUT: Duration = Duration::from_secs(30);

/// Beyond this, a client queues its calls itself.
const MAX_STREAMS_PER_CONNECTION: u32 = 1_024;

/// For health and reflection, whose requests contain only a name.
const MAX_SMALL_REQUEST_BYTES: usize = 16 << 10;

pub struct Services {
    pub solver: SolverHandler,
    pub jobs: Arc<JobManager>,
    pub dictionaries: DictionaryHandler,
    pub puzzles: PuzzleHandler,
    pub metrics: Arc<Metrics>,
}

pub struct ServerOptions {
    pub tls: Option<TlsAcceptor>,
    /// Cancelling this starts a graceful shutdown.
    pub shutdown: CancellationToken,
    /// Bounds the graceful shutdown, which open streams, health watches and silent connections
    /// would otherwise delay for ever.
    pub drain_timeout: Duration,
}

/// The services behind their middleware. Both ports use the same router, and so share its limits.
pub fn router(
    Services { solver, jobs, dictionaries, puzzles, metrics }: Services,
    tokens: Option<BearerTokens>,
    shutdown: CancellationToken,
) -> Result<Router, tonic_reflection::server::Error> {
    let (mut routes, mut services) = (RoutesBuilder::default(), Vec::new());
    // Adds a service that accepts gzip and has a health status. This is a macro because no trait
    // has `accept_compressed`.
    macro_rules! add_service {
        ($server:expr) => {
            let server = $server.accept_compressed(Gzip);
            services.push(name_of(&server));
            routes.add_service(server);
        };
    }
    add_service!(solver_service_server::SolverServiceServer::new(solver));
    add_service!(job_service_server::JobServiceServer::new(jobs));
    add_service!(dictionary_service_server::DictionaryServiceServer::new(dictionaries));
    add_service!(puzzle_service_server::PuzzleServiceServer::new(puzzles));

    let small = MAX_SMALL_REQUEST_BYTES;
    add_service!(reflection(schema::DESCRIPTORS).build_v1()?.max_decoding_message_size(small));
    // Python uses v1alpha. Its descriptor pool rejects a file with comments that is added twice,
    // which happens when two files import it. grpcurl, which shows the comments, uses v1.
    add_service!(
        reflection(schema::BARE_DESCRIPTORS).build_v1alpha()?.max_decoding_message_size(small)
    );
    let health = HealthServer::new(HealthHandler { services, shutdown });
    routes.add_service(health.accept_compressed(Gzip).max_decoding_message_size(small));
    let guard = axum::middleware::from_fn_with_state(
        Arc::new(RequestGuard::new(tokens, metrics)),
        RequestGuard::handle,
    );
    Ok(routes.routes().into_axum_router().layer(guard))
}

pub async fn serve(
    listener: TcpListener,
    router: Router,
    ServerOptions { tls, shutdown, drain_timeout }: ServerOptions,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    // There is no limit on a connection's age, since a count may stream for days.
    let serving = Server::builder()
        .http2_keepalive_interval(Some(PING_INTERVAL))
        .http2_keepalive_timeout(Some(PING_TIMEOUT))
        .max_concurrent_streams(MAX_STREAMS_PER_CONNECTION)
        // By default, 20 calls cancelled at once are treated as an attack, and the connection's
        // other calls are dropped.
        .http2_max_pending_accept_reset_streams(Some(MAX_STREAMS_PER_CONNECTION as usize))
        .add_routes(router.into())
        .serve_with_incoming_shutdown(listener::connections(listener, tls), shutdown.cancelled());
    let drained = async {
        shutdown.cancelled().await;
        tokio::time::sleep(drain_timeout).await;
    };
    tokio::select! {
        served = serving => served?,
        () = drained => tracing::warn!("closing the connections that are still open"),
    }
    Ok(())
}

fn name_of<S: NamedService>(_: &S) -> &'static str {
    S::NAME
}

fn reflection(schema: &'static [u8]) -> tonic_reflection::server::Builder<'static> {
    tonic_reflection::server::Builder::configure()
        .register_encoded_file_descriptor_set(schema)
        .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
        // Without it, grpcurl cannot show the `BadRequest` of an error.
        .register_encoded_file_descriptor_set(tonic_types::pb::FILE_DESCRIPTOR_SET)
}
