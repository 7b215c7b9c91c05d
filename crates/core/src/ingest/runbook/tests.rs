use proptest::prelude::*;

use super::*;

/// Each command as `LINE word|word`.
fn commands(content: &str, file: &str) -> Vec<String> {
    let command = |step: Step| match step.form {
        Form::Command(words) => {
            Some(format!("{} {}", step.line, shell::unwrapped(&words).join("|")))
        }
        Form::Prose(_) => None,
    };
    Runbook::parse(content, file).unwrap().steps.into_iter().filter_map(command).collect()
}

fn instructions(content: &str) -> Vec<String> {
    let prose = |step: Step| match step.form {
        Form::Prose(text) => Some(text),
        Form::Command(_) => None,
    };
    Runbook::parse(content, "a.md").unwrap().steps.into_iter().filter_map(prose).collect()
}

#[test]
fn a_script_is_split_into_its_commands() {
    for (script, expected) in [
        ("a b && c | d; e &", &["1 a|b", "1 c", "1 d", "1 e"][..]),
        ("\na \\\n  b # c\nd", &["2 a|b", "4 d"]),
        ("sudo -n -u root timeout 30s X=1 a -n", &["1 a|-n"]),
        ("if ! a 'b c' \"d \\\" e\"; then f; fi", &["1 a|b c|d \" e", "1 f", "1 fi"]),
        ("a >/dev/null 2>&1 b &>log <in", &["1 a|b"]),
        ("export S=web\na \"${S}/$S\" $OTHER '$S'", &["2 a|web/web|$OTHER|$S"]),
        ("S=web\nS=db\na $S", &["3 a|$S"]),
        ("out=\"$(a \"b\")\"\nc `d`", &["1 a|b", "2 d", "2 c|$(...)"]),
        ("a <<'END'\nb\nEND\nc", &["1 a", "4 c"]),
        ("ssh -i key web <<END\nb\nEND\nc", &["1 ssh|-i|key|web", "2 b", "4 c"]),
        ("sh a.sh <<END\nb\nEND", &["1 sh|a.sh"]),
        ("a deploy/<name> -n <ns>", &["1 a|deploy/<name>|-n|<ns>"]),
        ("echo don't\r\na", &["1 echo|don't", "2 a"]),
    ] {
        assert_eq!(commands(script, "a.sh"), expected, "{script}");
    }
}

#[test]
fn markdown_gives_its_shell_blocks_and_inline_code() {
    let page = "# T\n\n1. Run `a b`.\n\n   ```console\n   $ c \\\n       d\n   output\n   ops@db:~$ e\n   ```\n\n\
        ```yaml\nf: g\n```\n\nNever run `h`. Do not run this:\n\n    i\n\n~~`j`~~\n\n## What not to do\n\n`k`\n\n## Then\n\n> `l`\n";
    assert_eq!(commands(page, "-"), ["3 a|b", "6 c|d", "9 e", "28 l"]);
}

#[test]
fn only_instructions_are_steps() {
    for (sentence, expected) in [
        ("Restart it, then flush the cache.", &["Restart it", "then flush the cache"][..]),
        ("Do not restart it or roll back. Scale up.", &["Scale up"]),
        ("Don’t restart it; scale up", &["scale up"]),
        ("If errors do not stop, restart it", &["restart it"]),
        ("Restart it if errors do not stop", &["Restart it"]),
        ("Scale up instead of restarting", &["Scale up"]),
        ("Check whether it restarted.", &[]),
    ] {
        assert_eq!(instructions(sentence), expected, "{sentence}");
    }
}

#[test]
fn the_title_gives_the_symptoms() {
    for (content, file, symptoms) in [
        ("# Runbook: `db` is full\n\n## Steps", "a.md", "db is full"),
        ("---\nsymptoms: \"503s\"\n---\n# Checkout", "a.md", "503s"),
        ("#!/bin/sh\n# shellcheck disable=SC1\n#\n# Disk full runbook\nls\n", "a", "Disk full"),
        ("\u{1b}[31m# Disk full\u{1b}[0m", "a.md", "Disk full"),
        ("ls\n# a later comment\n", "a.sh", ""),
    ] {
        assert_eq!(Runbook::parse(content, file).unwrap().symptoms, symptoms);
    }
}

#[test]
fn nesting_and_doubling_are_bounded() {
    assert!(!commands(&"$(".repeat(100_000), "a.sh").is_empty());
    let doubling: String = (0..200).map(|n| format!("v{}=x$v{n}$v{n}\n", n + 1)).collect();
    assert!(commands(&(doubling + "a $v200"), "a.sh").concat().len() < 1000);
    assert!(Runbook::parse(&"a\n".repeat(MOST_BYTES), "a.sh").is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn any_text_gives_steps_on_its_own_lines(
        content in "x(```|\\$\\(|<<|\\$\\{|sudo |# |- |if |never |[a-c é\n\n'\"`\\\\$<>&|;(){}=.,:~\u{fffc}]){0,60}",
        file in "a\\.(md|sh)",
    ) {
        let lines = 1..=content.matches('\n').count() + 1;
        for step in Runbook::parse(&content, &file).unwrap().steps {
            prop_assert!(lines.contains(&step.line));
        }
    }

    #[test]
    fn a_quoted_command_is_read_back(
        arguments in prop::collection::vec("[a-c é'\"`\\\\$<>&|;()#*]{0,8}", 0..5),
        blank_lines in 0..4_usize,
    ) {
        let command = [vec!["tool".to_owned()], arguments].concat();
        let script = "\n".repeat(blank_lines) + &shell_words::join(&command);
        let step = Step { line: blank_lines + 1, form: Form::Command(command), is_alternative: false };
        prop_assert_eq!(Runbook::parse(&script, "a.sh").unwrap().steps, [step]);
    }
}
