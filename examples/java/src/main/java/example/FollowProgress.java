package example;

import backtrack.v1.Goal;
import backtrack.v1.Options;
import backtrack.v1.SolveRequest;
import backtrack.v1.SolveResponse;
import backtrack.v1.SolverServiceGrpc.SolverServiceBlockingStub;
import com.google.protobuf.Duration;
import io.grpc.Context;
import java.util.Iterator;
import java.util.Locale;

/** Watches the start of a count that would take days, and then cancels it. */
final class FollowProgress {
  static void run(SolverServiceBlockingStub solver) {
    var options =
        Options.newBuilder()
            .setGoal(Goal.GOAL_COUNT)
            .setProgressInterval(Duration.newBuilder().setNanos(100_000_000));
    var request = SolveRequest.newBuilder().setProblem(Main.queens(25)).setOptions(options).build();

    // Dropping the iterator would leave the search running. Closing the context cancels it.
    try (var context = Context.current().withCancellation()) {
      context.run(() -> printThreeReports(solver.solve(request)));
    }
  }

  private static void printThreeReports(Iterator<SolveResponse> events) {
    for (int reports = 0; reports < 3; ) {
      var event = events.next();
      if (event.hasProgress()) {
        var progress = event.getProgress();
        double percent = 100 * progress.getFractionDone();
        System.out.printf(
            Locale.ROOT, "progress: %d nodes, %.6f%% done%n", progress.getNodes(), percent);
        reports++;
      }
    }
  }
}
