package main

import (
	"context"
	"fmt"

	pb "backtrack/gen/backtrack/v1"
)

// dailyPuzzle makes the Sudoku of one day, and asks for a hint. The date is the seed, so every
// server of an app makes the same puzzle.
func dailyPuzzle(ctx context.Context, puzzles pb.PuzzleServiceClient) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	recipe := &pb.SudokuRecipe{Difficulty: pb.Difficulty_DIFFICULTY_EASY}
	stream, err := puzzles.Generate(ctx, &pb.GenerateRequest{
		Recipe: &pb.GenerateRequest_Sudoku{Sudoku: recipe},
		Seed:   20270101,
	})
	if err != nil {
		return err
	}
	response, err := stream.Recv()
	if err != nil {
		return err
	}
	puzzle := response.GetPuzzle()
	if puzzle == nil {
		return fmt.Errorf("no puzzle was made: %v", response.GetSummary())
	}

	hint, err := puzzles.Explain(ctx, &pb.ExplainRequest{Problem: puzzle.Problem, MaxDeductions: 1})
	if err != nil {
		return err
	}
	fmt.Printf("daily: a Sudoku of %v, whose first hint is %v\n",
		puzzle.Difficulty, hint.Deductions[0].Technique)
	return nil
}
