//! The literal search on the server, for a mirror that is behind. It reads the entries themselves,
//! so it needs no index, and finds what any version wrote; and so it reads only the latest. A field's
//! name can be a hit too: the matcher drops those.

use sqlx::PgConnection;

use crate::{
    domain::Key,
    matching::{Needle, Needles},
    store::hits::{Group, Hits},
};

/// `strpos` is many times faster than a pattern, so it goes first. "C" makes `lower` fast too.
const HITS: &str = r#"
    WITH found AS (
        SELECT incident, sequence, (
            SELECT bit_or(1::bigint << (n::int - 1))
            FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS needle (part, pattern, n)
            WHERE CASE WHEN strpos(text, part) > 0 THEN pattern = '' OR text ~ pattern END
        ) AS needles
        FROM (SELECT incident, sequence, lower(body COLLATE "C") AS text FROM faildna.entries
            WHERE sequence > $4 AND kind || '' IN ('incident', 'attempt', 'note', 'cause') OFFSET 0) entries
        OFFSET 0
    ), incidents AS (
        SELECT incident, bit_or(needles) AS needles, min(sequence) AS first
        FROM found WHERE needles IS NOT NULL GROUP BY incident
    )
    SELECT needles, count(*), (array_agg(incident ORDER BY first DESC))[1:$3::int]
    FROM incidents GROUP BY needles ORDER BY needles DESC"#;

pub(in crate::store) async fn hits(
    db: &mut PgConnection,
    needles: &Needles,
    wanted: usize,
    after: i64,
) -> sqlx::Result<Hits<Key>> {
    let (parts, patterns): (Vec<_>, Vec<_>) = needles.all().iter().map(part_and_pattern).unzip();
    let mut db = super::read(db).await?;
    let query = sqlx::query_as(HITS).bind(parts).bind(patterns);
    let rows: Vec<(i64, i64, Vec<String>)> = query
        .bind(i32::try_from(wanted).unwrap_or(i32::MAX))
        .bind(after)
        .fetch_all(&mut *db)
        .await?;
    db.commit().await?;
    let group = |(needles, count, latest): (i64, i64, Vec<String>)| Group {
        needles: needles.try_into().unwrap_or(0),
        count: count.try_into().unwrap_or(0),
        latest: latest.iter().filter_map(|key| Key::parse(key)).collect(),
    };
    Ok(Hits(rows.into_iter().map(group).collect()))
}

/// What a body, which is JSON, must hold; and a pattern that it must match, if that is not enough.
fn part_and_pattern(needle: &Needle) -> (String, String) {
    let quoted = serde_json::Value::from(needle.written.as_str()).to_string();
    let text = quoted.get(1..quoted.len() - 1).unwrap_or_default().to_ascii_lowercase();
    let part = text.split(|c: char| !c.is_ascii()).max_by_key(|run| run.len()).unwrap_or_default();
    if text.is_ascii() && !needle.is_whole {
        return (text, String::new());
    }
    let either_case = |letter: char| match letter {
        _ if letter.is_ascii_punctuation() => format!("\\{letter}"),
        _ if letter.is_ascii() => letter.to_string(),
        _ => format!("(?:{letter}|{}|{})", letter.to_lowercase(), letter.to_uppercase()),
    };
    let pattern: String = text.chars().map(either_case).collect();
    match needle.is_whole {
        true => (part.to_owned(), format!(r"(?:[^a-z0-9]|\\[nt]){pattern}[^a-z0-9]")),
        false => (part.to_owned(), pattern),
    }
}
