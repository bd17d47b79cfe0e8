//! Fetches the indexes that a request needs, building each only once.

use std::sync::Arc;
use std::time::Instant;

use tonic::Status;

use super::{Library, Source, file, not_found};
use crate::error;
use crate::request::{self, Form, Loan, Need, Shelf};
use crate::schema::Problem;
use crate::store::WordFile;
use crate::words::Index;

/// The most dictionaries in one batch, counting each matching apart.
const MAX_LOANS: usize = 256;

impl Library {
    /// An index that is not ready by `deadline` is left out, and goes on being built.
    pub async fn lend(self: &Arc<Self>, problems: &[Problem], deadline: Option<Instant>) -> Shelf {
        let (mut shelf, mut bytes) = (Shelf::default(), 0);
        for need in problems.iter().filter_map(request::need) {
            // What is lent stays in memory whatever the cache does.
            if shelf.get(need).is_none()
                && shelf.len() < MAX_LOANS
                && bytes <= self.cache.lock().max_bytes()
            {
                let loan = self.lend_by_name(need, deadline).await;
                bytes += loan
                    .iter()
                    .flat_map(|loan| &loan.index)
                    .map(|index| index.bytes())
                    .sum::<usize>();
                shelf.add(need, loan);
            }
        }
        shelf
    }

    /// Lends `file` in place of whatever the need's name stands for now.
    pub async fn lend_file(
        self: &Arc<Self>,
        need: Need<'_>,
        file: Arc<WordFile>,
    ) -> Result<Shelf, Status> {
        let (contents, mut shelf) = (file.key, Shelf::default());
        let index = self.index(Source::InMemory(file), need.form).await?;
        shelf.add(need, Ok(Loan { contents, index }));
        Ok(shelf)
    }

    /// The file that `name` stands for now.
    pub async fn word_file(self: &Arc<Self>, name: &str) -> Result<Arc<WordFile>, Status> {
        // It is missing only if it was replaced just now.
        loop {
            let (source, library) =
                (self.source(name).ok_or_else(|| not_found(name))?, self.clone());
            if let Some(file) = error::blocking(move || library.load(source)).await? {
                return Ok(file);
            }
        }
    }

    async fn lend_by_name(
        self: &Arc<Self>,
        need: Need<'_>,
        deadline: Option<Instant>,
    ) -> Result<Loan, Status> {
        loop {
            let source = self.source(need.dictionary).ok_or_else(|| not_found(need.dictionary))?;
            let (contents, index) = (source.key(), self.index(source, need.form));
            let index = match deadline {
                Some(deadline) => tokio::time::timeout_at(deadline.into(), index).await.ok(),
                None => Some(index.await),
            };
            match index.transpose()? {
                Some(None) => {}
                index => return Ok(Loan { contents, index: index.flatten() }),
            }
        }
    }

    /// `None` if the file has gone from the store.
    async fn index(
        self: &Arc<Self>,
        source: Source,
        form: Form,
    ) -> Result<Option<Arc<dyn Index>>, Status> {
        let cached = self.cache.lock().get(&source.key(), form);
        if cached.is_some() {
            return Ok(cached);
        }
        self.in_turn(move |library| {
            // Whoever had the turn before may have built it.
            if let Some(index) = library.cache.lock().get(&source.key(), form) {
                return Ok(Some(index));
            }
            let Some(file) = library.load(source)? else { return Ok(None) };
            let began = Instant::now();
            let index = form.build(&file::entries(&file).map_err(Status::internal)?);
            tracing::info!(bytes = index.bytes(), elapsed = ?began.elapsed(), "index built");
            library.cache.lock().insert(file.key, form, index.clone());
            Ok(Some(index))
        })
        .await
    }

    /// `None` if its name has since been given to other contents, or deleted.
    fn load(&self, source: Source) -> Result<Option<Arc<WordFile>>, Status> {
        match source {
            Source::InMemory(file) => Ok(Some(file)),
            Source::Stored(key) => {
                let file = self.store.word_file(key)?;
                if file.is_none() {
                    self.change(|_| Ok(()))?;
                }
                Ok(file.map(Arc::new))
            }
        }
    }
}
