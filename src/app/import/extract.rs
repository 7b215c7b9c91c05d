//! Having a chat model read a document.

use crate::{
    domain::Attempt,
    provider::{Message, Patience, Provider, json_objects},
    reading::claims::{self, Claims},
};

/// `text` is the document as written, and `plain` the same without its markup.
pub(super) async fn attempts(
    model: &Provider,
    text: &str,
    plain: &str,
) -> Result<Vec<Attempt>, String> {
    let (mut found, schema) = (Claims::about(text, plain), claims::schema());
    for piece in claims::pieces(text) {
        let messages = [
            Message { role: "system", content: claims::instructions() },
            Message { role: "user", content: piece },
        ];
        let reply = model.chat(&messages, &schema, 1200, Patience::Long).await;
        found.add(&json_objects(&reply.map_err(|failure| failure.message)?))?;
    }
    Ok(found.attempts)
}
