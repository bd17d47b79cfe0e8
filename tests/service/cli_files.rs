//! The file formats that the `backtrack` command reads and writes.

use serde_json::{Value, json};

use crate::cli::run;

const PUZZLE: &str =
    "1.3.5.7.9.5.7.9.2.7.9.2.4.6.3.5.7.9.5.7.9.2.4.9.2.4.6.3.5.7.9.2.7.9.2.4.9.2.4.6.8";

/// The board as the solver parsed it, or the error message.
fn board(line: &str, file: impl AsRef<[u8]>) -> Value {
    let ran = run(&format!("{line} --json"), file);
    ran.events("started")
        .pop()
        .map_or_else(|| json!(ran.stderr), |started| started["board"].clone())
}

fn rows(separator: &str) -> String {
    let cells: Vec<_> = PUZZLE.matches(|_| true).collect();
    cells.chunks(9).map(|row| row.join(separator) + "\n").collect()
}

#[test]
fn every_board_format_gives_the_same_board() {
    let files = [
        "\u{FEFF}WXYZ\r\n\r\nABCD\rEFGH",
        "3x4\nWXYZ\nABCD\nEFGH",
        "4 3\nW X Y Z\nA B C D\nE F G H",
        "Quiz\n\nWXYZ\nABCD\nEFGH",
        "The puzzle of today\nW X Y Z\nA B C D\nE F G H",
        "sep=;\nMy board;;;;\n;;;;\n;\"W\";X;Y;Z\n;A;B;C;D\n;E;F;G;H\n;;;;",
        ",0,1,2,3\n0,W,X,Y,Z\n1,A,B,C,D\n2,E,F,G,H",
        "\"WXYZ\",\n\"ABCD\",\n\"EFGH\",",
        "| W | X | Y | Z |\n|---|---|---|---|\n| A | B | C | D |\n| E | F | G | H |",
        r#"{"board": ["WXYZ", "ABCD", "EFGH"]}"#,
        r#"[["W","X","Y","Z"], ["A","B","C","D"], ["E","F","G","H"]]"#,
    ];
    let expected = json!(["W X Y Z", "A B C D", "E F G H"]);
    for file in files {
        assert_eq!(board("word-search - A", file), expected, "{file:?}");
    }
    let wide: Vec<_> = "WXYZ\nABCD\nEFGH".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(board("word-search - A", wide), expected);
    assert_eq!(board("word-search - A --encoding latin1", b"A\xE9"), json!(["A é"]));
}

#[test]
fn the_error_for_a_malformed_file_names_the_line() {
    let cases: [(&str, &[u8], &str); 11] = [
        ("word-search - A", b"WXY\n\nABCD\nEFGH", "line 1: the row has a length of 3"),
        ("word-search - A", b"WX YZ\nABCD\nEFGH", "line 1"),
        ("word-search - A", b"4 4\nWXYZ\nABCD\nEFGH", "line 1: the line reads as a size"),
        ("word-search - A", b"AB\nC\xE9", "line 2: the text is not UTF-8"),
        ("word-search - A", b"[\n\"AB\",\n\"C\"]", "line 3"),
        ("word-search - A", b"[\n\"AB\"\n\"CD\"]", "line 3: the JSON cannot be read"),
        ("exact-cover -", b"| Comment\na b\n\na\nb z", "line 5"),
        ("maze -", b"\nS.\n.?\n.G", "line 3"),
        ("maze -", b"type octile\nheight 2\nwidth 2\nmap\n..\n.", "line 6"),
        ("sudoku -", b"# Comment\n12..\n....\n..z.\n....", "line 4"),
        ("sudoku -", b"", "has no Sudoku"),
    ];
    for (line, file, cause) in cases {
        run(line, file).assert_fails(cause);
    }
}

#[test]
fn every_maze_format_gives_the_same_maze() {
    for file in ["S.#  \n#.G \n", "Level one\n\nS #\n# G", "S,,#\n#,,G", r##"["S.#", "#.G"]"##] {
        assert_eq!(board("maze -", file), json!(["S . #", "# . G"]), "{file:?}");
    }
    let map = "type octile\nheight 2\nwidth 3\nmap\nGST\n@..\n";
    assert_eq!(board("maze - --start 0,0 --goal 1,2", map), json!(["S . #", "# . G"]));
}

#[test]
fn every_sudoku_format_gives_the_same_grid() {
    let rule = |row: &str| format!("| {} | {} | {} |\n", &row[..3], &row[3..6], &row[6..]);
    let files = [
        format!("id,solution,puzzle\n,,\n7,{},{PUZZLE}\n,,\n", "123456789".repeat(9)),
        format!("#A Me\n[Puzzle]\n{}[State]\n{}", rows(""), rows("")),
        format!("Grid 01\n{}", rows(" ").replace('\n', "\n\n")),
        format!("Sudoku,,,,,,,,\n,,,,,,,,\n{}", rows(",").replace('.', "0").replace('1', "1.0")),
        rows("\t").replace('.', ""),
        rows("").lines().map(|row| rule(row) + "+-----+-----+-----+\n").collect(),
        format!("[[{}]]", rows(",").trim().replace('.', "0").replace('\n', "],\n[")),
    ];
    for file in files {
        assert_eq!(board("sudoku -", &file), json!(Vec::from_iter(rows(" ").lines())), "{file}");
    }
}

#[test]
fn a_malformed_sudoku_does_not_affect_the_others() {
    let grid = rows("");
    let solution = run("sudoku -", PUZZLE).stdout.replace([' ', '\n'], "") + "\n";
    assert_eq!(solution.len(), 82);
    let files = [
        (format!("{PUZZLE}\n{}\n{PUZZLE}", &PUZZLE[1..]), "line 2"),
        (format!("{PUZZLE}\n{}\n{PUZZLE}", &PUZZLE[..20]), "line 2"),
        (format!("{grid}{}{grid}", &grid[1..]), "line 10"),
        (format!("{grid}\n{}\n{grid}", &grid[10..]), "line 11"),
    ];
    for (file, line) in files {
        let ran = run("sudoku -", &file);
        ran.assert_fails(line);
        assert_eq!(ran.stdout, solution.repeat(2), "{file}");
    }
}

#[test]
fn many_sudoku_are_answered_in_order_across_batches() {
    let ran = run(
        "sudoku - --count",
        "12343412214343..\n11..............\n................\n".repeat(200),
    );
    assert_eq!((ran.code, ran.stdout), (1, "1\n0\n288\n".repeat(200)));
}

#[test]
fn solutions_that_overflow_a_batch_are_all_printed() {
    let ran = run("sudoku - --all --max-solutions 25000", (".".repeat(81) + "\n").repeat(2));
    assert_eq!(ran.stdout.lines().filter(|line| line.len() == 81).count(), 50_000);
}

#[test]
fn a_crossword_keeps_its_metadata_through_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("words"), "hearty\nyen\n").unwrap();
    let fill = |from: &str, to: &str| {
        run(
            &format!("crossword {} --words {} --output {}", path(from), path("words"), path(to)),
            "",
        )
    };
    let text = |grid| {
        format!("Title: Hook ♥\nAuthor: Me\n\n{grid}\n\nAcross\n1. Warm\n\nDown\n2. Longing\n")
    };
    std::fs::write(path("draft.txt"), text("HEART .\n# .\n# .")).unwrap();

    for pair in ["draft.txt", "a.puz", "b.puz", "c.ipuz", "filled.txt"].windows(2) {
        let ran = fill(pair[0], pair[1]);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
    let read = |name| std::fs::read(path(name)).unwrap();
    assert_eq!(String::from_utf8(read("filled.txt")).unwrap(), text("HEART Y\n# E\n# N"));
    assert_eq!(read("a.puz"), read("b.puz"));

    std::fs::write(path("short.puz"), &read("a.puz")[..70]).unwrap();
    fill("short.puz", "never.puz").assert_fails("short.puz: the .puz file is cut short");
    std::fs::write(path("stuck.txt"), "Q..").unwrap();
    assert_eq!(fill("stuck.txt", "a.puz").code, 1);
    assert_eq!(read("a.puz"), read("b.puz"));
}

#[test]
fn an_ipuz_file_changes_only_in_its_open_squares() {
    let folder = tempfile::tempdir().unwrap();
    let (words, filled) = (folder.path().join("words"), folder.path().join("filled.ipuz"));
    std::fs::write(&words, "cat").unwrap();
    let document = |a, t| {
        json!({"kind": ["http://ipuz.org/crossword#1"], "block": "X", "example.org:mine": [1],
            "dimensions": {"width": 5, "height": 1}, "puzzle": [[null, 1, 0, 0, "X"]],
            "solution": [[null, "C", {"value": a, "style": "odd"}, t, "X"]]})
    };
    let line = format!("crossword - --words {} --output {}", words.display(), filled.display());
    assert_eq!(run(&line, document("-", " ").to_string()).code, 0);
    let written: Value = serde_json::from_slice(&std::fs::read(filled).unwrap()).unwrap();
    assert_eq!(written, document("A", "T"));
}

#[test]
fn several_boards_are_solved_in_turn_even_with_an_uploaded_list() {
    let folder = tempfile::tempdir().unwrap();
    let words = folder.path().join("words");
    for padding in [0, 2 << 20] {
        std::fs::write(&words, format!("cat\ndog\n#{}", "x".repeat(padding))).unwrap();
        let ran = run(&format!("word-hunt - --words {}", words.display()), "CA\nXT\n\nDO\nXG");
        ran.assert_prints("cat\n\ndog\n\n");
        assert!(ran.stderr.contains("standard input, line 4: another board starts here"));
    }
}

#[test]
fn boggle_has_its_own_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let words = folder.path().join("words");
    std::fs::write(&words, "1. quit\n2. qat\n3. it").unwrap();
    let boggle =
        |flags: &str| run(&format!("boggle - --words {}{flags}", words.display()), "QA\nIT");
    boggle("").assert_prints("quit\n");
    boggle(" --plain-q").assert_prints("qat\n");
    boggle(" --min-length 2 --count").assert_prints("2\n");
    assert_eq!(boggle(" --words-layout phrases").code, 1);
}

#[test]
fn an_output_name_that_suggests_another_format_gets_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (name, flag, warns) in [
        ("a.pdf", "", true),
        ("a.json", "", true),
        ("a.json", " --json", false),
        ("a.txt", "", false),
        ("a", "", false),
    ] {
        let ran =
            run(&format!("queens 4 --output {}{flag}", folder.path().join(name).display()), "");
        assert_eq!((ran.code, ran.stderr.starts_with("Warning: ")), (0, warns), "{name}");
    }
}

#[test]
fn a_length_of_zero_does_not_mean_all_items() {
    run("permutations a b --length 0", "").assert_fails("--length: must be at least 1");
}

#[test]
fn a_file_of_chess_positions_gives_a_line_for_each() {
    let file = "6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;\n6k1/8/8/8/8/8/8/R3K3 w - - dm 1;";
    let ran = run("chess-mate -", file);
    assert_eq!((ran.code, ran.stdout.as_str()), (1, "a1a8 (mate in 1)\nunsolvable\n"));
}
