use super::*;
use crate::ingest::{limits, read_text, walk};

#[test]
fn a_walk_is_sorted_and_its_sources_are_relative() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("reports");
    for name in ["b.md", "a/z.md", ".git/config", "a/.draft.md"] {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), "").unwrap();
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&folder, folder.join("a/loop")).unwrap();
        std::os::unix::net::UnixListener::bind(folder.join("socket")).unwrap();
    }
    let inputs = walk(&[folder.join("a/.."), folder.join("b.md"), "-".into(), folder.join("gone")]);
    let sources: Vec<_> = inputs.iter().flatten().map(Input::source).collect();
    assert_eq!(sources, ["reports/a/z.md", "reports/b.md", "reports/b.md", ""]);
    assert!(inputs[4].as_ref().unwrap_err().message.ends_with("gone: no such file or folder"));
}

#[test]
fn encodings_and_line_ends_do_not_change_a_document() {
    let text = fixture("postmortem.md");
    let windows = text.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{windows}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let western = encoding_rs::WINDOWS_1252.encode(&windows).0.into_owned();
    for saved in [utf16, western, format!("\u{feff}{text}").into(), text.replace('\n', "\r").into()]
    {
        assert_eq!(found("a.md", saved), found("a.md", &text));
    }
}

#[test]
fn binaries_are_skipped_and_are_no_text() {
    let image = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0";
    assert_eq!(outline(&items("a.md", image)), ["- skipped: a binary file"]);
    assert_eq!(outline(&items("a.md", " \n")), ["- skipped: empty"]);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "%PDF-1.7").unwrap();
    let input = Input::File { path: file.path().into(), source: String::new() };
    assert!(read_text(&input).unwrap_err().message.starts_with("a PDF"));
}

#[test]
fn reading_stops_when_the_sink_breaks() {
    for name in ["attempts.csv", "native.jsonl"] {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/import").join(name);
        let mut calls = 0;
        read(&Input::File { path, source: String::new() }, &Options::default(), &mut |_| {
            calls += 1;
            ControlFlow::Break(())
        });
        assert_eq!(calls, 1);
    }
}

#[test]
fn input_beyond_a_limit_is_refused() {
    let attempts = vec![r#"{"action": "restart"}"#; limits::ATTEMPTS + 1].join(",");
    for (content, refusal) in [
        (format!("<html>{}", "<div>".repeat(100_000)), "HTML nested more than"),
        (format!("<html>{}", "<li><dd><!-- </dd> -->".repeat(1_000)), "HTML nested more than"),
        (format!("{}1{}", r#"{"a":"#.repeat(10_000), "}".repeat(10_000)), "recursion limit"),
        (format!("id,symptoms{}\n1,Down\n", ",x".repeat(limits::COLUMNS)), "columns"),
        (
            format!(r#"{{"symptoms": "Down", "attempts": [{attempts}]}}"#),
            "attempts in one incident",
        ),
        ("Down.\n".repeat(limits::DOCUMENT_BYTES / 5), "larger than 4 MiB"),
    ] {
        let summary = outline(&items("big", content));
        assert!(
            summary.len() == 1 && summary[0].contains("failed") && summary[0].contains(refusal),
            "{summary:?}"
        );
    }
}
