package example;

import backtrack.v1.JobServiceGrpc;
import backtrack.v1.NQueens;
import backtrack.v1.Problem;
import backtrack.v1.PuzzleServiceGrpc;
import backtrack.v1.SolverServiceGrpc;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import java.util.concurrent.TimeUnit;

/** A tour of Backtrack from Java. Each of the other classes shows one thing. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws Exception {
    var address = arguments.length > 0 ? arguments[0] : "localhost:50051";
    var channel = Grpc.newChannelBuilder(address, InsecureChannelCredentials.create()).build();
    try {
      var solver = SolverServiceGrpc.newBlockingStub(channel);
      ReplaySteps.run(solver);
      FollowProgress.run(solver);
      MeetDeadline.run(solver);
      ReadBadRequest.run(solver);
      ResumeFromTokens.run(solver);
      DailyPuzzle.run(PuzzleServiceGrpc.newBlockingStub(channel));
      RunJob.run(JobServiceGrpc.newBlockingStub(channel));
    } finally {
      channel.shutdownNow().awaitTermination(5, TimeUnit.SECONDS);
    }
  }

  static Problem queens(int n) {
    return Problem.newBuilder().setNQueens(NQueens.newBuilder().setN(n)).build();
  }
}
