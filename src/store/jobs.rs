//! The job tables. Their values are protobuf messages, so that fields can be added.
//!
//! Jobs are numbered in order of creation. A number is never reused, so that a slow watcher of a
//! deleted job cannot be sent the solutions of a new one.

use prost::Message;
use redb::{ReadTransaction, ReadableTable, TableDefinition, WriteTransaction};

use super::{Priority, Store, StoreError, WordFile, dictionaries};
use crate::schema::{Failure, Progress, SolutionBatch, SolveRequest, Started, Summary};

const LAST_NUMBER: TableDefinition<(), u64> = TableDefinition::new("last_job_number");
const NUMBERS: TableDefinition<&str, u64> = TableDefinition::new("job_numbers");
const RECORDS: TableDefinition<u64, &[u8]> = TableDefinition::new("job_records");
/// Requests and `Started` events are written once and may be large, so they are not in the record.
const REQUESTS: TableDefinition<u64, &[u8]> = TableDefinition::new("job_requests");
const STARTED: TableDefinition<u64, &[u8]> = TableDefinition::new("job_started");
/// Each `SolutionBatch`, keyed by its job's number and the index of its last solution.
const SOLUTIONS: TableDefinition<(u64, u64), &[u8]> = TableDefinition::new("job_solutions");

/// A job's mutable state, and the fields needed to list it. The tags are part of the data format.
#[derive(Clone, PartialEq, Message)]
pub struct JobRecord {
    #[prost(uint64, tag = "1")]
    pub number: u64,
    #[prost(string, tag = "2")]
    pub id: String,
    #[prost(message, optional, tag = "3")]
    pub create_time: Option<prost_types::Timestamp>,
    /// The SHA-256 of the request, to recognise a repeated `CreateJob`.
    #[prost(bytes, tag = "4")]
    pub request_hash: Vec<u8>,
    /// The last checkpoint. Its token, which may be of any length, covers the stored solutions.
    #[prost(message, required, tag = "5")]
    pub progress: Progress,
    /// Set once the job is done.
    #[prost(message, optional, tag = "6")]
    pub summary: Option<Summary>,
    /// One past the index of the last stored solution.
    #[prost(uint64, tag = "7")]
    pub next_solution_index: u64,
    #[prost(uint64, tag = "8")]
    pub solution_bytes: u64,
    /// The number of solutions covered by the resume token that the job was created with.
    #[prost(uint64, tag = "9")]
    pub initial_solutions: u64,
    /// The key of the word list file that the job retains until it is done. Empty if it uses none.
    #[prost(bytes, tag = "10")]
    pub dictionary_key: Vec<u8>,
    /// Under `Objective::Sum`, the sum of the stored solutions' scores.
    #[prost(int64, tag = "11")]
    pub score_sum: i64,
    /// Under `Objective::Maximize`, the score of the last stored solution.
    #[prost(int64, optional, tag = "12")]
    pub best_score: Option<i64>,
    /// The `ReaderVersion` of the word list file, or 0 for version 1.
    #[prost(uint32, tag = "13")]
    pub dictionary_reader_version: u32,
    /// Set while the job is failed. The rest of the record is its last checkpoint.
    #[prost(message, optional, tag = "14")]
    pub failure: Option<Failure>,
    /// If the cause of the failure was a full disk, the free space that the job needs to continue.
    #[prost(uint64, optional, tag = "15")]
    pub needed_disk_bytes: Option<u64>,
}

impl JobRecord {
    pub fn clear_failure(&mut self) {
        (self.failure, self.needed_disk_bytes) = (None, None);
    }

    /// The job's name as a holder of a word list file.
    fn holder(&self) -> String {
        format!("job {}", self.number)
    }
}

/// An encoded `SolutionBatch`.
pub struct SolutionChunk {
    pub last_index: u64,
    pub bytes: Vec<u8>,
}

/// The jobs that are not done, oldest first.
#[derive(Default)]
pub struct UnfinishedJobs {
    /// The jobs that have not failed.
    pub runnable: Vec<JobRecord>,
    /// The oldest of the jobs that failed because the disk was full.
    pub out_of_disk: Vec<JobRecord>,
    /// The number of failed jobs, whatever the cause.
    pub failed: usize,
}

pub(super) fn create_tables(transaction: &WriteTransaction) -> Result<(), StoreError> {
    transaction.open_table(LAST_NUMBER)?;
    transaction.open_table(NUMBERS)?;
    transaction.open_table(SOLUTIONS)?;
    for table in [RECORDS, REQUESTS, STARTED] {
        transaction.open_table(table)?;
    }
    Ok(())
}

pub(super) fn unfinished(
    transaction: &ReadTransaction,
    max_out_of_disk: usize,
) -> Result<UnfinishedJobs, StoreError> {
    let mut jobs = UnfinishedJobs::default();
    for entry in transaction.open_table(RECORDS)?.iter()? {
        let record = JobRecord::decode(entry?.1.value())?;
        if record.failure.is_some() {
            jobs.failed += 1;
            if record.needed_disk_bytes.is_some() && jobs.out_of_disk.len() < max_out_of_disk {
                jobs.out_of_disk.push(record);
            }
        } else if record.summary.is_none() {
            jobs.runnable.push(record);
        }
    }
    Ok(jobs)
}

/// Replaces a job's record. Returns whether that removed a word list file.
fn put_record(transaction: &WriteTransaction, record: &JobRecord) -> Result<bool, StoreError> {
    transaction.open_table(RECORDS)?.insert(record.number, &*record.encode_to_vec())?;
    Ok(record.summary.is_some()
        && dictionaries::release_file(transaction, &record.dictionary_key, &record.holder())?)
}

fn get<M: Message + Default>(
    transaction: &ReadTransaction,
    table: TableDefinition<u64, &[u8]>,
    number: u64,
) -> Result<Option<M>, StoreError> {
    let table = transaction.open_table(table)?;
    Ok(table.get(number)?.map(|bytes| M::decode(bytes.value())).transpose()?)
}

impl Store {
    /// Numbers the job and stores it. Does nothing if its id is already in use.
    pub fn add_job(
        &self,
        record: &JobRecord,
        request: &SolveRequest,
        started: &Started,
        dictionary: Option<&WordFile>,
    ) -> Result<(), StoreError> {
        self.write(Priority::Normal, |transaction| {
            let mut numbers = transaction.open_table(NUMBERS)?;
            if numbers.get(record.id.as_str())?.is_some() {
                return Ok(());
            }
            let mut last_number = transaction.open_table(LAST_NUMBER)?;
            let number = last_number.get(())?.map_or(0, |last| last.value()) + 1;
            last_number.insert((), number)?;
            numbers.insert(record.id.as_str(), number)?;
            let mut record = JobRecord { number, ..record.clone() };
            if let Some(file) = dictionary {
                dictionaries::retain_file(transaction, file, &record.holder())?;
                record.dictionary_key = file.key.to_vec();
            }
            for (table, bytes) in [
                (RECORDS, record.encode_to_vec()),
                (REQUESTS, request.encode_to_vec()),
                (STARTED, started.encode_to_vec()),
            ] {
                transaction.open_table(table)?.insert(number, &*bytes)?;
            }
            Ok(())
        })
    }

    /// Atomically stores a job's record and the new solutions that it covers.
    pub fn update_job(
        &self,
        record: &JobRecord,
        solutions: &[SolutionChunk],
    ) -> Result<(), StoreError> {
        let removed_file = self.write(Priority::Normal, |transaction| {
            let mut table = transaction.open_table(SOLUTIONS)?;
            for chunk in solutions {
                table.insert((record.number, chunk.last_index), &*chunk.bytes)?;
            }
            put_record(transaction, record)
        })?;
        if removed_file {
            self.note_deletion();
        }
        Ok(())
    }

    /// Applies `change` to a job's stored record, and returns the result. After a failed write, only
    /// the stored record is sure to match the stored solutions.
    pub fn amend_job(
        &self,
        number: u64,
        priority: Priority,
        change: impl Fn(&mut JobRecord),
    ) -> Result<Option<JobRecord>, StoreError> {
        let (record, removed_file) = self.write(priority, |transaction| {
            let mut record = match transaction.open_table(RECORDS)?.get(number)? {
                Some(bytes) => JobRecord::decode(bytes.value())?,
                None => return Ok((None, false)),
            };
            change(&mut record);
            let removed_file = put_record(transaction, &record)?;
            Ok((Some(record), removed_file))
        })?;
        if removed_file {
            self.note_deletion();
        }
        Ok(record)
    }

    pub fn delete_job(&self, record: &JobRecord) -> Result<(), StoreError> {
        self.write(Priority::Cleanup, |transaction| {
            dictionaries::release_file(transaction, &record.dictionary_key, &record.holder())?;
            transaction.open_table(NUMBERS)?.remove(record.id.as_str())?;
            for table in [RECORDS, REQUESTS, STARTED] {
                transaction.open_table(table)?.remove(record.number)?;
            }
            let all = (record.number, 0)..=(record.number, u64::MAX);
            Ok(transaction.open_table(SOLUTIONS)?.retain_in(all, |_, _| false)?)
        })?;
        self.note_deletion();
        Ok(())
    }

    pub fn job(&self, id: &str) -> Result<Option<JobRecord>, StoreError> {
        self.read(|transaction| match transaction.open_table(NUMBERS)?.get(id)? {
            Some(number) => get(transaction, RECORDS, number.value()),
            None => Ok(None),
        })
    }

    /// The newest job that is older than `number`.
    pub fn job_before(&self, number: u64) -> Result<Option<JobRecord>, StoreError> {
        self.read(|transaction| {
            let table = transaction.open_table(RECORDS)?;
            let entry = table.range(..number)?.next_back().transpose()?;
            Ok(entry.map(|(_, bytes)| JobRecord::decode(bytes.value())).transpose()?)
        })
    }

    /// The number of failed jobs has no limit, so at most `max_out_of_disk` of them are loaded.
    pub fn unfinished_jobs(&self, max_out_of_disk: usize) -> Result<UnfinishedJobs, StoreError> {
        self.read(|transaction| unfinished(transaction, max_out_of_disk))
    }

    pub fn job_request(&self, number: u64) -> Result<Option<SolveRequest>, StoreError> {
        self.read(|transaction| get(transaction, REQUESTS, number))
    }

    pub fn job_started(&self, number: u64) -> Result<Option<Started>, StoreError> {
        self.read(|transaction| get(transaction, STARTED, number))
    }

    /// One chunk of a job's solutions, starting with the first whose index is at least `from`.
    pub fn job_solutions(
        &self,
        number: u64,
        from: u64,
    ) -> Result<Option<SolutionBatch>, StoreError> {
        self.read(|transaction| {
            let table = transaction.open_table(SOLUTIONS)?;
            let Some(entry) = table.range((number, from)..=(number, u64::MAX))?.next() else {
                return Ok(None);
            };
            let mut batch = SolutionBatch::decode(entry?.1.value())?;
            batch.solutions.retain(|solution| solution.index as u64 >= from);
            Ok(Some(batch))
        })
    }
}
