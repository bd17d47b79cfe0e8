//! The `backtrack` command against a daemon that requires TLS, a client certificate or a token.

use crate::access::Credentials;
use crate::cli::{command, run, run_command};
use crate::harness::Process;

async fn start_tls_daemon(files: &Credentials, more_flags: &[&str]) -> Process {
    let flags = ["--tls-cert", &files.path("cert"), "--tls-key", &files.path("key")];
    Process::start(files.path("data").as_ref(), &[&flags, more_flags].concat()).await
}

#[tokio::test]
async fn the_client_trusts_only_the_given_certificate_authority() {
    let (ours, others) = (Credentials::new(), Credentials::new());
    let daemon = start_tls_daemon(&ours, &[]).await;
    let (address, ca) = (&daemon.address, ours.path("ca"));
    let count = |server: &str| run(&format!("queens 6 --count --server {server}"), "");

    count(&format!("{address} --tls-ca {ca}")).assert_prints("4\n");
    count(&format!("https://{address} --tls-ca {ca}")).assert_prints("4\n");
    count(&format!("{address} --tls-ca {}", others.path("ca"))).assert_fails(&format!(
        "cannot connect to {address}: the server's certificate is from an unknown authority"
    ));
    count(address).assert_fails("the server expects TLS, not plain text");
    count(&format!("{} --tls-ca {ca}", address.replace("127.0.0.1", "localhost")))
        .assert_fails("is for another host name");
    let plain = Process::start(others.path("data").as_ref(), &[]).await;
    count(&format!("{} --tls-ca {ca}", plain.address)).assert_fails("the server does not use TLS");
    count(&format!("http://{address} --tls-ca {ca}")).assert_fails("the --tls flags need https");
    count(&format!("{address} --tls-ca {}", ours.write("text", "no certificate")))
        .assert_fails("is not a PEM file");

    // Without --tls-ca, https uses the system's authorities, which SSL_CERT_FILE replaces.
    let mut https = command(&format!("queens 6 --count --server https://{address}"));
    run_command(https.env("SSL_CERT_FILE", &ca)).assert_prints("4\n");
    run_command(https.env("SSL_CERT_FILE", others.path("ca"))).assert_fails("unknown authority");
}

#[tokio::test]
async fn the_client_presents_its_certificate_and_its_token() {
    let (ours, others) = (Credentials::new(), Credentials::new());
    let (ca, tokens) = (ours.path("ca"), ours.write("tokens", "# ours\nsecret # until May\n"));
    let daemon = start_tls_daemon(&ours, &["--tls-client-ca", &ca, "--token-file", &tokens]).await;
    let line = format!("queens 6 --count --server {} --tls-ca {ca}", daemon.address);
    let count = |flags: &[&str]| run(&format!("{line} {}", flags.join(" ")), "");
    let identity = |files: &Credentials| {
        format!("--tls-cert {} --tls-key {}", files.path("cert"), files.path("key"))
    };
    let token = format!("--token-file {tokens}");

    count(&[&identity(&ours), &token]).assert_prints("4\n");
    count(&[&identity(&ours)]).assert_fails("give a token with --token-file");
    count(&[&token]).assert_fails("requires a client certificate");
    count(&[&identity(&others), &token]).assert_fails("does not accept the client certificate");
    let comments = format!("--token-file {}", others.write("tokens", "#secret\n # secret\n"));
    count(&[&identity(&ours), &comments]).assert_fails("has no token, only comments");

    let variables = [
        ("BACKTRACK_SERVER", daemon.address.clone()),
        ("BACKTRACK_TLS_CA", ca),
        ("BACKTRACK_TLS_CERT", ours.path("cert")),
        ("BACKTRACK_TLS_KEY", ours.path("key")),
        ("BACKTRACK_TOKEN", "secret".to_owned()),
    ];
    // Unlike a search, this command cannot fall back on the client's own daemon.
    run_command(command("job list").envs(variables)).assert_prints("");
}
