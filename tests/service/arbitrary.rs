//! Random requests. They are generated from the schema, so a new problem is covered automatically.

use fastrand::Rng;
use prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Value, json};
use tonic::Code;

use crate::harness::*;

/// Fragments of every problem's input, and characters that often break text handling.
const PIECES: [&str; 36] = [
    "a", "A", "b", "ab", "S", "G", ".", "..", "....", "#", "1", "2", "0", "12", " ", ",", ";",
    "\t", "\n", "\r\n", ":", "-", "|", "é", "e\u{301}", "\u{301}", "ß", "İ", "\u{FEFF}", "\0",
    "🇫🇷", "\"", "/", "W", "B", "K",
];

const NUMBERS: [i64; 14] = [0, 0, 0, 1, 1, 2, 3, 4, 5, 8, 40, -1, i32::MAX as i64, i32::MIN as i64];

fn text(random: &mut Rng) -> String {
    // Drawing from only a few different pieces makes valid input more likely.
    let first = random.usize(..PIECES.len());
    let pieces = &PIECES[first..random.usize(first + 1..=PIECES.len().min(first + 4))];
    (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

fn arbitrary_message(descriptor: &MessageDescriptor, random: &mut Rng) -> Value {
    if descriptor.full_name() == "google.protobuf.Duration" {
        return ["0s", "0.000000001s", "0.001s", "-1s"][random.usize(..4)].into();
    }
    let chosen = descriptor.oneofs().next().and_then(|oneof| random.choice(oneof.fields()));
    let fields = descriptor.fields().filter_map(|field| {
        let is_allowed = field.containing_oneof().is_none() || Some(&field) == chosen.as_ref();
        (is_allowed && random.u8(..4) > 0)
            .then(|| (field.name().to_owned(), arbitrary_field(&field, random)))
    });
    Value::Object(fields.collect())
}

fn arbitrary_field(field: &FieldDescriptor, random: &mut Rng) -> Value {
    let count = random.usize(..5);
    let mut one = || match field.kind() {
        Kind::Message(descriptor) => arbitrary_message(&descriptor, random),
        Kind::Enum(descriptor) => random.usize(..=descriptor.values().len()).into(),
        Kind::String => text(random).into(),
        Kind::Bool => random.bool().into(),
        _ => NUMBERS[random.usize(..NUMBERS.len())].into(),
    };
    if field.is_list() { (0..count).map(|_| one()).collect() } else { one() }
}

/// Makes a small change to a valid request, which then reaches deeper code than a random one.
fn mutate(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(fields) => {
            random.choice(fields.values_mut()).into_iter().for_each(|field| mutate(field, random))
        }
        Value::Array(items) if !items.is_empty() && random.u8(..5) == 0 => {
            drop(items.remove(random.usize(..items.len())))
        }
        Value::Array(items) => {
            random.choice(items.iter_mut()).into_iter().for_each(|item| mutate(item, random))
        }
        Value::String(given) if !given.starts_with("ADJACENCY") => {
            let start = given.floor_char_boundary(random.usize(..=given.len()));
            let end = given.ceil_char_boundary(start + random.usize(..2));
            given.replace_range(start..end, PIECES[random.usize(..PIECES.len())]);
        }
        Value::Number(_) => *value = NUMBERS[random.usize(..NUMBERS.len())].into(),
        _ => {}
    }
}

#[tokio::test]
async fn every_recipe_gets_a_summary_or_a_clear_error() {
    let server = Server::start(&[]).await;
    let request = SCHEMA.get_message_by_name("backtrack.v1.GenerateRequest").unwrap();
    let recipes: Vec<_> = request.oneofs().next().unwrap().fields().collect();
    let (mut random, mut accepted) = (Rng::with_seed(15), 0);
    for round in 0..2_000 {
        let recipe = &recipes[random.usize(..recipes.len())];
        let mut request = json!({recipe.name(): arbitrary_field(recipe, &mut random)});
        if round % 4 == 0 {
            let words = [text(&mut random), text(&mut random)];
            let (rows, columns) = (random.u8(1..9), random.u8(1..9));
            request = json!({"word_search": {"words": words, "rows": rows, "columns": columns}});
        }
        request["time_limit"] = "0.003s".into();
        match server.open_generate(request.clone()).await {
            Ok(events) => accepted += read_puzzles(events).await.0.len(),
            Err(status) => {
                let is_clear = [Code::InvalidArgument, Code::NotFound].contains(&status.code());
                assert!(
                    is_clear && !status.message().contains(char::is_control),
                    "{request}: {status:?}"
                );
            }
        }
    }
    assert!(accepted > 0);
}

#[tokio::test]
async fn every_request_gets_a_summary_or_a_clear_error() {
    let server = Server::start(&[]).await;
    let kinds: Vec<_> =
        SCHEMA.get_message_by_name("backtrack.v1.Problem").unwrap().fields().collect();
    let option_fields: Vec<_> =
        SCHEMA.get_message_by_name("backtrack.v1.Options").unwrap().fields().collect();
    let others = [
        word_hunt(&["ab,a", "b,é"], json!({"words": ["aba", "bé;7"], "exclude": ["a"]})),
        json!({"chess_mate": {"fen": "r3k3/8/8/3pP3/8/8/1Q6/4K2R w Kq d6 0 1", "mate_in": 2}}),
        json!({"checkers": {"fen": "B:W18,K24,27-29:B12,K16,20", "plies": 4}}),
    ];
    let valid: Vec<_> = samples().chain(others).collect();

    let (mut random, mut outcomes) = (Rng::with_seed(14), [0, 0]);
    for round in 0..6_000 {
        let mut problem = valid[random.usize(..valid.len())].clone();
        (0..random.usize(..3)).for_each(|_| mutate(&mut problem, &mut random));
        if round % 2 == 0 {
            let kind = &kinds[random.usize(..kinds.len())];
            problem = json!({kind.name(): arbitrary_field(kind, &mut random)});
        }
        let mut options = json!({"goal": random.u8(..4), "trace": random.u8(..4)});
        for field in random.choose_multiple(option_fields.iter(), 2) {
            options[field.name()] = arbitrary_field(field, &mut random);
        }
        options["node_limit"] = random.u32(1..300).into();

        match server.open(&problem, options.clone()).await {
            Ok(stream) => {
                outcomes[0] += Stream::read(stream)
                    .await
                    .map(|_| 1)
                    .unwrap_or_else(|status| panic!("{problem} {options}: {status:?}"))
            }
            Err(status) => {
                let names_field =
                    ["problem", "options."].iter().any(|field| status.message().starts_with(field));
                let is_clear = (status.code() == Code::InvalidArgument && names_field)
                    || status.code() == Code::NotFound;
                assert!(
                    is_clear && !status.message().contains(char::is_control),
                    "{problem} {options}: {status:?}"
                );
                outcomes[1] += 1;
            }
        }
    }
    assert!(outcomes[0] > 1_000 && outcomes[1] > 1_000, "{outcomes:?}");
}
