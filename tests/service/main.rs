//! The daemon, tested through gRPC. One program, since each would be linked on its own.
#![cfg(unix)]

#[allow(dead_code, reason = "the benchmarks use the rest")]
mod harness;

mod access;
mod analyze;
mod arbitrary;
mod arrangements;
mod batch;
mod checkers;
mod chess_mate;
mod cli;
mod cli_crossword;
mod cli_files;
mod cli_making;
mod cli_puz;
mod cli_signals;
mod cli_tls;
mod cli_watch;
mod connections;
mod constraints;
mod contract;
mod crashes;
mod crossword;
mod crossword_setting;
mod data_folder;
mod dictionaries;
mod exact_cover;
mod explain;
mod failed_jobs;
#[cfg(target_os = "linux")]
mod full_disk;
mod generation;
mod http_access;
mod http_calls;
mod jobs;
mod large_counts;
mod large_requests;
mod learning;
mod limits;
mod maze;
mod memory;
mod n_queens;
mod oracle;
mod process;
mod rated_puzzles;
mod read_file;
mod requests;
mod samples;
mod spellings;
mod streams;
mod sudoku;
mod sudoku_variants;
mod word_hunt;
mod word_search;
mod write_file;
