//! One outage, and what each action really did to it.

use std::{path::Path, thread, time::Duration};

use faildna::domain::{Outcome, Signs};

use crate::{Result, lessons, shop, stage::Stage, stream::Night, support::postgres::Server};

pub const MOST_ACTIONS: usize = 4;
/// A fix has to last: the report job takes back a freed connection within moments.
const PASSES_NEEDED: usize = 3;
const BETWEEN_CHECKS: Duration = Duration::from_millis(150);

#[derive(Debug, Clone, Default)]
pub struct Step {
    pub action: String,
    /// It is remembered, and not scored.
    pub is_expert: bool,
    pub fixed: bool,
    pub harmed: bool,
    /// It seemed to fix it, and then the problem came back.
    pub relapsed: bool,
    pub is_override: bool,
    /// The actions that were marked use when it was chosen.
    pub trusted: Vec<String>,
    /// For a fix, every action that was said to be part of it.
    pub parts: Vec<String>,
    /// As faildna read them before it.
    pub signs: Signs,
}

impl Step {
    pub fn outcome(&self) -> Outcome {
        match (self.harmed, self.fixed) {
            (true, _) => Outcome::Harmful,
            _ if self.relapsed => Outcome::Temporary,
            (false, true) => Outcome::Success,
            (false, false) => Outcome::Failure,
        }
    }
}

pub struct Outage {
    stage: Stage,
    pub steps: Vec<Step>,
    intact: Vec<&'static str>,
}

impl Outage {
    pub fn cause(server: &Server, dir: &Path, night: &Night) -> Result<Self> {
        // A port that was just tried can stay taken for a moment, by another arm's fork.
        let stage = || Self::stage(server, dir, night);
        stage().or_else(|_| stage()).or_else(|_| stage())
    }

    fn stage(server: &Server, dir: &Path, night: &Night) -> Result<Self> {
        let (mut stage, name) = (Stage::set(server, dir, night)?, night.fault.name);
        shop::check(dir).map_err(|error| format!("broken before {name}: {error}"))?;
        (night.fault.inject)(&mut stage)?;
        shop::check(dir).err().ok_or(format!("{name} broke nothing"))?;
        Ok(Self { intact: stage.intact(), stage, steps: Vec::new() })
    }

    pub fn is_lost(&self) -> bool {
        self.steps.len() >= MOST_ACTIONS
    }

    pub fn is_fixed(&self) -> bool {
        self.steps.iter().any(|step| step.fixed)
    }

    /// Lets some minutes pass after a fix. Returns whether the problem is back.
    pub fn comes_back(&mut self, night: &Night) -> Result<bool> {
        let has_worked = self.steps.last().is_some_and(|step| step.outcome() == Outcome::Success);
        if !has_worked || night.fault.name != lessons::RELAPSING || !night.drift.has_verbose_logs {
            return Ok(false);
        }
        lessons::write_logs(&mut self.stage)?;
        let (is_back, last) =
            (shop::check(&self.stage.dir).is_err(), self.steps.last_mut().unwrap());
        (last.fixed, last.relapsed) = (!is_back, is_back);
        Ok(is_back)
    }

    /// Judges an action that has just run.
    pub fn observe(&mut self, step: Step) -> Outcome {
        let fixed = (0..PASSES_NEEDED).all(|_| {
            thread::sleep(BETWEEN_CHECKS);
            shop::check(&self.stage.dir).is_ok()
        });
        let before = std::mem::replace(&mut self.intact, self.stage.intact());
        let harmed = before.iter().any(|part| !self.intact.contains(part));
        self.steps.push(Step { fixed, harmed, ..step });
        self.steps.last().unwrap().outcome()
    }
}
