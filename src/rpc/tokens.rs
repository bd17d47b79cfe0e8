//! Bearer tokens. Only their hashes are kept, so that no log or panic can show one.

use std::fmt;

use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tonic::Status;

use crate::text::lines;

/// The tokens of a token file, with their line numbers. A `#` starts a comment at the start of a
/// line or after white space. Elsewhere it is part of the token.
pub fn token_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(lines(text).map(without_comment)).filter(|(_, token)| !token.is_empty())
}

fn without_comment(line: &str) -> &str {
    let mut before_each_hash = line.match_indices('#').map(|(index, _)| &line[..index]);
    let before_comment =
        before_each_hash.find(|before| before.is_empty() || before.ends_with(char::is_whitespace));
    before_comment.unwrap_or(line).trim()
}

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
        for (number, token) in token_lines(&text) {
            if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(format!(
                    "line {number} is not a valid token: expected printable ASCII without spaces"
                ));
            }
            tokens.push(token);
        }
        if tokens.is_empty() {
            Err("the file contains no token, only comments or blank lines".to_owned())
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
