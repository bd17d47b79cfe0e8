#!/usr/bin/env bash
# Checks counts on a real Temporal server, with real workers.
#
#   tests/cluster.sh [CHECK]...     with no argument, runs all of tests/cluster/checks.sh
#
# It needs jq and `temporal`, which is conda-forge's temporalio-cli. BACKTRACK may name a client
# that was built with the feature `temporal`. Otherwise cargo builds it.
set -Eeuo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:$PWD/target/tools/bin

source tests/cluster/processes.sh
source tests/cluster/checks.sh

for tool in jq python3 temporal; do
  command -v "$tool" >/dev/null || fail "cluster.sh needs $tool on the PATH; .ci/install-tools gets it"
done
if [[ -z ${BACKTRACK:-} ]]; then
  cargo build --locked --features temporal --bin backtrack
  BACKTRACK=${CARGO_TARGET_DIR:-target}/debug/backtrack
fi

scratch=$(mktemp -d)
trap 'stop_processes; rm -rf "$scratch"' EXIT
trap '((BASH_SUBSHELL)) || fail "line $LINENO: $BASH_COMMAND"' ERR
mkdir "$scratch/bin"
cp "$BACKTRACK" "$scratch/bin/backtrack"
PATH=$scratch/bin:$PATH
cd "$scratch"

# The user may have configured a real Temporal server, which these checks must never reach.
unset "${!TEMPORAL_@}" "${!BACKTRACK_@}" "${!BACKTRACKD_@}" RUST_LOG
touch temporal.toml
export TEMPORAL_CONFIG_FILE=$scratch/temporal.toml

start_temporal
(($#)) || set -- "${checks[@]}"
for check; do
  # Each check has its own task queue, so that leftover work cannot affect the next one.
  queue=$check started=$SECONDS
  "$check"
  stop_workers
  echo "ok  $check ($((SECONDS - started)) s)"
done
