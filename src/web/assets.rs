//! The web app: every file under `web/`, embedded at compile time.

use std::sync::LazyLock;

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};
use mime_guess::mime::TEXT;
use percent_encoding::percent_decode_str;
use sha2::{Digest, Sha256};
use tonic::Status;

use super::json_error;
use crate::text::hex;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

/// All files share one entity tag, since they change only together with the binary.
static ENTITY_TAG: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    hash_files(&FILES, &mut hash);
    format!("\"{}\"", hex(&hash.finalize()[..16]))
});

fn hash_files(folder: &Dir<'_>, hash: &mut Sha256) {
    folder.files().for_each(|file| hash.update(file.contents()));
    folder.dirs().for_each(|inner| hash_files(inner, hash));
}

pub fn respond(path: &str, headers: &HeaderMap) -> Response {
    let name = match path.strip_prefix('/').unwrap_or(path) {
        "" => "index.html".into(),
        name => percent_decode_str(name).decode_utf8_lossy(),
    };
    let Some(file) = FILES.get_file(&*name) else {
        let cause = "there is no such file: the app is at /, and methods are called with POST";
        return json_error::response(&Status::not_found(cause));
    };
    // A browser must ask each time, or it could mix the modules of two releases.
    let caching = [(CACHE_CONTROL, "no-cache"), (ETAG, ENTITY_TAG.as_str())];
    if headers.get(IF_NONE_MATCH).is_some_and(|tag| tag == ENTITY_TAG.as_str()) {
        return (StatusCode::NOT_MODIFIED, caching).into_response();
    }
    let media_type = mime_guess::from_path(file.path()).first_or_octet_stream();
    let charset = if media_type.type_() == TEXT { "; charset=utf-8" } else { "" };
    (caching, [(CONTENT_TYPE, format!("{media_type}{charset}"))], file.contents()).into_response()
}
