//! Which further incidents of the nominated wordings are read: all of a few, and of thousands, those
//! that stand for the rest. The verdicts are the same either way.
//!
//! Each incident that is read is held against its summary. One that has changed since, or does not
//! match as its wording does, counts for itself alone, and another is read in its place.

use std::{cmp::Reverse, collections::BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{
    Match, Repeats,
    nominees::Nominees,
    now,
    recall::{self, harmed_since},
    shortlist::MOST_SIMILAR,
};
use crate::{
    cores,
    domain::{Key, Moment, Occurrences, STALE_AFTER, moment, same_service},
    error::{Error, Result},
    matching::Relation,
    repeats::{Here, Rank, Reaches, StandIn, Summary, Tally},
    sorting::Sorting,
    store::{Candidates, Summaries},
};

/// Up to so many incidents of the same problem are all read.
const FEW: usize = 48;
/// Of more, so many of the service's latest are, for a fix that has just stopped holding.
const LATEST: usize = 8;
/// Fewer are not worth a core of their own.
const INCIDENTS_A_TALLY: usize = 64;
/// Two are usual.
const MOST_ROUNDS: usize = 8;

/// What is wanted of a problem that has recurred.
#[derive(Clone, Copy)]
pub(super) enum Extent<'a> {
    Verdicts {
        here: Here<'a>,
        /// The gate will know sequences that this search does not, so any attempts may bear on each other.
        is_wary: bool,
    },
    /// Every incident of the same problem that this admits, however many.
    Each(&'a (dyn Fn(&Summary) -> bool + Sync)),
}

struct Wording<'a> {
    id: i64,
    /// The latest last, as a rule.
    members: Vec<Summary<'a>>,
}

#[derive(Default)]
struct Plan<'a> {
    wanted: Vec<&'a str>,
    /// Some of those have to be read before the rest can be chosen.
    is_preliminary: bool,
    /// The incidents that stand-ins count for, each with what it should be to the problem.
    counted: Vec<(&'a Summary<'a>, Relation)>,
    stand_ins: Vec<StandIn<&'a str>>,
    /// The same problem's incidents by cause, each list with its latest first.
    causes: Vec<Vec<(&'a str, Moment)>>,
    same: Vec<i64>,
}

impl Nominees<'_> {
    /// After the samples have been read. Returns the wordings that are the same problem.
    pub async fn read_repeats(
        &mut self,
        candidates: &Candidates,
        extent: Extent<'_>,
    ) -> Result<Vec<i64>> {
        let (whole, harmed) = self.wordings_to_open(candidates);
        let store = &self.app.store;
        let (whole, harmed) = tokio::join!(
            store.summaries(candidates, &whole, None),
            store.summaries(candidates, &harmed, Some(harmed_since(self.at)))
        );
        let mut fetched = whole?;
        fetched.extend(harmed?);
        if fetched.is_empty() {
            return Ok(Vec::new());
        }
        // A wording's sample may be none of its harmed, and is what tells how the wording matches.
        let samples = candidates.samples.iter().map(|sample| &sample.first);
        let samples: HashMap<_, _> =
            samples.filter_map(|one| Some((one.wording, one.all()?.pop()?))).collect();
        let (wordings, disputed) = unpacked(&fetched)?;
        self.read(disputed.iter().filter_map(|key| Key::parse(key))).await?;
        for _ in 0..MOST_ROUNDS {
            let plan = || self.plan(&wordings, &samples, extent);
            let plan = if are_few(&fetched) { plan() } else { cores::aside(plan) };
            self.read(plan.wanted.iter().filter_map(|key| Key::parse(key))).await?;
            let is_sound = |(summary, relation): &(&Summary, _)| {
                !self.was_asked(summary.key) || self.relation_of(summary) == Some(*relation)
            };
            if !plan.is_preliminary && plan.counted.iter().all(is_sound) {
                return Ok(self.carry_out(plan));
            }
        }
        // The summaries cannot be trusted, or the team's database has gone while it was being read.
        let all = wordings.iter().flat_map(|wording| &wording.members);
        self.read(all.filter_map(Summary::incident).collect::<Vec<_>>()).await?;
        Ok(Vec::new())
    }

    /// Those whose every summary is needed, and those of which only recent harm counts.
    fn wordings_to_open(&self, candidates: &Candidates) -> (Vec<i64>, Vec<i64>) {
        let (mut whole, mut others) = (BTreeSet::new(), Vec::new());
        for sample in candidates.samples.iter().filter(|sample| sample.has_more) {
            let summary = sample.first.all().and_then(|mut all| all.pop());
            let summary = summary.filter(|summary| summary.rank() != Rank::Unique);
            match summary.and_then(|summary| self.summarised_by(&summary)) {
                Some(found) if found.comparison.relation < Relation::Same => {
                    others.push((sample.first.wording, found));
                }
                _ => drop(whole.insert(sample.first.wording)),
            }
        }
        others.retain(|(_, found)| found.comparison.relation > Relation::Unrelated);
        whole.extend(leading(&others, self.inquiry.wanted, |found| found.score));
        others.retain(|(_, found)| found.comparison.relation == Relation::Similar);
        whole.extend(leading(&others, MOST_SIMILAR, |found| found.comparison.strength));
        let harmed = others.iter().map(|(id, _)| *id).filter(|id| !whole.contains(id)).collect();
        (whole.into_iter().collect(), harmed)
    }

    /// `None` unless it has been read, and is what its summary says.
    fn relation_of(&self, summary: &Summary) -> Option<Relation> {
        Some(self.summarised_by(summary)?.comparison.relation)
    }

    fn plan<'s>(
        &self,
        wordings: &'s [Wording<'s>],
        samples: &'s HashMap<i64, Summary<'s>>,
        extent: Extent,
    ) -> Plan<'s> {
        let mut plan = Plan::default();
        let matches: Vec<_> = self.matches().collect();
        let current = recall::current(matches.iter().copied(), self.inquiry.pinned.as_ref());
        let ruled_out: HashSet<_> =
            current.iter().flat_map(|one| &one.not_same).map(Key::as_str).collect();
        let (mut same, mut others) = (Vec::new(), Vec::new());
        for Wording { id, members } in wordings {
            let plain = || samples.get(id).into_iter().chain(members.iter().rev());
            let plain = || plain().filter(|one| one.rank() != Rank::Unique);
            let sample = plain().find_map(|one| self.summarised_by(one));
            if sample.is_none() {
                plan.want_first(plain().find(|one| !self.was_asked(one.key)), self);
            }
            let mut rest = Vec::with_capacity(members.len());
            for member in members.iter().filter(|one| !ruled_out.contains(one.key)) {
                match member.rank() {
                    Rank::Unique => plan.want_first(Some(member), self),
                    _ => rest.push(member),
                }
            }
            match sample {
                Some(found) if found.comparison.relation == Relation::Same => {
                    plan.same.push(*id);
                    same.push((found, rest));
                }
                Some(found) => others.push((found, rest)),
                None => {}
            }
        }
        let (here, is_wary) = match extent {
            Extent::Verdicts { here, is_wary } => (here, is_wary),
            Extent::Each(admits) => {
                let all = same.iter().flat_map(|(_, members)| members);
                plan.wanted.extend(all.filter(|one| admits(one)).map(|one| one.key));
                return plan;
            }
        };
        let listed = self.inquiry.listed;
        plan.want_best(&same, listed, |found| found.score);
        plan.want_best(&others, self.inquiry.wanted, |found| found.score);
        others.retain(|(found, _)| found.comparison.relation == Relation::Similar);
        plan.want_best(&others, MOST_SIMILAR, |found| found.comparison.strength);
        let since = moment(Some(harmed_since(self.at)));
        others.iter_mut().for_each(|(_, members)| members.retain(|one| one.harmed >= since));
        let groups: Vec<_> = same.into_iter().chain(others).collect();
        let all = || groups.iter().flat_map(|(_, members)| members);
        if all().count() <= FEW.max(listed) {
            plan.wanted.extend(all().map(|one| one.key));
        } else {
            self.choose_stand_ins(&groups, here, is_wary, &mut plan);
        }
        plan
    }

    /// `groups` has the incidents of each wording that the gate weighs, with its sample.
    fn choose_stand_ins<'s>(
        &self,
        groups: &[(&Match, Vec<&'s Summary<'s>>)],
        here: Here,
        is_wary: bool,
        plan: &mut Plan<'s>,
    ) {
        let (at, now) = (moment(Some(self.at)), moment(Some(now())));
        let joinable = 2 * STALE_AFTER.as_micros() as u64;
        let mut services = HashMap::default();
        let mut is_here = |one: &Summary<'s>| {
            let is_ours = || same_service(&String::from_utf8_lossy(one.service), here.service);
            *services.entry(one.service).or_insert_with(is_ours)
        };
        let total = groups.iter().map(|(_, members)| members.len()).sum();
        let (mut counted, mut latest) = (Vec::with_capacity(total), Vec::with_capacity(total));
        let (mut bearings, mut known) = (HashMap::default(), HashSet::default());
        for (sample, members) in groups {
            let (relation, next) = (sample.comparison.relation, bearings.len());
            let bearing = *bearings.entry(self.bearing(sample).class()).or_insert(next);
            for one in members {
                let is_ours = relation == Relation::Same && is_here(one);
                let may_be_current =
                    is_ours && one.is_open() && one.active.abs_diff(at) <= joinable;
                let is_pinned =
                    self.inquiry.pinned.as_ref().is_some_and(|key| key.as_str() == one.key);
                let is_read = self.was_asked(one.key);
                if may_be_current || is_pinned || one.active > now {
                    plan.want_first(Some(one), self);
                } else if !is_read || self.relation_of(one) == Some(relation) {
                    if is_read {
                        known.extend(one.actions());
                    }
                    counted.push((bearing, *one, relation));
                    latest.extend(is_ours.then_some((Reverse(one.active), one.key)));
                }
            }
        }
        plan.wanted.extend(least(latest, LATEST).into_iter().map(|(_, key)| key));

        // Which attempts of an incident bear on each other shows only once one of each kind is read.
        for (_, one, _) in counted.iter().rev() {
            if one.actions().fold(false, |is_new, action| known.insert(action) | is_new) {
                plan.want_first(Some(one), self);
            }
        }
        if plan.is_preliminary {
            return;
        }
        let reaches = if is_wary { Reaches::default() } else { self.reaches(here.service) };
        let tally = |share: &&[(usize, &'s Summary<'s>, Relation)]| {
            let mut tally = Tally::default();
            share.iter().for_each(|(bearing, one, _)| tally.add(*bearing, &one.key, one, &reaches));
            tally
        };
        let shares: Vec<_> = counted.chunks(INCIDENTS_A_TALLY.max(counted.len() / 4 + 1)).collect();
        let tally =
            cores::compute(&shares, tally).into_iter().reduce(Tally::join).unwrap_or_default();
        let mut causes = HashMap::<_, Vec<_>>::default();
        for (_, one, _) in counted.iter().filter(|(.., relation)| *relation == Relation::Same) {
            causes.entry(one.cause).or_default().push((one.key, one.started));
        }
        plan.stand_ins =
            tally.stand_ins(bearings.values().map(|bearing| (bearing, *bearing)), here);
        plan.causes = causes.into_values().collect();
        for incidents in &mut plan.causes {
            incidents.select_nth_unstable_by_key(0, |(key, started)| (Reverse(*started), *key));
            plan.wanted.extend(incidents.first().map(|(key, _)| *key));
        }
        plan.wanted.extend(plan.stand_ins.iter().map(|one| one.incident));
        plan.counted = counted.into_iter().map(|(_, one, relation)| (one, relation)).collect();
    }

    fn reaches(&self, service: &str) -> Reaches {
        let tried = || self.matches().flat_map(|found| found.incident.active_attempts());
        let catalogue = self.app.config.catalogue.with_sequence(self.inquiry.sequence.as_ref());
        let catalogue = catalogue.with_sequences_of(tried(), service);
        let mut reaches = Reaches::default();
        for attempt in tried() {
            reaches.learn(attempt, catalogue.actions(), || catalogue.links(attempt, service));
        }
        reaches
    }

    /// Tells each incident that was read what it counts for.
    fn carry_out(&mut self, plan: Plan) -> Vec<i64> {
        let read: Vec<_> = plan.counted.iter().filter(|(one, _)| self.was_asked(one.key)).collect();
        for (summary, _) in read {
            if let Some(found) = self.get_mut(summary.key) {
                let attempts =
                    vec![Occurrences::default(); found.incident.active_attempts().count()];
                found.repeats = Some(Repeats { attempts, ..Repeats::default() });
            }
        }
        for StandIn { incident, attempt, occurrences } in plan.stand_ins {
            let repeats = self.get_mut(incident).and_then(|found| found.repeats.as_mut());
            if let Some(own) = repeats.and_then(|repeats| repeats.attempts.get_mut(attempt)) {
                *own = occurrences;
            }
        }
        for incidents in plan.causes {
            let found = incidents.first().and_then(|(key, _)| self.get_mut(key));
            if let Some(repeats) = found.and_then(|found| found.repeats.as_mut()) {
                repeats.starts = incidents.iter().map(|(_, start)| *start).collect();
                repeats.keys = incidents.iter().flat_map(|(key, _)| [key, " "]).collect();
            }
        }
        plan.same
    }
}

impl<'s> Plan<'s> {
    fn want_first(&mut self, summary: Option<&Summary<'s>>, nominees: &Nominees) {
        if let Some(summary) =
            summary.filter(|one| !nominees.was_asked(one.key) && one.incident().is_some())
        {
            self.wanted.push(summary.key);
            self.is_preliminary = true;
        }
    }

    /// The `most` that would come first by their wording's `merit`.
    fn want_best(
        &mut self,
        groups: &[(&Match, Vec<&'s Summary<'s>>)],
        most: usize,
        merit: fn(&Match) -> f32,
    ) {
        let mut groups: Vec<_> =
            groups.iter().map(|(found, all)| (merit(found).max(0.0).to_bits(), all)).collect();
        groups.order_by_key(|(merit, _)| Reverse(*merit));
        let mut room = most;
        for equals in groups.chunk_by(|one, other| one.0 == other.0) {
            if room == 0 {
                break;
            }
            let all = equals.iter().flat_map(|(_, members)| *members);
            let best = least(all.map(|one| (Reverse(one.interest()), one.key)).collect(), room);
            room -= best.len();
            self.wanted.extend(best.into_iter().map(|(_, key)| key));
        }
    }
}

/// In no order.
fn least<T: Ord>(mut all: Vec<T>, most: usize) -> Vec<T> {
    if all.len() > most {
        all.select_nth_unstable(most);
        all.truncate(most);
    }
    all
}

/// The `most` wordings of the highest `merit`, and any that equal the last of them.
fn leading(wordings: &[(i64, &Match)], most: usize, merit: fn(&Match) -> f32) -> Vec<i64> {
    let merit = |found| Reverse(merit(found).max(0.0).to_bits());
    let bar =
        least(wordings.iter().map(|(_, found)| merit(found)).collect(), most).into_iter().max();
    wordings.iter().filter(|(_, found)| Some(merit(found)) <= bar).map(|(id, _)| *id).collect()
}

/// Going through them takes less time than handing a worker's other tasks on.
fn are_few(fetched: &[Summaries]) -> bool {
    fetched.iter().map(Summaries::bytes).sum::<usize>() < 32 << 10
}

/// With the keys of the incidents of which the two stores have different summaries.
fn unpacked(fetched: &[Summaries]) -> Result<(Vec<Wording<'_>>, Vec<&str>)> {
    let (mut wordings, mut disputed) = (HashMap::<_, Vec<Summary>>::default(), Vec::new());
    let all = match are_few(fetched) {
        true => fetched.iter().map(Summaries::all).collect(),
        false => cores::compute(&Vec::from_iter(fetched), |one| one.all()),
    };
    for (summaries, members) in fetched.iter().zip(all) {
        let mut members = members.ok_or_else(|| {
            Error::new("the memory's index is malformed").hint("run `faildna reindex`")
        })?;
        let known = wordings.entry(summaries.wording).or_default();
        if known.is_empty() {
            *known = members;
            continue;
        }
        let own: HashMap<_, _> = known.iter().map(|one| (one.key, one.bytes)).collect();
        members.retain(|one| {
            let bytes = own.get(one.key);
            disputed.extend(bytes.is_some_and(|own| *own != one.bytes).then_some(one.key));
            bytes.is_none()
        });
        known.append(&mut members);
    }
    let mut wordings: Vec<_> =
        wordings.into_iter().map(|(id, members)| Wording { id, members }).collect();
    wordings.sort_unstable_by_key(|wording| wording.id);
    Ok((wordings, disputed))
}
