package main

import (
	"context"
	"fmt"
	"time"

	pb "backtrack/gen/backtrack/v1"
)

// meetDeadline gives a long count three seconds. The daemon stops a little before the deadline,
// so the call yields a summary and not DeadlineExceeded.
func meetDeadline(ctx context.Context, solver pb.SolverServiceClient) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()

	stream, err := solver.Solve(ctx, &pb.SolveRequest{
		Problem: queens(25),
		Options: &pb.Options{Goal: pb.Goal_GOAL_COUNT, Trace: pb.Trace_TRACE_NONE},
	})
	if err != nil {
		return err
	}
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if summary := response.GetSummary(); summary != nil {
			fmt.Printf("deadline: %v after %d nodes, with a token of %d characters\n",
				summary.StopReason, summary.Nodes, len(summary.ResumeToken))
			return nil
		}
	}
}
