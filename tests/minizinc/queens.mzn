% The model of docs/constraints.md. It has 92 solutions.
include "globals.mzn";

int: n = 8;
array[1..n] of var 1..n: row;

constraint all_different(row);
constraint all_different([row[column] + column | column in 1..n]);
constraint all_different([row[column] - column | column in 1..n]);

solve :: int_search(row, first_fail, indomain_min) satisfy;
