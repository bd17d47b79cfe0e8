//! `backtrack minizinc install`: registers this program as a MiniZinc solver.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Subcommand;
use serde_json::json;

use super::error::{CliError, Result};
use super::terminal::print_note;
use super::verdict::Verdict;

macro_rules! library {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../minizinc/", $name)))),*]
    };
}

/// The files that tell MiniZinc which constraints are native, with their contents.
const LIBRARY: &[(&str, &str)] = &library![
    "fzn_all_different_int.mzn",
    "fzn_circuit.mzn",
    "fzn_count_eq.mzn",
    "fzn_count_geq.mzn",
    "fzn_count_gt.mzn",
    "fzn_count_leq.mzn",
    "fzn_count_lt.mzn",
    "fzn_count_neq.mzn",
    "fzn_cumulative.mzn",
    "fzn_inverse.mzn",
    "fzn_lex_less_bool.mzn",
    "fzn_lex_less_int.mzn",
    "fzn_lex_lesseq_bool.mzn",
    "fzn_lex_lesseq_int.mzn",
    "fzn_regular.mzn",
    "fzn_table_bool.mzn",
    "fzn_table_int.mzn",
    "redefinitions-2.0.mzn",
    "redefinitions.mzn",
];

/// The library's folder, beside the configuration.
const LIBRARY_FOLDER: &str = "backtrack-library";

#[derive(Debug, Subcommand)]
pub enum MiniZincCommand {
    /// Write the solver configuration and library, so that `minizinc --solver backtrack` works
    Install {
        /// A folder in MZN_SOLVER_PATH [default: ~/.minizinc/solvers]
        folder: Option<PathBuf>,
    },
}

pub fn run(MiniZincCommand::Install { folder }: MiniZincCommand) -> Result<Verdict> {
    let default = || dirs::home_dir().map(|home| home.join(".minizinc/solvers"));
    let is_default = folder.is_none();
    let folder = folder
        .or_else(default)
        .ok_or_else(|| CliError::new("there is no home folder: name a folder"))?;
    let program = std::env::current_exe()
        .map_err(|error| CliError::about("cannot find this program", error))?;
    let program = program
        .to_str()
        .ok_or_else(|| CliError::new("MiniZinc needs this program's path to be UTF-8"))?;
    let configuration = json!({
        "id": "backtrack",
        "name": "Backtrack",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "executable": [program, "flatzinc"],
        "mznlib": LIBRARY_FOLDER,
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-i", "-n", "-f", "-p", "-r", "-s", "-t"],
    });
    write_files(&folder, &format!("{configuration:#}\n")).map_err(|error| {
        CliError::about(format_args!("cannot write to {}", folder.display()), error)
    })?;
    let setting = if is_default { "" } else { ", with that folder in MZN_SOLVER_PATH" };
    print_note(format_args!(
        "Installed in {}. Run minizinc --solver backtrack MODEL{setting}.",
        folder.display()
    ));
    Ok(Verdict::Success)
}

/// The configuration comes last, so that MiniZinc never finds it without its library.
fn write_files(folder: &Path, configuration: &str) -> std::io::Result<()> {
    let library = folder.join(LIBRARY_FOLDER);
    fs::create_dir_all(&library)?;
    LIBRARY.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;
    fs::write(folder.join("backtrack.msc"), configuration)
}
