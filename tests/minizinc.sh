#!/usr/bin/env bash
# Runs the models in tests/minizinc through MiniZinc, with Backtrack installed as its solver.
# BACKTRACK may name the program to test.
set -euo pipefail
cd "$(dirname "$0")/.."
if [[ -z ${BACKTRACK:-} ]]; then
  cargo build --locked --quiet --bin backtrack
  BACKTRACK=$PWD/target/debug/backtrack
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd tests/minizinc

# The default folder is under the home folder, where MiniZinc looks without being told.
export HOME=$scratch
"$BACKTRACK" minizinc install

solve() { minizinc --solver backtrack "$@"; }

# expect WHAT EXPECTED ACTUAL
expect() {
  if [[ $3 != "$2" ]]; then
    printf 'FAILED %s: expected "%s", got "%s"\n' "$1" "$2" "$3"
    exit 1
  fi
  echo "ok $1"
}

count() { solve "$@" | grep -c -- '^----------$'; }
listing() { solve --all-solutions --output-mode json "$@" | tr -d '\n' | sed 's/----------/\n/g' | sort; }

expect 'the search annotation' 'row = [1, 5, 8, 6, 3, 7, 2, 4];' "$(solve queens.mzn | sed -n 1p)"
expect 'all solutions on two threads' 92 "$(count --all-solutions --parallel 2 queens.mzn)"
expect 'a limit, a seed and a free search' 3 "$(count -n 3 -r 5 -f queens.mzn)"
expect 'statistics' 1 "$(solve --statistics queens.mzn | grep -c '^%%%mzn-stat: nodes=')"
expect 'an optimum with sets' $'gap 1\n----------\n==========' "$(solve teams.mzn teams.dzn)"
expect 'intermediate solutions' yes "$( (($(count --intermediate teams.mzn teams.dzn) > 1)) && echo yes)"
expect 'no solution' '=====UNSATISFIABLE=====' "$(solve -D holes=5 pigeons.mzn)"
expect 'a time limit' '=====UNKNOWN=====' "$(solve -D holes=30 --solver-time-limit 300 pigeons.mzn)"

# MiniZinc's own decompositions, from its library `std`, define what the globals mean.
expect 'the globals are native' 7 "$(solve -c --output-fzn-to-stdout -O- natives.mzn |
  grep -oE '^constraint (backtrack|fzn)_[a-z]+' | sort -u | wc -l)"
expect 'the globals have solutions' yes "$( (($(count --all-solutions natives.mzn) > 1)) && echo yes)"
expect 'the globals match their decompositions' "$(listing -G std natives.mzn)" "$(listing natives.mzn)"
