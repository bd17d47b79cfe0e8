//! What a problem must tell the engine.

/// The rules of one problem, and the state of one walk through its tree.
///
/// Unless the problem restarts, a node's branches and refusals must depend on the path to it
/// alone. Tokens and shards name nodes by branch numbers, so changing either needs a new tree
/// version. [`is_hopeless`](Self::is_hopeless) and [`settle`](Self::settle) change only how fast
/// the tree is walked, and are free to adapt or improve.
pub trait Problem: Clone + Send + Sync + 'static {
    /// What a node remembers about its branches, such as the column that they fill.
    type Fork: Send;
    /// A solution, in the problem's own terms.
    type Solution;

    /// Looks at the node that was just entered, and says how many branches it has.
    fn fork(&mut self) -> (Self::Fork, u32);

    /// Why `branch` may not be taken. A problem that lists only legal branches needs none.
    fn refusal(&self, _fork: &Self::Fork, _branch: u32) -> Option<Refusal<'_>> {
        None
    }

    /// False to pass over a branch without a step, because what was found since the fork has made
    /// it pointless. Only for a problem that cannot be resumed.
    fn is_worth_trying(&self, _fork: &Self::Fork, _branch: u32) -> bool {
        true
    }

    /// Takes a branch that was not refused.
    fn choose(&mut self, fork: &Self::Fork, branch: u32);

    /// Undoes the last choice, and everything that followed from it.
    fn unchoose(&mut self);

    /// Passes on what the standing choice at `depth` wrote: the choice itself, then whatever
    /// followed from it. Depth 0 is what follows from the input alone.
    fn writes(&self, depth: usize, write: impl FnMut(Write<'_>));

    /// Whether the standing choices spell a solution.
    fn is_solved(&self) -> bool;

    /// What that solution adds to the totals. Under symmetry it stands for its images too.
    fn worth(&self) -> Tally {
        Tally::of(1)
    }

    /// That solution.
    fn solution(&self) -> Self::Solution;

    /// That solution as lines of text, if there is something to see.
    fn picture(&self) -> Vec<String> {
        Vec::new()
    }

    /// True only if there is provably no solution below this node.
    fn is_hopeless(&mut self) -> bool {
        false
    }

    /// Counts every solution below this node at once. Leaves the state as it found it.
    fn settle(&mut self, _effort: Effort) -> Settled {
        Settled::NotOffered
    }

    /// Whether to start over, `dead_ends` having been met since the last start. The allowance
    /// must grow without bound, or the search could never prove that there is no solution.
    fn wants_restart(&self, _dead_ends: u64) -> bool {
        false
    }

    /// Prepares another attempt. Every choice has been undone.
    fn restart(&mut self) {}

    /// The ticks worked since the last call, beyond the few that the engine charges for a step.
    /// A tick is about a nanosecond.
    fn take_ticks(&mut self) -> u64 {
        0
    }
}

/// A square of a board, from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: u32,
    pub column: u32,
}

impl Cell {
    pub fn new(row: usize, column: usize) -> Self {
        Self { row: row as u32, column: column as u32 }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "({}, {})", self.row, self.column)
    }
}

/// One value put in one place.
#[derive(Clone, Copy, Debug)]
pub struct Write<'a> {
    pub cell: Option<Cell>,
    pub value: &'a str,
}

/// A write that the rules forbid.
#[derive(Clone, Copy, Debug)]
pub struct Refusal<'a> {
    pub write: Write<'a>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Mismatch,
    InUse,
    Conflict,
    Wall,
    DeadEnd,
}

/// What some work added to a search's totals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub solutions: u64,
    pub points: u64,
    pub nodes: u64,
}

impl Tally {
    pub fn of(solutions: u64) -> Self {
        Self { solutions, ..Self::default() }
    }
}

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.solutions = self.solutions.saturating_add(other.solutions);
        self.points = self.points.saturating_add(other.points);
        self.nodes = self.nodes.saturating_add(other.nodes);
    }
}

/// How much a kernel may do.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// It gives up after about this many ticks.
    pub ticks: u64,
    /// The search stops at this many solutions, so a kernel may too.
    pub solutions: u64,
}

/// A kernel's answer.
#[derive(Clone, Copy, Debug)]
pub enum Settled {
    /// There is no kernel for this node. Nothing was spent.
    NotOffered,
    /// The subtree is too large for the effort allowed.
    GaveUp,
    Counted(Tally),
}
