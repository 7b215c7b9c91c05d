//! A provider whose cosines are all near 1, as e5's are. Behind it is the real local model.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicUsize, Ordering},
};

use faildna::{embed::local::LocalModel, matching::Calibration};
use serde_json::{Value, json};
use wiremock::{Mock, MockServer, Request, ResponseTemplate, matchers::method};

use crate::{
    gate::CATALOGUE,
    need,
    support::{MODEL_DIR, Sandbox, block_on, incident, postgres, with},
    team::Team,
};

const STORED: &str = "outgoing email backed up, the relay rejects us with a rate limit";
const REWORDED: &str = "relay is throttling, outbound mail delayed and piling up";
const TURKISH: &str = "giden postalar birikti, sunucu gönderimi kısıtlıyor";

static MODEL: LazyLock<LocalModel> = LazyLock::new(|| {
    let [network, words] = ["model_quantized.onnx", "vocab.txt"].map(|name| MODEL_DIR.join(name));
    LocalModel::load(&network, &words, true).unwrap()
});

/// The model called `polyglot` embeds a translation as the English that it stands for.
fn english(text: &str) -> &str {
    let problems = include_str!("../../crates/core/src/matching/calibration.txt").lines();
    let mut problems = problems.map(|line| line.split(" | ").collect::<Vec<_>>());
    match problems.find(|texts| texts.iter().skip(3).any(|one| *one == text)) {
        Some(texts) => texts[0],
        None if text == TURKISH => REWORDED,
        None => text,
    }
}

struct Provider {
    server: MockServer,
    calibrating_texts: Arc<AtomicUsize>,
}

impl Provider {
    fn start() -> Self {
        let calibrating_texts = Arc::new(AtomicUsize::new(0));
        let (count, built_in) = (Arc::clone(&calibrating_texts), Calibration::texts());
        let answer = move |request: &Request| {
            let body: Value = request.body_json().unwrap();
            let item = |(index, text): (usize, &Value)| {
                let text = text.as_str().unwrap();
                count.fetch_add(
                    built_in.iter().filter(|one| *one == text).count(),
                    Ordering::SeqCst,
                );
                let text = if body["model"] == "polyglot" { english(text) } else { text };
                let mut vector = MODEL.embed(&[text.to_owned()]).unwrap().remove(0);
                let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
                vector.extend([length / 4.0; 64]);
                json!({"index": index, "embedding": vector})
            };
            let data: Vec<_> =
                body["input"].as_array().unwrap().iter().enumerate().map(item).collect();
            ResponseTemplate::new(200).set_body_json(json!({"data": data}))
        };
        let server = block_on(async {
            let server = MockServer::builder().disable_request_recording().start().await;
            Mock::given(method("POST")).respond_with(answer).mount(&server).await;
            server
        });
        Self { server, calibrating_texts }
    }

    fn config(&self, model: &str) -> String {
        let url = self.server.uri();
        format!(
            "{CATALOGUE}\n[embedding]\nbase_url = {url:?}\nname = {model:?}\ntimeout = \"90s\"\n"
        )
    }

    fn calibrations(&self) -> usize {
        self.calibrating_texts.load(Ordering::SeqCst).div_ceil(Calibration::texts().len())
    }
}

fn history() -> Value {
    let attempts = [("restart_service", "failure"), ("raise_pool_size", "success")];
    with(incident("A", &attempts), json!({"symptoms": STORED}))
}

fn mark(host: &Sandbox, symptoms: &str) -> Value {
    host.run(&["recall", symptoms, "--json"]).json()["matches"][0]["match"].clone()
}

#[test]
fn meaning_counts_once_the_embedder_is_calibrated_and_no_answer_waits_for_that() {
    let provider = Provider::start();
    let host = Sandbox::new(&provider.config("squeezed"));
    host.run_with_input(&["ingest", "-", "--no-embed"], history().to_string()).exits(0);
    host.run(&["recall", REWORDED]).exits(0).says("not calibrated yet");
    assert_eq!((mark(&host, REWORDED), provider.calibrations()), (json!("similar"), 0));

    host.run(&["reindex"]).exits(0);
    assert_eq!(mark(&host, REWORDED), "same");
    for stranger in ["the logo is blurry on tablets", TURKISH] {
        assert_eq!(mark(&host, stranger), Value::Null, "{stranger}");
    }
    host.run(&["doctor"]).says("calibrated: unrelated texts score 0.83").says("English only");
    host.run(&["reindex"]).exits(0);
    assert_eq!(provider.calibrations(), 1);
}

#[test]
fn a_multilingual_embedder_is_trusted_across_languages_but_earns_no_use_there() {
    let provider = Provider::start();
    let host = Sandbox::new(&provider.config("polyglot"));
    host.ingest(&[history()]);
    host.run(&["doctor"]).says("multilingual");
    let run = host.run(&["recall", TURKISH, "--service", "checkout", "--json"]).exits(0);
    assert_eq!(run.json()["matches"][0]["id"], "A");
    assert_eq!(run.verdict("raise_pool_size"), "review");
}

#[test]
fn a_team_calibrates_once_and_a_new_host_gets_it_with_its_first_answer() {
    let (provider, url) = (Provider::start(), need!(postgres::database()));
    let [first, second] = [(); 2].map(|()| {
        let mut host =
            Sandbox::new(&(provider.config("squeezed") + "[database]\ntimeout = \"90s\""));
        host.set("FAILDNA_DATABASE_URL", &url);
        host
    });
    first.run(&["init"]).exits(0);
    first.ingest(&[history()]);
    assert_eq!(mark(&second, REWORDED), "same");
    Team::at(url).sql("UPDATE faildna.vectors SET embedding = '[700,900,0]' WHERE text = space");
    second.run(&["sync"]).exits(0);
    second.run(&["doctor"]).says("unrelated texts score 0.70");
    assert_eq!(provider.calibrations(), 1);
}
