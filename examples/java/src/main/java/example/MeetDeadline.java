package example;

import backtrack.v1.Goal;
import backtrack.v1.Options;
import backtrack.v1.SolveRequest;
import backtrack.v1.SolverServiceGrpc.SolverServiceBlockingStub;
import backtrack.v1.Trace;
import java.util.concurrent.TimeUnit;

/**
 * Gives a long count three seconds. The daemon stops a little before the deadline, so the call
 * yields a summary and not DEADLINE_EXCEEDED.
 */
final class MeetDeadline {
  static void run(SolverServiceBlockingStub solver) {
    var options = Options.newBuilder().setGoal(Goal.GOAL_COUNT).setTrace(Trace.TRACE_NONE);
    var request = SolveRequest.newBuilder().setProblem(Main.queens(25)).setOptions(options).build();

    var events = solver.withDeadlineAfter(3, TimeUnit.SECONDS).solve(request);
    while (events.hasNext()) {
      var event = events.next();
      if (event.hasSummary()) {
        var summary = event.getSummary();
        System.out.printf(
            "deadline: %s after %d nodes, with a token of %d characters%n",
            summary.getStopReason(), summary.getNodes(), summary.getResumeToken().length());
      }
    }
  }
}
