//! `BatchSolveResponse`, whose answers the daemon holds already encoded.
//!
//! As generated structs, the answer to an easy Sudoku takes eleven allocations on a worker that a
//! network thread then frees. That and encoding them cost several times as much as solving it.

use prost::bytes::{Buf, BufMut};
use prost::encoding::{
    DecodeContext, WireType, encode_key, encode_varint, encoded_len_varint, key_len, message,
    skip_field,
};
use prost::{DecodeError, Message};

use super::{Answer, Failure, Outcome, Solution, Summary};

/// The numbers of the field `answers`, and of the fields of `Answer`.
const ANSWERS: u32 = 1;
const SOLUTIONS: u32 = 1;
const SUMMARY: u32 = 2;
const ERROR: u32 = 3;

/// The numbers of the fields `Solution.sudoku` and `SudokuSolution.grid`.
const SUDOKU: u32 = 7;
const GRID: u32 = 1;

/// The encoded sizes of a 9x9 `SudokuSolution`, and of the first `Solution` if it holds one.
const GRID_BYTES: usize = 9 * (2 + 9);
const SUDOKU_SOLUTION_BYTES: usize = 2 + GRID_BYTES;

/// Enough for a summary without text.
const SHORT_SUMMARY_BYTES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BatchSolveResponse {
    /// What a client has received.
    pub answers: Vec<Answer>,
    /// What the daemon sends.
    pub encoded: Vec<EncodedAnswer>,
}

/// An `Answer`, built field by field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EncodedAnswer {
    bytes: Vec<u8>,
    /// The outcome and the nodes of its summary, if it has one.
    pub ending: Option<(Outcome, u64)>,
}

impl EncodedAnswer {
    /// An answer whose one solution is a 9x9 Sudoku, and the encoded size of that solution.
    pub fn of_sudoku(digits: &[[u8; 9]; 9]) -> (Self, usize) {
        let header = |field: u32, length: usize| {
            [(field << 3) as u8 | WireType::LengthDelimited as u8, length as u8]
        };
        let mut bytes = Vec::with_capacity(2 + SUDOKU_SOLUTION_BYTES + SHORT_SUMMARY_BYTES);
        bytes.extend_from_slice(&header(SOLUTIONS, SUDOKU_SOLUTION_BYTES));
        bytes.extend_from_slice(&header(SUDOKU, GRID_BYTES));
        for row in digits {
            bytes.extend_from_slice(&header(GRID, row.len()));
            bytes.extend_from_slice(row);
        }
        (Self { bytes, ending: None }, SUDOKU_SOLUTION_BYTES)
    }

    pub fn push_solution(&mut self, solution: &Solution) {
        message::encode(SOLUTIONS, solution, &mut self.bytes);
    }

    pub fn set_summary(&mut self, summary: &Summary) {
        self.bytes.reserve_exact(message::encoded_len(SUMMARY, summary));
        message::encode(SUMMARY, summary, &mut self.bytes);
        self.ending = Some((summary.outcome(), summary.nodes as u64));
    }

    pub fn set_error(&mut self, error: &Failure) {
        message::encode(ERROR, error, &mut self.bytes);
    }

    /// The bytes that it takes in a reply.
    pub fn framed_len(&self) -> usize {
        key_len(ANSWERS) + encoded_len_varint(self.bytes.len() as u64) + self.bytes.len()
    }

    /// Decodes it, changes it and encodes it again. The change must keep the outcome and the nodes.
    pub fn edit(&mut self, change: impl FnOnce(&mut Answer)) {
        let mut answer = Answer::decode(&self.bytes[..]).expect("only valid fields are added");
        change(&mut answer);
        self.bytes = answer.encode_to_vec();
    }
}

impl Message for BatchSolveResponse {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        message::encode_repeated(ANSWERS, &self.answers, buffer);
        for answer in &self.encoded {
            encode_key(ANSWERS, WireType::LengthDelimited, buffer);
            encode_varint(answer.bytes.len() as u64, buffer);
            buffer.put_slice(&answer.bytes);
        }
    }

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        match tag {
            ANSWERS => message::merge_repeated(wire_type, &mut self.answers, buffer, context),
            _ => skip_field(wire_type, tag, buffer, context),
        }
    }

    fn encoded_len(&self) -> usize {
        message::encoded_len_repeated(ANSWERS, &self.answers)
            + self.encoded.iter().map(EncodedAnswer::framed_len).sum::<usize>()
    }

    fn clear(&mut self) {
        *self = Self::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{SudokuSolution, solution};

    #[test]
    fn encoded_answers_have_the_bytes_of_the_generated_messages() {
        let grid = vec!["123456789".to_owned(); 9];
        let first = Solution {
            kind: Some(solution::Kind::Sudoku(SudokuSolution { grid })),
            ..Solution::default()
        };
        let second = Solution { index: 1, ..first.clone() };
        let summary = Summary { nodes: 300, ..Summary::default() };
        let error = Failure { code: 3, ..Failure::default() };

        let (mut encoded, solution_bytes) = EncodedAnswer::of_sudoku(&[*b"123456789"; 9]);
        assert_eq!(solution_bytes, first.encoded_len());
        encoded.push_solution(&second);
        encoded.set_summary(&summary);
        encoded.set_error(&error);
        let sent = BatchSolveResponse { answers: Vec::new(), encoded: vec![encoded] };

        let answer =
            Answer { solutions: vec![first, second], summary: Some(summary), error: Some(error) };
        let expected = BatchSolveResponse { answers: vec![answer], encoded: Vec::new() };
        assert_eq!(
            (sent.encode_to_vec(), sent.encoded_len()),
            (expected.encode_to_vec(), expected.encoded_len())
        );
        assert_eq!(BatchSolveResponse::decode(&sent.encode_to_vec()[..]).unwrap(), expected);
    }
}
