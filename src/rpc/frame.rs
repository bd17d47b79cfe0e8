//! gRPC's framing of a request: a compression flag, a four-byte length, and the message.

use std::io::Read;

use flate2::read::GzDecoder;
use prost::Message;
use tonic::Status;

/// tonic's own limit.
pub const MAX_MESSAGE_BYTES: usize = 4 << 20;

pub const PREFIX_BYTES: usize = 5;

const COMPRESSED: u8 = 1;

/// Whether the start of a request shows that it exceeds the limit, even without decompression.
pub fn is_oversized(frame: &[u8]) -> bool {
    split(frame).is_some_and(|(_, length, rest)| length.max(rest.len()) > MAX_MESSAGE_BYTES)
}

/// The first message, if it is complete and compressed.
pub fn compressed_message(frame: &[u8]) -> Option<&[u8]> {
    let (flag, length, rest) = split(frame)?;
    rest.get(..length).filter(|_| flag == COMPRESSED)
}

/// Decompresses a gzip message into an uncompressed frame. Returns `None` as soon as the message
/// exceeds `limit` bytes.
pub fn inflate(compressed: &[u8], limit: usize) -> Result<Option<Vec<u8>>, Status> {
    let mut frame = vec![0; PREFIX_BYTES];
    let length = GzDecoder::new(compressed)
        .take(limit as u64 + 1)
        .read_to_end(&mut frame)
        // tonic uses the same code for a message that it cannot decompress or decode.
        .map_err(|error| Status::internal(format!("the request is not valid gzip: {error}")))?;
    frame[1..PREFIX_BYTES].copy_from_slice(&(length as u32).to_be_bytes());
    Ok((length <= limit).then_some(frame))
}

/// An uncompressed frame, unless the message exceeds the limit.
pub fn frame_of(message: &impl Message) -> Result<Vec<u8>, Status> {
    let message = message.encode_to_vec();
    if message.len() > MAX_MESSAGE_BYTES {
        return Err(Status::out_of_range(format!(
            "the message is too large: the limit is {MAX_MESSAGE_BYTES} bytes in binary form"
        )));
    }
    Ok([&[0][..], &(message.len() as u32).to_be_bytes(), &message].concat())
}

fn split(frame: &[u8]) -> Option<(u8, usize, &[u8])> {
    let (&[flag, length @ ..], rest) = frame.split_first_chunk::<PREFIX_BYTES>()?;
    Some((flag, u32::from_be_bytes(length) as usize, rest))
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::read::GzEncoder;

    use super::*;

    fn gzip(message: &[u8]) -> Vec<u8> {
        let mut compressed = Vec::new();
        GzEncoder::new(message, Compression::fast()).read_to_end(&mut compressed).unwrap();
        compressed
    }

    #[test]
    fn a_message_may_inflate_exactly_to_the_limit() {
        assert_eq!(inflate(&gzip(b"abc"), 3).unwrap().unwrap(), b"\0\0\0\0\x03abc");
        assert_eq!(inflate(&gzip(b"abc"), 2).unwrap(), None);
    }

    #[test]
    fn a_message_is_not_inflated_beyond_the_limit() {
        let mut truncated = gzip(&[0; 100_000]);
        truncated.pop();
        assert!(inflate(&truncated, 100_000).is_err());
        assert_eq!(inflate(&truncated, 100).unwrap(), None);
    }
}
