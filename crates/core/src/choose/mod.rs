//! Choosing among permitted actions: by a model if there is one, else by the ranker.

mod answer;
mod prompt;
mod ranker;

pub use prompt::Briefing;

use crate::{
    domain::Params,
    gate::Permit,
    provider::{Message, Patience, Provider},
};

/// What `Choice::by` says when no model chose.
pub const RANKER: &str = "ranker";

#[derive(Debug, Clone)]
pub struct Choice {
    pub permit: Permit,
    /// Checked against their types, but perhaps not complete.
    pub params: Params,
    /// The model's name, or who else chose.
    pub by: String,
    pub why: String,
}

#[derive(Debug, Clone, Default)]
pub struct Chosen {
    pub choice: Option<Choice>,
    /// Why the model did not choose, if there is one and it did not.
    pub note: Option<String>,
}

pub async fn choose(
    model: Option<&Provider>,
    permits: &[Permit],
    briefing: &Briefing<'_>,
) -> Chosen {
    let Some(model) = model.filter(|_| !permits.is_empty()) else {
        return Chosen { choice: ranker::rank(permits, briefing), note: None };
    };
    let asked = tokio::time::timeout(model.timeout(), ask(model, permits, briefing)).await;
    match asked.unwrap_or_else(|_| Err(model.timed_out().message)) {
        Ok(answer::Answer::Action(choice)) => Chosen { choice: Some(*choice), note: None },
        Ok(answer::Answer::None { why }) => {
            Chosen { choice: None, note: Some(format!("{} chose nothing: {why}", model.name())) }
        }
        Err(why) => Chosen {
            choice: ranker::rank(permits, briefing),
            note: Some(format!("{}: {why}; the built-in ranker chose instead", model.name())),
        },
    }
}

async fn ask(
    model: &Provider,
    permits: &[Permit],
    briefing: &Briefing<'_>,
) -> Result<answer::Answer, String> {
    let (mut messages, schema) = (prompt::messages(permits, briefing), prompt::schema(permits));
    let mut complaint = String::new();
    for _ in 0..2 {
        let reply = model
            .chat(&messages, &schema, 400, Patience::Brief)
            .await
            .map_err(|failure| failure.message)?;
        match answer::read(&reply, permits, model.name()) {
            Ok(answer) => return Ok(answer),
            Err(why) => complaint = why,
        }
        // The wrong reply is not sent back: it may name a withheld action.
        messages.push(Message { role: "assistant", content: "(invalid reply)".to_owned() });
        messages.push(Message {
            role: "user",
            content: format!("Invalid: {complaint}. Reply with the JSON object alone."),
        });
    }
    Err(format!("two invalid answers ({complaint})"))
}
