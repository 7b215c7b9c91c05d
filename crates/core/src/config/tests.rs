use super::*;

fn parse(text: &str) -> Result<Config> {
    let variables = [("FAILDNA_DATA_DIR", "/data"), ("OPENAI_API_KEY", "k")];
    Config::parse(
        text,
        Path::new("/etc/f.toml"),
        &variables.map(|(k, v)| (k.into(), v.into())).into_iter().collect(),
    )
}

#[test]
fn a_mistake_names_the_file_the_line_and_the_key() {
    for (text, start, complaint) in [
        ("\n[actions.a]\nverfy = []", "3: actions.a.verfy", "unknown key"),
        ("modle = 1", "1: modle", "unknown key"),
        ("[actions.a]\nkind = 'reboot'", "2: actions.a.kind", "restart"),
        ("[actions.a]\n\nrun = 'ls -l'", "3: actions.a.run", "never a shell line"),
        ("[actions.a]\nrun = ['x', '{n}']", "2: actions.a.run", "unknown placeholder {n}"),
        ("[actions.a]\ntimeout = 30", "2: actions.a.timeout", "unit"),
        ("[actions.a]\nparams.n = { min = 1 }", "2: actions.a.params.n", "bounds"),
        ("[actions.a]\nparams.n = { pattern = 'a)|(b' }", "2: actions.a.params.n", "bad pattern"),
        (
            "[actions.a]\nparams.n = { min = 1, max = 2, default = 3 }",
            "2: actions.a.params.n",
            "from 1 to 2",
        ),
        ("[actions.a]\naliases = ['B']\n[actions.b]", "2: actions.a.aliases", "also names b"),
        ("[environment]\na = 1\nb = { rn = ['x'] }", "3: environment.b", "unknown key `rn`"),
        ("[environment]\nk8s = 1.30", "2: environment.k8s", "quotes"),
        ("[model]\nprovider = 'gpt'", "2: model.provider", "unknown provider"),
        ("[model]\nprovider = 'qwen'\napi_key_env = 'sk-123'", "3: model.api_key_env", "variable"),
        ("\n\n[model", "3", "]"),
    ] {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.starts_with(&format!("/etc/f.toml:{start}")), "{message}");
        assert!(message.contains(complaint), "{message}");
    }
}

#[test]
fn openais_key_goes_only_to_openai() {
    assert!(parse("[model]\nprovider = 'openai'").unwrap().model.unwrap().key.is_some());
    assert!(
        parse("[model]\nprovider = 'openai'\nbase_url = 'http://127.0.0.1:1/v1'")
            .unwrap()
            .model
            .unwrap()
            .key
            .is_none()
    );
}

#[test]
fn every_starter_config_loads() {
    let all = starter::CATALOGUES.map(|(name, _)| name.to_owned());
    for provider in [None, Some("qwen"), Some("openai"), Some("ollama")] {
        for catalogues in all.chunks(1).chain([&all[..], &[]]).map(<[_]>::to_vec) {
            let choices = starter::Choices {
                provider: provider.map(Into::into),
                catalogues,
                ..Default::default()
            };
            let config = parse(&starter::text(&choices)).unwrap();
            assert_eq!(config.model.is_some(), provider.is_some());
            assert_eq!(config.catalogue.is_built_in(), choices.catalogues.is_empty());
        }
    }
}

#[test]
fn the_starters_comments_load_once_uncommented() {
    let text = starter::text(&starter::Choices::default());
    let settings = text
        .lines()
        .filter_map(|line| line.strip_prefix("# "))
        .filter(|line| line.starts_with('[') || line.contains(" = "));
    let config = parse(&settings.collect::<Vec<_>>().join("\n")).unwrap();
    assert!(config.database.is_some() && config.catalogue.find("restart_service").is_some());
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(100))]
    #[test]
    fn a_mangled_config_loads_or_names_its_line(at in 0..1500_usize, noise in "[\\[\\]{}=\"'.\\né0-9a-z]{0,4}") {
        let mut letters: Vec<char> = starter::CATALOGUES[0].1.chars().collect();
        letters.splice(at..at + 2, noise.chars());
        if let Err(error) = parse(&String::from_iter(letters)) {
            proptest::prop_assert!(error.message.starts_with("/etc/f.toml:"), "{error}");
        }
    }
}
