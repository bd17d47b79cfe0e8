% Uses each native global once, with indexes that do not start at 1.
include "globals.mzn";

array[0..4] of var 0..4: next;
array[0..4] of var 0..4: previous;
array[1..3] of var bool: flags;

constraint circuit(next) /\ inverse(next, previous);
constraint lex_less(next, previous) /\ lex_lesseq(flags[1..2], flags[2..3]);
constraint table([next[0], previous[0]], [| 1, 2 | 1, 4 | 2, 3 | 3, 4 |]);
constraint table(flags, [| false, false, true | false, true, true | true, false, true |]);
constraint regular([flag + 1 | flag in flags], 2, 2, [| 1, 2 | 0, 2 |], 1, {2});
constraint count([next[1], previous[2], next[3]], 0) <= 1 /\ (count(next, 2) > 1 \/ count(previous, 3) >= 1);
constraint cumulative([next[0], next[1], next[2]], [2, 1, 2], [1, 2, 1], 2);
constraint max(next[1], next[2]) >= 3 \/ flags[2];

solve satisfy;
