//! One problem in several wordings: two people's for one outage, and those that a person has
//! joined with "this is INC-87 again". What failed under any of them counts under all.

use jiff::Timestamp;

use super::{
    App, Gap, Match, Problem,
    compare::{self, Compared},
    recall::{Inquiry, Recalled},
    stand_ins::Extent,
};
use crate::{
    domain::{Difference, Incident, words},
    error::Result,
    matching::{Relation, Thresholds, Today},
};

/// Each costs a search.
pub(super) const MOST_WORDINGS: usize = 3;

impl App {
    /// Adds the incidents that are the same problem under other wordings. Their successes earn only
    /// review, except those of the one that a person names in this very request. Returns whether there
    /// were other wordings.
    pub(super) async fn add_other_wordings(
        &self,
        inquiry: &Inquiry,
        at: Timestamp,
        extent: Extent<'_>,
        recalled: &mut Recalled,
    ) -> Result<bool> {
        let own = &inquiry.problem;
        let current = recalled.current(inquiry.pinned.as_ref());
        let pinned = current.map(|open| open.key.clone());
        let mut ruled_out = current.map(|open| open.not_same.clone()).unwrap_or_default();
        let stated: Vec<_> = current.iter().flat_map(|open| open.same_problems()).collect();
        ruled_out.retain(|key| !stated.contains(&key));
        let mut wordings = current.map(live_wordings).unwrap_or_default();

        if let Some(id) = &own.same_as {
            let named = self.incident(id).await?;
            ruled_out.retain(|key| !named.has_key(key));
            let wording = Problem::of(&named);
            if as_same(named, inquiry).is_some_and(|found| add(recalled, found)) {
                wordings.push(wording);
            }
        }
        let same = recalled.matches.iter().filter(|found| found.is_same());
        let same: Vec<_> = same.map(|found| &*found.incident).collect();
        let joined = self.joined_to(&same, &ruled_out).await?;
        if joined.is_cut_short {
            let why = "more incidents are joined to this problem than one answer reads; \
                `faildna retract ID --same-as OTHER` parts two that differ";
            recalled.gaps.push((Gap::SameAs, why.to_owned()));
        }
        wordings.extend(joined.incidents.iter().map(Problem::of));
        for found in joined.incidents.into_iter().filter_map(|one| as_same(one, inquiry)) {
            add(recalled, in_other_words(found, own));
        }

        // What is `same` as one of those wordings was on this problem too.
        let is_joined = !wordings.is_empty();
        let mut searched = vec![(own.symptoms.clone(), own.alert.clone())];
        for other in wordings {
            let said = (other.symptoms.clone(), other.alert.clone());
            if searched.len() > MOST_WORDINGS || searched.contains(&said) {
                continue;
            }
            searched.push(said);
            let other = Problem { service: own.service.clone(), ..other };
            // A stored wording may be one that no query may have, such as none.
            let Ok(mut other) = self.inquire(other).await else { continue };
            other.pinned.clone_from(&pinned);
            let mut candidates = self.candidates(&other, at).await?;
            candidates.samples.retain(|one| !recalled.same_wordings.contains(&one.first.wording));
            let found = self.search(candidates, &other, at, extent).await?;
            let is_news = |(gap, _): &(Gap, _)| recalled.gaps.iter().all(|(known, _)| known != gap);
            let gaps: Vec<_> = found.gaps.into_iter().filter(is_news).collect();
            recalled.gaps.extend(gaps);
            recalled.same_wordings.extend(found.same_wordings);
            for found in found.matches.into_iter().filter(|one| one.is_same() && !one.is_current) {
                add(recalled, in_other_words(found, own));
            }
        }
        Ok(is_joined)
    }
}

/// Of an outage that two people opened, and then joined.
fn live_wordings(open: &Incident) -> Vec<Problem> {
    let is_live = |record: &&Incident| record.origin.is_none() && !record.superseded;
    let is_joined = open.merged.iter().any(|record| is_live(&record));
    open.records().filter(|record| is_joined && is_live(record)).map(Problem::of).collect()
}

/// The match that an incident is on a person's word. Where it names other things still counts.
fn as_same(incident: Incident, inquiry: &Inquiry) -> Option<Match> {
    let problem = &inquiry.problem;
    let compare = |record: &Incident| {
        let mut comparison =
            inquiry.query.compare(&record.description(), &[], &Thresholds::keywords_only());
        comparison.relation = Relation::Same;
        Compared { score: 0.0, comparison }
    };
    let compared = incident.records().map(compare).collect();
    let today = Today::new(&problem.symptoms, &problem.alert);
    let found = without_rewordings(compare::to_match(incident.into(), compared, problem, &today)?);
    // Two alert rules that share a stand-in name are one problem too, if a person says so.
    let is_other_rule = !found.is_same();
    let mut found = if is_other_rule { in_other_words(found, problem) } else { found };
    found.comparison.relation = Relation::Same;
    Some(found)
}

/// Without the differences that are only another choice of words: a person has settled those.
fn without_rewordings(mut found: Match) -> Match {
    if std::mem::take(&mut found.is_same_outage) {
        found.differences.clear();
    }
    found
}

/// With the doubt that keeps its successes from `use`.
fn in_other_words(found: Match, today: &Problem) -> Match {
    let mut found = without_rewordings(found);
    let quoted = |text: &str| format!("\"{}\"", words::excerpt(text, 38));
    let now = if today.symptoms.is_empty() { &today.alert } else { &today.symptoms };
    let difference = Difference {
        what: String::new(),
        then: quoted(found.incident.headline()),
        now: quoted(now),
    };
    if !found.differences.contains(&difference) {
        found.differences.push(difference);
    }
    found
}

/// Puts it before the first look-alike, unless it is `same` already. Whether it was not.
fn add(recalled: &mut Recalled, mut found: Match) -> bool {
    let matches = &mut recalled.matches;
    let is_it = |known: &Match| known.incident.key == found.incident.key;
    if matches.iter().any(|known| is_it(known) && known.is_same()) {
        return false;
    }
    let place = matches.iter().position(|known| !known.is_same()).unwrap_or(matches.len());
    let neighbour = matches.get(place).or(matches.last());
    let score = neighbour.map_or(0.0, |next| next.score);
    if let Some(at) = matches.iter().position(is_it) {
        found.comparison = matches.remove(at).comparison;
        found.comparison.relation = Relation::Same;
    }
    found.score = score;
    matches.insert(place, found);
    true
}
