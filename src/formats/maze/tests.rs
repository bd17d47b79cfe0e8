use serde_json::json;

use crate::formats::testing::*;

#[test]
fn other_symbols_are_translated() {
    assert_reads(
        "maze",
        &[
            ("S#G\n   \n", "S#G/   "),
            ("S.#\n   \n#.G", "S.#/   /#.G"),
            ("####\n#SG#\n####\n    \n", "####/#SG#/####"),
            ("0 1 0\n0 1 0\n0 0 0", ".#./.#./..."),
            ("111\nS0G\n111", "###/S.G/###"),
            ("0,1\n0,0", ".#/.."),
            ("0,1,0,\n0,0,0,\n,,,", ".#./..."),
            ("[[0, 1], [0, 0]]", ".#/.."),
            ("XXX\nS E\nXXX", "###/S E/###"),
            ("Level 3\nS*G\n...", "S#G/..."),
            ("█████\n█S G█\n█████", "#####/#S G#/#####"),
            ("████████\n██S  G██\n████████", "####/#SG#/####"),
            ("A#B\n...", "S#G/..."),
            ("S . .\n# # .\nG . .", "S../##./G.."),
            ("  S..\n  ###\n  ..G", "S../###/..G"),
            ("S.#\n\n#..\n\n##G", "S.#/#../##G"),
            ("+-+-+\n|S|E|\n+ + +\n|   |\n+-+-+", "#####/#S#E#/# # #/#   #/#####"),
            ("+--+--+\n|S | E|\n+  +  +\n|     |\n+--+--+", "#####/#S#E#/# # #/#   #/#####"),
            ("  ┌───┬───┐\n  │ A   B │\n  └───┴───┘", "#####/#S G#/#####"),
            ("+-----+\n|S   G|\n+-----+", "#######/#S   G#/#######"),
        ],
    );
}

#[test]
fn an_ambiguous_maze_is_refused_until_an_option_decides() {
    let cases = [
        ("S#*\n..G", "line 1: \"*\" may be a wall", json!({"walls": "#"}), "S#./..G"),
        ("S--\n--G", "--walls", json!({"walls": "#"}), "S../..G"),
        ("WWW\nS G\nWWW", "--walls", json!({"walls": "W"}), "###/S G/###"),
        ("000\nS1G\n000", "whether 0 or 1", json!({"walls": "0"}), "###/S.G/###"),
        ("# # #\nS   G\n# # #", "--spaced", json!({"spaced": true}), "###/S G/###"),
        ("# # #\nS   G\n# # #", "--spaced", json!({"spaced": false}), "#.#.#/S...G/#.#.#"),
        ("S#G\n\n###", "line 2: the row is short", json!({"open_ends": true}), "S#G/.../###"),
        ("S.#\n...\n\n..G", "line 3: the blank line", json!({"open_ends": false}), "S.#/...//..G"),
    ];
    for (file, cause, options, expected) in cases {
        read("maze", file).assert_refused(cause);
        assert_eq!(read_with("maze", file, options).text(), expected);
    }
}

#[test]
fn a_closed_maze_keeps_its_short_rows_and_its_margins() {
    let files = ["#####\n#S G#  \n#####", " ####\n##S #\n#G ##\n####", "S #\n# G"];
    for file in files {
        assert_eq!(read("maze", file).text(), file.replace('\n', "/"));
    }
}
