package example;

import backtrack.v1.SolveRequest;
import backtrack.v1.SolverServiceGrpc.SolverServiceBlockingStub;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;

/** Asks for an impossible board, and finds out which field is invalid. */
final class ReadBadRequest {
  static void run(SolverServiceBlockingStub solver) throws InvalidProtocolBufferException {
    var events = solver.solve(SolveRequest.newBuilder().setProblem(Main.queens(-1)).build());
    try {
      // The error of a streaming call arrives in place of its first event.
      throw new IllegalStateException("expected a refusal, but got " + events.next());
    } catch (StatusRuntimeException refusal) {
      if (refusal.getStatus().getCode() != Status.Code.INVALID_ARGUMENT) {
        throw refusal;
      }
      for (var detail : StatusProto.fromThrowable(refusal).getDetailsList()) {
        if (detail.is(BadRequest.class)) {
          for (var violation : detail.unpack(BadRequest.class).getFieldViolationsList()) {
            System.out.printf(
                "bad request: %s %s%n", violation.getField(), violation.getDescription());
          }
        }
      }
    }
  }
}
