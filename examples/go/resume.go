package main

import (
	"context"
	"fmt"
	"io"

	pb "backtrack/gen/backtrack/v1"
)

// resumeFromTokens lists the solutions of eight queens, forty in each call.
func resumeFromTokens(ctx context.Context, solver pb.SolverServiceClient) error {
	request := &pb.SolveRequest{
		Problem: queens(8),
		Options: &pb.Options{
			Goal:         pb.Goal_GOAL_ALL,
			Strategy:     pb.Strategy_STRATEGY_TEXTBOOK,
			MaxSolutions: 40,
		},
	}
	for {
		solutions, summary, err := collect(ctx, solver, request)
		if err != nil {
			return err
		}
		if len(solutions) > 0 {
			first := solutions[0]
			fmt.Printf("resume: %d solutions from index %d, the first %v\n",
				len(solutions), first.Index, first.GetNQueens().Rows)
		}
		if summary.ResumeToken == "" {
			fmt.Printf("resume: %v with %d in all\n", summary.StopReason, summary.SolutionCount)
			return nil
		}
		request.Options.ResumeToken = summary.ResumeToken
	}
}

// collect reads one call to its end. A stream that ends without an error has had its summary.
func collect(
	ctx context.Context, solver pb.SolverServiceClient, request *pb.SolveRequest,
) (solutions []*pb.Solution, summary *pb.Summary, err error) {
	stream, err := solver.Solve(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return solutions, summary, nil
		} else if err != nil {
			return nil, nil, err
		}
		solutions = append(solutions, response.GetSolutions().GetSolutions()...)
		summary = response.GetSummary()
	}
}
