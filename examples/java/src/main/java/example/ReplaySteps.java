package example;

import backtrack.v1.Options;
import backtrack.v1.Problem;
import backtrack.v1.SolveRequest;
import backtrack.v1.SolverServiceGrpc.SolverServiceBlockingStub;
import backtrack.v1.Started;
import backtrack.v1.Step;
import backtrack.v1.Strategy;
import backtrack.v1.Trace;
import backtrack.v1.WordSearch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Solves a word search, and draws the answer from the steps alone. */
final class ReplaySteps {
  static void run(SolverServiceBlockingStub solver) {
    var search = WordSearch.newBuilder().addAllBoard(List.of("ABCE", "SFCS", "ADEE")).setWord("SEE");
    var options =
        Options.newBuilder().setStrategy(Strategy.STRATEGY_TEXTBOOK).setTrace(Trace.TRACE_STEPS);
    var request =
        SolveRequest.newBuilder()
            .setProblem(Problem.newBuilder().setWordSearch(search))
            .setOptions(options);

    var started = Started.getDefaultInstance();
    var assignments = new ArrayDeque<Step>();
    for (var events = solver.solve(request.build()); events.hasNext(); ) {
      var event = events.next();
      switch (event.getEventCase()) {
        case STARTED -> started = event.getStarted();
        case STEPS -> event.getSteps().getStepsList().forEach(step -> apply(step, assignments));
        // A solution follows the step that completes it, so the assignments spell it now.
        case SOLUTIONS -> draw(started, assignments);
        case SUMMARY -> {
          var summary = event.getSummary();
          System.out.printf(
              "replay: %s after %d choices%n", summary.getOutcome(), summary.getNodes());
        }
        default -> {}
      }
    }
  }

  /** Keeps the current assignments, oldest first. This works for any problem. */
  private static void apply(Step step, Deque<Step> assignments) {
    switch (step.getAction()) {
      case ACTION_CHOOSE, ACTION_INFER -> assignments.addLast(step);
      case ACTION_UNCHOOSE -> {
        while (!assignments.isEmpty() && assignments.getLast().getDepth() == step.getDepth()) {
          assignments.removeLast();
        }
      }
      default -> {}
    }
  }

  private static void draw(Started started, Deque<Step> assignments) {
    var board = new String[started.getRows()][started.getColumns()];
    for (var row : board) {
      Arrays.fill(row, ".");
    }
    for (var assignment : assignments) {
      board[assignment.getCell().getRow()][assignment.getCell().getColumn()] = assignment.getValue();
    }
    for (var row : board) {
      System.out.println("replay: " + String.join(" ", row));
    }
  }
}
