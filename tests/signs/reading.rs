//! Commands and PromQL as signs, and all the ways in which one is unknown.

use serde_json::{Value, json};

use crate::{
    need,
    support::{
        NOWHERE, Sandbox,
        daemon::{Daemon, free_port},
        tools, wait_until,
    },
};

/// Each sign's keys, its value, and words from why.
fn assert_reads(head: &str, cases: &[(&str, Value, &str)], args: &[&str]) {
    let table =
        |(at, (keys, ..)): (usize, &(&str, Value, &str))| format!("[signs.s{at}]\n{keys}\n");
    let sandbox = Sandbox::new(
        &(format!("{head}\n") + &cases.iter().enumerate().map(table).collect::<String>()),
    );
    let report = sandbox.run(&[&["signs", "--json"], args].concat()).exits(0).json();
    for (at, (keys, value, why)) in cases.iter().enumerate() {
        let (name, details) = (format!("s{at}"), &report["details"]);
        assert_eq!(&report["signs"][&name], value, "{keys}: {}", details[&name]);
        assert!(
            details[&name]["why"].as_str().unwrap().contains(why),
            "{keys}: {}",
            details[&name]
        );
    }
}

#[test]
fn a_command_is_yes_no_or_unknown_with_the_reason() {
    let (yes, no) = (json!(true), json!(false));
    let cases = [
        ("run = ['true']", yes.clone(), "exit 0"),
        ("run = ['false']", no.clone(), "exit 1"),
        ("run = ['sh', '-c', 'echo no route >&2; exit 2']", Value::Null, "exited with 2: no route"),
        ("run = ['no-such-program']", Value::Null, "could not start"),
        ("run = ['sleep', '600']\ntimeout = '1s'", Value::Null, "timed out after 1s"),
        ("run = ['echo', ' 96% ']\nabove = 95", yes.clone(), "96, above 95"),
        ("run = ['echo', '80']\nabove = 80", no.clone(), "not above"),
        ("run = ['echo', '1e-3']\nbelow = 0.5", yes.clone(), "below"),
        ("run = ['echo', 'ERROR']\nabove = 1", Value::Null, "not one number"),
        ("run = ['echo', 'NaN']\nbelow = 1", Value::Null, "not a finite"),
        ("run = ['true']\nbelow = 1", Value::Null, "printed nothing"),
        ("run = ['sh', '-c', 'echo 0; exit 1']\nabove = 1", Value::Null, "exited with 1"),
        ("run = ['printf', 'a\\r\\nerr\\r\\nb']\nmatches = '^err$'", yes.clone(), "matches"),
        ("run = ['true']\nmatches = 'err'", no, "no match"),
        ("run = ['false']\nmatches = 'err'", Value::Null, "exited with 1"),
        ("run = ['test', '{env.zone}/{service}', '=', 'b/web']", yes, "exit 0"),
        ("run = ['echo', '{env.db_password}']\nabove = 1", Value::Null, "[redacted]"),
    ];
    let probes = "[environment]\nzone = { run = ['echo', 'b'] }\ndb_password = { run = ['echo', 'marmalade7'] }";
    assert_reads(probes, &cases, &["--service", "web"]);
}

#[test]
fn signs_and_probes_run_side_by_side() {
    let meet = |name| {
        format!(
            "run = ['sh', '-c', 'touch {name}; until [ -e a -a -e b -a -e p ]; do sleep 0.01; done; echo 1']\ntimeout = '100s'"
        )
    };
    let cases = [(&*meet("a"), json!(true), ""), (&*meet("b"), json!(true), "")];
    assert_reads(&format!("[environment.zone]\n{}", meet("p")), &cases, &[]);
}

#[test]
fn promql_is_read_from_a_real_prometheus() {
    let (program, port, host) =
        (need!(tools::on_path("prometheus")), free_port(), Sandbox::new(""));
    let scrape = format!("{{job_name: web, static_configs: [{{targets: ['127.0.0.1:{port}']}}]}}");
    let config = host.write(
        "prometheus.yml",
        format!("global: {{scrape_interval: 1s}}\nscrape_configs: [{scrape}]"),
    );
    let mut command = Daemon::command(program);
    command
        .arg(format!("--config.file={}", config.display()))
        .arg(format!("--web.listen-address=127.0.0.1:{port}"));
    let _prometheus = Daemon::start(
        command.arg(format!("--storage.tsdb.path={}", host.path("tsdb").display())),
        port,
    );
    let server = format!("[prometheus]\nurl = 'http://127.0.0.1:{port}/'");
    host.write("config.toml", format!("{server}\n[signs.up]\npromql = 'up == 1'"));
    wait_until("it has scraped itself", || {
        host.run(&["signs", "--json"]).json()["signs"]["up"] == true
    });

    let cases = [
        (r#"promql = 'up{job="{service}"} == 1'"#, json!(true), "1 series"),
        (r#"promql = 'up{job="other"}'"#, json!(false), "0 series"),
        ("promql = 'up[1m]'\nabove = 0.5", json!(true), "1, above 0.5"),
        ("promql = '1 + 2'\nbelow = 2", json!(false), "3, not below 2"),
        ("promql = 'up > bool 1'", json!(false), "0, not above 0"),
        ("promql = 'max(up{job!=\"a\"}>BOOL 1)'", json!(false), "0, not above 0"),
        ("promql = 'sum(up > bool 1) == 0 # > bool 1'", json!(true), ""),
        ("promql = 'absent_metric'\nabove = 1", Value::Null, "no series"),
        ("promql = '0 / 0'\nabove = 1", Value::Null, "not a finite"),
        ("promql = 'up ==='", Value::Null, "parse error"),
        (r#"promql = 'up{job="{env.job}"}'"#, Value::Null, "would be read as PromQL"),
    ];
    assert_reads(&server, &cases, &["--service", "web", "--env", r#"job=x"} or up{job="web"#]);
    assert_reads(&server.replace("/'", "/wrong'"), &[("promql = 'up'", Value::Null, "404")], &[]);
}

#[test]
fn a_prometheus_that_is_down_or_silent_makes_its_signs_unknown() {
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (address, why) in
        [(NOWHERE.to_owned(), "refused"), (silent.local_addr().unwrap().to_string(), "timed out")]
    {
        let cases = [("promql = 'up'\ntimeout = '1s'", Value::Null, why)];
        assert_reads(&format!("[prometheus]\nurl = 'http://{address}'"), &cases, &[]);
    }
}

#[test]
fn a_mistake_in_a_sign_is_named_with_its_line() {
    for (config, complaint) in [
        ("[signs.a]\nabove = 1", "config.toml:1: signs.a: a sign needs one source"),
        ("[signs.a]\npromql = 'up'", "promql needs a server"),
        ("[signs.a]\nrun = ['true']\nabove = 1\nbelow = 2", "one test at most"),
        (
            "[services.web.signs.a]\nrun = ['true']\nmatches = '('",
            "services.web.signs.a: bad pattern",
        ),
        ("[signs.down]\nrun = ['true']\n[actions.b]\ntreats = ['dwon']", "the nearest is down"),
    ] {
        Sandbox::new(config).run(&["signs"]).exits(1).says(complaint);
    }
}

#[test]
fn doctor_names_a_broken_sign_and_a_treats_that_history_refutes() {
    let sandbox =
        super::tonight("y?n", &[super::measured("A", "nnn", &[("restart_app", "success")])]);
    sandbox
        .run(&["doctor"])
        .exits(1)
        .says("full is unknown: it exited with 2")
        .says("down=yes noise=no")
        .says("restart_app worked in A, where all");
}
