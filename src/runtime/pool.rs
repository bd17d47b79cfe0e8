//! The worker threads. They schedule queued work round-robin, in turns of about a millisecond.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot;
use tonic::Status;

use crate::error;

/// How long a turn continues to take up small pieces of work.
pub const TURN: Duration = Duration::from_millis(1);

/// Work that is done in turns.
pub trait Work: Send + Sync {
    /// Takes one turn. Returns whether to be queued again.
    fn take_turn(self: Arc<Self>) -> bool;

    /// Called after a turn has panicked. There are no further turns.
    fn fail(&self);
}

pub struct Pool {
    queues: Mutex<Queues>,
    has_work: Condvar,
    needs_substitute: Condvar,
    threads: usize,
}

#[derive(Default)]
struct Queues {
    /// Work that has not had a turn. Most of it needs only one, and should not wait behind the
    /// long searches.
    fresh: VecDeque<Arc<dyn Work>>,
    ongoing: VecDeque<Arc<dyn Work>>,
    /// The number of turns given to fresh work since the last one given to ongoing work.
    fresh_in_a_row: u32,
    idle_workers: usize,
    /// The number of threads beyond the pool's size. They are kept, and parked when not needed.
    substitutes: usize,
    /// How many threads must park before their next turn, and how many have.
    surplus: usize,
    parked: usize,
    closed: bool,
}

/// After this many turns of fresh work, ongoing work gets one, so new calls cannot starve a search.
const MAX_FRESH_IN_A_ROW: u32 = 8;

/// The pool may have this many substitutes, and one more for each worker.
const SPARE_SUBSTITUTES: usize = 8;

/// While this exists, the pool has one more worker.
pub struct Substitute<'a>(&'a Pool);

impl Drop for Substitute<'_> {
    fn drop(&mut self) {
        self.0.queues.lock().surplus += 1;
        self.0.has_work.notify_one();
    }
}

impl Queues {
    fn pop(&mut self) -> Option<Arc<dyn Work>> {
        let is_due = self.fresh_in_a_row >= MAX_FRESH_IN_A_ROW && !self.ongoing.is_empty();
        if is_due || self.fresh.is_empty() {
            self.fresh_in_a_row = 0;
            return self.ongoing.pop_front();
        }
        self.fresh_in_a_row = self.fresh_in_a_row.saturating_add(1);
        self.fresh.pop_front()
    }
}

impl Pool {
    pub fn start(threads: NonZeroUsize) -> std::io::Result<Arc<Self>> {
        let threads = threads.get();
        let pool = Arc::new(Self {
            queues: Mutex::default(),
            has_work: Condvar::new(),
            needs_substitute: Condvar::new(),
            threads,
        });
        for number in 0..threads {
            pool.spawn_worker(number).inspect_err(|_| pool.close())?;
        }
        Ok(pool)
    }

    fn spawn_worker(self: &Arc<Self>, number: usize) -> std::io::Result<()> {
        let (pool, name) = (self.clone(), format!("worker-{number}"));
        std::thread::Builder::new().name(name).spawn(move || pool.serve()).map(drop)
    }

    /// Called by a worker before a long step that cannot pause, such as building a large problem.
    /// Another thread takes turns in its place, and the operating system shares the processors.
    /// Returns `None` if there are too many substitutes already.
    pub fn add_substitute(self: &Arc<Self>) -> Option<Substitute<'_>> {
        let mut queues = self.queues.lock();
        if queues.surplus > 0 {
            queues.surplus -= 1;
        } else if queues.parked > 0 {
            queues.parked -= 1;
            self.needs_substitute.notify_one();
        } else if queues.substitutes < self.threads + SPARE_SUBSTITUTES {
            self.spawn_worker(self.threads + queues.substitutes).ok()?;
            queues.substitutes += 1;
        } else {
            return None;
        }
        Some(Substitute(self))
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn submit(&self, work: Arc<dyn Work>) {
        self.queues.lock().fresh.push_back(work);
        self.has_work.notify_one();
    }

    /// Queues work that has had turns before.
    pub fn resubmit(&self, work: Arc<dyn Work>) {
        self.queues.lock().ongoing.push_back(work);
        self.has_work.notify_one();
    }

    pub fn has_idle_worker(&self) -> bool {
        let queues = self.queues.lock();
        queues.idle_workers > queues.fresh.len() + queues.ongoing.len()
    }

    /// Calls `turn` on the workers until it is ready, or the future is dropped.
    pub async fn poll<T: Send + 'static>(
        &self,
        turn: impl FnMut() -> Poll<T> + Send + 'static,
    ) -> Result<T, Status> {
        let (sender, receiver) = oneshot::channel();
        self.submit(Arc::new(Polling(Mutex::new(Some((turn, sender))))));
        receiver.await.map_err(|_| error::internal())
    }

    /// Lets the workers end after their current turn.
    pub fn close(&self) {
        let mut queues = self.queues.lock();
        queues.closed = true;
        let abandoned = (std::mem::take(&mut queues.fresh), std::mem::take(&mut queues.ongoing));
        drop(queues);
        drop(abandoned);
        self.has_work.notify_all();
        self.needs_substitute.notify_all();
    }

    fn serve(&self) {
        let mut unfinished = None;
        while let Some(work) = self.next_work(unfinished.take()) {
            match catch_unwind(AssertUnwindSafe(|| work.clone().take_turn())) {
                Ok(again) => unfinished = again.then_some(work),
                Err(_) => work.fail(),
            }
        }
    }

    /// Requeues and dequeues under one lock, so that a single search wakes no other thread.
    fn next_work(&self, unfinished: Option<Arc<dyn Work>>) -> Option<Arc<dyn Work>> {
        let mut queues = self.queues.lock();
        if queues.closed {
            return None;
        }
        queues.ongoing.extend(unfinished);
        while !queues.closed {
            if queues.surplus > 0 {
                (queues.surplus, queues.parked) = (queues.surplus - 1, queues.parked + 1);
                // This thread may have been woken for new work, or have just requeued some.
                self.has_work.notify_one();
                // `parking_lot` has no spurious wake-ups.
                self.needs_substitute.wait(&mut queues);
                continue;
            }
            if let Some(work) = queues.pop() {
                return Some(work);
            }
            queues.idle_workers += 1;
            self.has_work.wait(&mut queues);
            queues.idle_workers -= 1;
        }
        None
    }
}

/// A function to call in turns, and the channel for its result.
struct Polling<F, T>(Mutex<Option<(F, oneshot::Sender<T>)>>);

impl<F: FnMut() -> Poll<T> + Send, T: Send> Work for Polling<F, T> {
    fn take_turn(self: Arc<Self>) -> bool {
        let waiting = self.0.lock().take().filter(|(_, sender)| !sender.is_closed());
        let Some((mut turn, sender)) = waiting else { return false };
        match turn() {
            Poll::Ready(result) => drop(sender.send(result)),
            Poll::Pending => *self.0.lock() = Some((turn, sender)),
        }
        self.0.lock().is_some()
    }

    /// Nothing to do: the panic dropped the sender, which notifies the receiver.
    fn fail(&self) {}
}
