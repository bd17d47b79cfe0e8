//! Closes a connection whose client does not start HTTP/2 in time. hyper would wait for the
//! connection preface for ever, and starts its keepalive pings only afterwards.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use arrayvec::ArrayVec;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Instant, Sleep, sleep_until};
use tonic::transport::server::Connected;

/// A client's preface is a fixed string and then a SETTINGS frame. A frame's header starts with
/// the three-byte length of its payload.
const MAGIC_BYTES: usize = 24;
const FRAME_HEADER_BYTES: usize = 9;
const HEAD_BYTES: usize = MAGIC_BYTES + FRAME_HEADER_BYTES;

/// A stream whose reads fail if the preface is still incomplete at a deadline.
pub struct PrefaceTimeout<S> {
    stream: S,
    /// `None` once the whole preface has been read.
    pending: Option<PendingPreface>,
}

struct PendingPreface {
    timer: Pin<Box<Sleep>>,
    head: ArrayVec<u8, HEAD_BYTES>,
    bytes_read: usize,
}

impl PendingPreface {
    /// Only counts the bytes. hyper validates them.
    fn record(&mut self, bytes: &[u8]) {
        self.head.extend(bytes.iter().copied().take(self.head.remaining_capacity()));
        self.bytes_read += bytes.len();
    }

    fn is_complete(&self) -> bool {
        let Some(&[high, middle, low, ..]) = self.head.get(MAGIC_BYTES..) else { return false };
        self.bytes_read >= HEAD_BYTES + u32::from_be_bytes([0, high, middle, low]) as usize
    }
}

impl<S> PrefaceTimeout<S> {
    pub fn new(stream: S, deadline: Instant) -> Self {
        let timer = Box::pin(sleep_until(deadline));
        Self {
            stream,
            pending: Some(PendingPreface { timer, head: ArrayVec::new(), bytes_read: 0 }),
        }
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for PrefaceTimeout<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let Self { stream, pending } = self.get_mut();
        let start = buffer.filled().len();
        let read = Pin::new(stream).poll_read(context, buffer);
        let Some(preface) = pending else { return read };
        if read.is_pending() {
            ready!(preface.timer.as_mut().poll(context));
            let cause = "the client did not start HTTP/2 in time";
            return Poll::Ready(Err(io::Error::new(io::ErrorKind::TimedOut, cause)));
        }
        preface.record(&buffer.filled()[start..]);
        if preface.is_complete() {
            *pending = None;
        }
        read
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for PrefaceTimeout<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write(context, bytes)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.stream).poll_write_vectored(context, slices)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}

/// No handler uses the client's address or certificate.
impl<S> Connected for PrefaceTimeout<S> {
    type ConnectInfo = ();

    fn connect_info(&self) {}
}
