//! Keeps other sites from calling the daemon through a visitor's browser.
//!
//! The `Origin` check stops cross-site requests. It cannot stop DNS rebinding, where another site
//! points its own name at this machine and so is the page's origin. The `Host` check stops that.

use std::net::IpAddr;

use axum::http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_MAX_AGE, HOST, ORIGIN,
};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue};
use tonic::Status;

use crate::input::quote;

/// The sites that are allowed besides loopback and the page itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AllowedSites {
    /// As [`parse_host`] returns them.
    pub hosts: Vec<String>,
    /// As [`parse_origin`] returns them.
    pub origins: Vec<String>,
}

pub struct SitePolicy {
    allowed: AllowedSites,
    has_tls: bool,
}

impl SitePolicy {
    pub fn new(allowed: AllowedSites, has_tls: bool) -> Self {
        Self { allowed, has_tls }
    }

    /// Returns the request's origin if it is one that gets CORS headers.
    pub fn check(
        &self,
        headers: &HeaderMap,
        local_ip: IpAddr,
    ) -> Result<Option<HeaderValue>, Status> {
        let authority = headers.get(HOST).map(lower_case).unwrap_or_default();
        let host = parse_host(&authority).unwrap_or_default();
        let is_listed = self.allowed.hosts.contains(&host);
        if !is_listed && !is_local(&host, local_ip) {
            return Err(Status::permission_denied(format!(
                "this daemon does not serve the host {}: allow it with --web-host",
                quote(&authority)
            )));
        }

        let Some(header) = headers.get(ORIGIN) else { return Ok(None) };
        let origin = lower_case(header);
        let is_own = match origin.split_once("://").filter(|(_, rest)| *rest == authority) {
            Some(("http", _)) => !self.has_tls,
            // A proxy in front of a listed host may have ended the TLS connection.
            Some(("https", _)) => self.has_tls || is_listed,
            _ => false,
        };
        if self.allowed.origins.contains(&origin) {
            Ok(Some(header.clone()))
        } else if is_own {
            Ok(None)
        } else {
            Err(Status::permission_denied(format!(
                "this daemon does not accept requests from {}: allow them with --web-origin",
                quote(&origin)
            )))
        }
    }
}

fn lower_case(header: &HeaderValue) -> String {
    String::from_utf8_lossy(header.as_bytes()).to_ascii_lowercase()
}

fn is_local(host: &str, local_ip: IpAddr) -> bool {
    match host.trim_matches(['[', ']']).parse().map(|ip: IpAddr| ip.to_canonical()) {
        Ok(ip) => ip.is_loopback() || ip == local_ip.to_canonical(),
        Err(_) => host == "localhost",
    }
}

/// The same headers answer a preflight request and accompany a reply.
pub fn add_cors_headers(headers: &mut HeaderMap, origin: HeaderValue) {
    headers.insert(ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    for (name, value) in [
        (ACCESS_CONTROL_ALLOW_METHODS, "POST"),
        (
            ACCESS_CONTROL_ALLOW_HEADERS,
            "authorization, content-type, grpc-accept-encoding, grpc-encoding, grpc-timeout, \
             x-grpc-web, x-user-agent",
        ),
        (ACCESS_CONTROL_EXPOSE_HEADERS, "grpc-status, grpc-message, grpc-status-details-bin"),
        (ACCESS_CONTROL_MAX_AGE, "600"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}

/// The name or address in `HOST` or `HOST:PORT`, in lower case. The port is dropped, because
/// tunnels and containers change it.
pub fn parse_host(text: &str) -> Result<String, &'static str> {
    let host = parse_authority(text).map(|authority| authority.host().to_owned());
    host.ok_or("expected a host name, such as puzzles.example")
}

/// An origin as a browser writes it: in lower case, and without a path or a default port.
pub fn parse_origin(text: &str) -> Result<String, &'static str> {
    const EXPECTED: &str = "expected a scheme and a host, such as https://app.example";
    let text = text.to_ascii_lowercase();
    let (scheme, rest) = text.split_once("://").ok_or(EXPECTED)?;
    let authority = parse_authority(rest.strip_suffix('/').unwrap_or(rest)).ok_or(EXPECTED)?;
    match (scheme, authority.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) => Ok(format!("{scheme}://{}", authority.host())),
        ("", _) => Err(EXPECTED),
        _ => Ok(format!("{scheme}://{authority}")),
    }
}

/// Refuses user names, wildcards and ports that are not numbers, which `Authority` accepts.
fn parse_authority(text: &str) -> Option<Authority> {
    let authority: Authority = text.to_ascii_lowercase().parse().ok()?;
    let has_valid_port = authority.host().len() == text.len() || authority.port().is_some();
    (has_valid_port && !authority.host().is_empty() && !text.contains(['@', '*']))
        .then_some(authority)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(has_tls: bool, host: &str, origin: Option<&str>) -> Option<bool> {
        let allowed = AllowedSites {
            hosts: vec!["puzzles.example".into()],
            origins: vec!["https://app.example".into()],
        };
        let origin = origin.map(|origin| (ORIGIN, origin.parse().unwrap()));
        let headers = origin.into_iter().chain([(HOST, host.parse().unwrap())]).collect();
        let checked = SitePolicy::new(allowed, has_tls).check(&headers, [192, 0, 2, 7].into());
        checked.ok().map(|cors_origin| cors_origin.is_some())
    }

    #[test]
    fn only_local_and_listed_hosts_are_served() {
        for host in ["LocalHost:80", "127.1.2.3", "[::1]:9", "192.0.2.7:1", "Puzzles.example:8"] {
            assert_eq!(check(false, host, None), Some(false), "{host}");
        }
        let lookalikes = ["localhost.other.example", "127.0.0.1.other.example", "a@localhost"];
        for host in lookalikes.into_iter().chain(["", "192.0.2.8", "localhost:x", "app.example"]) {
            assert_eq!(check(false, host, None), None, "{host}");
        }
    }

    #[test]
    fn only_a_listed_origin_gets_cors_headers() {
        let from = |origin| check(false, "localhost:8", Some(origin));
        assert_eq!(from("https://app.example"), Some(true));
        assert_eq!(from("http://localhost:8"), Some(false));
        for other in ["http://localhost:9", "https://localhost:8", "http://app.example", "null"] {
            assert_eq!(from(other), None, "{other}");
        }
        assert_eq!(check(true, "localhost:8", Some("https://localhost:8")), Some(false));
        assert_eq!(check(true, "localhost:8", Some("http://localhost:8")), None);
        assert_eq!(check(false, "puzzles.example", Some("https://puzzles.example")), Some(false));
    }

    #[test]
    fn an_origin_is_normalised_as_a_browser_writes_it() {
        assert_eq!(parse_origin("HTTPS://App.example:443/").unwrap(), "https://app.example");
        assert_eq!(parse_origin("http://[::1]:3000").unwrap(), "http://[::1]:3000");
        for text in ["*", "null", "app.example", "https://*.example", "https://a.example/page"] {
            assert!(parse_origin(text).is_err(), "{text}");
        }
    }
}
