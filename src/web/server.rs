//! Serves HTTP/1.1 connections until shutdown, and closes those of slow or silent clients.

use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout};
use tokio_io_timeout::TimeoutStream;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::router::WebRouter;
use super::site_policy::{AllowedSites, SitePolicy};
use crate::rpc::{HANDSHAKE_TIMEOUT, accept, secure};

/// HTTP/1.1 has no pings, so TCP probes find a peer that has vanished, after about as long.
const KEEPALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(60)).with_interval(Duration::from_secs(3));

/// After the idle timeout has ended a call, its client has this long to read the reason.
const WRITE_GRACE: Duration = Duration::from_secs(30);

/// How long the rest of a refused request is read and discarded.
const LINGER_TIMEOUT: Duration = Duration::from_secs(2);

/// The limit on a request's headers, and on what hyper buffers in each direction.
const BUFFER_BYTES: usize = 64 << 10;

pub struct WebOptions {
    pub tls: Option<TlsAcceptor>,
    pub sites: AllowedSites,
    /// How long a client may read nothing.
    pub idle_timeout: Duration,
    /// Cancelling this starts a graceful shutdown.
    pub shutdown: CancellationToken,
    pub drain_timeout: Duration,
}

/// `services` is the router of the gRPC port.
pub async fn serve(listener: TcpListener, services: Router, options: WebOptions) {
    let policy = SitePolicy::new(options.sites.clone(), options.tls.is_some());
    let server = Arc::new(Server { router: WebRouter::new(services, policy), options });
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            socket = accept(&listener) => drop(connections.spawn(server.clone().serve(socket))),
            Some(ended) = connections.join_next() => {
                if let Ok(Err(error)) = ended {
                    tracing::debug!(%error, "HTTP connection failed");
                }
            }
            () = server.options.shutdown.cancelled() => break,
        }
    }
    drop(listener);
    let drained = async { while connections.join_next().await.is_some() {} };
    if timeout(server.options.drain_timeout, drained).await.is_err() {
        tracing::warn!("closing the HTTP connections that are still open");
    }
}

struct Server {
    router: WebRouter,
    options: WebOptions,
}

impl Server {
    async fn serve(self: Arc<Self>, socket: TcpStream) -> io::Result<()> {
        let WebOptions { tls, idle_timeout, shutdown, .. } = &self.options;
        let local_ip = socket.local_addr()?.ip();
        SockRef::from(&socket).set_tcp_keepalive(&KEEPALIVE)?;
        let handshake = secure(socket, tls.clone(), Instant::now() + HANDSHAKE_TIMEOUT);
        let Some(stream) = shutdown.run_until_cancelled(handshake).await else { return Ok(()) };
        let mut stream = TimeoutStream::new(stream?);
        stream.set_write_timeout(Some(*idle_timeout + WRITE_GRACE));
        let mut stream = pin!(stream);

        let service = service_fn(|request: hyper::Request<Incoming>| {
            let (server, request) = (self.clone(), request.map(Body::new));
            async move { Ok::<_, Infallible>(server.router.respond(request, local_ip).await) }
        });
        {
            // hyper drops a call, which cancels it, as soon as the client closes the connection.
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HANDSHAKE_TIMEOUT)
                .max_buf_size(BUFFER_BYTES)
                .serve_connection(TokioIo::new(&mut stream), service);
            let mut connection = pin!(connection);
            let Some(result) = shutdown.run_until_cancelled(&mut connection).await else {
                connection.as_mut().graceful_shutdown();
                return connection.await.map_err(io::Error::other);
            };
            result.map_err(io::Error::other)?;
        }
        // Closing a socket with unread data resets the connection. A client that is still sending
        // a refused request would then see a network error in place of the reply.
        let mut sink = tokio::io::sink();
        let discard = timeout(LINGER_TIMEOUT, tokio::io::copy(&mut stream, &mut sink));
        shutdown.run_until_cancelled(discard).await;
        Ok(())
    }
}
