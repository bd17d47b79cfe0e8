//! A client of the HTTP port. It speaks HTTP/1.0, so a reply is never chunked and ends with its
//! connection.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::ops::Deref;

use serde_json::Value;
use tempfile::TempDir;

use super::Process;

/// A daemon with the HTTP port and metrics, and its own data folder.
pub struct WebDaemon {
    pub process: Process,
    client: HttpClient,
    _folder: TempDir,
}

impl WebDaemon {
    pub async fn start(flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let flags = [&["--web-listen", "127.0.0.1:0"], flags].concat();
        let process = Process::start_with_metrics(folder.path(), &flags).await;
        Self { client: HttpClient::from_line(&process.web_line), process, _folder: folder }
    }
}

impl Deref for WebDaemon {
    type Target = HttpClient;

    fn deref(&self) -> &HttpClient {
        &self.client
    }
}

pub struct HttpClient {
    pub address: String,
}

impl HttpClient {
    /// `line` is `web on URL`.
    pub fn from_line(line: &str) -> Self {
        Self { address: line.trim().split_once("://").unwrap().1.to_owned() }
    }

    /// `target` is the method and the path. `headers` may replace `Host` and `Content-Length`.
    pub fn write(&self, target: &str, headers: &[(&str, &str)], body: &[u8]) -> TcpStream {
        let length = body.len().to_string();
        let defaults = [("Host", self.address.as_str()), ("Content-Length", &length)];
        let defaults = defaults.iter().filter(|(name, _)| headers.iter().all(|h| h.0 != *name));
        let lines = defaults.chain(headers).map(|(name, value)| format!("{name}: {value}\r\n"));
        let head = format!("{target} HTTP/1.0\r\n{}\r\n", lines.collect::<String>());
        let mut socket = TcpStream::connect(&self.address).unwrap();
        socket.write_all(&[head.as_bytes(), body].concat()).unwrap();
        socket
    }

    pub fn send(&self, target: &str, headers: &[(&str, &str)], body: &[u8]) -> HttpReply {
        HttpReply::read(self.write(target, headers, body))
    }

    /// Calls a method, such as `JobService/GetJob`, with JSON.
    pub fn call(&self, method: &str, body: impl ToString) -> HttpReply {
        self.call_with(method, &[], body)
    }

    pub fn call_with(
        &self,
        method: &str,
        headers: &[(&str, &str)],
        body: impl ToString,
    ) -> HttpReply {
        let headers = [&[("Content-Type", "application/json")], headers].concat();
        self.send(&format!("POST /backtrack.v1.{method}"), &headers, body.to_string().as_bytes())
    }
}

/// Dropping it closes the connection.
pub struct HttpReply {
    pub status: u16,
    head: Vec<String>,
    body: BufReader<TcpStream>,
}

impl HttpReply {
    pub fn read(socket: TcpStream) -> Self {
        let mut body = BufReader::new(socket);
        let lines = body.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        Self { status: head[0].split(' ').nth(1).unwrap().parse().unwrap(), head, body }
    }

    /// `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.body.read_to_end(&mut bytes).unwrap();
        bytes
    }

    /// The HTTP status, and the code and the message of the error in the body.
    pub fn error(mut self) -> (u16, i64, String) {
        let error = &self.next().unwrap()["error"];
        (self.status, error["code"].as_i64().unwrap(), error["message"].as_str().unwrap().into())
    }
}

/// The body's lines, as JSON.
impl Iterator for HttpReply {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let line = self.body.by_ref().lines().next()?;
        Some(serde_json::from_str(&line.unwrap()).unwrap())
    }
}
