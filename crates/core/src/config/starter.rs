//! The config that `init` writes.

use std::{io::Write, path::Path};

use crate::error::{Error, Result};

/// The example catalogues, by the name that `init --catalogue` takes.
pub const CATALOGUES: [(&str, &str); 4] = [
    ("kubernetes", include_str!("../../catalogues/kubernetes.toml")),
    ("systemd", include_str!("../../catalogues/systemd.toml")),
    ("postgresql", include_str!("../../catalogues/postgresql.toml")),
    ("redis", include_str!("../../catalogues/redis.toml")),
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choices {
    pub provider: Option<String>,
    pub region: Option<String>,
    pub base_url: Option<String>,
    pub model: Option<String>,
    pub embedding_model: Option<String>,
    pub catalogues: Vec<String>,
}

pub fn text(choices: &Choices) -> String {
    let chosen =
        CATALOGUES.iter().filter(|(name, _)| choices.catalogues.iter().any(|own| own == name));
    let catalogues = joined(chosen.map(|(_, text)| *text));
    format!("{}\n{}\n{catalogues}", include_str!("starter-head.toml"), providers(choices))
}

/// A table may be opened only once, so their `[environment]`s become one.
fn joined<'a>(catalogues: impl Iterator<Item = &'a str>) -> String {
    let (mut environment, mut rest) = (String::new(), String::new());
    for text in catalogues {
        let (about, tables) = text.split_once("\n[environment]\n").unwrap_or_default();
        let (keys, others) = tables.split_once("\n\n").unwrap_or_default();
        environment += &format!("{keys}\n");
        rest += &format!("\n{about}\n{others}");
    }
    if rest.is_empty() {
        include_str!("starter-actions.toml").to_owned()
    } else {
        format!("[environment]\n{environment}{rest}")
    }
}

fn providers(choices: &Choices) -> String {
    let Some(provider) =
        choices.provider.as_deref().or(choices.base_url.as_ref().map(|_| "openai"))
    else {
        return include_str!("starter-providers.toml").to_owned();
    };
    let is_other_server = provider == "openai" && choices.base_url.is_some();
    let (chat, embedding, key) = match provider {
        "qwen" => ("qwen-plus", Some("text-embedding-v3"), Some("DASHSCOPE_API_KEY")),
        "ollama" => ("qwen3", None, None),
        _ if is_other_server => ("default", None, None),
        _ => (super::OPENAI_CHAT_MODEL, Some("text-embedding-3-small"), Some("OPENAI_API_KEY")),
    };
    let region = choices.region.as_deref().unwrap_or("singapore");
    let section = |title: &str, name: &str| {
        let keys = [
            ("provider", Some(provider)),
            ("region", (provider == "qwen" && choices.base_url.is_none()).then_some(region)),
            ("base_url", choices.base_url.as_deref()),
            ("name", Some(name)),
            ("api_key_env", key),
        ];
        let line = |(key, value): &(&str, Option<&str>)| {
            Some(format!("{key} = {}\n", serde_json::Value::from((*value)?)))
        };
        format!("[{title}]\n{}", keys.iter().filter_map(line).collect::<String>())
    };
    let mut text =
        "# Symptoms and evidence go to this provider, with secrets taken out.\n".to_owned();
    text += &section("model", choices.model.as_deref().unwrap_or(chat));
    if let Some(name) = choices.embedding_model.as_deref().or(embedding) {
        text += &format!("\n{}", section("embedding", name));
        text += if provider == "qwen" { "dimensions = 1024\n" } else { "" };
    }
    text
}

/// Writes `text` to a new private file. `false` if there is a file already, which is left alone.
pub fn write(path: &Path, text: &str) -> Result<bool> {
    let dir = path.parent().unwrap_or(Path::new("."));
    let attempt = || {
        crate::files::private_dir(dir)?;
        let mut file = tempfile::NamedTempFile::new_in(dir)?;
        file.write_all(text.as_bytes())?;
        crate::files::persist_if_new(file.into_temp_path(), path)
    };
    if path.exists() {
        return Ok(false);
    }
    attempt().map_err(|error: std::io::Error| {
        Error::new(format!("cannot write the config: {error}"))
            .at(path.display())
            .hint("name another place with --config")
    })
}
