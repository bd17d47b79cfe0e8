% Backtrack has no set variables, so MiniZinc represents each by Booleans.
include "nosets.mzn";
