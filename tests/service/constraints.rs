//! Constraint models and FlatZinc, through the API and the command line.

use serde_json::{Value, json};

use crate::cli::run;
use crate::harness::schema::solution::Kind;
use crate::harness::schema::{Action, Outcome, StopReason};
use crate::harness::*;

fn model(variables: Value, constraints: Value) -> Value {
    json!({"constraints": {"variables": variables, "constraints": constraints}})
}

fn range(name: &str, min: i64, max: i64) -> Value {
    json!({"name": name, "min": min, "max": max})
}

fn less(one: &str, other: &str) -> Value {
    json!({"linear": {"variables": [one, other], "coefficients": [1, -1], "relation": "RELATION_LESS"}})
}

/// The values and the objective of each solution.
fn solutions(stream: &Stream) -> Vec<(Vec<i64>, i64)> {
    let values = |kind| match kind {
        Kind::Constraints(solution) => (solution.values, solution.objective),
        kind => panic!("{kind:?}"),
    };
    stream.kinds().into_iter().map(values).collect()
}

#[tokio::test]
async fn the_textbook_search_names_its_variables_and_the_causes_of_its_rejections() {
    let server = Server::start(&[]).await;
    let variable = |name, column| json!({"name": name, "min": 1, "max": 2, "cell": {"row": 1, "column": column}});
    let problem = model(
        json!([variable("a", 0), variable("b", 2)]),
        json!([{"all_different": {"variables": ["a", "b"]}}]),
    );
    let options =
        json!({"strategy": "STRATEGY_TEXTBOOK", "trace": "TRACE_STEPS", "pictures": true});
    let stream = server.solve(&problem, options).await;
    let steps = stream
        .steps
        .iter()
        .map(|step| (step.action(), &*step.label, &*step.value, pairs(&step.causes)));
    let expected = [
        (Action::Choose, "a", "1", vec![]),
        (Action::Reject, "b", "1", vec![(1, 0)]),
        (Action::Choose, "b", "2", vec![]),
    ];
    assert_eq!(Vec::from_iter(steps), expected);
    assert_eq!(stream.started.board, [". . .", ". . ."]);
    assert_eq!(stream.solutions[0].picture, [". . .", "1 . 2"]);
}

#[tokio::test]
async fn an_objective_makes_best_the_default_and_is_ignored_by_a_count() {
    let server = Server::start(&[]).await;
    let plain = model(json!([range("x", 0, 9), range("y", 0, 9)]), json!([less("x", "y")]));
    assert!(server.invalid(&plain, json!({"goal": "GOAL_BEST"})).await.contains("options.goal"));
    for (maximize, optimum) in [(true, (vec![8, 9], 15)), (false, (vec![0, 9], -9))] {
        let objective =
            json!({"variables": ["x", "y"], "coefficients": [3, -1], "maximize": maximize});
        let problem = with(
            &plain,
            json!({"constraints": with(&plain["constraints"], json!({"objective": objective}))}),
        );
        for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
            let best = server.solve(&problem, json!({"strategy": strategy})).await;
            assert_eq!(
                (solutions(&best).last(), best.summary.stop_reason()),
                (Some(&optimum), StopReason::Exhausted)
            );
            assert!(solutions(&best).is_sorted_by(|one, other| if maximize {
                one.1 < other.1
            } else {
                one.1 > other.1
            }));
        }
        assert_eq!(server.count(&problem, json!({})).await, 45);
    }
}

#[tokio::test]
async fn huge_domains_are_solved_exactly_or_refused() {
    let server = Server::start(&[]).await;
    let limit = 1 << 62;
    let sum = |coefficients: [i64; 2], constant: i64| {
        let linear =
            json!({"variables": ["x", "y"], "coefficients": coefficients, "constant": constant});
        model(
            json!([range("x", 0, limit), range("y", limit - 2, limit)]),
            json!([{"linear": linear}]),
        )
    };
    let stream = server.solve(&sum([1 << 40, -(1 << 41)], 0), json!({"goal": "GOAL_ALL"})).await;
    assert_eq!(stream.outcome_and_reason(), (Outcome::Unsolvable, StopReason::Exhausted));
    let stream = server.solve(&sum([3, -2], 1), json!({"goal": "GOAL_ALL"})).await;
    assert_eq!(solutions(&stream), [(vec![i64::MAX / 3 + 1, limit], 0)]);
    assert!(server.invalid(&sum([i64::MAX, i64::MIN], 0), json!({})).await.contains("overflow"));

    let wide = model(json!([range("x", -5, 20_000)]), json!([]));
    for strategy in ["STRATEGY_AUTO", "STRATEGY_TEXTBOOK"] {
        let listed = server.solve(&wide, json!({"goal": "GOAL_ALL", "strategy": strategy})).await;
        assert!(solutions(&listed).iter().map(|solution| solution.0[0]).eq(-5..=20_000));
    }
}

#[tokio::test]
async fn an_endless_propagation_stops_at_the_time_limit_even_when_resumed() {
    let server = Server::start(&[]).await;
    let problem = model(
        json!([range("x", 0, 1 << 60), range("y", 0, 1 << 60)]),
        json!([less("x", "y"), less("y", "x")]),
    );
    let options = json!({"goal": "GOAL_COUNT", "time_limit": "0.02s"});
    let first = server.solve(&problem, options.clone()).await;
    assert_eq!(first.outcome_and_reason(), (Outcome::Unknown, StopReason::TimeLimit));
    let resumed = server
        .solve(&problem, with(&options, json!({"resume_token": first.summary.resume_token})))
        .await;
    assert_eq!(resumed.outcome_and_reason(), (Outcome::Unknown, StopReason::TimeLimit));
}

#[tokio::test]
async fn a_bad_model_is_refused_with_the_field_and_the_cause() {
    let server = Server::start(&[]).await;
    let (x, cell) = (range("x", 0, 3), json!({"cell": {"row": 0, "column": 0}}));
    let constrained = |constraint| model(json!([x]), json!([constraint]));
    let cases = [
        (model(json!([]), json!([])), "variables: is empty"),
        (model(json!([x, x]), json!([])), "variables[1].name: \"x\" is declared twice"),
        (model(json!([range("x", 3, 2)]), json!([])), "variables[0].min: \"x\": the minimum 3"),
        (model(json!([range("x", 0, i64::MAX)]), json!([])), "variables[0].max: \"x\": the value"),
        (
            model(json!([with(&x, cell.clone()), with(&range("y", 0, 1), cell)]), json!([])),
            "\"x\" has the same cell",
        ),
        (constrained(json!({})), "constraints[0]: is empty"),
        (
            constrained(json!({"count": {"variables": ["x", "X"]}})),
            "constraints[0].count.variables[1]: \"X\" is not",
        ),
        (
            constrained(json!({"linear": {"variables": ["x"], "coefficients": [1, 2]}})),
            "linear.coefficients: has 2",
        ),
        (
            constrained(json!({"table": {"variables": ["x"], "tuples": [{}]}})),
            "table.tuples[0].values: has 0",
        ),
        (
            constrained(json!({"all_different": {"variables": ["x"], "offsets": [i64::MIN]}})),
            "the offset",
        ),
        (
            json!({"flatzinc": {"model": "\nvar float: f;"}}),
            "flatzinc.model: line 2: \"f\": floats",
        ),
    ];
    for (problem, cause) in cases {
        let message = server.open(&problem, json!({})).await.unwrap_err().message().to_owned();
        assert!(message.contains(cause), "{message}");
    }
    let impossible = constrained(json!({"linear": {"variables": ["x", "x"], "constant": 3}}));
    assert!(
        server
            .solve(&impossible, json!({}))
            .await
            .summary
            .explanation
            .starts_with("constraints[0] cannot hold")
    );
}

#[test]
fn the_constraints_command_reads_a_model_or_a_request_and_locates_errors() {
    let problem = model(json!([range("x", 1, 2), range("y", 1, 2)]), json!([less("y", "x")]));
    for file in [&problem["constraints"], &problem, &json!({"problem": problem})] {
        run("constraints -", format!("\u{FEFF}{file:#}")).assert_prints("x = 2\ny = 1\n");
    }
    run("constraints -", "{\n\"variable\": []}")
        .assert_fails("line 2: the JSON cannot be read: unrecognized field");
    let misspelt = model(json!([range("x", 1, 2)]), json!([less("x", "z")]));
    run("constraints -", misspelt.to_string())
        .assert_fails("input: constraints[0].linear.variables[1]: \"z\"");
}

#[test]
fn the_flatzinc_command_follows_the_solver_conventions() {
    let model = |rest: &str| format!("var 1..3: x :: output_var;\nvar bool: hidden;\n{rest};");
    let (satisfy, maximize) = (
        model("solve satisfy"),
        model("solve :: int_search([x], input_order, indomain_min, complete) maximize x"),
    );
    let printed = |values: &[i32], end: &str| {
        values.iter().map(|x| format!("x = {x};\n----------\n")).collect::<String>() + end
    };
    run("flatzinc -", &satisfy).assert_prints(&printed(&[1], ""));
    run("flatzinc - -a -p 2", &satisfy).assert_prints(&printed(&[1, 2, 3], "==========\n"));
    run("flatzinc - -n 2 -r 7 -f", &satisfy).assert_prints(&printed(&[1, 2], ""));
    run("flatzinc -", &maximize).assert_prints(&printed(&[3], "==========\n"));
    run("flatzinc - -i", &maximize).assert_prints(&printed(&[1, 2, 3], "==========\n"));
    run("flatzinc - --count", &satisfy).assert_prints("3\n");
    run("flatzinc -", model("constraint int_lt(x, 1);\nsolve satisfy"))
        .assert_prints("=====UNSATISFIABLE=====\n");
    let endless =
        "var int: a; var int: b; constraint int_lt(a, b); constraint int_lt(b, a); solve satisfy;";
    run("flatzinc - -t 20", endless).assert_prints("=====UNKNOWN=====\n");
    assert!(
        run("flatzinc - -s", &maximize).stdout.contains("==========\n%%%mzn-stat: solutions=3\n")
    );
    run("flatzinc -", model("constraint nope(x);\nsolve satisfy")).assert_fails("line 3: \"nope\"");
}
