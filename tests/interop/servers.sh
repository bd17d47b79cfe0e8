# shellcheck shell=bash
# Starts servers on free ports, and stops them.

server_ids=()

# start_server FOLDER COMMAND...: waits for "listening on ADDRESS", and leaves the port in $port
# and any HTTP port in $web_port.
start_server() {
  local folder=$1 logs id tries
  shift
  logs=$(mktemp -d "${scratch:?}/server.XXXXXX")
  touch "$logs/output"
  (cd "$folder" && exec "$@") </dev/null >"$logs/output" 2>"$logs/errors" &
  id=$!
  server_ids+=("$id")
  for ((tries = 0; tries < 1200; tries++)); do
    port=$(sed -n 's/^listening on .*:\([0-9]*\)$/\1/p' "$logs/output")
    if [[ -n $port ]]; then
      # The daemon prints both lines in one write.
      # shellcheck disable=SC2034 # docs.sh reads it.
      web_port=$(sed -n 's/^web on .*:\([0-9]*\)$/\1/p' "$logs/output")
      return 0
    fi
    kill -0 "$id" 2>/dev/null || break
    sleep 0.05
  done
  echo "$1 did not start:" >&2
  cat "$logs/errors" >&2
  return 1
}

# start_daemon FOLDER FLAG...: with an empty data folder.
start_daemon() {
  local folder=$1
  shift
  start_server "$folder" "$BACKTRACKD" --listen 127.0.0.1:0 --web-listen 127.0.0.1:0 \
    --data-dir "$(mktemp -d "$scratch/data.XXXXXX")" "$@"
}

stop_servers() {
  local id
  for id in "${server_ids[@]}"; do
    kill "$id" 2>/dev/null || true
    wait "$id" 2>/dev/null || true
  done
  server_ids=()
}
