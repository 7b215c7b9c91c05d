//! Whether the problem is gone, by the action's own check.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Ending, Plan, Runner, plan::Command};
use crate::{
    domain::{Action, Secrets, Values},
    error::Result,
};

/// One pass can be luck: a load balancer that reached the one good replica.
const FEWEST_PASSES: u32 = 3;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Health {
    Passing,
    Failing,
    /// The check says nothing: there is none, or it could not start, or it was interrupted.
    Unknown(String),
}

impl Health {
    pub fn passed_before() -> Self {
        Self::Unknown("verify passed before the action too".to_owned())
    }
}

/// An action's `verify`, with its placeholders filled. It only reads, so it needs no permit.
#[derive(Debug, Clone)]
pub struct Check {
    command: Command,
    limit: Duration,
}

impl Check {
    /// `None` if the action has no `verify`.
    pub fn of(action: &Action, values: Values, secrets: &Secrets) -> Result<Option<Self>> {
        let Some(verify) = &action.verify else { return Ok(None) };
        let limit = action.verify_for.clamp(Duration::from_secs(2), Duration::from_secs(30));
        Ok(Some(Self { command: Command::fill(verify, values, secrets)?, limit }))
    }

    pub fn command(&self) -> &[String] {
        &self.command.redacted
    }
}

impl Runner {
    pub async fn check_once(&self, plan: &Plan) -> Health {
        match &plan.check {
            Some(check) => self.health(check).await,
            None => Health::Unknown("the action has no verify".to_owned()),
        }
    }

    pub async fn health(&self, check: &Check) -> Health {
        match self.run(&check.command.arguments, check.limit, |_, _| {}).await {
            Ending::Succeeded => Health::Passing,
            // A shell's codes for a program that is not executable, or not there.
            Ending::Failed(Some(code @ (126 | 127))) => {
                Health::Unknown(format!("verify could not start (exit {code})"))
            }
            Ending::Failed(_) | Ending::TimedOut(_) => Health::Failing,
            ending => Health::Unknown(format!("verify {ending}")),
        }
    }

    /// Checks until it passes steadily, or fails once `verify_for` has ended.
    pub async fn watch(&self, plan: &Plan) -> Health {
        let action = plan.action();
        let steady_for =
            action.steady_for.unwrap_or((action.verify_for / 2).min(Duration::from_secs(5)));
        let pause = (steady_for / 5).clamp(Duration::from_millis(100), Duration::from_secs(2));
        let deadline = Instant::now() + action.verify_for;
        let mut streak: Option<(Instant, u32)> = None;
        loop {
            match self.check_once(plan).await {
                Health::Passing => {
                    let (since, passes) = streak.get_or_insert((Instant::now(), 0));
                    *passes += 1;
                    if *passes >= FEWEST_PASSES && since.elapsed() >= steady_for {
                        return Health::Passing;
                    }
                }
                Health::Failing if Instant::now() < deadline => streak = None,
                settled => return settled,
            }
            self.interrupt.or(sleep(pause)).await;
        }
    }
}
