//! Runs the learned reader's network over the local model's token states. `training/` makes it.

use std::sync::Arc;

use rten::{Model, ModelOptions};
use rten_tensor::NdTensor;

use super::{
    Backend, Embedder, ModelFiles,
    local::{LocalModel, Pool, Tokens, WIDTH, failed, numbers, on_every_core},
};
use crate::{
    config::LocalFiles,
    domain::Kind,
    error::{Error, Result},
    progress::Progress,
    reading::{self, Findings, Line, MOST_LINES, Scores, features},
};

/// Raise it with new weights or rules, so that `ingest --reread` knows what is out of date.
pub const VERSION: u32 = 1;
const WEIGHTS: &[u8] = include_bytes!("reader.onnx");

pub struct LearnedReader {
    model: Arc<LocalModel>,
    network: Model,
}

impl LearnedReader {
    /// With other weights than those that ship, such as ones that some reports were kept from.
    pub fn with_weights(model: Arc<LocalModel>, weights: Vec<u8>) -> Result<Self> {
        let network = ModelOptions::with_all_ops().load(weights).map_err(failed)?;
        Ok(Self { model, network })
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
        let node = |name| self.network.node_id(name).map_err(failed);
        let pool_sentence = |line: &Line, pool: Pool| {
            let Tokens { spans, mut states } = self.model.tokens(line.text, pool.clone())?;
            // A line of nothing but symbols that the vocabulary drops.
            states.resize(states.len().max(2 * WIDTH), 0.0);
            let inputs = vec![(node("states")?, table(states, 2 * WIDTH).into())];
            let [vector, words] =
                numbers(&self.network, inputs, [node("vector")?, node("words")?], pool)?;
            Ok((vector, spans.into_iter().zip(words).collect::<Vec<_>>()))
        };
        let (vectors, words): (Vec<_>, Vec<_>) =
            on_every_core(lines, pool_sentence)?.into_iter().unzip();
        let rows =
            |rows: Vec<Vec<f32>>| table(rows.concat(), rows.first().map_or(1, Vec::len)).into();
        let inputs =
            vec![(node("vectors")?, rows(vectors)), (node("features")?, rows(features::of(lines)))];
        let [answers, kinds] =
            numbers(&self.network, inputs, [node("answers")?, node("kinds")?], None)?;
        let answers = answers.as_chunks().0.iter().zip(kinds.chunks_exact(Kind::ALL.len()));
        let scores = |((&[remedy, fix, setback, harmful, temporary, symptom], kinds), words): (
            (&[f32; 6], &[f32]),
            _,
        )| {
            Scores {
                remedy,
                fix,
                setback,
                harmful,
                temporary,
                symptom,
                kinds: kinds.to_vec(),
                words,
            }
        };
        Ok(answers.zip(words).map(scores).collect())
    }
}

fn table(values: Vec<f32>, columns: usize) -> NdTensor<f32, 2> {
    NdTensor::from_data([values.len() / columns, columns], values)
}

/// What the network is given for each line. Training starts from this.
pub fn tokens(model: &LocalModel, lines: &[Line]) -> Result<Vec<Tokens>> {
    on_every_core(lines, |line, pool| model.tokens(line.text, pool))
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
