//! What both stores derive from a whole incident: its summary, filed under each of its wordings.

use super::derived::Text;
use crate::{
    cores,
    domain::{Incident, Key, Moment},
    matching::{INDEX_VERSION, Keywords, Wording},
    repeats::{Rank, SUMMARY_VERSION, Summary, summarise},
};

/// Of all that is derived here.
pub(super) const VERSION: i32 = INDEX_VERSION.cast_signed() * 256 + SUMMARY_VERSION as i32;

pub(super) struct Indexed<'a> {
    pub incident: &'a Incident,
    /// One for each of its records, in order.
    pub wordings: Vec<Filed>,
    pub rank: Rank,
    pub harmed: Option<Moment>,
    /// Its summary after its length, so that many can be joined.
    pub packed: Vec<u8>,
}

pub(super) struct Filed {
    pub id: i64,
    pub keywords: Keywords,
    pub text: String,
}

impl<'a> Indexed<'a> {
    pub fn all(incidents: &'a [Incident]) -> Vec<Self> {
        let incidents: Vec<_> = incidents.iter().collect();
        cores::compute(&incidents, |incident| Self::of(incident))
    }

    fn of(incident: &'a Incident) -> Self {
        let filed = |record: &Incident| {
            let Wording { id, keywords, passages } =
                Wording::of(&record.description(), &record.labels);
            Filed { id, keywords, text: Text::with(passages).id }
        };
        let bytes = summarise(incident);
        let summary = Summary::read(&bytes);
        Self {
            incident,
            wordings: incident.records().map(filed).collect(),
            rank: summary.map_or(Rank::Unique, |summary| summary.rank()),
            harmed: summary.map(|summary| summary.harmed).filter(|at| *at != Moment::MIN),
            packed: [&(bytes.len() as u32).to_le_bytes()[..], &bytes].concat(),
        }
    }
}

/// Some summaries of one wording.
#[derive(Debug, Clone, Default)]
pub struct Summaries {
    pub wording: i64,
    pub(super) packed: Vec<u8>,
}

impl Summaries {
    /// `None` if they are malformed.
    pub fn all(&self) -> Option<Vec<Summary<'_>>> {
        const FEWEST_BYTES: usize = 100;
        let mut rest = self.packed.as_slice();
        let mut all = Vec::with_capacity(rest.len() / FEWEST_BYTES);
        while let Some((length, after)) = rest.split_first_chunk() {
            let (bytes, after) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            all.push(Summary::read(bytes)?);
            rest = after;
        }
        rest.is_empty().then_some(all)
    }

    pub fn bytes(&self) -> usize {
        self.packed.len()
    }

    pub fn keys(&self) -> Vec<Key> {
        self.all().iter().flatten().filter_map(Summary::incident).collect()
    }
}

/// A nominated wording, with the incident that is best read first.
#[derive(Debug, Clone)]
pub struct Sample {
    pub first: Summaries,
    pub has_more: bool,
}
