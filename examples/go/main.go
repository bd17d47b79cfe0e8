// A tour of Backtrack from Go. Each of the other files shows one thing.
package main

import (
	"context"
	"log"
	"os"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	pb "backtrack/gen/backtrack/v1"
)

func main() {
	address := "localhost:50051"
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	connection, err := grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(err)
	defer connection.Close()

	ctx := context.Background()
	solver := pb.NewSolverServiceClient(connection)
	check(replaySteps(ctx, solver))
	check(followProgress(ctx, solver))
	check(meetDeadline(ctx, solver))
	check(readBadRequest(ctx, solver))
	check(resumeFromTokens(ctx, solver))
	check(dailyPuzzle(ctx, pb.NewPuzzleServiceClient(connection)))
	check(runJob(ctx, pb.NewJobServiceClient(connection)))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func queens(n int32) *pb.Problem {
	return &pb.Problem{Kind: &pb.Problem_NQueens{NQueens: &pb.NQueens{N: n}}}
}
