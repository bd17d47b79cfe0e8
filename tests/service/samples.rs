//! The built-in samples, through the API and as the command lines that they give.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::cli::{run, run_command};
use crate::harness::schema::puzzle_service_client::PuzzleServiceClient;
use crate::harness::schema::{ListSamplesRequest, Outcome, SolveRequest};
use crate::harness::*;

/// The puzzles among them, which must have exactly one solution.
const UNIQUE: [&str; 9] = [
    "sudoku",
    "killer",
    "region-queens",
    "send-more-money",
    "zebra",
    "kenken",
    "kakuro",
    "nonogram",
    "word-search",
];

#[tokio::test]
async fn every_sample_is_solved_by_the_api_and_by_its_command_line() {
    let server = Server::start(&[]).await;
    let listed =
        PuzzleServiceClient::new(server.channel.clone()).list_samples(ListSamplesRequest {}).await;
    let samples = listed.unwrap().into_inner().samples;
    let programs = Path::new(env!("CARGO_BIN_EXE_backtrack")).parent().unwrap();
    let mut kinds = std::collections::HashSet::new();
    for sample in samples.iter().filter(|sample| sample.problem.is_some()) {
        let is_unique = UNIQUE.contains(&&*sample.name);
        let options = message(if is_unique { json!({"goal": "GOAL_ALL"}) } else { json!({}) });
        let request = SolveRequest { problem: sample.problem.clone(), options: Some(options) };
        let stream =
            Stream::read(server.solver().solve(request).await.unwrap().into_inner()).await.unwrap();
        assert_eq!(stream.summary.outcome(), Outcome::Solved, "{}", sample.name);
        assert!(
            !is_unique || stream.solutions.len() == 1,
            "{} has {}",
            sample.name,
            stream.solutions.len()
        );
        kinds.extend(stream.kinds().first().map(std::mem::discriminant));

        let path = std::env::join_paths([programs, "/usr/bin".as_ref(), "/bin".as_ref()]).unwrap();
        let ran = run_command(
            Command::new("bash").args(["-c", &sample.command_line]).env_clear().env("PATH", path),
        );
        assert!(ran.code == 0 && !ran.stdout.is_empty(), "{}: {}", sample.command_line, ran.stderr);
    }
    assert_eq!(
        kinds.len(),
        SCHEMA.get_message_by_name("backtrack.v1.Problem").unwrap().fields().count()
    );
    assert_eq!(run("sample", "").stdout.lines().count(), samples.len());
    run("sample nope", "").assert_fails("there is no sample \"nope\"");
}
