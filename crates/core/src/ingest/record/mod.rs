//! Named values to an incident: the part that table rows and JSON records share.

mod adf;
mod attempt;
mod cells;
mod former;
mod gather;
mod journal;
mod leftovers;
mod names;
mod object;
mod order;
mod others;
pub mod paging;
mod slots;
mod spellings;
mod tools;
mod values;

use jiff::Timestamp;

pub use attempt::outcome_of;
pub use former::Former;
pub use gather::{Cell, gather};
pub use leftovers::Leftovers;
pub use names::{Field, Meaning, Names, plain};
pub use object::{environment_of, from_json, reason_to_skip, scalar};
pub use order::{Moment, by_moment};
pub use others::reason_by_names;
pub use slots::{Slot, find as find_slots};
pub use tools::{former_system_of, own_id, system_of};
pub use values::of_text;

use super::{
    Context, DateOrder, Found, Identity,
    document::{self, is_one_statement},
    limits, parse_time,
};
use crate::{
    domain::{Attempt, Environment, Incident, Signs, words},
    error::{Error, Result},
    lexicon::text::{self, clip},
};

/// The values of one row or object, in the order given.
#[derive(Default, PartialEq)]
pub struct Record {
    values: Vec<(Field, usize, String)>,
    environment: Environment,
    /// From a list of attempts, as against the fields of a single one.
    attempts: Vec<Attempt>,
    /// Read from its resolution, where none of the attempts that it lists worked.
    fixes: Vec<Attempt>,
    signs: Signs,
    /// Oldest first. They are part of the story, and never the symptoms.
    comments: Vec<String>,
    /// Its id is a number among the issues of this repository.
    repository: Option<String>,
}

/// What holds for a record besides its values.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub context: &'a Context<'a>,
    pub order: Option<DateOrder>,
    /// The system that gave the ids, if known. The empty one is faildna.
    pub system: Option<&'static str>,
}

impl Record {
    pub fn add(&mut self, meaning: &Meaning, value: &str) {
        let value = value.trim();
        match meaning {
            _ if text::is_blank(value) => {}
            Meaning::Field(Field::Environment, _) => self.environment.extend(pairs_in(value)),
            Meaning::Field(field, rank) => self.values.push((*field, *rank, value.to_owned())),
            Meaning::EnvironmentKey(key) => {
                // Spreadsheets show a broken formula as `#REF!`.
                let is_error = value.starts_with('#') && value.ends_with(['!', '?']);
                self.environment
                    .insert(key.clone(), if is_error { String::new() } else { value.to_owned() });
            }
        }
    }

    /// Empty when the field is absent.
    pub fn get(&self, field: Field) -> &str {
        let candidates = self.values.iter().filter(|(name, ..)| *name == field);
        candidates.min_by_key(|(_, rank, _)| *rank).map_or("", |(.., value)| value)
    }

    fn all(&self, field: Field) -> impl Iterator<Item = &str> {
        self.values.iter().filter(move |(name, ..)| *name == field).map(|(.., v)| v.as_str())
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.attempts.is_empty()
    }

    pub fn describes_a_problem(&self) -> bool {
        self.values.iter().any(|(field, ..)| field.tells_the_problem())
    }

    pub fn has_attempts(&self) -> bool {
        !self.attempts.is_empty() || !self.get(Field::Action).is_empty()
    }

    /// When its action was taken. A time of day alone is put on some day, so that it gives an order.
    pub fn moment(&self, order: Option<DateOrder>) -> Option<Moment> {
        let at = Some(self.get(Field::At)).filter(|at| !at.is_empty())?;
        let is_clock_alone = attempt::is_clock_alone(at);
        let time = if is_clock_alone {
            let start = self.time(Field::StartedAt, order).ok().flatten().unwrap_or_default();
            parse_time(&format!("{} {at}", crate::domain::time::date(start)), order)
        } else {
            parse_time(at, order)
        };
        Some(Moment { time: time.ok()?, is_clock_alone })
    }

    fn identity(&self, setting: Setting) -> Identity {
        match &self.repository {
            Some(repository) => Identity::Id { scope: repository.clone() },
            None => identity(self.get(Field::Id), setting),
        }
    }

    /// The incident, known also as release 0.1 knew it.
    pub fn into_found_with(self, former: Former, setting: Setting) -> Result<Found> {
        let former = former.found(&self, setting).map(Box::new);
        let mut found = self.into_found(setting)?;
        if let Some(former) = former {
            found.identity = Identity::Changed { now: Box::new(found.identity), former };
        }
        Ok(found)
    }

    fn time(&self, field: Field, order: Option<DateOrder>) -> Result<Option<Timestamp>> {
        // A column such as "Resolved" may hold yes and no.
        let value = Some(self.get(field)).filter(|value| match field {
            Field::StartedAt => !value.is_empty() && !value.eq_ignore_ascii_case("unknown"),
            _ => value.len() > 1 && value.contains(|c: char| c.is_ascii_digit()),
        });
        let read = |value| match self.day_for(value) {
            Some(day) => parse_time(&format!("{day} {value}"), order),
            None => parse_time(value, order),
        };
        value.map(read).transpose()
    }

    /// Beside `Date`, a `Start time` or `End time` is a time of day alone.
    fn day_for(&self, value: &str) -> Option<&str> {
        let day = self.all(Field::StartedAt).find(|other| !attempt::is_clock_alone(other))?;
        // A spreadsheet gives a date with its midnight.
        attempt::is_clock_alone(value).then(|| day.trim_end_matches(" 00:00:00"))
    }

    /// The incident, which may lack symptoms: another row can supply them.
    fn into_found(mut self, setting: Setting) -> Result<Found> {
        let mut attempts = std::mem::take(&mut self.attempts);
        attempts.extend(attempt::from_fields(&self, setting.order)?);
        attempts.append(&mut self.fixes);
        if attempts.len() > limits::ATTEMPTS {
            return Err(limits::too_many_attempts());
        }
        let (title, symptoms) = self.title_and_symptoms();
        let own_source = Some(self.get(Field::Source)).filter(|source| {
            text::is_url(source) || setting.system == Some("") && !source.is_empty()
        });
        let mut incident = Incident {
            id: self.get(Field::Id).to_owned(),
            title: title.to_owned(),
            symptoms: symptoms.to_owned(),
            service: self.service().to_owned(),
            source: own_source.unwrap_or(setting.context.input.source()).to_owned(),
            started_at: self.start(setting.order)?,
            ended_at: self.time(Field::EndedAt, setting.order)?,
            cause: self.get(Field::Cause).to_owned(),
            alert: self.get(Field::Alert).to_owned(),
            attempts,
            ..Incident::default()
        };
        if self.day_for(self.get(Field::EndedAt)).is_some()
            && incident.ended_at < incident.started_at
        {
            let day = jiff::SignedDuration::from_hours(24);
            incident.ended_at = incident.ended_at.and_then(|end| end.checked_add(day).ok());
        }
        self.add_story(&mut incident, setting);
        if incident.symptoms.is_empty() {
            let name = if incident.title.is_empty() { &incident.alert } else { &incident.title };
            incident.symptoms = name.clone();
        }
        let identity = self.identity(setting);
        (incident.environment, incident.signs) = (self.environment, self.signs);
        let written: Vec<_> = self.values.iter().map(|(.., value)| value.as_str()).collect();
        let secrets = crate::domain::Secrets::found_in(&written.join("\n;\n"));
        Ok(Found { identity, incident, retells: None, secrets })
    }

    fn title_and_symptoms(&self) -> (&str, &str) {
        match [Field::Title, Field::Summary, Field::Symptoms].map(|field| self.get(field)) {
            ["", summary, symptoms] if !symptoms.is_empty() || !summary.contains('\n') => {
                (summary, symptoms)
            }
            // PagerDuty's summary is the title behind a number.
            [title, summary, ""] if title.is_empty() || !summary.ends_with(title) => {
                (title, summary)
            }
            [title, _, symptoms] => (title, symptoms),
        }
    }

    /// Several services are as good as none: naming one would hide a failure from the others.
    fn service(&self) -> &str {
        let best = self.get(Field::Service);
        let of_service = self.values.iter().filter(|(field, ..)| *field == Field::Service);
        let rank = of_service.clone().map(|(_, rank, _)| *rank).min();
        let has_rival = of_service.into_iter().any(|(_, r, name)| Some(*r) == rank && name != best);
        if has_rival || best.contains([',', ';', '\n']) { "" } else { best }
    }

    /// Spreadsheets often keep the date and the time of day in two columns.
    fn start(&self, order: Option<DateOrder>) -> Result<Option<Timestamp>> {
        let (date, time) = (self.get(Field::StartedAt), self.get(Field::At));
        if !time.is_empty()
            && let Ok(moment) = parse_time(&format!("{date} {time}"), order)
        {
            return Ok(Some(moment));
        }
        self.time(Field::StartedAt, order)
    }

    /// Keeps the free text for recall, and reads attempts from it unless the record lists its own.
    fn add_story(&self, incident: &mut Incident, setting: Setting) {
        let is_native = setting.system == Some("");
        // Jira's Resolution is a status word.
        let resolutions = self.all(Field::Resolution).filter(|text| text.contains(' '));
        let resolutions: Vec<_> = resolutions.collect();
        let notes = self.all(Field::Note).filter(|_| self.get(Field::Action).is_empty());
        let told: Vec<_> = self.all(Field::Details).chain(notes).collect();
        let updates: Vec<_> =
            told.iter().copied().chain(self.comments.iter().map(String::as_str)).collect();
        if is_native && resolutions.is_empty() {
            incident.details = updates.join("\n");
            return;
        }
        let mut story = document::read_fields(&incident.symptoms, &updates, &resolutions);
        if !self.comments.is_empty() {
            story.extraction.iter_mut().for_each(|read| read.symptoms = false);
            // A thin description is topped up from what follows it.
            let mut own = told.iter().copied().chain([incident.symptoms.as_str()]);
            let last = text::sentences(&story.symptoms).pop().unwrap_or_default();
            if !own.any(|text| words::holds(text, last)) {
                story.symptoms = document::read_fields(&incident.symptoms, &told, &[]).symptoms;
            }
        }
        if incident.attempts.is_empty() {
            incident.attempts = story.attempts;
            incident.extraction = story.extraction;
            incident.extraction.iter_mut().for_each(|read| read.symptoms &= !is_native);
        }
        if !is_native {
            incident.symptoms = story.symptoms;
            incident.title = clip(&text::squeeze(&incident.title), limits::TITLE_CHARS).to_owned();
        }
        if incident.cause.is_empty() {
            incident.cause = story.cause;
        }
        (incident.details, incident.extras) = (story.details, story.extras);
        if !incident.details.is_empty() {
            let (_, description) = self.title_and_symptoms();
            let source = [&[description][..], &updates, &resolutions].concat().join("\n");
            document::outline::keep_other_words(incident, &source);
        }
    }
}

pub fn require_symptoms(found: Found) -> Result<Found> {
    if found.incident.symptoms.is_empty() {
        return Err(Error::new("no symptoms, title or description")
            .hint("add one, or name its column or key with --map symptoms=NAME"));
    }
    Ok(found)
}

fn identity(id: &str, setting: Setting) -> Identity {
    let scope = match setting.system {
        _ if id.is_empty() => return Identity::Fields,
        Some(system) => system.to_owned(),
        None if id.contains(char::is_alphabetic) => String::new(),
        // Every spreadsheet has a row 1.
        None => match setting.context.input {
            input if input.can_be_read_twice() => input.file_name().unwrap_or_default(),
            _ => return Identity::Fields,
        },
    };
    Identity::Id { scope }
}

/// `postgres=14, cluster=prod-eu`, a JSON object, or a bare name such as `production`.
fn pairs_in(value: &str) -> Environment {
    if let Ok(object @ serde_json::Value::Object(_)) = serde_json::from_str(value) {
        return environment_of(&object);
    }
    if !value.contains(['=', ':']) {
        let name = Some(value).filter(|value| !value.contains(char::is_whitespace));
        return name.map(|name| ("environment".to_owned(), name.to_owned())).into_iter().collect();
    }
    let is_spaced = value.matches('=').count() > 1 && !value.contains([',', ';', '\n']);
    value
        .split(|c| matches!(c, ',' | ';' | '\n') || is_spaced && c == ' ')
        .filter_map(|pair| pair.split_once('=').or_else(|| pair.split_once(": ")))
        .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
        .filter(|(key, _)| !key.is_empty() && !key.contains(' '))
        .collect()
}
