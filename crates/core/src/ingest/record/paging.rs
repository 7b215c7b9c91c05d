//! Whether an export is only one page of a longer list.

use std::collections::HashMap;

use serde_json::{Value, value::RawValue};

/// The keys of an envelope that may say so. The others can be as large as the file.
const KEYS: &str = "more has_more hasMore isLast nextPageToken next_page nextPage next_cursor next \
    @odata.nextLink pagination_meta pagination paging links meta pageInfo total total_count startAt \
    offset";
/// Each says outright whether more follows, and with which value.
const FLAGS: [(&str, bool); 6] = [
    ("/more", true),
    ("/has_more", true),
    ("/hasMore", true),
    ("/meta/has_more", true),
    ("/pageInfo/hasNextPage", true),
    ("/isLast", false),
];
const NEXT_PAGES: &str = "/nextPageToken /next_page /nextPage /next_cursor /next /@odata.nextLink \
    /pagination_meta/after /pagination/next /paging/next /links/next /meta/next_page";
const TOTALS: [&str; 3] = ["/total", "/total_count", "/pagination_meta/total_record_count"];

/// The sign that more pages follow an envelope of `count` records, the last of `so_far` in its file.
pub fn sign_of_more(
    keys: &HashMap<String, &RawValue>,
    count: usize,
    so_far: usize,
) -> Option<String> {
    const SMALL: usize = 64 * 1024;
    let parsed = |key: &str| {
        let raw = keys.get(key).map(|raw| raw.get()).filter(|raw| raw.len() < SMALL)?;
        Some((key.to_owned(), serde_json::from_str(raw).ok()?))
    };
    let envelope = Value::Object(KEYS.split(' ').filter_map(parsed).collect());
    let name = |path: &str| path.trim_start_matches('/').replace('/', ".");
    for (path, if_more) in FLAGS {
        if let Some(flag) = envelope.pointer(path).and_then(Value::as_bool) {
            return (flag == if_more).then(|| format!("{} is {flag}", name(path)));
        }
    }
    let number = |path: &&str| envelope.pointer(path)?.as_u64();
    let start = ["/startAt", "/offset"].iter().find_map(number).unwrap_or(0);
    let reached = start.saturating_add(count as u64).max(so_far as u64);
    if let Some(total) = TOTALS.iter().find_map(number) {
        return (reached < total).then(|| format!("it ends at {reached} of {total}"));
    }
    let is_set = |path: &&str| envelope.pointer(path).is_some_and(|v| !super::values::is_empty(v));
    NEXT_PAGES.split(' ').find(is_set).map(|path| format!("{} is set", name(path)))
}

/// A list with no envelope says nothing, but each of these tools stops at a round number.
pub fn sign_of_limit(system: &str, count: usize) -> Option<String> {
    let tool = match (system, count) {
        ("github", 30) => "GitHub",
        ("jira", 1_000 | 10_000) => "Jira",
        ("servicenow", 10_000) => "ServiceNow",
        _ => return None,
    };
    Some(format!("it has exactly {count} records, where {tool} stops by default"))
}
