# shellcheck shell=bash
# The checks of counts on a cluster. Each total is compared with a count in one process.

# shellcheck disable=SC2034 # cluster.sh runs them
checks=(
  a_killed_workers_shard_resumes_and_the_total_is_exact
  a_stopped_worker_hands_its_shard_back
  heartbeats_are_sent_at_the_chosen_interval
  every_problem_that_shards_is_counted
  more_shards_than_may_be_pending_are_counted
  a_problem_larger_than_a_payload_is_counted
  other_dictionary_contents_are_never_summed
  a_bad_request_fails_at_once
  a_count_is_cancelled_with_or_without_workers
  a_termination_is_reported_with_its_reason
  disabling_host_verification_is_refused
  a_server_that_cannot_be_reached_is_named
)

# Each shard of this problem takes seconds, and visits the same number of nodes on every run.
slow=(queens 15 --strategy textbook)

summary() {
  jq --raw-output ".summary // empty | .$1"
}

a_killed_workers_shard_resumes_and_the_total_is_exact() {
  local shard whole before after client code=0
  start_worker doomed --slots 1 --heartbeat-interval 1s
  start_worker survivor --slots 1 --heartbeat-interval 1s
  backtrack "${slow[@]}" --count --temporal "${address:?}" --task-queue "${queue:?}" --shards 4 \
    --job killed --watch >total.txt 2>client.log &
  client=$!
  eventually checkpointed killed doomed
  shard=$(checkpointed killed doomed)
  stop_worker doomed KILL || true

  eventually grep -qE 'left; [0-9] of 4 shards done' client.log
  kill -s TERM "$client"
  wait "$client" || code=$?
  assert_equal "the exit code of an interrupted client" "$code" 3

  watch killed --json >killed.json 2>watcher.log
  assert_equal "the total" "$(summary solutionCount <killed.json)" "$(backtrack queens 15 --count 2>/dev/null)"
  jq --exit-status --slurp 'map(.progress.fractionDone // empty) | length > 0 and . == sort' \
    killed.json >/dev/null || fail "the progress decreased, or was never reported"

  before=$(logged survivor ".job == \"killed/$shard\" and .message == \"shard resumed\"" | jq .nodes_before) ||
    fail "shard $shard restarted from the beginning"
  after=$(logged survivor ".job == \"killed/$shard\" and .message == \"solve ended\"" | jq .nodes)
  whole=$(backtrack "${slow[@]}" --count --shard "$shard/4" --json | summary nodes)
  ((before > 0)) || fail "shard $shard resumed from its start"
  assert_equal "the nodes of shard $shard, before and after the kill," "$((before + after))" "$whole"
}

a_stopped_worker_hands_its_shard_back() {
  local stopped_at
  start_worker first --slots 1 --heartbeat-interval 1s
  count queens 30 --shards 1 --job stopped 2>client.log
  eventually checkpointed stopped first
  stop_worker first TERM || fail "the worker exited with an error"
  stopped_at=$(logged first '.stop_reason == "Shutdown"' | jq .nodes)

  start_worker second
  eventually logged second '.message == "shard resumed"'
  assert_equal "where the shard resumed" "$(logged second .nodes_before | jq .nodes_before)" "$stopped_at"
  backtrack cluster cancel stopped 2>command.log
}

# assert_first_heartbeat_after NAME SECONDS: load can only delay a heartbeat, so this is a minimum.
assert_first_heartbeat_after() {
  local shard seconds
  eventually checkpointed paced "$1"
  shard=$(checkpointed paced "$1")
  seconds=$(describe paced "def seconds: .[:19] + \"Z\" | fromdate;
    .pendingActivities[] | select(.activityId == \"$shard\")
    | (.lastHeartbeatTime | seconds) - (.lastStartedTime | seconds)")
  ((seconds >= $2)) || fail "the worker $1 sent a heartbeat after only $seconds s"
}

heartbeats_are_sent_at_the_chosen_interval() {
  local interval
  for interval in 999ms 11s soon; do
    assert_exits 2 "expected a time from 1s to 10s" \
      backtrack cluster worker --heartbeat-interval "$interval"
  done
  start_worker default --slots 1
  start_worker slowest --slots 1 --heartbeat-interval 10s
  count queens 30 --shards 2 --job paced 2>client.log
  assert_first_heartbeat_after default 5
  assert_first_heartbeat_after slowest 10
  backtrack cluster cancel paced 2>command.log
}

# assert_total_matches SHARDS COMMAND...
assert_total_matches() {
  local shards=$1
  shift
  assert_equal "the count of $*" "$(count "$@" --shards "$shards" 2>command.log)" \
    "$(backtrack "$@" --count 2>/dev/null)"
}

write_crossword() {
  printf '...\n...\n...\n' >crossword.txt
  printf '%s\n' {a..c}{a..c}{a..c} >words.txt
}

every_problem_that_shards_is_counted() {
  start_worker one
  start_worker other
  write_crossword
  printf 'ABAB\nBABA\nABAB\n' >board.txt
  printf 'aabbb\naabbb\ncccdd\ncccdd\neeeee\n' >regions.txt
  printf '12..............\n' >sudoku.txt
  printf 'S...\n....\n....\n...G\n' >maze.txt
  printf 'a b c\na\nb\nc\na b\nb c\na b c\n' >cover.txt
  assert_total_matches 1 queens 8
  assert_total_matches 7 queens 11 --placed 0,3
  assert_total_matches 7 word-search board.txt ABABAB
  assert_total_matches 7 region-queens regions.txt
  assert_total_matches 7 crossword crossword.txt --words words.txt
  assert_total_matches 7 sudoku sudoku.txt
  assert_total_matches 7 maze maze.txt
  assert_total_matches 7 exact-cover cover.txt
  assert_total_matches 7 permutations A A B B C D
  assert_total_matches 7 combinations a b c d e f --size 3
  assert_exits 1 "No solution" count queens 3 --shards 7
  assert_exits 1 "See 0,0 1,1" count queens 8 --placed 0,0 --placed 1,1 --shards 1000000

  count queens 6 --shards 2 --output total.txt 2>command.log
  assert_equal "the total in the file" "$(<total.txt)" 4

  # An id identifies one count, whose total is stored.
  assert_equal "the total" "$(count queens 6 --shards 2 --job named --watch 2>command.log)" 4
  stop_workers
  assert_equal "the total of a repeated request" "$(count queens 6 --shards 2 --job named --watch 2>command.log)" 4
  assert_exits 2 "already a different count" count queens 7 --shards 2 --job named
  assert_exits 0 "already ended" backtrack cluster cancel named
}

more_shards_than_may_be_pending_are_counted() {
  start_worker one --slots 8
  start_worker other --slots 8
  assert_total_matches 2101 queens 9
}

a_problem_larger_than_a_payload_is_counted() {
  start_worker one
  write_crossword
  # The words are random, so that the list is still over 2 MB when compressed.
  awk 'BEGIN { srand(1); for (i = 1; i <= 4500000; i++) printf "%c%s", 97 + int(26 * rand()), i % 15 ? "" : "\n" }' \
    >>words.txt
  assert_total_matches 101 crossword crossword.txt --words words.txt
}

other_dictionary_contents_are_never_summed() {
  local watcher
  write_crossword
  head -n 20 words.txt >fewer.txt
  start_worker first --dictionary list=words.txt
  # A rate limit keeps the first worker from finishing all the shards.
  temporal task-queue config set --task-queue "$queue" --task-queue-type activity \
    --queue-rps-limit 2 >/dev/null
  count crossword crossword.txt --dictionary list --shards 60 --job mixed 2>client.log
  eventually logged first '.message == "solve ended"'
  stop_worker first TERM
  temporal task-queue config set --task-queue "$queue" --task-queue-type activity \
    --queue-rps-limit default >/dev/null

  start_worker differing --dictionary list=fewer.txt
  start_worker lacking
  watch mixed >total.txt 2>watcher.log &
  watcher=$!
  eventually grep -q "SHA-256 is $(sha256sum fewer.txt | cut -c -64), but" watcher.log
  eventually grep -q 'there is no dictionary "list"' watcher.log
  start_worker second --dictionary list=words.txt
  wait "$watcher" || fail "the watcher exited with an error"
  assert_equal "the total" "$(<total.txt)" "$(backtrack crossword crossword.txt --words words.txt --count 2>/dev/null)"
  grep -q "had the SHA-256 $(sha256sum words.txt | cut -c -64)" watcher.log || fail "the word list's hash is missing"
}

a_bad_request_fails_at_once() {
  write_crossword
  printf 'S.\n.?\n.G\n' >maze.txt
  # No worker runs yet.
  assert_exits 2 "N: " count queens 0
  assert_exits 2 "maze.txt, line 2" count maze maze.txt
  assert_exits 2 "checkers cannot be resumed or sharded" count checkers --plies 3
  assert_exits 2 "1..=1000000" count queens 8 --shards 1000001
  assert_exits 2 "--job: " count queens 8 --job 'a b'
  assert_exits 2 'has no count "unheard-of"' watch unheard-of
  assert_exits 2 'has no count "unheard-of"' backtrack cluster cancel unheard-of
  assert_exits 2 'has no namespace "nowhere"' count queens 8 --namespace nowhere

  start_worker one
  assert_exits 2 'there is no dictionary "list"' count crossword crossword.txt --dictionary list
  assert_equal "the number of attempts" "$(logged one '.level == "WARN" and .cause' | wc -l)" 1
  assert_exits 2 "the count exceeds" count permutations {a..z} --shards 2
}

a_count_is_cancelled_with_or_without_workers() {
  local watcher code=0
  count queens 30 --shards 1000000 --job endless 2>client.log
  watch endless >total.txt 2>watcher.log &
  watcher=$!
  eventually grep -q "0 of 1,000,000 shards done, waiting for a worker" watcher.log
  assert_exits 0 "is cancelled" backtrack cluster cancel endless
  wait "$watcher" || code=$?
  assert_equal "the watcher's exit code and output" "$code$(<total.txt)" 3
  # Without a worker, the cancellation is a termination, which must not be reported as one.
  assert_exits 3 "The count endless was cancelled, and has no total." watch endless

  start_worker one
  count queens 30 --shards 1000000 --job endless 2>client.log
  watch endless 2>watcher.log &
  watcher=$!
  eventually grep -q "2 running" watcher.log
  assert_exits 0 "is cancelled" backtrack cluster cancel endless
  wait "$watcher" || true
  eventually logged one '.stop_reason == "Cancelled"'
  assert_exits 3 "has no total" watch endless
  # The cancelled shards no longer occupy the worker.
  assert_total_matches 3 queens 8
}

a_termination_is_reported_with_its_reason() {
  local group terminated='terminated with the reason "the machines are needed"'
  count queens 30 --job terminated 2>client.log
  temporal workflow terminate --workflow-id terminated --reason "the machines are needed" >/dev/null
  assert_exits 3 "The count terminated was $terminated, and has no total." watch terminated
  assert_exits 0 "The count terminated had already been $terminated." \
    backtrack cluster cancel terminated

  start_worker one
  count queens 30 --shards 101 --job grouped 2>client.log
  eventually describe grouped '.pendingChildren[0].runId // empty'
  group=$(describe grouped '.pendingChildren[0].workflowId')
  temporal workflow terminate --workflow-id "$group" --reason "the machines are needed" >/dev/null
  assert_exits 2 "the count grouped failed: its group $group was $terminated" watch grouped
}

disabling_host_verification_is_refused() {
  local message="disable_host_verification (TEMPORAL_TLS_DISABLE_HOST_VERIFICATION) is not supported"
  TEMPORAL_TLS_DISABLE_HOST_VERIFICATION=true assert_exits 2 "$message" count queens 8
  printf '[profile.default.tls]\ndisable_host_verification = true\n' >unverified.toml
  TEMPORAL_CONFIG_FILE=unverified.toml assert_exits 2 "$message" backtrack cluster worker
  # Without TLS the setting means nothing, so the command reaches the server.
  TEMPORAL_CONFIG_FILE=unverified.toml TEMPORAL_TLS=false \
    assert_exits 2 'has no count "unheard-of"' watch unheard-of
}

# This check stops the server, so it must run last.
a_server_that_cannot_be_reached_is_named() {
  local watcher code=0 message="cannot connect to Temporal at $address"
  count queens 30 --job orphan 2>client.log
  watch orphan 2>watcher.log &
  watcher=$!
  eventually grep -q "shards done" watcher.log
  stop_temporal
  assert_exits 2 "$message" count queens 8
  assert_exits 2 "$message" backtrack cluster worker
  assert_exits 2 "$message" backtrack cluster cancel orphan
  wait "$watcher" || code=$?
  assert_equal "the watcher's exit code" "$code" 2
  grep -q "a call to Temporal at $address failed" watcher.log || fail "the watcher did not report the cause"
}
