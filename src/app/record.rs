//! Storing what a person, or a remote caller, did.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    App, Problem, SCHEMA,
    journal::{Conditions, closes, fresh_key},
    now,
    problem::{LONGEST_CAUSE, LONGEST_TEXT, bounded},
};
use crate::{
    domain::{
        Attempt, Basis, Correction, Environment, Incident, Key, Kind, Outcome, Params, SignValues,
        Signs, Status, Values, known_signs, overlaid, words,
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
    pub outcome: Outcome,
    pub kind: Option<Kind>,
    pub params: Params,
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
    pub store: StoreStatus,
    pub notes: Vec<String>,
}

impl App {
    pub async fn record(&self, request: RecordRequest) -> Result<Recorded> {
        bounded("the action", &request.action, 2000)?;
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
        let (recalled, environment) = tokio::join!(self.recall(&inquiry, at), environment);
        let basis = if request.remote.is_some() { Basis::Remote } else { Basis::Person };
        let reported = Attempt {
            id: request.key.as_ref().map(Key::short).unwrap_or_default(),
            outcome: request.outcome,
            basis,
            at: request.at,
            note: request.note.clone(),
            author: request.remote.clone().unwrap_or_default(),
            ..self.describe_attempt(
                &request.action,
                &request.params,
                &problem.service,
                &environment,
                request.at.is_none(),
            )?
        };
        let reported = Attempt { kind: request.kind.unwrap_or(reported.kind), ..reported };
        let (incident, opened) = match recalled?.current(inquiry.pinned.as_ref()) {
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
        let attempt = match unknown {
            Some(unknown) => {
                let correction = Correction {
                    outcome: reported.outcome,
                    basis,
                    note: reported.note,
                    ..unknown.restated()
                };
                if !request.signs.is_empty() {
                    let (noted, reason) = (std::slice::from_ref(unknown), "given with its outcome");
                    self.note_signs(&incident, noted, &request.signs, reason).await?;
                }
                let signs = Some(overlaid(incident.signs_of(unknown), &request.signs));
                Attempt { signs, ..self.correct(&incident, unknown, correction).await? }
            }
            None => self.add_attempt(&incident, &problem.service, reported).await?,
        };
        self.state_cause(&incident, &request.cause).await?;
        Ok(Recorded {
            schema: SCHEMA,
            notes: left
                .into_iter()
                .chain(self.remarks_on(&attempt, problem, request.at.is_some()))
                .collect(),
            closed: incident.status == Status::Closed || closes(&attempt),
            incident: incident.id.clone(),
            attempt: attempt.id,
            action: attempt.action,
            outcome: attempt.outcome,
            confirmed: attempt.confirmed,
            signs: attempt.signs.unwrap_or_default(),
            settled: unknown.is_some(),
            opened,
            store: self.store.status().await?,
        })
    }

    /// What is known of an action done by hand. Only one done just now ran today's command.
    pub(super) fn describe_attempt(
        &self,
        text: &str,
        params: &Params,
        service: &str,
        environment: &Environment,
        is_now: bool,
    ) -> Result<Attempt> {
        self.learn_secrets(params, service);
        let secrets = self.secrets();
        let environment = &secrets.pairs(environment);
        let text = secrets.text(text).trim().to_owned();
        if text.is_empty() {
            return Err(Error::usage("the action is empty")
                .hint("give a catalogue name, or say what was done"));
        }
        let catalogue = &self.config.catalogue;
        let attempt = Attempt { environment: Some(environment.clone()), ..Attempt::default() };
        let Some(action) = catalogue.find(&text).filter(|_| !catalogue.is_built_in()) else {
            return Ok(Attempt {
                kind: catalogue.kind_of(&text),
                action: text,
                params: params.clone(),
                ..attempt
            });
        };
        let params = action.check_params(params)?;
        let values =
            Values { service, environment, params: &secrets.pairs(&action.with_defaults(&params)) };
        let command =
            action.run.as_ref().filter(|_| is_now).and_then(|run| run.redacted(values).ok());
        Ok(Attempt {
            action: action.name.clone(),
            kind: action.kind,
            command: command.unwrap_or_default(),
            params,
            ..attempt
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
        let is_unlinked = self.config.catalogue.named_by(attempt, &problem.service).is_empty();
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
            meant.filter(|_| is_unlinked).map(|action| format!("if you meant {0}: faildna confirm {1} --action {0}", action.name, attempt.id)),
            (is_unlinked && attempt.outcome.is_failure()).then(|| "this names no catalogue action, so it withholds none by name; it is shown, and stops --yes".to_owned()),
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
    unknown.filter(move |attempt| lexicon::stems(&attempt.action) == words)
}
