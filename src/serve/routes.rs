//! Paths to operations, and errors to statuses.

use std::{sync::Arc, time::Duration};

use super::{Warn, access::Access, openapi, slack::Slack};
use axum::{
    Extension, Json, Router,
    body::{Body, Bytes},
    extract::{Request, State},
    http::{
        HeaderMap, HeaderValue, StatusCode,
        header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use faildna::{
    domain::time,
    error::Error,
    remote::{Delivery, Fault, Operation, Refused, Remote, error_json},
};
use serde_json::{Value, json};

pub const WEBHOOKS: [&str; 3] =
    ["/v1/webhook", "/v1/webhooks/alertmanager", "/v1/webhooks/grafana"];
const REQUEST_MIB: usize = 1;
/// A group of alerts has no limit of its own, and a sender does not retry after a 413.
const WEBHOOK_MIB: usize = 4;
const LONGEST_UPLOAD: Duration = Duration::from_secs(15);

pub struct Failure(pub StatusCode, pub Error);

#[derive(Clone)]
struct Shared {
    remote: Arc<Remote>,
    slack: Option<Arc<Slack>>,
    warn: Warn,
}

/// Rides on a 5xx response, for the log.
#[derive(Clone)]
struct Complaint(String);

pub fn router(remote: Arc<Remote>, access: Access, slack: Option<Slack>, warn: Warn) -> Router {
    let mut router = Router::new().route("/openapi.json", get(async || Json(openapi::document())));
    for operation in Operation::ALL {
        let handler = move |State(shared), headers, body| call(operation, shared, headers, body);
        router = router.route(&format!("/v1/{}", operation.name()), post(handler));
    }
    for path in WEBHOOKS {
        router = router.route(path, post(webhook));
    }
    let refuse = |status, why: &'static str| {
        move || async move {
            Failure(status, Error::usage(why).hint("GET /openapi.json describes the API"))
        }
    };
    let health = json!({"status": "ok", "version": env!("CARGO_PKG_VERSION")});
    router
        .fallback(refuse(StatusCode::NOT_FOUND, "there is no such path"))
        .method_not_allowed_fallback(refuse(
            StatusCode::METHOD_NOT_ALLOWED,
            "this path takes another method",
        ))
        .layer(middleware::map_response(move |response: Response| async move {
            response.extensions().get().into_iter().for_each(|Complaint(why)| warn(why));
            response
        }))
        .layer(middleware::from_fn_with_state(access, guard))
        .route("/healthz", get(move || async move { Json(health) }))
        .with_state(Shared { remote, slack: slack.map(Arc::new), warn })
}

async fn guard(State(access): State<Access>, request: Request, next: Next) -> Response {
    let is_webhook = WEBHOOKS.contains(&request.uri().path());
    let Err(failure) = access.admit(request.headers(), is_webhook) else {
        return next.run(request).await;
    };
    let mut response = failure.into_response();
    // SNS sends its password only when it is asked for.
    if is_webhook && response.status() == StatusCode::UNAUTHORIZED {
        let basic = HeaderValue::from_static(r#"Basic realm="faildna""#);
        response.headers_mut().append(WWW_AUTHENTICATE, basic);
    }
    response
}

async fn call(
    operation: Operation,
    shared: Shared,
    headers: HeaderMap,
    body: Body,
) -> Result<Response, Failure> {
    let mut request: Value =
        serde_json::from_slice(&read(body, REQUEST_MIB).await?).map_err(|error| {
            let error = Error::usage(format!("the body is not JSON: {error}"));
            Failure(
                StatusCode::BAD_REQUEST,
                error.hint(r#"send an object, such as {"symptoms": "503s"}"#),
            )
        })?;
    if let (Operation::Record, Some(fields), Some(key)) =
        (operation, request.as_object_mut(), headers.get("idempotency-key"))
    {
        fields.insert("idempotency_key".to_owned(), String::from_utf8_lossy(key.as_bytes()).into());
    }
    let report = shared.remote.call(operation, request, "http".to_owned()).await?;
    Ok(([(CONTENT_TYPE, "application/json")], report).into_response())
}

async fn webhook(State(shared): State<Shared>, body: Body) -> Result<Json<Delivery>, Failure> {
    let payload = read(body, WEBHOOK_MIB).await?;
    let delivery =
        shared.remote.deliver(&String::from_utf8_lossy(&payload), shared.slack, shared.warn).await;
    // The sender reads no more of the answer than its status.
    let delivery = delivery.inspect_err(|refused| {
        if refused.fault == Fault::Request {
            (shared.warn)(&format!("a delivery was refused: {}", refused.error));
        }
    })?;
    delivery
        .rejected
        .iter()
        .for_each(|why| (shared.warn)(&format!("an alert was left out: {why}")));
    delivery.notes.iter().for_each(|note| (shared.warn)(note));
    Ok(Json(delivery))
}

async fn read(body: Body, mebibytes: usize) -> Result<Bytes, Failure> {
    match tokio::time::timeout(LONGEST_UPLOAD, axum::body::to_bytes(body, mebibytes << 20)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => Err(Failure(
            StatusCode::PAYLOAD_TOO_LARGE,
            Error::usage(format!("the body is over {mebibytes} MiB, or was cut short"))
                .hint("send less"),
        )),
        Err(_) => Err(Failure(
            StatusCode::REQUEST_TIMEOUT,
            Error::usage(format!("the body did not arrive within {}", time::span(LONGEST_UPLOAD)))
                .hint("check Content-Length, and send it again"),
        )),
    }
}

impl From<Refused> for Failure {
    fn from(refused: Refused) -> Self {
        let status = match refused.fault {
            Fault::Request => StatusCode::BAD_REQUEST,
            Fault::NotFound => StatusCode::NOT_FOUND,
            Fault::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            Fault::NotPosted => StatusCode::BAD_GATEWAY,
            Fault::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self(status, refused.error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self(status, error) = self;
        let complaint = status
            .is_server_error()
            .then(|| Extension(Complaint(format!("answered {}: {error}", status.as_u16()))));
        let header = match status {
            StatusCode::UNAUTHORIZED => {
                Some([(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))])
            }
            StatusCode::SERVICE_UNAVAILABLE => Some([(RETRY_AFTER, HeaderValue::from_static("5"))]),
            _ => None,
        };
        (status, header, complaint, Json(error_json(&error))).into_response()
    }
}
