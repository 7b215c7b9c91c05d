//! Whatever these files hold, reading one ends with a report on it, and text stays text.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use super::*;

const WORD: &str = "<w:p>~</w:p>~<w:p/>~<w:tbl><w:tr><w:tc>~</w:tc></w:tr></w:tbl>~<w:tc/>~<w:tr/>~<w:sdt/>\
    ~<w:r><w:t>It failed.</w:t></w:r>~<w:pPr><w:ilvl w:val=\"99999\"/><w:numId w:val=\"1\"/></w:pPr>~<w:br/>~&x;";
const SLACK: &str = "down ~*~_~`~```~<~>~|~<@U01>~<!~\n~:x:~é~&amp;~restarted it~ ~# ~---";
const CELLS: [&str; 12] =
    ["", "Symptoms", "Date", "Id", "Title", "Down", "@-1", "@1e99", "@60", "$0", "$9", "="];

fn jumble(pieces: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec(select(pieces.split('~').collect::<Vec<_>>()), 0..14)
        .prop_map(|all| all.concat())
}

fn is_reported(content: impl AsRef<[u8]>) -> bool {
    let is_told = |item: &Item| match item {
        Item::Found { found, .. } => !found.incident.symptoms.is_empty(),
        Item::Failed { error, .. } => error.hint.is_some(),
        _ => true,
    };
    let items = items("file", content);
    !items.is_empty() && items.iter().all(is_told)
}

fn good_files() -> Vec<Vec<u8>> {
    vec![
        docx(&paragraph("", "Carts failed."), &[]),
        xlsx("", &[("Log", &sheet(&["Symptoms|Service", "Down|cart"]))]),
        pdf(&[text_at(72, 100, "R", 10, "Carts failed.")]),
        zip(&slack_export()),
        WORD_EXPORT.into(),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_damage_to_a_good_file(mut file in select(good_files()), at: Index, cut in 0..30usize, junk: [u8; 3]) {
        let start = at.index(file.len());
        file.splice(start..file.len().min(start + cut), junk);
        prop_assert!(is_reported(file));
    }

    #[test]
    fn any_word_markup(body in jumble(WORD)) {
        prop_assert!(is_reported(docx(&body, &[])), "{body}");
    }

    #[test]
    fn any_formatting_leaves_the_words_alone(runs in prop::collection::vec(
        (select(&["", "<w:b/>", "<w:i/>"][..]), "[xq*_`\\[\\]()!~\\\\#:]{1,3} ?"), 1..8,
    )) {
        let body: String = runs.iter().map(|(format, text)| run(format, text)).collect();
        let body = format!("<w:p>{}{body}</w:p>", run("", "Carts failed "));
        let typed: String = runs.iter().map(|(_, text)| text.as_str()).collect();
        prop_assert_eq!(incident("a", docx(&body, &[])).details, format!("Carts failed {}", typed.trim()));
    }

    #[test]
    fn any_cells(rows in prop::collection::vec(prop::collection::vec(select(&CELLS[..]), 0..4), 0..5)) {
        let rows: Vec<_> = rows.iter().map(|row| row.join("|")).collect();
        let rows: Vec<_> = rows.iter().map(String::as_str).collect();
        prop_assert!(is_reported(xlsx("", &[("Log", &sheet(&rows))])));
    }

    #[test]
    fn any_layout_keeps_every_word(places in prop::collection::vec(
        (0..5u32, 0..30u32, select(&["R", "B", "M"][..]), 8..16u32), 1..12,
    )) {
        let places: std::collections::BTreeMap<_, _> =
            places.into_iter().map(|(x, y, font, size)| ((x * 7 + y * 11) % 150, (x, y, font, size))).collect();
        let words = || ('a'..).map(|letter| format!("word{letter}"));
        let drawn = places.values().zip(words());
        let page: String = drawn.map(|((x, y, font, size), word)| text_at(50 + x * 100, 200 + y * 14, font, *size, &word)).collect();
        let read = incident("a", pdf(&[text_at(50, 150, "R", 10, "On 3 March 2026 carts failed.") + &page]));
        let kept = [read.title, read.details, read.extras].concat();
        prop_assert!(words().take(places.len()).all(|word| kept.contains(&word)), "{kept}");
    }

    #[test]
    fn any_chat(text in jumble(SLACK)) {
        let day = serde_json::json!([message(0, "U01", "carts fail"), message(1, "U01", &text)]);
        prop_assert_eq!(incident("a", zip(&[("inc-1/2026-03-12.json", day.to_string())])).title, "inc-1");
    }
}
