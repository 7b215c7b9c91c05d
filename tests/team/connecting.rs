//! TLS with a private authority, and PgBouncer.

use std::{path::Path, process::Command};

use super::{Team, history, record_failure, verdicts};
use crate::{
    need,
    support::{
        daemon::{Daemon, free_port, hand_over, unprivileged},
        dashscope::unrelated,
        postgres::{self, Server},
        tools,
    },
};

/// Makes `ca.crt` and `other.crt`, and a certificate for localhost that the first has signed.
fn make_certificates(openssl: &Path, dir: &Path) {
    let run = |line: &str| {
        tools::run(Command::new(openssl).args(line.split(' ')).current_dir(dir)).unwrap()
    };
    let key = "-newkey rsa:2048 -nodes -config request.cnf";
    let config = "[req]\ndistinguished_name = name\n[name]\n[ca]\nbasicConstraints = critical,CA:TRUE\n\
        [server]\nsubjectAltName = DNS:localhost\n";
    std::fs::write(dir.join("request.cnf"), config).unwrap();
    for name in ["ca", "other"] {
        run(&format!(
            "req -x509 {key} -extensions ca -subj /CN={name} -keyout {name}.key -out {name}.crt"
        ));
    }
    run(&format!("req {key} -subj /CN=localhost -keyout server.key -out server.csr"));
    run(
        "x509 -req -in server.csr -CA ca.crt -CAkey ca.key -set_serial 2 -extfile request.cnf -extensions server -out server.crt",
    );
    std::fs::set_permissions(
        dir.join("server.key"),
        std::os::unix::fs::PermissionsExt::from_mode(0o600),
    )
    .unwrap();
    hand_over(&dir.join("server.key"));
}

#[test]
fn tls_is_verified_against_a_private_authority() {
    let (openssl, mut server) = (need!(tools::on_path("openssl")), need!(Server::start(&[])));
    let (team, dir) = (Team::at(server.url()), server.dir.join("data"));
    make_certificates(&openssl, &dir);
    let rules =
        "host all postgres 127.0.0.1/32 trust\nhostssl all app 127.0.0.1/32 scram-sha-256\n";
    std::fs::write(dir.join("pg_hba.conf"), rules).unwrap();
    team.sql("CREATE ROLE app LOGIN SUPERUSER PASSWORD 'p@ss/word'");
    team.sql("ALTER SYSTEM SET ssl = on");
    // ApsaraDB goes no higher.
    team.sql("ALTER SYSTEM SET ssl_max_protocol_version = 'TLSv1.2'");
    server.kill();
    server.resume();

    let init = |host: &str, query: &str, ca_file: &str| {
        let query = query.replace("DIR", dir.to_str().unwrap());
        let member = team.member_at(&format!(
            "postgres://app:p%40ss%2Fword@{host}:{}/postgres?{query}",
            server.port
        ));
        if !ca_file.is_empty() {
            member.write(
                "config.toml",
                format!("{}ca_file = {:?}", team.config(), dir.join(ca_file)),
            );
        }
        member.run(&["init"])
    };
    init("localhost", "sslmode=verify-full&sslrootcert=DIR/ca.crt", "").exits(0);
    init("localhost", "", "ca.crt").exits(0);
    init("127.0.0.1", "sslmode=verify-ca", "ca.crt").exits(0);
    for (host, query, ca_file) in [
        ("localhost", "sslmode=verify-full", ""),
        ("localhost", "sslmode=verify-full&sslrootcert=DIR/other.crt", ""),
        ("localhost", "sslrootcert=DIR/other.crt", ""),
        ("localhost", "sslmode=require", "other.crt"),
        ("localhost", "", "other.crt"),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=DIR/ca.crt", ""),
        ("127.0.0.1", "", "ca.crt"),
    ] {
        init(host, query, ca_file).exits(1).says("certificate").says("check sslmode");
    }
    init("localhost", "", "absent.crt").exits(1).says("cannot read").says("absent.crt");
    init("localhost", "sslmode=disable", "").exits(1).says("sslmode");
    let wrong = init("localhost", "password=hunter2", "ca.crt")
        .exits(1)
        .says("check the user and password");
    assert!(!wrong.stderr.contains("hunter2"));
}

#[test]
fn everything_works_through_pgbouncer_in_transaction_mode() {
    let program =
        need!(tools::on_path("pgbouncer").or_else(|_| tools::on_path("/usr/sbin/pgbouncer")));
    let direct = reqwest::Url::parse(&need!(postgres::database())).unwrap();
    let (dir, port) = (tempfile::tempdir().unwrap(), free_port());
    let password =
        direct.password().map(|password| format!("password={password}")).unwrap_or_default();
    let ini = format!(
        "[databases]\nteam = host={} port={} dbname={} user={} {password}\n\
         [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n\
         pool_mode = transaction\ndefault_pool_size = 2\nserver_round_robin = 1\n\
         server_reset_query = DISCARD ALL\nserver_reset_query_always = 1\n",
        direct.host_str().unwrap(),
        direct.port().unwrap_or(5432),
        &direct.path()[1..],
        direct.username(),
    );
    std::fs::write(dir.path().join("pgbouncer.ini"), ini).unwrap();
    hand_over(dir.path());
    let mut command = Daemon::command(program);
    command.arg("pgbouncer.ini").current_dir(dir.path()).env("STOP_SIGNAL", "KILL");
    let _pooler = Daemon::start(unprivileged(&mut command), port);

    let team = Team::at(direct.into());
    let hosts = [(); 4].map(|()| team.member_at(&format!("postgres://app@127.0.0.1:{port}/team")));
    std::thread::scope(|scope| {
        for (host, records) in hosts.iter().zip(unrelated(40).chunks(10)) {
            let records = [records, &[history()]].concat();
            scope.spawn(move || {
                host.run(&["init"]).exits(0);
                host.ingest(&records);
                assert_eq!(host.on_outage("recall", &[]).verdict("restart_service"), "avoid");
            });
        }
    });
    // Nothing earns `use` while another host's incidents still wait for their vectors.
    std::thread::scope(|scope| {
        for host in &hosts {
            scope.spawn(|| assert_eq!(verdicts(&host.on_outage("recall", &[])), ["avoid", "use"]));
        }
    });
    team.assert_holds_exactly(41);
    record_failure(&hosts[0], "restart_proxy");
    assert_eq!(hosts[1].on_outage("decide", &["--yes"]).exits(0).verdict("restart_proxy"), "avoid");
    hosts[2].run(&["forget", "A", "--yes"]).exits(0);
    hosts[3].run(&["show", "A"]).exits(1);
    hosts[3].run(&["doctor"]).says("the mirror is complete");
}
