# shellcheck shell=bash
# Runs the code blocks of a page, and compares their answers with the comments that follow them.

check_page() {
  local page=$1 blocks folder lines line page_ports
  blocks=$(mktemp -d "${scratch:?}/blocks.XXXXXX")
  folder=$(mktemp -d "$scratch/work.XXXXXX")
  lines=$(awk -v folder="$blocks" -f tests/interop/blocks.awk "$page")
  [[ -n $lines ]] || return 0

  start_daemon "$folder"
  page_ports=("${port:?}" "${web_port:?}")
  for line in $lines; do
    check "$page:$line" check_block "$blocks/$line" "$folder" "${page_ports[@]}"
  done
  stop_servers
}

# check_block BLOCK FOLDER PORT WEB_PORT
check_block() {
  local block=$1 folder=$2 port=$3 web_port=$4
  local filters=() texts=() setups=() flags=() must_fail=0
  read_expectations "$block" || return 1

  local setup
  for setup in "${setups[@]}"; do
    run_in "$folder" "$setup" || complain "the setup failed: $setup" || return 1
  done
  if ((${#flags[@]})); then
    start_daemon "$folder" "${flags[@]}" || return 1
  fi

  local code status=0
  code=$(sed -E "s/(localhost|127\.0\.0\.1):50051/\1:$port/g; s/(localhost|127\.0\.0\.1):50052/\1:$web_port/g" "$block.code")
  [[ $(<"$block.language") == sh ]] || code="python3 -c $(printf %q "$code")"
  run_in "$folder" "$code" >"$block.output" 2>"$block.errors" || status=$?
  compare_answer "$block" "$status" && return 0
  echo "its output ended with:"
  tail -q -n 25 "$block.output" "$block.errors" | cut -c 1-200
  return 1
}

# Fills the caller's filters, texts, setups, flags and must_fail.
read_expectations() {
  local block=$1 line
  while IFS= read -r line; do
    case $line in
      'jq: '*) filters+=("${line#*: }") ;;
      'text: '*) texts+=("${line#*: }") ;;
      'setup: '*) setups+=("${line#*: }") ;;
      'daemon: '*) eval "flags+=(${line#*: })" || return 1 ;;
      fails) must_fail=1 ;;
      *) complain "not an expectation: $line" || return 1 ;;
    esac
  done <"$block.expect"

  [[ $(<"$block.language") =~ ^(sh|python)$ ]] ||
    complain "only a block marked sh or python can be run" || return 1
  grep -qw grpcurl "$block.code" || return 0
  ((${#filters[@]} + ${#texts[@]})) ||
    complain "no jq or text expectation follows this block: see tests/interop.sh" || return 1
  grep -qE '(localhost|127\.0\.0\.1):50051' "$block.code" ||
    complain "this block does not call localhost:50051, so it would miss the test's daemon"
}

compare_answer() {
  local block=$1 status=$2 filter text verdict is_wrong=0
  ((status != 124)) || complain "it did not end" || is_wrong=1
  (((status != 0) == must_fail)) || complain "it exited with $status" || is_wrong=1
  for filter in "${filters[@]}"; do
    verdict=$(jq --slurp "$filter" "$block.output") && [[ $verdict == true ]] ||
      complain "not true: $filter" || is_wrong=1
  done
  for text in "${texts[@]}"; do
    grep -qF -e "$text" "$block.output" "$block.errors" || complain "not found: $text" || is_wrong=1
  done
  return "$is_wrong"
}

run_in() {
  (cd "$1" && timeout 120 bash -euo pipefail -c "$2") </dev/null
}

complain() {
  echo "$1"
  return 1
}
