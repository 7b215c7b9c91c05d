//! What is unconfirmed, as a table or as JSON.

use faildna::{
    app::{App, SCHEMA, story},
    domain::{Attempt, Incident, Kind, Outcome, words},
    error::Result,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{amend, queue::Queue};
use crate::cli::{
    Context,
    output::{self, JsonList},
    render,
};

/// A table is laid out whole, so a longer list is printed as several with the same columns.
const ROWS_AT_ONCE: usize = 2000;

#[derive(Serialize, Deserialize)]
struct Item {
    id: String,
    incident: String,
    source: String,
    action: String,
    kind: Kind,
    outcome: Outcome,
    inferred: bool,
    quote: String,
}

impl Item {
    fn of(incident: &Incident, attempt: &Attempt) -> Self {
        Self {
            id: attempt.id.clone(),
            incident: incident.id.clone(),
            source: incident.known_source().to_owned(),
            action: attempt.action.clone(),
            kind: attempt.kind,
            outcome: attempt.outcome,
            inferred: attempt.inferred,
            quote: attempt.quote.clone(),
        }
    }

    fn row(self, (id_width, outcome_width): (usize, usize)) -> Vec<String> {
        let pad = |text, width| console::pad_str(text, width, console::Alignment::Left, None);
        let said = if self.quote.is_empty() { self.action } else { self.quote };
        vec![pad(&self.id, id_width).into(), pad(self.outcome.as_str(), outcome_width).into(), said]
    }
}

/// Returns how many there are.
pub async fn print(app: &App, named: Option<&Incident>, context: &Context) -> Result<usize> {
    let (mut id_width, mut outcome_width) = (0, 0);
    let queue = Queue::unconfirmed(app, named, |incident, attempts| -> Vec<_> {
        for attempt in &attempts {
            id_width = id_width.max(render::columns(&attempt.id));
            outcome_width = outcome_width.max(attempt.outcome.as_str().len());
        }
        attempts.into_iter().map(|attempt| Item::of(incident, attempt)).collect()
    });
    let queue = queue.await?;
    let (count, lines) = (queue.attempts, named.map(story::picked_lines).unwrap_or_default());
    let groups = queue.into_items().take_while(|_| output::is_read());
    if context.json {
        let mut list = JsonList::open(json!({"schema": SCHEMA}), "attempts");
        for items in groups {
            items?.iter().for_each(|item| list.push(item));
        }
        list.close(&json!({"lines": lines}));
        return Ok(count);
    }
    let is_split = count > ROWS_AT_ONCE;
    let widths = if is_split { (id_width.min(render::width() / 3), outcome_width) } else { (0, 0) };
    let mut rows = Vec::new();
    for items in groups {
        rows.extend(items?.into_iter().map(|item| item.row(widths)));
        if rows.len() > ROWS_AT_ONCE {
            output::result(&render::table(rows.drain(..)));
        }
    }
    let mut end =
        render::table(rows) + &format!("{} unconfirmed\n", words::count(count, "attempt"));
    if !lines.is_empty() {
        end += &format!("\nLines for --add-fix and --add-failure:\n{}", amend::numbered(&lines));
    }
    output::result(&end);
    Ok(count)
}
