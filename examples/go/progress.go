package main

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "backtrack/gen/backtrack/v1"
)

// followProgress watches the start of a count that would take days, and then cancels it.
func followProgress(ctx context.Context, solver pb.SolverServiceClient) error {
	// Cancelling the call ends the search in the daemon too.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	stream, err := solver.Solve(ctx, &pb.SolveRequest{
		Problem: queens(25),
		Options: &pb.Options{
			Goal:             pb.Goal_GOAL_COUNT,
			ProgressInterval: durationpb.New(100 * time.Millisecond),
		},
	})
	if err != nil {
		return err
	}
	for reports := 0; reports < 3; {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		if progress := response.GetProgress(); progress != nil {
			fmt.Printf("progress: %d nodes, %.6f%% done\n", progress.Nodes, 100*progress.GetFractionDone())
			reports++
		}
	}
	return nil
}
