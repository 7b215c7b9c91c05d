//! Signs on a screen.

use faildna::domain::{SignValues, Signs};

/// Yes stands out without colour.
pub fn value(value: Option<bool>) -> &'static str {
    match value {
        Some(true) => "YES",
        Some(false) => "no",
        None => "?",
    }
}

/// Yes first, then unknown, then no. What does not fit in `most_lines` is counted.
pub fn now(signs: &SignValues, most_lines: usize) -> Vec<String> {
    const LABEL: &str = "now  ";
    const GAP: &str = "   ";
    let mut sorted: Vec<_> = signs.iter().collect();
    sorted.sort_by_key(|(_, value)| (**value == Some(false), value.is_none()));
    let layout = |shown: usize| {
        let (named, rest) = sorted.split_at(shown);
        let count = |wanted| {
            let count = rest.iter().filter(|(_, value)| **value == wanted).count();
            (count > 0).then(|| format!("{count} more {}", value(wanted)))
        };
        let cells = named.iter().map(|(name, own)| format!("{name} {}", value(**own)));
        let mut lines: Vec<String> = Vec::new();
        for cell in cells.chain([Some(true), None, Some(false)].into_iter().filter_map(count)) {
            match lines.last_mut() {
                Some(line)
                    if super::columns(line) + GAP.len() + super::columns(&cell)
                        <= super::width() =>
                {
                    *line += &format!("{GAP}{cell}")
                }
                Some(_) => lines.push(format!("{:1$}{cell}", "", LABEL.len())),
                None => lines.push(format!("{LABEL}{cell}")),
            }
        }
        lines
    };
    (0..=sorted.len()).rev().map(layout).find(|lines| lines.len() <= most_lines).unwrap_or_default()
}

pub fn stored(signs: &Signs) -> String {
    let pair = |(name, value): (&String, &bool)| {
        format!("{name}={}", faildna::wording::sign(Some(*value)))
    };
    signs.iter().map(pair).collect::<Vec<_>>().join(" ")
}
