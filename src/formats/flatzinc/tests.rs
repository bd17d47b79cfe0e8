//! Each predicate against a formula, and the errors of the reader.

use std::sync::Arc;

use super::{maximizes, parse};
use crate::constraints::{ConstraintSearch, Network, SearchMode};
use crate::search::blocking::solve;
use crate::search::{Budget, Objective};

fn outputs(text: &str) -> Vec<String> {
    let (model, outputs) = parse(text).unwrap();
    let search =
        ConstraintSearch::new(Network::compile(model).into(), Arc::new(outputs), SearchMode::List);
    solve(search, Objective::Satisfy, Budget::UNLIMITED)
        .solutions
        .into_iter()
        .map(|output| output.text)
        .collect()
}

/// A call, and its meaning in terms of the integers `x`, `y` and `z` and the Booleans `p`, `q` and `r`.
type Case = (&'static str, fn([i64; 3], [bool; 3]) -> bool);

const CASES: &[Case] = &[
    ("int_eq(x, y)", |[x, y, _], _| x == y),
    ("int_ne_reif(x, 1, p)", |[x, ..], [p, ..]| p == (x != 1)),
    ("int_lt_reif(x, y, p)", |[x, y, _], [p, ..]| p == (x < y)),
    ("int_le(2, x)", |[x, ..], _| 2 <= x),
    ("int_lin_eq_reif([2, -1], [x, y], 1, p)", |[x, y, _], [p, ..]| p == (2 * x - y == 1)),
    ("int_lin_ne([1, 1, 1], [x, y, z], 0)", |[x, y, z], _| x + y + z != 0),
    ("bool_lin_eq([1, 2], [p, q], x)", |[x, ..], [p, q, _]| i64::from(p) + 2 * i64::from(q) == x),
    ("int_plus(x, y, z)", |[x, y, z], _| x + y == z),
    ("int_times(x, y, z)", |[x, y, z], _| x * y == z),
    ("int_div(x, y, z)", |[x, y, z], _| y != 0 && x / y == z),
    ("int_mod(x, y, z)", |[x, y, z], _| y != 0 && x % y == z),
    ("int_pow(x, 3, z)", |[x, _, z], _| x * x * x == z),
    ("int_abs(x, y)", |[x, y, _], _| x.abs() == y),
    ("int_min(x, y, z)", |[x, y, z], _| x.min(y) == z),
    ("array_int_maximum(x, [y, z, 0])", |[x, y, z], _| x == y.max(z).max(0)),
    ("array_int_element(x, [-1, 2], y)", |[x, y, _], _| [(1, -1), (2, 2)].contains(&(x, y))),
    ("array_var_bool_element(x, [p, q], r)", |[x, ..], [p, q, r]| {
        [(1, p), (2, q)].contains(&(x, r))
    }),
    ("set_in_reif(x, {-2, 0, 1}, p)", |[x, ..], [p, ..]| p == [-2, 0, 1].contains(&x)),
    ("bool2int(p, x)", |[x, ..], [p, ..]| x == i64::from(p)),
    ("bool_not(p, q)", |_, [p, q, _]| p != q),
    ("bool_xor(p, q, r)", |_, [p, q, r]| r == (p != q)),
    ("bool_and(p, q, r)", |_, [p, q, r]| r == (p && q)),
    ("bool_le_reif(p, q, r)", |_, [p, q, r]| r == (!p || q)),
    ("array_bool_or([p, q], r)", |_, [p, q, r]| r == (p || q)),
    ("array_bool_and([], r)", |_, [.., r]| r),
    ("array_bool_xor([p, q, r])", |_, [p, q, r]| p ^ q ^ r),
    ("bool_clause_reif([p], [q], r)", |_, [p, q, r]| r == (p || !q)),
    ("fzn_all_different_int([x, y, 0])", |[x, y, _], _| x != y && x != 0 && y != 0),
    ("fzn_count_neq([x, y], 1, z)", |[x, y, z], _| z != i64::from(x == 1) + i64::from(y == 1)),
    ("fzn_count_lt([x, y], 1, z)", |[x, y, z], _| z < i64::from(x == 1) + i64::from(y == 1)),
    ("fzn_count_leq([x, y], 1, z)", |[x, y, z], _| z <= i64::from(x == 1) + i64::from(y == 1)),
    ("fzn_count_gt([x, y], 1, z)", |[x, y, z], _| z > i64::from(x == 1) + i64::from(y == 1)),
    ("fzn_count_geq([x, y], 1, z)", |[x, y, z], _| z >= i64::from(x == 1) + i64::from(y == 1)),
    ("fzn_count_eq([x, y], 1, z)", |[x, y, z], _| i64::from(x == 1) + i64::from(y == 1) == z),
    ("fzn_lex_less_int([x, y], [y, z])", |[x, y, z], _| (x, y) < (y, z)),
    ("fzn_cumulative([x, y], [2, 1], [1, 1], 1)", |[x, y, _], _| x + 2 <= y || y < x),
    ("backtrack_table_int([x, y, z], [0, 1, 2, 2, 2, -1])", |all, _| {
        [[0, 1, 2], [2, 2, -1]].contains(&all)
    }),
    ("backtrack_circuit([x, y, z], 0)", |all, _| [[1, 2, 0], [2, 0, 1]].contains(&all)),
    ("backtrack_inverse([x, y], 0, [z, 1], 1)", |all, _| all == [1, 2, 0]),
    ("backtrack_regular([x, y], 2, 2, [2, 0, 0, 2], 1, 2..2)", |[x, y, _], _| (x, y) == (1, 2)),
];

#[test]
fn each_predicate_has_its_standard_meaning() {
    let declare = |kind, names: [char; 3]| {
        names.map(|name| format!("var {kind}: {name} :: output_var;\n")).concat()
    };
    let declarations = declare("-2..2", ['x', 'y', 'z']) + &declare("bool", ['p', 'q', 'r']);
    for (call, holds) in CASES {
        let assignments = (0..1_000).map(|code| {
            ([1, 5, 25].map(|unit| code / 8 / unit % 5 - 2), [1, 2, 4].map(|bit| code & bit != 0))
        });
        let mut expected: Vec<_> = (assignments
            .filter(|&(integers, booleans)| holds(integers, booleans)))
        .map(|([x, y, z], [p, q, r])| {
            format!("x = {x};\ny = {y};\nz = {z};\np = {p};\nq = {q};\nr = {r};\n")
        })
        .collect();
        let mut found = outputs(&format!("{declarations}constraint {call};\nsolve satisfy;"));
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{call}");
    }
}

#[test]
fn arrays_aliases_comments_and_annotations_are_read() {
    let model = "\u{FEFF}predicate p(array [int] of var int: x); % maximize\r\n\
        array [1..2] of int: k = [0x10, -0o7];\r\
        var {1, 5}: a :: mzn_path(\"a;\\\"%\");\n\
        var 2..9: b :: output_var = a;\n\
        array [1..2] of var int: g :: output_array([0..0, 3..4]) = [b, k[1]];\n\
        var 1..3: c :: output_var;\n\
        solve :: restart_geometric(1.5e0, 10) :: seq_search([int_search([c], input_order, indomain_max, complete)])\n\
        satisfy; % minimize";
    let expected =
        [3, 2, 1].map(|c| format!("b = 5;\ng = array2d(0..0, 3..4, [5, 16]);\nc = {c};\n"));
    assert_eq!(outputs(model), expected);
    assert_eq!((maximizes(model), maximizes("solve\nmaximize\nx;\n% satisfy")), (None, Some(true)));
}

#[test]
fn an_error_names_its_line_and_its_cause() {
    let deep = format!("constraint p({});", "[".repeat(100_000));
    let repeated =
        format!("array [1..2000] of var 0..1: a;{}", "constraint fzn_circuit(a);".repeat(1_000));
    let cases = [
        ("var 0.0..1.0: y;", "\"y\": floats are not supported"),
        ("var set of 1..3: s;", "set variables are not supported"),
        ("constraint no_such(x);", "\"no_such\": no predicate with this name and 1 arguments"),
        ("constraint int_eq(x, y);", "\"y\" is not declared"),
        ("constraint bool_clause([x], []);", "expected a Boolean"),
        ("constraint int_lin_eq([1], [x, x], 0);", "as many coefficients as variables"),
        ("var 1..: y;", "expected an integer of 64 bits, found \":\""),
        ("var 1..9223372036854775808: y;", "expected an integer of 64 bits"),
        ("var 1..9223372036854775807: y;", "outside the range"),
        ("var bool: x;", "\"x\" is declared twice"),
        ("array [1..4000000000] of var bool: a;", "the model is too large"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "does not match its size"),
        ("include \"globals.mzn\";", "compile MiniZinc to FlatZinc first"),
        ("solve satisfy; solve satisfy;", "nothing may follow"),
        ("var bool: y;", "ends without a solve item"),
        (&deep, "nested more than 64 deep"),
        (&repeated, "the model is too large"),
    ];
    for (line, cause) in cases {
        let error = parse(&format!("var 1..3: x;\n{line}\n")).err().expect(line).to_string();
        assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
    }
}
