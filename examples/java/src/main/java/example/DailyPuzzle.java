package example;

import backtrack.v1.Difficulty;
import backtrack.v1.ExplainRequest;
import backtrack.v1.GenerateRequest;
import backtrack.v1.PuzzleServiceGrpc.PuzzleServiceBlockingStub;
import backtrack.v1.SudokuRecipe;

/**
 * Makes the Sudoku of one day, and asks for a hint. The date is the seed, so every server of an app
 * makes the same puzzle.
 */
final class DailyPuzzle {
  static void run(PuzzleServiceBlockingStub puzzles) {
    var recipe = SudokuRecipe.newBuilder().setDifficulty(Difficulty.DIFFICULTY_EASY);
    var request = GenerateRequest.newBuilder().setSudoku(recipe).setSeed(20270101).build();

    var events = puzzles.generate(request);
    while (events.hasNext()) {
      var event = events.next();
      if (event.hasPuzzle()) {
        var puzzle = event.getPuzzle();
        var ask = ExplainRequest.newBuilder().setProblem(puzzle.getProblem()).setMaxDeductions(1);
        var hint = puzzles.explain(ask.build()).getDeductions(0);
        System.out.printf(
            "daily: a Sudoku of %s, whose first hint is %s%n",
            puzzle.getDifficulty(), hint.getTechnique());
      } else if (event.hasSummary() && event.getSummary().getSolutionCount() == 0) {
        throw new IllegalStateException("no puzzle was made: " + event.getSummary());
      }
    }
  }
}
