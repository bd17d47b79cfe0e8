# shellcheck shell=bash
# Runs an example over connections that keep breaking, and compares what it prints with tour.txt.

# The job's solutions are about 9 MB, and all else that an example reads is a few kB.
BYTES_PER_CONNECTION=3000000

# check_example COMMAND: the command takes the daemon's address.
check_example() {
  local output=${scratch:?}/tour
  go build -o "$scratch/relay" tests/interop/relay.go || return 1
  start_daemon "$scratch" || return 1
  start_server "$scratch" "$scratch/relay" "127.0.0.1:${port:?}" "$BYTES_PER_CONNECTION" || return 1

  if ! "$1" "localhost:$port" >"$output" </dev/null; then
    cat "$output"
    return 1
  fi
  diff -u --label expected --label printed tests/interop/tour.txt <(steady_part "$output")
}

run_go_example() {
  timeout 900 examples/go/run "$1"
}

run_java_example() {
  timeout 900 mvn -B -q -f examples/java compile exec:java -Dexec.args="$1"
}

# Puts N for the positive numbers that depend on the machine, and keeps one of the lost connections.
# Also drops the colour codes that Maven prints regardless, and the commas of Java's lists.
steady_part() {
  sed -E -e $'s/\e\\[[0-9;]*m//g' -e '/^$/d' \
    -e '/^resume:/s/, ([0-9])/ \1/g' \
    -e '/^progress:/s/[0-9]+\.[0-9]+%/N%/' \
    -e '/^(progress:|deadline:|job: connection lost)/s/[1-9][0-9]*/N/g' "$1" |
    awk '!/connection lost/ || !seen[$0]++'
}
