//! Starting bash, zsh or fish with the user's own set-up, and faildna's hooks after it.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use faildna::error::{Error, Result};
use tempfile::TempDir;
use tokio::process::Command;

use crate::cli::output;

const SCRIPTS: [(&str, &str); 4] = [
    ("hooks.bash", include_str!("hooks.bash")),
    (".zshenv", include_str!("zshenv.zsh")),
    (".zshrc", include_str!("hooks.zsh")),
    ("hooks.fish", include_str!("hooks.fish")),
];

#[derive(Clone, Copy)]
enum Shell {
    Bash,
    Zsh,
    Fish,
}

impl Shell {
    const ALL: [Self; 3] = [Self::Bash, Self::Zsh, Self::Fish];

    fn name(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Zsh => "zsh",
            Self::Fish => "fish",
        }
    }
}

pub struct Launch {
    shell: Shell,
    program: PathBuf,
    /// Only its owner can enter it. It holds the scripts and the socket, and no command.
    dir: TempDir,
}

impl Launch {
    /// `own` is the user's shell. For any other than the three, the first of them that is installed.
    pub fn prepare(own: Option<&str>) -> Result<Self> {
        let name = own.and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let known = Shell::ALL.into_iter().find(|shell| name.starts_with(shell.name()));
        let (shell, program) = match known.zip(own.and_then(|path| which::which(path).ok())) {
            Some(found) => found,
            None => {
                let installed = Shell::ALL
                    .into_iter()
                    .find_map(|shell| Some((shell, which::which(shell.name()).ok()?)));
                let (shell, program) = installed.ok_or_else(|| {
                    Error::new("none of bash, zsh and fish is installed")
                        .hint("use `faildna run -- COMMAND`")
                })?;
                own.into_iter().for_each(|own| {
                    output::note(&format!(
                        "faildna cannot hook into {own}, so this is {}",
                        shell.name()
                    ))
                });
                (shell, program)
            }
        };
        let write = || {
            let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
            let dir = tempfile::Builder::new().prefix("faildna-").permissions(private).tempdir()?;
            SCRIPTS
                .iter()
                .try_for_each(|(name, script)| std::fs::write(dir.path().join(name), script))?;
            Ok(dir)
        };
        let dir = write().map_err(|error: std::io::Error| {
            Error::new(format!("cannot write the shell's hooks: {error}"))
                .hint("set TMPDIR to a folder with room, such as /dev/shm")
        })?;
        Ok(Self { shell, program, dir })
    }

    pub fn name(&self) -> &'static str {
        self.shell.name()
    }

    pub fn socket(&self) -> PathBuf {
        self.dir.path().join("socket")
    }

    pub fn command(&self, incident: &str) -> std::io::Result<Command> {
        let (mut command, dir): (_, &Path) = (Command::new(&self.program), self.dir.path());
        command
            .env("FAILDNA_INCIDENT", incident)
            .env("FAILDNA_HOOKS", dir)
            .env("FAILDNA_PROGRAM", std::env::current_exe()?);
        match self.shell {
            Shell::Bash => command.arg("--rcfile").arg(dir.join("hooks.bash")),
            Shell::Zsh => {
                let own: Option<OsString> = std::env::var_os("ZDOTDIR");
                command.envs(own.map(|own| ("FAILDNA_ZDOTDIR", own))).env("ZDOTDIR", dir)
            }
            Shell::Fish => command.args(["--init-command", "source $FAILDNA_HOOKS/hooks.fish"]),
        };
        command.arg("-i");
        Ok(command)
    }
}
