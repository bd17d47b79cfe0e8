//! Reads a whole stream, and checks the invariants that apply to every stream.

use prost::Message;
use tonic::{Status, Streaming};

use super::schema::solve_response::Event;
use super::schema::*;

/// The cell and value that a step assigned.
pub type Assignment = (Option<(i32, i32)>, String);

#[derive(Debug, Default)]
pub struct Stream {
    pub started: Started,
    pub steps: Vec<Step>,
    /// Each progress event, with the number of solutions that preceded it.
    pub progress: Vec<(Progress, usize)>,
    pub solutions: Vec<Solution>,
    /// For each solution, the assignments on the stack when it arrived, if steps were sent.
    pub assignments: Vec<Vec<Assignment>>,
    pub summary: Summary,
}

impl Stream {
    /// Also reads `WatchJobResponse`, which has the same field numbers as `SolveResponse`.
    pub async fn read(mut responses: Streaming<impl Message>) -> Result<Self, Status> {
        let mut next = async || -> Result<Option<Event>, Status> {
            let Some(response) = responses.message().await? else { return Ok(None) };
            let event = SolveResponse::decode(&*response.encode_to_vec()).unwrap().event.unwrap();
            let is_one_solution =
                matches!(&event, Event::Solutions(batch) if batch.solutions.len() == 1);
            assert!(response.encoded_len() <= 1 << 20 || is_one_solution);
            Ok(Some(event))
        };

        let Some(Event::Started(started)) = next().await? else { panic!("`started` is not first") };
        let (mut stream, mut levels) = (Self { started, ..Self::default() }, vec![Vec::new()]);
        stream.summary = loop {
            match next().await?.expect("a stream ends with a summary") {
                Event::Started(_) => panic!("a second `started`"),
                Event::Steps(batch) => {
                    batch.steps.iter().for_each(|step| replay(step, &mut levels));
                    stream.steps.extend(batch.steps);
                }
                Event::Progress(progress) => {
                    stream.progress.push((progress, stream.solutions.len()))
                }
                Event::Solutions(batch) => {
                    stream.assignments.extend(batch.solutions.iter().map(|_| levels.concat()));
                    stream.solutions.extend(batch.solutions);
                }
                Event::Summary(summary) => break summary,
            }
        };
        assert_eq!(next().await?, None);
        assert!(stream.solutions.windows(2).all(|pair| pair[1].index == pair[0].index + 1));
        assert!(stream.summary.stop_reason() != StopReason::Exhausted || levels.len() == 1);
        Ok(stream)
    }

    pub fn outcome_and_reason(&self) -> (Outcome, StopReason) {
        (self.summary.outcome(), self.summary.stop_reason())
    }

    pub fn kinds(&self) -> Vec<solution::Kind> {
        self.solutions.iter().map(|solution| solution.kind.clone().unwrap()).collect()
    }

    /// The words that a word hunt found, sorted.
    pub fn words(&self) -> Vec<String> {
        let word = |kind| {
            if let solution::Kind::WordHunt(found) = kind { found.word } else { panic!("{kind:?}") }
        };
        let mut words: Vec<_> = self.kinds().into_iter().map(word).collect();
        words.sort();
        words
    }

    pub fn count_steps(&self, action: Action) -> usize {
        self.steps.iter().filter(|step| step.action() == action).count()
    }
}

/// Applies a step to the client's stack. The same code works for every problem.
fn replay(step: &Step, levels: &mut Vec<Vec<Assignment>>) {
    let assignment = (step.cell.map(|cell| (cell.row, cell.column)), step.value.clone());
    let opens = matches!(step.action(), Action::Choose | Action::Reject);
    assert_eq!(step.depth as usize, levels.len() - usize::from(!opens), "{step:?}");
    match step.action() {
        Action::Choose => levels.push(vec![assignment]),
        Action::Infer => levels.last_mut().unwrap().push(assignment),
        Action::Unchoose => assert_eq!(levels.pop().unwrap()[0], assignment),
        Action::Reject => assert_ne!(step.reason(), RejectReason::Unspecified),
        Action::Unspecified => panic!("a step without an action"),
    }
}
