//! Coroutines, which let a long computation of nested loops pause like a search.
//!
//! The computation is an `async` block, so the compiler stores its state between slices. It awaits
//! nothing but its [`Meter`], and needs no runtime. It cannot see where it was paused, so its
//! result does not depend on the length of the slices.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};

pub type BoxedFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// The ticks that are left in the current slice. Only one thread uses it at a time.
#[derive(Clone, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    /// Records work, and pauses if it has used up the slice.
    pub async fn spend(&self, ticks: u64) {
        self.0.store(self.0.load(Relaxed).saturating_sub(ticks), Relaxed);
        let has_ticks = || self.0.load(Relaxed) > 0;
        std::future::poll_fn(|_| if has_ticks() { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

pub struct Coroutine<T> {
    future: BoxedFuture<'static, T>,
    meter: Meter,
}

impl<T> Coroutine<T> {
    pub fn new<F: Future<Output = T> + Send + 'static>(start: impl FnOnce(Meter) -> F) -> Self {
        let meter = Meter::default();
        Self { future: Box::pin(start(meter.clone())), meter }
    }

    /// Runs for about `ticks`. It must not be called again once it has returned the result.
    pub fn resume(&mut self, ticks: u64) -> Option<T> {
        self.meter.0.store(ticks, Relaxed);
        match self.future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}

/// Runs a computation to its end, and resumes it after every pause.
#[cfg(test)]
pub fn finish<T>(computation: impl AsyncFnOnce(&Meter) -> T) -> T {
    let meter = Meter::default();
    let mut future = std::pin::pin!(computation(&meter));
    loop {
        meter.0.store(10_000, Relaxed);
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coroutine_pauses_whenever_its_slice_is_used_up() {
        let mut sum = Coroutine::new(|meter| async move {
            let mut sum = 0;
            for term in 1..=10 {
                sum += term;
                meter.spend(100).await;
            }
            sum
        });
        assert_eq!([300; 4].map(|ticks| sum.resume(ticks)), [None, None, None, Some(55)]);
    }
}
