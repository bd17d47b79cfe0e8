//! `StepBatch`, which holds its steps already encoded.
//!
//! A search makes millions of steps a second. As generated structs, each would need allocations on
//! a worker that a network thread then frees, and that took most of the time of a stream.

use prost::bytes::{Buf, BufMut};
use prost::encoding::{DecodeContext, WireType, message, skip_field};
use prost::{DecodeError, Message};

use super::Step;

/// The number of the field `steps`.
const STEPS: u32 = 1;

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
    #[inline]
    pub fn push(&mut self, step: &Step) {
        message::encode(STEPS, step, &mut self.encoded);
    }

    pub fn steps(&self) -> Vec<Step> {
        DecodedBatch::decode(&self.encoded[..]).expect("only valid steps are pushed").steps
    }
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
        message::merge(wire_type, &mut step, buffer, context).map(|()| self.push(&step))
    }

    fn encoded_len(&self) -> usize {
        self.encoded.len()
    }

    fn clear(&mut self) {
        self.encoded.clear();
    }
}
