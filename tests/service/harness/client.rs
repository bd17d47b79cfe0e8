//! A gRPC client with a helper for each call that the tests make.

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, DynamicMessage};
use serde_json::{Value, json};
use tonic::transport::Channel;
use tonic::{Code, Status, Streaming};
use tonic_types::StatusExt;

use super::schema::dictionary_service_client::DictionaryServiceClient;
use super::schema::job_service_client::JobServiceClient;
use super::schema::solver_service_client::SolverServiceClient;
use super::schema::*;
use super::{Stream, with};

pub static SCHEMA: LazyLock<DescriptorPool> = LazyLock::new(|| {
    DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/schema.bin"))[..]).unwrap()
});

/// Parses proto JSON as the message `M`.
pub fn message<M: prost::Message + Default>(json: Value) -> M {
    let name = std::any::type_name::<M>().rsplit("::").next().unwrap();
    let descriptor = SCHEMA.get_message_by_name(&format!("backtrack.v1.{name}")).unwrap();
    DynamicMessage::deserialize(descriptor, json).unwrap().transcode_to().unwrap()
}

#[derive(Clone)]
pub struct Client {
    pub address: String,
    pub channel: Channel,
}

impl Client {
    pub async fn connect(address: &str) -> Self {
        let channel =
            Channel::from_shared(format!("http://{address}")).unwrap().connect().await.unwrap();
        Self { address: address.to_owned(), channel }
    }

    pub fn solver(&self) -> SolverServiceClient<Channel> {
        SolverServiceClient::new(self.channel.clone())
    }

    pub fn jobs(&self) -> JobServiceClient<Channel> {
        JobServiceClient::new(self.channel.clone())
    }

    pub fn dictionaries(&self) -> DictionaryServiceClient<Channel> {
        DictionaryServiceClient::new(self.channel.clone())
    }

    /// A small file is sent in chunks of three bytes, which split its multi-byte characters.
    pub async fn upload(
        &self,
        name: &str,
        encoding: &str,
        file: &[u8],
    ) -> Result<Dictionary, Status> {
        let first = UploadDictionaryRequest {
            name: name.into(),
            encoding: encoding.into(),
            ..Default::default()
        };
        let chunks = file.chunks(if file.len() < 100 { 3 } else { 1 << 20 });
        let chunks = chunks
            .map(|chunk| UploadDictionaryRequest { chunk: chunk.into(), ..Default::default() });
        let messages: Vec<_> = [first].into_iter().chain(chunks).collect();
        Ok(self
            .dictionaries()
            .upload_dictionary(tokio_stream::iter(messages))
            .await?
            .into_inner()
            .dictionary
            .unwrap())
    }

    pub async fn delete_dictionary(&self, name: &str) -> Result<(), Status> {
        self.dictionaries()
            .delete_dictionary(DeleteDictionaryRequest { name: name.into() })
            .await
            .map(drop)
    }

    pub async fn batch(&self, problems: &[Value], options: Value) -> Result<Vec<Answer>, Status> {
        let request: BatchSolveRequest = message(json!({"problems": problems, "options": options}));
        Ok(self.solver().batch_solve(request).await?.into_inner().answers)
    }

    pub async fn open(
        &self,
        problem: &Value,
        options: Value,
    ) -> Result<Streaming<SolveResponse>, Status> {
        let request: SolveRequest = message(json!({"problem": problem, "options": options}));
        Ok(self.solver().solve(request).await?.into_inner())
    }

    pub async fn solve(&self, problem: &Value, options: Value) -> Stream {
        Stream::read(self.open(problem, options).await.unwrap()).await.unwrap()
    }

    /// Counts the solutions, and asserts that the search was exhausted.
    pub async fn count(&self, problem: &Value, options: Value) -> i64 {
        let stream = self.solve(problem, with(&json!({"goal": "GOAL_COUNT"}), options)).await;
        assert_eq!(stream.summary.stop_reason(), StopReason::Exhausted);
        assert!(stream.solutions.is_empty());
        stream.summary.solution_count
    }

    /// Asserts that the request fails with `INVALID_ARGUMENT`, and returns the error's message.
    pub async fn invalid(&self, problem: &Value, options: Value) -> String {
        let status = self.open(problem, options).await.expect_err("the request should be rejected");
        assert_eq!(status.code(), Code::InvalidArgument, "{status:?}");
        let violation = &status.get_details_bad_request().unwrap().field_violations[0];
        assert_eq!(status.message(), format!("{}: {}", violation.field, violation.description));
        status.message().to_owned()
    }

    pub async fn create_job(
        &self,
        id: &str,
        problem: &Value,
        options: Value,
    ) -> Result<Job, Status> {
        let request: CreateJobRequest =
            message(json!({"id": id, "problem": problem, "options": options}));
        Ok(self.jobs().create_job(request).await?.into_inner().job.unwrap())
    }

    pub async fn job(&self, id: &str) -> Result<Job, Status> {
        let request = GetJobRequest { id: id.into(), with_request: false };
        Ok(self.jobs().get_job(request).await?.into_inner().job.unwrap())
    }

    pub async fn cancel_job(&self, id: &str) -> Result<Job, Status> {
        Ok(self
            .jobs()
            .cancel_job(CancelJobRequest { id: id.into() })
            .await?
            .into_inner()
            .job
            .unwrap())
    }

    pub async fn retry_job(&self, id: &str) -> Result<Job, Status> {
        let response = self.jobs().retry_job(RetryJobRequest { id: id.into() }).await?;
        Ok(response.into_inner().job.unwrap())
    }

    pub async fn delete_job(&self, id: &str) -> Result<(), Status> {
        self.jobs().delete_job(DeleteJobRequest { id: id.into() }).await.map(drop)
    }

    pub async fn open_watch(
        &self,
        id: &str,
        from_solution: i64,
    ) -> Result<Streaming<WatchJobResponse>, Status> {
        Ok(self
            .jobs()
            .watch_job(WatchJobRequest { id: id.into(), from_solution })
            .await?
            .into_inner())
    }

    pub async fn watch(&self, id: &str, from_solution: i64) -> Result<Stream, Status> {
        Stream::read(self.open_watch(id, from_solution).await?).await
    }
}
