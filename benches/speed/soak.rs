//! A soak test. It mixes solves, stalled readers, cancellations, jobs, a full memory budget and
//! kills, checks every answer, and samples the daemon's memory.
//!
//! `SOAK_SECONDS` sets how long each of its three daemons runs. The default is 15.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rustix::process::Signal;
use serde_json::{Value, json};
use tonic::Code;

use crate::harness::schema::Solution;
use crate::harness::*;
use crate::measure::report;

const FLAGS: [&str; 2] = ["--max-memory", "256MiB"];

struct Soak {
    /// Each problem with its expected solutions, which come from an idle daemon.
    cases: Vec<(Value, Vec<Solution>)>,
    /// The jobs that have not been checked yet, each with its index in `cases`.
    jobs: VecDeque<(String, usize)>,
    stalled: VecDeque<tonic::Streaming<schema::SolveResponse>>,
    random: Rng,
    calls: usize,
}

impl Soak {
    async fn random_call(&mut self, client: &Client) {
        let case = self.random.usize(..self.cases.len());
        let ((problem, solutions), all) = (&self.cases[case], json!({"goal": "GOAL_ALL"}));
        self.calls += 1;
        match self.random.u8(..21) {
            0 => {
                let options = json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS"});
                self.stalled.push_front(
                    Client::connect(&client.address)
                        .await
                        .open(&queens(40), options)
                        .await
                        .unwrap(),
                );
                self.stalled.truncate(5);
            }
            1..=2 => drop(client.open(&queens(25), json!({"goal": "GOAL_COUNT"})).await.unwrap()),
            3..=4 => {
                self.jobs.push_back((client.create_job("", problem, all).await.unwrap().id, case));
                self.check_jobs(client, 10).await;
            }
            5..=6 => assert!(
                client
                    .batch(&vec![problem.clone(); 3], all)
                    .await
                    .unwrap()
                    .iter()
                    .all(|answer| answer.solutions == *solutions)
            ),
            7..=12 => assert_eq!(client.count(problem, json!({})).await, solutions.len() as i64),
            13 => self.exhaust_memory(client).await,
            _ => assert!(client.solve(problem, all).await.solutions == *solutions),
        }
    }

    /// Opens searches with large tables until one is refused, and creates a job that has to wait.
    async fn exhaust_memory(&mut self, client: &Client) {
        let (checkers, mut searches) = (json!({"checkers": {"plies": 40}}), Vec::new());
        let refusal = loop {
            match client.open(&checkers, json!({})).await {
                Ok(search) => searches.push(search),
                Err(status) => break status,
            }
        };
        assert_eq!(refusal.code(), Code::ResourceExhausted);
        let job = client.create_job("", &checkers, json!({"node_limit": 1})).await.unwrap();
        drop(searches);
        client.watch(&job.id, 0).await.unwrap();
        client.delete_job(&job.id).await.unwrap();
    }

    async fn check_jobs(&mut self, client: &Client, keep: usize) {
        for (id, case) in self.jobs.drain(..self.jobs.len().saturating_sub(keep)) {
            assert!(client.watch(&id, 0).await.unwrap().solutions == self.cases[case].1);
            client.delete_job(&id).await.unwrap();
        }
    }
}

pub async fn run() {
    let lifetime = Duration::from_secs(
        std::env::var("SOAK_SECONDS").map_or(15, |seconds| seconds.parse().unwrap()),
    );
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let mut daemon = Process::start(folder.path(), &FLAGS).await;
    let mut soak = Soak {
        cases: Vec::new(),
        jobs: VecDeque::new(),
        stalled: VecDeque::new(),
        random: Rng::with_seed(1),
        calls: 0,
    };
    for problem in samples().chain([queens(11)]) {
        let solutions = daemon.solve(&problem, json!({"goal": "GOAL_ALL"})).await.solutions;
        soak.cases.push((problem, solutions));
    }

    for number in 1..=3 {
        let (began, mut memory) = (Instant::now(), Vec::new());
        for fifth in 1..=5 {
            while began.elapsed() < lifetime * fifth / 5 {
                soak.random_call(&daemon).await;
            }
            memory.push(format!("{:.0}", daemon.mebibytes("VmRSS:")));
        }
        let unit = format!("calls; MiB after each fifth: {}", memory.join(", "));
        report(
            &format!("daemon {number}, then killed"),
            std::mem::take(&mut soak.calls) as f64,
            &unit,
        );
        daemon.stop(Signal::KILL).await;
        daemon = Process::start(folder.path(), &FLAGS).await;
    }
    soak.check_jobs(&daemon, 0).await;
}
