//! Three ways of responding, with one catalogue, one chooser and one limit on actions.

use faildna::{
    app::{
        self, App, Assessment, DecideRequest, Judgement, News, Operator, Problem, Reply, Unsure,
    },
    choose::{self, Briefing},
    domain::{Labels, Outcome},
    exec::Plan,
    gate::{self, Authority, Situation, Verdict},
    store::Access,
};

use crate::{
    Result,
    history::{self, History},
    outage::{Grounds, Outage},
    runbook::SERVICE,
    support::block_on,
};

/// How many incidents the similarity arm retrieves, and how close they have to be. Without these
/// it would spend all its actions on the fixes of unrelated incidents.
const NEIGHBOURS: usize = 3;
const LEAST_COSINE: f32 = 0.5;

#[derive(Clone, Copy)]
pub enum Arm {
    NoMemory,
    Similarity,
    Faildna,
}

impl Arm {
    pub const ALL: [Self; 3] = [Self::NoMemory, Self::Similarity, Self::Faildna];

    pub fn name(self) -> &'static str {
        match self {
            Self::NoMemory => "no memory",
            Self::Similarity => "similarity",
            Self::Faildna => "faildna",
        }
    }

    pub fn respond(self, outage: &mut Outage, symptoms: &str, history: &History) -> Result {
        match self {
            Self::NoMemory => follow_runbook(outage, symptoms),
            Self::Similarity => {
                repeat_nearest_fixes(outage, symptoms, history)?;
                follow_runbook(outage, symptoms)
            }
            Self::Faildna => decide(outage, symptoms, history),
        }
    }
}

/// faildna's ranker with no evidence, until it chooses nothing.
fn follow_runbook(outage: &mut Outage, symptoms: &str) -> Result {
    let config = outage.stage.host.config();
    let situation = Situation {
        service: SERVICE,
        environment: &outage.stage.environment(),
        precisions: &config.probes.precisions(SERVICE),
        former_service: "",
        labels: &Labels::new(),
        actions: config.catalogue.actions(),
        now: app::now(),
        degraded: false,
    };
    let mut permits = gate::judge(&[], &situation).permits(&Authority::Chooser);
    let briefing = Briefing { symptoms, service: SERVICE, ..Briefing::default() };
    while !outage.is_over() {
        permits.retain(|permit| !outage.has_tried(&permit.action().name));
        let Some(choice) = block_on(choose::choose(None, &permits, &briefing)).choice else {
            break;
        };
        outage.take(&choice.permit.action().name, Grounds::Runbook)?;
    }
    Ok(())
}

/// The closest incident first; among equals, the latest. A fix that did harm is not repeated.
fn repeat_nearest_fixes(outage: &mut Outage, symptoms: &str, history: &History) -> Result {
    let query = history::embed(symptoms)?;
    let mut nearest: Vec<_> = (history.incidents.iter().rev())
        .map(|incident| (query.cosine(&incident.vector.to_bytes()), &incident.steps))
        .filter(|(cosine, _)| *cosine >= LEAST_COSINE)
        .collect();
    nearest.sort_by(|(one, _), (other, _)| other.total_cmp(one));
    for step in nearest.into_iter().take(NEIGHBOURS).flat_map(|(_, steps)| steps) {
        if step.outcome() == Outcome::Success
            && !outage.is_over()
            && !outage.has_tried(&step.action)
        {
            outage.take(&step.action, Grounds::WorkedBefore)?;
        }
    }
    Ok(())
}

fn decide(outage: &mut Outage, symptoms: &str, history: &History) -> Result {
    let config = outage.stage.host.config();
    history.import(&outage.stage.host);
    let problem = Problem {
        symptoms: symptoms.to_owned(),
        service: SERVICE.to_owned(),
        ..Problem::default()
    };
    let mut operator = Trusting { outage, grounds: Grounds::Runbook };
    block_on(async {
        let app = App::open(config, Access::Write).await?;
        app.decide(DecideRequest { problem, ..DecideRequest::default() }, &mut operator).await?;
        app.close().await;
        Ok(())
    })
}

/// Approves whatever is proposed, warning or not, and believes the check. It never picks an
/// action, overrides one, or says "not this incident".
struct Trusting<'a> {
    outage: &'a mut Outage,
    /// Of the action last approved.
    grounds: Grounds,
}

impl Operator for Trusting<'_> {
    fn is_present(&self) -> bool {
        true
    }

    fn approve(&mut self, assessment: &Assessment, plan: Option<&Plan>) -> Reply {
        assert!(!assessment.is_degraded(), "{:?}", assessment.gaps);
        assert_eq!(assessment.environment, self.outage.stage.environment());
        let Some(plan) = plan.filter(|_| !self.outage.is_over()) else { return Reply::No };
        let ruling = plan.permit().ruling();
        self.grounds = match (&ruling.worked, ruling.verdict) {
            (None, _) => Grounds::Runbook,
            (Some(_), Verdict::Use) => Grounds::WorkedBefore,
            (Some(_), _) => Grounds::WorkedBeforeWithWarning,
        };
        Reply::Yes
    }

    fn judge(&mut self, unsure: Unsure) -> Judgement {
        assert_eq!(unsure, Unsure::StillFailing);
        Judgement::Outcome(Outcome::Failure)
    }

    fn tell(&mut self, news: News) {
        if let News::Recorded { attempt, why, .. } = news {
            let step = self.outage.observe(&attempt.action, self.grounds);
            let truth = if step.fixed { Outcome::Success } else { Outcome::Failure };
            assert_eq!(attempt.outcome, truth, "faildna misjudged {}: {why}", attempt.action);
        }
    }
}
