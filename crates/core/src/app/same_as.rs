//! "This is INC-87 again": a person's word that two incidents are one problem, in any wording.

use std::collections::BTreeSet;

use super::{
    App, Assessment, Match, Problem,
    problem::{LONGEST_TEXT, bounded},
};
use crate::{
    domain::{Attempt, Entry, Event, Incident, Key, Outcome, SameAs, Status, same_service},
    error::{Error, Result},
};

/// How far one answer follows such statements: incidents in all, and steps from the first.
const MOST_JOINED: usize = 500;
const MOST_HOPS: usize = 24;

/// The incidents that people have joined to some others.
pub(super) struct Joined {
    /// The nearest first.
    pub incidents: Vec<Incident>,
    /// There are more, beyond the limits.
    pub is_cut_short: bool,
}

impl App {
    /// Says that two incidents are one problem. Whether that is news.
    pub async fn state_same_problem(&self, one: &Incident, other: &Incident) -> Result<bool> {
        if one.key == other.key {
            return Err(Error::usage(format!("--same-as {} names this very incident", other.id))
                .hint("name an earlier one, as `faildna recall` lists them"));
        }
        let is_news = !(one.is_same_problem_as(other) && other.is_same_problem_as(one));
        if is_news {
            self.store.append(&self.same_as_entries(one, other, None)?).await?;
        }
        Ok(is_news)
    }

    /// Stores the `same_as` of `problem` for the incident that it turned out to be. The other's
    /// id, if that is news.
    pub(super) async fn state_named_problem(
        &self,
        incident: &Incident,
        problem: &Problem,
    ) -> Result<Option<String>> {
        let Some(id) = &problem.same_as else { return Ok(None) };
        let (own, other) = (self.incident(incident.key.as_str()).await?, self.incident(id).await?);
        let is_news = own.key != other.key && self.state_same_problem(&own, &other).await?;
        Ok(is_news.then_some(other.id))
    }

    /// Takes that back. It lifts each one's failures from the other's wording, so it takes a reason.
    pub async fn retract_same_problem(
        &self,
        one: &Incident,
        other: &Incident,
        reason: &str,
    ) -> Result<bool> {
        bounded("the reason", reason, LONGEST_TEXT)?;
        if reason.trim().is_empty() {
            return Err(Error::usage("a retraction needs a reason")
                .hint("say how the two differ, with --reason"));
        }
        let stands = one.is_same_problem_as(other) || other.is_same_problem_as(one);
        if stands {
            self.store.append(&self.same_as_entries(one, other, Some(reason.trim()))?).await?;
        }
        Ok(stands)
    }

    /// For both incidents, and about each record of the other that has been named before.
    fn same_as_entries(
        &self,
        one: &Incident,
        other: &Incident,
        retraction: Option<&str>,
    ) -> Result<Vec<Entry>> {
        let sides = [(one, other), (other, one)];
        let earlier = |(own, other): (&Incident, &Incident)| -> Vec<SameAs> {
            own.same_as.iter().filter(|said| other.has_key(&said.other)).cloned().collect()
        };
        let last = sides.into_iter().flat_map(earlier).map(|said| said.number).max();
        let stamp = self.stamp();
        let mut entries = Vec::new();
        for (own, other) in sides {
            let named = earlier((own, other)).into_iter().map(|said| said.other);
            for key in named.chain([other.key.clone()]).collect::<BTreeSet<_>>() {
                let said = SameAs {
                    other: key,
                    number: last.unwrap_or(0).saturating_add(1),
                    retracted: retraction.is_some(),
                    reason: self.secrets().text(retraction.unwrap_or_default()),
                    author: stamp.author.clone(),
                    at: stamp.at,
                };
                entries.push(Entry::seal(&own.key, &Event::SameAs(said), "")?);
            }
        }
        Ok(entries)
    }

    /// Those that a person has joined to this very incident, and that are not forgotten.
    pub async fn same_problems(&self, incident: &Incident) -> Result<Vec<Incident>> {
        Ok(self.store.log_of(incident.same_problems().cloned()).await?.into_incidents())
    }

    /// The entries by which the incidents that were joined through `leaving` stay one problem.
    pub(super) async fn bridge_over(&self, leaving: &Incident) -> Result<Vec<Entry>> {
        let others = self.same_problems(leaving).await?;
        let Some((first, rest)) = others.split_first() else { return Ok(Vec::new()) };
        let apart = rest.iter().filter(|one| !one.is_same_problem_as(first));
        let entries = apart.map(|one| self.same_as_entries(one, first, None));
        Ok(entries.collect::<Result<Vec<_>>>()?.concat())
    }

    /// All that is joined to `known`, at any remove, but not to or through one of `ruled_out`.
    pub(super) async fn joined_to(
        &self,
        known: &[&Incident],
        ruled_out: &BTreeSet<Key>,
    ) -> Result<Joined> {
        let keys = |one: &Incident| one.records().map(|own| own.key.clone()).collect::<Vec<_>>();
        let mut seen: BTreeSet<Key> = known.iter().flat_map(|one| keys(one)).collect();
        let mut wanted: BTreeSet<Key> =
            known.iter().flat_map(|one| one.same_problems()).cloned().collect();
        let mut incidents = Vec::new();
        for _ in 0..MOST_HOPS {
            wanted = &wanted - &seen;
            let room = MOST_JOINED.saturating_sub(incidents.len());
            let next: Vec<_> = wanted.iter().take(room).cloned().collect();
            if next.is_empty() {
                break;
            }
            seen.extend(next.iter().cloned());
            for incident in self.store.log_of(next).await?.into_incidents() {
                seen.extend(keys(&incident));
                if !ruled_out.iter().any(|key| incident.has_key(key)) {
                    wanted.extend(incident.same_problems().cloned());
                    incidents.push(incident);
                }
            }
        }
        Ok(Joined { incidents, is_cut_short: !wanted.is_subset(&seen) })
    }
}

impl Assessment {
    /// The ids of the other matches that a person has said are the same problem as this one.
    pub fn same_as(&self, found: &Match) -> Vec<String> {
        if found.incident.same_as.is_empty() {
            return Vec::new();
        }
        let others = self.matches.iter().map(|other| &*other.incident);
        let joined = others.filter(|other| found.incident.is_same_problem_as(other));
        joined.map(|other| other.id.clone()).collect()
    }

    /// The look-alike of which it is worth asking whether it is this problem: it leads the
    /// matches, a yes would change a verdict, and nobody has answered for this outage. In replayed
    /// histories, a runner-up or a weak match was hardly ever the one.
    pub fn likely_recurrence(&self) -> Option<&Match> {
        let is_answered = |open: &Incident| !open.same_as.is_empty() || !open.not_same.is_empty();
        if self.problem.same_as.is_some() || self.current().is_some_and(is_answered) {
            return None;
        }
        let service = &self.problem.service;
        let holds_evidence = |found: &&Match| {
            let own = found.incident.known_service();
            let has_outcome = |one: &Attempt| one.outcome != Outcome::Unknown;
            (own.is_empty() || service.is_empty() || same_service(own, service))
                && (found.incident.active_attempts().any(has_outcome)
                    || found.incident.same_problems().next().is_some())
        };
        // An earlier outage in these very words may hold nothing, and then takes no rank.
        let mut past = (self.matches.iter())
            .filter(|found| !found.is_current && (!found.is_same() || holds_evidence(found)));
        let best = past.next().filter(holds_evidence)?;
        // One that is under way is offered to be joined instead.
        let is_under_way =
            best.incident.status == Status::Open && !best.incident.is_stale(self.now);
        (!best.is_same() && !best.is_weak() && !is_under_way).then_some(best)
    }
}
