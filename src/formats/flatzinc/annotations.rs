//! Search annotations. Other annotations are hints that a solver may ignore, and ours does.

use super::parser::Expression;
use super::translator::{Result, Translator};
use crate::constraints::{Phase, ValueOrder, VariableOrder};

pub fn add_phases(translator: &mut Translator<'_>, annotation: &Expression<'_>) -> Result<()> {
    let Expression::Call(name, arguments) = annotation else { return Ok(()) };
    match (*name, &arguments[..]) {
        ("seq_search", [Expression::Array(searches)]) => {
            searches.iter().try_for_each(|search| add_phases(translator, search))
        }
        (
            "int_search" | "bool_search",
            [variables, Expression::Name(selection), Expression::Name(choice), ..],
        ) => {
            let variables =
                translator.evaluate(variables).and_then(|array| translator.variables(&array))?;
            let (variable_order, value_order) = (variable_order(selection), value_order(choice));
            translator.model.phases.push(Phase { variables, variable_order, value_order });
            Ok(())
        }
        _ => Ok(()),
    }
}

fn variable_order(name: &str) -> VariableOrder {
    match name {
        "input_order" => VariableOrder::InputOrder,
        "first_fail" => VariableOrder::FirstFail,
        "anti_first_fail" => VariableOrder::AntiFirstFail,
        "smallest" => VariableOrder::Smallest,
        "largest" => VariableOrder::Largest,
        "occurrence" => VariableOrder::Occurrence,
        "most_constrained" => VariableOrder::MostConstrained,
        "max_regret" => VariableOrder::MaxRegret,
        _ => VariableOrder::DomWdeg,
    }
}

fn value_order(name: &str) -> ValueOrder {
    match name {
        "indomain_max" | "outdomain_min" => ValueOrder::Max,
        "indomain_middle" => ValueOrder::Middle,
        "indomain_median" => ValueOrder::Median,
        "indomain_random" | "outdomain_random" => ValueOrder::Random,
        "indomain_split" | "indomain_split_random" | "indomain_interval" => ValueOrder::Split,
        "indomain_reverse_split" => ValueOrder::ReverseSplit,
        _ => ValueOrder::Min,
    }
}
