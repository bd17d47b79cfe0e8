package main

import (
	"context"
	"fmt"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "backtrack/gen/backtrack/v1"
)

// readBadRequest asks for an impossible board, and finds out which field is invalid.
func readBadRequest(ctx context.Context, solver pb.SolverServiceClient) error {
	stream, err := solver.Solve(ctx, &pb.SolveRequest{Problem: queens(-1)})
	if err != nil {
		return err
	}
	// The error of a streaming call arrives in place of its first event.
	_, err = stream.Recv()
	refusal := status.Convert(err)
	if refusal.Code() != codes.InvalidArgument {
		return fmt.Errorf("expected InvalidArgument, but got %v", refusal)
	}
	for _, detail := range refusal.Details() {
		if badRequest, ok := detail.(*errdetails.BadRequest); ok {
			for _, violation := range badRequest.FieldViolations {
				fmt.Println("bad request:", violation.Field, violation.Description)
			}
		}
	}
	return nil
}
