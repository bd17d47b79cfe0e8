//! Flags whose choices are the values of one of the schema's enums.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::describe::enum_words;
use crate::schema;

/// Reads a name such as `rotate-180` as the number of `SYMMETRY_ROTATE_180`.
pub fn enum_parser(type_name: &str) -> impl TypedValueParser<Value = i32> + use<> {
    let descriptor = schema::descriptor("Problem")
        .parent_pool()
        .get_enum_by_name(&format!("backtrack.v1.{type_name}"));
    let descriptor = descriptor.expect("the type is in the schema");
    let values = descriptor.values().filter(|value| value.number() != 0);
    // clap takes only static names, unless a feature is enabled. There are a few dozen in all.
    let choices: Vec<(&'static str, i32)> = values
        .map(|value| (&*enum_words(value.name()).replace(' ', "-").leak(), value.number()))
        .collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).map(move |given| {
        let choice = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        choice.expect("clap has checked the name").1
    })
}
