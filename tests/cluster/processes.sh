# shellcheck shell=bash
# Starts and stops the server and the workers, and says what is expected of commands.

declare -A workers=()

fail() {
  echo "FAILED  ${check:-}: $*" >&2
  for log in ./*.log; do
    [[ ! -s $log ]] || tail --verbose --lines 15 "$log" >&2
  done
  exit 1
}

# eventually COMMAND...: waits until it succeeds. The limit is only there to end a hang.
eventually() {
  local limit=$((SECONDS + 120))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < limit)) || fail "this never came true: $*"
    sleep 0.1
  done
}

same() {
  [[ -n $2 && $2 == "$3" ]] || fail "$1 is \"$2\", and should be \"$3\""
}

# exits CODE TEXT COMMAND...: it must end with that code, say that text, and print no total.
exits() {
  local code=0
  "${@:3}" >printed 2>command.log || code=$?
  same "the exit code of ${*:3}" "$code" "$1"
  grep -qF -- "$2" command.log || fail "${*:3} did not say: $2"
  [[ $1 == 1 || ! -s printed ]] || fail "${*:3} printed $(<printed)"
}

free_address() {
  python3 -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'
}

# Its other ports are free ones by default.
start_temporal() {
  address=$(free_address)
  export TEMPORAL_ADDRESS=$address
  temporal server start-dev --headless --ip 127.0.0.1 --port "${address#*:}" >temporal.log 2>&1 &
  server=$!
  eventually temporal operator namespace describe --namespace default
}

# start_worker NAME FLAG...: it logs to NAME.log, as JSON.
start_worker() {
  : >"$1.ready"
  backtrack cluster worker --json --task-queue "${queue:?}" --threads 1 "${@:2}" \
    >"$1.ready" 2>"$1.log" &
  workers[$1]=$!
  eventually grep -q "serving task queue" "$1.ready"
}

# stop_worker NAME SIGNAL: returns its exit code.
stop_worker() {
  local id=${workers[$1]}
  unset "workers[$1]"
  kill -s "$2" "$id"
  wait "$id" 2>/dev/null
}

stop_workers() {
  local name
  for name in "${!workers[@]}"; do
    stop_worker "$name" TERM || fail "the worker $name did not end well"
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

# count COMMAND...: on the cluster.
count() {
  timeout 300 backtrack "$@" --count --temporal "$address" --task-queue "$queue"
}

watch() {
  timeout 300 backtrack cluster watch "$@"
}

# logged NAME FILTER: the lines of a worker's log that a jq filter selects. It fails if none does.
logged() {
  jq --compact-output "select($2)" "$1.log" | grep .
}

described() {
  temporal workflow describe --output json --workflow-id "$1" | jq --raw-output "$2" | grep .
}

# checkpointed ID NAME: the shard of which the server has a token from that worker.
checkpointed() {
  described "$1" ".pendingActivities[]
    | select(.lastWorkerIdentity | startswith(\"${workers[$2]}@\"))
    | select(.heartbeatDetails[0].nodes > 0)
    | .activityId"
}
