// The parts of the API that only the crossword editor uses.
import type * as puzzle from "#schema/puzzle_service_pb";

declare module "./api" {
  interface Methods {
    "PuzzleService/WriteFile": [puzzle.WriteFileRequestJson, puzzle.WriteFileResponseJson];
  }
}
