//! The OpenAPI document, made from the types that the routes read and write.

use faildna::remote::{Delivery, Operation, report_schema};
use serde_json::{Map, Value, json};

use super::routes::WEBHOOKS;

pub fn document() -> Value {
    let mut paths = Map::new();
    for operation in Operation::ALL {
        let (request, report) = (operation.request_schema().into(), operation.report_schema());
        let path = format!("/v1/{}", operation.name());
        paths.insert(path, post(operation.name(), operation.description(), request, report));
    }
    for path in WEBHOOKS {
        let description = "Take in a payload of Alertmanager, Grafana, PagerDuty, Datadog, \
            CloudWatch, Sentry, Opsgenie, Zabbix or Azure Monitor. A firing alert opens or joins \
            an incident, and its verdicts are posted. A repeated delivery changes nothing.";
        let id = path.rsplit('/').next().unwrap_or_default();
        let payload = json!({"type": ["object", "array"]});
        paths.insert(path.to_owned(), post(id, description, payload, report_schema::<Delivery>()));
    }
    let alive = json!({"200": {"description": "The process is serving."}});
    let health = json!({"get": {"operationId": "health", "security": [], "responses": alive}});
    paths.insert("/healthz".to_owned(), health);
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "faildna",
            "version": env!("CARGO_PKG_VERSION"),
            "description": env!("CARGO_PKG_DESCRIPTION"),
        },
        "security": [{"token": []}, {}],
        "paths": paths,
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": {"Error": {
                "type": "object",
                "required": ["schema", "error", "next"],
                "properties": {
                    "schema": {"type": "integer"},
                    "error": {"type": "string", "description": "The cause."},
                    "next": {"type": ["string", "null"], "description": "What to do about it."},
                },
            }},
        },
    })
}

fn post(id: &str, description: &str, request: Value, report: Map<String, Value>) -> Value {
    let content = |schema: Value| json!({"application/json": {"schema": schema}});
    json!({"post": {
        "operationId": id,
        "description": description,
        "requestBody": {"required": true, "content": content(request)},
        "responses": {
            "200": {"description": "The report.", "content": content(report.into())},
            "default": {
                "description": "An error. After 502 or 503, send the request again.",
                "content": content(json!({"$ref": "#/components/schemas/Error"})),
            },
        },
    }})
}
