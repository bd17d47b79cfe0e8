//! The calls of `PuzzleService` that make and analyse puzzles.

use serde_json::Value;
use tonic::transport::Channel;
use tonic::{Status, Streaming};

use super::schema::generate_response::Event;
use super::schema::puzzle_service_client::PuzzleServiceClient;
use super::schema::*;
use super::{Client, message};

impl Client {
    pub fn puzzles(&self) -> PuzzleServiceClient<Channel> {
        PuzzleServiceClient::new(self.channel.clone())
    }

    pub async fn open_generate(
        &self,
        request: Value,
    ) -> Result<Streaming<GenerateResponse>, Status> {
        Ok(self.puzzles().generate(message::<GenerateRequest>(request)).await?.into_inner())
    }

    pub async fn generate(&self, request: Value) -> (Vec<Puzzle>, Summary) {
        read_puzzles(self.open_generate(request).await.unwrap()).await
    }

    pub async fn explain(&self, request: Value) -> Result<ExplainResponse, Status> {
        Ok(self.puzzles().explain(message::<ExplainRequest>(request)).await?.into_inner())
    }

    pub async fn analyze(&self, request: Value) -> Result<AnalyzeResponse, Status> {
        Ok(self.puzzles().analyze(message::<AnalyzeRequest>(request)).await?.into_inner())
    }
}

/// Asserts that the puzzles are in index order, and that a summary counts them and ends the stream.
pub async fn read_puzzles(mut events: Streaming<GenerateResponse>) -> (Vec<Puzzle>, Summary) {
    let mut puzzles = Vec::new();
    loop {
        match events.message().await.unwrap().unwrap().event.unwrap() {
            Event::Puzzle(puzzle) => {
                assert_eq!(puzzle.index as usize, puzzles.len());
                puzzles.push(puzzle);
            }
            Event::Summary(summary) => {
                assert_eq!(summary.solution_count as usize, puzzles.len());
                assert_eq!(events.message().await.unwrap(), None);
                return (puzzles, summary);
            }
        }
    }
}
