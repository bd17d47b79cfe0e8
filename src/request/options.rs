//! Checks `Options` and fills in their defaults.

use std::time::Duration;

use super::{Question, fields};
use crate::input::InputError;
use crate::runtime::{Limits, Reporting};
use crate::schema::{self, Goal, Options, Strategy, Trace};
use crate::search::Shard;

const DEFAULT_PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
const MIN_PROGRESS_INTERVAL: Duration = Duration::from_millis(10);
const MAX_SHARDS: usize = 1_000_000;

/// The goal and the strategy are never `Unspecified`.
#[derive(Clone, Copy)]
pub struct Settings {
    pub goal: Goal,
    pub strategy: Strategy,
    pub is_resumable: bool,
    pub seed: u64,
    pub shard: Option<Shard>,
    pub threads: usize,
    pub limits: Limits,
    pub reporting: Reporting,
}

impl Settings {
    pub(super) fn read(options: &Options, question: &dyn Question) -> Result<Self, InputError> {
        let trace: Trace = fields::enumeration("trace", options.trace)?;
        let progress_interval = fields::duration("progress_interval", options.progress_interval)?
            .map_or(DEFAULT_PROGRESS_INTERVAL, |interval| interval.max(MIN_PROGRESS_INTERVAL));
        let goal = read_goal(options.goal, question)?;
        let settings = Self {
            goal,
            is_resumable: question.is_resumable() && matches!(goal, Goal::All | Goal::Count),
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
        };

        let given = [
            ("resume_token", !options.resume_token.is_empty()),
            ("shard", options.shard.is_some()),
        ];
        match given.into_iter().find(|&(_, is_given)| is_given && !settings.is_resumable) {
            None => Ok(settings),
            Some((field, _)) if question.is_resumable() => {
                let cause =
                    format!("needs GOAL_ALL or GOAL_COUNT, and the goal is {}", goal.as_str_name());
                Err(InputError::new(field, cause))
            }
            Some((field, _)) => Err(InputError::new(
                field,
                format!("{} cannot be resumed or sharded", question.name()),
            )),
        }
    }
}

fn read_goal(number: i32, question: &dyn Question) -> Result<Goal, InputError> {
    match fields::enumeration("goal", number)? {
        Goal::Unspecified => Ok(question.goals()[0]),
        goal if question.goals().contains(&goal) => Ok(goal),
        goal => {
            let goals: Vec<_> = question.goals().iter().map(Goal::as_str_name).collect();
            let cause = format!(
                "is {}, but {} takes {}",
                goal.as_str_name(),
                question.name(),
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
