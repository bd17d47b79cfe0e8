//! A call's start and deadline. tonic enforces a deadline only until the response's headers are sent.

use std::time::{Duration, Instant};

use axum::http::HeaderMap;
use tonic::Request;
use tonic::metadata::MetadataMap;

/// Building and sending the summary takes time. It gets a tenth of the timeout, within these bounds.
const MIN_MARGIN: Duration = Duration::from_millis(50);
const MAX_MARGIN: Duration = Duration::from_millis(500);

/// When the call's headers arrived. The middleware adds this to the request's extensions.
#[derive(Clone, Copy)]
pub struct CallStart(pub Instant);

/// The instant from which the call's deadline and `time_limit` count.
pub fn call_start<T>(request: &Request<T>) -> Instant {
    request.extensions().get::<CallStart>().map_or_else(Instant::now, |start| start.0)
}

/// How long after the call's start the search must stop, if the caller is to get its summary in time.
pub fn time_limit(metadata: &MetadataMap) -> Option<Duration> {
    time_limit_in(metadata.as_ref())
}

/// The same, for a call that tonic has not yet read.
pub fn time_limit_in(headers: &HeaderMap) -> Option<Duration> {
    let timeout = call_timeout(headers)?;
    // gRPC's C core rounds the header up to three digits, so 120.001 s arrives as 121 s.
    let margin = timeout / 100 + (timeout / 10).clamp(MIN_MARGIN, MAX_MARGIN);
    Some(timeout - margin.min(timeout / 2))
}

/// The time that the caller allows, without a margin.
pub fn call_timeout(headers: &HeaderMap) -> Option<Duration> {
    parse(headers.get("grpc-timeout")?.to_str().ok()?)
}

/// The header is at most eight digits and a unit.
fn parse(header: &str) -> Option<Duration> {
    let (digits, unit) = header.split_at_checked(header.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(digits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_in_milliseconds(header: &str) -> Option<u128> {
        let mut metadata = MetadataMap::new();
        metadata.insert("grpc-timeout", header.parse().unwrap());
        time_limit(&metadata).map(|limit| limit.as_millis())
    }

    #[test]
    fn the_time_limit_ends_shortly_before_the_deadline() {
        assert_eq!(limit_in_milliseconds("1S"), Some(890));
        assert_eq!(limit_in_milliseconds("121S"), Some(119_290));
        assert_eq!(limit_in_milliseconds("20000u"), Some(10));
        assert_eq!(limit_in_milliseconds("0n"), Some(0));
        for malformed in ["", "S", "12", "-1S"] {
            assert_eq!(limit_in_milliseconds(malformed), None);
        }
    }
}
