//! A parcel, read and ready to have its shards planned.

use std::sync::Arc;

use tonic::Status;

use super::Parcel;
use super::messages::{Basis, Survey};
use crate::dictionaries::{LocalFile, LocalFiles};
use crate::input::{InputError, quote};
use crate::request::{self, IndexHandle, Planner, Purpose, ResolvedIndexes};
use crate::runtime::Plan;
use crate::schema::{self, Goal, Options, Problem, Shard};
use crate::search::Simd;

/// Keeps a survey far below Temporal's limit on a payload.
const MAX_CONFLICT_CELLS: usize = 1_000;

const WHOLE: Shard = Shard { index: 0, count: 1 };

pub struct Subject {
    problem: Problem,
    strategy: i32,
    planner: Planner,
    pub survey: Survey,
}

/// Finds the faults that a caller can see without reading any dictionary.
pub fn check(parcel: &Parcel) -> Result<(), Status> {
    let mut indexes = ResolvedIndexes::default();
    if let Some(index_request) = request::index_request(&parcel.problem) {
        indexes.add(index_request, Ok(IndexHandle { contents: Default::default(), index: None }));
    }
    let planner = Planner { simd: Simd::Off, indexes };
    planner.plan(&parcel.problem, &options(parcel.strategy, WHOLE), Purpose::Batch).map(drop)
}

impl Subject {
    /// It may build an index, which takes a while.
    pub fn open(parcel: Parcel, own_files: &LocalFiles, simd: Simd) -> Result<Self, Status> {
        let (mut indexes, mut dictionary_sha256) = (ResolvedIndexes::default(), None);
        if let Some(index_request) = request::index_request(&parcel.problem) {
            let file = enclosed_file(&parcel)?.or_else(|| own_files.get(index_request.dictionary));
            let file = file.ok_or_else(|| {
                Status::not_found(format!(
                    "there is no dictionary {}",
                    quote(index_request.dictionary)
                ))
            })?;
            indexes.add(index_request, Ok(file.resolve(index_request.kind)?));
            dictionary_sha256 = Some(file.dictionary.sha256.clone());
        }
        let (Parcel { problem, strategy, .. }, planner) = (parcel, Planner { simd, indexes });
        let plan = planner.plan(&problem, &options(strategy, WHOLE), Purpose::Batch)?;

        let (explanation, cells) =
            plan.infeasibility.map(|found| (found.explanation, found.cells)).unwrap_or_default();
        let conflict = schema::cells(cells.into_iter().take(MAX_CONFLICT_CELLS));
        let survey = Survey {
            basis: Basis { tree_version: plan.started.tree_version, dictionary_sha256 },
            needs_search: plan.tree.is_some(),
            explanation,
            conflict: conflict.iter().map(|cell| (cell.row, cell.column)).collect(),
        };
        Ok(Self { problem, strategy, planner, survey })
    }

    /// Fails unless a shard that is counted here adds up with those counted on `agreed`.
    pub fn check_basis(&self, agreed: &Basis) -> Result<(), Status> {
        let ours = &self.survey.basis;
        let file = |basis: &Basis| basis.dictionary_sha256.clone().unwrap_or_default();
        let (what, here, there) = if ours.tree_version != agreed.tree_version {
            ("tree_version", ours.tree_version.to_string(), agreed.tree_version.to_string())
        } else if ours != agreed {
            ("the dictionary's SHA-256", file(ours), file(agreed))
        } else {
            return Ok(());
        };
        let cause = format!("{what} is {here}, but the count began with {there}");
        Err(Status::failed_precondition(cause))
    }

    pub fn plan(&self, shard: Shard, resume_token: String) -> Result<Plan, Status> {
        let options = Options { resume_token, ..options(self.strategy, shard) };
        self.planner.plan(&self.problem, &options, Purpose::Batch)
    }
}

fn options(strategy: i32, shard: Shard) -> Options {
    Options { goal: Goal::Count.into(), strategy, shard: Some(shard), ..Options::default() }
}

fn enclosed_file(parcel: &Parcel) -> Result<Option<Arc<LocalFile>>, Status> {
    let Some(bytes) = parcel.word_file.clone() else { return Ok(None) };
    let file = LocalFile::of_bytes(bytes, &parcel.encoding);
    Ok(Some(Arc::new(file.map_err(|cause| InputError::new("word_list", cause))?)))
}

#[cfg(test)]
mod tests {
    use tonic::Code;

    use super::*;
    use crate::schema::{Crossword, WordList, problem};

    fn subject(words: Option<&str>) -> Result<Subject, Status> {
        let crossword = Crossword {
            grid: vec!["..".into(); 2],
            word_list: Some(WordList { dictionary: "list".into(), ..WordList::default() }),
            ..Crossword::default()
        };
        let parcel = Parcel {
            problem: Problem { kind: Some(problem::Kind::Crossword(crossword)) },
            word_file: words.map(Into::into),
            ..Parcel::default()
        };
        check(&parcel).unwrap();
        Subject::open(parcel, &LocalFiles::default(), Simd::Off)
    }

    #[test]
    fn only_the_same_tree_and_the_same_words_add_up() {
        let ours = subject(Some("ab\ncd\nac\nbd")).unwrap();
        let basis = ours.survey.basis.clone();
        assert!(ours.check_basis(&basis).is_ok());

        let other_tree = Basis { tree_version: basis.tree_version + 1, ..basis };
        let other_words = subject(Some("ab\ncd\nac\nbd\nxy")).unwrap().survey.basis;
        for (agreed, cause) in [(other_tree, "tree_version"), (other_words, "SHA-256")] {
            let refusal = ours.check_basis(&agreed).unwrap_err();
            assert!(
                refusal.code() == Code::FailedPrecondition && refusal.message().contains(cause)
            );
        }
        assert_eq!(subject(None).err().map(|status| status.code()), Some(Code::NotFound));
    }
}
