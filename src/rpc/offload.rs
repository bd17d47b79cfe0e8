//! Keeps the computation inside a future off the threads that serve the network.

use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use tokio::sync::Notify;
use tonic::Status;

use crate::error::blocking;

/// Awaits `future`, but makes each poll of it on a blocking thread. This is for work that cannot be
/// handed over as a closure, such as tonic's decoding. No thread is held between polls.
///
/// If the call is cancelled during a poll, `future` is dropped when that poll returns.
pub async fn offload<T: Send + 'static>(
    future: impl Future<Output = Result<T, Status>> + Send + 'static,
) -> Result<T, Status> {
    let wakeup = Arc::new(Wakeup(Notify::new()));
    let mut future = Box::pin(future);
    loop {
        let waker = Waker::from(wakeup.clone());
        let poll_once =
            move || Ok((future.as_mut().poll(&mut Context::from_waker(&waker)), future));
        match blocking(poll_once).await? {
            (Poll::Ready(result), _) => return result,
            (Poll::Pending, unfinished) => future = unfinished,
        }
        wakeup.0.notified().await;
    }
}

/// `Notify` stores a wake-up that arrives during a poll, so none is lost.
struct Wakeup(Notify);

impl Wake for Wakeup {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}
