//! Calls through the HTTP port, as JSON and as gRPC-Web, and the limits that they share with gRPC.

use std::io::Read;
use std::net::Shutdown;

use base64::prelude::{BASE64_STANDARD, Engine};
use prost::Message;
use rustix::process::{Signal, kill_process};
use serde_json::{Value, json};

use crate::harness::schema::solve_response::Event;
use crate::harness::schema::{SolveRequest, SolveResponse};
use crate::harness::*;

const SOLVE: &str = "SolverService/Solve";
const UPLOAD: &str = "DictionaryService/UploadDictionary";

/// Sends nothing after its first event, so only the connection can show that its client has gone.
fn endless_count() -> Value {
    json!({"problem": queens(27), "options": {"goal": "GOAL_COUNT", "trace": "TRACE_NONE", "threads": 1}})
}

fn chunk_line(chunk: &str) -> String {
    format!("{}\r\n", json!({"name": "pets", "chunk": BASE64_STANDARD.encode(chunk)}))
}

async fn expect_metric(web: &WebDaemon, series: &str, value: f64) {
    until(async || (web.process.metric(series) == Some(value)).then_some(())).await;
}

#[tokio::test]
async fn a_json_stream_has_the_same_steps_and_solutions_as_grpc() {
    let web = WebDaemon::start(&[]).await;
    let options =
        json!({"goal": "GOAL_ALL", "strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS"});
    let reply = web.call(SOLVE, format!("{:#}", json!({"problem": queens(7), "options": options})));
    assert_eq!((reply.status, reply.header("content-type")), (200, Some("application/x-ndjson")));
    let (mut steps, mut solutions) = (Vec::new(), Vec::new());
    for line in reply {
        match message::<SolveResponse>(line).event.unwrap() {
            Event::Steps(batch) => steps.extend(batch.steps),
            Event::Solutions(batch) => solutions.extend(batch.solutions),
            _ => {}
        }
    }
    let expected = web.process.solve(&queens(7), options).await;
    assert_eq!(solutions.len(), 40);
    assert!((steps, solutions) == (expected.steps, expected.solutions));
}

#[tokio::test]
async fn every_method_and_the_health_check_can_be_called_with_json() {
    let web = WebDaemon::start(&[]).await;
    for service in SCHEMA.services() {
        for method in service.methods() {
            let name = format!("{}/{}", service.name(), method.name());
            let mut reply = web.call(&name, "");
            let error = reply.next().unwrap()["error"].take();
            let names_a_field = error["details"][0]["fieldViolations"][0]["field"].is_string();
            assert!(reply.status == 200 || names_a_field, "{name}: {error}");
        }
    }
    let json = [("Content-Type", "Application/JSON; charset=utf-8")];
    let health = web.send("POST /grpc.health.v1.Health/Check", &json, "\u{FEFF}{}".as_bytes());
    assert_eq!(health.collect::<Vec<_>>(), [json!({"status": "SERVING"})]);
    let padded = web.send("POST /grpc.health.v1.Health/Check", &json, &[b' '; 2_000]);
    assert_eq!(padded.error().1, 11);
}

#[tokio::test]
async fn an_error_has_its_http_status_its_cause_and_its_details() {
    let web = WebDaemon::start(&[]).await;
    let mut ragged = web.call(SOLVE, json!({"problem": word_search(&["AB", "C"], "A")}));
    let details = ragged.next().unwrap()["error"]["details"].take();
    let detail = |name: &str| {
        let url = format!("type.googleapis.com/google.rpc.{name}");
        details.as_array().unwrap().iter().find(|detail| detail["@type"] == url).unwrap()
    };
    assert_eq!(detail("BadRequest")["fieldViolations"][0]["field"], "problem.word_search.board");
    assert_eq!(detail("ErrorInfo")["metadata"]["row"], "1");

    let long_word = |bytes| json!({"problem": word_search(&["A"], &"A".repeat(bytes))}).to_string();
    for (method, body, status, code, cause) in [
        (SOLVE, "{\n\"problem\": {not json".into(), 400, 3, "line 2, column 13"),
        (SOLVE, r#"{"problme": {}}"#.into(), 400, 3, "problme"),
        (SOLVE, "{} {}".into(), 400, 3, "trailing characters"),
        (SOLVE, "[".repeat(100_000), 400, 3, "not a SolveRequest"),
        (SOLVE, long_word(5 << 20), 400, 11, "4194304 bytes"),
        (SOLVE, long_word(24 << 20), 400, 11, "8388608 bytes of JSON"),
        ("JobService/GetJob", r#"{"id": "none"}"#.into(), 404, 5, "there is no job"),
        ("JobService/Missing", String::new(), 501, 12, "JobService/Missing"),
    ] {
        let error = web.call(method, body).error();
        assert!((error.0, error.1) == (status, code) && error.2.contains(cause), "{error:?}");
    }
    expect_metric(&web, "refusals_total{code=\"OutOfRange\"}", 2.0).await;
}

#[tokio::test]
async fn an_upload_is_one_message_on_each_line_and_is_stored_only_if_it_is_whole() {
    let web = WebDaemon::start(&[]).await;
    let (status, _, cause) = web.call(UPLOAD, chunk_line("cat\n") + "\n{oops\n").error();
    assert!(status == 400 && cause.contains("line 3"), "{cause}");

    let headers = [("Content-Type", "application/json"), ("Content-Length", "1000")];
    let target = format!("POST /backtrack.v1.{UPLOAD}");
    let mut cut_short = web.write(&target, &headers, chunk_line("cat\n").as_bytes());
    cut_short.shutdown(Shutdown::Write).unwrap();
    cut_short.read_to_end(&mut Vec::new()).unwrap();
    assert!(web.process.delete_dictionary("pets").await.is_err());

    // One line is long enough to be parsed on another thread.
    let lines = ["cat\nd", "og\n", &"ant\n".repeat(50_000)].map(chunk_line).join("\n");
    assert_eq!(web.call(UPLOAD, lines).next().unwrap()["dictionary"]["wordCount"], "3");
}

#[tokio::test]
async fn grpc_web_has_its_status_in_a_last_frame_or_in_the_headers() {
    let web = WebDaemon::start(&[]).await;
    let solve = |n: usize| {
        let request = json!({"problem": queens(n), "options": {"goal": "GOAL_COUNT"}});
        let request = message::<SolveRequest>(request).encode_to_vec();
        let frame = [&[0][..], &(request.len() as u32).to_be_bytes(), &request].concat();
        let headers = [("Content-Type", "application/grpc-web")];
        web.send(&format!("POST /backtrack.v1.{SOLVE}"), &headers, &frame)
    };
    let body = solve(8).bytes();
    let (mut rest, mut frames) = (&body[..], Vec::new());
    while let Some((&[_, length @ ..], after)) = rest.split_first_chunk::<5>() {
        let frame;
        (frame, rest) = after.split_at(u32::from_be_bytes(length) as usize);
        frames.push(frame);
    }
    let [.., last_event, trailers] = frames[..] else { panic!("too few frames") };
    assert_eq!(trailers, b"grpc-status:0\r\n");
    let event = SolveResponse::decode(last_event).unwrap().event;
    assert!(matches!(event, Some(Event::Summary(summary)) if summary.solution_count == 92));
    assert_eq!(solve(20_000).header("grpc-status"), Some("3"));
}

#[tokio::test]
async fn both_ports_share_the_limit_on_solves_and_closing_the_connection_cancels() {
    let web = WebDaemon::start(&["--max-solves", "1"]).await;
    let mut running = web.call(SOLVE, endless_count());
    assert!(running.next().unwrap()["started"].is_object());
    assert_eq!(web.call(SOLVE, endless_count()).status, 429);
    assert!(web.process.open(&queens(4), json!({})).await.is_err());
    drop(running);
    expect_metric(&web, "active_solves", 0.0).await;

    // A call that has not begun to reply is cancelled too.
    let batch = json!({"problems": [queens(27)], "options": {"goal": "GOAL_COUNT"}}).to_string();
    let headers = [("Content-Type", "application/json")];
    let waiting =
        web.write("POST /backtrack.v1.SolverService/BatchSolve", &headers, batch.as_bytes());
    expect_metric(&web, "active_solves", 1.0).await;
    drop(waiting);
    expect_metric(&web, "active_solves", 0.0).await;
}

#[tokio::test]
async fn a_deadline_gives_a_summary_or_ends_a_call_that_has_not_replied() {
    let web = WebDaemon::start(&[]).await;
    let last = web.call_with(SOLVE, &[("grpc-timeout", "2S")], endless_count()).last().unwrap();
    assert_eq!(last["summary"]["stopReason"], "STOP_REASON_TIME_LIMIT");
    let stalled = web.call_with(SOLVE, &[("grpc-timeout", "50m"), ("Content-Length", "9")], "{");
    assert_eq!(stalled.status, 504);
}

#[tokio::test]
async fn the_idle_timeout_ends_a_search_that_is_not_read_and_a_silent_upload() {
    let web = WebDaemon::start(&["--idle-timeout", "300ms"]).await;
    let steps = with(&endless_count(), json!({"options": {"trace": "TRACE_STEPS"}}));
    let unread = web.call(SOLVE, steps);
    expect_metric(&web, "active_solves", 0.0).await;
    assert_eq!(unread.last().unwrap()["summary"]["stopReason"], "STOP_REASON_IDLE");
    assert_eq!(web.call_with(UPLOAD, &[("Content-Length", "999")], chunk_line("a")).status, 504);
}

#[tokio::test]
async fn at_shutdown_a_stream_ends_with_its_summary_or_with_an_error_line() {
    let web = WebDaemon::start(&[]).await;
    let created = web.call("JobService/CreateJob", with(&endless_count(), json!({"id": "long"})));
    assert_eq!(created.status, 200);
    let watch = web.call("JobService/WatchJob", json!({"id": "long"}));
    let solve = web.call(SOLVE, endless_count());
    kill_process(web.process.pid(), Signal::TERM).unwrap();
    assert_eq!(solve.last().unwrap()["summary"]["stopReason"], "STOP_REASON_SHUTDOWN");
    assert_eq!((watch.status, &watch.last().unwrap()["error"]["code"]), (200, &json!(14)));
}

#[tokio::test]
async fn a_job_returns_its_request_only_when_asked() {
    let web = WebDaemon::start(&[]).await;
    web.process.create_job("small", &queens(6), json!({"goal": "GOAL_ALL"})).await.unwrap();
    let get = |with_request| {
        let request = json!({"id": "small", "withRequest": with_request});
        let mut reply = web.call("JobService/GetJob", request).next().unwrap();
        [reply["problem"].take(), reply["options"].take()]
    };
    assert_eq!(get(true), [json!({"nQueens": {"n": 6}}), json!({"goal": "GOAL_ALL"})]);
    assert_eq!(get(false), [Value::Null, Value::Null]);
}
