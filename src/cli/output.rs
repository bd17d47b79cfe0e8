//! The destination of results: standard output, or a file that is replaced atomically.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::error::{CliError, Result};
use super::terminal::print_note;

const BUFFER_BYTES: usize = 64 << 10;

const TEXT_EXTENSIONS: [&str; 4] = ["txt", "text", "out", "log"];
const JSON_EXTENSIONS: [&str; 3] = ["json", "jsonl", "ndjson"];

pub enum Output {
    Direct(BufWriter<io::Stdout>),
    /// Collected in an anonymous file, which a crash cannot leave behind. `finish` copies it to
    /// `path`, or to standard output if there is no path.
    Spooled {
        spool: BufWriter<File>,
        path: Option<PathBuf>,
    },
}

impl Output {
    pub fn standard() -> Self {
        Self::Direct(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))
    }

    /// Standard output, delayed until the animation has restored the terminal.
    pub fn deferred() -> Result<Self> {
        Ok(Self::Spooled { spool: BufWriter::new(tempfile::tempfile()?), path: None })
    }

    /// Checks now that the file can be written, rather than after a long search.
    pub fn file(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::deferred();
        }
        let spool = match fs::metadata(path) {
            Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            Ok(old) if !old.is_file() => tempfile::tempfile(),
            _ => tempfile::tempfile_in(parent_folder(path)),
        };
        let spool = spool.map_err(|error| cannot_write(path, &error))?;
        Ok(Self::Spooled { spool: BufWriter::new(spool), path: Some(path.to_owned()) })
    }

    /// Whether a person reads the output as it is written, rather than a program or a file.
    pub fn is_terminal(&self) -> bool {
        !matches!(self, Self::Spooled { path: Some(_), .. }) && io::stdout().is_terminal()
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        let Self::Spooled { mut spool, path } = self else { return Ok(()) };
        let spool = spool.get_mut();
        spool.rewind()?;
        match path {
            Some(path) => replace_file(&path, spool).map_err(|error| cannot_write(&path, &error)),
            None => Ok(io::copy(spool, &mut io::stdout()).map(drop)?),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Direct(writer) => writer,
            Self::Spooled { spool, .. } => spool,
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// In lower case.
pub fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase())
}

/// Warns if the name of a file of text, or of JSON lines, suggests another format.
pub fn warn_unless_text(path: &Path, is_json: bool) {
    let Some(extension) = extension(path) else { return };
    let is_written = is_json && JSON_EXTENSIONS.contains(&&*extension);
    if !is_written && !TEXT_EXTENSIONS.contains(&&*extension) {
        let (path, format) = (path.display(), if is_json { "lines of JSON" } else { "plain text" });
        print_note(format_args!(
            "Warning: this command does not write .{extension} files, so {path} will be {format}."
        ));
    }
}

fn replace_file(path: &Path, contents: &mut File) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe is written in place, since a rename would replace it with a file.
        return io::copy(contents, &mut File::create(path)?).map(drop);
    }
    // Resolve symbolic links, so that the link's target is replaced and the link is kept.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // `tempfile` would create a private file. `File::create_new` gives the usual permissions.
    let mut temporary =
        tempfile::Builder::new().make_in(parent_folder(&path), |p| File::create_new(p))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    io::copy(contents, temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

fn parent_folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: &io::Error) -> CliError {
    CliError::about(format_args!("cannot write {}", path.display()), error)
}
