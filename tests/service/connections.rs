//! Connections that never start HTTP/2, or whose server stops answering. These tests wait for
//! timeouts of the daemon and the client, but use almost no processor time.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use rustix::process::{Signal, kill_process};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, RootCertStore};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use crate::access::Credentials;
use crate::cli::command;
use crate::harness::*;

/// The fixed string, and a SETTINGS frame with one setting.
const PREFACE: &[u8] = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\x06\x04\0\0\0\0\0\0\x02\0\0\0\0";

/// Shorter than the minute after which the daemon's pings would close a connection.
const WAIT: Duration = Duration::from_secs(50);

async fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(&server.address).await.unwrap()
}

#[expect(deprecated, reason = "ring is the provider that the daemon uses")]
pub async fn connect_tls(address: &str, files: &Credentials) -> TlsStream<TcpStream> {
    let mut roots = RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(files.path("ca")).unwrap()).unwrap();
    let config =
        ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
    let host = "127.0.0.1".try_into().unwrap();
    TlsConnector::from(Arc::new(config))
        .connect(host, TcpStream::connect(address).await.unwrap())
        .await
        .unwrap()
}

pub async fn assert_closed_after(sent: &[u8], mut stream: impl AsyncRead + AsyncWrite + Unpin) {
    stream.write_all(sent).await.unwrap();
    let read = timeout(WAIT, stream.read_to_end(&mut Vec::new())).await;
    let read = read.unwrap_or_else(|_| panic!("still open after {} bytes", sent.len()));
    // The daemon sends no TLS close_notify.
    assert!(read.err().is_none_or(|error| error.kind() == ErrorKind::UnexpectedEof));
}

#[tokio::test]
async fn a_connection_is_closed_unless_it_sends_the_whole_http2_preface() {
    let files = Credentials::new();
    let plain = Server::start(&[]).await;
    let tls =
        Server::start(&["--tls-cert", &files.path("cert"), "--tls-key", &files.path("key")]).await;
    let mut idle = connect(&plain).await;
    idle.write_all(PREFACE).await.unwrap();

    let partial = join_all([0, 10, 24, PREFACE.len() - 1].map(async |length| {
        tokio::join!(
            assert_closed_after(&PREFACE[..length], connect(&plain).await),
            assert_closed_after(&PREFACE[..length], connect_tls(&tls.address, &files).await),
        );
    }));
    tokio::join!(partial, assert_closed_after(&[], connect(&tls).await));

    // This connection is older than those, and still answers a PING frame with its payload.
    idle.write_all(b"\0\0\x08\x06\0\0\0\0\0any body").await.unwrap();
    let mut received = Vec::new();
    while !received.windows(8).any(|bytes| bytes == b"any body") {
        assert_ne!(idle.read_buf(&mut received).await.unwrap(), 0);
    }
}

#[tokio::test]
async fn the_client_notices_a_server_that_stops_answering() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let line = format!("queens 25 --count --json --server {}", daemon.address);
    let mut client = command(&line).spawn().unwrap();
    std::io::Read::read_exact(client.stdout.as_mut().unwrap(), &mut [0]).unwrap();

    // A stopped process keeps its sockets open, like a machine that has lost power.
    kill_process(daemon.pid(), Signal::STOP).unwrap();
    assert_eq!(until(async || client.try_wait().unwrap()).await.code(), Some(2));
    let stderr = String::from_utf8(client.wait_with_output().unwrap().stderr).unwrap();
    assert!(stderr.contains("the server stopped answering"), "{stderr}");
}
