//! The HTTP port's files, who may call it, and `backtrack web`. Only headers name other sites.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::process::{Pid, Signal, kill_process};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::access::Credentials;
use crate::cli::{command, run};
use crate::connections::{assert_closed_after, connect_tls};
use crate::harness::*;

const LIST: &str = "JobService/ListJobs";

/// Checks each file under `folder`, whose URL is `path`, and returns their number.
fn assert_serves_folder(web: &HttpClient, folder: &Path, path: &str) -> usize {
    let check = |entry: std::io::Result<std::fs::DirEntry>| {
        let file = entry.unwrap().path();
        let path = format!("{path}/{}", file.file_name().unwrap().display());
        if file.is_dir() {
            return assert_serves_folder(web, &file, &path);
        }
        let reply = web.send(&format!("GET {path}"), &[], b"");
        let is_script = reply.header("content-type") == Some("text/javascript; charset=utf-8");
        assert_eq!(is_script, path.ends_with(".js"), "{path}");
        assert!(reply.bytes() == std::fs::read(&file).unwrap(), "{path}");
        1
    };
    std::fs::read_dir(folder).unwrap().map(check).sum()
}

#[tokio::test]
async fn every_file_of_the_app_is_served_with_a_strict_policy() {
    let web = WebDaemon::start(&[]).await;
    assert!(web.process.web_line.starts_with("web on http://127.0.0.1:"));
    assert!(
        assert_serves_folder(&web, &Path::new(env!("CARGO_MANIFEST_DIR")).join("web"), "") > 10
    );

    let page = web.send("GET /?from=link", &[], b"");
    assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"));
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'self';") && !policy.contains("unsafe"));
    let cached = [("If-None-Match", page.header("etag").unwrap())];
    assert_eq!(web.send("GET /main.js", &cached, b"").status, 304);
    assert_eq!(web.send("HEAD /", &[], b"").bytes(), b"");
    for (target, status) in [("GET /../Cargo.toml", 404), ("GET /lib", 404), ("PUT /", 405)] {
        assert_eq!(web.send(target, &[], b"").status, status, "{target}");
    }
}

#[tokio::test]
async fn other_hosts_origins_and_content_types_are_refused() {
    let flags = ["--web-origin", "https://app.example/", "--web-host", "puzzles.example"];
    let web = WebDaemon::start(&flags).await;
    let own_origin = format!("http://{}", web.address);
    for (header, status, cors_origin) in [
        (("Host", "puzzles.example:443"), 200, None),
        (("Host", "other.example"), 403, None),
        (("Origin", &own_origin), 200, None),
        (("Origin", "https://app.example"), 200, Some("https://app.example")),
        (("Origin", "https://other.example"), 403, None),
    ] {
        for reply in [web.call_with(LIST, &[header], "{}"), web.send("GET /", &[header], b"")] {
            let answer = (reply.status, reply.header("access-control-allow-origin"));
            assert_eq!(answer, (status, cors_origin), "{header:?}");
        }
    }
    let preflight = web.send("OPTIONS /any", &[("Origin", "https://app.example")], b"");
    assert!(preflight.header("access-control-allow-headers").unwrap().contains("authorization"));

    for content_type in ["text/plain", "application/grpc", "text/plain; application/json", ""] {
        let headers = [("Content-Type", content_type)];
        assert_eq!(web.send(&format!("POST /backtrack.v1.{LIST}"), &headers, b"{}").status, 415);
    }
    assert_eq!(web.call_with(LIST, &[("Content-Encoding", "br")], "{}").status, 415);
}

#[tokio::test]
async fn a_token_is_checked_before_the_body_is_read_and_the_page_needs_none() {
    let files = Credentials::new();
    let web = WebDaemon::start(&["--token-file", &files.write("tokens", "secret\n")]).await;
    assert_eq!(web.send("GET /", &[], b"").status, 200);
    assert_eq!(web.call_with(LIST, &[("Authorization", "Bearer secret")], "{}").status, 200);
    // The client gets the reply even though it was still sending when the daemon refused it.
    let refused = web.call(LIST, "x".repeat(6 << 20));
    assert_eq!((refused.status, refused.header("www-authenticate")), (401, Some("Bearer")));
    let grpc_web = [("Content-Type", "application/grpc-web+proto")];
    let refused = web.send(&format!("POST /backtrack.v1.{LIST}"), &grpc_web, &[0; 5]);
    assert_eq!(refused.header("grpc-status"), Some("16"));
}

#[tokio::test]
async fn the_port_has_the_daemons_tls_and_closes_silent_connections() {
    let files = Credentials::new();
    let plain = WebDaemon::start(&[]).await;
    let tls =
        WebDaemon::start(&["--tls-cert", &files.path("cert"), "--tls-key", &files.path("key")])
            .await;
    assert!(tls.process.web_line.starts_with("web on https://"));
    let request = b"GET /icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let (mut stream, mut status) = (connect_tls(&tls.address, &files).await, [0; 12]);
    stream.write_all(request).await.unwrap();
    stream.read_exact(&mut status).await.unwrap();
    assert_eq!(&status, b"HTTP/1.1 200");

    let connect = async |web: &WebDaemon| TcpStream::connect(&web.address).await.unwrap();
    tokio::join!(
        assert_closed_after(b"", stream),
        assert_closed_after(b"", connect(&tls).await),
        assert_closed_after(b"", connect(&plain).await),
        assert_closed_after(&request[..30], connect(&plain).await),
    );
}

#[test]
fn invalid_web_flags_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for flags in
        [["--web-origin", "*"], ["--web-host", "https://a.example"], ["--web-listen", "80"]]
    {
        assert!(Process::startup_error(folder.path(), &flags).contains(flags[0]), "{flags:?}");
    }
    let refused = run("web --no-open --server localhost:1", "");
    assert!(refused.code == 2 && refused.stderr.contains("--web-listen"), "{}", refused.stderr);
}

#[tokio::test]
async fn the_web_command_opens_a_browser_and_keeps_its_jobs() {
    let folder = tempfile::tempdir().unwrap();
    let browser = folder.path().join("browser");
    std::fs::write(&browser, "#!/bin/sh\necho \"web on $1\" > \"$0.url\"\n").unwrap();
    std::fs::set_permissions(&browser, PermissionsExt::from_mode(0o755)).unwrap();
    for (method, flag) in [("CreateJob", ""), ("GetJob", " --no-open")] {
        let line = format!("web --port 0 --data-dir {}/data{flag}", folder.path().display());
        let mut child = command(&line).env("BROWSER", &browser).spawn().unwrap();
        let mut ready = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut ready).unwrap();
        let problem = if flag.is_empty() { r#", "problem": {"nQueens": {"n": 8}}"# } else { "" };
        let request = format!(r#"{{"id": "kept"{problem}}}"#);
        let status =
            HttpClient::from_line(&ready).call(&format!("JobService/{method}"), request).status;
        if flag.is_empty() {
            let opened = || std::fs::read_to_string(browser.with_extension("url")).ok();
            until(async || opened().filter(|line| *line == ready)).await;
        }
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        assert_eq!((status, child.wait().unwrap().code()), (200, Some(0)));
    }
}
