package example;

import backtrack.v1.CreateJobRequest;
import backtrack.v1.DeleteJobRequest;
import backtrack.v1.Goal;
import backtrack.v1.JobServiceGrpc.JobServiceBlockingStub;
import backtrack.v1.Options;
import backtrack.v1.Solution;
import backtrack.v1.Summary;
import backtrack.v1.WatchJobRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.function.Consumer;

/**
 * Has a job list the solutions of 14 queens, and receives each once however often the connection
 * or the daemon goes down.
 */
final class RunJob {
  static void run(JobServiceBlockingStub jobs) throws InterruptedException {
    var request =
        CreateJobRequest.newBuilder()
            .setProblem(Main.queens(14))
            .setOptions(Options.newBuilder().setGoal(Goal.GOAL_ALL));
    var id = jobs.createJob(request.build()).getJob().getId();

    var received = new ArrayList<Solution>();
    var summary = subscribe(jobs, id, received::add);
    long distinct = received.stream().map(Solution::getNQueens).distinct().count();
    System.out.printf(
        "job: %s with %d solutions, %d received, %d distinct%n",
        summary.getStopReason(), summary.getSolutionCount(), received.size(), distinct);

    // A finished job stays on disk until it is deleted.
    jobs.deleteJob(DeleteJobRequest.newBuilder().setId(id).build());
  }

  /** Delivers a job's solutions in order, and returns its summary. */
  static Summary subscribe(JobServiceBlockingStub jobs, String id, Consumer<Solution> handle)
      throws InterruptedException {
    long next = 0;
    while (true) {
      try {
        var request = WatchJobRequest.newBuilder().setId(id).setFromSolution(next).build();
        var summary = Summary.getDefaultInstance();
        // withWaitForReady holds the call until the daemon is back.
        for (var events = jobs.withWaitForReady().watchJob(request); events.hasNext(); ) {
          var event = events.next();
          for (var solution : event.getSolutions().getSolutionsList()) {
            handle.accept(solution);
            next = solution.getIndex() + 1;
          }
          summary = event.getSummary();
        }
        return summary;
      } catch (StatusRuntimeException error) {
        if (error.getStatus().getCode() != Status.Code.UNAVAILABLE) {
          throw error;
        }
        System.out.println("job: connection lost, going on from solution " + next);
        // A daemon that is shutting down refuses at once, so do not spin.
        Thread.sleep(200);
      }
    }
  }
}
