// The API's messages in their JSON form, as the global namespace `Api`. A field that has its
// default value may be absent, and an int64 is a string. `npm run types` generates the sources.
export as namespace Api;

export type {
  AnalyzeResponseJson as AnalyzeResponse,
  CellOptionsJson as CellOptions,
  SlotJson as Slot,
  SlotOptionsJson as SlotOptions,
  WordOptionJson as WordOption,
  VerdictJson as Verdict,
} from "#schema/analyze_pb";
export type {
  PermutationsJson as Permutations,
  CombinationsJson as Combinations,
} from "#schema/arrangements_pb";
export type { CellJson as Cell } from "#schema/cell_pb";
export type { CheckersJson as Checkers } from "#schema/checkers_pb";
export type { ChessMateJson as ChessMate } from "#schema/chess_mate_pb";
export type {
  ConstraintsJson as Constraints,
  VariableJson as Variable,
  ConstraintJson as Constraint,
} from "#schema/constraints_pb";
export type {
  CrosswordJson as Crossword,
  CrosswordSolutionJson as CrosswordSolution,
} from "#schema/crossword_pb";
export type { DictionaryJson as Dictionary } from "#schema/dictionary_service_pb";
export type {
  StartedJson as Started,
  StepJson as Step,
  ActionJson as Action,
  RejectReasonJson as RejectReason,
  ProgressJson as Progress,
  SummaryJson as Summary,
  OutcomeJson as Outcome,
  StopReasonJson as StopReason,
  FailureJson as Failure,
} from "#schema/events_pb";
export type { ExactCoverJson as ExactCover } from "#schema/exact_cover_pb";
export type {
  ExplainResponseJson as ExplainResponse,
  CandidateJson as Candidate,
  DeductionJson as Deduction,
  TechniqueJson as Technique,
  DifficultyJson as Difficulty,
} from "#schema/explain_pb";
export type { FlatZincJson as FlatZinc } from "#schema/flatzinc_pb";
export type {
  GenerateRequestJson as GenerateRequest,
  PuzzleJson as Puzzle,
  SymmetryJson as Symmetry,
  DirectionJson as Direction,
} from "#schema/generate_pb";
export type {
  JobJson as Job,
  JobStateJson as JobState,
  WatchJobResponseJson as WatchJobResponse,
} from "#schema/job_service_pb";
export type { MazeJson as Maze } from "#schema/maze_pb";
export type { NQueensJson as NQueens } from "#schema/n_queens_pb";
export type {
  OptionsJson as Options,
  GoalJson as Goal,
  StrategyJson as Strategy,
  TraceJson as Trace,
} from "#schema/options_pb";
export type { ProblemJson as Problem, SolutionJson as Solution } from "#schema/problem_pb";
export type {
  ReadOptionsJson as ReadOptions,
  ReadFileResponseJson as ReadFileResponse,
  SampleJson as Sample,
} from "#schema/puzzle_service_pb";
export type { RegionQueensJson as RegionQueens } from "#schema/region_queens_pb";
export type { SolveResponseJson as SolveResponse } from "#schema/solver_service_pb";
export type {
  SudokuJson as Sudoku,
  CageJson as Cage,
  LineJson as Line,
  DotJson as Dot,
} from "#schema/sudoku_pb";
export type { WordHuntJson as WordHunt } from "#schema/word_hunt_pb";
export type { WordSearchJson as WordSearch } from "#schema/word_search_pb";
export type {
  MatchingJson as Matching,
  AdjacencyJson as Adjacency,
  WordListJson as WordList,
} from "#schema/words_pb";

import type * as solver from "#schema/solver_service_pb";
import type * as puzzle from "#schema/puzzle_service_pb";
import type * as job from "#schema/job_service_pb";
import type * as dictionary from "#schema/dictionary_service_pb";
import type * as generate from "#schema/generate_pb";
import type * as explain from "#schema/explain_pb";
import type * as analyze from "#schema/analyze_pb";

/** The request and the response of each method. */
export interface Methods {
  "SolverService/Solve": [solver.SolveRequestJson, solver.SolveResponseJson];
  "SolverService/BatchSolve": [solver.BatchSolveRequestJson, solver.BatchSolveResponseJson];
  "PuzzleService/ListSamples": [puzzle.ListSamplesRequestJson, puzzle.ListSamplesResponseJson];
  "PuzzleService/ReadFile": [puzzle.ReadFileRequestJson, puzzle.ReadFileResponseJson];
  "PuzzleService/Generate": [generate.GenerateRequestJson, generate.GenerateResponseJson];
  "PuzzleService/Explain": [explain.ExplainRequestJson, explain.ExplainResponseJson];
  "PuzzleService/Analyze": [analyze.AnalyzeRequestJson, analyze.AnalyzeResponseJson];
  "JobService/CreateJob": [job.CreateJobRequestJson, job.CreateJobResponseJson];
  "JobService/GetJob": [job.GetJobRequestJson, job.GetJobResponseJson];
  "JobService/CancelJob": [job.CancelJobRequestJson, job.CancelJobResponseJson];
  "JobService/RetryJob": [job.RetryJobRequestJson, job.RetryJobResponseJson];
  "JobService/DeleteJob": [job.DeleteJobRequestJson, job.DeleteJobResponseJson];
  "JobService/ListJobs": [job.ListJobsRequestJson, job.ListJobsResponseJson];
  "JobService/WatchJob": [job.WatchJobRequestJson, job.WatchJobResponseJson];
  "DictionaryService/UploadDictionary": [
    dictionary.UploadDictionaryRequestJson,
    dictionary.UploadDictionaryResponseJson,
  ];
  "DictionaryService/ListDictionaries": [
    dictionary.ListDictionariesRequestJson,
    dictionary.ListDictionariesResponseJson,
  ];
  "DictionaryService/DeleteDictionary": [
    dictionary.DeleteDictionaryRequestJson,
    dictionary.DeleteDictionaryResponseJson,
  ];
}
