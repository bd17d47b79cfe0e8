//! The commands that a crossword setter uses.

use tempfile::TempDir;

use crate::cli::{CommandOutput, run};

const HOOK: &str = "C..\n##.\n##.\n";

fn run_with_list(line: &str, input: &str) -> CommandOutput {
    let list = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&list, "cab;90\ncat;60\ncot;40\nten;30\n").unwrap();
    run(&format!("{line} --words {}", list.path().display()), input)
}

#[test]
fn a_draft_is_analysed_as_a_whole_or_by_slot() {
    let whole = run_with_list("analyze crossword -", HOOK);
    whole.assert_prints("C 2 T\n# # E\n# # N\n\n1 Across  C..  2\n2 Down    ...  1\n");
    let slot = run_with_list("analyze crossword - --slot 1A", HOOK);
    slot.assert_prints("cab  90  unfillable\ncat  60  fillable\ncot  40  fillable\n");
    run_with_list("analyze crossword - --slot 2A", HOOK)
        .assert_fails("--slot: the grid has no 2 Across, only 2 Down");

    assert_eq!(run_with_list("analyze crossword -", "Q..").code, 1);
    assert_eq!(run_with_list("analyze crossword - --slot 1A", "Q..").code, 1);
    assert_eq!(run_with_list("analyze crossword - --slot 1A --max-words 1", HOOK).code, 3);
}

#[test]
fn best_notes_the_scores_and_the_weakest_entries_on_standard_error() {
    let ran = run_with_list("crossword - --best", "C..#ZOO\n##.####\n##.####\n");
    assert!(
        ran.stdout.ends_with("C A T # Z O O\n# # E # # # #\n# # N # # # #\n"),
        "{}",
        ran.stdout
    );
    let notes = "score 90, or 30.0 a word.\nWeakest entries: 2 Down ten (30), 1 Across cat (60).\n";
    assert!(ran.stderr.contains(notes), "{}", ran.stderr);
}

#[test]
fn a_region_comes_with_a_note_unless_its_crossings_are_checked() {
    let unchecked = run_with_list("crossword - --count --region 0,0", HOOK);
    unchecked.assert_prints("3\n");
    assert!(unchecked.stderr.contains("add --check-crossings"));
    let checked = run_with_list("crossword - --count --region 0,0 --check-crossings", HOOK);
    checked.assert_prints("2\n");
    assert!(!checked.stderr.contains("--check-crossings"));
    run_with_list("crossword - --count --region 1A", HOOK).assert_prints("2\n");
}

#[test]
fn a_crossword_is_generated_without_a_list_and_saved() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("draft.puz");
    let line =
        format!("generate crossword --rows 5 --theme hello --seed 1 --output {}", path.display());
    let ran = run(&line, "");
    assert!(ran.code == 0 && ran.stderr.contains("built-in dictionary"), "{}", ran.stderr);
    let read = run("crossword -", std::fs::read(&path).unwrap());
    assert!(read.stdout.contains("H E L L O\n"), "{}", read.stderr);
    assert_eq!(crate::cli_puz::verify(&std::fs::read(&path).unwrap()).0.len(), 25);

    run(&format!("{line} --count 2"), "").assert_fails("a .puz file holds only one crossword");
    run("generate crossword --rows 4 --theme hello", "").assert_fails("--theme: \"hello\" has 5");
}
