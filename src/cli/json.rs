//! Messages as lines of proto JSON.

use std::io::{self, Write};
use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};

use super::terminal::is_active;
use crate::schema::BARE_DESCRIPTORS;

static SCHEMA: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(BARE_DESCRIPTORS).expect("the build made it"));

/// Writes the messages of one type.
pub struct JsonLines(MessageDescriptor);

impl JsonLines {
    pub fn of(type_name: &str) -> Self {
        let descriptor = SCHEMA.get_message_by_name(&format!("backtrack.v1.{type_name}"));
        Self(descriptor.expect("callers name types of the schema"))
    }

    pub fn write(&self, message: &impl Message, output: &mut impl Write) -> io::Result<()> {
        let message = DynamicMessage::decode(self.0.clone(), message.encode_to_vec().as_slice())?;
        let line = serde_json::to_string(&message)?;
        // JSON escapes only the controls below the space, and terminals obey more.
        for part in line.split_inclusive(is_active) {
            match part.char_indices().next_back().filter(|&(_, last)| is_active(last)) {
                Some((end, last)) => write!(output, "{}\\u{:04x}", &part[..end], u32::from(last))?,
                None => output.write_all(part.as_bytes())?,
            }
        }
        output.write_all(b"\n")
    }
}
