//! Rows that share an id, held until the last of them and then joined.

use std::{
    collections::BTreeMap,
    ops::ControlFlow::{self, Continue},
};

use crate::{
    domain::{Attempt, Basis, Incident, Outcome, same_service, words},
    error::{Error, Result},
    ingest::{
        Found, Identity, Item, Sink,
        likeness::{MOST_NAMESAKES, has_another_service, is_days_apart, shared_wording},
        limits,
        record::{Leftovers, Moment, by_moment, require_symptoms},
    },
    sorting::Sorting,
};

/// Below this, two rows word different problems.
const LITTLE_IN_COMMON: f32 = 0.25;

pub struct Row {
    pub line: usize,
    pub bytes: usize,
    pub found: Found,
    /// Of its attempt.
    pub moment: Option<Moment>,
    pub describes_a_problem: bool,
}

/// Incidents that wait for more rows.
#[derive(Default)]
pub struct Groups {
    /// An id has several only if it is reused.
    waiting: BTreeMap<String, Vec<Group>>,
    /// The id of the row above, which stays open in case the next row leaves its id blank.
    pub latest: String,
    pub bytes: usize,
}

struct Group {
    line: usize,
    bytes: usize,
    /// Without its attempts.
    found: Found,
    rows: Vec<Tried>,
    attempts: usize,
}

/// What one row adds to its incident.
struct Tried {
    attempts: Vec<Attempt>,
    moment: Option<Moment>,
    date: Option<Moment>,
}

impl Groups {
    pub fn add(&mut self, id: &str, mut row: Row, leftovers: &mut Leftovers) -> Result<()> {
        let groups = self.waiting.entry(id.to_owned()).or_default();
        let own = groups.iter().rposition(|group| !group.is_another_than(&row));
        let bytes = row.bytes;
        if let Some(group) = own.and_then(|at| groups.get_mut(at)) {
            group.take(row, leftovers)?;
        } else if groups.len() == MOST_NAMESAKES {
            let message = format!("more than {MOST_NAMESAKES} incidents have the id {id}");
            return Err(Error::new(message).hint("name the column of ids with --map id=COLUMN"));
        } else {
            let tried = Tried::taken_from(&mut row);
            let (line, found, attempts) = (row.line, row.found, tried.attempts.len());
            groups.push(Group { line, bytes, found, rows: vec![tried], attempts });
        }
        self.bytes += bytes;
        Ok(())
    }

    /// Hands over the incidents of an id that does not come again.
    pub fn release(&mut self, id: &str, sink: Sink) -> ControlFlow<()> {
        for group in self.waiting.remove(id).unwrap_or_default() {
            self.bytes -= group.bytes;
            sink(group.into_item())?;
        }
        Continue(())
    }

    pub fn finish(&mut self, sink: Sink) -> ControlFlow<()> {
        let mut groups: Vec<_> =
            std::mem::take(&mut self.waiting).into_values().flatten().collect();
        groups.order_by_key(|group| group.line);
        groups.into_iter().try_for_each(|group| sink(group.into_item()))
    }
}

impl Tried {
    fn taken_from(row: &mut Row) -> Self {
        let incident = &mut row.found.incident;
        let attempts = std::mem::take(&mut incident.attempts);
        let on_a_day = |time| Moment { time, is_clock_alone: false };
        let moment = row.moment.or_else(|| attempts.first()?.at.map(on_a_day));
        Self { attempts, moment, date: incident.started_at.map(on_a_day) }
    }
}

fn scope(identity: &Identity) -> &str {
    match identity {
        Identity::Changed { now, .. } => scope(now),
        Identity::Id { scope } => scope,
        _ => "",
    }
}

impl Group {
    fn is_another_than(&self, row: &Row) -> bool {
        let (first, next) = (&self.found.incident, &row.found.incident);
        let scopes = [&self.found, &row.found].map(|found| scope(&found.identity));
        let is_elsewhere = scopes.iter().all(|scope| scope.contains('/')) && scopes[0] != scopes[1];
        is_elsewhere
            || row.describes_a_problem
                && !first.symptoms.is_empty()
                && (has_another_service(first, next) || is_days_apart(first, next))
                && shared_wording(first, next) < LITTLE_IN_COMMON
    }

    fn take(&mut self, mut row: Row, leftovers: &mut Leftovers) -> Result<()> {
        let mut tried = Tried::taken_from(&mut row);
        if self.attempts + tried.attempts.len() > limits::ATTEMPTS {
            return Err(limits::too_many_attempts());
        }
        let (first, next) = (&mut self.found.incident, row.found.incident);
        for attempt in &mut tried.attempts {
            if !first.service.is_empty()
                && !next.service.is_empty()
                && !same_service(&first.service, &next.service)
            {
                attempt.service = Some(next.service.clone());
            }
            if !first.environment.is_empty()
                && !next.environment.is_empty()
                && next.environment != first.environment
            {
                attempt.environment = Some(next.environment.clone());
            }
        }
        let is_reworded = row.describes_a_problem
            && !first.symptoms.is_empty()
            && shared_wording(first, &next) < LITTLE_IN_COMMON;
        if is_reworded {
            leftovers.doubt("symptoms of one id", || {
                let (id, kept) = (&first.id, words::excerpt(first.headline(), 40));
                format!("this row joins {id} ({kept}), though it tells other symptoms; if it is another incident, give it another id")
            });
        }
        join(first, next, is_reworded);
        self.attempts += tried.attempts.len();
        self.rows.extend(Some(tried).filter(|tried| !tried.attempts.is_empty()));
        self.bytes += row.bytes;
        Ok(())
    }

    /// A log may run newest first, and its only column of times may be the one for the date.
    fn into_item(mut self) -> Item {
        let has_moments = self.rows.iter().any(|row| row.moment.is_some());
        let timed = |row: Tried| (if has_moments { row.moment } else { row.date }, row.attempts);
        let rows = by_moment(self.rows.into_iter().map(timed).collect());
        let mut attempts: Vec<_> = rows.into_iter().flatten().collect();
        // Each row may repeat the resolution, and one of them may list the fix.
        let is_listed = |one: &Attempt| one.basis != Basis::Prose;
        let has_fix = attempts.iter().any(|one| is_listed(one) && one.outcome == Outcome::Success);
        if attempts.iter().any(is_listed) {
            let is_told_fix =
                |one: &mut Attempt| !is_listed(one) && one.outcome == Outcome::Success;
            let mut told: Vec<_> = attempts.extract_if(.., is_told_fix).collect();
            told.dedup_by(|one, other| one.quote == other.quote);
            attempts.extend(told.into_iter().filter(|_| !has_fix));
        }
        self.found.incident.attempts = attempts;
        Item::read_at(self.line, require_symptoms(self.found))
    }
}

/// Adds what a later row says of the incident, and the first did not.
fn join(first: &mut Incident, next: Incident, is_reworded: bool) {
    if first.environment.is_empty() {
        first.environment = next.environment;
    }
    first.started_at = [first.started_at, next.started_at].into_iter().flatten().min();
    first.ended_at = first.ended_at.max(next.ended_at);
    if first.details.is_empty() {
        first.extras = next.extras;
    }
    for more in [if is_reworded { &next.symptoms } else { "" }, &next.details] {
        let has_room = first.details.len() + more.len() < limits::DETAILS_CHARS;
        if first.details.is_empty() {
            first.details = crate::lexicon::text::clip(more, limits::DETAILS_CHARS).to_owned();
        } else if has_room && !first.details.contains(more) {
            first.details.extend(["\n", more]);
        }
    }
    // Its attempts come from several rows, and are not read from its story again.
    first.extraction = None;
    for (kept, offered) in [
        (&mut first.title, next.title),
        (&mut first.symptoms, next.symptoms),
        (&mut first.service, next.service),
        (&mut first.cause, next.cause),
        (&mut first.alert, next.alert),
    ] {
        if kept.is_empty() {
            *kept = offered;
        }
    }
}
