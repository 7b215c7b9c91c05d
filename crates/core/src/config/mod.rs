//! The one loader. Nothing else in the library reads variables or looks for the home folder.

mod actions;
mod draft;
mod file;
mod locate;
mod probes;
mod providers;
mod signs;
pub mod starter;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use directories::ProjectDirs;
pub use draft::Draft;
pub use probes::{Probe, Probes};
pub use providers::{Dialect, Embedding, Endpoint, LocalFiles, OPENAI_CHAT_MODEL, QWEN_REGIONS};
use secrecy::{ExposeSecret, SecretString};
pub use signs::{Prometheus, Sign, SignTables, Test};

use crate::{
    domain::Secrets,
    error::{Error, Result},
    linking::Catalogue,
};

const MOST_BYTES: u64 = 4 << 20;

/// The process's environment variables, of which the empty ones count as unset.
#[derive(Clone, Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn of_process() -> Self {
        std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect()
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    /// The user's shell.
    pub fn shell(&self) -> Option<&str> {
        self.get("SHELL")
    }

    /// Set inside `faildna shell`.
    pub fn incident(&self) -> Option<&str> {
        self.get("FAILDNA_INCIDENT")
    }

    /// Where bash, zsh, fish and atuin keep their history, as far as those files exist.
    pub fn history_files(&self) -> Vec<PathBuf> {
        let path = |name: &str| self.get(name).map(PathBuf::from);
        let within = |dir: Option<PathBuf>, file: &str| Some(dir?.join(file));
        let data = path("XDG_DATA_HOME").or(within(path("HOME"), ".local/share"));
        let zsh = path("ZDOTDIR").or(path("HOME"));
        let mut files = vec![
            path("ATUIN_DB_PATH").or(within(data.clone(), "atuin/history.db")),
            path("HISTFILE"),
        ];
        files.extend(
            [".zsh_history", ".zhistory", ".histfile"].map(|name| within(zsh.clone(), name)),
        );
        files.extend([within(path("HOME"), ".bash_history"), within(data, "fish/fish_history")]);
        files.into_iter().flatten().filter(|file| file.is_file()).collect()
    }

    fn secret(&self, name: &str) -> Option<SecretString> {
        self.get(name).map(SecretString::from)
    }
}

impl FromIterator<(String, String)> for Variables {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}

#[derive(Debug, Clone)]
pub struct Config {
    /// Where the config is, or would be.
    pub path: PathBuf,
    pub exists: bool,
    pub data_dir: PathBuf,
    pub author: String,
    pub database: Option<Database>,
    pub model: Option<Endpoint>,
    pub embedding: Embedding,
    /// The learned reader runs on it, whichever model embeds.
    pub local_model: LocalFiles,
    pub probes: Probes,
    pub signs: SignTables,
    pub catalogue: Catalogue,
    pub alerts: AlertLabels,
    pub serve: Serve,
}

#[derive(Debug, Clone)]
pub struct Database {
    pub url: SecretString,
    pub ca_file: Option<PathBuf>,
    /// How long one step may take before the mirror answers instead.
    pub timeout: Duration,
}

/// Which labels of an alert give the service and the environment.
#[derive(Debug, Clone)]
pub struct AlertLabels {
    /// The first that the alert has.
    pub service: Vec<String>,
    /// Environment key to label. `None` maps each configured key to the label of its name.
    pub environment: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Clone, Default)]
pub struct Serve {
    pub listen: Option<String>,
    pub token: Option<SecretString>,
    /// A Slack-compatible webhook.
    pub notify_url: Option<SecretString>,
}

impl Config {
    /// The file that `--config`, `FAILDNA_CONFIG` or the user's directory names, and whether it
    /// was named outright. Never one from the working directory: a config holds commands.
    pub fn locate(flag: Option<&Path>, variables: &Variables) -> (Option<PathBuf>, bool) {
        match flag.or(variables.get("FAILDNA_CONFIG").map(Path::new)) {
            Some(path) => (Some(absolute(path)), true),
            None => {
                (user_directory(|dirs| dirs.config_dir()).map(|dir| dir.join("config.toml")), false)
            }
        }
    }

    #[inline]
    pub fn load(flag: Option<&Path>, variables: &Variables) -> Result<Self> {
        let (path, is_named) = Self::locate(flag, variables);
        let path = path.unwrap_or_default();
        match read(&path) {
            Ok(text) => Self::parse(&text, &path, variables),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound && !is_named => {
                Ok(Self { exists: false, ..Self::parse("", &path, variables)? })
            }
            Err(error) => Err(Error::new(format!("cannot read the config: {error}"))
                .at(path.display())
                .hint("check the path, or write one with `faildna init`")
                .caused_by(error)),
        }
    }

    /// Relative paths in `text` start from the folder of `path`.
    #[inline]
    pub fn parse(text: &str, path: &Path, variables: &Variables) -> Result<Self> {
        let source = locate::Source { path, text };
        let mut file: file::File = toml::from_str(text).map_err(|error| source.syntax(&error))?;
        let data_dir = (variables.get("FAILDNA_DATA_DIR").map(|dir| absolute(Path::new(dir))))
            .or_else(|| file.data_dir.as_deref().map(|dir| source.resolve(dir)))
            .or_else(|| user_directory(|dirs| dirs.data_local_dir()))
            .ok_or_else(|| {
                Error::new("there is no home folder to keep the memory in")
                    .hint("set FAILDNA_DATA_DIR")
            })?;
        let author = (variables.get("FAILDNA_AUTHOR").or(file.author.as_deref())).or_else(|| {
            ["SUDO_USER", "USER", "LOGNAME", "USERNAME"].iter().find_map(|name| variables.get(name))
        });
        let models = user_directory(|dirs| dirs.cache_dir())
            .unwrap_or_else(|| data_dir.clone())
            .join("models");
        let url =
            variables.secret("FAILDNA_DATABASE_URL").or(file.database.url.map(SecretString::from));
        let own_signs = file
            .services
            .iter_mut()
            .map(|(name, service)| (name.clone(), std::mem::take(&mut service.signs)));
        let signs =
            signs::read(file.signs, own_signs.collect(), file.prometheus, &source, variables)?;
        let local_model = providers::local_files(&file.embedding, &models, &source, variables);
        Ok(Self {
            path: path.to_owned(),
            exists: true,
            author: author.unwrap_or_default().to_owned(),
            database: url.map(|url| Database {
                url,
                ca_file: file.database.ca_file.as_deref().map(|file| source.resolve(file)),
                timeout: file.database.timeout.map_or(Duration::from_millis(1400), Into::into),
            }),
            model: file
                .model
                .map(|section| providers::chat(section, &source, variables))
                .transpose()?,
            embedding: providers::embedding(file.embedding, &local_model, &source, variables)?,
            local_model,
            probes: probes::read(file.environment, file.services, &source, variables)?,
            catalogue: actions::catalogue(file.actions, &signs, &source)?,
            signs,
            alerts: AlertLabels {
                service: (file.alerts.service_labels).unwrap_or_else(|| {
                    ["service", "app", "app_kubernetes_io_name"].map(String::from).into()
                }),
                environment: file.alerts.environment,
            },
            serve: Serve {
                listen: file.serve.listen,
                token: variables.secret(file.serve.token_env.as_deref().unwrap_or("FAILDNA_TOKEN")),
                notify_url: variables
                    .secret("FAILDNA_NOTIFY_URL")
                    .or(file.serve.notify_url.map(SecretString::from)),
            },
            data_dir,
        })
    }

    /// Every secret value that the config holds or names.
    pub fn secrets(&self) -> Secrets {
        let mut secrets = self.probes.secrets().clone();
        self.serve.token.iter().for_each(|token| secrets.add(token.expose_secret()));
        self.database
            .iter()
            .for_each(|database| secrets.learn("url", database.url.expose_secret()));
        if let Some(server) = &self.signs.prometheus {
            secrets.learn("url", server.url.expose_secret());
            server.token.iter().for_each(|token| secrets.add(token.expose_secret()));
        }
        // A password such as `faildna` would otherwise be taken out of every hint.
        self.probes.services().chain(["faildna"]).for_each(|name| secrets.disregard(name));
        secrets
    }

    /// Where commands and probes run, so that their relative paths mean the same from anywhere.
    pub fn command_dir(&self) -> Option<&Path> {
        self.path.parent().filter(|dir| self.exists && dir.is_dir() && !dir.starts_with("/dev"))
    }
}

fn read(path: &Path) -> std::io::Result<String> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(std::io::Error::other("it is larger than 4 MiB"));
    }
    // A byte order mark, if there is one, overrides the encoding.
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    Ok(if is_malformed { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text }.into_owned())
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn user_directory(pick: impl Fn(&ProjectDirs) -> &Path) -> Option<PathBuf> {
    ProjectDirs::from("", "", "faildna")
        .map(|dirs| pick(&dirs).to_owned())
        .filter(|dir| dir.is_absolute())
}

#[cfg(test)]
mod tests;
