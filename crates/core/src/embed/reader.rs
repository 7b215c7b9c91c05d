//! Runs the learned reader's network over the local model's token states. `training/` makes it.

use std::sync::Arc;

use faildna_inference::{LineScores, Reader, WIDTH};

use super::{
    Backend, Embedder, ModelFiles,
    local::{LocalModel, Tokens, failed, on_every_core},
};
use crate::{
    config::LocalFiles,
    error::{Error, Result},
    progress::Progress,
    reading::{self, Findings, Line, MOST_LINES, Scores, features},
};

/// Raise it with new weights or rules, so that `ingest --reread` knows what is out of date.
pub const VERSION: u32 = 1;
const WEIGHTS: &[u8] = include_bytes!("reader.onnx");

pub struct LearnedReader {
    model: Arc<LocalModel>,
    network: Reader,
}

impl LearnedReader {
    /// With other weights than those that ship, such as ones that some reports were kept from.
    pub fn with_weights(model: Arc<LocalModel>, weights: Vec<u8>) -> Result<Self> {
        Ok(Self { model, network: Reader::load(&weights).map_err(failed)? })
    }

    /// Blocks, and uses every core. `None` if the report is not in English.
    pub fn read(&self, lines: &[Line]) -> Result<Option<Findings>> {
        let read = lines.get(..MOST_LINES).unwrap_or(lines);
        if !reading::is_english(read) {
            return Ok(None);
        }
        Ok(Some(reading::findings(lines, &self.score(read)?)))
    }

    pub fn score(&self, lines: &[Line]) -> Result<Vec<Scores>> {
        let read_sentence = |line: &Line| {
            let Tokens { spans, mut states } = self.model.tokens(line.text)?;
            // A line of nothing but symbols that the vocabulary drops.
            states.resize(states.len().max(2 * WIDTH), 0.0);
            let sentence = self.network.sentence(&states).map_err(failed)?;
            let words = spans.into_iter().zip(sentence.words.iter().copied()).collect();
            Ok((sentence, words))
        };
        let (sentences, words): (Vec<_>, Vec<_>) =
            on_every_core(lines, read_sentence)?.into_iter().unzip();
        let scored = self.network.lines(&sentences, &features::of(lines)).map_err(failed)?;
        let scores = |(LineScores { answers, kinds }, words)| {
            let &[remedy, fix, setback, harmful, temporary, symptom] =
                answers.first_chunk().ok_or_else(|| Error::new("not the reader's weights"))?;
            Ok(Scores { remedy, fix, setback, harmful, temporary, symptom, kinds, words })
        };
        scored.into_iter().zip(words).map(scores).collect()
    }
}

/// What the network is given for each line. Training starts from this.
pub fn tokens(model: &LocalModel, lines: &[Line]) -> Result<Vec<Tokens>> {
    on_every_core(lines, |line| model.tokens(line.text))
}

impl Embedder {
    pub async fn reader(
        &self,
        files: &LocalFiles,
        download: Option<&dyn Progress>,
    ) -> Result<LearnedReader> {
        LearnedReader::with_weights(self.local_model(files, download).await?, WEIGHTS.to_vec())
    }

    /// The reader needs it whichever model embeds. Without `download`, it must be there already.
    pub async fn local_model(
        &self,
        files: &LocalFiles,
        download: Option<&dyn Progress>,
    ) -> Result<Arc<LocalModel>> {
        let files = ModelFiles::new(files.clone());
        if let Some(progress) = download.filter(|_| files.paths().is_err()) {
            files.ensure(progress).await?;
        }
        let (network, vocabulary) = files.paths()?;
        let load = async || {
            let loading =
                tokio::task::spawn_blocking(move || LocalModel::load(&network, &vocabulary, true));
            loading.await.map_err(|_| Error::new("the embedding model crashed"))?.map(Arc::new)
        };
        match &self.backend {
            Backend::Local { model, .. } => model.get_or_try_init(load).await.cloned(),
            Backend::Remote { .. } => load().await,
        }
    }
}
