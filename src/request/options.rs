//! Validates `Options` and fills in their defaults.

use std::time::Duration;

use super::fields;
use crate::input::InputError;
use crate::runtime::{Capabilities, Limits, Reporting};
use crate::schema::{self, Goal, Options, Problem, Strategy, Trace};
use crate::search::Shard;

const DEFAULT_PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const MIN_PROGRESS_INTERVAL: Duration = Duration::from_millis(10);
pub const MAX_SHARDS: usize = 1_000_000;
const MAX_BATCH_PROBLEMS: usize = 10_000;

/// Validated options. The goal and the strategy are never `Unspecified`.
#[derive(Clone, Copy)]
pub struct Settings {
    pub goal: Goal,
    pub strategy: Strategy,
    pub resumes: bool,
    pub seed: u64,
    pub shard: Option<Shard>,
    pub threads: usize,
    pub limits: Limits,
    pub reporting: Reporting,
}

impl Settings {
    pub(super) fn read(options: &Options, capabilities: &Capabilities) -> Result<Self, InputError> {
        let goal = read_goal(options.goal, capabilities)?;
        let settings = Self::read_for_any_problem(options)?;
        let enumerates = Capabilities::enumerates(goal);
        let check = |field, is_supported: bool, verb| {
            let cause = match (is_supported, enumerates) {
                (true, true) => return Ok(()),
                (true, false) => {
                    format!("needs GOAL_ALL or GOAL_COUNT, but the goal is {}", goal.as_str_name())
                }
                (false, _) => format!("{} cannot be {verb}", capabilities.name),
            };
            Err(InputError::new(field, cause))
        };
        if !options.resume_token.is_empty() {
            check("resume_token", capabilities.resumes, "resumed")?;
        }
        if options.shard.is_some() {
            check("shard", capabilities.shards, "sharded")?;
        }
        let threads = if capabilities.uses_threads && enumerates { settings.threads } else { 1 };
        Ok(Self { goal, resumes: capabilities.resumes && enumerates, threads, ..settings })
    }

    /// Whether the request is for the number of all solutions, with no limit but time.
    pub(super) fn is_complete_count(&self) -> bool {
        let Limits { solutions, nodes, .. } = self.limits;
        self.goal == Goal::Count && solutions.is_none() && nodes.is_none() && self.shard.is_none()
    }

    fn read_for_any_problem(options: &Options) -> Result<Self, InputError> {
        let trace: Trace = fields::enumeration("trace", options.trace)?;
        let progress_interval = fields::duration("progress_interval", options.progress_interval)?
            .map_or(DEFAULT_PROGRESS_INTERVAL, |interval| interval.max(MIN_PROGRESS_INTERVAL));
        Ok(Self {
            goal: fields::enumeration("goal", options.goal)?,
            resumes: false,
            strategy: match fields::enumeration("strategy", options.strategy)? {
                Strategy::Unspecified => Strategy::Auto,
                strategy => strategy,
            },
            seed: options.seed as u64,
            shard: options
                .shard
                .map(read_shard)
                .transpose()
                .map_err(|error| error.within("shard"))?,
            threads: fields::limit("threads", options.threads.into())?
                .map_or(usize::MAX, |most| most as usize),
            limits: Limits {
                solutions: fields::limit("max_solutions", options.max_solutions)?,
                nodes: fields::limit("node_limit", options.node_limit)?,
                time: fields::duration("time_limit", options.time_limit)?,
                solution_bytes: None,
            },
            reporting: Reporting {
                steps: trace == Trace::Steps,
                pictures: options.pictures,
                progress_interval: (trace != Trace::None).then_some(progress_interval),
            },
        })
    }
}

/// The time limit, if it is valid. It is needed before the other options are validated.
pub fn time_limit(options: &Options) -> Option<Duration> {
    fields::duration("time_limit", options.time_limit).ok()?
}

/// Validates what applies to a batch as a whole. Returns the most threads that it may use.
pub fn check_batch(problems: &[Problem], options: &Options) -> Result<usize, InputError> {
    let settings =
        Settings::read_for_any_problem(options).map_err(|error| error.within("options"))?;
    let (field, cause) = if problems.len() > MAX_BATCH_PROBLEMS {
        (
            "problems",
            format!("has {}, but a batch takes at most {MAX_BATCH_PROBLEMS}", problems.len()),
        )
    } else if settings.reporting.steps {
        ("options.trace", "is TRACE_STEPS, but a batch sends no steps: use Solve".to_owned())
    } else if !options.resume_token.is_empty() {
        ("options.resume_token", "belongs to a single problem: resume it with Solve".to_owned())
    } else {
        return Ok(settings.threads);
    };
    Err(InputError::new(field, cause))
}

fn read_goal(number: i32, capabilities: &Capabilities) -> Result<Goal, InputError> {
    match fields::enumeration("goal", number)? {
        Goal::Unspecified => Ok(capabilities.goals[0]),
        goal if capabilities.goals.contains(&goal) => Ok(goal),
        goal => {
            let goals: Vec<_> = capabilities.goals.iter().map(Goal::as_str_name).collect();
            let cause = format!(
                "is {}, but {} takes {}",
                goal.as_str_name(),
                capabilities.name,
                goals.join(", ")
            );
            Err(InputError::new("goal", cause))
        }
    }
}

fn read_shard(shard: schema::Shard) -> Result<Shard, InputError> {
    let count = fields::in_range("count", shard.count, 1..=MAX_SHARDS)?;
    let index = fields::in_range("index", shard.index, 0..=count - 1)?;
    Ok(Shard { index: index as u32, count: count as u32 })
}
