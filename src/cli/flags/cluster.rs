//! The flags for counts on Temporal. A build without the feature has them too, so that it can
//! explain how to enable it.

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Subcommand};

use crate::daemon::MachineFlags;
use crate::request::MAX_SHARDS;

const DEFAULT_TASK_QUEUE: &str = "backtrack";

/// Temporal Cloud counts a heartbeat as an action, and by default allows a namespace 500 a second
/// (<https://docs.temporal.io/cloud/limits>). A count runs at most 2,000 shards at a time, which
/// send 400 heartbeats a second at this interval.
const DEFAULT_HEARTBEAT_INTERVAL: &str = "5s";

/// The longest interval lets a heartbeat be 5 s late before the workflow's timeout of 15 s.
const HEARTBEAT_INTERVALS: RangeInclusive<Duration> =
    Duration::from_secs(1)..=Duration::from_secs(10);

/// A count on a cluster always covers the whole tree, and uses all of the workers' threads.
const UNSUPPORTED_FLAGS: [&str; 9] = [
    "first",
    "all",
    "best",
    "max_solutions",
    "time_limit",
    "node_limit",
    "threads",
    "resume_token",
    "shard",
];

#[derive(Debug, Args)]
#[command(next_help_heading = "Cluster")]
pub struct SpreadFlags {
    /// Distribute a --count over the workers of this Temporal server, HOST:PORT
    #[arg(long, value_name = "ADDRESS", requires = "count", conflicts_with_all = UNSUPPORTED_FLAGS)]
    pub temporal: Option<String>,

    /// How many shards to split the count into
    #[arg(long, value_name = "COUNT", requires = "temporal", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=MAX_SHARDS as i64))]
    pub shards: u32,

    /// The Temporal namespace [default: TEMPORAL_NAMESPACE, or "default"]
    #[arg(long, value_name = "NAME", requires = "temporal", value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,

    /// The task queue that the workers serve
    #[arg(long, value_name = "NAME", requires = "temporal", default_value = DEFAULT_TASK_QUEUE, value_parser = NonEmptyStringValueParser::new())]
    pub task_queue: String,
}

#[derive(Debug, Args)]
pub struct ClusterFlags {
    #[command(subcommand)]
    pub command: ClusterCommand,

    /// The Temporal server, HOST:PORT [default: TEMPORAL_ADDRESS, or localhost:7233]
    #[arg(long, global = true, value_name = "ADDRESS", help_heading = "Cluster")]
    pub temporal: Option<String>,

    /// The Temporal namespace [default: TEMPORAL_NAMESPACE, or "default"]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Cluster", value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,
}

#[derive(Debug, Subcommand)]
pub enum ClusterCommand {
    /// Count shards with this machine's cores, until SIGTERM or Ctrl-C
    Worker(WorkerFlags),

    /// Show the progress of a count, and then its total
    Watch { id: String },

    /// Stop a count without a total
    Cancel { id: String },
}

#[derive(Debug, Args)]
pub struct WorkerFlags {
    /// The task queue to serve
    #[arg(long, value_name = "NAME", default_value = DEFAULT_TASK_QUEUE, value_parser = NonEmptyStringValueParser::new())]
    pub task_queue: String,

    /// How many shards to run at a time; they share the threads
    #[arg(long, value_name = "COUNT", default_value = "2", value_parser = parse_slots)]
    pub slots: NonZeroUsize,

    /// How often each running shard saves its progress to Temporal, from 1s to 10s
    #[arg(long, value_name = "TIME", default_value = DEFAULT_HEARTBEAT_INTERVAL, value_parser = parse_heartbeat_interval)]
    pub heartbeat_interval: Duration,

    #[command(flatten)]
    pub machine: MachineFlags,
}

fn parse_slots(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse()
        .ok()
        .filter(|slots: &NonZeroUsize| slots.get() <= 1024)
        .ok_or("expected a number from 1 to 1024")
}

fn parse_heartbeat_interval(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|interval| HEARTBEAT_INTERVALS.contains(interval))
        .ok_or("expected a time from 1s to 10s")
}
