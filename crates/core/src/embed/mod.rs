//! Text to vectors, with the local model or a provider's.

mod download;
pub mod local;
pub mod reader;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

pub use download::ModelFiles;
use local::LocalModel;
use tokio::{sync::OnceCell, task::spawn_blocking};

use crate::{
    config::Embedding,
    error::{Error, Result},
    matching::Vector,
    provider::{Cause, Failure, Patience, Provider},
};

const LOCAL_NAME: &str = "all-MiniLM-L6-v2";
const MOST_QUERIES_KEPT: usize = 4096;

/// The vectors that may be compared with each other: one model's, of one length.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Space {
    pub name: String,
    pub dimensions: usize,
}

impl Space {
    /// What stored vectors are filed under.
    pub fn key(&self) -> String {
        format!("{}/{}", self.name, self.dimensions)
    }
}

pub struct Embedder {
    backend: Backend,
    /// As a provider's first answer showed it.
    space: OnceLock<Space>,
    has_failed: AtomicBool,
    /// A server hears the same few alerts all day.
    queries: Mutex<HashMap<String, (Space, Vector)>>,
}

enum Backend {
    Local { files: ModelFiles, model: OnceCell<Arc<LocalModel>> },
    Remote { provider: Provider, dimensions: Option<u16>, batch_size: usize },
}

impl Embedder {
    pub fn new(config: &Embedding) -> Self {
        let backend = match config.clone() {
            Embedding::Local(files) => {
                Backend::Local { files: ModelFiles::new(files), model: OnceCell::new() }
            }
            Embedding::Remote { endpoint, dimensions, batch_size } => {
                Backend::Remote { provider: Provider::new(endpoint), dimensions, batch_size }
            }
        };
        Self {
            backend,
            space: OnceLock::new(),
            has_failed: AtomicBool::new(false),
            queries: Mutex::default(),
        }
    }

    pub fn name(&self) -> String {
        match &self.backend {
            Backend::Local { .. } => LOCAL_NAME.to_owned(),
            // A server's build of the local model gives other numbers, so it has another name.
            Backend::Remote { provider, .. } if provider.name() == LOCAL_NAME => {
                format!("remote/{LOCAL_NAME}")
            }
            Backend::Remote { provider, .. } => provider.name().to_owned(),
        }
    }

    /// The local model's files, if that is the model in use.
    pub fn files(&self) -> Option<&ModelFiles> {
        match &self.backend {
            Backend::Local { files, .. } => Some(files),
            Backend::Remote { .. } => None,
        }
    }

    pub fn patience_for_a_check(&self) -> Patience {
        match &self.backend {
            Backend::Local { .. } => Patience::Brief,
            Backend::Remote { provider, .. } => provider.patience_for_a_check(),
        }
    }

    /// The vector of one text. It never waits for a download.
    pub async fn embed_one(&self, text: &str, patience: Patience) -> Result<(Space, Vector)> {
        let texts = [text.to_owned()];
        let vectors = match &self.backend {
            Backend::Remote { provider, dimensions, .. } => provider
                .embed(&texts, *dimensions, patience)
                .await
                .map_err(|failure| self.failed(&failure))?,
            Backend::Local { files, model } => {
                run_locally(files, model, texts.into(), patience).await?
            }
        };
        let vector = vectors.first().and_then(|vector| Vector::quantize(vector));
        let vector = vector
            .ok_or_else(|| self.failed(&Failure::new(Cause::Unavailable, "the vector is empty")))?;
        let space = Space { name: self.name(), dimensions: vector.dimensions() };
        self.space.get_or_init(|| space.clone());
        Ok((space, vector))
    }

    /// Like [`Self::embed_one`] for someone who is waiting, and only once for one text.
    pub async fn embed_query(&self, text: &str) -> Result<(Space, Vector)> {
        let queries = || self.queries.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = queries().get(text) {
            return Ok(known.clone());
        }
        let embedded = self.embed_one(text, Patience::Brief).await?;
        let mut queries = queries();
        if queries.len() >= MOST_QUERIES_KEPT {
            queries.clear();
        }
        queries.insert(text.to_owned(), embedded.clone());
        Ok(embedded)
    }

    /// The space that this embedder fills. Only a server can tell its own.
    pub async fn space(&self, patience: Patience) -> Result<Space> {
        match (&self.backend, self.space.get()) {
            (_, Some(known)) => Ok(known.clone()),
            (Backend::Local { .. }, _) => Ok(Space { name: self.name(), dimensions: 384 }),
            _ => Ok(self.embed_one("service unavailable", patience).await?.0),
        }
    }

    /// A vector for each text; `None` for a text that the provider refuses.
    pub async fn embed(
        &self,
        texts: Vec<String>,
        space: &Space,
        patience: Patience,
    ) -> Result<Vec<Option<Vector>>> {
        let vectors = match &self.backend {
            Backend::Local { files, model } => run_locally(files, model, texts, patience).await?,
            Backend::Remote { provider, dimensions, batch_size } => {
                let mut vectors = Vec::with_capacity(texts.len());
                let mut batches: Vec<_> = texts.chunks(*batch_size).rev().collect();
                while let Some(batch) = batches.pop() {
                    match provider.embed(batch, *dimensions, patience).await {
                        Ok(answer) => vectors.extend(answer),
                        Err(failure) if failure.cause != Cause::Rejected => {
                            return Err(self.failed(&failure));
                        }
                        Err(_) if batch.len() == 1 => vectors.push(Vec::new()),
                        // Halving finds the one text that moderation refuses, or the batch limit.
                        Err(_) => batches.extend(batch.chunks(batch.len().div_ceil(2)).rev()),
                    }
                }
                vectors
            }
        };
        if vectors.iter().any(|vector| !vector.is_empty() && vector.len() != space.dimensions) {
            return Err(
                self.failed(&Failure::new(Cause::Unavailable, "the vectors changed their length"))
            );
        }
        Ok(vectors.iter().map(|vector| Vector::quantize(vector)).collect())
    }

    /// Whether the provider has failed this process, so that optional work can leave it alone.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub(crate) fn failed(&self, failure: &Failure) -> Error {
        self.has_failed.store(true, Ordering::Relaxed);
        Error::new(failure.to_string()).at(self.name()).hint("`faildna doctor` checks the provider")
    }
}

async fn run_locally(
    files: &ModelFiles,
    model: &OnceCell<Arc<LocalModel>>,
    texts: Vec<String>,
    patience: Patience,
) -> Result<Vec<Vec<f32>>> {
    let crashed =
        |_| Error::new("the embedding model crashed").hint("`faildna doctor` checks its files");
    let load = async || {
        let (network, vocabulary) = files.paths()?;
        let loaded = spawn_blocking(move || {
            LocalModel::load(&network, &vocabulary, patience == Patience::Long)
        });
        loaded.await.map_err(crashed)?.map(Arc::new)
    };
    let model = Arc::clone(model.get_or_try_init(load).await?);
    spawn_blocking(move || model.embed(&texts)).await.map_err(crashed)?
}
