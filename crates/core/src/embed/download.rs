//! The local model's files, pinned by checksum.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use reqwest::StatusCode;
use sha2::{Digest, Sha256};
use tokio::time::{sleep, timeout};

use crate::{
    config::LocalFiles,
    domain::time,
    error::{Error, Result},
    files,
    progress::{Progress, Task},
    provider::http,
};

const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
/// `main` moves. Some mirrors serve nothing else, though, and the checksums hold either way.
const COMMIT: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
/// For the rate limit, in all. Even `record` may be waiting for the download.
const LONGEST_THROTTLING: Duration = Duration::from_secs(30);
const MOST_THROTTLED_TRIES: u32 = 4;
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(15 * 60);

struct Pinned {
    remote: &'static str,
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const NETWORK: Pinned = Pinned {
    remote: "onnx/model_quantized.onnx",
    name: "model_quantized.onnx",
    bytes: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

const VOCABULARY: Pinned = Pinned {
    remote: "vocab.txt",
    name: "vocab.txt",
    bytes: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};

impl Pinned {
    fn matches(&self, hasher: Sha256) -> bool {
        hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>()
            == self.sha256
    }
}

/// Why a download failed.
enum Miss {
    /// The server answered, with an error or with other bytes.
    NotAtThisRevision(String),
    Other(String),
}

impl From<String> for Miss {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

#[derive(Debug, Clone)]
pub struct ModelFiles(LocalFiles);

impl ModelFiles {
    pub(super) fn new(files: LocalFiles) -> Self {
        Self(files)
    }

    pub fn dir(&self) -> &Path {
        &self.0.dir
    }

    /// A clone of the repository will do as well as a download.
    fn path(&self, file: &Pinned) -> PathBuf {
        Some(self.dir().join(file.remote))
            .filter(|path| path.exists())
            .unwrap_or_else(|| self.dir().join(file.name))
    }

    /// The network and its vocabulary, checked by size alone: a query cannot wait for a checksum.
    pub(crate) fn paths(&self) -> Result<(PathBuf, PathBuf)> {
        let sized =
            |file: &Pinned| match std::fs::metadata(self.path(file)) {
                Ok(found) if found.len() == file.bytes => Ok(self.path(file)),
                Ok(_) => Err(damaged(&self.path(file))),
                Err(_) => Err(Error::new("the embedding model is not downloaded")
                    .hint("run `faildna reindex`")),
            };
        Ok((sized(&NETWORK)?, sized(&VOCABULARY)?))
    }

    fn is_intact(&self, file: &Pinned) -> bool {
        let path = self.path(file);
        std::fs::metadata(&path).is_ok_and(|found| found.len() == file.bytes)
            && std::fs::read(path).is_ok_and(|bytes| file.matches(Sha256::new_with_prefix(bytes)))
    }

    pub fn verify(&self) -> Result<()> {
        self.paths()?;
        [NETWORK, VOCABULARY]
            .iter()
            .find(|file| !self.is_intact(file))
            .map_or(Ok(()), |file| Err(damaged(&self.path(file))))
    }

    /// Downloads whatever is missing or damaged.
    pub async fn ensure(&self, progress: &dyn Progress) -> Result<()> {
        let mut patience = LONGEST_THROTTLING;
        for file in [&NETWORK, &VOCABULARY].into_iter().filter(|file| !self.is_intact(file)) {
            let fetched =
                timeout(LONGEST_DOWNLOAD, self.fetch(file, &mut patience, progress)).await;
            progress.finish();
            fetched.unwrap_or_else(|_| Err("it is too slow".into())).map_err(|why| {
                Error::new(format!("cannot download the embedding model: {why}")).hint(format!(
                    "run `faildna reindex` later, set HF_ENDPOINT to a mirror, or put {} of {REPOSITORY} in {}",
                    file.name,
                    self.dir().display()
                ))
            })?;
        }
        Ok(())
    }

    async fn fetch(
        &self,
        file: &Pinned,
        patience: &mut Duration,
        progress: &dyn Progress,
    ) -> Result<(), String> {
        let mut fetched = self.fetch_at(COMMIT, file, patience, progress).await;
        if matches!(fetched, Err(Miss::NotAtThisRevision(_))) {
            fetched = self.fetch_at("main", file, patience, progress).await;
        }
        fetched.map_err(|(Miss::NotAtThisRevision(why) | Miss::Other(why))| why)
    }

    async fn fetch_at(
        &self,
        revision: &str,
        file: &Pinned,
        patience: &mut Duration,
        progress: &dyn Progress,
    ) -> Result<(), Miss> {
        let url = format!("{}/{REPOSITORY}/resolve/{revision}/{}", self.0.hub, file.remote);
        let unwritable = |error: std::io::Error| error.to_string();
        let mut response = (get(&url, patience).await?.error_for_status())
            .map_err(|error| Miss::NotAtThisRevision(http::describe(error)))?;
        files::private_dir(self.dir()).map_err(unwritable)?;
        let mut partial = tempfile::NamedTempFile::new_in(self.dir()).map_err(unwritable)?;
        let (mut hasher, mut received) = (Sha256::new(), 0);
        progress.start(Task::Download, Some(file.bytes));
        while received <= file.bytes
            && let Some(chunk) = timeout(LONGEST_SILENCE, response.chunk())
                .await
                .map_err(silent)?
                .map_err(http::describe)?
        {
            partial.write_all(&chunk).map_err(unwritable)?;
            hasher.update(&chunk);
            received += chunk.len() as u64;
            progress.advance(chunk.len() as u64);
        }
        if !file.matches(hasher) {
            let why = format!("{} does not have its pinned checksum", file.name);
            return Err(Miss::NotAtThisRevision(why));
        }
        partial.persist(self.path(file)).map_err(|failed| unwritable(failed.error))?;
        Ok(())
    }
}

/// Waits out a rate limit, for no longer than what is left of `patience`.
async fn get(url: &str, patience: &mut Duration) -> Result<reqwest::Response, String> {
    let (client, mut tries) = (http::client(url)?, 0);
    loop {
        let response = timeout(LONGEST_SILENCE, client.get(url).send()).await.map_err(silent)?;
        let response = response.map_err(http::describe)?;
        if response.status() != StatusCode::TOO_MANY_REQUESTS {
            return Ok(response);
        }
        let asked = http::retry_after(response.headers());
        let pause = asked.unwrap_or(Duration::from_secs(1 << tries));
        tries += 1;
        if pause > *patience || tries == MOST_THROTTLED_TRIES {
            let lasting = asked.map(|asked| format!(" for another {}", time::span(asked)));
            return Err(format!("the server limits its rate (429){}", lasting.unwrap_or_default()));
        }
        *patience -= pause;
        sleep(pause).await;
    }
}

fn silent(_: tokio::time::error::Elapsed) -> String {
    "the server is silent".to_owned()
}

fn damaged(path: &Path) -> Error {
    Error::new(format!("the model file {} is damaged", path.display()))
        .hint("run `faildna reindex` to fetch it again")
}
