//! Mending what a reader made of a report: an attempt that it missed, and the symptoms.

use std::collections::BTreeSet;

use super::{
    Amendment, App,
    guesses::MISREAD,
    problem::{LONGEST_CAUSE, bounded},
    story,
};
use crate::{
    domain::{Attempt, Basis, Entry, Event, Incident, Outcome, short_digest, words},
    error::{Error, Result},
    history, reading,
    store::{Text, nonce},
};

const LONGEST_SYMPTOMS: usize = 4 * LONGEST_CAUSE;

impl App {
    /// The one line of an incident that `line` names: by its number among the picked ones, or by
    /// some of its words.
    pub fn line_of(&self, incident: &Incident, line: &str) -> Result<String> {
        let id = &incident.id;
        let found = match line.trim().parse::<usize>() {
            Ok(number) => Vec::from_iter(
                number.checked_sub(1).and_then(|at| story::picked_lines(incident).get(at).copied()),
            ),
            Err(_) => story::lines_holding(incident, line),
        };
        let (count, line) = (found.len(), words::excerpt(line, 40));
        match found.as_slice() {
            [only] => Ok(reading::quote(only).to_owned()),
            [] => Err(Error::usage(format!("{id} has no line {line:?}")).hint(format!(
                "give a number from `faildna confirm --incident {id} --list`, or words from `faildna show {id} --story`"
            ))),
            _ => Err(Error::usage(format!("{count} lines of {id} hold {line:?}"))
                .hint("give more words of the one that you mean")),
        }
    }

    /// Stores, on a person's word, the attempt that `quote` tells of. `how.action` may be free text.
    /// It takes the place of a guess at that remedy in that line.
    pub async fn add_missed(
        &self,
        incident: &Incident,
        quote: &str,
        outcome: Outcome,
        how: &Amendment,
    ) -> Result<Attempt> {
        let done = how.action.as_deref().unwrap_or(quote);
        bounded("the action", done, LONGEST_CAUSE)?;
        let (service, environment) = (incident.known_service(), &incident.environment);
        let described = self.describe_attempt(done, &[].into(), service, environment, false)?;
        let is_it = |known: &&Attempt| {
            (known.quote.as_str(), known.outcome) == (quote, outcome)
                && (how.action.is_none() || known.action == described.action)
        };
        match incident.active_attempts().find(is_it) {
            Some(known) if known.confirmed => return Ok(known.clone()),
            Some(known) => {
                let how = Amendment { kind: how.kind, ..Amendment::default() };
                return self.confirm(incident, known, &how).await;
            }
            None => {}
        }
        let kind = how.kind.unwrap_or(described.kind);
        let is_misreading = |known: &&Attempt| {
            known.is_unchecked_reading()
                && (known.quote.as_str(), known.kind) == (quote, kind)
                && known.outcome != outcome
                // To lift a stated failure takes a reason.
                && (known.inferred || !known.outcome.is_failure())
        };
        for misread in incident.active_attempts().filter(is_misreading) {
            self.retract(incident, misread, MISREAD).await?;
        }
        let attempt = Attempt {
            id: short_digest(&[&nonce()?]),
            kind,
            outcome,
            confirmed: true,
            basis: Basis::Person,
            quote: quote.to_owned(),
            author: self.config.author.clone(),
            // It has its incident's time, environment and signs. Its place among the others is
            // unknown, so it cannot soften a failure by having worked later.
            environment: None,
            signs: Some(incident.signs.clone()).filter(|signs| !signs.is_empty()),
            after: Some(BTreeSet::new()),
            ..described
        };
        self.write(&incident.key, &[Event::Attempt(Box::new(attempt.clone()))]).await?;
        Ok(attempt)
    }

    /// Makes `symptoms` what the incident is matched by. Whether that is news.
    pub async fn state_symptoms(&self, incident: &Incident, symptoms: &str) -> Result<bool> {
        bounded("the symptoms", symptoms, LONGEST_SYMPTOMS)?;
        let symptoms = self.secrets().text(symptoms.trim());
        if words::split(&symptoms).is_empty() {
            return Err(Error::usage("the symptoms are empty")
                .hint("say what was seen first, as you would type it in an outage"));
        }
        if symptoms == incident.symptoms && incident.symptoms_by.is_some() {
            return Ok(false);
        }
        let log = self.store.log_of([incident.key.clone()]).await?;
        let mut entries = Vec::new();
        let events = history::restate_symptoms(&log, &incident.key, &symptoms, self.stamp());
        for (key, event) in &events {
            for event in event.herald().iter().chain([event]) {
                entries.push(Entry::seal(key, event, "")?);
            }
        }
        self.store.append_locally(&entries).await?;
        // Without an embedder the words are safe all the same, and get their vectors later.
        if let Ok((space, _)) = self.embed_query(&symptoms).await {
            for event in entries.iter().filter_map(Entry::event) {
                if let Event::Incident { record, .. } = event {
                    self.vectors_of([&Text::of(&record.description())], &space).await?;
                }
            }
        }
        self.store.contact(crate::store::Depth::Brief, &crate::progress::Silent).await;
        Ok(true)
    }
}
