//! The daemon's Prometheus metrics.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::schema::{Outcome, Summary};

/// Every label value comes from a fixed set, so that no client can create new time series.
type Labels<const COUNT: usize> = [(&'static str, &'static str); COUNT];

pub struct Metrics {
    registry: Registry,
    solves: Family<Labels<2>, Counter>,
    nodes: Family<Labels<1>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    refusals: Family<Vec<(&'static str, String)>, Counter>,
    jobs: Family<Labels<1>, Gauge>,
    pub active_solves: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("backtrack"),
            solves: Family::default(),
            nodes: Family::default(),
            // From 100 microseconds to about half an hour.
            durations: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(1e-4, 4.0, 13))
            }),
            refusals: Family::default(),
            jobs: Family::default(),
            active_solves: Gauge::default(),
        };
        let Self { registry, solves, nodes, durations, refusals, jobs, active_solves } =
            &mut metrics;
        registry.register("solves", "Searches that have ended", solves.clone());
        registry.register("nodes", "Choices made by searches that have ended", nodes.clone());
        registry.register(
            "solve_duration_seconds",
            "Wall time of solves and job runs",
            durations.clone(),
        );
        registry.register(
            "refusals",
            "Calls that failed before their first reply",
            refusals.clone(),
        );
        registry.register("jobs", "Jobs that are not done", jobs.clone());
        registry.register(
            "active_solves",
            "Solve and BatchSolve calls in progress",
            active_solves.clone(),
        );
        metrics
    }

    pub fn note_solve(&self, problem: &'static str, summary: &Summary) {
        self.note_solves(problem, summary.outcome(), 1, summary.nodes as u64);
        let elapsed =
            std::time::Duration::try_from(summary.elapsed.unwrap_or_default()).unwrap_or_default();
        self.durations.get_or_create(&[("problem", problem)]).observe(elapsed.as_secs_f64());
    }

    pub fn note_solves(&self, problem: &'static str, outcome: Outcome, solves: u64, nodes: u64) {
        let outcome = match outcome {
            Outcome::Solved => "solved",
            Outcome::Unsolvable => "unsolvable",
            Outcome::Unknown | Outcome::Unspecified => "unknown",
        };
        self.solves.get_or_create(&[("problem", problem), ("outcome", outcome)]).inc_by(solves);
        self.nodes.get_or_create(&[("problem", problem)]).inc_by(nodes);
    }

    pub fn record_refusal(&self, code: tonic::Code) {
        self.refusals.get_or_create(&vec![("code", format!("{code:?}"))]).inc();
    }

    pub fn set_jobs(&self, state: &'static str, count: usize) {
        self.jobs.get_or_create(&[("state", state)]).set(count as i64);
    }

    /// In the OpenMetrics text format.
    pub fn to_text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a String cannot fail");
        text
    }
}
