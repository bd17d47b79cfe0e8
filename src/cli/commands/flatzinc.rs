//! The `flatzinc` command, which follows the conventions that MiniZinc expects of a solver.

use std::io::{self, Write};
use std::time::Duration;

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::FileFlags;
use crate::cli::problem_input::{Conventions, ProblemInput, SingleProblem};
use crate::cli::terminal::escape_controls;
use crate::formats::{Origin, flatzinc};
use crate::schema::{
    self, FlatZinc, FlatZincSolution, Goal, Options, Outcome, Solution, StopReason, Summary,
    problem, solution,
};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    #[command(flatten)]
    standard: StandardFlags,
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Standard FlatZinc flags")]
struct StandardFlags {
    /// Print all solutions or, when optimising, each improving one
    #[arg(short = 'a')]
    all_solutions: bool,

    /// When optimising, print each improving solution
    #[arg(short = 'i')]
    intermediate: bool,

    /// Stop after this many solutions
    #[arg(short = 'n', value_name = "COUNT")]
    solution_limit: Option<i64>,

    /// Ignore the order of the search annotations
    #[arg(short = 'f')]
    free_search: bool,

    /// Use at most this many threads
    #[arg(short = 'p', value_name = "COUNT")]
    parallel: Option<i32>,

    /// The random seed
    #[arg(short = 'r', value_name = "SEED", allow_negative_numbers = true)]
    random_seed: Option<i64>,

    /// Print statistics
    #[arg(short = 's')]
    statistics: bool,

    /// Stop after this many milliseconds
    #[arg(short = 't', value_name = "MILLISECONDS")]
    milliseconds: Option<u64>,
}

impl CommandSpec for ProblemFlags {
    type Problem = FlatZinc;
    type Solution = FlatZincSolution;

    const NAME: &str = "flatzinc";
    const ABOUT: &str = "Solve a FlatZinc model, as a MiniZinc solver does";
    const EXAMPLE: &str = "model.fzn -a -s";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        let (name, model) = self.file.read(flatzinc::read)?;
        let optimizes = flatzinc::maximizes(&model.model).is_some();
        let kind =
            problem::Kind::Flatzinc(FlatZinc { free_search: self.standard.free_search, ..model });
        let conventions = SolverConventions {
            flags: self.standard.clone(),
            optimizes,
            goal: Goal::Unspecified,
            last: None,
        };
        let problem = SingleProblem::from_file(kind, name, Origin::default());
        Ok(SingleProblem { conventions: Some(Box::new(conventions)), ..problem }.into())
    }

    fn format_solution(
        solution: &FlatZincSolution,
        _: SolutionContext<'_, FlatZinc>,
    ) -> Vec<String> {
        lines(solution).map(str::to_owned).collect()
    }
}

fn lines(solution: &FlatZincSolution) -> impl Iterator<Item = &str> {
    solution.output.lines().chain(["----------"])
}

struct SolverConventions {
    flags: StandardFlags,
    optimizes: bool,
    goal: Goal,
    last: Option<FlatZincSolution>,
}

impl SolverConventions {
    fn prints_only_last(&self) -> bool {
        let StandardFlags { all_solutions, intermediate, solution_limit, .. } = self.flags;
        self.goal == Goal::Best && !all_solutions && !intermediate && solution_limit.is_none()
    }

    fn print_last(&self, output: &mut dyn Write) -> io::Result<()> {
        self.last
            .iter()
            .flat_map(lines)
            .try_for_each(|line| writeln!(output, "{}", escape_controls(line)))
    }

    fn print_statistics(&self, summary: &Summary, output: &mut dyn Write) -> io::Result<()> {
        let elapsed = Duration::try_from(summary.elapsed.unwrap_or_default()).unwrap_or_default();
        writeln!(output, "%%%mzn-stat: solutions={}", summary.solution_count)?;
        writeln!(output, "%%%mzn-stat: nodes={}", summary.nodes)?;
        if let Some(last) = self.last.as_ref().filter(|_| self.optimizes) {
            writeln!(output, "%%%mzn-stat: objective={}", last.objective)?;
        }
        writeln!(output, "%%%mzn-stat: solveTime={:.6}", elapsed.as_secs_f64())?;
        writeln!(output, "%%%mzn-stat-end")
    }
}

impl Conventions for SolverConventions {
    fn adjust(&mut self, options: &mut Options) {
        let flags = &self.flags;
        self.goal = match options.goal() {
            Goal::Unspecified if self.optimizes => Goal::Best,
            Goal::Unspecified
                if flags.all_solutions || flags.solution_limit.is_some_and(|limit| limit != 1) =>
            {
                Goal::All
            }
            Goal::Unspecified => Goal::First,
            goal => goal,
        };
        options.set_goal(self.goal);
        options.max_solutions = flags.solution_limit.unwrap_or(options.max_solutions);
        options.threads = flags.parallel.unwrap_or(options.threads);
        options.seed = flags.random_seed.unwrap_or(options.seed);
        options.time_limit = flags
            .milliseconds
            .map(Duration::from_millis)
            .and_then(schema::duration)
            .or(options.time_limit);
    }

    fn print_solution(&mut self, solution: &Solution, output: &mut dyn Write) -> io::Result<()> {
        if let Some(solution::Kind::Flatzinc(solution)) = &solution.kind {
            self.last = Some(solution.clone());
        }
        if self.prints_only_last() { Ok(()) } else { self.print_last(output) }
    }

    fn print_summary(&mut self, summary: &Summary, output: &mut dyn Write) -> io::Result<()> {
        if self.prints_only_last() {
            self.print_last(output)?;
        }
        match (summary.outcome(), summary.stop_reason()) {
            (Outcome::Solved, StopReason::Exhausted) => writeln!(output, "==========")?,
            (Outcome::Solved, _) => {}
            (Outcome::Unsolvable, _) => writeln!(output, "=====UNSATISFIABLE=====")?,
            (Outcome::Unknown | Outcome::Unspecified, _) => writeln!(output, "=====UNKNOWN=====")?,
        }
        if self.flags.statistics { self.print_statistics(summary, output) } else { Ok(()) }
    }
}
