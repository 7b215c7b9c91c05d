//! The one place that allows or refuses, for every front end. Only it can make a [`Permit`].

use super::{ActionRuling, Citation, Doubt, Hold, Reason, Ruling, Verdict};
use crate::domain::{Action, Params, Risk, Variation};

/// What `--allow` lists.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Allow {
    pub review: bool,
    pub untried: bool,
    pub degraded: bool,
}

/// Who asks for an action.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Authority {
    /// A model or the ranker; a person then says yes or no.
    Chooser,
    /// `--yes`, and every form of `check`.
    Script(Allow),
    /// A person who picked it by name.
    Person,
    /// A person who gave a reason to go against the evidence.
    Override(String),
}

#[derive(Debug, Clone, Copy)]
pub enum Subject<'a> {
    Action(&'a str),
    /// A command that is no action's, with the ids of the attempts that were that command.
    Unlisted(&'a [String]),
}

/// What holds when faildna is about to run an action with nobody watching.
#[derive(Debug, Clone, Copy, Default)]
pub struct Unwatched {
    /// `verify` passes already.
    pub is_healthy: bool,
    pub allows_healthy: bool,
    /// Someone could type the name of a high-risk action.
    pub has_terminal: bool,
}

#[derive(Debug, Clone)]
pub struct Request<'a> {
    pub subject: Subject<'a>,
    pub authority: Authority,
    /// Those that are asked for outright.
    pub params: Params,
    pub variations: Vec<Variation>,
    pub unwatched: Option<Unwatched>,
}

impl<'a> Request<'a> {
    pub fn new(subject: Subject<'a>, authority: Authority) -> Self {
        Self { subject, authority, params: Params::new(), variations: Vec::new(), unwatched: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Refusal {
    NotInCatalogue,
    Avoid,
    /// Under review, and only a person may pick it.
    Withheld,
    /// `--allow` does not cover its verdict.
    NotAllowed(Verdict),
    /// It earned `use`, but not in this form.
    Unproven,
    Degraded,
    UnlinkedFailure,
    MissingParam(String),
    ManualStep,
    HighRisk,
    Healthy,
}

/// The answer to a [`Request`]. Its verdict is on the action as it was asked for.
#[derive(Debug, Clone)]
pub struct Authorization {
    pub action: Option<String>,
    pub verdict: Verdict,
    pub offered: bool,
    pub reasons: Vec<Reason>,
    /// `Ok(None)` allows a command that faildna itself could not run.
    outcome: Result<Option<Permit>, Refusal>,
}

impl Authorization {
    pub fn refusal(&self) -> Option<&Refusal> {
        self.outcome.as_ref().err()
    }

    pub fn is_allowed(&self) -> bool {
        self.outcome.is_ok()
    }

    pub fn into_permit(self) -> Result<Permit, Refusal> {
        self.outcome?.ok_or(Refusal::NotInCatalogue)
    }
}

/// The only thing that the chooser and the runner accept.
#[derive(Debug, Clone)]
pub struct Permit {
    ruling: ActionRuling,
    authority: Authority,
    asked: Params,
}

impl Permit {
    pub fn action(&self) -> &Action {
        &self.ruling.action
    }

    /// Its `params` are the ones that are permitted.
    pub fn ruling(&self) -> &ActionRuling {
        &self.ruling
    }

    pub fn authority(&self) -> &Authority {
        &self.authority
    }

    /// The request that it answers, to be put again.
    pub fn request(&self) -> Request<'_> {
        let request = Request::new(Subject::Action(&self.action().name), self.authority.clone());
        Request { params: self.asked.clone(), ..request }
    }
}

impl Ruling {
    pub fn authorize(&self, request: &Request) -> Authorization {
        let (known, failed) = match request.subject {
            Subject::Action(name) => (self.action(name), Vec::new()),
            Subject::Unlisted(ids) => {
                (None, self.failures.iter().filter(|one| ids.contains(&one.attempt)).collect())
            }
        };
        let Some(known) = known else { return self.without_action(&failed, request) };
        let ruling = as_asked(known, request);
        let refusal = match self.refusal(ruling.verdict, ruling.offered, &request.authority) {
            Some(Refusal::NotAllowed(_)) if known.verdict == Verdict::Use => {
                Some(Refusal::Unproven)
            }
            Some(refusal) => Some(refusal),
            None => request.unwatched.and_then(|unwatched| unfit_to_run_alone(&ruling, unwatched)),
        };
        Authorization {
            action: Some(ruling.action.name.clone()),
            verdict: ruling.verdict,
            offered: ruling.offered,
            reasons: ruling.reasons.clone(),
            outcome: refusal.map_or_else(
                || {
                    Ok(Some(Permit {
                        ruling,
                        authority: request.authority.clone(),
                        asked: request.params.clone(),
                    }))
                },
                Err,
            ),
        }
    }

    /// Every action that `authority` may take as it stands.
    pub fn permits(&self, authority: &Authority) -> Vec<Permit> {
        let request = |name| Request::new(Subject::Action(name), authority.clone());
        let names = self.actions.iter().chain(&self.by_hand).map(|ruling| &ruling.action.name);
        names.filter_map(|name| self.authorize(&request(name)).into_permit().ok()).collect()
    }

    fn without_action(&self, failed: &[&Citation], request: &Request) -> Authorization {
        let verdict = match failed {
            [] => Verdict::Untried,
            _ if failed.iter().all(|one| one.doubts.contains(&Doubt::Inferred)) => Verdict::Review,
            _ => Verdict::Avoid,
        };
        let refusal = match request.subject {
            Subject::Action(_) => Some(Refusal::NotInCatalogue),
            Subject::Unlisted(_) => self.refusal(verdict, failed.is_empty(), &request.authority),
        };
        let cited = failed.iter().map(|failure| Reason::Attempt(Box::new((*failure).clone())));
        Authorization {
            action: None,
            verdict,
            offered: failed.is_empty(),
            reasons: cited.chain([Reason::NotInCatalogue]).collect(),
            outcome: refusal.map_or(Ok(None), Err),
        }
    }

    fn refusal(&self, verdict: Verdict, offered: bool, authority: &Authority) -> Option<Refusal> {
        match authority {
            Authority::Override(_) => None,
            _ if verdict == Verdict::Avoid => Some(Refusal::Avoid),
            Authority::Person => None,
            _ if !offered => Some(Refusal::Withheld),
            Authority::Chooser => None,
            // It may have been this very action, under another name.
            Authority::Script(_) if self.has_unknown_failure => Some(Refusal::UnlinkedFailure),
            Authority::Script(allow) if self.degraded && !allow.degraded => Some(Refusal::Degraded),
            Authority::Script(allow) => match verdict {
                Verdict::Use => None,
                Verdict::Review if allow.review => None,
                Verdict::Untried if allow.untried => None,
                _ => Some(Refusal::NotAllowed(verdict)),
            },
        }
    }
}

/// The ruling on one form of an action. A success vouches only for the form that worked. A failure
/// holds for every form, but for other parameters only as a review that is held back.
fn as_asked(known: &ActionRuling, request: &Request) -> ActionRuling {
    let mut ruling = known.clone();
    ruling.params.extend(request.params.clone());
    if known.verdict == Verdict::Use {
        let is_proven = known.proven.contains(&known.action.with_defaults(&ruling.params));
        let usual = known.action.with_defaults(&known.params);
        let unproven = request
            .params
            .iter()
            .filter(|(name, value)| !is_proven && usual.get(*name) != Some(value));
        let unproven = unproven.map(|(name, value)| Variation::OtherValue {
            name: name.clone(),
            value: value.clone(),
        });
        for variation in request.variations.iter().cloned().chain(unproven) {
            ruling.verdict = Verdict::Review;
            let reason = Reason::Varies(variation);
            if !ruling.reasons.contains(&reason) {
                ruling.reasons.push(reason);
            }
        }
    } else if known.verdict == Verdict::Avoid {
        let other_value = |failed: &Params| {
            let mut values = failed.clone().into_iter();
            values.find(|(name, value)| {
                request
                    .params
                    .get(name)
                    .is_some_and(|asked| known.action.differ(name, asked, value))
            })
        };
        if let Some(others) = known.disproven.iter().map(other_value).collect() {
            ruling.verdict = Verdict::Review;
            ruling.reasons.extend([Reason::FailedWith(others), Reason::Held(Hold::ForAPerson)]);
        }
    }
    ruling
}

fn unfit_to_run_alone(ruling: &ActionRuling, unwatched: Unwatched) -> Option<Refusal> {
    let action = &ruling.action;
    let given = action.with_defaults(&ruling.params);
    match action.params.keys().find(|name| !given.contains_key(*name)) {
        Some(name) => Some(Refusal::MissingParam(name.clone())),
        None if action.is_manual() => Some(Refusal::ManualStep),
        None if action.risk == Risk::High && !unwatched.has_terminal => Some(Refusal::HighRisk),
        None => (unwatched.is_healthy && !unwatched.allows_healthy).then_some(Refusal::Healthy),
    }
}
