//! Access control: TLS, client certificates, bearer tokens, and which addresses are safe to listen on.

use std::error::Error;
use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use rustls::crypto::{CryptoProvider, ring};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

use crate::rpc::BearerTokens;
use crate::web::AllowedSites;

/// The names of the two ports' protocols in a TLS handshake.
pub(super) const GRPC_PROTOCOL: &[u8] = b"h2";
pub(super) const WEB_PROTOCOL: &[u8] = b"http/1.1";

/// By default, any caller is admitted, and so the daemon listens only on loopback.
#[derive(Debug, Default, PartialEq)]
pub struct AccessConfig {
    /// If set, every call except a health check must carry one of these.
    pub tokens: Option<BearerTokens>,
    pub tls: Option<TlsConfig>,
    /// Allows listening beyond loopback without tokens or client certificates.
    pub allow_unauthenticated: bool,
    /// The names under which the HTTP port is served, and the other sites that may call it.
    pub web_sites: AllowedSites,
}

/// Every field is in PEM form.
#[derive(PartialEq)]
pub struct TlsConfig {
    pub certificate_chain: Vec<u8>,
    pub private_key: Vec<u8>,
    /// If set, a client must present a certificate from one of these authorities.
    pub client_authorities: Option<Vec<u8>>,
}

impl AccessConfig {
    /// Fails if anyone on the network could call a daemon that listens on `address`.
    pub(super) fn check_address(&self, address: SocketAddr) -> Result<(), String> {
        let authenticates = self.tokens.is_some()
            || self.tls.as_ref().is_some_and(|tls| tls.client_authorities.is_some());
        if authenticates || self.allow_unauthenticated || address.ip().to_canonical().is_loopback()
        {
            return Ok(());
        }
        Err(format!(
            "{address} is not a loopback address, so anyone could call the daemon: use --token-file \
             or --tls-client-ca, or accept this with --allow-unauthenticated"
        ))
    }

    /// `None` if the daemon serves plain text.
    pub(super) fn tls_acceptor(&self, protocol: &[u8]) -> Result<Option<TlsAcceptor>, String> {
        let acceptor = self.tls.as_ref().map(|tls| tls.acceptor(protocol)).transpose();
        acceptor.map_err(|cause| format!("cannot set up TLS: {cause}"))
    }
}

impl TlsConfig {
    pub(super) fn acceptor(&self, protocol: &[u8]) -> Result<TlsAcceptor, Box<dyn Error>> {
        // A program that embeds the daemon may have installed its own provider.
        #[expect(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but tonic uses it too"
        )]
        let provider = CryptoProvider::get_default()
            .map_or_else(|| Arc::new(ring::default_provider()), Arc::clone);
        let verifier = match &self.client_authorities {
            Some(authorities) => {
                let mut roots = RootCertStore::empty();
                for authority in CertificateDer::pem_slice_iter(authorities) {
                    roots.add(authority?)?;
                }
                WebPkiClientVerifier::builder_with_provider(roots.into(), provider.clone())
                    .build()?
            }
            None => WebPkiClientVerifier::no_client_auth(),
        };
        let chain =
            CertificateDer::pem_slice_iter(&self.certificate_chain).collect::<Result<_, _>>()?;
        // The parser's own error is dropped, because it may quote the key.
        let key = PrivateKeyDer::from_pem_slice(&self.private_key)
            .map_err(|_| "the private key is not in PEM form")?;
        let mut config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_client_cert_verifier(verifier)
            .with_single_cert(chain, key)?;
        config.alpn_protocols = vec![protocol.to_vec()];
        Ok(Arc::new(config).into())
    }
}

/// Omits the fields, so that the private key cannot reach a log.
impl fmt::Debug for TlsConfig {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("TlsConfig").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_tls(client_authorities: Option<Vec<u8>>) -> AccessConfig {
        let tls = TlsConfig { certificate_chain: vec![], private_key: vec![], client_authorities };
        AccessConfig { tls: Some(tls), ..AccessConfig::default() }
    }

    #[test]
    fn only_loopback_is_allowed_without_authentication() {
        let open = AccessConfig::default;
        for address in ["127.0.0.1:1", "127.9.9.9:1", "[::1]:1", "[::ffff:127.0.0.1]:1"] {
            assert_eq!(open().check_address(address.parse().unwrap()), Ok(()));
        }
        for address in ["0.0.0.0:1", "[::]:1", "192.0.2.1:1"] {
            let check = |access: AccessConfig| access.check_address(address.parse().unwrap());
            let rejected = Err(format!(
                "{address} is not a loopback address, so anyone could call the daemon: use \
                 --token-file or --tls-client-ca, or accept this with --allow-unauthenticated"
            ));
            assert_eq!(check(open()), rejected);
            assert_eq!(check(with_tls(None)), rejected);
            assert_eq!(check(with_tls(Some(vec![]))), Ok(()));
            let tokens = Some(BearerTokens::new(["secret"]));
            assert_eq!(check(AccessConfig { tokens, ..open() }), Ok(()));
            assert_eq!(check(AccessConfig { allow_unauthenticated: true, ..open() }), Ok(()));
        }
    }
}
