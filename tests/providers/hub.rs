//! Downloading the local model from a hub that has limits.

use wiremock::{Mock, MockServer, ResponseTemplate, matchers::path_regex};

use crate::support::{MODEL_DIR, Run, Sandbox, block_on};

const AT_A_COMMIT: &str = "/resolve/[0-9a-f]{40}/";

/// Fetches the vocabulary alone, which the hub has at `revision` after its `first` answer.
/// Returns the revisions that were asked for.
fn download(first: Option<ResponseTemplate>, revision: &str) -> (Run, Vec<String>) {
    let hub = block_on(async {
        let hub = MockServer::builder().start().await;
        if let Some(first) = first {
            Mock::given(path_regex("")).respond_with(first).up_to_n_times(1).mount(&hub).await;
        }
        let file = std::fs::read(MODEL_DIR.join("vocab.txt")).unwrap();
        let file = ResponseTemplate::new(200).set_body_bytes(file);
        Mock::given(path_regex(revision)).respond_with(file).mount(&hub).await;
        hub
    });
    let mut sandbox = Sandbox::new("");
    sandbox.without_model().set("HF_ENDPOINT", hub.uri());
    let network = "model_quantized.onnx";
    sandbox.write(&format!("no-model/{network}"), std::fs::read(MODEL_DIR.join(network)).unwrap());
    let run = sandbox.run(&["reindex"]);
    let asked = block_on(hub.received_requests()).unwrap().into_iter();
    (run, asked.map(|one| one.url.path().split('/').nth(4).unwrap()[..4].to_owned()).collect())
}

#[test]
fn the_commit_comes_first_and_main_only_where_a_mirror_lacks_it() {
    let (run, asked) = download(None, AT_A_COMMIT);
    assert_eq!((run.code, asked.join(" ")), (0, "751b".to_owned()));
    let page = ResponseTemplate::new(200).set_body_string("<html>");
    for answer in [None, Some(ResponseTemplate::new(403)), Some(page)] {
        let (run, asked) = download(answer, "/resolve/main/");
        assert_eq!((run.code, asked.join(" ")), (0, "751b main".to_owned()));
    }
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_is_named() {
    let limited = |name, value| Some(ResponseTemplate::new(429).insert_header(name, value));
    let (run, asked) = download(limited("Retry-After", "1"), AT_A_COMMIT);
    assert_eq!((run.code, asked.len()), (0, 2));
    for (name, value, lasting) in [
        ("RateLimit", r#""resolvers";r=0;t=240"#, "for another 4m"),
        ("Retry-After", "Fri, 01 Jan 2100 00:00:00 GMT", "for another"),
    ] {
        let (run, asked) = download(limited(name, value), AT_A_COMMIT);
        run.exits(1).says("429").says(lasting).says("HF_ENDPOINT");
        assert_eq!(asked.len(), 1);
    }
}
