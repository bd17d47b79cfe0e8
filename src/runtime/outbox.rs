//! The bounded queue of events between a search and its reader.

use std::collections::VecDeque;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use tonic::Status;

use super::Event;
use crate::schema::Progress;

/// The search pauses while this many bytes are unread.
const CAPACITY_BYTES: u64 = 256 << 10;

pub struct Outbox<E = Event> {
    events: VecDeque<(Result<E, Status>, u64)>,
    bytes: u64,
    /// The time since which an event has been available and the reader has not read.
    unread_since: Option<Instant>,
    closed: bool,
    reader: Option<Waker>,
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self { events: VecDeque::new(), bytes: 0, unread_since: None, closed: false, reader: None }
    }
}

impl<E> Outbox<E> {
    pub fn has_room(&self) -> bool {
        self.bytes < CAPACITY_BYTES
    }

    pub fn unread_since(&self) -> Option<Instant> {
        self.unread_since
    }

    /// Accepts the event even if there is no room. The bound is enforced by pausing the search.
    pub fn push(&mut self, event: E, bytes: u64) {
        self.append(Ok(event), bytes);
    }

    /// Ends the stream after `last`.
    pub fn close(&mut self, last: Result<E, Status>) {
        self.append(last, 0);
        self.closed = true;
    }

    fn append(&mut self, event: Result<E, Status>, bytes: u64) {
        self.events.push_back((event, bytes));
        self.bytes += bytes;
        self.unread_since.get_or_insert_with(Instant::now);
        if let Some(reader) = self.reader.take() {
            reader.wake();
        }
    }

    pub fn poll(&mut self, context: &Context<'_>) -> Poll<Option<Result<E, Status>>> {
        match self.events.pop_front() {
            Some((event, bytes)) => {
                self.bytes -= bytes;
                self.unread_since = (!self.events.is_empty()).then(Instant::now);
                Poll::Ready(Some(event))
            }
            None if self.closed => Poll::Ready(None),
            None => {
                self.reader = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }
}

impl Outbox {
    /// Queues at most one progress event. A newer one replaces it only while it is last in the
    /// queue, so that replacement cannot postpone it for ever.
    pub fn offer_progress(&mut self, progress: impl FnOnce() -> Progress) {
        if let Some((Ok(Event::Progress(unread)), _)) = self.events.back_mut() {
            *unread = progress();
        } else if !self.events.iter().any(|(event, _)| matches!(event, Ok(Event::Progress(_)))) {
            self.push(Event::Progress(progress()), 0);
        }
    }
}

/// Returns once the reader has left an event unread for `timeout`.
pub async fn wait_until_idle(timeout: Duration, unread_since: impl Fn() -> Option<Instant>) {
    loop {
        let waited = unread_since().map_or(Duration::ZERO, |since| since.elapsed());
        if waited >= timeout {
            return;
        }
        tokio::time::sleep(timeout - waited).await;
    }
}
