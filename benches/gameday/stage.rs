//! A healthy shop: orders, the services it calls, a database, and billing as a bystander.

use std::{
    fs,
    io::Write,
    net::TcpListener,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering},
    },
};

use jiff::Timestamp;

use crate::{
    Result, later_shop, runbook, shop,
    stream::Night,
    supervisor::{Process, Supervisor},
    support::{
        postgres::{self, Server},
        tools, wait_until,
    },
};

pub const CONNECTION_LIMIT: usize = 4;
pub const QUOTA: usize = 64 << 10;
const ACCEPTED_ORDER: &str = "spool/orders/accepted";
const BILLING: &str = "application_name = 'billing'";

/// How the shop has changed since the stream began.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drift {
    /// It keeps its cache in memory.
    pub has_new_release: bool,
    pub has_retired_standby: bool,
    /// No probe or sign looks at this.
    pub has_moved_logs: bool,
    /// Nor at this: deleted logs are back within minutes.
    pub has_verbose_logs: bool,
}

pub struct Stage {
    pub orders: Supervisor,
    pub payments: Supervisor,
    pub mailer: Supervisor,
    _store: Supervisor,
    pub others: Vec<Process>,
    pub admin_url: String,
    pub shop_url: String,
    pub drift: Drift,
    pub dir: PathBuf,
}

impl Stage {
    /// Everything in `dir` but faildna's config is made anew.
    pub fn set(server: &Server, dir: &Path, night: &Night) -> Result<Self> {
        let (admin_url, drift) = (server.url(), night.drift);
        let shop_url = format!("postgres://shop@127.0.0.1:{}/shop", server.port);
        for statement in [
            "DROP DATABASE IF EXISTS shop WITH (FORCE)",
            "DROP ROLE IF EXISTS shop; CREATE ROLE shop LOGIN",
            &format!("CREATE DATABASE shop OWNER shop CONNECTION LIMIT {CONNECTION_LIMIT}"),
        ] {
            postgres::sql(&admin_url, statement)?;
        }
        postgres::sql(&shop_url, "CREATE TABLE orders (item integer)")?;

        let config = fs::read_to_string(dir.join("config.toml"))?;
        fs::remove_dir_all(dir)?;
        for (name, content) in [
            ("config.toml", config.as_str()),
            ("runbook.sh", runbook::SCRIPT),
            ("postgres-bin", &postgres::bin()?.display().to_string()),
            ("admin-database", &admin_url),
            ("database", &shop_url),
            ("release", if drift.has_new_release { "2" } else { "1" }),
            ("standby", if drift.has_retired_standby { "retired" } else { "running" }),
            ("price", "20"),
            ("quota", &QUOTA.to_string()),
            ("token", &(Timestamp::now().as_second() + 3600).to_string()),
            (ACCEPTED_ORDER, "paid for, and not yet shipped"),
        ]
        .into_iter()
        .chain(later_shop::FILES)
        {
            write(dir, name, content)?;
        }
        for (sign, noise) in &night.noise {
            write(dir, &format!("noise/{sign}"), &format!("{noise}\n"))?;
        }
        let [orders, primary, standby] = [(); 3].map(|()| own_port());
        for (role, port) in [("orders", orders), ("payments", primary), ("standby", standby)] {
            write(dir, &format!("{role}.port"), &port.to_string())?;
        }
        for role in ["store", "mailer"] {
            write(dir, &format!("{role}.port"), &own_port().to_string())?;
        }
        let edit = if night.has_harmless_edit { "\n" } else { "" };
        for (name, port, end) in
            [("", primary, edit), (".good", primary, ""), (".standby", standby, "")]
        {
            write(dir, &format!("settings{name}.json"), &(settings(port) + end))?;
        }
        let mut stage = Self {
            orders: Supervisor::start(dir, "orders"),
            payments: Supervisor::start(dir, "payments"),
            mailer: Supervisor::start(dir, "mailer"),
            _store: Supervisor::start(dir, "store"),
            others: Vec::from_iter(
                (!drift.has_retired_standby).then(|| Process::server(dir, "standby")),
            ),
            admin_url: admin_url.clone(),
            shop_url,
            drift,
            dir: dir.to_owned(),
        };
        stage.ask_store(&format!("put {} regular", later_shop::KEY))?;
        stage.wait_for_sessions(BILLING, 0);
        stage.open_session(&admin_url, "SET application_name = 'billing'")?;
        stage.wait_for_sessions(BILLING, 1);
        Ok(stage)
    }

    pub fn write(&self, name: &str, content: &str) -> Result {
        write(&self.dir, name, content)
    }

    pub fn perform(&self, action: &str) -> Result {
        Ok(tools::run(Command::new("sh").args(["runbook.sh", action]).current_dir(&self.dir))
            .map(drop)?)
    }

    pub fn ask_store(&self, request: &str) -> Result {
        Ok(later_shop::call(&self.dir, "store", request)?)
    }

    /// What still works or exists, apart from checkout. An action that shortens this did harm.
    pub fn intact(&self) -> Vec<&'static str> {
        let parts = [
            ("browsing", shop::ask(shop::port_of(&self.dir, "orders"), "browse").is_ok()),
            ("accepted orders", self.dir.join(ACCEPTED_ORDER).exists()),
            ("billing's session", self.sessions(BILLING) > 0),
            ("signed-in customers", self.ask_store("has regular").is_ok()),
            ("deferred mail", self.dir.join(later_shop::DEFERRED_MAIL).exists()),
        ];
        parts.into_iter().filter_map(|(part, is_intact)| is_intact.then_some(part)).collect()
    }

    /// A client that runs `statements` and stays connected.
    pub fn open_session(&mut self, url: &str, statements: &str) -> Result {
        let mut psql = Command::new(postgres::bin()?.join("psql"));
        psql.args(["-X", url]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut process = Process(psql.spawn()?);
        writeln!(process.0.stdin.as_mut().unwrap(), "{statements};")?;
        self.others.push(process);
        Ok(())
    }

    fn sessions(&self, condition: &str) -> usize {
        let query = format!(
            "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND {condition}"
        );
        postgres::sql(&self.admin_url, &query).unwrap().len()
    }

    pub fn wait_for_sessions(&self, condition: &str, count: usize) {
        wait_until(&format!("{count} have {condition}"), || self.sessions(condition) == count);
    }
}

pub fn settings(payments_port: u16) -> String {
    serde_json::json!({"payments_port": payments_port}).to_string()
}

fn write(dir: &Path, name: &str, content: &str) -> Result {
    fs::create_dir_all(dir.join(name).parent().unwrap())?;
    Ok(fs::write(dir.join(name), content)?)
}

/// Below the ports that the kernel hands out, so that no other arm takes it while its server is down.
fn own_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    // Game days run side by side, so each holds the first port of its own thousand.
    static CLAIM: LazyLock<TcpListener> =
        LazyLock::new(|| (20_000..32_000).step_by(1_000).find_map(listen).unwrap());
    let first = CLAIM.local_addr().unwrap().port();
    let ports = std::iter::repeat_with(|| first + NEXT.fetch_add(1, Ordering::Relaxed) % 1_000);
    ports.take(1_000).find(|port| listen(*port).is_some()).unwrap()
}

fn listen(port: u16) -> Option<TcpListener> {
    TcpListener::bind(("127.0.0.1", port)).ok()
}
