//! Accepts TCP connections, retrying after errors, and performs their TLS handshakes. tonic could
//! do the handshakes, but then [`PrefaceTimeout`] could not see the decrypted bytes.

use std::convert::Infallible;
use std::io;
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{Instant, timeout_at};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;
use tokio_util::either::Either;
use tokio_util::task::AbortOnDropHandle;

use super::preface::PrefaceTimeout;

const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

/// How long a client has for the TLS handshake and the HTTP/2 preface together. On the HTTP port,
/// it has this long for the handshake, and again for the headers of each request.
pub const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

type MaybeTlsStream = Either<TcpStream, Box<TlsStream<TcpStream>>>;
type AcceptedStream = PrefaceTimeout<MaybeTlsStream>;

pub fn connections(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
) -> impl Stream<Item = Result<AcceptedStream, Infallible>> {
    stream::unfold(listener, async |listener| Some((accept(&listener).await, listener)))
        .map(move |socket| AbortOnDropHandle::new(tokio::spawn(handshake(socket, tls.clone()))))
        // With a limit, silent clients could keep the others out.
        .buffer_unordered(usize::MAX)
        .filter_map(async |joined| {
            let log = |error: &io::Error| tracing::debug!(%error, "TLS handshake failed");
            joined.ok()?.inspect_err(log).ok().map(Ok)
        })
}

async fn handshake(socket: TcpStream, tls: Option<TlsAcceptor>) -> io::Result<AcceptedStream> {
    let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
    Ok(PrefaceTimeout::new(secure(socket, tls, deadline).await?, deadline))
}

/// Performs the TLS handshake, if the port has TLS.
pub async fn secure(
    socket: TcpStream,
    tls: Option<TlsAcceptor>,
    deadline: Instant,
) -> io::Result<MaybeTlsStream> {
    Ok(match tls {
        Some(tls) => Either::Right(Box::new(timeout_at(deadline, tls.accept(socket)).await??)),
        None => Either::Left(socket),
    })
}

pub async fn accept(listener: &TcpListener) -> TcpStream {
    let mut has_warned = false;
    loop {
        match listener.accept().await {
            Ok((connection, _)) => {
                // With Nagle's algorithm, a small call waits 44 ms for a delayed acknowledgement.
                // Disabling it fails only if the connection is already dead.
                let _ = connection.set_nodelay(true);
                return connection;
            }
            // Pause, because without free file descriptors an immediate retry would spin.
            Err(error) => {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(%error, "cannot accept a connection");
                }
                tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            }
        }
    }
}
