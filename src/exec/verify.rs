//! Whether the problem is gone, by the action's own check.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Ending, Plan, Runner};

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

impl Runner {
    pub async fn check_once(&self, plan: &Plan) -> Health {
        let Some(command) = &plan.verify else {
            return Health::Unknown("the action has no verify".to_owned());
        };
        let action = plan.action();
        let limit = action.verify_for.clamp(Duration::from_secs(2), Duration::from_secs(30));
        match self.run(&command.arguments, limit, |_, _| {}).await {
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
