# shellcheck shell=bash
# Starts and stops the server and the workers, and defines the assertions.

declare -A workers=()

fail() {
  echo "FAILED  ${check:-}: $*" >&2
  for log in ./*.log; do
    [[ ! -s $log ]] || tail --verbose --lines 15 "$log" >&2
  done
  exit 1
}

# eventually COMMAND...: retries the command until it succeeds. The limit only ends a hang.
eventually() {
  local limit=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < limit)) || fail "timed out waiting for: $*"
    sleep 0.1
  done
}

# assert_equal WHAT ACTUAL EXPECTED
assert_equal() {
  [[ -n $2 && $2 == "$3" ]] || fail "$1 is \"$2\", but should be \"$3\""
}

# assert_exits CODE TEXT COMMAND...: the command must exit with CODE, write TEXT to standard error,
# and print no total.
assert_exits() {
  local code=0
  "${@:3}" >printed 2>command.log || code=$?
  assert_equal "the exit code of ${*:3}" "$code" "$1"
  grep -qF -- "$2" command.log || fail "${*:3} did not report: $2"
  [[ $1 == 1 || ! -s printed ]] || fail "${*:3} printed $(<printed)"
}

free_address() {
  python3 -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'
}

# By default, the server picks free ports for its other services.
start_temporal() {
  address=$(free_address)
  export TEMPORAL_ADDRESS=$address
  temporal server start-dev --headless --ip 127.0.0.1 --port "${address#*:}" >temporal.log 2>&1 &
  server=$!
  eventually temporal operator namespace describe --namespace default
}

# start_worker NAME FLAG...: the worker logs to NAME.log, as JSON.
start_worker() {
  : >"$1.ready"
  backtrack cluster worker --json --task-queue "${queue:?}" --threads 1 "${@:2}" \
    >"$1.ready" 2>"$1.log" &
  workers[$1]=$!
  eventually grep -q "serving task queue" "$1.ready"
}

# stop_worker NAME SIGNAL: returns the worker's exit code.
stop_worker() {
  local id=${workers[$1]}
  unset "workers[$1]"
  kill -s "$2" "$id"
  wait "$id" 2>/dev/null
}

stop_workers() {
  local name
  for name in "${!workers[@]}"; do
    stop_worker "$name" TERM || fail "the worker $name exited with an error"
  done
}

stop_processes() {
  local id
  for id in $(jobs -p); do
    kill -s KILL "$id" 2>/dev/null || true
    wait "$id" 2>/dev/null || true
  done
}

stop_temporal() {
  kill -s KILL "$server"
  wait "$server" 2>/dev/null || true
}

# count COMMAND...: counts a problem on the cluster.
count() {
  timeout 300 backtrack "$@" --count --temporal "$address" --task-queue "$queue"
}

watch() {
  timeout 300 backtrack cluster watch "$@"
}

# logged NAME FILTER: the lines of a worker's log that a jq filter selects. Fails if there are none.
logged() {
  jq --compact-output "select($2)" "$1.log" | grep .
}

describe() {
  temporal workflow describe --output json --workflow-id "$1" | jq --raw-output "$2" | grep .
}

# checkpointed ID NAME: prints the shard for which that worker has sent the server a token.
checkpointed() {
  describe "$1" ".pendingActivities[]
    | select(.lastWorkerIdentity | startswith(\"${workers[$2]}@\"))
    | select(.heartbeatDetails[0].nodes > 0)
    | .activityId"
}
