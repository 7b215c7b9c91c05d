//! The matcher as a whole, with the real model and without it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::domain::Description;
use crate::embed::local::tests::MODEL;

const CHECKOUT: &str = "checkout returns 503s, too many connections from postgres";

fn short(symptoms: &str) -> Description<'_> {
    Description { symptoms, ..Description::default() }
}

fn local() -> Thresholds {
    Thresholds::local()
}

fn with_model(asked: &str, stored: &Description) -> Comparison {
    let query = Query::new(asked, "");
    let mut texts = passages(stored);
    texts.push(query.passage().to_owned());
    let mut vectors: Vec<_> =
        MODEL.embed(&texts).unwrap().iter().map(|v| Vector::quantize(v).unwrap()).collect();
    let asked = vectors.pop().unwrap();
    let cosines: Vec<_> = vectors.iter().map(|vector| asked.cosine(&vector.to_bytes())).collect();
    query.compare(stored, &cosines, &local())
}

fn by_keywords(asked: &str, stored: &Description) -> Comparison {
    Query::new(asked, "").compare(stored, &[], &Thresholds::keywords_only())
}

#[track_caller]
fn assert_either_way(asked: &str, stored: &Description, relation: Relation) {
    for comparison in [with_model(asked, stored), by_keywords(asked, stored)] {
        assert_eq!(comparison.relation, relation, "{asked}: {:?}", comparison.explain());
    }
}

#[test]
fn a_paste_under_the_symptoms_does_not_unbind_them() {
    let paste = postmortem();
    assert_either_way(&format!("{CHECKOUT}\n{paste}"), &short(CHECKOUT), Relation::Same);
    assert_either_way(&format!("{paste} {CHECKOUT}."), &short(CHECKOUT), Relation::Same);
    let stock = by_keywords(&format!("{paste}\nconnection refused"), &short("connection refused"));
    assert_ne!(stock.relation, Relation::Same);
}

fn postmortem() -> String {
    let filler = (0..60).map(|step| {
        let topics = ["dashboard", "pager", "channel", "runbook", "handover", "meeting", "ticket"];
        format!("At step {step} the team checked the {} and wrote a note.\n", topics[step % 7])
    });
    filler.chain(["The errors stopped once the spool directory was emptied.".into()]).collect()
}

#[test]
fn a_rewording_is_same_a_neighbour_similar_and_a_stranger_unrelated() {
    for (asked, relation) in [
        ("postgres refusing connections, too many clients, checkout 503", Relation::Same),
        (
            "checkout returns 503s, too many connections from postgres again since noon",
            Relation::Same,
        ),
        ("checkout returns 503s, postgres disk is full", Relation::Similar),
        ("checkout 503s, redis has too many connections", Relation::Similar),
        ("marketing emails have the wrong logo", Relation::Unrelated),
    ] {
        assert_either_way(asked, &short(CHECKOUT), relation);
    }
}

#[test]
fn meaning_finds_what_keywords_alone_do_not() {
    let stored = short("outgoing email backed up, the relay rejects us with a rate limit");
    let asked = "relay is throttling, outbound mail delayed and piling up";
    assert_eq!(with_model(asked, &stored).relation, Relation::Same);
    assert_eq!(by_keywords(asked, &stored).relation, Relation::Similar);
}

#[test]
fn hosts_pods_ids_times_and_counts_do_not_change_a_signature() {
    let stored =
        "Mar 3 04:12:55 web-12.eu.example.com pod cart-6f9c7d-x2k4p: 502 after 30s, 17 retries";
    let asked =
        "Nov 28 23:01:07 10.2.0.7:8443 pod cart-58bd44-q9wzt: 502 after 2 minutes, 4 retries";
    assert!(by_keywords(asked, &short(stored)).explain()[0].contains("signature"));
    assert_ne!(by_keywords(&asked.replace("502", "403"), &short(stored)).relation, Relation::Same);
}

#[test]
fn conflicting_codes_rule_out_same_and_are_named() {
    let comparison = with_model(&CHECKOUT.replace("503", "401"), &short(CHECKOUT));
    assert_eq!(comparison.relation, Relation::Similar);
    assert!(comparison.explain().contains(&"conflicting error codes: 401 now, 503 then".into()));
    assert_either_way(&CHECKOUT.replace("503s", "5xx"), &short(CHECKOUT), Relation::Same);
    for (code, relation) in [("502", Relation::Same), ("500", Relation::Similar)] {
        assert_eq!(with_model(&CHECKOUT.replace("503", code), &short(CHECKOUT)).relation, relation);
    }
    let stored = short("importer container stops with exit code 137 during the nightly run");
    let asked = "importer container stops with exit code 1 during the nightly run";
    assert_either_way(asked, &stored, Relation::Similar);
}

#[test]
fn an_alert_name_decides_whatever_the_text() {
    let stored = Description { alert: "QueueBacklogHigh", ..short("the queue is long") };
    let relation =
        |symptoms, alert| Query::new(symptoms, alert).compare(&stored, &[0.99], &local()).relation;
    assert_eq!(relation("something else entirely", "QueueBacklogHigh"), Relation::Same);
    assert_eq!(relation("queuebackloghigh", ""), Relation::Same);
    assert_eq!(relation("[FIRING:2] QueueBacklogHigh on broker-3", ""), Relation::Same);
    assert_eq!(relation("the queue is long", "QueueBacklogStale"), Relation::Similar);
    assert_eq!(relation("QueueBacklogStale: the queue is long", ""), Relation::Similar);
}

#[test]
fn look_alike_messages_differ_by_their_words_and_not_by_their_names() {
    let stored = short("Volume ledger on db-1 has refused 12 read operations in the past hour.");
    let renamed = "Volume basket on db-7 has refused 90 read operations in the past hour.";
    assert_either_way(renamed, &stored, Relation::Same);
    assert_either_way(&renamed.replace("read", "write"), &stored, Relation::Similar);
}

#[test]
fn a_tidy_sentence_may_still_be_reworded() {
    let stored = short("Search latency spiked to 5s and the thread pool was exhausted at 14:00.");
    let asked = "Search latency climbed to 8s and the thread pool was saturated at 09:30.";
    assert_eq!(with_model(asked, &stored).relation, Relation::Same);
    assert_eq!(
        with_model("no space left on db-3", &short("disk full on db-1")).relation,
        Relation::Same
    );
}

#[test]
fn a_vague_query_binds_only_its_equal() {
    let details = postmortem();
    let stored = Description { details: &details, ..short("Printing was down, with errors") };
    for vague in ["errors", "down", "it is down", "?"] {
        assert_ne!(with_model(vague, &stored).relation, Relation::Same, "{vague}");
        assert_either_way(vague, &short(vague), Relation::Same);
    }
}

#[test]
fn a_long_document_is_found_by_its_symptoms() {
    let details = postmortem();
    let stored = Description {
        title: "Label printers stalled",
        symptoms: "Warehouse label printers stopped, and CUPS reported a full spool directory.",
        details: &details,
        ..Description::default()
    };
    assert!((2..=24).contains(&passages(&stored).len()));
    assert_either_way("cups spool full, label printers not printing", &stored, Relation::Same);
    assert_ne!(
        by_keywords("pager ticket meeting late for payroll", &stored).relation,
        Relation::Same
    );
}

#[test]
fn a_report_is_not_same_for_one_passage_when_its_symptoms_were_others() {
    let asked = "label printers stalled, spool directory full";
    let details =
        format!("{}Last year the label printers stalled, spool directory full.", postmortem());
    let relation = |title, opening_cosine| {
        let stored = Description { title, details: &details, ..short("Staff could not work.") };
        Query::new(asked, "").compare(&stored, &[opening_cosine, 0.65], &local()).relation
    };
    assert_eq!(relation("Payroll export late", 0.1), Relation::Similar);
    assert_eq!(relation("Label printers stalled", 0.65), Relation::Same);
}

#[test]
fn only_a_whole_story_is_embedded_apart_from_its_symptoms() {
    let (details, symptoms) = (postmortem(), "At step 7 the team checked the dashboard");
    let story = |symptoms| {
        passages(&Description { details: &details, extras: "To do", ..short(symptoms) }).remove(1)
    };
    assert!(story(symptoms).starts_with("At step 0"));
    assert!(story("Printing was down").starts_with("Printing was down At step 0"));
}

#[test]
fn a_stack_trace_is_known_by_its_top_and_not_by_its_framework() {
    let trace = |error: &str, place: &str, line: usize| {
        let layers = ["Dispatcher", "FilterChain", "Valve", "Adapter", "Endpoint", "Executor"];
        let frames = (0..30).map(|n| {
            let layer = layers[n % 6];
            format!("\tat org.webkit.core.{layer}.invoke({layer}.java:{})\n", line + n)
        });
        format!(
            "java.lang.{error}\n\tat shop.{place}(Main.java:{line})\n{}",
            frames.collect::<String>()
        )
    };
    let stored = trace("NullPointerException", "Basket.applyCoupon", 40);
    let again =
        format!("seeing this again: {}", trace("NullPointerException", "Basket.applyCoupon", 52));
    assert_either_way(&again, &short(&stored), Relation::Same);
    for other in ["NullPointerException", "ArithmeticException"] {
        let asked = trace(other, "Invoice.splitTax", 40);
        assert_either_way(&asked, &short(&stored), Relation::Similar);
    }
}

#[test]
fn keywords_work_in_any_script_and_the_model_is_not_believed_there() {
    for (stored, asked, stranger) in [
        (
            "İzmir şubesinde yazıcılar çalışmıyor",
            "IZMIR SUBESI YAZICI CALISMIYOR",
            "ödeme sayfası çok yavaş",
        ),
        ("支付网关连接超时,订单失败", "订单失败,支付网关超时", "图片缩略图没有生成"),
        (
            "réplication très en retard à Lyon",
            "lyon: retard de replication",
            "les factures sont vides",
        ),
    ] {
        assert_either_way(asked, &short(stored), Relation::Same);
        let flattered = Query::new(stranger, "").compare(&short(stored), &[0.95], &local());
        assert_eq!(flattered.relation, Relation::Unrelated, "{stranger}");
    }
}

#[test]
fn an_uncalibrated_model_cannot_make_a_match_on_its_own() {
    let thresholds = Thresholds::uncalibrated();
    let relation =
        |asked| Query::new(asked, "").compare(&short(CHECKOUT), &[0.95], &thresholds).relation;
    assert_eq!(relation("marketing emails have the wrong logo"), Relation::Unrelated);
    assert_eq!(relation("too many postgres connections, checkout 503"), Relation::Same);
}

#[test]
fn a_word_that_is_common_in_the_memory_counts_for_less_in_the_order() {
    let query = Query::new("zanzibar quokka", "");
    let common = Keywords::of(&short("zanzibar")).terms;
    let frequency = |(term, _): &(u32, f32)| if common.contains(term) { 90 } else { 2 };
    let frequencies = query.terms().iter().map(frequency).collect();
    let statistics = Statistics { documents: 100, frequencies, holders: Vec::new() };
    let score =
        |stored| order_score(&query, &query.compare(&short(stored), &[], &local()), &statistics);
    assert!(score("zanzibar quokka") > score("quokka zanzibar"));
    assert!(score("quokka zanzibar") > score("quokka"));
    assert!(score("quokka") > score("zanzibar"));
}

#[test]
fn the_largest_inputs_stay_bounded() {
    let distinct: String = (0..9000).map(|n| format!("w{n}x. ")).collect();
    for text in [distinct, "aB".repeat(32_000), "表".repeat(21_000), "1 ".repeat(32_000)] {
        let query = Query::new(&text, "");
        assert!(query.terms().len() <= 128 && query.passage().len() <= 2001);
        assert!(passages(&short(&text)).len() <= 24);
        assert_eq!(query.compare(&short(&text), &[], &local()).relation, Relation::Same);
    }
}

/// Stored keywords go stale silently, so this fails until `INDEX_VERSION` is raised.
#[test]
fn keywords_change_only_with_the_index_version() {
    let text = "İşlem 503s: KubeAPIDown on db-1, OOM, timed out, 连接池 pgbouncer rate limit";
    let keywords = Keywords::of(&Description { alert: "DiskFull", ..short(text) });
    let lists = [include_str!("english.txt"), include_str!("vocabulary.rs")];
    let quoted = lists[1].split('"').skip(1).step_by(2);
    let keywords = format!("{:?}", (keywords.signatures, keywords.terms));
    let fingerprint = stable_hash(lists[0].lines().chain(quoted).chain([&*keywords]));
    assert_eq!((INDEX_VERSION, fingerprint), (4, 2_400_189_534_694_393_811));
}

fn text() -> impl Strategy<Value = String> {
    let words = vec![
        "checkout",
        "503",
        "401s",
        "postgres",
        "disk",
        "full",
        "timed",
        "out",
        "in",
        "namespace",
        "KubeAPIDown",
        "NOT_FOUND",
        "db-1",
        "10.0.0.1",
        "error",
        "the",
        "İı",
        "连接池",
        "%",
        ".",
        ":",
    ];
    prop_oneof![
        3 => prop::collection::vec(prop::sample::select(words), 0..9).prop_map(|words| words.join(" ")),
        1 => any::<String>(),
        1 => "[a-cA-C0-9é表ﷺ\u{301} ./:_%\n-]{0,40}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_same_passes_the_screen(
        [asked, alert, symptoms, details] in [text(), text(), text(), text()],
        cosine in prop::option::of(-1.0_f32..=1.0),
        thresholds in prop::sample::select(vec![local(), Thresholds::uncalibrated(), Thresholds::calibrated(Calibration { unrelated: 810, related: 870, translated: 900 }), Thresholds::keywords_only()]),
    ) {
        let stored = Description { details: &details, ..short(&symptoms) };
        let (query, keywords) = (Query::new(&asked, &alert), Keywords::of(&stored));
        let comparison = query.compare(&stored, cosine.as_slice(), &thresholds);
        let held = query.terms().iter().filter(|(term, _)| keywords.terms.contains(term));
        let (coverage, cutoff) = (held.map(|(_, weight)| weight).sum::<f32>(), query.cutoff(&thresholds));
        let nominated = keywords.signatures.iter().any(|hash| query.signatures().contains(hash))
            || cosine.map_or(coverage >= cutoff.keyword_floor, |cosine| coverage + cutoff.slope * cosine >= cutoff.floor);
        prop_assert!(nominated || comparison.relation != Relation::Same);
        prop_assert!((0.0..=1.0).contains(&comparison.strength));
        prop_assert!((0.0..=1.0).contains(&order_score(&query, &comparison, &Statistics::default())));
        prop_assert!(!comparison.explain().is_empty());
    }

    #[test]
    fn any_text_is_the_same_as_itself(symptoms in text(), alert in text()) {
        let stored = Description { alert: &alert, ..short(&symptoms) };
        let query = Query::new(&symptoms, &alert);
        prop_assert!(query.terms().is_sorted_by(|a, b| a.0 < b.0));
        let total: f32 = query.terms().iter().map(|(_, weight)| weight).sum();
        prop_assert!(query.terms().is_empty() || (total - 1.0).abs() < 1e-4);
        if symptoms.trim().is_empty() && alert.trim().is_empty() {
            prop_assert!(passages(&stored).is_empty());
        } else {
            prop_assert_eq!(passages(&stored), [query.passage()]);
            prop_assert!(!query.passage().is_empty());
            prop_assert_eq!(query.compare(&stored, &[], &local()).relation, Relation::Same);
        }
    }
}
