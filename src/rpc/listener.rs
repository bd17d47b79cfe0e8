//! Accepts TCP connections, and retries after errors.

use std::convert::Infallible;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio_stream::Stream;

const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(100);

pub fn connections(listener: TcpListener) -> impl Stream<Item = Result<TcpStream, Infallible>> {
    futures_util::stream::unfold(listener, async |listener| {
        Some((Ok(accept(&listener).await), listener))
    })
}

async fn accept(listener: &TcpListener) -> TcpStream {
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
