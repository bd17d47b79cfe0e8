#!/usr/bin/env bash
# Checks the real daemon against its clients: the grpcurl, curl and Python code in the docs, and
# the Go and Java examples.
#
#   tests/interop.sh [docs | go | java | PAGE.md]...     with no argument, all three
#
# BACKTRACKD may name the daemon to test. Otherwise cargo builds it.
#
# In README.md and docs/*.md, each sh block that names grpcurl must be followed directly by a
# comment that gives its expected output. Any other sh or python block is run only if it has one.
#
#   <!-- expect text: 2279184 -->
#
#   <!-- expect
#   jq: .[-1].summary.solutionCount == "92"
#   text: OUTCOME_SOLVED
#   -->
#
# A line of the comment is one of these, and each may be repeated:
#
#   jq: FILTER      gives true for the array of the JSON values on standard output
#   text: STRING    is found in standard output or standard error
#   fails           the block must exit with an error; otherwise it must not
#   setup: COMMAND  runs before the block and its daemon; $ROOT is the checkout
#   daemon: FLAGS   the block gets a new daemon with these flags, split as a shell would
#
# A block that names grpcurl needs at least one jq or text. Each page has its own daemon, which
# replaces the ports 50051 and 50052 of localhost and 127.0.0.1, and its own empty working folder.
# The page's blocks run there in order, each in a new `bash -euo pipefail`: files and jobs carry
# over from one to the next, and variables do not.
set -euo pipefail

ROOT=$(cd "$(dirname "$0")/.." && pwd)
export ROOT
cd "$ROOT"

source tests/interop/servers.sh
source tests/interop/docs.sh
source tests/interop/examples.sh

passed=0 failed=0

# Runs one check, and shows its output only if it fails. `set -e` does not apply inside a check.
check() {
  local name=$1
  shift
  if "$@" >"$scratch/complaint" 2>&1; then
    echo "ok      $name"
    passed=$((passed + 1))
  else
    echo "FAILED  $name"
    sed 's/^/        /' "$scratch/complaint"
    failed=$((failed + 1))
  fi
}

require_tools() {
  local tool missing=()
  for tool in $(printf '%s\n' "$@" | sort -u); do
    command -v "$tool" >/dev/null || missing+=("$tool")
  done
  if ((${#missing[@]})); then
    echo "interop.sh needs tools that are not on the PATH: ${missing[*]}" >&2
    exit 2
  fi
}

# Where .ci/install-tools puts grpcurl.
PATH=$PATH:$ROOT/target/tools/bin

(($#)) || set -- docs go java
tools=(jq timeout "${BACKTRACKD:-cargo}")
for part; do
  case $part in
    docs | *.md) tools+=(grpcurl curl python3) ;;
    go) tools+=(go) ;;
    java) tools+=(go mvn javac) ;; # The relay that cuts connections is in Go.
    *)
      echo "usage: tests/interop.sh [docs | go | java | PAGE.md]..." >&2
      exit 2
      ;;
  esac
done
require_tools "${tools[@]}"

if [[ -z ${BACKTRACKD-} ]]; then
  BACKTRACKD=$(cargo build --locked --bin backtrackd --message-format json-render-diagnostics |
    jq -r '.executable // empty')
fi
BACKTRACKD=$(realpath "$(command -v "$BACKTRACKD")")

scratch=$(mktemp -d)
trap 'stop_servers; rm -rf "$scratch"' EXIT

for part; do
  case $part in
    docs) for page in README.md docs/*.md; do check_page "$page"; done ;;
    *.md) check_page "$part" ;;
    go) check examples/go check_example run_go_example ;;
    java) check examples/java check_example run_java_example ;;
  esac
  stop_servers
done

echo "interop: $passed passed, $failed failed"
((passed > 0 && failed == 0))
