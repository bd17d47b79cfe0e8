//! The daemon as a process: flags, signals, logs, health and reflection.

use futures_util::FutureExt;
use prost::Message;
use prost_types::FileDescriptorProto;
use rustix::process::{Signal, kill_process};
use serde_json::json;
use tonic::Code;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

use crate::harness::schema::StopReason;
use crate::harness::*;

#[tokio::test]
async fn a_signal_ends_solves_with_a_resume_token_and_exits_cleanly() {
    for signal in [Signal::TERM, Signal::INT] {
        let folder = tempfile::tempdir().unwrap();
        let daemon = Process::start(folder.path(), &[]).await;
        let endless = daemon.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap();
        let (stream, (status, _)) = tokio::join!(Stream::read(endless), daemon.stop(signal));
        let summary = stream.unwrap().summary;
        assert!(
            status.success()
                && summary.stop_reason() == StopReason::Shutdown
                && !summary.resume_token.is_empty()
        );
    }
}

#[tokio::test]
async fn each_solve_is_logged_and_an_idle_connection_does_not_block_shutdown() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let _silent = std::net::TcpStream::connect(&daemon.address).unwrap();
    drop(daemon.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await);
    assert_eq!(daemon.count(&queens(8), json!({})).await, 92);
    let forged = json!({"word_search": {"matching": {"language": "x\n\u{1b}[31mERROR forged"}}});
    daemon.invalid(&forged, json!({})).await;

    let (status, log) = daemon.stop(Signal::TERM).await;
    assert!(status.success());
    assert!(
        log.contains("stop_reason=Exhausted solutions=92") && log.contains("stop_reason=Cancelled"),
        "{log}"
    );
    assert!(
        log.contains("solve refused")
            && !log.contains('\u{1b}')
            && log.lines().all(|line| line.starts_with("20")),
        "{log}"
    );
}

#[test]
fn an_invalid_flag_is_named_in_the_error() {
    let folder = tempfile::tempdir().unwrap();
    for flag in ["--threads", "--simd", "--max-job-size", "--max-running-jobs"] {
        assert!(Process::startup_error(folder.path(), &[flag, "plenty"]).contains(flag));
    }
}

#[tokio::test]
async fn every_service_is_healthy() {
    let server = Server::start(&[]).await;
    for service in [
        "",
        "backtrack.v1.SolverService",
        "backtrack.v1.JobService",
        "backtrack.v1.DictionaryService",
    ] {
        let request = HealthCheckRequest { service: service.into() };
        let reply = HealthClient::new(server.channel.clone()).check(request).await.unwrap();
        assert_eq!(reply.get_ref().status(), ServingStatus::Serving);
    }
}

#[tokio::test]
async fn a_health_watch_follows_a_known_service_and_stays_open_for_an_unknown_one() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &["--drain-timeout", "1h"]).await;
    let mut health = HealthClient::new(daemon.channel.clone());
    let request = |service: &str| HealthCheckRequest { service: service.into() };
    assert_eq!(health.check(request("other")).await.unwrap_err().code(), Code::NotFound);

    let mut unknown = health.watch(request("other")).await.unwrap().into_inner();
    let mut known = health.watch(request("")).await.unwrap().into_inner();
    assert_eq!(unknown.message().await.unwrap().unwrap().status(), ServingStatus::ServiceUnknown);
    assert_eq!(known.message().await.unwrap().unwrap().status(), ServingStatus::Serving);
    kill_process(daemon.pid(), Signal::TERM).unwrap();
    assert_eq!(known.message().await.unwrap().unwrap().status(), ServingStatus::NotServing);
    assert!(unknown.message().now_or_never().is_none());
}

/// Asks one version of reflection for the file that defines a symbol.
macro_rules! reflect {
    ($version:ident, $server:expr, $symbol:expr) => {{
        use tonic_reflection::pb::$version::server_reflection_request::MessageRequest;
        use tonic_reflection::pb::$version::server_reflection_response::MessageResponse;
        use tonic_reflection::pb::$version::*;
        let message_request = Some(MessageRequest::FileContainingSymbol($symbol.into()));
        let requests =
            tokio_stream::once(ServerReflectionRequest { host: String::new(), message_request });
        let mut client =
            server_reflection_client::ServerReflectionClient::new($server.channel.clone());
        let mut replies = client.server_reflection_info(requests).await.unwrap().into_inner();
        match replies.message().await.unwrap().unwrap().message_response {
            Some(MessageResponse::FileDescriptorResponse(found)) => {
                FileDescriptorProto::decode(&*found.file_descriptor_proto[0]).unwrap()
            }
            other => panic!("{other:?}"),
        }
    }};
}

#[tokio::test]
async fn reflection_has_comments_for_grpcurl_and_none_for_python() {
    let server = Server::start(&[]).await;
    assert!(reflect!(v1, server, "backtrack.v1.Options").source_code_info.is_some());
    assert!(reflect!(v1alpha, server, "backtrack.v1.Options").source_code_info.is_none());
    for symbol in ["grpc.health.v1.Health", "google.rpc.BadRequest"] {
        assert_eq!(reflect!(v1, server, symbol).name(), reflect!(v1alpha, server, symbol).name());
    }
}
