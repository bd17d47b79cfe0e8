package example;

import backtrack.v1.Goal;
import backtrack.v1.Options;
import backtrack.v1.Solution;
import backtrack.v1.SolveRequest;
import backtrack.v1.SolverServiceGrpc.SolverServiceBlockingStub;
import backtrack.v1.Strategy;
import backtrack.v1.Summary;
import java.util.ArrayList;

/** Lists the solutions of eight queens, forty in each call. */
final class ResumeFromTokens {
  static void run(SolverServiceBlockingStub solver) {
    var options =
        Options.newBuilder()
            .setGoal(Goal.GOAL_ALL)
            .setStrategy(Strategy.STRATEGY_TEXTBOOK)
            .setMaxSolutions(40);
    var summary = Summary.getDefaultInstance();
    do {
      options.setResumeToken(summary.getResumeToken());
      var request = SolveRequest.newBuilder().setProblem(Main.queens(8)).setOptions(options);
      var solutions = new ArrayList<Solution>();
      for (var events = solver.solve(request.build()); events.hasNext(); ) {
        var event = events.next();
        solutions.addAll(event.getSolutions().getSolutionsList());
        // A stream that ends without an error has its summary last.
        summary = event.getSummary();
      }
      if (!solutions.isEmpty()) {
        var first = solutions.get(0);
        System.out.printf(
            "resume: %d solutions from index %d, the first %s%n",
            solutions.size(), first.getIndex(), first.getNQueens().getRowsList());
      }
    } while (!summary.getResumeToken().isEmpty());
    System.out.printf(
        "resume: %s with %d in all%n", summary.getStopReason(), summary.getSolutionCount());
  }
}
