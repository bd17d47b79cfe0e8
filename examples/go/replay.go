package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	pb "backtrack/gen/backtrack/v1"
)

// replaySteps solves a word search, and draws the answer from the steps alone.
func replaySteps(ctx context.Context, solver pb.SolverServiceClient) error {
	stream, err := solver.Solve(ctx, &pb.SolveRequest{
		Problem: &pb.Problem{Kind: &pb.Problem_WordSearch{WordSearch: &pb.WordSearch{
			Board: []string{"ABCE", "SFCS", "ADEE"},
			Word:  "SEE",
		}}},
		Options: &pb.Options{Strategy: pb.Strategy_STRATEGY_TEXTBOOK, Trace: pb.Trace_TRACE_STEPS},
	})
	if err != nil {
		return err
	}
	var board replay
	for {
		response, err := stream.Recv()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		switch event := response.Event.(type) {
		case *pb.SolveResponse_Started:
			board = replay{rows: event.Started.Rows, columns: event.Started.Columns}
		case *pb.SolveResponse_Steps:
			for _, step := range event.Steps.Steps {
				board.apply(step)
			}
		case *pb.SolveResponse_Solutions:
			// A solution follows the step that completes it, so the board spells it now.
			for _, line := range board.draw() {
				fmt.Println("replay:", line)
			}
		case *pb.SolveResponse_Summary:
			fmt.Printf("replay: %v after %d choices\n", event.Summary.Outcome, event.Summary.Nodes)
		}
	}
}

// A replay holds the current assignments, oldest first. It works for any problem with a board.
type replay struct {
	rows, columns int32
	assignments   []*pb.Step
}

func (board *replay) apply(step *pb.Step) {
	switch step.Action {
	case pb.Action_ACTION_CHOOSE, pb.Action_ACTION_INFER:
		board.assignments = append(board.assignments, step)
	case pb.Action_ACTION_UNCHOOSE:
		for len(board.assignments) > 0 && board.assignments[len(board.assignments)-1].Depth == step.Depth {
			board.assignments = board.assignments[:len(board.assignments)-1]
		}
	}
}

func (board *replay) draw() []string {
	tiles := slices.Repeat([]string{"."}, int(board.rows*board.columns))
	for _, assignment := range board.assignments {
		tiles[assignment.Cell.Row*board.columns+assignment.Cell.Column] = assignment.Value
	}
	var lines []string
	for row := range slices.Chunk(tiles, int(board.columns)) {
		lines = append(lines, strings.Join(row, " "))
	}
	return lines
}
