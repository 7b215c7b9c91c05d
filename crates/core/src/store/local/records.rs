//! Finding incidents by their start, their status or their wording, without reading them.

use jiff::Timestamp;

use super::{Local, json, log::key};
use crate::{
    domain::{Key, Moment, moment},
    error::Result,
    store::{
        derived::service_hash,
        indexed::{Sample, Summaries},
        read::{Filter, Order, Place},
    },
};

/// Takes the service, whether only open ones count, and the earliest last activity.
macro_rules! filtered {
    ($columns:literal, $rest:literal) => {
        concat!(
            "SELECT ", $columns, " FROM records own INDEXED BY records_by_age WHERE place = 0
            AND is_open >= ?2 AND active >= ?3 AND (?1 IS NULL OR service = ?1 OR rank = 1
                AND EXISTS (SELECT 1 FROM records WHERE position = own.position AND service = ?1)) ",
            $rest
        )
    };
}

impl Local {
    pub async fn count_incidents(&self, filter: &Filter) -> Result<u64> {
        let query = match filter == &Filter::default() {
            true => {
                "SELECT (SELECT count(*) FROM records) - (SELECT count(*) FROM records INDEXED BY records_merged WHERE place > 0), ?1, ?2, ?3"
            }
            false => filtered!("count(*)", ""),
        };
        let query = sqlx::query_scalar(query).bind(filter.service.as_deref().map(service_hash));
        let query = query.bind(filter.open).bind(moment(filter.since));
        self.explained(query.fetch_one(&mut *self.reader().await)).await
    }

    /// The next few after `last`, or the first.
    pub async fn places(
        &self,
        filter: &Filter,
        order: Order,
        last: Option<&Place>,
        most: u32,
    ) -> Result<Vec<Place>> {
        let (query, start) = match order {
            Order::NewestFirst => (
                filtered!(
                    "age, incident",
                    "AND (age, incident) > (?4, ?5) ORDER BY age, incident LIMIT ?6"
                ),
                (Moment::MIN, ""),
            ),
            Order::OldestFirst => (
                filtered!(
                    "age, incident",
                    "AND (age, incident) < (?4, ?5) ORDER BY age DESC, incident DESC LIMIT ?6"
                ),
                (Moment::MAX, "~"),
            ),
        };
        let (age, after) = last.map_or(start, |last| (last.age, last.key.as_str()));
        let query = sqlx::query_as::<_, (i64, String)>(query)
            .bind(filter.service.as_deref().map(service_hash));
        let query = query.bind(filter.open).bind(moment(filter.since)).bind(age).bind(after);
        self.explained(async {
            let rows = query.bind(most).fetch_all(&mut *self.reader().await).await?;
            rows.iter().map(|(age, text)| Ok(Place { age: *age, key: key(text)? })).collect()
        })
        .await
    }

    /// The open incidents whose last activity is in `active`, the latest first.
    pub async fn open_incidents(
        &self,
        service: Option<&str>,
        active: [Moment; 2],
        most: u32,
    ) -> Result<Vec<Key>> {
        let query = match service {
            Some(_) => "SELECT incident FROM records INDEXED BY records_open_on WHERE is_open = 1 AND service = ?1 ->> 3
                AND active BETWEEN ?1 ->> 0 AND ?1 ->> 1 ORDER BY active DESC, position DESC LIMIT ?1 ->> 2",
            None => "SELECT incident FROM records INDEXED BY records_open WHERE is_open = 1
                AND active BETWEEN ?1 ->> 0 AND ?1 ->> 1 ORDER BY active DESC, position DESC LIMIT ?1 ->> 2",
        };
        let numbers = active.into_iter().chain([most.into()]).chain(service.map(service_hash));
        self.keys(query, json(numbers)).await
    }

    /// The numbers of the wordings under which harm was done since `since`.
    pub async fn harmed_since(&self, since: Timestamp) -> Result<Vec<i64>> {
        let query = "SELECT DISTINCT wording FROM records INDEXED BY records_harmed WHERE harmed >= ? ORDER BY 1";
        self.explained(
            sqlx::query_scalar(query)
                .bind(moment(Some(since)))
                .fetch_all(&mut *self.reader().await),
        )
        .await
    }

    /// Of the wordings with these `numbers`, and of those `if_evidence` that can bear on a verdict.
    pub async fn samples(&self, numbers: &[i64], if_evidence: &[i64]) -> Result<Vec<Sample>> {
        let query = "SELECT id,
                (SELECT packed FROM summaries WHERE wording = number ORDER BY rank DESC, position DESC LIMIT 1),
                EXISTS (SELECT 1 FROM summaries WHERE wording = number LIMIT 1 OFFSET 1)
            FROM wordings WHERE number IN (SELECT value FROM json_each(?1) UNION ALL
                SELECT value FROM json_each(?2) WHERE EXISTS (SELECT 1 FROM summaries WHERE wording = value AND rank > 0))";
        let query = sqlx::query_as(query).bind(json(numbers)).bind(json(if_evidence));
        let rows: Vec<(i64, Option<Vec<u8>>, bool)> =
            self.explained(query.fetch_all(&mut *self.reader().await)).await?;
        let sample = |(wording, packed, has_more): (_, Option<_>, _)| {
            Some(Sample { first: Summaries { wording, packed: packed? }, has_more })
        };
        Ok(rows.into_iter().filter_map(sample).collect())
    }

    /// Those of the wordings with these ids; with `harmed_since`, only of incidents with such harm.
    pub async fn summaries(
        &self,
        ids: &[i64],
        harmed_since: Option<Timestamp>,
    ) -> Result<Vec<Summaries>> {
        // One row a wording: a row an incident would take ten times as long.
        let query = "SELECT id, (SELECT CAST(group_concat(packed, '') AS BLOB) FROM summaries
                WHERE wording = number AND (?2 IS NULL OR harmed >= ?2))
            FROM wordings WHERE id IN (SELECT value FROM json_each(?1))
                AND (?2 IS NULL OR number IN (SELECT wording FROM records INDEXED BY records_harmed WHERE harmed >= ?2))";
        let since = harmed_since.map(|since| moment(Some(since)));
        let query = sqlx::query_as(query).bind(json(ids)).bind(since);
        let rows: Vec<(i64, Option<Vec<u8>>)> =
            self.explained(query.fetch_all(&mut *self.reader().await)).await?;
        Ok(rows
            .into_iter()
            .filter_map(|(wording, packed)| Some(Summaries { wording, packed: packed? }))
            .collect())
    }
}
