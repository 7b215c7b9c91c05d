//! Error codes: the numbers that name a failure, where others only count or identify.

use super::vocabulary::is_unit;

/// The code that a folded chunk spells, given the words on either side of it.
pub fn read<'a>(chunk: &'a str, before: &str, after: &str) -> Option<&'a str> {
    let number = ["s", "ing", "ed"].iter().find_map(|end| chunk.strip_suffix(end)).unwrap_or(chunk);
    if is_status(number) {
        return (!is_quantity(before, after)).then_some(number);
    }
    let announced = matches!(
        before,
        "code" | "errno" | "error" | "err" | "exit" | "exited" | "signal" | "sqlstate" | "status"
    );
    let numbered = is_number(chunk) || chunk.starts_with("0x") || before == "sqlstate";
    let named = announced && numbered && chunk.len() <= 10 && !is_unit(after);
    (named || is_vendor_code(chunk)).then_some(chunk)
}

pub fn is_status(code: &str) -> bool {
    matches!(code, "4xx" | "5xx")
        || code.len() == 3
            && matches!(code.parse(), Ok(400..=431 | 451 | 499..=511 | 520..=530 | 599_u16))
}

fn is_quantity(before: &str, after: &str) -> bool {
    if matches!(before, "http" | "status" | "code" | "error") {
        return false;
    }
    let counted = matches!(
        after,
        "%" | "pods" | "nodes" | "users" | "connections" | "messages" | "jobs" | "rows" | "files"
    );
    let measured = matches!(
        before,
        "port" | "line" | "pid" | "id" | "value" | "above" | "below" | "than" | "after" | "took"
    );
    counted || measured || is_unit(after) && after != "s"
}

/// ORA-00060, E11000 and the like.
fn is_vendor_code(chunk: &str) -> bool {
    let prefix = chunk.trim_end_matches(|c: char| c.is_ascii_digit());
    let known = matches!(prefix, "ora-" | "tns-" | "err-" | "err_" | "err" | "e" | "aadsts");
    known && (3..=7).contains(&(chunk.len() - prefix.len()))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a folded name, such as `NullPointerException` or `PERMISSION_DENIED`, is of an error.
pub fn is_error_name(name: &str) -> bool {
    ["exception", "error", "exceeded", "exhausted", "denied", "refused", "notfound", "unavailable"]
        .iter()
        .any(|end| name.ends_with(end))
}

/// Whether two codes can describe one failure: 503 and 5xx can.
pub fn agree(a: &str, b: &str) -> bool {
    a == b || same_class(a, b) && (a.ends_with("xx") || b.ends_with("xx"))
}

/// Whether one failure often gives both: a proxy answers 502, 503 or 504 for a dead backend.
pub fn are_kin(a: &str, b: &str) -> bool {
    let family = |code: &str| match code.parse() {
        Ok(401 | 403_u16) => Some("refused"),
        Ok(408 | 499 | 502..=504 | 520..) => Some("unanswered"),
        _ => None,
    };
    family(a).is_some() && family(a) == family(b)
}

fn same_class(a: &str, b: &str) -> bool {
    is_status(a) && is_status(b) && a.bytes().next() == b.bytes().next()
}
