//! A BERT sentence model, run on this machine's processor.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use faildna_inference::{Encoder, Encoding, OneThread, States, Vocabulary, WIDTH};

use crate::cores;
use crate::error::{Error, Result};

pub struct LocalModel {
    encoder: Encoder,
    vocabulary: Vocabulary,
}

impl LocalModel {
    /// Loads an ONNX file and its `vocab.txt`. With `bulk`, loading is slower and each text faster.
    pub fn load(model: &Path, tokenizer: &Path, bulk: bool) -> Result<Self> {
        let blame = |path: &Path, cause| {
            failed(cause).at(path.display()).hint("delete the file so that it is downloaded again")
        };
        Ok(Self {
            encoder: Encoder::load(model, bulk).map_err(|cause| blame(model, cause))?,
            vocabulary: Vocabulary::load(tokenizer).map_err(|cause| blame(tokenizer, cause))?,
        })
    }

    /// A unit vector for each text, in order. Blocks, and uses every core.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>> {
        on_every_core(texts, |text| {
            self.encoder.vector(&self.vocabulary.encode(text).ids).map_err(failed)
        })
    }

    /// What the model makes of each word piece of a text.
    pub(super) fn tokens(&self, text: &str) -> Result<Tokens> {
        let Encoding { ids, spans } = self.vocabulary.encode(text);
        let States { middle, last } = self.encoder.run(&ids).map_err(failed)?;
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

/// The model scales its activations over its whole input, so in a real batch a text's result would
/// depend on its neighbours. Each text is run alone instead, one to a core.
pub(super) fn on_every_core<I: Sync, T: Send>(
    texts: &[I],
    run: impl Fn(&I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let run = |text: &I| guarded(|| run(text)).map_err(|e| e.at("the local embedding model"));
    if let [text] = texts {
        return Ok(vec![run(text)?]);
    }
    cores::map(texts, OneThread::default, |text, thread| thread.run(|| run(text)))
        .into_iter()
        .collect()
}

/// The matrix library panics if it cannot start its threads.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(Error::new("it cannot be run")))
}

pub(super) fn failed(cause: faildna_inference::Error) -> Error {
    Error::new(cause.to_string())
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
    fn a_vector_is_the_one_that_earlier_releases_stored() {
        let stored = [0.0128, -0.0153, -0.0439, -0.0288, -0.0829, -0.0764, 0.0368, -0.1150];
        let text = "checkout 503s, too many connections from postgres".to_owned();
        let vector = MODEL.embed(&[text]).unwrap().remove(0);
        // Another processor rounds differently.
        assert!(vector.iter().zip(stored).all(|(a, b)| (a - b).abs() < 0.01), "{vector:?}");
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
        // A graph with a tensor whose name claims to be a terabyte long.
        let boastful = b"\x3a\x09\x2a\x07\x42\x80\x80\x80\x80\x80\x20";
        for content in [&b""[..], b"<html>Forbidden</html>", &whole[..whole.len() / 2], boastful] {
            std::fs::write(&damaged, content).unwrap();
            for (model, vocabulary) in [(&damaged, &vocabulary), (&model, &damaged)] {
                let error = LocalModel::load(model, vocabulary, false).err().unwrap();
                assert!(error.message.contains("damaged.onnx"), "{error}");
            }
        }
    }
}
