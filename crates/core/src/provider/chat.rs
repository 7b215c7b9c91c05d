//! Asking a chat model for JSON.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Cause, Failure, Job, Patience, Provider};
use crate::config::{Dialect, OPENAI_CHAT_MODEL};

const LARGEST_REPLY: usize = 1 << 20;

#[derive(Debug, Clone, Serialize)]
pub struct Message {
    pub role: &'static str,
    pub content: String,
}

impl Provider {
    /// Whether the model answers at all.
    pub async fn ping(&self) -> Result<(), Failure> {
        let greeting =
            [Message { role: "user", content: "Reply with an empty JSON object.".to_owned() }];
        let schema = json!({"type": "object", "properties": {}, "required": [], "additionalProperties": false});
        self.chat(&greeting, &schema, 20, self.patience_for_a_check()).await.map(drop)
    }

    /// Ollama drops the start of a prompt that its context cannot hold, and says nothing.
    pub fn cuts_long_prompts(&self) -> bool {
        self.endpoint.dialect == Dialect::Ollama
    }

    /// The model's reply as text. No server is trusted to have kept to `schema`.
    pub async fn chat(
        &self,
        messages: &[Message],
        schema: &Value,
        most_tokens: u32,
        patience: Patience,
    ) -> Result<String, Failure> {
        let strict = json!({"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}});
        let model = self.name();
        let tuned = match self.endpoint.dialect {
            // Only some Qwen models take a schema, and thinking rules out JSON mode.
            Dialect::Qwen => json!({
                "model": model, "messages": messages, "response_format": {"type": "json_object"},
                "enable_thinking": false, "temperature": 0, "max_tokens": most_tokens,
            }),
            Dialect::Ollama => json!({
                "model": model, "messages": messages, "response_format": strict,
                "reasoning_effort": "none", "temperature": 0, "max_tokens": most_tokens,
            }),
            // It reasons unless told not to, while someone waits. Other models refuse "none".
            Dialect::OpenAi if model == OPENAI_CHAT_MODEL => json!({
                "model": model, "messages": messages, "response_format": strict,
                "reasoning_effort": "none",
            }),
            // Reasoning models refuse both a temperature and max_tokens.
            Dialect::OpenAi => {
                json!({"model": model, "messages": messages, "response_format": strict})
            }
        };
        let answer = match self.post(Job::Chat, tuned, patience, LARGEST_REPLY).await {
            Err(failure)
                if failure.cause == Cause::Rejected
                    && !failure.message.to_lowercase().contains("inspection") =>
            {
                self.post(
                    Job::Chat,
                    json!({"model": model, "messages": messages}),
                    patience,
                    LARGEST_REPLY,
                )
                .await
            }
            answer => answer,
        }?;
        let content = answer.pointer("/choices/0/message/content").and_then(Value::as_str);
        Ok(content.unwrap_or_default().to_owned())
    }
}

/// The JSON objects in a reply, whatever prose, fences or thinking surround them.
pub fn json_objects(reply: &str) -> Vec<Map<String, Value>> {
    const MOST_FALSE_STARTS: usize = 200;
    let after_thinking = reply.rsplit("</think>").next().unwrap_or_default();
    let mut rest = after_thinking.split("<think>").next().unwrap_or_default();
    let (mut objects, mut false_starts) = (Vec::new(), 0);
    while let Some(start) =
        rest.find('{').and_then(|at| rest.get(at..)).filter(|_| false_starts < MOST_FALSE_STARTS)
    {
        let mut values =
            serde_json::Deserializer::from_str(start).into_iter::<Map<String, Value>>();
        let length = if let Some(Ok(object)) = values.next() {
            objects.push(object);
            values.byte_offset()
        } else {
            false_starts += 1;
            1
        };
        rest = start.get(length..).unwrap_or_default();
    }
    objects
}
