#!/usr/bin/env bash
# Checks counts on a real Temporal server, with real workers.
#
#   tests/cluster.sh [CHECK]...     with no argument, all of tests/cluster/checks.sh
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

# Whoever runs this may have a Temporal of their own set up, which nothing here must reach.
unset "${!TEMPORAL_@}" "${!BACKTRACK_@}" "${!BACKTRACKD_@}" RUST_LOG
touch temporal.toml
export TEMPORAL_CONFIG_FILE=$scratch/temporal.toml

start_temporal
(($#)) || set -- "${checks[@]}"
for check; do
  # Each has a task queue of its own, so that nothing that one leaves behind reaches the next.
  queue=$check began=$SECONDS
  "$check"
  stop_workers
  echo "ok  $check ($((SECONDS - began)) s)"
done
