//! Where results go: to standard output, or into a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use super::error::{CliError, Result};

const BUFFER_BYTES: usize = 64 << 10;

pub enum Output {
    Direct(BufWriter<io::Stdout>),
    /// Gathered in a file without a name, which no crash can leave behind, until `finish` copies it
    /// to `path`, or to standard output.
    Held {
        spool: BufWriter<File>,
        path: Option<PathBuf>,
    },
}

impl Output {
    pub fn standard() -> Self {
        Self::Direct(BufWriter::with_capacity(BUFFER_BYTES, io::stdout()))
    }

    /// Standard output, once the animation has given the terminal back.
    pub fn deferred() -> Result<Self> {
        Ok(Self::Held { spool: BufWriter::new(tempfile::tempfile()?), path: None })
    }

    /// Fails now if the file cannot be made, and not after a long search.
    pub fn file(path: &Path) -> Result<Self> {
        if path == "-" {
            return Self::deferred();
        }
        let spool = match fs::metadata(path) {
            Ok(old) if old.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            Ok(old) if !old.is_file() => tempfile::tempfile(),
            _ => tempfile::tempfile_in(folder_of(path)),
        };
        let spool = spool.map_err(|error| cannot_write(path, &error))?;
        Ok(Self::Held { spool: BufWriter::new(spool), path: Some(path.to_owned()) })
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        let Self::Held { mut spool, path } = self else { return Ok(()) };
        let spool = spool.get_mut();
        spool.rewind()?;
        match path {
            Some(path) => replace(&path, spool).map_err(|error| cannot_write(&path, &error)),
            None => Ok(io::copy(spool, &mut io::stdout()).map(drop)?),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Direct(writer) => writer,
            Self::Held { spool, .. } => spool,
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

fn replace(path: &Path, contents: &mut File) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must stay what it is.
        return io::copy(contents, &mut File::create(path)?).map(drop);
    }
    // Through any link, so that the link stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // A temporary file would be private, where this gets the usual permissions.
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), |p| File::create_new(p))?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    io::copy(contents, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: &io::Error) -> CliError {
    CliError::about(format_args!("cannot write {}", path.display()), error)
}
