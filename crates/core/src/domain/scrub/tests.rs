use proptest::prelude::*;

use super::{tokens::Body, *};

/// Shapes that people paste, with each secret between `«` and `»`. They are model-labelled.
const SHAPES: &str = include_str!("shapes.txt");
/// Stands for the random part of a vendor's token, so that no file holds one.
const RANDOM: &str = "Zq8x1Lm4Vb7Nc2Kd9Rt5Wy3Hs6Jf0Pa1";

/// A marked text as it is pasted, and as it should be stored.
fn unmarked(marked: &str) -> (String, String) {
    let kept = marked.split(['«', '»']).step_by(2).collect::<Vec<_>>().join(REDACTED);
    (marked.replace(['«', '»'], ""), kept)
}

fn shapes() -> Vec<String> {
    let rows = SHAPES.lines().filter(|row| !row.is_empty() && !row.starts_with("## "));
    rows.map(|row| row.replace('⏎', "\n").replace('→', "\t").replace('℞', RANDOM)).collect()
}

fn is_right(marked: &str) -> bool {
    let (pasted, kept) = unmarked(marked);
    text(&pasted) == kept
}

#[test]
fn each_rule_takes_the_secret_out_of_its_own_example() {
    let named = named::RULES.map(|(example, _)| example);
    let layouts = layouts::RULES.map(|(example, ..)| example);
    let commands = commands::RULES.map(|rule| rule.example);
    for example in named.iter().chain(&layouts).chain(&commands) {
        let (pasted, kept) = unmarked(example);
        assert_ne!(pasted, kept);
        assert_eq!(text(&pasted), kept);
    }
}

#[test]
fn each_vendors_prefix_starts_a_token_and_no_name() {
    for (prefixes, body, _) in tokens::SHAPES {
        for prefix in prefixes.split_whitespace() {
            let marked = match body {
                Body::Capitals => format!("saw «{prefix}{}».", "Q7".repeat(8)),
                Body::Path => format!("saw https://{prefix}«{RANDOM}»."),
                _ => format!("saw «{prefix}{RANDOM}»."),
            };
            assert!(is_right(&marked), "{marked}: {}", text(&unmarked(&marked).0));
            let name = format!("saw {prefix}worker-in-the-second-region-of-europe");
            assert!(is_right(&name), "{name}");
        }
    }
}

#[test]
fn the_shapes_that_people_paste() {
    let (mut wrong, shapes) = (Vec::new(), shapes());
    for shape in &shapes {
        // A row that starts with `?` is a known miss, which the manual counts.
        let (is_known_miss, marked) =
            shape.strip_prefix("? ").map_or((false, &**shape), |s| (true, s));
        if is_right(marked) == is_known_miss {
            wrong.push(format!("{shape:?}\n    {:?}", text(&unmarked(marked).0)));
        }
    }
    assert!(wrong.is_empty(), "{} of {}:\n{}", wrong.len(), shapes.len(), wrong.join("\n"));
    for is_secret in [true, false] {
        let own: Vec<_> = shapes.iter().filter(|shape| shape.contains('«') == is_secret).collect();
        let missed = own.iter().filter(|shape| shape.starts_with("? ")).count();
        assert!(own.len() >= 75 && missed * 20 <= own.len(), "{missed} of {}", own.len());
    }
}

#[test]
fn a_command_loses_its_secrets_argument_by_argument() {
    for marked in [
        &["curl", "-u", "me:«letmein»", "--token", "«abc»", "x"][..],
        &["/opt/tools/docker", "login", "-u", "ci", "-p", "«it's a secret»", "registry"],
        &["sh", "-c", "mysql -p«letmein» -e 'select 1' && ssh -p2222 db1"],
        &["psql", "-c", "ALTER ROLE app PASSWORD '«letmein»'", ""],
        &["ssh", "-p", "2222", "db1", "--password", "{env.db_password}"],
    ] {
        let (given, kept): (Vec<_>, Vec<_>) = marked.iter().map(|word| unmarked(word)).unzip();
        assert_eq!(arguments(&given), kept);
        assert_eq!(arguments(&kept), kept);
    }
}

#[test]
fn a_pair_is_judged_by_its_name_and_its_value() {
    for (name, marked) in [
        ("db_password", "«letmein»"),
        ("DB_PASSWORD_PROD", "«letmein»"),
        ("SECRET_KEY_BASE", "«f3a9c1»"),
        ("client-key-data", "«LS0tLS1C»"),
        ("routing_key", "«0f3a9c17be5d42a8961c0de47b3f58a2»"),
        ("routing_key", "orders.created"),
        ("password_encryption", "scram-sha-256"),
        ("token_ttl", "3600"),
        ("secret_name", "db-creds"),
        ("postgres", "16"),
    ] {
        let (value, kept) = unmarked(marked);
        assert_eq!(named_value(name, &value), kept, "{name}");
    }
}

#[test]
fn a_secret_of_any_length_goes_whole() {
    let long = RANDOM.repeat(500);
    for marked in ["token=«℞» a", "{\"secret\": \"«℞»\"}", "Authorization: Bearer «℞»", "«ghp_℞» a"]
    {
        assert!(is_right(&marked.replace('℞', &long)), "{marked}");
    }
}

#[test]
fn colour_codes_cannot_split_a_secret() {
    assert_eq!(text("pass\u{1b}[31mword=letmein\u{1b}[0m\r\n"), "password=[redacted]\n");
}

/// Shapes cut anywhere and joined by anything.
fn pastes() -> impl Strategy<Value = String> {
    let piece =
        (prop::sample::select(shapes()), 0..30usize, 1..200usize, "[ \n\"'=:,|\\\\密é]{0,2}");
    let cut = piece.prop_map(|(shape, skip, take, gap)| {
        unmarked(&shape).0.chars().skip(skip.saturating_sub(15)).take(take).collect::<String>()
            + &gap
    });
    prop::collection::vec(cut, 1..5).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::testing::seeded(500))]
    #[test]
    fn no_control_code_survives(input in "(\\PC|[\\x00-\\x1f\\x7f-\\u{9f}\\[;m]){0,60}") {
        prop_assert!(!text(&input).contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }

    #[test]
    fn scrubbing_only_removes_and_twice_is_once(paste in pastes()) {
        let once = text(&paste);
        prop_assert_eq!(&text(&once), &once);
        prop_assert!(paste.contains(REDACTED) || may_be_equal(&once, &paste), "{}", once);
    }
}
