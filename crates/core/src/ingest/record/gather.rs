//! From the cells of a row, or the keys of an object, to a record. What is not read is named.

use std::collections::{BTreeMap, HashMap};

use super::{
    Field, Leftovers, Meaning, Record, Setting, Slot, attempt, is_one_statement,
    journal::{self, Entry},
    leftovers::is_phrase,
    names::is_comment,
    order, pairs_in, plain, tools,
};
use crate::{
    domain::{Outcome, words},
    ingest::{document, parse_time},
    lexicon::text::{self, patterns},
};

/// These keep the work on a row of thousands of like-named columns linear.
const MOST_DESCRIPTIONS: usize = 4;
const MOST_COMPARED: usize = 200;

/// What one column or key holds.
pub struct Cell<'a> {
    pub name: &'a str,
    pub meaning: Option<Meaning>,
    pub slot: Option<Slot>,
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// Release 0.1 passed it over, so a bad value in it must not fail the record.
    pub is_optional: bool,
}

patterns! {
    /// Notion writes a related page as `checkout (https://www.notion.so/...)`.
    PAGE_LINK = r" \((?:https?://[^ ]+|[^ ]+\.(?:md|html|csv))\)";
    BULLET = r"(?m)^[-*•] +";
    /// GitHub's issue forms write this under a question that was left open.
    NO_RESPONSE = r"(?mR)^### [^\n]*[\r\n]+_No response_$";
}

pub fn gather(cells: Vec<Cell>, setting: Setting, leftovers: &mut Leftovers) -> Record {
    let mut gatherer = Gatherer {
        setting,
        leftovers,
        record: Record::default(),
        names: Vec::new(),
        comments: Vec::new(),
        attempts: BTreeMap::new(),
    };
    for mut cell in cells {
        cell.entries.retain(|entry| !text::is_blank(&entry.text));
        if !cell.entries.is_empty() {
            gatherer.take(cell);
        }
    }
    gatherer.finish()
}

struct Gatherer<'a, 'b> {
    setting: Setting<'a>,
    leftovers: &'b mut Leftovers,
    record: Record,
    /// Where each of the record's values came from.
    names: Vec<&'a str>,
    comments: Vec<Entry>,
    attempts: BTreeMap<usize, SlotValues<'a>>,
}

#[derive(Default)]
struct SlotValues<'a> {
    fields: Record,
    names: Vec<&'a str>,
    /// Its action is in a column such as `Mitigation`, which is read as prose in any case.
    is_prose: bool,
}

impl<'a> Gatherer<'a, '_> {
    fn is_native(&self) -> bool {
        self.setting.system == Some("")
    }

    fn take(&mut self, Cell { name, meaning, slot, entries, is_optional }: Cell<'a>) {
        let field = meaning.as_ref().and_then(Meaning::field);
        if let Some(Slot { attempt, field: part }) = slot {
            let values = self.attempts.entry(attempt).or_default();
            values.fields.add(&Meaning::Field(part, 0), &journal::joined(&entries, "\n"));
            values.names.push(name);
            let has_words = entries.iter().any(|entry| entry.text.trim().contains(' '));
            if !has_words || !matches!(field, Some(Field::Details | Field::Resolution)) {
                return;
            }
            values.is_prose = true;
        }
        match meaning {
            Some(Meaning::Field(field @ (Field::Details | Field::Note), rank)) => {
                entries.into_iter().for_each(|entry| self.take_update(name, field, rank, entry));
            }
            Some(Meaning::Field(field @ (Field::Symptoms | Field::Cause), rank)) => {
                let whole = journal::joined(&entries, "\n");
                self.take_value(name, field, rank, &whole, is_optional);
            }
            Some(Meaning::Field(field, rank)) => {
                for entry in &entries {
                    self.take_value(name, field, rank, entry.text.trim(), is_optional);
                }
            }
            Some(key) => entries.iter().for_each(|entry| self.record.add(&key, &entry.text)),
            None => {
                for Entry { text, .. } in entries {
                    match self.work_notes(&text) {
                        Some(notes) => self.comments.extend(notes),
                        None => self.leftovers.ignore(name, is_phrase(&text)),
                    }
                }
            }
        }
    }

    fn work_notes(&self, cell: &str) -> Option<Vec<Entry>> {
        journal::work_notes(cell, self.setting.system == Some("servicenow"), self.setting.order)
    }

    fn take_update(&mut self, name: &'a str, field: Field, rank: usize, entry: Entry) {
        let cell = entry.text.trim();
        if let Some(notes) = self.work_notes(cell) {
            self.comments.extend(notes);
        } else if let Some(comment) = journal::jira_comment(cell) {
            self.comments.extend(Some(comment).filter(|comment| !comment.text.is_empty()));
        } else if field == Field::Note && !entry.stamp.is_empty() && !self.is_native() {
            self.comments.push(entry);
        } else {
            let reordered = journal::reordered_log(cell, self.setting.order);
            let text = reordered.as_deref().unwrap_or(cell);
            // A status page's postmortem is written after its last update.
            if (is_comment(name) || plain(name) == "postmortembody") && !self.is_native() {
                self.comments.push(Entry { text: text.to_owned(), stamp: entry.stamp.clone() });
            } else if plain(name) == "body" && !self.is_native() {
                self.keep(name, field, rank, &NO_RESPONSE.replace_all(text, ""));
            } else {
                self.keep(name, field, rank, text);
            }
        }
    }

    fn take_value(
        &mut self,
        name: &'a str,
        field: Field,
        rank: usize,
        value: &str,
        is_optional: bool,
    ) {
        let is_stated = rank == 0 || self.is_native();
        let has_digit = value.contains(|c: char| c.is_ascii_digit());
        match field {
            // Go writes an unset time as the year one.
            Field::StartedAt | Field::EndedAt if value.starts_with("0001-01-01") => {}
            Field::EndedAt if !has_digit => self.leftovers.ignore(name, false),
            Field::StartedAt | Field::EndedAt if is_optional => {
                match parse_time(value, self.setting.order) {
                    Ok(_) => self.keep(name, field, rank, value),
                    Err(error) => {
                        self.leftovers.doubt(name, || format!("{name} is left out: {error}"))
                    }
                }
            }
            // It would tie the failures to a service that nobody asks about.
            Field::Service if !is_stated && value.split(',').all(words::is_opaque_id) => {
                self.leftovers.doubt(name, || {
                    format!("{name} holds an internal id, which names no service; export names, or pass --service")
                });
            }
            Field::Service if !is_stated => {
                self.keep(name, field, rank, &PAGE_LINK.replace_all(value, ""));
            }
            Field::Source if !self.is_native() && !text::is_url(value) => {
                self.leftovers.ignore(name, is_phrase(value));
            }
            // Jira's Resolution is a status, such as "Won't Do".
            Field::Resolution
                if !value.contains(' ') && value.chars().count() < 12
                    || self.setting.system == Some("jira")
                        && !is_stated
                        && !name.contains('(')
                        && text::word_count(value) <= 3 =>
            {
                self.leftovers.ignore(name, false);
            }
            Field::Environment => {
                let pairs = pairs_in(&BULLET.replace_all(value, ""));
                if pairs.is_empty() {
                    self.leftovers.ignore(name, is_phrase(value));
                }
                self.record.environment.extend(pairs);
            }
            Field::Symptoms | Field::Cause | Field::Resolution => {
                let notes = self.work_notes(value).map(|notes| journal::joined(&notes, "\n\n"));
                self.keep(name, field, rank, notes.as_deref().unwrap_or(value));
            }
            _ => self.keep(name, field, rank, value),
        }
    }

    fn keep(&mut self, name: &'a str, field: Field, rank: usize, value: &str) {
        self.record.add(&Meaning::Field(field, rank), value);
        self.names.resize(self.record.values.len(), name);
    }

    fn finish(mut self) -> Record {
        let comments = journal::merged(std::mem::take(&mut self.comments), self.setting.order);
        self.record.comments = comments.into_iter().map(|comment| comment.text).collect();
        self.know_by_repository();
        self.add_attempts();
        if !self.is_native() {
            self.read_the_fix();
            self.describe();
        }
        self.name_the_unused();
        self.record
    }

    /// Every repository has an issue 7, and its link says whose this one is.
    fn know_by_repository(&mut self) {
        let source = self.record.get(Field::Source).to_owned();
        let is_stated = self.record.values.iter().any(|(f, rank, _)| (*f, *rank) == (Field::Id, 0));
        let issue = tools::issue_at(&source).filter(|_| !self.is_native() && !is_stated);
        let Some((repository, number)) = issue else { return };
        let mut values = self.record.values.iter_mut();
        if let Some((_, rank, _)) = values.find(|(f, _, id)| *f == Field::Id && id == number) {
            *rank = 0;
            self.record.repository = Some(repository);
        }
    }

    fn add_attempts(&mut self) {
        let mut attempts = Vec::new();
        let shared = [Field::StartedAt, Field::Author, Field::Confirmed]
            .map(|field| (Meaning::Field(field, 1), self.record.get(field)));
        for SlotValues { mut fields, names, is_prose } in
            std::mem::take(&mut self.attempts).into_values()
        {
            let is_worded = attempt::outcome_of(fields.get(Field::Outcome)).is_err();
            if is_prose && (is_worded || fields.get(Field::Outcome).is_empty()) {
                let outcome = fields.get(Field::Outcome);
                let unread = names.last().filter(|_| !outcome.is_empty());
                unread.into_iter().for_each(|name| self.leftovers.ignore(name, is_phrase(outcome)));
                continue;
            }
            shared.iter().for_each(|(meaning, value)| fields.add(meaning, value));
            match attempt::leniently(&fields, self.setting.order, self.leftovers) {
                Some(attempt) => attempts.push((fields.moment(self.setting.order), attempt)),
                None => names.iter().for_each(|name| self.leftovers.ignore(name, false)),
            }
        }
        self.record.attempts = order::by_moment(attempts);
    }

    /// A row may list what was tried in vain, and tell the fix in a column of prose.
    fn read_the_fix(&mut self) {
        let record = &mut self.record;
        let has_success = attempt::outcome_of(record.get(Field::Outcome)) == Ok(Outcome::Success)
            || record.attempts.iter().any(|one| one.outcome == Outcome::Success);
        // `Mitigation` beside `Result` is the action itself.
        let listed = || record.attempts.iter().map(|one| one.action.as_str());
        let is_own = |text: &&str| listed().chain([record.get(Field::Action)]).all(|a| a != *text);
        let told: Vec<_> =
            record.all(Field::Resolution).filter(is_own).take(MOST_DESCRIPTIONS).collect();
        if record.has_attempts() && !has_success && !told.is_empty() {
            record.fixes = document::read_fields("", &[], &told).attempts;
            record.fixes.retain(|one| one.outcome == Outcome::Success);
        }
    }

    /// Settles what the description is, so that no comment is taken for one.
    fn describe(&mut self) {
        let (title, description) = self.record.title_and_symptoms();
        let (title, description) = (title.to_owned(), description.to_owned());
        let values = || self.record.values.iter().zip(&self.names);
        let is_stated = values().any(|((field, rank, _), name)| {
            *field == Field::Symptoms && (*rank == 0 || plain(name).starts_with("symptom"))
        });
        if description.is_empty() {
            let is_body = |((field, _, text), name): (&(Field, usize, String), &&str)| {
                *field == Field::Details && plain(name) == "body" && !is_one_statement(text)
            };
            let has_story = values().any(|((f, ..), _)| matches!(f, Field::Details | Field::Note));
            let has_more =
                !self.record.comments.is_empty() || !self.record.get(Field::Resolution).is_empty();
            let body = values().position(is_body).filter(|_| !title.is_empty());
            if let Some((field, ..)) = body.and_then(|at| self.record.values.get_mut(at)) {
                *field = Field::Symptoms;
            } else if has_more && !has_story {
                let alert = self.record.get(Field::Alert).to_owned();
                self.keep("", Field::Symptoms, 0, if title.is_empty() { &alert } else { &title });
            }
        } else if !is_stated {
            // A summary beside a title, or a customer impact beside a description, says more.
            let adds = |text: &str| {
                is_phrase(text)
                    && [&title, &description].iter().all(|known| {
                        known.is_empty() || !known.contains(text) && !text.ends_with(known.as_str())
                    })
            };
            let of =
                |wanted| self.record.all(wanted).take(MOST_DESCRIPTIONS).filter(|text| adds(text));
            let parts = of(Field::Summary).chain([description.as_str()]).chain(of(Field::Symptoms));
            let whole = parts.collect::<Vec<_>>().join("\n\n");
            if whole != description {
                self.keep("", Field::Symptoms, 0, &whole);
            }
        }
    }

    /// Names the columns that lost to another for the same field, or describe no action.
    fn name_the_unused(&mut self) {
        let record = &self.record;
        let has_action = !record.get(Field::Action).is_empty();
        let (title, description) = record.title_and_symptoms();
        let mut winners = HashMap::new();
        for (at, ((field, _, value), name)) in record.values.iter().zip(&self.names).enumerate() {
            let winner = *winners.entry(*field).or_insert_with(|| record.get(*field));
            let is_used = match field {
                Field::Details | Field::Resolution | Field::At => true,
                Field::Note if !has_action => true,
                Field::Author | Field::Confirmed if !record.attempts.is_empty() => true,
                field if field.is_of_an_attempt() => has_action && value == winner,
                Field::Title | Field::Summary | Field::Symptoms => {
                    value == title || at < MOST_COMPARED && description.contains(value.as_str())
                }
                Field::StartedAt
                    if record.day_for(winner) == Some(value.trim_end_matches(" 00:00:00")) =>
                {
                    true
                }
                _ => value == winner,
            };
            if !is_used && !name.is_empty() {
                self.leftovers.ignore(name, is_phrase(value));
            }
        }
    }
}
