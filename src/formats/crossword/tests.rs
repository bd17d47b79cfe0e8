use serde_json::{Value, json};

use super::*;
use crate::formats::testing::*;

fn open(file: impl AsRef<[u8]>) -> CrosswordFile {
    let source = Source::from_bytes("", file.as_ref().to_vec(), None);
    CrosswordFile::read(source, &ReadOptions::default(), &mut Notes::new(0)).unwrap()
}

/// Writes the file in another format, with its own grid as the fill.
fn convert(file: impl AsRef<[u8]>, extension: &str) -> Vec<u8> {
    let file = open(file);
    let (problem, _) = file.problem().unwrap();
    file.filled(&problem.grid, Some(extension)).unwrap()
}

fn as_text(file: impl AsRef<[u8]>) -> String {
    String::from_utf8(convert(file, "txt")).unwrap()
}

fn ipuz(mut fields: Value) -> String {
    let (height, width) =
        (fields["puzzle"].as_array().unwrap().len(), fields["puzzle"][0].as_array().unwrap().len());
    fields["dimensions"] = json!({"width": width, "height": height});
    fields.to_string()
}

#[test]
fn other_marks_for_blocks_and_open_squares_are_translated() {
    assert_reads(
        "crossword",
        &[
            ("CAT\n---\n---", "CAT/.../..."),
            ("---\n---", ".../..."),
            ("Pets\n----\nCATS\n.#..", "CATS/.#.."),
            ("___\n_#_\n___", ".../.#./..."),
            ("C??\n?■?\n???", "C../.#./..."),
            ("C--\n-*-\n---", "C../.#./..."),
            ("C . .\n. ⬛️ .\n. . .", "C../.#./..."),
            ("M*A\n#.#", "M*A/#.#"),
        ],
    );
}

#[test]
fn an_ambiguous_grid_is_refused_until_an_option_decides() {
    read("crossword", "C--\n-.-")
        .assert_refused("line 1: it is ambiguous whether '.' or '-' is a block");
    assert_eq!(read_with("crossword", "C--\n-.-", json!({"blocks": "."})).text(), "C../.#.");
    read("crossword", "C.\n..\n\nCA\nOX").assert_refused("line 4: a second grid");
    read("crossword", "# #\n   \n# #").assert_refused("line 2: the line may be a gap");
}

#[test]
fn xd_and_across_lite_keep_their_rebuses_and_clues() {
    let expected = "Title: Ring\n\nCAT A T\nO # E\nW . D\n\nAcross\n1. Pet ~ or not\n3. Marry\n\nDown\n1. Mooer\n";
    let clues = "A1. Pet ~ or not ~ CATAT\nA3. Marry ~ WED\n\nD1. Mooer ~ COW\n";
    let files = [
        format!("Title: Ring\nRebus: 1=CAT\nDate: 2020\n\n\n  1AT\n  O_E\n  W.D\n\n\n{clues}"),
        format!("## Clues\n{clues}## Metadata\nTitle: Ring\nRebus: 1=CAT\n## Grid\n\n1AT\nO#E\nW.D\n## Design\nA B"),
        "<ACROSS PUZZLE V2>\n<TITLE>\n\tRing\n<SIZE>\n\t3x3\n<GRID>\n\t1AT\n\tO.E\n\tW-D\n<REBUS>\n\tMARK;\n\t1:CAT:C\n\
         <ACROSS>\n\tPet ~ or not\n\tMarry\n<DOWN>\n\tMooer\n".into(),
    ];
    for file in files {
        assert_eq!(as_text(&file), expected, "{file}");
    }
    read("crossword", "<ACROSS PUZZLE>\n<SIZE>\n3x3\n<GRID>\nCAT")
        .assert_refused("line 3: the line reads as a size");
}

#[test]
fn a_puz_file_may_lack_its_solution_or_have_a_grid_in_utf8() {
    let replace = |file: &[u8], old: &[u8], new: &str| {
        let at = file.windows(old.len()).position(|window| window == old).unwrap();
        [&file[..at], new.as_bytes(), &file[at + old.len()..]].concat()
    };
    let mut unsolved = convert("CAT", "puz");
    unsolved[0x32] = 2;
    assert_eq!(read("crossword", replace(&unsolved, b"CAT", "C--")).text(), "C..");
    assert_eq!(read("crossword", replace(&unsolved, b"CAT", "XXX")).text(), "...");
    assert_eq!(convert(&unsolved, "puz")[0x32], 0);
    unsolved[0x32] = 4;
    read("crossword", unsolved).assert_refused("scrambled");

    let version_2 = replace(&convert("Title: ♥\nCAT", "puz"), b"CAT", "ЁЖИ");
    assert_eq!(as_text(convert(version_2, "puz")), "Title: ♥\n\nЁЖИ\n");
    assert_eq!(as_text(convert("ÉTÉ", "puz")), "ÉTÉ\n");
    let error = open("Title: ♥\n...").filled(&["ÉTÉ".into()], Some("puz")).unwrap_err();
    assert_eq!(error.cause, "a .puz grid cannot hold \"É\": use .ipuz");
}

#[test]
fn ipuz_squares_use_given_letters_and_the_files_own_marks() {
    let cases = [
        (
            json!({"puzzle": [[{"cell": 1, "value": "W"}, 0, 0]], "solution": [[0, "0", null]]}),
            "W..",
        ),
        (
            json!({"empty": "~", "block": "X", "puzzle": [[1, "~", "~", "X"]], "solution": [["W", "~", 0, "X"]]}),
            "W..#",
        ),
        (json!({"empty": null, "puzzle": [[1, null, "#"]]}), "..#"),
        (json!({"puzzle": [[null, 1, 0]]}), "#.."),
    ];
    for (fields, expected) in cases {
        assert_eq!(read("crossword", ipuz(fields)).text(), expected);
    }
}

#[test]
fn ipuz_clues_become_plain_text_under_the_standard_numbers() {
    let file = ipuz(json!({
        "title": "Q &amp; A", "puzzle": [[7, 0, "a"], ["#", "#", 0]], "solution": [["C", "A", "T"], ["#", "#", "O"]],
        "clues": {
            "Across:Horizontales": [{"number": 7, "clue": "&quot;Tom&quot; in <i>toons</i>", "enumeration": "3"}, [1, "Stray"]],
            "Down": [["a", "1 < 2"]],
        },
    }));
    let expected = "Title: Q & A\n\nCAT\n##O\n\nAcross\n1. \"Tom\" in toons (3)\n(1). Stray\n\nDown\n2. 1 < 2\n";
    assert_eq!(as_text(file), expected);
    let written: Value = serde_json::from_slice(&convert("Title: <b> & c\nCAT", "ipuz")).unwrap();
    assert_eq!(written["title"], "&lt;b&gt; &amp; c");
}

#[test]
fn ipuz_bars_are_read_from_either_side_and_saved_only_as_ipuz() {
    let barred = |sides: Value| json!({"cell": 0, "style": {"barred": sides}});
    let file = ipuz(json!({
        "styles": {"corner": {"barred": "TL"}},
        "puzzle": [[barred(json!("TLR")), 0, 0], [0, barred(json!("b")), 0], [0, 0, {"style": "corner"}]],
    }));
    for file in [convert(&file, "ipuz"), file.clone().into()] {
        let Bars { right, below } = open(file).bars;
        assert_eq!(Vec::from_iter(right), [Cell::new(0, 0), Cell::new(2, 1)]);
        assert_eq!(Vec::from_iter(below), [Cell::new(1, 1), Cell::new(1, 2)]);
    }
    for extension in ["puz", "txt"] {
        let error = open(&file).filled(&vec!["CAT".to_owned(); 3], Some(extension)).unwrap_err();
        assert_eq!(error.cause, "only an .ipuz file can hold bars");
    }
    for sides in [json!("right"), json!(true)] {
        read("crossword", ipuz(json!({"puzzle": [[0, barred(sides)]]})))
            .assert_refused("cell (0, 1): \"barred\" is");
    }
}

#[test]
fn circles_survive_a_conversion_to_puz_and_back() {
    let circled = |label| json!({"cell": label, "style": {"shapebg": "circle"}});
    let file = ipuz(json!({
        "styles": {"ring": {"shapebg": "circle"}},
        "puzzle": [[circled(1), 0, 2], ["#", "#", {"cell": 0, "style": "ring"}]],
        "solution": [["C", "A", "TAT"], ["#", "#", "O"]],
    }));
    let puz = convert(file, "puz");
    assert!(puz.ends_with(&[0x80, 0, 0, 0, 0, 0x80, 0]));
    let back: Value = serde_json::from_slice(&convert(puz, "ipuz")).unwrap();
    assert_eq!(back["puzzle"], json!([[circled(1), 0, 2], ["#", "#", circled(0)]]));
}

#[test]
fn a_table_has_no_field_that_a_spreadsheet_would_evaluate() {
    let cases = [
        ("=SUM(a1:b2) Pets\n\nCAT\nO#O\nWAR", "'=SUM(a1:b2) Pets\n\nC,A,T\n"),
        ("Title: Pets,=a1,\"@b2\",-\nCAT", "Title: Pets,'=a1,\"'@b2\",-\n\nC,A,T\n"),
    ];
    for (file, start) in cases {
        let table = String::from_utf8(convert(file, "csv")).unwrap();
        assert!(table.starts_with(start), "{table}");
        assert_eq!(convert(&table, "csv"), table.as_bytes());
    }
}
