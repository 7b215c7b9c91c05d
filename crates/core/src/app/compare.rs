//! What one remembered incident is to the problem at hand.

use std::sync::Arc;

use super::{Match, Problem, recall::Inquiry};
use crate::{
    domain::{Description, Difference, Incident, Outcome, Status, words},
    matching::{Comparison, Differences, Relation, Today, labels, page},
};

/// How one of an incident's records compares.
pub(super) struct Compared {
    pub score: f32,
    pub comparison: Comparison,
}

/// A page that today's alert raised counts as that alert.
pub(super) fn described<'a>(record: &'a Incident, problem: &'a Problem) -> Description<'a> {
    let description = record.description();
    match page::was_raised_by(&description, &problem.alert, &problem.labels) {
        true => Description { alert: &problem.alert, ..description },
        false => description,
    }
}

/// All that a page says of its alert's labels. `None` if the record is no page, or has the labels.
fn page_words(record: &Incident) -> Option<String> {
    (record.labels.is_empty() && page::is_one(&record.description()))
        .then(|| [&*record.title, &record.symptoms, &record.service].join("\n"))
}

/// `compared` has one for each of the incident's records, in order. The closest one counts.
pub(super) fn to_match(
    incident: Arc<Incident>,
    mut compared: Vec<Compared>,
    problem: &Problem,
    today: &Today,
) -> Option<Match> {
    for (record, one) in incident.records().zip(&mut compared) {
        let lacks_the_rule = |words: String| labels::lacks_the_rule(&words, &problem.labels);
        if labels::is_other_rule(&record.labels, &problem.labels)
            || labels::is_stand_in(&problem.alert) && page_words(record).is_some_and(lacks_the_rule)
        {
            one.comparison.mark_as_other_alert();
        }
    }
    let matters = has_doubts_worked_out(&incident);
    let was_live = incident.was_live();
    let weigh = |(record, one): (&Incident, Compared)| {
        let differences = match one.comparison.relation {
            Relation::Same if record.superseded => edited_since(&incident),
            Relation::Same if one.comparison.is_translated => translated(record),
            Relation::Same if matters => differences(record, was_live, problem, today),
            _ => Differences::default(),
        };
        (one, differences)
    };
    let rank = |(one, differences): &(Compared, Differences)| {
        (one.comparison.relation, differences.found.is_empty(), !differences.is_firm)
    };
    let (compared, differences) = (incident.records().zip(compared).map(weigh))
        .max_by(|a, b| rank(a).cmp(&rank(b)).then(a.0.score.total_cmp(&b.0.score)))?;
    let Compared { score, comparison } = compared;
    Some(Match {
        incident,
        is_same_outage: comparison.relation == Relation::Same && !differences.is_firm,
        comparison,
        score,
        is_current: false,
        differences: differences.found,
        repeats: None,
    })
}

/// A closed incident without a success has nothing to doubt, and most are like that.
fn has_doubts_worked_out(incident: &Incident) -> bool {
    incident.status == Status::Open
        || incident.active_attempts().any(|attempt| attempt.outcome == Outcome::Success)
}

/// What every incident of one wording is to the problem, whatever was tried in it.
#[derive(Debug, Clone)]
pub(super) struct Bearing {
    pub relation: Relation,
    pub strength: f32,
    /// Of one that was imported, and of one that was live.
    differences: [Vec<Difference>; 2],
}

impl Bearing {
    /// From any incident of it. A merged one is a wording of its own.
    pub fn of(found: &Match, problem: &Problem, today: &Today) -> Self {
        let Match { incident, comparison, .. } = found;
        let may_differ = !incident.alert.is_empty() && incident.labels.is_empty();
        let differences = |was_live| match comparison.relation {
            _ if !incident.merged.is_empty() || incident.superseded => found.differences.clone(),
            Relation::Same if comparison.is_translated => translated(incident).found,
            Relation::Same
                if has_doubts_worked_out(incident)
                    && (!may_differ || was_live == incident.was_live()) =>
            {
                found.differences.clone()
            }
            Relation::Same => differences(incident, was_live, problem, today).found,
            _ => Vec::new(),
        };
        let imported = differences(false);
        let live = if may_differ { differences(true) } else { imported.clone() };
        Self {
            relation: comparison.relation,
            strength: comparison.strength,
            differences: [imported, live],
        }
    }

    pub fn differences(&self, incident: &Incident) -> &[Difference] {
        let [imported, live] = &self.differences;
        if incident.was_live() { live } else { imported }
    }

    /// Equal for two whose attempts the gate weighs alike.
    pub fn class(&self) -> (u8, [usize; 2]) {
        (self.relation as u8, self.differences.each_ref().map(Vec::len))
    }
}

/// A quick test: if it fails, the incident cannot be this very outage.
pub(super) fn may_be_this_outage(
    incident: &Incident,
    Inquiry { problem, query, .. }: &Inquiry,
) -> bool {
    incident.records().any(|record| {
        record.labels.is_empty()
            || !query.is_other_alert(&record.alert)
                && !labels::differences(
                    &problem.alert,
                    &record.labels,
                    &problem.labels,
                    &problem.environment,
                )
                .is_firm
    })
}

fn differences(record: &Incident, was_live: bool, problem: &Problem, today: &Today) -> Differences {
    let by_labels =
        labels::differences(&problem.alert, &record.labels, &problem.labels, &problem.environment);
    if by_labels.is_firm {
        return by_labels;
    }
    let by_words = today.differences(&record.description());
    let mut differences = if by_words.found.is_empty() { by_labels } else { by_words };
    if differences.found.is_empty()
        && was_live
        && !record.alert.is_empty()
        && record.labels.is_empty()
    {
        differences.found.extend(labels::unconfirmed_by(&record.symptoms, &problem.labels));
    }
    if differences.found.is_empty()
        && let Some(words) = page_words(record)
    {
        differences.found.extend(labels::unconfirmed_by_page(&words, &problem.labels));
    }
    differences
}

/// The rules for differences cannot compare two languages, so a person must.
fn translated(record: &Incident) -> Differences {
    let then = format!("\"{}\"", words::excerpt(record.headline(), 38));
    Differences {
        found: vec![Difference { what: String::new(), then, now: "another language".to_owned() }],
        is_firm: false,
    }
}

/// The old wording is kept for its failures, and vouches for nothing.
fn edited_since(incident: &Incident) -> Differences {
    let then = format!("\"{}\"", words::excerpt(incident.headline(), 38));
    Differences {
        found: vec![Difference { what: String::new(), then, now: "its old wording".to_owned() }],
        is_firm: true,
    }
}
