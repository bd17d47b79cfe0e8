//! Bearer tokens. Only their hashes are kept, so that no log or panic can show one.

use std::fmt;

use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tonic::Status;

use crate::text::lines;

#[derive(PartialEq)]
pub struct BearerTokens {
    hashes: Vec<[u8; 32]>,
}

/// Omits the hashes, from which a weak token could be guessed.
impl fmt::Debug for BearerTokens {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BearerTokens").finish_non_exhaustive()
    }
}

impl BearerTokens {
    pub fn new<'a>(tokens: impl IntoIterator<Item = &'a str>) -> Self {
        Self { hashes: tokens.into_iter().map(|token| Sha256::digest(token).into()).collect() }
    }

    /// Parses a file with one token per line. An error never quotes the file.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        let (text, _, _) = encoding_rs::UTF_8.decode(file);
        let mut tokens = Vec::new();
        for (number, token) in
            (1..).zip(lines(&text).map(str::trim)).filter(|(_, token)| !token.is_empty())
        {
            if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(format!(
                    "line {number} is not a valid token: expected printable ASCII without spaces"
                ));
            }
            tokens.push(token);
        }
        if tokens.is_empty() {
            Err("the file contains no token".to_owned())
        } else {
            Ok(Self::new(tokens))
        }
    }

    /// Compares in constant time, whichever token matches and however much of it is correct.
    pub fn check(&self, authorization: Option<&[u8]>) -> Result<(), Status> {
        let parts = authorization.and_then(|header| header.split_at_checked("Bearer ".len()));
        let Some((_, token)) = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"Bearer "))
        else {
            return Err(Status::unauthenticated(
                "this daemon requires the header \"authorization: Bearer TOKEN\"",
            ));
        };
        let given: [u8; 32] = Sha256::digest(token.trim_ascii()).into();
        let is_known =
            self.hashes.iter().fold(Choice::from(0), |any, known| any | known.ct_eq(&given));
        if is_known.into() {
            Ok(())
        } else {
            Err(Status::unauthenticated("this daemon does not accept the bearer token"))
        }
    }
}
