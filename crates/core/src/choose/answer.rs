//! Reading a model's reply. Nothing in it is believed until it is checked.

use serde_json::Value;

use super::{Choice, prompt};
use crate::{
    domain::{scrub, words},
    gate::Permit,
    provider::json_objects,
};

pub(super) enum Answer {
    Action(Box<Choice>),
    None { why: String },
}

/// The complaint goes back to the model, so it never repeats what the model said.
pub(super) fn read(reply: &str, permits: &[Permit], model: &str) -> Result<Answer, String> {
    let objects = json_objects(reply);
    let answer = objects
        .iter()
        .rfind(|object| matches!(object.get("action"), Some(Value::String(_) | Value::Null)));
    let answer = answer.ok_or("it holds no JSON object with an action")?;
    let text = |field| answer.get(field).and_then(Value::as_str).map(str::trim);
    let why = words::excerpt(
        &scrub::text(text("why").or(text("reason")).unwrap_or("no reason given")),
        200,
    );
    let Some(name) = text("action").filter(|name| !name.eq_ignore_ascii_case("none")) else {
        return Ok(Answer::None { why });
    };
    let (_, permit) = prompt::named(permits)
        .find(|(own, _)| own == name)
        .ok_or("the action is not in the list")?;
    let mut params = permit.ruling().params.clone();
    for (name, value) in answer.get("params").and_then(Value::as_object).into_iter().flatten() {
        let value = match value {
            Value::Null => continue,
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        match permit.action().params.get(name) {
            Some(param) => {
                let checked = param
                    .accepts
                    .check(&value)
                    .map_err(|_| format!("{name} must be {}", param.accepts))?;
                params.insert(name.clone(), checked);
            }
            // The schema makes the model fill in every action's parameters at once.
            None if permits.iter().any(|permit| permit.action().params.contains_key(name)) => {}
            None => return Err("it gives a parameter that no action has".to_owned()),
        }
    }
    Ok(Answer::Action(Box::new(Choice {
        permit: permit.clone(),
        params,
        by: model.to_owned(),
        why,
    })))
}
