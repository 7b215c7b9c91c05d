//! The envelopes of Amazon's SNS and SQS, which carry an alert as a string of JSON.

use serde_json::Value;

use super::fields::{first, has_any, is_among};
use crate::lexicon::text::patterns;

patterns! {
    AMAZONS_LINK = r"^https://sns\.[a-z]{2}(?:-[a-z]+)+-\d\.amazonaws\.com(?:\.cn)?/[!-~]{1,4000}$";
}

pub fn is_one(object: &Value) -> bool {
    text(object).is_some() || is_about_the_subscription(object)
}

pub fn message(object: &Value) -> Option<Value> {
    serde_json::from_str(text(object)?).ok()
}

fn text(object: &Value) -> Option<&str> {
    // Lambda nests the notification.
    let object = object.get("Sns").unwrap_or(object);
    if has_any(object, &["TopicArn"]) || is_among(first(object, &["/Type"]), &["Notification"]) {
        object.get("Message")?.as_str()
    } else {
        object.get("receiptHandle").and(object.get("body"))?.as_str()
    }
}

pub fn is_about_the_subscription(object: &Value) -> bool {
    is_among(first(object, &["/Type"]), &["SubscriptionConfirmation", "UnsubscribeConfirmation"])
}

/// A person is going to open it, so it has to be Amazon's.
pub fn subscription_link(object: &Value) -> Option<String> {
    let is_new = is_among(first(object, &["/Type"]), &["SubscriptionConfirmation"]);
    first(object, &["/SubscribeURL"]).filter(|link| is_new && AMAZONS_LINK.is_match(link))
}
