//! One host acts on a service at a time, and nobody waits for a person.

use super::{Team, history};
use crate::{
    decide::is_alive,
    need,
    support::{Run, SYMPTOMS, terminal::Terminal, wait_until},
};

const DRAIN: &str =
    "[actions.drain]\nrun = ['sh', '-c', 'echo $$ > pid; sleep 600']\ntimeout = '10m'";
const DECIDE: [&str; 4] = ["decide", SYMPTOMS, "-s", "checkout"];

#[test]
fn a_host_that_is_cut_off_stops_its_command_before_the_lease_lapses() {
    let team = need!(Team::new());
    let (host, network) = team.member_behind_proxy();
    host.write("config.toml", team.config() + DRAIN);
    let drain = ["--yes", "--action", "drain", "--allow", "untried"];
    let running = host.command(&[DECIDE.as_slice(), &drain].concat()).spawn().unwrap();
    wait_until("the action starts", || !host.read("pid").is_empty());
    network.cut_after(0);
    wait_until("another host could act", || {
        team.count("faildna.leases WHERE expires >= now()") == 0
    });
    assert!(!is_alive(&host.read("pid")));
    Run::from(running.wait_with_output().unwrap())
        .exits(6)
        .says("the lease on this service was lost");
}

#[test]
fn a_prompt_that_is_left_open_holds_no_lease() {
    let team = need!(Team::new());
    let [first, second] = [team.member(), team.member()];
    first.ingest(&[history()]);
    let mut asked =
        Terminal::start(&first, &[DECIDE.as_slice(), &["-a", "restart_proxy"]].concat());
    asked.answers("Run it?", "y").sees("How did it go");
    assert_eq!(team.count("faildna.leases"), 0);
    second.on_outage("decide", &["--yes"]).exits(0);
    asked.presses_ctrl('c');
}

#[test]
fn first_reports_from_several_hosts_open_one_incident() {
    let team = need!(Team::new());
    let hosts = [(); 6].map(|()| team.member());
    let record = ["record", SYMPTOMS, "-s", "checkout", "-a", "restart_proxy", "-o", "failure"];
    for child in hosts.each_ref().map(|host| host.command(&record).spawn().unwrap()) {
        Run::from(child.wait_with_output().unwrap()).exits(0);
    }
    assert_eq!(crate::serve::attempt_counts(&team.member()), [6]);
}
