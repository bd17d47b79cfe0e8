//! Compiles the schema with `protox`, so that a build needs no `protoc`.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=proto");
    // `src/web/assets.rs` embeds this folder, and Cargo would not notice a new file in it.
    println!("cargo::rerun-if-changed=web");
    let output = PathBuf::from(env::var("OUT_DIR")?);

    let mut files = fs::read_dir("proto/backtrack/v1")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|ending| ending == "proto"));
    files.sort();

    let mut compiler = protox::Compiler::new(["proto"])?;
    // Source info holds the comments, which reflection passes on to grpcurl.
    compiler.include_source_info(true).include_imports(true).open_files(files)?;
    fs::write(output.join("schema.bin"), compiler.encode_file_descriptor_set())?;
    tonic_prost_build::configure()
        .extern_path(".backtrack.v1.StepBatch", "crate::schema::StepBatch")
        .extern_path(".backtrack.v1.BatchSolveResponse", "crate::schema::BatchSolveResponse")
        .compile_fds(compiler.file_descriptor_set())?;

    // The tests use a client that is generated as a user's would be.
    fs::create_dir_all(output.join("client"))?;
    tonic_prost_build::configure()
        .out_dir(output.join("client"))
        .build_server(false)
        .compile_fds(compiler.file_descriptor_set())?;

    compiler.include_source_info(false);
    fs::write(output.join("bare_schema.bin"), compiler.encode_file_descriptor_set())?;
    Ok(())
}
