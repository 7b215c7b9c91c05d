//! The Kubernetes catalogue, against a real API server and controller manager. There are no nodes,
//! so no pod ever runs.

use std::process::Command;

use serde_json::json;

use super::catalogues::{follow_advice, starting_with, yes_signs};
use crate::support::{
    Sandbox,
    daemon::{Daemon, free_port},
    tools, wait_until,
};

/// Its servers end when they are dropped, the last started first.
fn start_cluster(sandbox: &mut Sandbox) -> [Daemon; 3] {
    let bin =
        tools::conda("kubernetes", &["kubernetes-server", "kubernetes-client", "etcd"]).unwrap();
    let [store, peer, api] = [(); 3].map(|()| free_port());
    let path = format!("{}:{}", bin.display(), sandbox.variables["PATH"]);
    sandbox.set("PATH", path).set("KUBECONFIG", "kubeconfig");
    sandbox.write("tokens", "made-up,admin,1,system:masters\n");
    let kubeconfig = json!({
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": {"server": format!("https://127.0.0.1:{api}"), "insecure-skip-tls-verify": true}}],
        "users": [{"name": "test", "user": {"token": "made-up"}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    });
    sandbox.write("kubeconfig", kubeconfig.to_string());
    tools::run(Command::new("openssl").args(["genrsa", "-out"]).arg(sandbox.path("key"))).unwrap();
    let server = |line: String| {
        let (program, args) = line.split_once(' ').unwrap();
        let mut command = Daemon::command(bin.join(program));
        Daemon::spawn(
            command
                .args(args.split_whitespace())
                .current_dir(sandbox.path(""))
                .env("STOP_SIGNAL", "KILL"),
        )
    };
    let store = format!("http://127.0.0.1:{store}");
    let etcd = server(format!(
        "etcd --listen-client-urls {store} --advertise-client-urls {store} --listen-peer-urls http://127.0.0.1:{peer}"
    ));
    let api = server(format!(
        "kube-apiserver --etcd-servers {store} --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {api} \
         --endpoint-reconciler-type none --cert-dir certs --token-auth-file tokens --service-cluster-ip-range 10.96.0.0/24 \
         --service-account-key-file key --service-account-signing-key-file key --service-account-issuer test"
    ));
    wait_until("the API answers", || {
        tools::run(sandbox.program("kubectl").args(["get", "ns", "default"])).is_ok()
    });
    [
        server(
            "kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0"
                .to_owned(),
        ),
        api,
        etcd,
    ]
}

#[test]
#[ignore = "it installs a Kubernetes control plane"]
fn a_rollback_after_a_restart_returns_to_the_release_before() {
    let mut sandbox = starting_with("kubernetes");
    let _cluster = start_cluster(&mut sandbox);
    let config =
        sandbox.read("config.toml").replace("\"3m\"", "\"1s\"").replace("\"5m\"", "\"1s\"");
    sandbox.write("config.toml", config);
    let kubectl =
        |args: &str| tools::run(sandbox.program("kubectl").args(args.split(' '))).unwrap();
    let field = |path: &str| kubectl(&format!("get deploy/checkout -o jsonpath={{{path}}}"));
    let revisions = |count| {
        wait_until("the controller follows", || kubectl("get rs -o name").lines().count() == count)
    };
    let run = |symptoms, action| {
        sandbox.run(&[
            "decide",
            symptoms,
            "-s",
            "checkout",
            "--yes",
            "-a",
            action,
            "--override",
            "a test",
        ])
    };

    kubectl("create deploy checkout --image=shop:good --replicas=3");
    assert_eq!(follow_advice(&sandbox, "pods_unready"), json!(["restart_pods", "unresolved"]));
    revisions(2);
    assert_eq!(yes_signs(&sandbox), ["pods_unready"], "a restart is no release");

    kubectl("set image deploy/checkout shop=shop:bad");
    revisions(3);
    run("latency", "restart_pods").exits(6);
    revisions(4);
    assert_eq!(follow_advice(&sandbox, "fresh_release")[0], "roll_back");
    assert_eq!(field(".spec.template.spec.containers[0].image"), "shop:good");

    run("a backlog", "scale_up").exits(6);
    assert_eq!(field(".spec.replicas"), "5");

    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-1"}, "status": {"conditions": [{"type": "Ready", "status": "False"}]}});
    sandbox.write("node.json", node.to_string());
    kubectl("create -f node.json");
    assert!(yes_signs(&sandbox).contains(&"node_not_ready".to_owned()));
    let mut drain = crate::support::terminal::Terminal::start(
        &sandbox,
        &[
            "decide",
            "a bad node",
            "-s",
            "checkout",
            "--yes",
            "-a",
            "drain_node",
            "--param",
            "node=node-1",
            "--allow",
            "untried",
        ],
    );
    drain.answers("Type drain_node", "drain_node").sees("node-1 drained").exits(6);
}
