//! The commands `generate`, `explain` and `analyze`.

use crate::cli::run;

const EASY: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";

#[test]
fn generated_puzzles_pipe_into_the_solving_commands() {
    let folder = tempfile::tempdir().unwrap();
    let words = folder.path().join("words.txt");
    std::fs::write(&words, "mars\nvenus\nice cream\n").unwrap();
    let (make, hunt) = (
        format!("word-search --words {} --rows 9 --columns 9 --count 2", words.display()),
        format!("word-hunt - --words {} --adjacency straight", words.display()),
    );
    let cases = [
        ("sudoku --difficulty hard --symmetry rotate-180 --count 2", "sudoku -", "1\n1\n"),
        ("sudoku --side 4 --count 16", "sudoku -", &"1\n".repeat(16)),
        ("sudoku --side 6 --diagonals --count 2", "sudoku -", "1\n1\n"),
        ("sudoku --side 8", "sudoku -", "1\n"),
        ("sudoku --side 6 --killer", "sudoku -", "1\n"),
        ("region-queens 6 --count 3", "region-queens -", "1\n1\n1\n"),
        ("maze", "maze -", "1\n"),
        (&make, &hunt, "3\n3\n"),
    ];
    for (recipe, solve, counts) in cases {
        let made = run(&format!("generate {recipe} --seed 1"), "");
        assert_eq!(made.code, 0, "{recipe}: {}", made.stderr);
        run(&format!("{solve} --count"), &made.stdout).assert_prints(counts);
    }
}

#[test]
fn a_random_seed_is_reported_so_that_the_puzzle_can_be_made_again() {
    let first = run("generate maze", "");
    let seed = first.stderr.strip_prefix("1 puzzle (seed ").unwrap().split(',').next().unwrap();
    run(&format!("generate maze --seed {seed}"), "").assert_prints(&first.stdout);
    let json = run(&format!("generate maze --seed {seed} --json"), "");
    assert_eq!(
        json.events("puzzle")[0]["problem"]["maze"]["grid"][1],
        first.stdout.lines().nth(1).unwrap()
    );
    assert_eq!(json.events("summary")[0]["solutionCount"], "1");
}

#[test]
fn the_exit_code_tells_an_impossible_recipe_from_a_hard_or_a_malformed_one() {
    let impossible = run("generate word-search ABCD --rows 3 --columns 3", "");
    assert!(impossible.code == 1 && impossible.stderr.contains("\"ABCD\" has 4 letters"));
    let hard = "generate word-search ONE TWO SIX TEN --alphabet A --forbidden AA --time-limit 50ms";
    assert_eq!(run(hard, "").code, 3);
    run("generate maze --rows 8", "").assert_fails("--rows: is 8, but must be odd");
    run("generate word-search A;B", "").assert_fails("WORDS: is \"A;B\"");
    run("generate sudoku --difficulty tricky", "").assert_fails("easy, medium, hard, expert");
}

#[test]
fn a_sheet_is_well_formed_and_its_answers_are_in_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let texts = |name| {
        let svg = std::fs::read_to_string(folder.path().join(name)).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let labels = document.descendants().filter(|node| node.has_tag_name("text"));
        let texts: Vec<_> = labels.map(|node| node.text().unwrap().to_owned()).collect();
        (texts, document.descendants().count())
    };
    let sheet = folder.path().join("sheet.svg");
    for recipe in
        ["maze", "region-queens 6", "sudoku --side 6 --killer", "word-search <b>&x", "sudoku"]
    {
        run(&format!("generate {recipe} --seed 1 --count 7 --output {}", sheet.display()), "")
            .assert_prints("");
        let (puzzles, answers) = (texts("sheet.svg"), texts("sheet-answers.svg"));
        assert_eq!(puzzles.0.iter().filter(|text| text.starts_with("Puzzle ")).count(), 7);
        assert!(answers.1 > puzzles.1, "{recipe}");
        assert_eq!(puzzles.0.contains(&"<b>&x".to_owned()), recipe.starts_with("word-search"));
    }
    assert_eq!(texts("sheet-answers.svg").0.len(), 7 * (1 + 81));
}

#[test]
fn answers_in_text_are_what_the_solver_prints() {
    let folder = tempfile::tempdir().unwrap();
    let answers = folder.path().join("answers.txt");
    let made =
        run(&format!("generate sudoku --count 3 --seed 2 --answers {}", answers.display()), "");
    run("sudoku -", made.stdout).assert_prints(&std::fs::read_to_string(answers).unwrap());
}

#[test]
fn explain_gives_steps_hints_and_mistakes() {
    let steps = run("explain sudoku -", EASY).stdout;
    assert!(
        steps.starts_with(" 1. ") && steps.ends_with("\n51 steps: easy, rating 1.2.\n"),
        "{steps}"
    );
    let hint = run("explain sudoku - --entry 0,2=4 --hint", EASY).stdout;
    assert!(hint.lines().count() == 1 && hint.contains("[hidden single, "), "{hint}");
    let wrong = run("explain sudoku - --entry 0,2=1", EASY);
    assert_eq!(
        (wrong.code, wrong.stdout.as_str()),
        (1, "The entry 0,2 is wrong (row 1, column 3).\n")
    );
    run("explain sudoku - --entry 9,0=1", EASY).assert_fails("--entry: ");

    let many = run("explain sudoku - --hint", format!("{}\n{EASY}\n", ".".repeat(81)));
    many.assert_fails("puzzle 1: ");
    assert!(many.stdout.contains("Puzzle 2\n1. "), "{}", many.stdout);
}

#[test]
fn analyze_draws_what_can_go_where() {
    run("analyze queens 4", "").assert_prints(". Q Q .\nQ . . Q\nQ . . Q\n. Q Q .\n");
    let marks = "\
┌───────┬─────────┐
│ 1  2  │ 3   4   │
│ 3  4  │ 12  12  │
├───────┼─────────┤
│ 24 13 │ 124 123 │
│ 24 13 │ 124 123 │
└───────┴─────────┘
";
    let ran = run("analyze sudoku -", "123434..........");
    ran.assert_prints(marks);
    let model = r#"{"variables": [{"name": "x", "min": 1, "max": 9}],
        "constraints": [{"product": {"variables": ["x", "x"], "constant": 49}}]}"#;
    run("analyze constraints -", model).assert_prints("x: 7\n");
    let none = run("analyze queens 3", "");
    assert_eq!((none.code, none.stdout.as_str()), (1, "There is no solution.\n"));
}
