use serde_json::json;

use crate::formats::testing::*;

const BOARD: &str = "CATS/XOXX/DOGX";

#[test]
fn drawings_labels_and_surrounding_text_give_the_same_board() {
    let files = [
        "C | A | T | S\nX | O | X | X\nD | O | G | X\n",
        "C|A|T|S\n-+-+-+-\nX|O|X|X\n-+-+-+-\nD|O|G|X",
        "┌─┬─┬─┬─┐\n│C│A│T│S│\n├─┼─┼─┼─┤\n│X│O│X│X│\n├─┼─┼─┼─┤\n│D│O│G│X│\n└─┴─┴─┴─┘",
        "╔═════════╗\n║ C A T S ║\n║ X O X X ║\n║ D O G X ║\n╚═════════╝",
        "+----+\n|CATS|\n|XOXX|\n|DOGX|\n+----+",
        "C A | T S\nX O | X X\nD O | G X",
        "Here it is:\n```text\nCATS\nXOXX\nDOGX\n```\nEnjoy",
        "```json\n[\"CATS\", \"XOXX\", \"DOGX\"]\n```",
        "// Today\n[\"CATS\", \"XOXX\", \"DOGX\"]",
        "  A B C D\n1 C A T S\n2 X O X X\n3 D O G X",
        "  1 2 3 4\nA C A T S\nB X O X X\nC D O G X",
        ",A,B,C,D\n1,C,A,T,S\n2,X,O,X,X\n3,D,O,G,X",
        "#,A,B,C,D\n1,C,A,T,S\n2,X,O,X,X\n3,D,O,G,X",
        "|   | A | B | C | D |\n|---|---|---|---|---|\n| 1 | C | A | T | S |\n| 2 | X | O | X | X |\n| 3 | D | O | G | X |",
        "  ABCD\n1 CATS\n2 XOXX\n3 DOGX",
        "1. CATS\n2. XOXX\n3. DOGX",
        "CATS\nXOXX\nDOGX\n\nWords:\nCATS\nDOGS",
        "CATS\nXOXX\nDOGX\nFind these words: cat, dog",
        "CATS\nXOXX\nDOGX\n\nWord list\n\nCATS\nDOGS",
        "CATS\nXOXX\nDOGX\n\ncats\ndogs",
        "CATS\nXOXX\nDOGX\n\nCAT\nHORSE\nDOG\nOX",
        "CATS\nXOXX\nDOGX\n\nCAT DOG",
        "C A T S\nX O X X\nD O G X\n\nCATS\nDOGS",
        "C,A,T,S\nX,O,X,X\nD,O,G,X\n,,,\nCAT,,,\nDOG,,,",
        "Pets\n\nCATS\nXOXX\n\nDOGX",
        "CATS\n\nXOXX\n\nDOGX",
    ];
    assert_reads("word-hunt", &files.map(|file| (file, BOARD)));
}

#[test]
fn each_skipped_line_has_a_note() {
    let notes = read("word-hunt", "My pets\n----\nCATS\nXOXX\n\nWords:\ncat").notes;
    let expected = [
        "line 1: skipped as a title: \"My pets\"",
        "line 2: skipped as a ruled line: \"----\"",
        "line 6: skipped as a list of words: \"Words:\"",
        "line 7: skipped as a list of words: \"cat\"",
    ];
    assert_eq!(notes, expected);
}

#[test]
fn symbols_that_could_be_rulers_stay_tiles() {
    assert_reads(
        "word-search",
        &[
            ("A-B", "A-B"),
            (",1,2\n1,A,B\n2,C,D", "AB/CD"),
            ("CA-\n---\n-OG", "CA-/---/-OG"),
            ("A|B\nCDE\nFGH", "A|B/CDE/FGH"),
            ("ABCD\nEFGH", "ABCD/EFGH"),
            ("| A | B | C |\n|---|---|---|\n| D | E | F |\n| G | H | I |", "ABC/DEF/GHI"),
        ],
    );
}

#[test]
fn blank_lines_separate_boards_unless_they_divide_a_square() {
    assert_reads(
        "word-hunt",
        &[
            ("HXX\nEXX\n\nNXX\nXXX", "HXX/EXX + NXX/XXX"),
            ("Board one\nAB\nCD\n\nBoard two\nEFG\nHIJ\nKLM", "AB/CD + EFG/HIJ/KLM"),
            ("AB\nCD\n-----\nEF\nGH", "AB/CD + EF/GH"),
            ("A,B\nC,D\n,\nE,F\nG,H", "AB/CD + EF/GH"),
            ("AABB\nAABB\n\nCCDD\nCCDD", "AABB/AABB/CCDD/CCDD"),
        ],
    );
    let select =
        |boards: &str| read_with("word-hunt", "AB\nCD\n\nEF\nGH", json!({"boards": boards})).text();
    assert_eq!(
        ["BOARD_SELECTION_FIRST", "BOARD_SELECTION_JOINED"].map(select),
        ["AB/CD", "AB/CD/EF/GH"]
    );
}

#[test]
fn an_ambiguous_or_mistyped_board_is_refused() {
    let lettered = "| A | B | C |\n|---|---|---|\n| C | A | T |\n| D | O | G |";
    read("word-hunt", lettered).assert_refused("line 1: the line may be the first row");
    assert_eq!(read_with("word-hunt", lettered, json!({"header": true})).text(), "CAT/DOG");
    assert_eq!(read_with("word-hunt", lettered, json!({"header": false})).text(), "ABC/CAT/DOG");
    read("word-hunt", "CATS\nXOXX\n\nCAT\nDOG")
        .assert_refused("line 4: the lines from here may be");
    read("word-hunt", "CATS\nXOXX\n\nDO").assert_refused("line 4: the row has a length of 2");
    read("word-hunt", "CATS\nXOXX\n\nDOGX\nDOG")
        .assert_refused("line 5: the row has a length of 3");
}

#[test]
fn boggle_reads_q_as_qu() {
    assert_reads(
        "boggle",
        &[
            ("QI\nTE", "Qu,I/T,E"),
            ("QuI\nTE", "Qu,I/T,E"),
            ("perslatgsineters", "pers/latg/sine/ters"),
        ],
    );
    assert_eq!(read_with("boggle", "QI\nTE", json!({"plain_q": true})).text(), "QI/TE");
}
