use encoding_rs::UTF_8;
use proptest::prelude::*;

use super::*;

fn show(entries: Result<Entries>) -> String {
    let show = |entries: Entries| {
        entries.iter().map(|(word, score)| format!("{word}={score}")).collect::<Vec<_>>().join(" ")
    };
    entries.map_or_else(|error| error.to_string(), show)
}

fn read_at(version: ReaderVersion, bytes: &[u8], label: &str) -> String {
    let encoding = Encoding::for_label(label.as_bytes()).unwrap_or(UTF_8);
    show(read_file(bytes, encoding, version, &mut Notes::new(0)))
}

/// The result of both versions, which must agree.
#[track_caller]
fn read_both(bytes: &[u8], label: &str) -> String {
    let [old, new] =
        [ReaderVersion::V1, ReaderVersion::V2].map(|version| read_at(version, bytes, label));
    assert_eq!(old, new);
    new
}

#[test]
fn the_plain_layouts_give_the_same_entries_in_both_versions() {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        "\u{FEFF}cat;60\r\npå".encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let files: [(&[u8], &str); 9] = [
        ("cat;60\npå\n".as_bytes(), ""),
        ("\u{FEFF}cat,60\r\n\r\n,\r\npå,\r\n\u{1A}".as_bytes(), "latin1"),
        ("cat\t60\tnote\rpå".as_bytes(), ""),
        ("# mine\n  cat ; 60.0 ; a, note\n\u{FEFF}på ".as_bytes(), ""),
        ("sep=;\n\"Word\";\"Score\"\n\"cat\";\"60\"\n\"på\"".as_bytes(), ""),
        ("word,score\ncat,+60\npå,50".as_bytes(), ""),
        (b"cat;60\np\xE5", "latin1"),
        (&utf16(u16::to_le_bytes), ""),
        (&utf16(u16::to_be_bytes), ""),
    ];
    for (bytes, label) in files {
        assert_eq!(read_both(bytes, label), "cat=60 på=50", "{bytes:?}");
    }
}

#[test]
fn phrases_keep_their_commas_quotes_and_numbers() {
    let cases = [
        (
            "well, well;70\n\"yes, \"\"sir\"\"\",30\n\"hi\" there\nword",
            "well, well=70 yes, \"sir\"=30 \"hi\" there=50 word=50",
        ),
        (
            "catch 22\ncat\n7 up\nice cream\nAC/DC",
            "catch 22=50 cat=50 7 up=50 ice cream=50 AC/DC=50",
        ),
        ("route 66,40\narea 51,30", "route 66=40 area 51=30"),
        ("take a bow;40\nhit the road;30", "take a bow=40 hit the road=30"),
        ("1;40\n2;30", "1=40 2=30"),
        ("new york", "new york=50"),
    ];
    for (file, expected) in cases {
        assert_eq!(read_both(file.as_bytes(), ""), expected);
    }
}

#[test]
fn other_layouts_are_detected_and_noted() {
    let (plain, scored) = ("cat=50 dog=50", "cat=9 dog=8");
    let cases = [
        ("cat 9\ndog 8", scored),
        ("word count\ncat 9\ndog 8", scored),
        ("cat 9.0E+00\ndog 8", scored),
        ("// Pets\n{\"cat\": 9, \"dog\": 8}", scored),
        ("cat: 9\ndog: 8", scored),
        ("cat 9 0.5\ndog 8 0.4", scored),
        ("word,count\ncat,9\ndog,8", scored),
        ("My list\nWort;Anzahl;Word\nKatze;9;cat\nHund;8;dog", plain),
        ("Begriff;Anzahl\ncat;9\ndog;8", scored),
        ("rank,lemma,pos,frequency\n1,cat,n,9\n2,dog,n,8", scored),
        ("1\tcat\t9\n2\tdog\t8", scored),
        ("cat\t23135851162\ndog\t8", plain),
        ("cat,0.5\ndog,1e-3", plain),
        ("cat 1,234\ndog 999", plain),
        ("1. cat\n2) dog", plain),
        ("   900 cat\n    80 dog", plain),
        ("2\ncat\ndog", plain),
        ("Words:\ncat\ndog", plain),
        ("cat - a pet, furry\ndog - a friend", plain),
        ("cat (noun)\ndog (noun)", plain),
        ("cat\ta small pet\ndog\ta good friend", plain),
        ("term,definition\ncat,\"a pet,\nfurry\"\ndog,friend", plain),
        ("CAT a small pet [n -S]\nDOG to follow [v]", "CAT=50 DOG=50"),
        ("cat, dog, ice cream", "cat=50 dog=50 ice cream=50"),
        ("{\"cat\": 1, \"dog\": 1}", plain),
        ("{\"cat\": 9,\n \"dog\": 8}", scored),
        ("{\"title\": \"Pets\", \"words\": [\"cat\", \"dog\"]}", plain),
    ];
    let wrong = cases.iter().filter_map(|&(file, expected)| {
        let mut notes = Notes::for_reply();
        let found = (show(read(file, None, &mut notes)), notes.into_strings());
        (found.0 != expected || found.1.is_empty()).then_some((file, found))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
    for file in ["[\"cat\", {\"word\": \"dog\"}]", "```json\n[[\"cat\", 50],\n\"dog\"]\n```"] {
        assert_eq!(read_at(ReaderVersion::V2, file.as_bytes(), ""), plain);
    }
}

#[test]
fn an_ambiguous_list_is_refused_until_a_layout_is_chosen() {
    let cases = [
        ("2\ncat/SM\ndog", "Hunspell", WordLayout::FirstWord, "cat=50 dog=50"),
        ("cat dog hen", "one phrase or several", WordLayout::AllWords, "cat=50 dog=50 hen=50"),
        ("cat dog hen", "one phrase or several", WordLayout::Phrases, "cat dog hen=50"),
        ("cat a pet\ndog a friend", "with definitions", WordLayout::FirstWord, "cat=50 dog=50"),
        ("cat,dog\nhen,ox", "are words too", WordLayout::AllWords, "cat=50 dog=50 hen=50 ox=50"),
    ];
    for (file, cause, layout, expected) in cases {
        let error = show(read(file, None, &mut Notes::new(0)));
        assert!(
            error.starts_with("line 1: ")
                && error.contains(cause)
                && error.contains("--words-layout"),
            "{error}"
        );
        assert_eq!(show(read(file, Some(layout), &mut Notes::new(0))), expected);
    }
    assert_eq!(read_at(ReaderVersion::V1, b"2\ncat/SM\ndog 8", ""), "2=50 cat/SM=50 dog 8=50");
}

#[test]
fn errors_name_their_line() {
    let long = format!("a\n{}", "é".repeat(10_001));
    let padded = format!("a{}b", " ".repeat(MAX_WORD_BYTES));
    let files: [(&[u8], &str); 8] = [
        (padded.as_bytes(), "line 1: the word has more than"),
        (b"dog\r\nox\rp\xE5\n", "line 3: the text is not UTF-8"),
        (b"dog\n\ncat,feline,60", "line 3: the score \"feline\""),
        (b"dog;1.000", "line 1: the score"),
        (b"dog\n;50", "line 2: the line has no word"),
        (b"d\0o\0g\0", "line 1: the word has a control character (for UTF-16"),
        (long.as_bytes(), "line 2: the word has more than"),
        (b"# nothing\n", "the file has no word"),
    ];
    for (bytes, expected) in files {
        assert!(read_both(bytes, "").starts_with(expected), "{expected}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_written_list_is_read_back_unchanged(
        words in prop::collection::vec(("[a1#/\"]([a1 ,;.:\"/-]{0,6}[a1\"])?", -9..99), 1..6),
    ) {
        let entries: Entries = words.iter().map(|(word, score)| (word.as_str(), *score)).collect();
        prop_assert_eq!(read_at(ReaderVersion::V2, &write(&entries), ""), show(Ok(entries)));
    }
}
