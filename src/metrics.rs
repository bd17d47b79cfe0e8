//! The daemon's Prometheus metrics.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::memory::{MemoryBudget, MemoryUse};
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
    memory: MemoryBudget,
    reserved_memory: Family<Labels<1>, Gauge>,
}

impl Metrics {
    pub fn new(memory: MemoryBudget) -> Self {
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
            memory,
            reserved_memory: Family::default(),
        };
        let Self {
            registry,
            solves,
            nodes,
            durations,
            refusals,
            jobs,
            active_solves,
            memory,
            reserved_memory,
        } = &mut metrics;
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
            "Calls in progress that count toward --max-solves",
            active_solves.clone(),
        );
        let limit = ConstGauge::new(i64::try_from(memory.limit()).unwrap_or(i64::MAX));
        registry.register("memory_limit_bytes", "The value of --max-memory", limit);
        registry.register(
            "memory_reserved_bytes",
            "The part of --max-memory that is reserved",
            reserved_memory.clone(),
        );
        metrics
    }

    pub fn record_solve(&self, problem: &'static str, summary: &Summary) {
        self.record_solves(problem, summary.outcome(), 1, summary.nodes as u64);
        let elapsed =
            std::time::Duration::try_from(summary.elapsed.unwrap_or_default()).unwrap_or_default();
        self.durations.get_or_create(&[("problem", problem)]).observe(elapsed.as_secs_f64());
    }

    pub fn record_solves(&self, problem: &'static str, outcome: Outcome, solves: u64, nodes: u64) {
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
        for purpose in MemoryUse::ALL {
            let reserved = self.memory.reserved(purpose) as i64;
            self.reserved_memory.get_or_create(&[("use", purpose.name())]).set(reserved);
        }
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("writing to a String cannot fail");
        text
    }
}
