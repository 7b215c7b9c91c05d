//! Giving incidents their vectors: a few on the spot, the rest as a resumable backlog.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use futures_util::future::BoxFuture;
use serde::Serialize;

use super::App;
use crate::{
    embed::Space,
    error::{Error, Result},
    matching::Vector,
    progress::{Progress, Silent, Task},
    provider::{self, Patience},
    store::{Depth, Embedded, Meaning, Text},
};

/// How many passages an answer embeds, rather than admit a gap.
const PASSAGES_ON_THE_SPOT: usize = 48;
/// Of short texts, well within that.
const TEXTS_AT_A_TIME: usize = PASSAGES_ON_THE_SPOT / 2;
/// How many texts are committed together: all that an interruption can lose.
const TEXTS_A_COMMIT: usize = 64;
/// How much longer than for a silent team database an answer waits for a silent provider.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Default, Serialize)]
pub struct Backlog {
    /// Texts that got their vectors here.
    pub embedded: usize,
    /// Texts that still have none. `None` if that is unknown, because the embedder is not there.
    pub unembedded: Option<usize>,
    #[serde(skip)]
    pub problem: Option<Error>,
}

impl App {
    /// The query's vector. When the team database is silent too, the network is the outage, and
    /// the answer does not wait out the provider's own timeout.
    pub(super) async fn embed_query(&self, passage: &str) -> Result<(Space, Vector)> {
        let mut embedding = std::pin::pin!(self.embedder.embed_query(passage));
        let database = self.config.database.as_ref().filter(|_| self.embedder.files().is_none());
        if let Some(limit) = database.map(|database| database.timeout + GRACE) {
            match tokio::time::timeout(limit, &mut embedding).await {
                Ok(embedded) => return embedded,
                Err(_) if self.store.is_cut_off() => {
                    return Err(self.embedder.failed(&provider::silence(limit)));
                }
                Err(_) => {}
            }
        }
        embedding.await
    }

    /// The vectors of `texts`, by id. It never fails for want of an embedder or a writable disk.
    pub(super) async fn vectors_of(
        &self,
        texts: impl IntoIterator<Item = &Text>,
        space: &Space,
    ) -> Result<HashMap<String, Vec<u8>>> {
        let texts: BTreeMap<&str, &Text> =
            texts.into_iter().map(|text| (text.id.as_str(), text)).collect();
        let mut vectors =
            self.store.vectors(&space.key(), &texts.keys().copied().collect::<Vec<_>>()).await?;
        let missing: Vec<_> =
            texts.into_values().filter(|text| !vectors.contains_key(&text.id)).collect();
        if (1..=PASSAGES_ON_THE_SPOT)
            .contains(&missing.iter().map(|text| text.passages.len()).sum())
            && let Ok(embedded) = self.embed(&missing, space, Patience::Brief).await
        {
            drop(self.store.save_vectors(&embedded).await);
            vectors.extend(embedded.into_iter().map(|embedded| (embedded.text, embedded.data)));
        }
        Ok(vectors)
    }

    /// Stores the vectors of a live incident, whose text is usually the query's own.
    pub(super) async fn keep_vector(
        &self,
        text: &Text,
        query: &str,
        meaning: &Meaning,
    ) -> Result<()> {
        if text.passages != [query] {
            return self.vectors_of([text], &meaning.space).await.map(drop);
        }
        let embedded = Embedded {
            text: text.id.clone(),
            space: meaning.space.key(),
            data: meaning.vector.to_bytes(),
        };
        self.store.save_vectors(&[embedded]).await
    }

    /// Embeds some of the backlog, as far as the embedder is there, and offers it to the team.
    pub async fn embed_texts(&self, texts: &[Text]) -> Result<()> {
        let Ok(space) = self.embedder.space(Patience::Brief).await else { return Ok(()) };
        for texts in texts.chunks(TEXTS_AT_A_TIME) {
            if self.vectors_of(texts, &space).await?.is_empty() {
                break;
            }
        }
        self.store.contact(Depth::Brief, &Silent).await;
        Ok(())
    }

    async fn embed(
        &self,
        texts: &[&Text],
        space: &Space,
        patience: Patience,
    ) -> Result<Vec<Embedded>> {
        let passages = texts.iter().flat_map(|text| text.passages.clone()).collect();
        let mut vectors = self.embedder.embed(passages, space, patience).await?.into_iter();
        let embedded = |text: &&Text| {
            let own: Vec<_> = vectors.by_ref().take(text.passages.len()).collect();
            let own: Vec<Vector> = own.into_iter().collect::<Option<_>>().unwrap_or_default();
            Embedded {
                text: text.id.clone(),
                space: space.key(),
                data: own.iter().flat_map(Vector::to_bytes).collect(),
            }
        };
        Ok(texts.iter().map(embedded).collect())
    }

    /// Downloads the local model if it is the one in use and is not there.
    pub async fn ensure_model(&self, progress: &dyn Progress) -> Result<()> {
        match self.embedder.files() {
            Some(files) => files.ensure(progress).await,
            None => Ok(()),
        }
    }

    /// For a command that writes a little: the first one downloads the model and uses it, or
    /// calibrates a provider's.
    pub async fn fetch_model_if_missing(&self, progress: &dyn Progress) -> Result<()> {
        if self.embedder.files().is_none()
            && !self.embedder.has_failed()
            && let Ok(space) = self.embedder.space(Patience::Brief).await
        {
            // Until it works, each answer says that it has not.
            drop(self.calibrate(&space, Patience::Brief).await);
        }
        if self.embedder.files().is_none_or(|files| files.paths().is_ok()) {
            return Ok(());
        }
        self.ensure_model(progress).await?;
        let space = self.embedder.space(Patience::Brief).await?;
        let handles = self.store.unembedded(&space.key()).await?;
        let texts =
            self.store.texts(handles.chunks(TEXTS_AT_A_TIME).next().unwrap_or_default()).await?;
        self.vectors_of(&texts, &space).await?;
        self.store.contact(Depth::Brief, progress).await;
        Ok(())
    }

    /// Embeds whatever lacks vectors, failures first. Only the store's failure is an error.
    pub fn embed_backlog<'a>(
        &'a self,
        progress: &'a dyn Progress,
    ) -> BoxFuture<'a, Result<Backlog>> {
        Box::pin(async move {
            self.store.finish_index(progress).await?;
            let ready = async {
                self.ensure_model(progress).await?;
                self.embedder.space(Patience::Long).await
            };
            let space = match ready.await {
                Ok(space) => space,
                Err(error) => return Ok(Backlog { problem: Some(error), ..Backlog::default() }),
            };
            let handles = self.store.unembedded(&space.key()).await?;
            let (mut backlog, mut left) = (Backlog::default(), handles.len());
            progress.start(Task::Embed, Some(handles.len() as u64));
            for handles in handles.chunks(TEXTS_A_COMMIT) {
                let texts = self.store.texts(handles).await?;
                // A teammate, or another process, may have done these meanwhile.
                let known = self
                    .store
                    .vectors(
                        &space.key(),
                        &texts.iter().map(|text| text.id.as_str()).collect::<Vec<_>>(),
                    )
                    .await?;
                let missing: Vec<_> =
                    texts.iter().filter(|text| !known.contains_key(&text.id)).collect();
                match self.embed(&missing, &space, Patience::Long).await {
                    Ok(embedded) => {
                        self.store.save_vectors(&embedded).await?;
                        backlog.embedded +=
                            embedded.iter().filter(|one| !one.data.is_empty()).count();
                    }
                    Err(error) => {
                        backlog.problem = Some(error);
                        break;
                    }
                }
                left -= handles.len();
                progress.advance(handles.len() as u64);
            }
            progress.finish();
            if backlog.problem.is_none() {
                backlog.problem = self.calibrate(&space, Patience::Long).await.err();
            }
            let refused = self.store.count_refused(&space.key()).await? as usize;
            if refused > 0 && backlog.problem.is_none() {
                backlog.problem = Some(
                    Error::new(format!("{} refused {refused} of the texts", space.name))
                        .hint("keywords still find them, and `faildna reindex` asks again"),
                );
            }
            if backlog.embedded > 0 {
                self.store.contact(Depth::Full, progress).await;
            }
            Ok(Backlog { unembedded: Some(left + refused), ..backlog })
        })
    }

    /// Rebuilds all that is derived from the log. Run again, it carries on where it stopped.
    pub async fn reindex(&self, progress: &dyn Progress) -> Result<Backlog> {
        self.store.rebuild_index(progress).await?;
        self.store.contact(Depth::Full, progress).await;
        self.embed_backlog(progress).await
    }
}
