//! Tokens, TLS and client certificates.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use rustix::process::Signal;
use serde_json::json;
use tempfile::TempDir;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Identity};
use tonic::{Code, Request};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;

use crate::harness::schema::{ListDictionariesRequest, ListJobsRequest};
use crate::harness::*;

/// A folder with an authority's certificate (`ca`), a certificate that it signed (`cert`), and that
/// certificate's key (`key`).
pub struct Credentials(TempDir);

impl Credentials {
    pub fn new() -> Self {
        let mut parameters = CertificateParams::default();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let authority =
            CertifiedIssuer::self_signed(parameters, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let certificate = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        let credentials = Self(tempfile::tempdir().unwrap());
        for (name, pem) in
            [("ca", authority.pem()), ("cert", certificate.pem()), ("key", key.serialize_pem())]
        {
            credentials.write(name, &pem);
        }
        credentials
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn write(&self, name: &str, text: &str) -> String {
        std::fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

#[tokio::test]
async fn every_service_except_health_requires_a_token_which_is_never_logged() {
    let files = Credentials::new();
    let tokens = files.write(
        "tokens",
        "\u{FEFF}first-secret\r\n\r\n second-secret \r\n# Zoë's team\n#\n #retired-secret\n\
         third#secret\t# until May #2\n",
    );
    let daemon = Process::start(files.path("data").as_ref(), &["--token-file", &tokens]).await;
    for (header, is_admitted) in [
        ("Bearer first-secret", true),
        ("bearer second-secret", true),
        ("Bearer third#secret", true),
        ("Bearer third", false),
        ("Bearer #", false),
        ("Bearer #retired-secret", false),
        ("Bearer retired-secret", false),
        ("Bearer first-secre", false),
        ("Bearer ", false),
        ("first-secret", false),
    ] {
        let mut request = Request::new(ListJobsRequest::default());
        request.metadata_mut().insert("authorization", header.parse().unwrap());
        let code = daemon.jobs().list_jobs(request).await.err().map(|status| status.code());
        assert_eq!(code, (!is_admitted).then_some(Code::Unauthenticated), "{header}");
    }

    let mut reflection = ServerReflectionClient::new(daemon.channel.clone());
    let errors = [
        daemon.open(&queens(4), json!({})).await.unwrap_err(),
        daemon.dictionaries().list_dictionaries(ListDictionariesRequest {}).await.unwrap_err(),
        reflection.server_reflection_info(tokio_stream::empty()).await.unwrap_err(),
    ];
    assert!(errors.iter().all(|status| status.code() == Code::Unauthenticated));
    HealthClient::new(daemon.channel.clone()).check(HealthCheckRequest::default()).await.unwrap();
    assert!(!daemon.stop(Signal::TERM).await.1.contains("secre"));
}

#[tokio::test]
async fn mutual_tls_accepts_only_certificates_from_the_configured_authority() {
    let (ours, others) = (Credentials::new(), Credentials::new());
    let flags = [
        "--tls-cert",
        &ours.path("cert"),
        "--tls-key",
        &ours.path("key"),
        "--tls-client-ca",
        &ours.path("ca"),
    ];
    for needs_certificate in [false, true] {
        let server = Server::start(&flags[..if needs_certificate { 6 } else { 4 }]).await;
        assert!(server.open(&queens(4), json!({})).await.is_err(), "plain text was served");
        for (identity, is_ours) in [(None, false), (Some(&others), false), (Some(&ours), true)] {
            let mut tls =
                ClientTlsConfig::new().ca_certificate(Certificate::from_pem(ours.read("ca")));
            if let Some(files) = identity {
                tls = tls.identity(Identity::from_pem(files.read("cert"), files.read("key")));
            }
            let endpoint = Channel::from_shared(format!("https://{}", server.address))
                .unwrap()
                .tls_config(tls)
                .unwrap();
            let client =
                Client { address: server.address.clone(), channel: endpoint.connect_lazy() };
            assert_eq!(
                client.open(&queens(4), json!({})).await.is_ok(),
                is_ours || !needs_certificate
            );
        }
    }
}

#[test]
fn an_invalid_access_file_is_named_in_the_startup_error() {
    let (files, others) = (Credentials::new(), Credentials::new());
    let (certificate, key) = (files.path("cert"), files.path("key"));
    let broken =
        files.write("broken", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
    let (empty, missing, other_key) =
        (files.write("empty", "\n"), files.path("missing"), others.path("key"));
    let comments = files.write("comments", "#\n#retired\n  # the team's tokens\n");
    let no_token = "the file contains no token, only comments or blank lines";
    let not_certificates = "expected X.509 v3 certificates in PEM form";
    let (tls, client_ca) = (["--tls-cert", &certificate, "--tls-key", &key], "--tls-client-ca");
    let cases: [(&[&str], &str, &str, &str); 8] = [
        (&[], "--token-file", &missing, "No such file or directory (os error 2)"),
        (&[], "--token-file", &empty, no_token),
        (&[], "--token-file", &comments, no_token),
        (
            &[],
            "--token-file",
            &broken,
            "line 1 is not a valid token: expected printable ASCII without spaces",
        ),
        (&tls[2..], "--tls-cert", &broken, not_certificates),
        (&tls[..2], "--tls-key", &empty, "expected an unencrypted private key in PEM form"),
        (&tls, client_ca, &broken, not_certificates),
        (&tls, client_ca, &empty, not_certificates),
    ];
    let error = |flags: &[&str]| Process::startup_error(files.path("data").as_ref(), flags);
    for (valid_flags, flag, path, cause) in cases {
        let flags = [valid_flags, &[flag, path]].concat();
        assert_eq!(error(&flags), format!("backtrackd: {flag} {path}: {cause}\n"));
    }

    // The rest of these two messages comes from rustls and from clap.
    let mismatch = error(&["--tls-cert", &certificate, "--tls-key", &other_key]);
    let start =
        format!("backtrackd: --tls-key {other_key} does not match --tls-cert {certificate}: ");
    assert!(mismatch.starts_with(&start), "{mismatch}");
    assert!(error(&["--tls-cert", &certificate]).contains("--tls-key"));
}

/// The address is reserved for documentation, so no machine could bind it even if the check failed.
#[test]
fn a_daemon_without_authentication_listens_only_on_loopback() {
    let folder = tempfile::tempdir().unwrap();
    for flag in ["--listen", "--metrics-listen"] {
        assert_eq!(
            Process::startup_error(folder.path(), &[flag, "192.0.2.1:0"]),
            format!(
                "backtrackd: {flag} \"192.0.2.1:0\": 192.0.2.1:0 is not a loopback address, so anyone \
                 could call the daemon: use --token-file or --tls-client-ca, or accept this with \
                 --allow-unauthenticated\n"
            )
        );
    }
}
