//! The `backtrack` command as a process: its output, exit codes, signals and servers.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Process, json_lines};

pub struct CommandOutput {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_backtrack"));
    command.args(line.split(' ')).env_clear().stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run_command(command: &mut Command) -> CommandOutput {
    let ended = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    CommandOutput {
        code: ended.status.code().unwrap(),
        stdout: text(ended.stdout),
        stderr: text(ended.stderr),
    }
}

/// Runs the space-separated arguments in `line`, with `input` as standard input.
pub fn run(line: &str, input: impl AsRef<[u8]>) -> CommandOutput {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    run_command(command(line).stdin(file))
}

impl CommandOutput {
    pub fn events(&self, kind: &str) -> Vec<Value> {
        json_lines(&self.stdout).filter_map(|event| event.get(kind).cloned()).collect()
    }

    #[track_caller]
    pub fn assert_prints(&self, stdout: &str) {
        assert_eq!((self.code, self.stdout.as_str()), (0, stdout), "{}", self.stderr);
    }

    #[track_caller]
    pub fn assert_fails(&self, cause: &str) {
        assert!(self.code == 2 && self.stderr.contains(cause), "{}: {}", self.code, self.stderr);
    }
}

#[test]
fn each_command_prints_its_result_and_exits_with_its_outcome() {
    let cases = [
        ("queens 4 --placed 1,0", "", 0, ". . Q .\nQ . . .\n. . . Q\n. Q . .\n"),
        ("queens 8 --count", "", 0, "92\n"),
        ("queens 3", "", 1, ""),
        ("queens 30 --strategy textbook --node-limit 10", "", 3, ""),
        ("word-search - AB", "AB\nCD", 0, "A B\n. .\n0,0 0,1\n"),
        ("region-queens - --count", "aaaa\nbbbb\ncccc\ndddd", 0, "2\n"),
        ("sudoku -", "12343412214343..", 0, "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n"),
        ("maze -", "S.\n#G", 0, "S *\n# G\nRD\n"),
        ("exact-cover -", "| A comment\na b | c\na c:1\nb c:2\nb c:1", 0, "a c:1\nb c:1\n"),
        ("permutations A A B", "", 0, "A A B\nA B A\nB A A\n"),
        ("combinations a b c --size 2", "", 0, "a b\na c\nb c\n"),
        ("checkers --plies 3 --count", "", 0, "302\n"),
    ];
    for (line, input, code, stdout) in cases {
        let ran = run(line, input);
        assert_eq!((ran.code, ran.stdout.as_str()), (code, stdout), "{line}: {}", ran.stderr);
    }
    run_command(command("chess-mate --mate-in 1").arg("6k1/5ppp/8/8/8/8/8/R3K3 w - -"))
        .assert_prints("a1a8 (mate in 1)\n");
    let completions = run("completions bash", "");
    assert!(completions.code == 0 && completions.stdout.contains("--resume-token"));
}

#[test]
fn the_help_lists_the_released_commands_in_their_order() {
    let released = "word-search word-hunt queens region-queens crossword sudoku maze exact-cover \
                    permutations combinations chess-mate checkers job dictionary cluster completions";
    let released: Vec<_> = released.split(' ').collect();
    let help = run("--help", "").stdout;
    let lines = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    assert_eq!(names.filter(|name| released.contains(name)).collect::<Vec<_>>(), released);
}

#[test]
fn asking_for_a_strategy_that_a_problem_lacks_gives_a_note() {
    let ran = run("permutations a b --strategy textbook --json", "");
    let note = "permutations has only one strategy, so --strategy textbook runs the same search \
                as auto.\n";
    assert_eq!((ran.code, ran.stderr.as_str()), (0, note));
    for line in ["permutations a b --json", "queens 4 --strategy textbook --json"] {
        assert_eq!(run(line, "").stderr, "", "{line}");
    }
}

#[test]
fn an_error_names_the_flag_or_the_file() {
    run("queens 8 --node-limit=-1", "").assert_fails("--node-limit: is -1");
    run("queens 8 --placed 9,9", "").assert_fails("--placed: (9, 9) is off");
    run("queens 8 --all --shard 2/2", "").assert_fails("backtrack: --shard: ");
    run("queens 8 --best", "").assert_fails("backtrack: the goal: ");
    run("queens 0", "").assert_fails("N: is 0");
    run("chess-mate nonsense", "").assert_fails("backtrack: FEN: ");
    run("maze - --goal 9,9", "S.").assert_fails("backtrack: --goal: ");
    run("maze no-such-file", "").assert_fails("no-such-file");
    run("job list", "").assert_fails("--server");
    run("queens 8 --job name", "").assert_fails("--server");
    run("job list --server 127.0.0.1:1 --tls-cert file", "").assert_fails("--tls-key");
}

#[test]
fn control_characters_are_escaped() {
    let file = "a\u{1b}[2J\u{9b}\na\u{1b}[2J\u{9b}\n";
    let runs = [
        run("exact-cover -", file),
        run("exact-cover -", "a\n\u{1b}[2J"),
        run("word-search - a --json", "a,\u{9b},\u{7f},\u{1b}"),
    ];
    for CommandOutput { stdout, stderr, .. } in runs {
        let printed = stdout + &stderr;
        assert!(
            printed.contains("1b") && !printed.replace('\n', "").contains(char::is_control),
            "{printed:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_the_command_without_an_error() {
    let mut child = command("queens 20 --all").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
}

#[test]
fn an_interrupted_search_resumes_with_the_next_solution() {
    let line = "queens 24 --all --json --progress-interval 10ms";
    let mut child = command(line).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let count = |event: &Value| event["solutions"]["solutions"].as_array().map_or(0, Vec::len);
    let mut printed = events.by_ref().map(|event| count(&event)).find(|&count| count > 0).unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    printed += events.map(|event| count(&event)).sum::<usize>();

    let stderr = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let token = stderr.split_once("--resume-token ").unwrap().1.trim();
    let resumed = run(&format!("{line} --max-solutions 1 --resume-token {token}"), "");
    assert_eq!(resumed.events("solutions")[0]["solutions"][0]["index"], printed.to_string());
}

#[test]
fn the_in_process_daemon_ignores_backtrackd_variables_and_leaves_no_files() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command("queens 6 --count");
    command.env("TMPDIR", folder.path()).env("BACKTRACKD_DICTIONARY", "words=no-such-file");
    assert_eq!(run_command(&mut command).stdout, "4\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_output_file_is_replaced_atomically() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    let to_file = |line| run(&format!("{line} --output {}", path.display()), "");
    assert_eq!(to_file("queens 6 --count").stdout, "");
    to_file("queens 0").assert_fails("N: is 0");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "4\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

/// The daemon also lists its built-in word list, and the system's if one is installed.
#[track_caller]
fn assert_no_uploaded_dictionaries(daemon: &Process) {
    let ran = run(&format!("dictionary list --json --server {}", daemon.address), "");
    let mut names = ran.events("name");
    names.retain(|name| name != "english" && name != "system");
    assert_eq!((ran.code, names), (0, Vec::new()), "{}", ran.stderr);
}

#[tokio::test]
async fn a_jobs_solutions_are_printed_without_its_command() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let run_remote =
        |line: &str, input: &str| run(&format!("{line} --server {}", daemon.address), input);
    let cases = [
        ("queens", "4 --placed 1,0", "", "1 3 0 2\n"),
        ("sudoku", "-", "12343412214343..", "1234341221434321\n"),
        ("maze", "-", "S.\n#G", "RD\n"),
        ("exact-cover", "-", "a b\na\na b", "1\n"),
    ];
    for (name, arguments, input, stdout) in cases {
        assert_eq!(run_remote(&format!("{name} {arguments} --job {name}"), input).code, 0);
        run_remote(&format!("job watch {name}"), "").assert_prints(stdout);
    }
    run_remote("queens 4 --job a/b", "").assert_fails("backtrack: --job: ");
}

#[tokio::test]
async fn jobs_and_dictionaries_are_managed_on_a_server() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let run_remote =
        |line: &str, input: &str| run(&format!("{line} --server {}", daemon.address), input);

    assert_eq!(run_remote("queens 8 --count --job short", "").code, 0);
    assert_eq!(run_remote("job watch short", "").stdout, "92\n");
    assert_eq!(run_remote("queens 30 --count --job endless", "").code, 0);
    run_remote("job delete endless", "").assert_fails("endless");
    assert!(run_remote("job cancel endless", "").stdout.starts_with("endless  done"));
    assert_eq!(run_remote("job delete endless", "").code, 0);
    assert_eq!(run_remote("job list --json", "").events("id"), ["short"]);

    assert_eq!(run_remote("dictionary upload pets -", "cat\ndog").stdout, "pets  2 words\n");
    assert_eq!(run_remote("word-hunt - --dictionary pets", "CAT").stdout, "cat\n");
    run_remote("dictionary upload pets -", "cat\n;5").assert_fails("standard input, line 2");
    assert_eq!(run_remote("dictionary delete pets", "").code, 0);
    assert_no_uploaded_dictionaries(&daemon);
}

#[tokio::test]
async fn a_large_list_leaves_nothing_on_the_server_and_its_search_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(&folder.path().join("data"), &[]).await;
    let list = folder.path().join("list");
    std::fs::write(&list, "cat\ncot\n".to_owned() + &"padding\n".repeat(600_000)).unwrap();
    let run_remote =
        |line: &str, input: &str| run(&format!("{line} --server {}", daemon.address), input);
    let fill = format!("crossword - --all --words {}", list.display());

    let first = run_remote(&format!("{fill} --max-solutions 1"), "C.T");
    let token = first.stderr.split_once("--resume-token ").unwrap().1.trim();
    let rest = run_remote(&format!("{fill} --resume-token {token}"), "C.T");
    let mut fills = [first.stdout, rest.stdout];
    fills.sort();
    assert_eq!(fills, ["C A T\n", "C O T\n"]);
    run_remote(&format!("{fill} --region 9,9"), "C.T").assert_fails("--region");
    assert_no_uploaded_dictionaries(&daemon);
}

#[cfg(not(feature = "temporal"))]
#[test]
fn cluster_commands_say_how_to_get_the_missing_feature() {
    for line in ["queens 8 --count --temporal nowhere:1", "cluster worker", "cluster watch a"] {
        run(line, "").assert_fails("--features temporal");
    }
}

#[test]
fn a_count_on_a_cluster_rejects_flags_that_it_would_ignore() {
    run("queens 8 --temporal nowhere:1", "").assert_fails("--count");
    run("queens 8 --count --shards 4", "").assert_fails("--temporal");
    for flag in
        ["--time-limit 1s", "--shard 0/2", "--threads 1", "--server nowhere:1", "--tls-ca a"]
    {
        let name = flag.split(' ').next().unwrap().trim_end_matches("-ca");
        run(&format!("queens 8 --count --temporal nowhere:1 {flag}"), "").assert_fails(name);
    }
    run("--server nowhere:1 cluster worker", "").assert_fails("are for a backtrackd");
}
