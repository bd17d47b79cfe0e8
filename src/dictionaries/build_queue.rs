//! Runs the parsing and indexing of word lists on blocking threads, one at a time per size class.
//!
//! A list waits only for lists of about its own size, so a large index does not delay a small one.
//! Two calls for the same list are in the same class, so the second finds the first one's result.

use std::sync::Arc;

use tokio::sync::Mutex;
use tonic::Status;

use crate::error;

/// The largest file of the first class. Each further class takes files four times as large.
const FIRST_CLASS_BYTES: usize = 16 << 10;
const CLASSES: usize = 7;

#[derive(Default)]
pub struct BuildQueue {
    classes: [Arc<Mutex<()>>; CLASSES],
}

impl BuildQueue {
    /// Once `work` has started, it runs to completion even if the caller is cancelled.
    pub async fn run<T: Send + 'static>(
        &self,
        file_bytes: usize,
        work: impl FnOnce() -> Result<T, Status> + Send + 'static,
    ) -> Result<T, Status> {
        let class = (0..CLASSES - 1).find(|class| file_bytes <= FIRST_CLASS_BYTES << (2 * class));
        let guard = self.classes[class.unwrap_or(CLASSES - 1)].clone().lock_owned().await;
        error::blocking(move || {
            let _guard = guard;
            work()
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_small_list_does_not_wait_for_a_large_one() {
        let (queue, (sender, receiver)) = (BuildQueue::default(), std::sync::mpsc::channel());
        // The large one starts first, and can finish only after the small one has run.
        let large = queue.run(64 << 20, move || Ok(receiver.recv()));
        let small = queue.run(2 << 20, move || Ok(sender.send("small")));
        let (large, _) = tokio::join!(biased; large, small);
        assert_eq!(large.unwrap(), Ok("small"));
    }
}
