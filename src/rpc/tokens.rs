//! Bearer tokens. Only their hashes are kept, so that no log or panic can show one.

use sha2::{Digest, Sha256};
use subtle::{Choice, ConstantTimeEq};
use tonic::Status;

use crate::text::lines;

pub struct Tokens {
    hashes: Vec<[u8; 32]>,
}

impl Tokens {
    /// Reads a token a line. An error never quotes the file.
    pub fn read(file: &[u8]) -> Result<Self, String> {
        let (text, _, _) = encoding_rs::UTF_8.decode(file);
        let mut hashes = Vec::new();
        for (number, token) in
            (1..).zip(lines(&text).map(str::trim)).filter(|(_, token)| !token.is_empty())
        {
            if !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                return Err(format!(
                    "line {number} is not a token: it may hold only ASCII, without spaces"
                ));
            }
            hashes.push(Sha256::digest(token).into());
        }
        if hashes.is_empty() { Err("it holds no token".to_owned()) } else { Ok(Self { hashes }) }
    }

    /// Takes the same time whichever token is given, and however much of it is right.
    pub fn check(&self, authorization: Option<&[u8]>) -> Result<(), Status> {
        let parts = authorization.and_then(|header| header.split_at_checked("Bearer ".len()));
        let Some((_, token)) = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case(b"Bearer "))
        else {
            return Err(Status::unauthenticated(
                "this daemon needs the header \"authorization: Bearer TOKEN\"",
            ));
        };
        let given: [u8; 32] = Sha256::digest(token.trim_ascii()).into();
        let is_known =
            self.hashes.iter().fold(Choice::from(0), |any, known| any | known.ct_eq(&given));
        if is_known.into() {
            Ok(())
        } else {
            Err(Status::unauthenticated("the token is not one of this daemon's"))
        }
    }
}
