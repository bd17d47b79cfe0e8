//! `DictionaryService`, `--dictionary`, and jobs that use either.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;
use tokio_stream::StreamExt;
use tonic::Code;

use crate::harness::schema::{ListDictionariesRequest, StopReason, UploadDictionaryRequest};
use crate::harness::*;

async fn hunt(client: &Client, dictionary: &str) -> Result<Vec<String>, Code> {
    let problem = word_hunt(&["CATDOG", "PÅXXXX"], json!({"dictionary": dictionary}));
    Ok(Stream::read(client.open(&problem, json!({})).await.map_err(|status| status.code())?)
        .await
        .unwrap()
        .words())
}

/// Every word of `length` letters from `a` to `h`.
fn every_word(length: u32) -> String {
    let word = |number: u32| {
        (0..length).map(move |place| char::from(b'a' + (number >> (3 * place) & 7) as u8))
    };
    (0..8u32.pow(length)).flat_map(|number| word(number).chain(['\n'])).collect()
}

#[tokio::test]
async fn an_upload_is_atomic_and_survives_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    let uploaded = daemon.upload("mine", "latin1", b"cat\nCAT;70\np\xE5").await.unwrap();
    assert_eq!((uploaded.name.as_str(), uploaded.word_count), ("mine", 2));
    assert_eq!(daemon.upload("abc", "", b"abc").await.unwrap().sha256[..16], *"ba7816bf8f01cfea");

    let too_large = vec![b'\n'; (64 << 20) + 1];
    let errors: [(&str, &str, &[u8], &str); 5] = [
        ("mine", "", b"dog\nox\np\xE5\n", "chunk: line 3: the text is not UTF-8"),
        ("mine", "", b"", "chunk: the file has no word"),
        ("mine", "", &too_large, "chunk: the file is larger than the limit of 64 MiB"),
        ("mine", "klingon", b"dog", "encoding: \"klingon\""),
        ("my list", "", b"dog", "name: is \"my list\""),
    ];
    for (name, encoding, file, expected) in errors {
        let status = daemon.upload(name, encoding, file).await.unwrap_err();
        assert!(
            status.code() == Code::InvalidArgument && status.message().starts_with(expected),
            "{status:?}"
        );
    }
    daemon.stop(Signal::KILL).await;

    let daemon = Process::start(folder.path(), &[]).await;
    assert_eq!(hunt(&daemon, "mine").await.unwrap(), ["cat", "på"]);
    daemon.upload("mine", "", b"dog").await.unwrap();
    daemon.upload("twin", "", b"dog").await.unwrap();
    assert_eq!(hunt(&daemon, "mine").await.unwrap(), ["dog"]);
    daemon.delete_dictionary("mine").await.unwrap();
    assert_eq!(hunt(&daemon, "mine").await, Err(Code::NotFound));
    assert_eq!(daemon.delete_dictionary("mine").await.unwrap_err().code(), Code::NotFound);
    daemon.stop(Signal::TERM).await;
    assert_eq!(hunt(&*Process::start(folder.path(), &[]).await, "twin").await.unwrap(), ["dog"]);
}

#[tokio::test]
async fn a_cancelled_upload_changes_nothing() {
    let server = Server::start(&[]).await;
    server.upload("mine", "", b"cat\n").await.unwrap();
    let first = UploadDictionaryRequest {
        name: "mine".into(),
        chunk: b"dog\n".into(),
        ..Default::default()
    };
    let unfinished = tokio_stream::once(first).chain(tokio_stream::pending());
    let mut client = server.dictionaries();
    assert!(
        tokio::time::timeout(Duration::from_millis(100), client.upload_dictionary(unfinished))
            .await
            .is_err()
    );
    tokio::time::sleep(Duration::from_millis(100)).await;
    // Uploads are stored in order, so a wrongly accepted one would be stored before this one.
    server.upload("later", "", b"ox\n").await.unwrap();
    assert_eq!(hunt(&server, "mine").await.unwrap(), ["cat"]);
}

#[tokio::test]
async fn an_upload_is_stored_only_if_it_has_the_given_hash() {
    let server = Server::start(&[]).await;
    let hash = server.upload("other", "", b"cat\ndog\n").await.unwrap().sha256;
    server.upload("mine", "", b"ox\n").await.unwrap();
    let part = |sha256: &str, chunk: &str| UploadDictionaryRequest {
        name: "mine".into(),
        chunk: chunk.into(),
        sha256: sha256.into(),
        ..Default::default()
    };
    let assert_rejected = |status: tonic::Status, cause: &str| {
        let details = tonic_types::StatusExt::get_details_bad_request(&status).unwrap();
        let violation = &details.field_violations[0];
        assert_eq!((status.code(), violation.field.as_str()), (Code::InvalidArgument, "sha256"));
        assert!(violation.description.contains(cause), "{status}");
    };
    let mut client = server.dictionaries();

    for malformed in [&hash[1..], &"g".repeat(64)] {
        let endless = tokio_stream::once(part(malformed, "")).chain(tokio_stream::pending());
        assert_rejected(client.upload_dictionary(endless).await.unwrap_err(), "64 hexadecimal");
    }
    let truncated = tokio_stream::once(part(&hash, "cat\n"));
    assert_rejected(client.upload_dictionary(truncated).await.unwrap_err(), "the bytes received");
    assert_eq!(hunt(&server, "mine").await.unwrap(), ["ox"]);

    for given in [hash.to_uppercase(), hash.clone()] {
        let whole = tokio_stream::iter([part(&given, "cat\n"), part("ignored", "dog\n")]);
        let stored = client.upload_dictionary(whole).await.unwrap().into_inner().dictionary;
        assert_eq!(stored.unwrap().sha256, hash);
    }
}

#[tokio::test]
async fn a_dictionary_from_a_flag_is_read_only() {
    let folder = tempfile::tempdir().unwrap();
    let (file, data) = (folder.path().join("my=list.txt"), folder.path().join("data"));
    let flags = ["--dictionary", &format!("own={}", file.display())];
    let prefix = format!("backtrackd: dictionary own: {}: ", file.display());
    assert_eq!(
        Process::startup_error(&data, &flags),
        format!("{prefix}No such file or directory (os error 2)\n")
    );
    std::fs::write(&file, "cat\ndog;many").unwrap();
    assert!(Process::startup_error(&data, &flags).starts_with(&format!("{prefix}line 2")));

    std::fs::write(&file, "cat\n").unwrap();
    let server = Server::start(&flags).await;
    assert_eq!(hunt(&server, "own").await.unwrap(), ["cat"]);
    assert_eq!(
        server.upload("own", "", b"dog").await.unwrap_err().code(),
        Code::FailedPrecondition
    );
    assert_eq!(server.delete_dictionary("own").await.unwrap_err().code(), Code::FailedPrecondition);
    server.upload("added", "", b"dog").await.unwrap();
    let listed = server
        .dictionaries()
        .list_dictionaries(ListDictionariesRequest {})
        .await
        .unwrap()
        .into_inner();
    assert_eq!(
        listed.dictionaries.iter().map(|listed| &listed.name).take(3).collect::<Vec<_>>(),
        ["added", "english", "own"]
    );
}

#[tokio::test]
async fn an_index_is_built_once_and_a_call_need_not_wait_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let daemon = Process::start(folder.path(), &[]).await;
    daemon.upload("large", "", every_word(6).as_bytes()).await.unwrap();
    let problem = |more| word_hunt(&["abc", "def"], with(&json!({"dictionary": "large"}), more));
    let timed_out = daemon.solve(&problem(json!({})), json!({"time_limit": "0.000001s"})).await;
    assert_eq!(
        (timed_out.started.rows, timed_out.summary.stop_reason()),
        (2, StopReason::TimeLimit)
    );

    let count = async |more| daemon.count(&problem(more), json!({})).await;
    let counts = tokio::join!(
        count(json!({})),
        count(json!({"words": ["ab"]})),
        count(json!({"exclude": ["abcfed"]}))
    );
    assert_eq!(counts, (16, 17, 15));
    assert_eq!(daemon.stop(Signal::TERM).await.1.matches("index built").count(), 1);
}

#[tokio::test]
async fn a_job_keeps_its_dictionary_and_repeats_no_word_after_a_kill() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let board: Vec<String> =
        (0..60).map(|_| (0..60).map(|_| random.char('a'..='h')).collect()).collect();
    let problem = with(
        &word_hunt(&board, json!({"dictionary": "mine"})),
        json!({"word_hunt": {"adjacency": "ADJACENCY_EIGHT"}}),
    );

    let mut daemon = Process::start(folder.path(), &[]).await;
    daemon.upload("mine", "", every_word(5).as_bytes()).await.unwrap();
    let expected = daemon.solve(&problem, json!({})).await;
    daemon.create_job("hunt", &problem, json!({"progress_interval": "0.01s"})).await.unwrap();
    daemon.upload("mine", "", b"abc").await.unwrap();
    daemon.delete_dictionary("mine").await.unwrap();
    for _ in 0..4 {
        tokio::time::sleep(Duration::from_millis(random.u64(10..60))).await;
        daemon.stop(Signal::KILL).await;
        daemon = Process::start(folder.path(), &[]).await;
    }
    let watched = daemon.watch("hunt", 0).await.unwrap();
    assert!(watched.solutions == expected.solutions && watched.solutions.len() > 30_000);
    assert_eq!(
        (watched.summary.points, watched.summary.solution_count),
        (expected.summary.points, expected.summary.solution_count)
    );
}
