//! Asking a server for vectors.

use serde::Deserialize;
use serde_json::json;

use super::{Cause, Failure, Job, LARGEST_ANSWER, Patience, Provider};
use crate::sorting::Sorting;

#[derive(Deserialize)]
struct Answer {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl Provider {
    /// One vector for each text, in the order of the texts.
    pub async fn embed(
        &self,
        texts: &[String],
        dimensions: Option<u16>,
        patience: Patience,
    ) -> Result<Vec<Vec<f32>>, Failure> {
        let mut body = json!({"model": self.name(), "input": texts, "encoding_format": "float"});
        if let (Some(dimensions), Some(fields)) = (dimensions, body.as_object_mut()) {
            fields.insert("dimensions".to_owned(), dimensions.into());
        }
        let answer = self.post(Job::Embedding, body, patience, LARGEST_ANSWER).await?;
        let mut items = Answer::deserialize(answer).map(|answer| answer.data).unwrap_or_default();
        // Gemini leaves out an index of 0. Without any index, the order is that of the texts.
        if items.iter().all(|item| item.index.is_none()) {
            items.iter_mut().zip(0..).for_each(|(item, place)| item.index = Some(place));
        }
        items.order_by_key(|item| item.index.unwrap_or(0));
        if !items.iter().map(|item| item.index.unwrap_or(0)).eq(0..texts.len()) {
            return Err(Failure::new(
                Cause::Unavailable,
                "the answer does not hold one vector for each text",
            ));
        }
        Ok(items.into_iter().map(|item| item.embedding).collect())
    }
}
