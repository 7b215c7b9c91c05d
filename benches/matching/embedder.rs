//! The configured embedder, with its vectors cached under `target/`.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use faildna::config::{Config, Variables};
use faildna::domain::digest;
use faildna::embed::{self, Space};
use faildna::matching::{Calibration, Thresholds, Vector};
use faildna::provider::Patience;
use tokio::runtime::Runtime;

use crate::Result;

/// How many vectors an interrupted run can lose.
const TEXTS_A_SAVE: usize = 128;

pub struct Embedder {
    runtime: Runtime,
    model: embed::Embedder,
    space: Space,
    cache: HashMap<String, Vec<u8>>,
    /// Each text's digest and its vector, one after another.
    file: PathBuf,
    pub thresholds: Thresholds,
}

impl Embedder {
    pub fn load() -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let model = embed::Embedder::new(&Config::load(None, &Variables::of_process())?.embedding);
        let space = runtime.block_on(model.space(Patience::Long))?;
        let name = format!("vectors-{}", digest(&[&space.key()]));
        let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let (stored, key_bytes) = (fs::read(&file).unwrap_or_default(), name_of("").len());
        let items = stored.chunks_exact(key_bytes + space.dimensions);
        let cache = (items.map(|item| item.split_at(key_bytes)))
            .map(|(key, vector)| (String::from_utf8_lossy(key).into_owned(), vector.to_vec()))
            .collect();
        let thresholds = Thresholds::local();
        let mut embedder = Self { runtime, model, space, cache, file, thresholds };
        let vectors: Vec<_> =
            embedder.embed(&Calibration::texts())?.into_iter().map(Some).collect();
        let calibration = Calibration::of(&vectors).ok_or("the calibration texts were refused")?;
        println!("{}: {calibration}", embedder.space.name);
        if std::env::args().any(|arg| arg == "--uncalibrated") {
            embedder.thresholds = Thresholds::uncalibrated();
        } else if embedder.model.files().is_none() {
            embedder.thresholds = Thresholds::calibrated(calibration);
        }
        Ok(embedder)
    }

    pub fn embed(&mut self, texts: &[String]) -> Result<Vec<Vector>> {
        let new = texts.iter().filter(|text| !self.cache.contains_key(&name_of(text)));
        let new: Vec<String> = new.collect::<BTreeSet<_>>().into_iter().cloned().collect();
        for texts in new.chunks(TEXTS_A_SAVE) {
            let embed = self.model.embed(texts.to_vec(), &self.space, Patience::Long);
            let mut items = Vec::new();
            for (text, vector) in texts.iter().zip(self.runtime.block_on(embed)?) {
                let bytes = vector.map_or(vec![0; self.space.dimensions], |one| one.to_bytes());
                items.extend([name_of(text).as_bytes(), &bytes].concat());
                self.cache.insert(name_of(text), bytes);
            }
            fs::File::options().create(true).append(true).open(&self.file)?.write_all(&items)?;
        }
        let cached = texts.iter().filter_map(|text| self.cache.get(&name_of(text)));
        Ok(cached.map(|bytes| Vector::from_bytes(bytes)).collect())
    }
}

fn name_of(text: &str) -> String {
    digest(&[text])
}
