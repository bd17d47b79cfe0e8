//! Who may call: TLS, client certificates, bearer tokens, and where it is safe to listen.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use clap::builder::BoolishValueParser;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::ParsedCertificate;
use tonic::transport::{Certificate, Identity, Server, ServerTlsConfig};

use crate::rpc::{Access, Tokens};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Access")]
pub struct AccessFlags {
    /// Serve TLS with this PEM certificate chain
    #[arg(long, env = "BACKTRACKD_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, env = "BACKTRACKD_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Admit only clients with a certificate from one of these PEM authorities
    #[arg(long, env = "BACKTRACKD_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,

    /// Admit only calls with "authorization: Bearer TOKEN", for a token on a line of this file
    #[arg(long, env = "BACKTRACKD_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Listen beyond loopback even without tokens or client certificates
    #[arg(long, env = "BACKTRACKD_ALLOW_UNAUTHENTICATED", value_parser = BoolishValueParser::new())]
    allow_unauthenticated: bool,
}

impl AccessFlags {
    pub fn check_address(&self, address: SocketAddr) -> Result<(), String> {
        let is_guarded = self.token_file.is_some() || self.tls_client_ca.is_some();
        if is_guarded || self.allow_unauthenticated || address.ip().to_canonical().is_loopback() {
            return Ok(());
        }
        Err(format!(
            "{address} is beyond loopback, where anyone could call: give --token-file or --tls-client-ca, \
             or else --allow-unauthenticated"
        ))
    }

    /// An error names the file at fault.
    pub fn load(&self) -> Result<Access, String> {
        let tokens = self
            .token_file
            .as_deref()
            .map(|path| read("--token-file", path, |bytes| Tokens::read(&bytes)));
        let tokens = tokens.transpose()?;
        let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) else {
            return Ok(Access { server: Server::builder(), tokens });
        };

        let identity = Identity::from_pem(
            read("--tls-cert", certificate, certificates)?,
            read("--tls-key", key, private_key)?,
        );
        let mut tls = ServerTlsConfig::new().identity(identity).timeout(HANDSHAKE_TIMEOUT);
        if let Some(authorities) = &self.tls_client_ca {
            tls = tls.client_ca_root(Certificate::from_pem(read(
                "--tls-client-ca",
                authorities,
                certificates,
            )?));
        }
        let server = Server::builder().tls_config(tls).map_err(|error| {
            let cause = std::error::Error::source(&error)
                .map_or_else(|| error.to_string(), ToString::to_string);
            format!(
                "--tls-key {} does not go with --tls-cert {}: {cause}",
                key.display(),
                certificate.display()
            )
        })?;
        Ok(Access { server, tokens })
    }
}

fn read<T>(
    flag: &str,
    path: &Path,
    parse: impl FnOnce(Vec<u8>) -> Result<T, String>,
) -> Result<T, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    bytes.and_then(parse).map_err(|cause| format!("{flag} {}: {cause}", path.display()))
}

/// tonic would skip a bad certificate, or fail without saying in which file.
fn certificates(pem: Vec<u8>) -> Result<Vec<u8>, String> {
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>().unwrap_or_default();
    let are_sound =
        !found.is_empty() && found.iter().all(|each| ParsedCertificate::try_from(each).is_ok());
    if are_sound {
        Ok(pem)
    } else {
        Err("it must hold X.509 v3 certificates in PEM form".to_owned())
    }
}

fn private_key(pem: Vec<u8>) -> Result<Vec<u8>, String> {
    // The parser's own error may quote the key.
    PrivateKeyDer::from_pem_slice(&pem)
        .map_err(|_| "it must hold an unencrypted private key in PEM form")?;
    Ok(pem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_may_be_left_open() {
        let open = AccessFlags::default();
        let file = || Some(PathBuf::from("any"));
        for address in ["127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "[::ffff:127.0.0.1]:1"] {
            assert!(open.check_address(address.parse().unwrap()).is_ok());
        }
        for address in
            ["0.0.0.0:1", "[::]:1", "192.0.2.1:1"].map(|address| address.parse().unwrap())
        {
            assert!(open.check_address(address).unwrap_err().contains("--allow-unauthenticated"));
            assert!(
                AccessFlags { tls_cert: file(), tls_key: file(), ..open.clone() }
                    .check_address(address)
                    .is_err()
            );
            assert!(
                AccessFlags { token_file: file(), ..open.clone() }.check_address(address).is_ok()
            );
            assert!(
                AccessFlags { tls_client_ca: file(), ..open.clone() }
                    .check_address(address)
                    .is_ok()
            );
            assert!(
                AccessFlags { allow_unauthenticated: true, ..open.clone() }
                    .check_address(address)
                    .is_ok()
            );
        }
    }
}
