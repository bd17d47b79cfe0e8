//! Measures the release daemon through gRPC, and compares it with simple baselines. It needs Linux
//! and an idle machine. `cargo bench -- queens` runs one group, and
//! `docs/performance.md` gives the method.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/service/harness/mod.rs"]
mod harness;

mod cli;
mod cluster;
mod constraints;
mod counts;
mod crossword;
mod games;
mod jobs;
mod learning;
mod load;
mod making;
mod measure;
mod puzzles;
mod queens;
mod rated_puzzles;
mod soak;
mod streams;
mod word_hunt;
mod word_search;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let wanted: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    macro_rules! run {
        ($($group:ident),*) => {$(
            if wanted.is_empty() || wanted.iter().any(|name| name == stringify!($group)) {
                println!("\n{}", stringify!($group));
                $group::run().await;
            }
        )*};
    }
    run!(
        queens,
        word_search,
        word_hunt,
        crossword,
        puzzles,
        learning,
        counts,
        constraints,
        rated_puzzles,
        games,
        making,
        streams,
        jobs,
        cli,
        load,
        soak,
        cluster
    );
}
