package main

import (
	"context"
	"fmt"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "backtrack/gen/backtrack/v1"
)

// runJob has a job list the solutions of 14 queens, and receives each once however often the
// connection or the daemon goes down.
func runJob(ctx context.Context, jobs pb.JobServiceClient) error {
	created, err := jobs.CreateJob(ctx, &pb.CreateJobRequest{
		Problem: queens(14),
		Options: &pb.Options{Goal: pb.Goal_GOAL_ALL},
	})
	if err != nil {
		return err
	}
	id := created.Job.Id

	received, distinct := 0, map[string]bool{}
	summary, err := subscribe(ctx, jobs, id, func(solution *pb.Solution) {
		received++
		distinct[fmt.Sprint(solution.GetNQueens().Rows)] = true
	})
	if err != nil {
		return err
	}
	fmt.Printf("job: %v with %d solutions, %d received, %d distinct\n",
		summary.StopReason, summary.SolutionCount, received, len(distinct))

	// A finished job stays on disk until it is deleted.
	_, err = jobs.DeleteJob(ctx, &pb.DeleteJobRequest{Id: id})
	return err
}

// subscribe delivers a job's solutions in order, and returns its summary.
func subscribe(
	ctx context.Context, jobs pb.JobServiceClient, id string, handle func(*pb.Solution),
) (*pb.Summary, error) {
	var next int64
	watch := func() (*pb.Summary, error) {
		// WaitForReady holds the call until the daemon is back.
		request := &pb.WatchJobRequest{Id: id, FromSolution: next}
		stream, err := jobs.WatchJob(ctx, request, grpc.WaitForReady(true))
		if err != nil {
			return nil, err
		}
		for {
			response, err := stream.Recv()
			if err != nil {
				return nil, err
			}
			for _, solution := range response.GetSolutions().GetSolutions() {
				handle(solution)
				next = solution.Index + 1
			}
			if summary := response.GetSummary(); summary != nil {
				return summary, nil
			}
		}
	}
	for {
		summary, err := watch()
		if status.Code(err) != codes.Unavailable {
			return summary, err
		}
		fmt.Println("job: connection lost, going on from solution", next)
		// A daemon that is shutting down refuses at once, so do not spin.
		time.Sleep(200 * time.Millisecond)
	}
}
