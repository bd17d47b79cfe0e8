//! Requests that are compressed, slow to arrive, queued, or costly to decode.

use std::time::Duration;

use futures_util::stream;
use serde_json::{Value, json};
use tonic::codec::CompressionEncoding::Gzip;
use tonic::{Code, Request};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_prost::ProstCodec;

use crate::harness::schema::*;
use crate::harness::*;

/// A problem with one solution, and a request of about `size` bytes.
fn padded(size: usize) -> Value {
    word_search(&["AB"], &("AB".to_owned() + &" ".repeat(size)))
}

/// Sends one version of reflection a compressed request of about `size` bytes.
macro_rules! reflect_with_gzip {
    ($version:ident, $server:expr, $size:expr) => {
        async {
            use tonic_reflection::pb::$version::*;
            let list = server_reflection_request::MessageRequest::ListServices(String::new());
            let request =
                ServerReflectionRequest { host: "x".repeat($size), message_request: Some(list) };
            let mut client =
                server_reflection_client::ServerReflectionClient::new($server.channel.clone())
                    .send_compressed(Gzip);
            let replies = client.server_reflection_info(stream::iter([request])).await?;
            Ok::<_, tonic::Status>(replies.into_inner().message().await?.is_some())
        }
    };
}

#[tokio::test]
async fn every_service_accepts_gzip_and_limits_the_decompressed_size() {
    let server = Server::start(&[]).await;
    let solve = async |size| {
        let request: SolveRequest = message(json!({"problem": padded(size)}));
        Stream::read(server.solver().send_compressed(Gzip).solve(request).await?.into_inner()).await
    };
    for size in [0, 100_000] {
        assert_eq!(solve(size).await.unwrap().solutions.len(), 1);
    }
    assert_eq!(solve(4 << 20).await.unwrap_err().code(), Code::OutOfRange);
    server.jobs().send_compressed(Gzip).list_jobs(ListJobsRequest::default()).await.unwrap();

    let upload = async |lines| {
        let chunk = b"cat\n".repeat(lines);
        let first = UploadDictionaryRequest { name: "pets".into(), chunk, ..Default::default() };
        server.dictionaries().send_compressed(Gzip).upload_dictionary(stream::iter([first])).await
    };
    assert_eq!(upload(2).await.unwrap().into_inner().dictionary.unwrap().word_count, 1);
    assert_eq!(upload(1 << 20).await.unwrap_err().code(), Code::ResourceExhausted);

    let mut health = HealthClient::new(server.channel.clone()).send_compressed(Gzip);
    health.check(HealthCheckRequest::default()).await.unwrap();
    let long_name = HealthCheckRequest { service: "x".repeat(20_000) };
    assert_eq!(health.check(long_name).await.unwrap_err().code(), Code::ResourceExhausted);

    assert!(reflect_with_gzip!(v1, server, 0).await.unwrap());
    assert!(reflect_with_gzip!(v1alpha, server, 0).await.unwrap());
    assert!(!reflect_with_gzip!(v1, server, 20_000).await.unwrap_or(false));
}

#[tokio::test]
async fn compressed_requests_fill_the_queue_where_a_call_waits_only_until_its_deadline() {
    let server = Server::start(&["--threads", "1"]).await;
    let endless: BatchSolveRequest = message(
        json!({"problems": [queens(25), padded(4_190_000)], "options": {"goal": "GOAL_COUNT"}}),
    );
    let mut batches = tokio::task::JoinSet::new();
    for _ in 0..4 {
        let (mut solver, endless) = (server.solver().send_compressed(Gzip), endless.clone());
        batches.spawn(async move { solver.batch_solve(endless).await });
    }

    let queued: SolveRequest = message(json!({"problem": padded(100_000)}));
    let status = until(async || {
        let mut request = Request::new(queued.clone());
        request.set_timeout(Duration::from_millis(300));
        // On a busy machine, tonic's own timeout may come first, as `CANCELLED`.
        server.solver().solve(request).await.err().filter(|status| status.code() != Code::Cancelled)
    })
    .await;
    assert_eq!(status.code(), Code::DeadlineExceeded);
    assert!(status.message().contains("queued behind other large requests"), "{status}");
    assert_eq!(server.count(&queens(6), json!({})).await, 4);

    batches.shutdown().await;
    assert_eq!(server.count(&padded(4_000_000), json!({})).await, 1);
}

#[tokio::test]
async fn time_counts_from_the_arrival_of_the_headers() {
    const DELAY: Duration = Duration::from_millis(400);
    let server = Server::start(&[]).await;
    let client = Client::clone(&server);
    let late_request = stream::once(async move {
        // The reply to a later call on this connection shows that the headers have arrived.
        client.batch(&[], json!({})).await.unwrap();
        tokio::time::sleep(DELAY).await;
        let options = json!({"goal": "GOAL_COUNT", "time_limit": "0.01s"});
        message::<SolveRequest>(json!({"problem": queens(25), "options": options}))
    });

    let mut grpc = tonic::client::Grpc::new(server.channel.clone());
    grpc.ready().await.unwrap();
    let path = "/backtrack.v1.SolverService/Solve".parse().unwrap();
    let codec = ProstCodec::<SolveRequest, SolveResponse>::default();
    let replies = grpc.streaming(Request::new(late_request), path, codec).await.unwrap();
    let summary = Stream::read(replies.into_inner()).await.unwrap().summary;
    assert_eq!(summary.stop_reason(), StopReason::TimeLimit);
    assert!(Duration::try_from(summary.elapsed.unwrap()).unwrap() >= DELAY);
}

/// Compares the processor time of two threads, which does not depend on the machine's speed.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_large_request_is_not_decoded_on_the_thread_of_a_current_thread_runtime() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = backtrack::Daemon::open(["--data-dir", folder.path().to_str().unwrap()]).unwrap();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let serving = std::thread::Builder::new().name("test-network".into()).spawn(move || {
        let mut builder = tokio::runtime::Builder::new_current_thread();
        let runtime = builder.enable_all().thread_name("test-blocking").build().unwrap();
        runtime.block_on(daemon.serve(listener, async { stopped.await.unwrap_or_default() }))
    });
    let client = Client::connect(&address).await;
    client.batch(&[], json!({})).await.unwrap();

    // The options are rejected, so that decoding is the only large piece of work.
    let problem = word_hunt(&["A"], json!({"words": vec!["A"; 300_000]}));
    let times =
        || ["test-network", "test-blocking"].map(|name| processor_time(std::process::id(), name));
    let before = times();
    let status = client.batch(&[problem], json!({"node_limit": -1})).await.unwrap_err();
    let after = times();
    assert_eq!(status.code(), Code::InvalidArgument);
    assert!(after[0] + before[1] < after[1] + before[0], "{before:?} {after:?}");

    drop((client, stop));
    tokio::task::spawn_blocking(|| serving.unwrap().join().unwrap().unwrap()).await.unwrap();
}
