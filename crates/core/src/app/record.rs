//! Storing what a person, or a remote caller, did.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    App, Problem, SCHEMA,
    journal::{Conditions, closes, fresh_key},
    now,
    problem::{LONGEST_CAUSE, LONGEST_TEXT, bounded},
    relapse, steps,
};
use crate::{
    domain::{
        Attempt, Basis, Correction, Environment, Incident, Key, Kind, Outcome, Params, SignValues,
        Signs, Status, UNFINISHED, known_signs, overlaid, words,
    },
    error::{Error, Result},
    lexicon,
    store::StoreStatus,
};

/// Clocks differ by this much at most.
const FUTURE_SECONDS: i64 = 600;

#[derive(Debug, Clone, Default)]
pub struct RecordRequest {
    pub problem: Problem,
    /// A catalogue name, or free text.
    pub action: String,
    /// `action` and `with` are shell lines, as a person typed them.
    pub is_typed: bool,
    pub outcome: Outcome,
    pub kind: Option<Kind>,
    pub params: Params,
    /// What was done before it, as part of the same fix: actions, or ids of attempts.
    pub with: Vec<String>,
    /// When it was done, if not just now. Nothing is probed then.
    pub at: Option<Timestamp>,
    pub note: String,
    /// What the signs were before it, in place of the open incident's last reading.
    pub signs: SignValues,
    /// Of the incident.
    pub cause: String,
    /// The name of the HTTP or MCP caller. What it reports is unconfirmed, and settles nothing.
    pub remote: Option<String>,
    /// Gives the attempt its id, and a new incident its key, so that a retry writes the same.
    pub key: Option<Key>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Recorded {
    pub schema: u32,
    pub incident: String,
    /// The attempt's id.
    pub attempt: String,
    pub action: String,
    pub outcome: Outcome,
    pub confirmed: bool,
    /// Those that the attempt is stored with.
    pub signs: Signs,
    /// It gave an outcome to an attempt that had none, and made no new one.
    pub settled: bool,
    /// The incident is a new one.
    pub opened: bool,
    pub closed: bool,
    /// It turned a success into a temporary one, and so opened its incident again.
    pub reopened: bool,
    /// Empty unless the fix took several.
    pub steps: Vec<String>,
    pub store: StoreStatus,
    pub notes: Vec<String>,
}

impl Recorded {
    /// A report that says nothing about how the attempt came to be stored.
    pub(crate) fn of(incident: &Incident, attempt: &Attempt, store: StoreStatus) -> Self {
        Self {
            schema: SCHEMA,
            incident: incident.id.clone(),
            attempt: attempt.id.clone(),
            action: attempt.action.clone(),
            outcome: attempt.outcome,
            confirmed: attempt.confirmed,
            signs: attempt.signs.clone().unwrap_or_default(),
            settled: false,
            opened: false,
            closed: incident.status == Status::Closed,
            reopened: false,
            steps: attempt.steps.iter().map(|step| step.action.clone()).collect(),
            store,
            notes: Vec::new(),
        }
    }
}

impl App {
    pub async fn record(&self, request: RecordRequest) -> Result<Recorded> {
        for action in request.with.iter().chain([&request.action]) {
            bounded("the action", action, if request.is_typed { LONGEST_TEXT } else { 2000 })?;
        }
        bounded("the note", &request.note, LONGEST_TEXT)?;
        if request.at.is_some_and(|at| at.as_second() > now().as_second() + FUTURE_SECONDS) {
            return Err(Error::usage("that time is in the future")
                .hint("a time without a zone is UTC; add yours, as in 03:10+08:00"));
        }
        bounded("the cause", &request.cause, LONGEST_CAUSE)?;
        self.require_signs(&request.signs)?;
        let at = request.at.unwrap_or_else(now);
        let before = self.opened_before(at).await?;
        let inquiry = self.inquire(request.problem.clone()).await?;
        let problem = &inquiry.problem;
        let environment = async {
            if request.at.is_some() {
                problem.environment.clone()
            } else {
                self.probe(problem).await.environment
            }
        };
        let (recalled, environment) =
            tokio::join!(Box::pin(self.recall(&inquiry, at)), environment);
        let recalled = recalled?;
        let basis = if request.remote.is_some() { Basis::Remote } else { Basis::Person };
        let describe = |text: &str, params: &Params| {
            if request.is_typed {
                return self.describe_typed(text, &problem.service, &environment);
            }
            self.describe_attempt(
                text,
                params,
                &problem.service,
                &environment,
                request.at.is_none(),
            )
        };
        let catalogue = &self.config.catalogue;
        // Two names and a failure are a failure of each, as well as of the two in a row.
        let sequence = catalogue
            .sequence_named(&request.action)
            .filter(|_| !request.is_typed && !request.outcome.is_failure());
        let action = sequence.map_or_else(|| request.action.clone(), |sequence| sequence.name);
        let reported = Attempt {
            id: request.key.as_ref().map(Key::short).unwrap_or_default(),
            outcome: request.outcome,
            basis,
            at: request.at,
            note: request.note.clone(),
            author: request.remote.clone().unwrap_or_default(),
            ..describe(&action, &self.own_params(&action, &request))?
        };
        let reported = Attempt { kind: request.kind.unwrap_or(reported.kind), ..reported };
        let current = recalled.current(inquiry.pinned.as_ref());
        if let Some((incident, fix)) =
            relapse::fix_taken_back(&reported, current, &recalled.matches, problem, at)
        {
            let attempt = self.relapse(incident, fix, at, basis, &request.note).await?;
            self.state_cause(incident, &request.cause).await?;
            self.state_named_problem(incident, problem).await?;
            let reopened = incident.fix().is_some_and(|last| last.id == fix.id);
            let closed = incident.status == Status::Closed && !reopened;
            let store = self.store.status().await?;
            return Ok(Recorded {
                settled: true,
                reopened,
                closed,
                ..Recorded::of(incident, &attempt, store)
            });
        }
        let mut before_it = self.steps_named(&request, current, describe)?;
        let (incident, opened) = match current {
            Some(incident) => (incident.clone(), false),
            None => {
                let key = match &request.key {
                    Some(key) => Key::of(&["incident", key.as_str()]),
                    None => fresh_key()?,
                };
                let conditions =
                    Conditions { environment: &environment, signs: &known_signs(&request.signs) };
                self.join_or_open(&inquiry, &before, key, conditions, at).await?
            }
        };
        // Nothing is read now: the fix has changed the signs.
        let signs = overlaid(&signs_at(&incident, request.at), &request.signs);
        let reported = Attempt { signs: Some(signs), ..reported };
        let open_tries: Vec<_> =
            unknown_attempts(&incident, &reported).filter(|_| basis == Basis::Person).collect();
        let stated = self.secrets().pairs(&problem.environment);
        let unknown = open_tries
            .iter()
            .copied()
            .rfind(|known| self.is_same_try(known, &incident, &reported, &stated));
        let left = open_tries.last().filter(|_| unknown.is_none()).map(|other| {
            format!("{} had other parameters or another environment, so it stays unknown", other.id)
        });
        if (request.with.is_empty() || request.is_typed)
            && reported.outcome == Outcome::Success
            && basis == Basis::Person
        {
            let earlier = steps::earlier(&incident, unknown.unwrap_or(&reported));
            let begun = earlier.iter().filter(|one| one.partial).flat_map(|one| one.as_steps());
            let begun: Vec<_> = begun.filter(|step| !before_it.contains(step)).collect();
            before_it = [begun, before_it].concat();
        }
        let steps = steps::ending_in(before_it, unknown.unwrap_or(&reported));
        let attempt = match unknown {
            Some(unknown) => {
                let correction = Correction {
                    outcome: reported.outcome,
                    basis,
                    note: reported.note.clone(),
                    partial: false,
                    ..unknown.restated()
                };
                if !request.signs.is_empty() {
                    let (noted, reason) = (std::slice::from_ref(unknown), "given with its outcome");
                    self.note_signs(&incident, noted, &request.signs, reason).await?;
                }
                self.state_steps(&incident, unknown, &steps).await?;
                let signs = Some(overlaid(incident.signs_of(unknown), &request.signs));
                Attempt { signs, steps, ..self.correct(&incident, unknown, correction).await? }
            }
            None => {
                self.add_attempt(&incident, &problem.service, Attempt { steps, ..reported }).await?
            }
        };
        self.state_cause(&incident, &request.cause).await?;
        self.state_named_problem(&incident, problem).await?;
        let beside = self.open_beside(&recalled.matches, &inquiry).await?;
        let beside =
            beside.iter().find(|other| opened && other.key != incident.key && !other.is_stale(at));
        let beside = beside.map(|other| {
            let (id, headline) = (&other.id, words::excerpt(other.headline(), 60));
            format!("{id} is open on this service too ({headline}); if it is this outage: faildna merge {} {id}", incident.id)
        });
        Ok(Recorded {
            notes: left
                .into_iter()
                .chain(beside)
                .chain(relapse::hint(&recalled.matches, problem, at).filter(|_| opened))
                .chain(self.remarks_on(&attempt, problem, request.at.is_some()))
                .collect(),
            closed: incident.status == Status::Closed || closes(&attempt),
            settled: unknown.is_some(),
            opened,
            ..Recorded::of(&incident, &attempt, self.store.status().await?)
        })
    }

    /// Whatever the report states has to be what the earlier attempt had.
    fn is_same_try(
        &self,
        known: &Attempt,
        incident: &Incident,
        reported: &Attempt,
        stated: &Environment,
    ) -> bool {
        let action = self.config.catalogue.find(&known.action);
        let params = action
            .map_or_else(|| known.params.clone(), |action| action.with_defaults(&known.params));
        let holds = |had: &Params, given: &Params| {
            given.iter().all(|(name, value)| had.get(name) == Some(value))
        };
        holds(&params, &self.secrets().pairs(&reported.params))
            && holds(known.environment.as_ref().unwrap_or(&incident.environment), stated)
    }

    fn remarks_on(&self, attempt: &Attempt, problem: &Problem, is_backdated: bool) -> Vec<String> {
        let catalogue =
            self.config.catalogue.with_sequences_of([attempt].into_iter(), &problem.service);
        let is_unlinked = catalogue.named_by(attempt, &problem.service).is_empty();
        let has_no_environment = attempt.environment.as_ref().is_some_and(Environment::is_empty);
        let how = if is_backdated || !self.config.probes.of(&problem.service).is_empty() {
            "pass --env KEY=VALUE"
        } else {
            "set [environment] in the config"
        };
        let meant = self
            .config
            .catalogue
            .actions()
            .iter()
            .find(|action| words::is_typo_of(&attempt.action, &action.name));
        let lacks_signs = attempt.signs.as_ref().is_none_or(Signs::is_empty)
            && !self.config.signs.of(&problem.service).is_empty();
        let mend = format!("faildna signs {} --sign NAME=yes --reason TEXT", attempt.id);
        let remarks = [
            (lacks_signs && attempt.outcome.is_failure()).then(|| format!("no signs were read for it, so it counts on every cause; if you know them: {mend}")),
            attempt.steps.iter().find(|step| catalogue.action_of(step, &problem.service).is_none()).filter(|_| !catalogue.is_built_in()).map(|step| format!("{:?} is not in the catalogue, so these steps will be proposed by hand", words::excerpt(&step.action, 60))),
            meant.filter(|_| is_unlinked).map(|action| format!("if you meant {0}: faildna confirm {1} --action {0}", action.name, attempt.id)),
            (is_unlinked && attempt.outcome.is_failure() && !attempt.typed).then(|| "this names no catalogue action, so it withholds none by name; it is shown, and stops --yes".to_owned()),
            (has_no_environment && closes(attempt)).then(|| format!("without an environment a success earns review, not use; next time {how}")),
        ];
        remarks.into_iter().flatten().collect()
    }
}

/// What an open incident's signs were last read as, by the time `at` if one is given.
fn signs_at(incident: &Incident, at: Option<Timestamp>) -> Signs {
    let last = incident.last_reading.iter().map(|reading| (reading.at, &reading.signs));
    let mut readings = last.chain([(incident.started_at, &incident.signs)]);
    let found = readings
        .find(|(read_at, _)| incident.status == Status::Open && (at.is_none() || *read_at <= at));
    found.map(|(_, signs)| signs.clone()).unwrap_or_default()
}

/// The tries of the same action that `reported` could give an outcome to.
fn unknown_attempts<'a>(
    incident: &'a Incident,
    reported: &Attempt,
) -> impl Iterator<Item = &'a Attempt> + use<'a> {
    let (words, has_outcome) =
        (lexicon::stems(&reported.action), reported.outcome != Outcome::Unknown);
    let unknown = incident
        .active_attempts()
        .filter(move |attempt| has_outcome && attempt.outcome == Outcome::Unknown);
    // The last step of a sequence broke, and has now been done by hand.
    let broke = format!("{UNFINISHED}of {} ", reported.action);
    let is_finished_now = move |attempt: &Attempt| {
        attempt.steps.last().is_some_and(|last| broke.ends_with(&format!(" {} ", last.action)))
            && attempt.corrections.last().is_some_and(|last| last.note.starts_with(&broke))
    };
    unknown
        .filter(move |attempt| lexicon::stems(&attempt.action) == words || is_finished_now(attempt))
}
