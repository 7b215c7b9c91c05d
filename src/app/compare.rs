//! What one remembered incident is to the problem at hand.

use super::{Match, Problem};
use crate::{
    domain::{Basis, Description, Difference, Incident, Outcome, Status, words},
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
    incident: Incident,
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
    // A closed incident without a success has nothing to doubt, and most are like that.
    let matters = incident.status == Status::Open
        || incident.active_attempts().any(|attempt| attempt.outcome == Outcome::Success);
    let was_live = incident.attempts.iter().any(|attempt| attempt.basis != Basis::Record);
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
    let (Compared { score, comparison }, differences) =
        (incident.records().zip(compared).map(weigh))
            .max_by(|a, b| rank(a).cmp(&rank(b)).then(a.0.score.total_cmp(&b.0.score)))?;
    let is_same_outage = comparison.relation == Relation::Same && !differences.is_firm;
    Some(Match {
        incident,
        comparison,
        score,
        is_current: false,
        is_same_outage,
        differences: differences.found,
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
