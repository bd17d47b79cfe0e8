//! The `backtrack` command as a process: its output, exit codes, signals and servers.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::harness::{Process, json_lines};

pub struct Ran {
    pub code: i32,
    pub output: String,
    pub notes: String,
}

fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_backtrack"));
    command.args(line.split(' ')).env_clear().stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn finish(command: &mut Command) -> Ran {
    let ended = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: ended.status.code().unwrap(),
        output: text(ended.stdout),
        notes: text(ended.stderr),
    }
}

/// Runs the arguments in `line`, which single spaces part, with `input` as standard input.
pub fn run(line: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_ref()).unwrap();
    file.rewind().unwrap();
    finish(command(line).stdin(file))
}

impl Ran {
    pub fn events(&self, kind: &str) -> Vec<Value> {
        json_lines(&self.output).filter_map(|event| event.get(kind).cloned()).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.notes.contains(cause), "{}: {}", self.code, self.notes);
    }
}

#[test]
fn each_command_prints_its_result_and_exits_by_the_outcome() {
    let cases = [
        ("queens 4", "", 0, "Q"),
        ("queens 8 --count", "", 0, "92\n"),
        ("queens 3", "", 1, ""),
        ("queens 30 --strategy textbook --node-limit 10", "", 3, ""),
        ("word-search - AB", "AB\nCD", 0, "A B\n. .\n0,0 0,1\n"),
        ("region-queens - --count", "aaaa\nbbbb\ncccc\ndddd", 0, "2\n"),
        ("maze -", "S.\n#G", 0, "S *\n# G\nRD\n"),
        ("exact-cover -", "| A comment\na b | c\na c:1\nb c:2\nb c:1", 0, "a c:1\nb c:1\n"),
        ("permutations A A B", "", 0, "A A B\nA B A\nB A A\n"),
        ("combinations a b c --size 2", "", 0, "a b\na c\nb c\n"),
        ("checkers --plies 3 --count", "", 0, "302\n"),
        ("completions bash", "", 0, "--resume-token"),
    ];
    for (line, input, code, output) in cases {
        let ran = run(line, input);
        assert!(
            ran.code == code && ran.output.contains(output),
            "{line}: {}{}",
            ran.output,
            ran.notes
        );
    }
    let mate = finish(command("chess-mate --mate-in 1").arg("6k1/5ppp/8/8/8/8/8/R3K3 w - -"));
    assert_eq!(mate.output, "a1a8 (mate in 1)\n");
}

#[test]
fn a_refusal_names_the_flag_or_the_file() {
    run("queens 8 --node-limit=-1", "").assert_refused("--node-limit: is -1");
    run("queens 8 --placed 9,9", "").assert_refused("--placed: (9, 9) is off");
    run("queens 0", "").assert_refused("N: is 0");
    run("maze no-such-file", "").assert_refused("no-such-file");
    run("job list", "").assert_refused("--server");
    run("queens 8 --job name", "").assert_refused("--server");
    run("job list --server 127.0.0.1:1 --tls-cert file", "").assert_refused("--tls-key");
}

#[test]
fn control_characters_stay_text() {
    let file = "a\u{1b}[2J\u{9b}\na\u{1b}[2J\u{9b}\n";
    let runs = [
        run("exact-cover -", file),
        run("exact-cover -", "a\n\u{1b}[2J"),
        run("word-search - a --json", "a,\u{9b},\u{7f},\u{1b}"),
    ];
    for Ran { output, notes, .. } in runs {
        let said = output + &notes;
        assert!(
            said.contains("1b") && !said.replace('\n', "").contains(char::is_control),
            "{said:?}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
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

    let notes = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    let token = notes.split_once("--resume-token ").unwrap().1.trim();
    let resumed = run(&format!("{line} --max-solutions 1 --resume-token {token}"), "");
    assert_eq!(resumed.events("solutions")[0]["solutions"][0]["index"], printed.to_string());
}

#[test]
fn its_own_daemon_ignores_the_real_ones_variables_and_leaves_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command("queens 6 --count");
    command.env("TMPDIR", folder.path()).env("BACKTRACKD_DICTIONARY", "words=no-such-file");
    assert_eq!(finish(&mut command).output, "4\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn output_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result");
    let to_file = |line| run(&format!("{line} --output {}", path.display()), "");
    assert_eq!(to_file("queens 6 --count").output, "");
    to_file("queens 0").assert_refused("N: is 0");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "4\n");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn jobs_and_dictionaries_are_managed_on_a_server() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let ask = |line: &str, input: &str| run(&format!("{line} --server {}", daemon.address), input);

    assert_eq!(ask("queens 8 --count --job short", "").code, 0);
    assert_eq!(ask("job watch short", "").output, "92\n");
    assert_eq!(ask("queens 30 --count --job endless", "").code, 0);
    ask("job delete endless", "").assert_refused("endless");
    assert!(ask("job cancel endless", "").output.starts_with("endless  done"));
    assert_eq!(ask("job delete endless", "").code, 0);
    assert_eq!(ask("job list --json", "").events("id"), ["short"]);

    assert_eq!(ask("dictionary upload pets -", "cat\ndog").output, "pets  2 words\n");
    assert_eq!(ask("word-hunt - --dictionary pets", "CAT").output, "cat\n");
    ask("dictionary upload pets -", "cat\n;5").assert_refused("standard input: line 2");
    assert_eq!(ask("dictionary delete pets", "").code, 0);
    assert_eq!(ask("dictionary list", "").output, "");
}

#[tokio::test]
async fn a_large_list_leaves_nothing_on_the_server_and_its_search_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(&folder.path().join("data"), &[]).await;
    let list = folder.path().join("list");
    std::fs::write(&list, "cat\ncot\n".to_owned() + &"padding\n".repeat(600_000)).unwrap();
    let ask = |line: &str, input: &str| run(&format!("{line} --server {}", daemon.address), input);
    let fill = format!("crossword - --all --words {}", list.display());

    let first = ask(&format!("{fill} --max-solutions 1"), "C.T");
    let token = first.notes.split_once("--resume-token ").unwrap().1.trim();
    let rest = ask(&format!("{fill} --resume-token {token}"), "C.T");
    let mut fills = [first.output, rest.output];
    fills.sort();
    assert_eq!(fills, ["C A T\n", "C O T\n"]);
    ask(&format!("{fill} --region 9,9"), "C.T").assert_refused("--region");
    assert_eq!(ask("dictionary list", "").output, "");
}

#[cfg(not(feature = "temporal"))]
#[test]
fn without_the_feature_the_cluster_says_how_to_get_it() {
    for line in ["queens 8 --count --temporal nowhere:1", "cluster worker", "cluster watch a"] {
        run(line, "").assert_refused("--features temporal");
    }
}

#[test]
fn a_count_on_a_cluster_takes_no_flag_that_it_would_have_to_ignore() {
    run("queens 8 --temporal nowhere:1", "").assert_refused("--count");
    run("queens 8 --count --shards 4", "").assert_refused("--temporal");
    for flag in
        ["--time-limit 1s", "--shard 0/2", "--threads 1", "--server nowhere:1", "--tls-ca a"]
    {
        let name = flag.split(' ').next().unwrap().trim_end_matches("-ca");
        run(&format!("queens 8 --count --temporal nowhere:1 {flag}"), "").assert_refused(name);
    }
    run("--server nowhere:1 cluster worker", "").assert_refused("are for a backtrackd");
}
