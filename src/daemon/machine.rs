//! The flags for threads, SIMD and word lists, which the daemon and a cluster worker share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::{Args, ValueEnum};

use super::config::default_threads;
use crate::input::check_name;
use crate::search::Simd;

#[derive(Debug, Args)]
pub struct MachineFlags {
    /// The number of search threads [default: one per processor]
    #[arg(long, env = "BACKTRACKD_THREADS", value_parser = clap::value_parser!(u16).range(0..=1024).map(usize::from))]
    threads: Option<usize>,

    /// The widest vector instructions to use
    #[arg(long, env = "BACKTRACKD_SIMD", value_enum, default_value_t = SimdChoice::Auto)]
    simd: SimdChoice,

    /// Offer the word list file at PATH as the dictionary NAME; may be repeated
    #[arg(long = "dictionary", env = "BACKTRACKD_DICTIONARY", value_name = "NAME=PATH", value_parser = parse_named_path)]
    pub dictionaries: Vec<(String, PathBuf)>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum SimdChoice {
    Auto,
    Avx512,
    Avx2,
    Off,
}

impl MachineFlags {
    /// As in a request, 0 means all processors.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads.and_then(NonZeroUsize::new).unwrap_or_else(default_threads)
    }

    pub fn simd(&self) -> Result<Simd, String> {
        let (wanted, widest) = match self.simd {
            SimdChoice::Auto => return Ok(Simd::detect()),
            SimdChoice::Avx512 => (Simd::Avx512, Simd::detect()),
            SimdChoice::Avx2 => (Simd::Avx2, Simd::detect()),
            SimdChoice::Off => return Ok(Simd::Off),
        };
        if wanted > widest {
            let (wanted, widest) = (wanted.name(), widest.name());
            return Err(format!(
                "--simd {wanted}: the widest level that this processor supports is \"{widest}\""
            ));
        }
        Ok(wanted)
    }
}

fn parse_named_path(text: &str) -> Result<(String, PathBuf), String> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=PATH")?;
    check_name("NAME", name).map_err(|error| error.to_string())?;
    Ok((name.to_owned(), path.into()))
}
