//! The process that waits for Ollama to load a model, after the command has given its answer.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use faildna::{
    config::Embedding,
    error::Result,
    files,
    provider::{self, Job, Provider},
};

use super::{Context, Exit};

/// From now on, a request that Ollama leaves unanswered starts `faildna doctor --wait-for`.
pub fn wait_in_the_background(config: Option<PathBuf>) {
    provider::leave_slow_loads_to(move |job| {
        let Ok(program) = std::env::current_exe() else { return };
        let mut command = Command::new(program);
        command.args(["doctor", "--wait-for", job.section()]);
        command.args(config.iter().flat_map(|path| ["--config".as_ref(), path.as_os_str()]));
        // Whoever reads our output would otherwise wait for the child's too.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        // Ctrl-C at a later prompt is not meant for it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        if let Ok(mut child) = command.spawn() {
            std::thread::spawn(move || child.wait());
        }
    });
}

pub async fn wait_for(section: &str, context: &Context) -> Result<Exit> {
    let config = context.config()?;
    let (job, endpoint) = match config.embedding {
        _ if section == Job::Chat.section() => (Job::Chat, config.model),
        Embedding::Remote { endpoint, .. } => (Job::Embedding, Some(endpoint)),
        Embedding::Local(_) => (Job::Embedding, None),
    };
    // One waiter is enough, however many commands met the slow load.
    let lock = files::private_dir(&config.data_dir).and_then(|()| {
        files::private_file(&config.data_dir.join(format!("{}.lock", job.section())))
    });
    if lock.as_ref().is_ok_and(|lock| lock.try_lock().is_err()) {
        return Ok(Exit::Done);
    }
    let Some(endpoint) = endpoint else { return Ok(Exit::Done) };
    Ok(Exit::error_if(Provider::new(endpoint).load(job).await.is_err()))
}
