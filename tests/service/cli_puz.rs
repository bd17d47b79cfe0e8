//! The checksums of the `.puz` files that the `backtrack` command writes.
//!
//! Our reader ignores checksums, but other programs reject a file if one is wrong. They are
//! recomputed here from the description of the format in `puz.md` of
//! <https://github.com/mwln/puz.rs>, without any code from the writer.

use crate::cli::run;

/// Continues the checksum `sum` over `bytes`.
fn checksum(bytes: &[u8], mut sum: u16) -> u16 {
    for &byte in bytes {
        let carry = if sum % 2 == 1 { 0x8000 } else { 0 };
        sum = ((u32::from(sum / 2 + carry) + u32::from(byte)) % 0x1_0000) as u16;
    }
    sum
}

fn u16_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from(bytes[offset]) + 256 * u16::from(bytes[offset + 1])
}

/// Checks every checksum, and returns the solution grid and the names of the extra sections.
#[track_caller]
pub fn verify(file: &[u8]) -> (String, Vec<String>) {
    assert_eq!(&file[0x02..0x0E], b"ACROSS&DOWN\0");
    let squares = usize::from(file[0x2C]) * usize::from(file[0x2D]);
    let (solution, rest) = file[0x34..].split_at(squares);
    let (player_grid, mut rest) = rest.split_at(squares);

    // The strings are the title, the author, the copyright, the clues and the notes. An empty
    // string is skipped, and a clue is summed without its terminator.
    let clues = 3..3 + usize::from(u16_at(file, 0x2E));
    let mut strings = Vec::new();
    for index in 0..=clues.end {
        let length = rest.iter().position(|&byte| byte == 0).unwrap();
        if length > 0 {
            strings.push(&rest[..length + usize::from(!clues.contains(&index))]);
        }
        rest = &rest[length + 1..];
    }
    let sum_strings = |start| strings.iter().fold(start, |sum, string| checksum(string, sum));

    let header_sum = checksum(&file[0x2C..0x34], 0);
    assert_eq!(u16_at(file, 0x0E), header_sum, "the header's checksum");
    let file_sum = sum_strings(checksum(player_grid, checksum(solution, header_sum)));
    assert_eq!(u16_at(file, 0x00), file_sum, "the file's checksum");

    let sums = [header_sum, checksum(solution, 0), checksum(player_grid, 0), sum_strings(0)];
    let unmasked: Vec<_> = file[0x10..0x18].iter().zip(b"ICHEATED").map(|(a, b)| a ^ b).collect();
    assert_eq!(unmasked[..4], sums.map(|sum| (sum % 256) as u8), "the masked low bytes");
    assert_eq!(unmasked[4..], sums.map(|sum| (sum / 256) as u8), "the masked high bytes");

    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let mut sections = Vec::new();
    while !rest.is_empty() {
        let (name, end) = (text(&rest[..4]), 8 + usize::from(u16_at(rest, 4)));
        assert_eq!(u16_at(rest, 6), checksum(&rest[8..end], 0), "the checksum of {name}");
        assert_eq!(rest[end], 0);
        sections.push(name);
        rest = &rest[end + 1..];
    }
    (text(solution), sections)
}

/// Fills `puzzle` from a small word list, and returns it as a `.puz` file.
fn fill(puzzle: impl AsRef<[u8]>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (words, filled) = (folder.path().join("words"), folder.path().join("filled.puz"));
    std::fs::write(&words, "cat\nten\nhearty\nyes\n").unwrap();
    let line = format!("crossword - --words {} --output {}", words.display(), filled.display());
    let ran = run(&line, puzzle);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    std::fs::read(filled).unwrap()
}

const WITH_METADATA: &str = "Title: Hook\nAuthor: Zoë\nCopyright: © Zoë\nNotes: Easy\n\n\
                             C..\n##.\n##.\n\nAcross\n1. Pet\n\nDown\n2. Five and five\n";

#[test]
fn a_new_file_has_correct_checksums() {
    let cases: [(&str, &str, &[&str]); 4] = [
        ("C..\n##.\n##.", "CAT..E..N", &[]),
        (WITH_METADATA, "CAT..E..N", &[]),
        ("Title: Needs UTF-8 ♥\n\nC..\n\nAcross\n1. 猫", "CAT", &[]),
        ("HEART .\n# .\n# .", "HY.E.S", &["GRBS", "RTBL"]),
    ];
    for (puzzle, expected_solution, expected_sections) in cases {
        let (solution, sections) = verify(&fill(puzzle));
        assert_eq!(solution, expected_solution);
        assert_eq!(sections, expected_sections);
    }
}

#[test]
fn filling_an_existing_file_recomputes_its_checksums() {
    let complete = fill(WITH_METADATA);
    let mut draft = complete.clone();
    draft[0x35..0x37].copy_from_slice(b"--");
    draft[..0x02].fill(0);
    draft[0x0E..0x18].fill(0);

    let refilled = fill(draft);
    assert_eq!(verify(&refilled).0, "CAT..E..N");
    assert_eq!(refilled, complete);
}
