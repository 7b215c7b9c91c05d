use reqwest::Method;
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers::method};

use super::{
    remembering,
    server::{Reply, Server},
    together,
};
use crate::{
    need,
    support::{
        SYMPTOMS, Sandbox, block_on,
        daemon::{Daemon, free_port},
        postgres, tools, wait_until, with,
    },
};

pub struct Slack(MockServer);

impl Slack {
    /// It answers its first `failures` posts with 500.
    pub fn start(failures: u64) -> Self {
        block_on(async {
            let server = MockServer::builder().start().await;
            let answer =
                |status| Mock::given(method("POST")).respond_with(ResponseTemplate::new(status));
            if failures > 0 {
                answer(500).up_to_n_times(failures).mount(&server).await;
            }
            answer(200).mount(&server).await;
            Self(server)
        })
    }

    pub fn serve(&self, sandbox: &mut Sandbox) -> Server {
        Server::start(sandbox.set("FAILDNA_NOTIFY_URL", format!("{}/hush-hush", self.0.uri())))
    }

    pub fn posts(&self) -> Vec<String> {
        let text = |post: wiremock::Request| {
            post.body_json::<Value>().unwrap()["text"].as_str().unwrap().to_owned()
        };
        block_on(self.0.received_requests()).unwrap().into_iter().map(text).collect()
    }
}

pub fn firing(pod: &str) -> Value {
    json!({
        "labels": {"alertname": "Checkout5xx", "service": "checkout", "pod": pod},
        "annotations": {"summary": SYMPTOMS},
        "startsAt": "2026-06-01T03:10:00Z",
    })
}

pub fn deliver(server: &Server, alerts: &[Value]) -> Reply {
    server.post("/v1/webhook", &json!({"version": "4", "status": "firing", "alerts": alerts}))
}

fn open_incidents(sandbox: &Sandbox) -> usize {
    sandbox.export().iter().filter(|incident| incident["status"] == "open").count()
}

#[test]
fn repeats_restarts_and_concurrent_deliveries_change_nothing() {
    let (slack, mut sandbox) = (Slack::start(0), remembering());
    let servers = [slack.serve(&mut sandbox), slack.serve(&mut sandbox)];
    let alerts = [firing("a"), firing("b")];
    let answers = together(6, |at| deliver(&servers[at % 2], &alerts).ok()["alerts"][0].clone());
    assert_eq!(answers.iter().filter(|answer| answer["status"] == "opened").count(), 1);
    let (posts, before) = (slack.posts(), sandbox.export());
    assert_eq!((posts.len(), open_incidents(&sandbox)), (1, 1));
    for row in ["*AVOID* restart_service", "*USE* kill_idle_sessions", "postgres 14 -&gt; 16"] {
        assert!(posts[0].contains(row), "{}", posts[0]);
    }
    drop(servers);
    let server = slack.serve(&mut sandbox);
    assert_eq!(deliver(&server, &alerts[1..]).ok()["alerts"][0]["status"], "repeated");
    assert_eq!((slack.posts(), sandbox.export()), (posts, before));

    let id = answers[0]["incident"].as_str().unwrap();
    let fix = ["--action", "kill_idle_sessions", "--outcome", "success"];
    assert_eq!(sandbox.on_outage("record", &fix).exits(0).json()["incident"], id);
    deliver(&server, &alerts).ok();
    assert_eq!((slack.posts().len(), open_incidents(&sandbox)), (1, 0));
    deliver(&server, &[with(firing("a"), json!({"startsAt": "2026-06-02T03:10:00Z"}))]).ok();
    assert_eq!((slack.posts().len(), open_incidents(&sandbox)), (2, 1));
}

#[test]
fn an_alert_joins_the_engineers_incident_and_a_resolved_one_does_nothing() {
    let (slack, mut sandbox) = (Slack::start(0), remembering());
    let tried = ["--action", "restart_proxy", "--outcome", "failure"];
    let id = sandbox.on_outage("record", &tried).exits(0).json()["incident"].clone();
    let server = slack.serve(&mut sandbox);
    let resolved = with(firing("a"), json!({"status": "resolved"}));
    assert_eq!(deliver(&server, &[resolved]).ok()["ignored"], 1);
    assert!(slack.posts().is_empty());
    let oversized = json!({"labels": {"alertname": "Big", "service": "s".repeat(300)}});
    let grafana = json!({"version": "1", "state": "alerting", "alerts": [oversized, firing("a")]});
    for status in ["joined", "repeated"] {
        let answer = server.post("/v1/webhooks/grafana", &grafana).ok();
        assert_eq!(
            (&answer["alerts"][0]["incident"], &answer["alerts"][0]["status"]),
            (&id, &json!(status))
        );
        assert_eq!(answer["rejected"].as_array().unwrap().len(), 1);
    }
    assert_eq!((slack.posts().len(), open_incidents(&sandbox)), (1, 1));
}

#[test]
fn a_failed_post_is_made_on_the_next_delivery_and_mentions_nobody() {
    let (slack, mut sandbox) = (Slack::start(1), Sandbox::new(""));
    let summary =
        json!({"summary": "<!channel> @here <https://a.example|log> password=hunter2hunter2"});
    let alerts = [with(firing("a"), json!({"annotations": summary}))];
    deliver(&slack.serve(&mut sandbox), &alerts).fails(502, "not posted");
    assert_eq!(open_incidents(&sandbox), 1);
    assert!(!sandbox.read("serve.log").contains("hush-hush"));
    let server = slack.serve(&mut sandbox);
    let posted = [(); 2].map(|()| deliver(&server, &alerts).ok()["alerts"][0]["posted"].clone());
    assert_eq!(posted, [true, false]);
    let post = slack.posts().pop().unwrap();
    assert!(post.contains("&lt;!channel&gt;"), "{post}");
    assert!(["<", "@here", "hunter2"].iter().all(|text| !post.contains(text)), "{post}");
}

#[test]
fn a_forgotten_alert_stays_forgotten() {
    let sandbox = Sandbox::new("");
    let (server, alerts) = (Server::start(&sandbox), [firing("a"), firing("b")]);
    let id = deliver(&server, &alerts).ok()["alerts"][0]["incident"].clone();
    sandbox.run(&["forget", id.as_str().unwrap(), "--yes"]).exits(0);
    assert_eq!(deliver(&server, &alerts).ok()["alerts"][0]["incident"], Value::Null);
    assert!(sandbox.export().is_empty());
}

#[test]
fn two_hosts_of_a_team_post_once() {
    let (url, slack) = (need!(postgres::team()), Slack::start(0));
    let mut hosts = [(); 2].map(|()| postgres::member(&url, "database.timeout = \"20s\""));
    let servers = hosts.each_mut().map(|host| slack.serve(host));
    together(4, |at| deliver(&servers[at % 2], &[firing("a")]).ok());
    assert_eq!((slack.posts().len(), open_incidents(&hosts[1])), (1, 1));
}

#[test]
fn a_real_alertmanager_delivers_and_repeats() {
    let program = need!(tools::on_path("prometheus-alertmanager"));
    let (slack, mut sandbox) = (Slack::start(1), remembering());
    let server = slack.serve(sandbox.set("FAILDNA_TOKEN", "sesame"));
    let webhook = json!({
        "url": server.url("/v1/webhooks/alertmanager"),
        "http_config": {"authorization": {"credentials": "sesame"}},
    });
    // Its second receiver shows how often it has delivered.
    let witness = Slack::start(0);
    let config = json!({
        "route": {"receiver": "all", "group_wait": "1s", "group_interval": "2s", "repeat_interval": "1s"},
        "receivers": [{"name": "all", "webhook_configs": [webhook, {"url": witness.0.uri()}]}],
    });
    let port = free_port();
    let mut command = Daemon::command(program);
    command.args(["--cluster.listen-address=", &format!("--web.listen-address=127.0.0.1:{port}")]);
    command.arg("--config.file").arg(sandbox.write("alertmanager.yml", config.to_string()));
    let _alertmanager = Daemon::start(command.arg("--storage.path").arg(sandbox.path("am")), port);

    let alerts =
        server.client().request(Method::POST, format!("http://127.0.0.1:{port}/api/v2/alerts"));
    let sent = block_on(async { alerts.json(&json!([firing("a")])).send().await });
    assert!(sent.unwrap().status().is_success());
    wait_until("it retries the failed post", || slack.posts().len() == 2);
    let deliveries = || block_on(witness.0.received_requests()).unwrap().len();
    let so_far = deliveries();
    wait_until("it has repeated itself", || deliveries() >= so_far + 2);
    let posts = slack.posts();
    assert!(posts[1].contains("*AVOID* restart_service"), "{}", posts[1]);
    assert_eq!((posts.len(), open_incidents(&sandbox)), (2, 1));
}

#[test]
fn a_post_warns_of_a_relapse_and_its_command_shows_the_runbook() {
    let (slack, mut sandbox) = (Slack::start(0), remembering());
    let server = slack.serve(&mut sandbox);
    let fire = |in_seconds: i64| {
        let start = jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() + in_seconds);
        let mut alert = with(firing("a"), json!({"startsAt": start.unwrap()}));
        alert["annotations"]["runbook_url"] = json!("https://wiki.example.com/5xx");
        deliver(&server, &[alert]).ok()["alerts"][0]["incident"].as_str().unwrap().to_owned()
    };
    let id = fire(-600);
    sandbox.run(&["decide", "--incident", &id, "-n"]).says("Runbook: https://wiki.example.com/5xx");
    sandbox
        .run(&["record", "--incident", &id, "-a", "kill_idle_sessions", "-o", "success"])
        .exits(0);
    fire(1);
    let warns = |post: &String| post.contains(&format!("--incident {id} --outcome temporary"));
    assert_eq!(slack.posts().iter().map(warns).collect::<Vec<_>>(), [false, true]);
}
