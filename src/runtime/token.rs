//! Resume tokens: the serialised position of a search.
//!
//! A token is URL-safe base64, without padding, of
//!
//! ```text
//! format version (1 byte) | body | the first 8 bytes of the SHA-256 of what comes before
//! ```
//!
//! Every format version has that frame. In version 1 the body is the protobuf message [`Body`]. The
//! checksum detects accidental damage, but anyone can compute it, so the body is not trusted.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use prost::Message;
use sha2::{Digest, Sha256};
use tonic::Status;

use crate::input::InputError;
use crate::schema::{Goal, Problem, Strategy};
use crate::search::{Guide, Level, Shard, Span};

const FORMAT_VERSION: u8 = 1;
const CHECKSUM_BYTES: usize = 8;

/// Clients are not sent a longer token.
pub const MAX_TOKEN_BYTES: usize = 256 << 10;

/// Far more spans than there are workers to split a search.
const MAX_SPANS: usize = 4_096;

/// Identifies the search that a token belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    hash: [u8; 16],
    tree_version: u32,
}

impl Fingerprint {
    /// Hashes the problem as decoded and encoded again, so that it does not matter how a client
    /// orders fields. A field that is added later changes nothing while it is unset.
    pub fn new(
        (problem, dictionary): (&Problem, &[u8]),
        goal: Goal,
        strategy: Strategy,
        shard: Shard,
        tree_version: u32,
    ) -> Self {
        let mut bytes =
            [goal as u32, strategy as u32, shard.index, shard.count].map(u32::to_le_bytes).concat();
        bytes.extend(problem.encode_to_vec());
        bytes.extend(dictionary);
        Self { hash: hash(&bytes), tree_version }
    }
}

/// The position of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResumePoint {
    /// The number of solutions before this position.
    pub solution_count: u64,
    /// The remaining work, in depth-first order.
    pub spans: Vec<Span>,
}

impl ResumePoint {
    pub fn start() -> Self {
        Self { solution_count: 0, spans: vec![Span::default()] }
    }

    /// An estimate of the share of the search that lies before this position.
    pub fn fraction_done(&self) -> f64 {
        (1.0 - self.spans.iter().map(Span::share).sum::<f64>()).max(0.0)
    }

    pub fn to_token(&self, fingerprint: &Fingerprint, guide: Option<&Guide>) -> String {
        let mut body = Body {
            tree_version: fingerprint.tree_version,
            request_hash: fingerprint.hash.to_vec(),
            solution_count: self.solution_count,
            depths: self.spans.iter().map(|span| span.levels.len() as u32).collect(),
            levels: Vec::new(),
            guide: guide.and_then(Guide::values).unwrap_or_default().to_vec(),
        };
        for level in self.spans.iter().flat_map(|span| &span.levels) {
            body.levels.extend([level.next, level.end, level.width]);
        }
        seal(FORMAT_VERSION, &body.encode_to_vec())
    }
}

/// A token whose frame is valid. Its body has not been checked yet.
pub struct ResumeToken(Body);

impl ResumeToken {
    pub fn decode(token: &str) -> Result<Self, Status> {
        let damaged = || invalid("is damaged or truncated, or is not a resume token");
        let bytes = URL_SAFE_NO_PAD.decode(token.trim()).map_err(|_| damaged())?;
        let (content, sum) = bytes.split_last_chunk::<CHECKSUM_BYTES>().ok_or_else(damaged)?;
        let (&format, body) =
            content.split_first().filter(|_| hash(content) == *sum).ok_or_else(damaged)?;
        if format > FORMAT_VERSION {
            return Err(too_new("format version", format.into(), FORMAT_VERSION.into()));
        }
        Body::decode(body).ok().filter(|_| format == FORMAT_VERSION).map(Self).ok_or_else(damaged)
    }

    /// The version of the branch order that the token's spans refer to.
    pub fn tree_version(&self) -> u32 {
        self.0.tree_version
    }

    /// The guide that the token's spans refer to. It is unset if the search had not branched yet.
    pub fn guide(&self) -> Guide {
        let guide = Guide::default();
        if self.0.depths != [0] {
            guide.set(self.0.guide.clone());
        }
        guide
    }

    /// Fails unless the token belongs to the search that `fingerprint` identifies. The caller must
    /// still check that the spans exist in that search's tree.
    pub fn resume_point(&self, fingerprint: &Fingerprint) -> Result<ResumePoint, Status> {
        let Self(body) = self;
        if body.request_hash != fingerprint.hash {
            return Err(invalid(
                "is from another request: the problem, its dictionary, the goal, the strategy \
                 and the shard must be the same",
            ));
        }
        if body.tree_version > fingerprint.tree_version {
            return Err(too_new("tree_version", body.tree_version, fingerprint.tree_version));
        }
        body.resume_point()
            .filter(|_| body.tree_version == fingerprint.tree_version)
            .ok_or_else(Self::not_in_tree)
    }

    /// The error for a token that is intact, but that no search can have written.
    pub fn not_in_tree() -> Status {
        invalid("does not describe a position in this search")
    }
}

fn invalid(cause: &str) -> Status {
    InputError::new("options.resume_token", cause).into()
}

#[derive(Clone, Message)]
struct Body {
    #[prost(uint32, tag = "1")]
    tree_version: u32,
    #[prost(bytes, tag = "2")]
    request_hash: Vec<u8>,
    #[prost(uint64, tag = "3")]
    solution_count: u64,
    /// How many levels each span has.
    #[prost(uint32, repeated, tag = "4")]
    depths: Vec<u32>,
    /// `next`, `end` and `width` of each level of each span.
    #[prost(uint32, repeated, tag = "5")]
    levels: Vec<u32>,
    /// The values of the list's [`Guide`], if it has one.
    #[prost(uint32, repeated, tag = "6")]
    guide: Vec<u32>,
}

impl Body {
    fn resume_point(&self) -> Option<ResumePoint> {
        let (mut levels, leftover) = self.levels.as_chunks::<3>();
        let mut spans = Vec::new();
        for &depth in self.depths.iter().take(MAX_SPANS + 1) {
            let span = levels.split_off(..depth as usize)?.iter();
            spans.push(Span {
                levels: span.map(|&[next, end, width]| Level { next, end, width }).collect(),
            });
        }
        let is_valid = levels.is_empty()
            && leftover.is_empty()
            && spans.len() <= MAX_SPANS
            && i64::try_from(self.solution_count).is_ok()
            && spans.iter().all(Span::is_well_formed)
            && Span::are_in_order(&spans);
        is_valid.then_some(ResumePoint { solution_count: self.solution_count, spans })
    }
}

/// A token that passes every check up to its spans, which are whatever `fields` decodes to.
#[cfg(any(fuzzing, test))]
pub fn seal_for_fuzzing(fingerprint: &Fingerprint, fields: &[u8]) -> String {
    let body = Body {
        tree_version: fingerprint.tree_version,
        request_hash: fingerprint.hash.to_vec(),
        ..Body::default()
    };
    seal(FORMAT_VERSION, &[&body.encode_to_vec(), fields].concat())
}

fn seal(format: u8, body: &[u8]) -> String {
    let mut bytes = [&[format], body].concat();
    bytes.extend(hash::<CHECKSUM_BYTES>(&bytes));
    URL_SAFE_NO_PAD.encode(bytes)
}

/// A prefix of the SHA-256.
fn hash<const BYTES: usize>(bytes: &[u8]) -> [u8; BYTES] {
    let digest = Sha256::digest(bytes);
    std::array::from_fn(|index| digest[index])
}

fn too_new(what: &str, theirs: u32, ours: u32) -> Status {
    Status::failed_precondition(format!(
        "options.resume_token: has {what} {theirs}, and this daemon knows only up to {ours}: \
         send it to a newer daemon"
    ))
}

#[cfg(test)]
mod tests {
    use tonic::Code;

    use super::*;

    #[test]
    fn a_token_from_a_newer_release_gets_another_code_than_an_invalid_one() {
        let ours = Fingerprint { hash: [7; 16], tree_version: 1 };
        let code = |token: String| {
            ResumeToken::decode(&token)
                .and_then(|token| token.resume_point(&ours))
                .err()
                .map(|status| status.code())
        };
        let of_version = |tree_version| {
            ResumePoint::start().to_token(&Fingerprint { tree_version, ..ours }, None)
        };
        assert_eq!(code(of_version(1)), None);
        assert_eq!(code(of_version(2)), Some(Code::FailedPrecondition));
        assert_eq!(code(of_version(0)), Some(Code::InvalidArgument));
        assert_eq!(code(seal(FORMAT_VERSION + 1, &[])), Some(Code::FailedPrecondition));

        let body = Body { tree_version: 1, request_hash: ours.hash.to_vec(), ..Body::default() };
        for (depths, levels) in
            [(vec![u32::MAX], vec![0; 3]), (vec![1], vec![0; 4]), (vec![0; 5_000], vec![])]
        {
            assert_eq!(
                code(seal(
                    FORMAT_VERSION,
                    &Body { depths, levels, ..body.clone() }.encode_to_vec()
                )),
                Some(Code::InvalidArgument)
            );
        }
    }
}
