//! A BERT sentence model, run on this machine's processor.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use rten::{Model, ModelOptions, NodeId, RunOptions, ShapeInferenceMode, ThreadPool, ValueOrView};
use rten_tensor::{NdTensor, Tensor};
use tokenizers::Tokenizer;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;

use crate::cores;
use crate::error::{Error, Result};

/// The length that the model was trained on.
const MOST_TOKENS: usize = 128;
/// Bounds the tokenizer's work on text that would be cut off anyway.
const MOST_BYTES: usize = MOST_TOKENS * 32;
pub(super) const WIDTH: usize = 384;

pub struct LocalModel {
    network: Network,
    vocabulary: Vocabulary,
}

impl LocalModel {
    /// Loads an ONNX file and its `vocab.txt`. With `bulk`, loading is slower and each text faster.
    pub fn load(model: &Path, tokenizer: &Path, bulk: bool) -> Result<Self> {
        let (network, vocabulary) = thread::scope(|scope| {
            let vocabulary = scope.spawn(|| guarded(|| Vocabulary::load(tokenizer)));
            let network = guarded(|| Network::load(model, bulk));
            (network, vocabulary.join().unwrap_or_else(|_| Err(crashed())))
        });
        let blame = |path: &Path, error: Error| {
            error.at(path.display()).hint("delete the file so that it is downloaded again")
        };
        Ok(Self {
            network: network.map_err(|error| blame(model, error))?,
            vocabulary: vocabulary.map_err(|error| blame(tokenizer, error))?,
        })
    }

    /// A unit vector for each text, in order. Blocks, and uses every core.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        on_every_core(texts, |text, pool| self.network.mean(self.vocabulary.encode(text)?.0, pool))
    }

    /// What the model makes of each word piece of a text.
    pub(super) fn tokens(&self, text: &str, pool: Pool) -> Result<Tokens> {
        let (ids, spans) = self.vocabulary.encode(text)?;
        let [middle, last] =
            self.network.run(ids, [self.network.middle, self.network.last], pool)?;
        // The first and last states belong to no word.
        let words =
            middle.chunks_exact(WIDTH).zip(last.chunks_exact(WIDTH)).skip(1).take(spans.len());
        let states = words.flat_map(|(middle, last)| [middle, last]).collect::<Vec<_>>().concat();
        Ok(Tokens { spans, states })
    }
}

pub struct Tokens {
    /// Where each stands in the text.
    pub spans: Vec<Range<usize>>,
    /// For each, its state after the third layer and then after the last.
    pub states: Vec<f32>,
}

/// `None` is every core.
pub(super) type Pool = Option<Arc<ThreadPool>>;

/// The model scales its activations over its whole input, so in a real batch a text's result would
/// depend on its neighbours. Each text is run alone instead, one to a core.
pub(super) fn on_every_core<I: Sync, T: Send>(
    texts: &[I],
    run: impl Fn(&I, Pool) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let run =
        |text: &I, pool| guarded(|| run(text, pool)).map_err(|e| e.at("the local embedding model"));
    if let [text] = texts {
        return Ok(vec![run(text, None)?]);
    }
    let own_pool = || Arc::new(ThreadPool::with_num_threads(1));
    cores::map(texts, own_pool, |text, pool| run(text, Some(Arc::clone(pool))))
        .into_iter()
        .collect()
}

/// The runtime trusts a model file further than a damaged one deserves.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(crashed()))
}

fn crashed() -> Error {
    Error::new("the model cannot be run")
}

pub(super) fn failed(cause: impl std::fmt::Display) -> Error {
    Error::new(cause.to_string())
}

struct Vocabulary {
    tokenizer: Tokenizer,
    start: u32,
    end: u32,
}

impl Vocabulary {
    /// The plain word list loads several times faster than `tokenizer.json`.
    fn load(path: &Path) -> Result<Self> {
        let words = WordPiece::read_bytes(&std::fs::read(path).map_err(failed)?).map_err(failed)?;
        let id = |token| {
            words.get(token).copied().ok_or_else(|| Error::new("not a WordPiece vocabulary"))
        };
        let (start, end, _) = (id("[CLS]")?, id("[SEP]")?, id("[UNK]")?);
        let mut tokenizer =
            Tokenizer::new(WordPiece::builder().vocab(words).build().map_err(failed)?);
        tokenizer.with_normalizer(Some(BertNormalizer::default())).map_err(failed)?;
        tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
        Ok(Self { tokenizer, start, end })
    }

    /// The ids to run, and where each but the first and last stands in the text.
    fn encode(&self, text: &str) -> Result<(Vec<i32>, Vec<Range<usize>>)> {
        let text = text.get(..text.floor_char_boundary(MOST_BYTES)).unwrap_or(text);
        let encoding = self.tokenizer.encode(text, false).map_err(failed)?;
        let words = encoding.get_ids().iter().copied().take(MOST_TOKENS - 2);
        let spans = encoding.get_offsets().iter().take(words.len()).map(|&(start, end)| start..end);
        let ids = [self.start].into_iter().chain(words).chain([self.end]).map(u32::cast_signed);
        Ok((ids.collect(), spans.collect()))
    }
}

struct Network {
    model: Model,
    /// Token ids, attention mask, token types.
    inputs: [NodeId; 3],
    /// The states after the third layer.
    middle: NodeId,
    last: NodeId,
}

impl Network {
    fn load(path: &Path, bulk: bool) -> Result<Self> {
        let mut options = ModelOptions::with_all_ops();
        // Shape inference costs a fifth of the loading time and makes this model no faster.
        options.shape_inference(ShapeInferenceMode::Off);
        let model = options.prepack_weights(bulk).load_file(path).map_err(failed)?;
        let node = |name| model.node_id(name).map_err(failed);
        let inputs = [node("input_ids")?, node("attention_mask")?, node("token_type_ids")?];
        let middle = node("/encoder/layer.2/output/LayerNorm/Add_1_output_0")?;
        let last = node("last_hidden_state")?;
        Ok(Self { model, inputs, middle, last })
    }

    /// For each of `layers`, the tokens' states one after another.
    fn run<const N: usize>(
        &self,
        ids: Vec<i32>,
        layers: [NodeId; N],
        pool: Pool,
    ) -> Result<[Vec<f32>; N]> {
        let shape = [1, ids.len()];
        let values =
            [NdTensor::from_data(shape, ids), NdTensor::full(shape, 1), NdTensor::zeros(shape)];
        let inputs = self.inputs.into_iter().zip(values.map(Into::into)).collect();
        numbers(&self.model, inputs, layers, pool)
    }

    /// The mean of the tokens' states, at unit length.
    fn mean(&self, ids: Vec<i32>, pool: Pool) -> Result<Vec<f32>> {
        let [states] = self.run(ids, [self.last], pool)?;
        let mut sum = vec![0.0; WIDTH];
        for state in states.chunks_exact(WIDTH) {
            sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        if !length.is_normal() {
            return Err(Error::new("it gave no usable vector"));
        }
        Ok(sum.into_iter().map(|value| value / length).collect())
    }
}

/// Runs a model, and gives each output as a flat list.
pub(super) fn numbers<const N: usize>(
    model: &Model,
    inputs: Vec<(NodeId, ValueOrView)>,
    outputs: [NodeId; N],
    pool: Pool,
) -> Result<[Vec<f32>; N]> {
    let options = RunOptions::default().with_thread_pool(pool);
    let mut lists = [const { Vec::new() }; N];
    for (list, value) in
        lists.iter_mut().zip(model.run_n(inputs, outputs, Some(options)).map_err(failed)?)
    {
        *list = Tensor::<f32>::try_from(value).map_err(failed)?.into_data();
    }
    Ok(lists)
}

#[cfg(test)]
pub(crate) mod tests {
    use std::path::PathBuf;
    use std::sync::LazyLock;

    use super::*;
    use crate::{
        config::{Config, Variables},
        embed::Embedder,
        progress::Silent,
    };

    fn file(name: &str) -> PathBuf {
        static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
            let config = Config::parse("", Path::new(""), &Variables::of_process()).unwrap();
            let files = Embedder::new(&config.embedding).files().unwrap().clone();
            tokio::runtime::Runtime::new().unwrap().block_on(files.ensure(&Silent)).unwrap();
            files.dir().to_owned()
        });
        FOLDER.join(name)
    }

    fn load(bulk: bool) -> LocalModel {
        LocalModel::load(&file("model_quantized.onnx"), &file("vocab.txt"), bulk).unwrap()
    }

    pub(crate) static MODEL: LazyLock<LocalModel> = LazyLock::new(|| load(true));

    #[test]
    fn a_rewording_is_closer_than_another_subject() {
        let texts = ["the disk is full", "no storage space left", "login page is in French"];
        let vectors = MODEL.embed(&texts.map(String::from)).unwrap();
        let cosine = |a: usize, b: usize| -> f32 {
            vectors[a].iter().zip(&vectors[b]).map(|(a, b)| a * b).sum()
        };
        assert_eq!(vectors[0].len(), 384);
        assert!((cosine(0, 0) - 1.0).abs() < 1e-4);
        assert!(cosine(0, 1) > cosine(0, 2) + 0.3);
    }

    #[test]
    fn a_vector_does_not_depend_on_the_batch_or_the_way_of_loading() {
        let long = "数据库 ".repeat(9000);
        let texts = ["queue is stuck", "", &long, "Çok yavaş: 504s from the gateway since noon"];
        let texts = texts.map(String::from);
        let alone = load(false);
        for (text, vector) in texts.iter().zip(MODEL.embed(&texts).unwrap()) {
            assert_eq!(alone.embed(std::slice::from_ref(text)).unwrap(), [vector]);
        }
        assert!(MODEL.embed(&[]).unwrap().is_empty());
    }

    #[test]
    fn a_damaged_file_is_an_error_that_names_it() {
        let folder = tempfile::tempdir().unwrap();
        let (model, vocabulary) = (file("model_quantized.onnx"), file("vocab.txt"));
        let whole = std::fs::read(&model).unwrap();
        let damaged = folder.path().join("damaged.onnx");
        for content in [&b""[..], b"<html>Forbidden</html>", &whole[..whole.len() / 2]] {
            std::fs::write(&damaged, content).unwrap();
            for (model, vocabulary) in [(&damaged, &vocabulary), (&model, &damaged)] {
                let error = LocalModel::load(model, vocabulary, false).err().unwrap();
                assert!(error.message.contains("damaged.onnx"), "{error}");
            }
        }
    }
}
