//! Gives a failed attempt the message of the panic that caused it.
//!
//! The runtime reports a panic as `INTERNAL` without its message, since the daemon's clients should
//! not see that. But the operator of a cluster would have to find it in the log of one machine
//! among many. So a panic hook keeps the latest message.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::time::Instant;

use futures_util::FutureExt;
use parking_lot::Mutex;
use tonic::{Code, Status};

use crate::error;

/// A panic's message may quote a whole problem, and Temporal stores it with the failure.
const MAX_MESSAGE_BYTES: usize = 1_000;

static LATEST_PANIC: Mutex<Option<(Instant, String)>> = Mutex::new(None);

/// Runs `attempt`. A panic in it, or in its work on other threads, becomes `INTERNAL` with the
/// panic's message. If two attempts panic at the same moment, both may get the same message.
pub async fn catch<T>(attempt: impl Future<Output = Result<T, Status>>) -> Result<T, Status> {
    install_hook();
    let start = Instant::now();
    let result = AssertUnwindSafe(attempt).catch_unwind().await;
    result.unwrap_or_else(|_| Err(error::internal())).map_err(|status| {
        match &*LATEST_PANIC.lock() {
            Some((time, message)) if status.code() == Code::Internal && *time >= start => {
                Status::internal(message)
            }
            _ => status,
        }
    })
}

fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let location = panic.location().map(|location| format!(" at {location}"));
            let text = panic.payload_as_str().unwrap_or("no message");
            let text = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
            let message = format!("a thread panicked{}: {text}", location.unwrap_or_default());
            *LATEST_PANIC.lock() = Some((Instant::now(), message));
            print(panic);
        }));
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::cluster::prepared::PreparedProblem;
    use crate::cluster::shard::tests::{count_shards, plan_queens};
    use crate::runtime::Plan;
    use crate::schema::solution;
    use crate::search::{self, Assignment};

    #[derive(Clone)]
    struct PanickingSearch;

    impl search::Problem for PanickingSearch {
        type ChoicePoint = ();
        type Solution = solution::Kind;

        fn choice_point(&mut self) -> ((), u32) {
            panic!("in the search")
        }

        fn choose(&mut self, (): &(), _: u32) {}

        fn unchoose(&mut self) {}

        fn assignments(&self, _: usize, _: impl FnMut(Assignment<'_>)) {}

        fn is_solved(&self) -> bool {
            false
        }

        fn solution(&self) -> solution::Kind {
            unreachable!("it is never solved")
        }
    }

    /// The text of the panic that `attempt` fails with, after the panic's location.
    async fn panic_text<T>(attempt: impl Future<Output = Result<T, Status>>) -> String {
        let status = catch(attempt).await.err().unwrap();
        let (location, text) = status.message().split_once(": ").unwrap();
        assert_eq!(status.code(), Code::Internal);
        assert!(location.starts_with(concat!("a thread panicked at ", file!())), "{location}");
        text.to_owned()
    }

    /// The cases share one test, because the latest panic is global.
    #[tokio::test]
    async fn an_attempt_fails_with_the_message_of_its_panic() {
        let plan = |options, _| {
            Ok(Plan { tree: Some(Arc::new(PanickingSearch)), ..plan_queens(&options)? })
        };
        let problem = Arc::new(PreparedProblem::new(plan, None, None).unwrap());
        assert_eq!(panic_text(count_shards(problem, 1)).await, "in the search");

        let opening = error::blocking::<()>(|| panic!("while opening"));
        assert_eq!(panic_text(opening).await, "while opening");

        let long_panic = async { panic!("{}", "\u{20AC}".repeat(1_000)) };
        assert_eq!(panic_text::<()>(long_panic).await, "\u{20AC}".repeat(333));

        let unrelated = catch::<()>(async { Err(Status::internal("no panic")) }).await;
        assert_eq!(unrelated.unwrap_err().message(), "no panic");
    }
}
