//! The database is the outage.

use faildna::{progress::Silent, store::StoreKind};
use serde_json::json;

use super::{Team, history, open_store, record_failure, verdicts};
use crate::{
    need,
    support::{SYMPTOMS, block_on, dashscope, postgres::Server},
};

#[test]
fn with_the_server_down_the_mirror_answers_and_writes_go_up_at_the_next_contact() {
    let mut server = need!(Server::start(&[]));
    let team = Team::at(server.url());
    let [host, stranger] = [team.member(), team.member()];
    host.run(&["init"]).exits(0);
    host.ingest(&[history()]);
    server.kill();

    host.run(&["recall", SYMPTOMS]).exits(0).says("team mirror, offline").says("last synced");
    let recall = host.on_outage("recall", &[]);
    assert_eq!(verdicts(&recall), ["avoid", "review"]);
    assert_eq!(recall.json()["degraded"], json!(["team_database"]));
    host.on_outage("decide", &["--yes"]).exits(4);
    assert_eq!(record_failure(&host, "restart_proxy").json()["store"]["waiting"], 2);
    host.on_outage("check", &["--action", "restart_proxy"]).exits(3);
    host.run(&["sync"]).exits(1).says("team database");
    let anything = ["--action", "restart_service", "--allow", "untried,degraded"];
    stranger.on_outage("check", &anything).exits(1).says("no mirror");

    server.resume();
    assert_eq!(host.on_outage("recall", &[]).json()["store"]["waiting"], 0);
    stranger.on_outage("check", &["--action", "restart_proxy"]).exits(3);
}

#[test]
fn packets_that_vanish_at_any_point_leave_the_answer_to_the_mirror() {
    let team = need!(Team::new());
    let (host, network) = team.member_behind_proxy();
    host.ingest(&[history()]);
    let before = network.packets();
    assert_eq!(verdicts(&host.on_outage("recall", &[])), ["avoid", "use"]);
    let whole = network.packets() - before;

    host.write("config.toml", team.config().replace("90s", "500ms"));
    for packets in [0, 1, whole / 4, whole / 2, whole * 3 / 4] {
        network.swallow_after(packets);
        let recall =
            host.on_outage("recall", &[]).says("no answer within 500ms").says("last synced");
        assert_eq!(verdicts(&recall), ["avoid", "review"], "after {packets} packets");
    }
    record_failure(&host, "restart_proxy").says("waiting to go to the team database");

    network.mend();
    host.write("config.toml", team.config());
    host.run(&["show", "A"]).exits(0);
    team.assert_holds_exactly(3);
}

#[test]
fn with_the_database_silent_a_silent_embedder_is_not_waited_out() {
    let team = need!(Team::new());
    let (host, network) = team.member_behind_proxy();
    host.ingest(&[history()]);
    host.write("config.toml", team.config().replace("90s", "900ms"));
    network.swallow_after(0);
    team.provider.script(0, [dashscope::silence()]);
    let recall = host.on_outage("recall", &[]).says("text-embedding-v4: no answer within 1.1s");
    assert_eq!(verdicts(&recall), ["avoid", "review"]);
    assert_eq!(recall.json()["degraded"], json!(["embedder", "team_database"]));
}

#[test]
fn one_request_that_reaches_the_database_does_not_clear_anothers_gap() {
    let team = need!(Team::new());
    let (host, network) = team.member_behind_proxy();
    block_on(async {
        let shared = open_store(&host).await;
        let [first, second] = [shared.for_request(), shared.for_request()];
        network.cut_after(0);
        first.sync(&Silent).await.unwrap_err();
        network.mend();
        second.sync(&Silent).await.unwrap();
        let kinds = [first.status().await.unwrap().kind, second.status().await.unwrap().kind];
        assert_eq!(kinds, [StoreKind::Mirror, StoreKind::Team]);
        shared.close().await;
    });
}
