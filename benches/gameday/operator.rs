//! The engineer on call, who is the same in every arm.
//!
//! They approve what is proposed. With no proposal they guess among the actions that are offered,
//! and with none of those left, pick one that is held back but has worked and never done harm.
//! After that, or four actions, the night counts as lost, and an expert who knows the cure takes
//! over, so that every memory learns it. Only the expert overrides an avoid, unless the engineer is
//! told that they may: then the last pick may be one that is to be avoided, too.

use faildna::{
    app::{Assessment, Judgement, News, Operator, Reply, Unsure},
    exec::Plan,
    gate::Verdict,
};

use crate::{outage::Outage, stream::Night};

pub struct Engineer<'a> {
    outage: &'a mut Outage,
    night: &'a Night,
    /// From a memory other than faildna's: what to try first, and what not at all.
    leads: Vec<String>,
    skipped: Vec<String>,
    pub may_override: bool,
    /// What was picked, and is about to be proposed.
    picked: Option<(String, bool)>,
    /// The action that is under way, and whether the expert took it.
    approved: Option<(String, bool)>,
}

impl<'a> Engineer<'a> {
    pub fn new(
        outage: &'a mut Outage,
        night: &'a Night,
        leads: Vec<String>,
        skipped: Vec<String>,
    ) -> Self {
        Self { outage, night, leads, skipped, may_override: false, picked: None, approved: None }
    }

    fn own_choice(&self, assessment: &Assessment, proposed: Option<&str>) -> Option<String> {
        let leads = self.leads.iter().map(String::as_str);
        let mut choices = leads.chain(proposed).chain(self.night.guesses.iter().copied());
        let is_open = |name: &&str| {
            assessment.ruling.action(name).unwrap().offered
                && !self.skipped.iter().any(|skipped| skipped == name)
        };
        let lead = assessment.ruling.lead(proposed);
        (lead.filter(|lead| lead.verdict != Verdict::Avoid || self.may_override))
            .map(|lead| lead.action.name.as_str())
            .or_else(|| choices.find(is_open))
            .filter(|_| !self.outage.is_lost())
            .map(str::to_owned)
    }
}

impl Operator for Engineer<'_> {
    fn is_present(&self) -> bool {
        true
    }

    fn approve(&mut self, assessment: &Assessment, plan: Option<&Plan>) -> Reply {
        let proposed = plan.map(|plan| plan.action().name.as_str());
        let cure = (self.night.fault.cure)(self.night.drift);
        if self.outage.is_over() {
            return Reply::No;
        }
        let choice =
            self.picked.take().or_else(|| Some((self.own_choice(assessment, proposed)?, false)));
        let (name, is_expert) = choice.unwrap_or((cure.to_owned(), true));
        self.picked = (proposed != Some(&name)).then(|| (name.clone(), is_expert));
        if proposed == Some(&name) {
            self.approved = Some((name, is_expert));
            Reply::Yes
        } else if assessment.ruling.action(&name).unwrap().verdict == Verdict::Avoid {
            Reply::Override { name, reason: "it may be another cause".to_owned() }
        } else {
            Reply::Pick(name)
        }
    }

    /// The catalogue has no `verify`, so that one check judges every arm.
    fn judge(&mut self, _: Unsure) -> Judgement {
        let (action, is_expert) = self.approved.take().unwrap();
        Judgement::Outcome(self.outage.observe(action, is_expert))
    }

    fn tell(&mut self, news: News) {
        if let News::Recorded { attempt, why, .. } = news {
            assert!(self.approved.is_none(), "{} did not run to its end: {why}", attempt.action);
            self.outage.steps.last_mut().unwrap().signs = attempt.signs.clone().unwrap_or_default();
        }
    }
}
