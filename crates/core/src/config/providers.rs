//! `[model]` and `[embedding]`, and the presets behind `provider`.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use secrecy::SecretString;

use super::{Variables, file, locate::Source};
use crate::error::{Error, Result};

const OPENAI_URL: &str = "https://api.openai.com/v1";
pub const OPENAI_CHAT_MODEL: &str = "gpt-6-luna";
/// Release 0.1's default. A gateway that was set up to answer to it may know no other.
const GATEWAY_CHAT_MODEL: &str = "gpt-4o-mini";

/// Keys and models are regional. The first is the default.
pub const QWEN_REGIONS: [(&str, &str); 3] = [
    ("singapore", "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"),
    ("beijing", "https://dashscope.aliyuncs.com/compatible-mode/v1"),
    ("virginia", "https://dashscope-us.aliyuncs.com/compatible-mode/v1"),
];

/// The flavour of the OpenAI API that a server speaks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Qwen,
    OpenAi,
    Ollama,
}

#[derive(Debug, Clone)]
pub struct Endpoint {
    pub dialect: Dialect,
    /// Without a trailing slash.
    pub base_url: String,
    pub name: String,
    /// The variable that should hold the key, and the key if it does.
    pub key_variable: Option<String>,
    pub key: Option<SecretString>,
    pub timeout: Duration,
}

#[derive(Debug, Clone)]
pub enum Embedding {
    Local(LocalFiles),
    Remote { endpoint: Endpoint, dimensions: Option<u16>, batch_size: usize },
}

#[derive(Debug, Clone)]
pub struct LocalFiles {
    pub dir: PathBuf,
    /// Hugging Face, or a mirror of it.
    pub hub: String,
}

pub(super) fn chat(
    written: file::Provider,
    source: &Source,
    variables: &Variables,
) -> Result<Endpoint> {
    let misplaced = [
        ("dimensions", written.dimensions.is_some()),
        ("batch_size", written.batch_size.is_some()),
        ("model_dir", written.model_dir.is_some()),
    ];
    if let Some((key, _)) = misplaced.into_iter().find(|(_, is_set)| *is_set) {
        return Err(source
            .at(&["model", key], Error::new("unknown key").hint("it belongs under [embedding]")));
    }
    let openai_name = if is_openai(&written) { OPENAI_CHAT_MODEL } else { GATEWAY_CHAT_MODEL };
    let names = ["qwen-plus", openai_name, "qwen3"];
    endpoint("model", &written, names, Duration::from_secs(10), source, variables)
}

pub(super) fn local_files(
    written: &file::Provider,
    models: &Path,
    source: &Source,
    variables: &Variables,
) -> LocalFiles {
    let named = variables.get("FAILDNA_MODEL_DIR").map(|dir| super::absolute(Path::new(dir)));
    let dir = named.or(written.model_dir.as_ref().map(|dir| source.resolve(dir)));
    let hub = variables.get("HF_ENDPOINT").unwrap_or("https://huggingface.co");
    LocalFiles {
        dir: dir.unwrap_or_else(|| models.join("all-MiniLM-L6-v2")),
        hub: hub.trim_end_matches('/').to_owned(),
    }
}

pub(super) fn embedding(
    written: file::Provider,
    local: &LocalFiles,
    source: &Source,
    variables: &Variables,
) -> Result<Embedding> {
    let is_local =
        written.provider.as_deref().map_or(written.base_url.is_none(), |name| name == "local");
    if is_local {
        if written.name.as_deref().is_some_and(|name| !name.ends_with("all-MiniLM-L6-v2")) {
            let error = Error::new("the local model is all-MiniLM-L6-v2")
                .hint("for another, set provider and base_url");
            return Err(source.at(&["embedding", "name"], error));
        }
        return Ok(Embedding::Local(local.clone()));
    }
    let names = ["text-embedding-v3", "text-embedding-3-small", "all-minilm"];
    let endpoint =
        endpoint("embedding", &written, names, Duration::from_secs(4), source, variables)?;
    let is_qwen = endpoint.dialect == Dialect::Qwen;
    let batch_size = written.batch_size.map_or(32, |size| usize::from(size.get()));
    Ok(Embedding::Remote {
        dimensions: written.dimensions.or(is_qwen.then_some(1024)),
        batch_size: batch_size.min(if is_qwen { 10 } else { 2048 }),
        endpoint,
    })
}

fn is_openai(written: &file::Provider) -> bool {
    written.base_url.as_deref().is_none_or(|url| url.trim_end_matches('/') == OPENAI_URL)
}

fn endpoint(
    section: &str,
    written: &file::Provider,
    [qwen_name, openai_name, ollama_name]: [&str; 3],
    timeout: Duration,
    source: &Source,
    variables: &Variables,
) -> Result<Endpoint> {
    let wrong =
        |key, message: &str, hint: &str| source.at(&[section, key], Error::new(message).hint(hint));
    let region = QWEN_REGIONS.iter().find(|(name, _)| {
        written.region.as_ref().is_none_or(|region| region.eq_ignore_ascii_case(name))
    });
    let (_, qwen_url) = region.ok_or_else(|| {
        wrong("region", "unknown region", "use singapore, beijing or virginia, or set base_url")
    })?;
    let (dialect, url, name, key_variable) = match written.provider.as_deref() {
        Some("qwen") => (Dialect::Qwen, *qwen_url, qwen_name, Some("DASHSCOPE_API_KEY")),
        Some("ollama") => (Dialect::Ollama, "http://127.0.0.1:11434/v1", ollama_name, None),
        None if written.base_url.is_none() => {
            return Err(wrong("provider", "no provider", "use qwen, openai or ollama"));
        }
        Some("openai") | None => {
            // OpenAI's key is never sent to another server unasked.
            (
                Dialect::OpenAi,
                OPENAI_URL,
                openai_name,
                is_openai(written).then_some("OPENAI_API_KEY"),
            )
        }
        Some(_) => {
            return Err(wrong(
                "provider",
                "unknown provider",
                "use qwen, ollama, or openai for any compatible server",
            ));
        }
    };
    let base_url = written.base_url.as_deref().unwrap_or(url).trim_end_matches('/');
    if !reqwest::Url::parse(base_url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        return Err(wrong(
            "base_url",
            "this is not a web address",
            "write it as http://host:port/v1",
        ));
    }
    let key_variable = written.api_key_env.as_deref().or(key_variable);
    if key_variable.is_some_and(|name| !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    {
        return Err(wrong(
            "api_key_env",
            "this is not a variable's name",
            "name the variable that holds the key",
        ));
    }
    Ok(Endpoint {
        dialect,
        base_url: base_url.to_owned(),
        name: written.name.as_deref().unwrap_or(name).to_owned(),
        key: key_variable.and_then(|name| variables.secret(name)),
        key_variable: key_variable.map(str::to_owned),
        timeout: written.timeout.map_or(timeout, Duration::from),
    })
}
