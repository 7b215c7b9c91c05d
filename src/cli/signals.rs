//! Ctrl-C, SIGTERM and a closed terminal end the running command, and leave its record.

use std::{process::ExitStatus, time::Duration};

use faildna::exec::Interrupt;
use tokio::process::Command;

use super::Exit;

/// Time enough to end a process group and to record that, with the team database down.
const GRACE: Duration = Duration::from_secs(6);

/// From now on a signal raises `interrupt`, instead of ending the process at once.
pub fn forward(interrupt: Interrupt) {
    let signalled = listen();
    tokio::spawn(async move {
        signalled.await;
        interrupt.raise();
        super::prompt::stop_asking();
        // A prompt does not listen for it.
        tokio::time::sleep(GRACE).await;
        std::process::exit(Exit::Error.code().into());
    });
}

/// Starts listening now, not when the future is first polled.
#[cfg(unix)]
pub fn listen() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
        SignalKind::quit(),
    ];
    let mut signals: Vec<_> = kinds.into_iter().filter_map(|kind| signal(kind).ok()).collect();
    std::future::poll_fn(move |context| {
        if signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready()) {
            std::task::Poll::Ready(())
        } else {
            std::task::Poll::Pending
        }
    })
}

#[cfg(not(unix))]
pub async fn listen() {
    drop(tokio::signal::ctrl_c().await);
}

/// Runs a command that has the terminal. Ctrl-C is its business, and a request to end is passed on.
#[cfg(unix)]
pub async fn wait_for(command: &mut Command) -> std::io::Result<ExitStatus> {
    use nix::{
        sys::signal::{SigSet, Signal, kill},
        unistd::{Pid, getpgrp, tcgetpgrp, tcsetpgrp},
    };
    use tokio::signal::unix::{SignalKind, signal};
    let _heard = [signal(SignalKind::interrupt())?, signal(SignalKind::quit())?];
    let (mut terminate, mut hangup) =
        (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    let had_terminal = tcgetpgrp(std::io::stdin()) == Ok(getpgrp());
    let mut child = command.spawn()?;
    let pid = child.id().and_then(|id| i32::try_from(id).ok()).map(Pid::from_raw);
    let status = loop {
        let heard = tokio::select! {
            status = child.wait() => break status,
            _ = terminate.recv() => Signal::SIGTERM,
            _ = hangup.recv() => Signal::SIGHUP,
        };
        super::prompt::stop_asking();
        pid.map(|pid| kill(pid, heard));
    };
    // Once listened for, a signal no longer ends this process by itself.
    forward(Interrupt::default());
    // A shell that was killed has not given the terminal back, and asking for it would stop us.
    let stop = SigSet::from(Signal::SIGTTOU);
    if had_terminal && stop.thread_block().is_ok() {
        tcsetpgrp(std::io::stdin(), getpgrp()).and(stop.thread_unblock()).unwrap_or_default();
    }
    status
}

#[cfg(not(unix))]
pub async fn wait_for(command: &mut Command) -> std::io::Result<ExitStatus> {
    command.status().await
}
