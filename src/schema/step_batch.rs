//! `StepBatch`, which holds its steps already encoded.
//!
//! A search makes millions of steps a second. As generated structs, each would need allocations on
//! a worker that a network thread then frees, and that took most of the time of a stream. Nearly
//! every number and length in a step fits in one byte, so the fields are written here directly,
//! in one pass.

use prost::bytes::{Buf, BufMut};
use prost::encoding::{DecodeContext, WireType, encode_varint, message, skip_field};
use prost::{DecodeError, Message};

use super::{Step, action_and_reason};
use crate::grid::Cell;
use crate::search;

/// The number of the field `steps`.
const STEPS: u32 = 1;

/// The numbers of the fields of `Step`.
const ACTION: u32 = 1;
const DEPTH: u32 = 2;
const CELL: u32 = 3;
const VALUE: u32 = 4;
const REASON: u32 = 5;
const LABEL: u32 = 6;
const CAUSES: u32 = 7;

/// The numbers of the fields of `Cell`.
const ROW: u32 = 1;
const COLUMN: u32 = 2;

/// A varint below this takes one byte.
const ONE_BYTE: usize = 0x80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct StepBatch {
    encoded: Vec<u8>,
}

#[derive(Message)]
struct DecodedBatch {
    #[prost(message, repeated, tag = "1")]
    steps: Vec<Step>,
}

impl StepBatch {
    pub fn push(&mut self, step: search::Step<'_>) {
        let (action, reason) = action_and_reason(step.action);
        put_delimited(&mut self.encoded, STEPS, |bytes| {
            put_number(bytes, ACTION, action as usize);
            put_number(bytes, DEPTH, step.depth);
            if let Some(cell) = step.assignment.cell {
                put_cell(bytes, CELL, cell);
            }
            put_text(bytes, VALUE, step.assignment.value);
            put_number(bytes, REASON, reason as usize);
            put_text(bytes, LABEL, step.assignment.label);
            step.causes.iter().for_each(|&cause| put_cell(bytes, CAUSES, cause));
        });
    }

    pub fn steps(&self) -> Vec<Step> {
        DecodedBatch::decode(&self.encoded[..]).expect("only valid steps are pushed").steps
    }
}

#[inline]
fn key(field: u32, wire_type: WireType) -> u8 {
    (field << 3) as u8 | wire_type as u8
}

#[inline]
fn put_number(bytes: &mut Vec<u8>, field: u32, number: usize) {
    let key = key(field, WireType::Varint);
    match number {
        0 => {}
        1..ONE_BYTE => bytes.extend_from_slice(&[key, number as u8]),
        _ => {
            bytes.push(key);
            encode_varint(number as u64, bytes);
        }
    }
}

#[inline]
fn put_text(bytes: &mut Vec<u8>, field: u32, text: &str) {
    if !text.is_empty() {
        put_delimited(bytes, field, |bytes| bytes.extend_from_slice(text.as_bytes()));
    }
}

#[inline]
fn put_cell(bytes: &mut Vec<u8>, field: u32, cell: Cell) {
    put_delimited(bytes, field, |bytes| {
        put_number(bytes, ROW, cell.row as usize);
        put_number(bytes, COLUMN, cell.column as usize);
    });
}

/// Leaves one byte for the length, and moves the content if its length needs more.
#[inline]
fn put_delimited(bytes: &mut Vec<u8>, field: u32, put_content: impl FnOnce(&mut Vec<u8>)) {
    bytes.extend_from_slice(&[key(field, WireType::LengthDelimited), 0]);
    let start = bytes.len();
    put_content(bytes);
    match bytes.len() - start {
        length @ ..ONE_BYTE => bytes[start - 1] = length as u8,
        _ => insert_long_length(bytes, start),
    }
}

#[cold]
fn insert_long_length(bytes: &mut Vec<u8>, start: usize) {
    let mut length = Vec::new();
    encode_varint((bytes.len() - start) as u64, &mut length);
    bytes.splice(start - 1..start, length);
}

impl Message for StepBatch {
    fn encode_raw(&self, buffer: &mut impl BufMut) {
        buffer.put_slice(&self.encoded);
    }

    fn merge_field(
        &mut self,
        tag: u32,
        wire_type: WireType,
        buffer: &mut impl Buf,
        context: DecodeContext,
    ) -> Result<(), DecodeError> {
        if tag != STEPS {
            return skip_field(wire_type, tag, buffer, context);
        }
        let mut step = Step::default();
        message::merge(wire_type, &mut step, buffer, context)?;
        message::encode(STEPS, &step, &mut self.encoded);
        Ok(())
    }

    fn encoded_len(&self) -> usize {
        self.encoded.len()
    }

    fn clear(&mut self) {
        self.encoded.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Action, Assignment, RejectReason};

    #[test]
    fn steps_are_encoded_exactly_like_the_generated_message() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut size = || [0, 1, 2, 9, 127, 128, 300, 16_384][random.usize(..8)];
        let actions = [
            Action::Choose,
            Action::Infer,
            Action::Unchoose,
            Action::Reject(RejectReason::Mismatch),
            Action::Reject(RejectReason::DeadEnd),
        ];
        let (mut batch, mut expected) = (StepBatch::default(), DecodedBatch::default());
        for action in actions.into_iter().cycle().take(500) {
            let (value, label) = ("x".repeat(size()), "é".repeat(size()));
            let cell = (size() > 1).then(|| Cell::new(size(), size()));
            let causes = Vec::from_iter((0..size() % 100).map(|_| Cell::new(size(), size())));
            let assignment = Assignment { cell, value: &value, label: &label };
            let step = search::Step { action, depth: size(), assignment, causes: &causes };
            batch.push(step);
            expected.steps.push(step.into());
        }
        assert!(batch.encode_to_vec() == expected.encode_to_vec());
    }
}
