//! Decides whether a failed attempt at a shard is retried, or fails the whole count.
//!
//! Temporal's own limit on attempts cannot be used, because it also counts the attempts of workers
//! that stopped or were misconfigured. Panics are counted in the shard's checkpoint instead.

use std::time::Duration;

use temporalio_sdk::ApplicationFailure;
use tonic::Code;

use super::messages::{DECLINED, ShardCheckpoint};

/// A panic may be specific to one machine, so other workers get a few chances at the shard.
const MAX_PANICS: u32 = 5;

/// Another worker can take over a shard immediately, so retries do not back off.
const RETRY_DELAY: Duration = Duration::from_millis(50);

/// The failure to report for an attempt at shard `index`. The caller must then send `checkpoint`.
pub fn shard_failure(
    index: u32,
    code: Code,
    message: String,
    checkpoint: &mut ShardCheckpoint,
) -> ApplicationFailure {
    if code == Code::Internal {
        checkpoint.panics = checkpoint.panics.saturating_add(1);
    }
    let retryable = |message| ApplicationFailure::builder(message).next_retry_delay(RETRY_DELAY);
    match code {
        Code::Unavailable => retryable(message).build(),
        Code::OutOfRange => ApplicationFailure::non_retryable(message),
        Code::Internal if checkpoint.panics >= MAX_PANICS => ApplicationFailure::non_retryable(
            format!("shard {index} failed {} times: {message}", checkpoint.panics),
        ),
        // The preflight found the request valid, so the error may be specific to this worker. It
        // must not discard what may be days of work by the others.
        _ => retryable(message).type_name(DECLINED.to_owned()).build(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fails an attempt, and passes the checkpoint to the next one as JSON, as Temporal does.
    fn fail(code: Code, heartbeat: &mut String) -> ApplicationFailure {
        let mut checkpoint = serde_json::from_str(heartbeat).unwrap();
        let failure = shard_failure(7, code, "the cause".to_owned(), &mut checkpoint);
        *heartbeat = serde_json::to_string(&checkpoint).unwrap();
        failure
    }

    #[test]
    fn the_fifth_panic_fails_the_count_and_other_failures_never_do() {
        let mut heartbeat = r#"{"resume_token":"t","nodes":5,"fraction_done":0.5}"#.to_owned();
        for _ in 0..4 {
            let panic = fail(Code::Internal, &mut heartbeat);
            assert_eq!((panic.is_non_retryable(), panic.type_name()), (false, Some(DECLINED)));
            for _ in 0..10 {
                for code in [Code::NotFound, Code::FailedPrecondition] {
                    let other = fail(code, &mut heartbeat);
                    assert_eq!(
                        (other.is_non_retryable(), other.type_name()),
                        (false, Some(DECLINED))
                    );
                }
                let shutdown = fail(Code::Unavailable, &mut heartbeat);
                assert_eq!((shutdown.is_non_retryable(), shutdown.type_name()), (false, None));
            }
        }
        let last = fail(Code::Internal, &mut heartbeat);
        assert!(last.is_non_retryable());
        assert_eq!(last.source_error().to_string(), "shard 7 failed 5 times: the cause");
        assert_eq!(heartbeat, r#"{"resume_token":"t","nodes":5,"fraction_done":0.5,"panics":5}"#);
    }
}
