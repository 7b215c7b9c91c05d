//! The engineer on call, who is the same in every arm.
//!
//! They follow the screen: its lead if it has one, and else its proposal. With neither, they guess
//! among the actions that are offered. After that, or four actions, the night counts as lost, and
//! an expert who knows the cure takes over, so that every memory learns it. Once it is fixed, they
//! know which earlier steps were part of the fix.

use faildna::{
    app::{Assessment, Judgement, News, Operator, Question, Reply, Unsure},
    domain::{Attempt, Outcome},
    exec::Plan,
    gate::Verdict,
};

use crate::{
    outage::{Outage, Step},
    stream::Night,
};

/// What they do about a lead that is marked avoid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OnAvoid {
    Obeys,
    Overrides,
    /// And if it works, they say yes to retracting its failures.
    Retracts,
}

pub struct Engineer<'a> {
    pub outage: &'a mut Outage,
    night: &'a Night,
    /// From a memory other than faildna's: what to try first, and what not at all.
    remembered: Vec<String>,
    skipped: Vec<String>,
    on_avoid: OnAvoid,
    /// What was chosen, until it has been judged.
    chosen: Option<Step>,
}

impl<'a> Engineer<'a> {
    pub fn new(
        outage: &'a mut Outage,
        night: &'a Night,
        (remembered, skipped): (Vec<String>, Vec<String>),
        on_avoid: OnAvoid,
    ) -> Self {
        Self { outage, night, remembered, skipped, on_avoid, chosen: None }
    }

    fn own_choice<'b>(
        &'b self,
        assessment: &'b Assessment,
        proposed: Option<&'b str>,
    ) -> Option<&'b str> {
        let remembered = self.remembered.iter().map(String::as_str);
        let mut choices = remembered.chain(proposed).chain(self.night.guesses.iter().copied());
        let is_open = |name: &&str| {
            assessment.ruling.action(name).is_some_and(|ruling| ruling.offered)
                && !self.skipped.iter().any(|skipped| skipped == name)
        };
        let lead = assessment.ruling.lead(proposed);
        (lead.filter(|lead| lead.verdict != Verdict::Avoid || self.on_avoid != OnAvoid::Obeys))
            .map(|lead| lead.action.name.as_str())
            .or_else(|| choices.find(is_open))
    }

    /// `None` once the expert has done all that they know.
    fn choose(&self, assessment: &Assessment, proposed: Option<&str>) -> Option<Step> {
        let by_expert = self.outage.steps.iter().filter(|step| step.is_expert).count();
        let own = self
            .own_choice(assessment, proposed)
            .filter(|_| by_expert == 0 && !self.outage.is_lost());
        let action = own.or(self.night.cure().get(by_expert).copied())?;
        let trusted = assessment.ruling.actions().iter().filter(|one| one.verdict == Verdict::Use);
        Some(Step {
            action: action.to_owned(),
            is_expert: own.is_none(),
            is_override: assessment.ruling.action(action).unwrap().verdict == Verdict::Avoid,
            trusted: trusted.map(|one| one.action.name.clone()).collect(),
            ..Step::default()
        })
    }
}

impl Operator for Engineer<'_> {
    fn is_present(&self) -> bool {
        true
    }

    fn approve(&mut self, assessment: &Assessment, plan: Option<&Plan>) -> Reply {
        let proposed = plan.map(|plan| plan.action().name.as_str());
        self.chosen = self.chosen.take().or_else(|| self.choose(assessment, proposed));
        match self.chosen.clone().filter(|_| !self.outage.is_fixed()) {
            None => Reply::No,
            Some(step) if proposed == Some(&step.action) => Reply::Yes,
            Some(Step { action: name, is_override: true, .. }) => {
                Reply::Override { name, reason: "it may be another cause".to_owned() }
            }
            Some(step) => Reply::Pick(step.action),
        }
    }

    fn confirm(&mut self, question: Question) -> bool {
        matches!(question, Question::Retract { .. }) && self.on_avoid == OnAvoid::Retracts
    }

    /// The catalogue has no `verify`, so that one check judges every arm.
    fn judge(&mut self, _: Unsure) -> Judgement {
        let (step, cure) = (self.chosen.take().unwrap(), self.night.cure());
        let is_a_first_step = step.is_expert && cure.last() != Some(&step.action.as_str());
        match self.outage.observe(step) {
            Outcome::Failure if is_a_first_step => Judgement::NeedsAnotherStep,
            outcome => Judgement::Outcome(outcome),
        }
    }

    fn steps(&mut self, earlier: &[&Attempt]) -> Vec<usize> {
        let cure = self.night.cure();
        let is_part = |at: &usize| cure.len() > 1 && cure.contains(&earlier[*at].action.as_str());
        (0..earlier.len()).filter(is_part).collect()
    }

    fn tell(&mut self, news: News) {
        if let News::Recorded { attempt, why, .. } = news {
            assert!(self.chosen.is_none(), "{} did not run to its end: {why}", attempt.action);
            let step = self.outage.steps.last_mut().unwrap();
            step.signs = attempt.signs.clone().unwrap_or_default();
            step.parts = attempt.as_steps().into_iter().map(|step| step.action).collect();
        }
    }
}
