% FlatZinc's arrays start at 1, so the model's first index is passed too.
predicate backtrack_circuit(array[int] of var int: x, int: first);

predicate fzn_circuit(array[int] of var int: x) =
  if length(x) = 0 then true else backtrack_circuit(x, min(index_set(x))) endif;
