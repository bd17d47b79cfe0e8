//! A problem whose dictionary has been indexed, so that its shards can be planned.

use std::sync::Arc;

use tonic::Status;

use super::messages::{Preflight, TreeIdentity};
use super::payload::ProblemPayload;
use crate::dictionaries::{LocalFile, LocalFiles};
use crate::input::{ReaderVersion, quote};
use crate::request::{self, IndexHandle, Planner, Purpose, ResolvedIndexes};
use crate::runtime::Plan;
use crate::schema::{self, Goal, Options, Shard};
use crate::search::Simd;

/// Keeps a preflight's result far below Temporal's limit on the size of a message.
const MAX_CONFLICT_CELLS: usize = 1_000;

const WHOLE: Shard = Shard { index: 0, count: 1 };

/// Plans the problem at a tree version, or at the newest if that is `None`.
type PlanFn = dyn Fn(Options, Option<u32>) -> Result<Plan, Status> + Send + Sync;

pub struct PreparedProblem {
    plan: Box<PlanFn>,
    pub preflight: Preflight,
}

/// Finds the errors that a client can detect without reading a dictionary.
pub fn validate(payload: &ProblemPayload) -> Result<(), Status> {
    let mut indexes = ResolvedIndexes::default();
    if let Some(index_request) = request::index_request(&payload.problem, None) {
        let unbuilt =
            IndexHandle { contents: Default::default(), has_older_reader: false, index: None };
        indexes.add(index_request, Ok(unbuilt));
    }
    let options = Options { strategy: payload.strategy, ..count_options(WHOLE) };
    Planner { simd: Simd::Off, indexes }.plan(&payload.problem, &options, Purpose::Batch).map(drop)
}

impl PreparedProblem {
    /// Reads the problem as `tree_version` does, or else as the newest version that this worker
    /// has. This may build an index, so it should run on a thread that may block.
    pub fn open(
        payload: ProblemPayload,
        local_files: &LocalFiles,
        simd: Simd,
        tree_version: Option<u32>,
    ) -> Result<Self, Status> {
        let newest = request::capabilities(&payload.problem).map(|problem| problem.tree_version);
        let tree_version = tree_version.filter(|&version| Some(version) <= newest);
        let (mut indexes, mut dictionary_sha256) = (ResolvedIndexes::default(), None);
        if let Some(index_request) = request::index_request(&payload.problem, tree_version) {
            let name = index_request.dictionary;
            let missing = || Status::not_found(format!("there is no dictionary {}", quote(name)));
            let file = attached_file(&payload, index_request.kind.reader_version())?;
            let file = file.or_else(|| local_files.get(name));
            let file = file.ok_or_else(missing)?;
            indexes.add(index_request, Ok(file.resolve(index_request.kind)?));
            dictionary_sha256 = Some(file.dictionary.sha256.clone());
        }
        let ProblemPayload { problem, strategy, .. } = payload;
        let planner = Planner { simd, indexes };
        let plan = move |options, tree_version| {
            let options = Options { strategy, ..options };
            planner.plan_at_version(&problem, &options, Purpose::Batch, tree_version)
        };
        Self::new(plan, dictionary_sha256, tree_version)
    }

    pub fn new(
        plan: impl Fn(Options, Option<u32>) -> Result<Plan, Status> + Send + Sync + 'static,
        dictionary_sha256: Option<String>,
        tree_version: Option<u32>,
    ) -> Result<Self, Status> {
        let Plan { started, tree, infeasibility, .. } = plan(count_options(WHOLE), tree_version)?;
        let (explanation, cells) =
            infeasibility.map(|found| (found.explanation, found.cells)).unwrap_or_default();
        let conflict = schema::cells(cells.into_iter().take(MAX_CONFLICT_CELLS));
        let preflight = Preflight {
            tree: TreeIdentity { tree_version: started.tree_version as u32, dictionary_sha256 },
            needs_search: tree.is_some(),
            explanation,
            conflict: conflict.iter().map(|cell| (cell.row, cell.column)).collect(),
        };
        Ok(Self { plan: Box::new(plan), preflight })
    }

    /// Fails unless this worker can build the tree that a count started with. Every release can
    /// build all the tree versions up to its newest.
    pub fn check_can_build(&self, required: &TreeIdentity) -> Result<(), Status> {
        let ours = &self.preflight.tree;
        let sha256 = |tree: &TreeIdentity| tree.dictionary_sha256.clone().unwrap_or_default();
        let cause = if ours.tree_version < required.tree_version {
            format!(
                "the count started with tree_version {}, but the newest supported is {}",
                required.tree_version, ours.tree_version
            )
        } else if ours.dictionary_sha256 != required.dictionary_sha256 {
            format!(
                "the dictionary's SHA-256 is {}, but the count started with {}",
                sha256(ours),
                sha256(required)
            )
        } else {
            return Ok(());
        };
        Err(Status::failed_precondition(cause))
    }

    pub fn plan_shard(
        &self,
        shard: Shard,
        tree_version: u32,
        resume_token: String,
    ) -> Result<Plan, Status> {
        (self.plan)(Options { resume_token, ..count_options(shard) }, Some(tree_version))
    }
}

fn count_options(shard: Shard) -> Options {
    Options { goal: Goal::Count.into(), shard: Some(shard), ..Options::default() }
}

fn attached_file(
    payload: &ProblemPayload,
    reader_version: ReaderVersion,
) -> Result<Option<Arc<LocalFile>>, Status> {
    let Some(bytes) = payload.word_file.clone() else { return Ok(None) };
    let file = LocalFile::from_bytes(bytes, &payload.encoding, reader_version);
    Ok(Some(Arc::new(file.map_err(|error| error.in_field("word_list"))?)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tonic::Code;

    use super::*;
    use crate::testing::message;

    const WORDS: &str = "ab\ncd\nac\nbd";

    fn crossword(words: Option<&str>) -> Result<PreparedProblem, Status> {
        crossword_at(words, None)
    }

    fn crossword_at(words: Option<&str>, version: Option<u32>) -> Result<PreparedProblem, Status> {
        let crossword = json!({"grid": ["..", ".."], "word_list": {"dictionary": "list"}});
        let payload = ProblemPayload {
            problem: message("Problem", json!({"crossword": crossword})),
            word_file: words.map(Into::into),
            ..ProblemPayload::default()
        };
        validate(&payload).unwrap();
        PreparedProblem::open(payload, &LocalFiles::default(), Simd::Off, version)
    }

    #[test]
    fn a_worker_needs_the_same_dictionary_contents() {
        let ours = crossword(Some(WORDS)).unwrap();
        ours.check_can_build(&ours.preflight.tree).unwrap();

        let other = crossword(Some("ab\ncd\nac\nbd\nxy")).unwrap().preflight.tree;
        let error = ours.check_can_build(&other).unwrap_err();
        let message = format!(
            "the dictionary's SHA-256 is {}, but the count started with {}",
            ours.preflight.tree.dictionary_sha256.unwrap(),
            other.dictionary_sha256.unwrap()
        );
        assert_eq!((error.code(), error.message()), (Code::FailedPrecondition, &*message));
        assert_eq!(crossword(None).err().map(|status| status.code()), Some(Code::NotFound));
    }

    #[test]
    fn the_planner_receives_the_version_of_the_count() {
        let problem = crossword_at(Some(WORDS), Some(1)).unwrap();
        let plan = |tree_version| problem.plan_shard(WHOLE, tree_version, String::new());
        assert_eq!(plan(1).unwrap().started.tree_version, 1);
        let unknown = plan(u32::MAX);
        assert_eq!(unknown.err().map(|status| status.code()), Some(Code::FailedPrecondition));
    }
}
