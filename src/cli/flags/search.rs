//! The flags that every problem takes, and their conversion to `Options`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::cluster::SpreadFlags;
use crate::schema::{self, Goal, Options, Shard, Strategy, Trace};

#[derive(Debug, Args)]
#[command(next_help_heading = "Search")]
pub struct SearchFlags {
    /// Find one solution
    #[arg(long, group = "search_goal")]
    first: bool,

    /// Find every solution
    #[arg(long, group = "search_goal")]
    all: bool,

    /// Count the solutions
    #[arg(long, group = "search_goal")]
    count: bool,

    /// Find successively better solutions, if the problem scores them
    #[arg(long, group = "search_goal")]
    best: bool,

    /// Stop after this many solutions; 2 with --all checks that there is only one
    #[arg(long, value_name = "COUNT")]
    max_solutions: Option<i64>,

    /// Stop after this long, such as 200ms or 5m
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration)]
    pub time_limit: Option<Duration>,

    /// Stop after this many search nodes
    #[arg(long, value_name = "COUNT")]
    node_limit: Option<i64>,

    /// The search strategy
    #[arg(long, value_enum, ignore_case = true, default_value_t = StrategyChoice::Auto)]
    strategy: StrategyChoice,

    /// Use at most this many worker threads [default: all]
    #[arg(long, value_name = "COUNT")]
    threads: Option<i32>,

    /// The random seed; if the search is randomised, another seed usually gives another solution
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,

    /// Resume where an earlier run of the same command stopped
    #[arg(long, value_name = "TOKEN", allow_hyphen_values = true)]
    pub resume_token: Option<String>,

    /// Search only one shard of the tree, counted from 0, such as 0/4
    #[arg(long, value_name = "INDEX/COUNT", value_parser = parse_shard)]
    shard: Option<Shard>,

    /// Run the search in the background on the server or the cluster, with this ID
    #[arg(long, value_name = "ID", conflicts_with = "output")]
    pub job: Option<String>,

    /// Animate the search in the terminal
    #[arg(long, help_heading = "Output")]
    pub watch: bool,

    /// Steps per second for --watch, or "full" for snapshots of a search at full speed
    #[arg(long, value_parser = parse_speed, default_value = "20", requires = "watch", help_heading = "Output")]
    pub speed: Speed,

    /// Write the result to this file, atomically
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,

    /// Include a picture of every solution, even in JSON
    #[arg(long, help_heading = "Output")]
    pictures: bool,

    /// Which events --json prints during the search
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "watch", help_heading = "Output")]
    trace: Option<TraceChoice>,

    /// The time between progress reports [default: 250ms]
    #[arg(long, value_name = "TIME", value_parser = humantime::parse_duration, help_heading = "Output")]
    progress_interval: Option<Duration>,

    #[command(flatten)]
    pub spread: SpreadFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    StepsPerSecond(NonZeroU32),
    Full,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum StrategyChoice {
    /// The fastest available search
    Auto,
    /// Plain backtracking, which is the easiest to follow
    Textbook,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum TraceChoice {
    Progress,
    Steps,
    None,
}

impl SearchFlags {
    pub fn options(&self) -> Options {
        let goals = [
            (self.first, Goal::First),
            (self.all, Goal::All),
            (self.count, Goal::Count),
            (self.best, Goal::Best),
        ];
        let goal = goals.into_iter().find_map(|(is_given, goal)| is_given.then_some(goal));
        let strategy = match self.strategy {
            StrategyChoice::Auto => Strategy::Auto,
            StrategyChoice::Textbook => Strategy::Textbook,
        };
        let trace = match self.trace {
            None | Some(TraceChoice::Progress) => Trace::Progress,
            Some(TraceChoice::Steps) => Trace::Steps,
            Some(TraceChoice::None) => Trace::None,
        };
        Options {
            goal: goal.unwrap_or_default().into(),
            max_solutions: self.max_solutions.unwrap_or_default(),
            time_limit: self.time_limit.and_then(schema::duration),
            node_limit: self.node_limit.unwrap_or_default(),
            strategy: strategy.into(),
            trace: trace.into(),
            progress_interval: self.progress_interval.and_then(schema::duration),
            threads: self.threads.unwrap_or_default(),
            seed: self.seed.unwrap_or_default(),
            pictures: self.pictures,
            resume_token: self.resume_token.clone().unwrap_or_default(),
            shard: self.shard,
        }
    }
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let read = |(index, count): (&str, &str)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    };
    text.split_once('/').and_then(read).ok_or("it must be INDEX/COUNT, such as 0/4")
}

fn parse_speed(text: &str) -> Result<Speed, &'static str> {
    match text {
        "full" => Ok(Speed::Full),
        _ => text.parse().map(Speed::StepsPerSecond).or(Err("it must be 1 or more, or \"full\"")),
    }
}
