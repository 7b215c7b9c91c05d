//! The memory as it was at one moment of a replay. It keeps only the incidents that stand for
//! others, and compares two wordings once, so a step costs the same however long the history is.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use jiff::Timestamp;

use crate::{
    app::{
        App, Gap, Problem,
        compare::Bearing,
        nominees::Nominees,
        recall::{Inquiry, harmed_since},
        shortlist::{MOST_SIMILAR, by_merit, has_recent_harm},
    },
    domain::{Incident, Key, Moment, Occurrences, moment},
    error::Result,
    gate::{Evidence, Relevance},
    linking::{Catalogue, Linker},
    matching::{Relation, Statistics, Wording},
    repeats::{Here, Rank, Reaches, Summary, Tally, summarise},
};

/// Of each wording, so many incidents are kept whatever they stand for, to be cited.
const MOST_KEPT: usize = MOST_SIMILAR;
const MOST_QUESTIONS_KEPT: usize = 5000;

pub(super) struct Remembered {
    pub incident: Incident,
    /// Of each of its records.
    pub wordings: Vec<i64>,
    pub summary: Vec<u8>,
}

impl Remembered {
    pub fn wordings_and_summary(incident: &Incident) -> (Vec<i64>, Vec<u8>) {
        let id = |record: &Incident| Wording::of(&record.description(), &record.labels).id;
        (incident.records().map(id).collect(), summarise(incident))
    }

    fn wording(&self) -> i64 {
        self.wordings.first().copied().unwrap_or_default()
    }
}

/// Ordered by its key.
#[derive(Clone)]
struct Kept(Arc<Remembered>);

impl Ord for Kept {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.incident.key.cmp(&other.0.incident.key)
    }
}

impl PartialOrd for Kept {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Kept {}

/// The incidents of one wording.
#[derive(Default)]
struct Group {
    /// One that is not unique, by which the wording is compared.
    sample: Option<Key>,
    /// Those in the tally that are the most worth seeing, the best first.
    best: Vec<Kept>,
    /// Those that count for themselves alone: the unique, and for now those still under way.
    alone: Vec<Kept>,
}

/// One wording, asked as a problem.
struct Question {
    inquiry: Inquiry,
    gaps: Vec<Gap>,
    wordings: Vec<i64>,
    /// By the key of a sample, or of an incident that is unique. `None` if it bears on no verdict.
    bearings: HashMap<Key, Option<Arc<Bearing>>>,
}

/// A wording, and whether only its incidents that did harm are meant.
type Section = (i64, bool);

pub(super) struct Past {
    /// With every sequence that was ever tried.
    catalogue: Catalogue,
    reaches: Reaches,
    tally: Tally<Section, Kept>,
    groups: HashMap<i64, Group>,
    now: Moment,
    /// They begin at this very moment, and so are not past yet.
    beginning: Vec<Kept>,
    under_way: Vec<Kept>,
    questions: HashMap<i64, Option<Question>>,
}

/// An incident that the gate is given.
pub(super) struct Witness {
    kept: Kept,
    /// As far as it had got, if it was still under way.
    so_far: Option<Incident>,
    bearing: Arc<Bearing>,
    occurrences: Option<Vec<Occurrences>>,
}

impl Witness {
    pub fn incident(&self) -> &Incident {
        self.so_far.as_ref().unwrap_or(&self.kept.0.incident)
    }

    pub fn evidence<'a>(&'a self, linker: &mut Linker<'a>) -> Evidence<'a> {
        let (incident, is_same) = (self.incident(), self.bearing.relation == Relation::Same);
        Evidence {
            incident,
            relevance: if is_same { Relevance::Same } else { Relevance::Similar },
            strength: self.bearing.strength,
            differences: self.bearing.differences(incident),
            attempts: linker.attempts_counted(incident, self.occurrences.as_deref()),
        }
    }
}

fn is_unique(remembered: &Remembered) -> bool {
    Summary::read(&remembered.summary).is_none_or(|summary| summary.rank() == Rank::Unique)
}

impl Past {
    pub fn new(catalogue: Catalogue) -> Self {
        Self {
            catalogue,
            reaches: Reaches::default(),
            tally: Tally::default(),
            groups: HashMap::new(),
            now: Moment::MIN,
            beginning: Vec::new(),
            under_way: Vec::new(),
            questions: HashMap::new(),
        }
    }

    /// One that begins at the present moment.
    pub fn add(&mut self, remembered: Arc<Remembered>) {
        self.beginning.push(Kept(remembered));
    }

    pub fn move_on_to(&mut self, start: Timestamp) {
        if std::mem::replace(&mut self.now, moment(Some(start))) == self.now {
            return;
        }
        for kept in std::mem::take(&mut self.beginning) {
            for wording in &kept.0.wordings {
                let group = self.groups.entry(*wording).or_default();
                group.alone.push(kept.clone());
                if !is_unique(&kept.0) {
                    group.sample.get_or_insert_with(|| kept.0.incident.key.clone());
                }
            }
            self.under_way.extend((!is_unique(&kept.0)).then_some(kept));
        }
        let is_over =
            |kept: &mut Kept| kept.0.incident.attempts.iter().all(|one| one.at < Some(start));
        for kept in self.under_way.extract_if(.., is_over) {
            let (Remembered { incident, summary, .. }, wording) = (&*kept.0, kept.0.wording());
            let (Some(summary), Some(group)) =
                (Summary::read(summary), self.groups.get_mut(&wording))
            else {
                continue;
            };
            for attempt in incident.active_attempts() {
                let links = || self.catalogue.links(attempt, incident.known_service());
                self.reaches.learn(attempt, self.catalogue.actions(), links);
            }
            self.tally.add((wording, false), &kept, &summary, &self.reaches);
            if summary.harmed != Moment::MIN {
                self.tally.add((wording, true), &kept, &summary, &self.reaches);
            }
            group.alone.retain(|other| *other != kept);
            let merit = by_merit(0.0, incident);
            let place =
                group.best.partition_point(|other| by_merit(0.0, &other.0.incident) < merit);
            group.best.insert(place, kept.clone());
            group.best.truncate(MOST_KEPT);
        }
    }

    /// Compares the wordings that have a past with that of `today`, and returns the gaps. `None` if
    /// it has no words to ask by.
    pub async fn compare_with(
        &mut self,
        app: &App,
        today: &Remembered,
        at: Timestamp,
    ) -> Result<Option<Vec<Gap>>> {
        if !self.questions.contains_key(&today.wording()) {
            if self.questions.len() >= MOST_QUESTIONS_KEPT {
                self.questions.clear();
            }
            self.questions.insert(today.wording(), Question::of(app, &today.incident, at).await?);
        }
        let Some(Some(question)) = self.questions.get_mut(&today.wording()) else {
            return Ok(None);
        };
        let groups = question.wordings.iter().filter_map(|wording| self.groups.get(wording));
        let keys = groups.flat_map(|group| {
            let unique = group.alone.iter().filter(|kept| is_unique(&kept.0));
            unique.map(|kept| &kept.0.incident.key).chain(&group.sample)
        });
        let keys: Vec<_> =
            keys.filter(|key| !question.bearings.contains_key(key)).cloned().collect();
        if !keys.is_empty() {
            question.bearings.extend(keys.iter().map(|key| (key.clone(), None)));
            let statistics = Statistics::default();
            let mut nominees = Nominees::new(app, &question.inquiry, &statistics, at);
            nominees.read(keys).await?;
            for found in
                nominees.matches().filter(|one| one.comparison.relation >= Relation::Similar)
            {
                question
                    .bearings
                    .insert(found.incident.key.clone(), Some(Arc::new(nominees.bearing(found))));
            }
            question.gaps.extend(nominees.gaps(0).await.into_iter().map(|(gap, _)| gap));
            question.gaps.dedup();
        }
        Ok(Some(question.gaps.clone()))
    }

    /// What the gate would have been given, after [`Self::compare_with`].
    pub fn witnesses(&self, today: &Remembered, here: Here, start: Timestamp) -> Vec<Witness> {
        let Some(Some(question)) = self.questions.get(&today.wording()) else { return Vec::new() };
        let bearing = |key: &Key| question.bearings.get(key)?.as_ref();
        let of_wording = |wording| bearing(self.groups.get(&wording)?.sample.as_ref()?);
        let bearing_of = |kept: &Kept| match is_unique(&kept.0) {
            true => bearing(&kept.0.incident.key),
            false => of_wording(kept.0.wording()),
        };
        let is_same = |bearing: &Arc<Bearing>| bearing.relation == Relation::Same;
        let (mut sections, mut cited, mut similar) = (Vec::new(), Vec::new(), Vec::new());
        // Each with what it stands for, if it is in the tally and the same problem.
        let mut chosen = BTreeMap::<Kept, Option<Vec<Occurrences>>>::new();
        for (wording, group) in
            question.wordings.iter().filter_map(|id| Some((*id, self.groups.get(id)?)))
        {
            for (kept, bearing) in
                group.alone.iter().filter_map(|kept| Some((kept, bearing_of(kept)?)))
            {
                if is_same(bearing) || has_recent_harm(&kept.0.incident, start) {
                    chosen.insert(kept.clone(), None);
                }
                similar.extend((!is_same(bearing)).then_some((bearing.strength, kept)));
            }
            let Some(bearing) = of_wording(wording) else { continue };
            sections.push(((wording, !is_same(bearing)), bearing.class()));
            let best = group.best.iter().map(|kept| (bearing.strength, kept));
            if is_same(bearing) { cited.extend(best) } else { similar.extend(best) }
        }
        chosen.extend(leading(similar).map(|kept| (kept.clone(), None)));
        let uncounted =
            |kept: &Kept| Some(vec![Occurrences::default(); kept.0.incident.attempts.len()]);
        chosen.extend(leading(cited).map(|kept| (kept.clone(), uncounted(kept))));
        for one in
            self.tally.stand_ins(sections.iter().map(|(section, class)| (section, *class)), here)
        {
            if of_wording(one.incident.0.wording()).is_some_and(is_same) {
                let all = chosen.entry(one.incident).or_insert_with_key(uncounted);
                if let Some(own) = all.as_mut().and_then(|all| all.get_mut(one.attempt)) {
                    *own = one.occurrences;
                }
            } else if has_recent_harm(&one.incident.0.incident, start) {
                chosen.insert(one.incident, None);
            }
        }
        let witness = |(kept, occurrences): (Kept, _)| {
            let incident = &kept.0.incident;
            let so_far = incident.attempts.iter().any(|one| one.at >= Some(start)).then(|| {
                let mut so_far = incident.clone();
                so_far.attempts.retain(|attempt| attempt.at < Some(start));
                so_far
            });
            Some(Witness { bearing: Arc::clone(bearing_of(&kept)?), kept, so_far, occurrences })
        };
        chosen.into_iter().filter_map(witness).collect()
    }
}

/// The few that are strongest.
fn leading(mut all: Vec<(f32, &Kept)>) -> impl Iterator<Item = &Kept> {
    all.sort_by(|one, other| other.0.total_cmp(&one.0));
    if let Some((last, _)) = all.get(MOST_KEPT).copied() {
        all.retain(|(strength, _)| *strength >= last);
        all.sort_by_cached_key(|(strength, kept)| by_merit(*strength, &kept.0.incident));
    }
    all.into_iter().take(MOST_KEPT).map(|(_, kept)| kept)
}

impl Question {
    async fn of(app: &App, incident: &Incident, at: Timestamp) -> Result<Option<Self>> {
        let Ok(inquiry) = app.inquire(Problem::of(incident)).await else { return Ok(None) };
        let meaning = async { app.meaning(&inquiry).await.as_ref().ok() };
        let candidates = app.store.closest(&inquiry.query, harmed_since(at), meaning).await?;
        let statistics = Statistics::default();
        let gaps = Nominees::new(app, &inquiry, &statistics, at).gaps(candidates.unembedded).await;
        Ok(Some(Self {
            inquiry,
            gaps: gaps.into_iter().map(|(gap, _)| gap).collect(),
            wordings: candidates.samples.iter().map(|sample| sample.first.wording).collect(),
            bearings: HashMap::new(),
        }))
    }
}
