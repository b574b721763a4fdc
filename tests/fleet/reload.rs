//! `systemctl reload`, by the commands of the shipped unit.

use std::process::Output;

use crate::common::{Authority, Daemon, Setup};
use crate::run::{Ended, feed, tempter};
use crate::tools::{program, shipped};

fn as_a_service(setup: Setup) -> Daemon {
    let folder = setup.folder.path(".");
    setup.env("RUNTIME_DIRECTORY", folder.to_str().unwrap()).start()
}

/// Gives the daemon a new file, and runs each `ExecReload` until one fails, as systemd does.
fn reload(daemon: &Daemon, config: &str) -> Output {
    daemon.folder.write("tempter.toml", config);
    let unit = shipped("config/tempter.service");
    let commands: Vec<_> = unit.lines().filter_map(|it| it.strip_prefix("ExecReload=")).collect();
    let mut shell = program("timeout");
    shell.args(["45", "sh", "-ec", &commands.join("\n")]);
    shell.env("MAINPID", daemon.proc().file_name().unwrap());
    shell.env("RUNTIME_DIRECTORY", daemon.folder.path(".")).output().unwrap()
}

fn status(daemon: &Daemon, flags: &str) -> Ended {
    let mut command = tempter(&["status", "--timeout", "45s", "--server", &daemon.address]);
    feed(command.args(flags.split_whitespace()).current_dir(daemon.folder.path(".")), &[][..])
}

#[test]
fn a_reload_says_whether_it_took_and_revokes_a_token_either_way() {
    let config = |token: &str, pool: &str, limit: &str| {
        format!(
            "pool.memory = '{pool}'\nlimits.memory_limit = '{limit}'
             auth.clients = [{{ name = 'judge', token_file = '{token}' }}]"
        )
    };
    let mut setup = Setup::new(config("first", "256MiB", "64MiB"));
    for name in ["first", "second", "third", "fourth"] {
        setup = setup.file(name, format!("the-{name}-long-and-secret-token"));
    }
    let daemon = as_a_service(setup);
    let replaces = |old: &str, new: &str| {
        status(&daemon, &format!("--token-file {old}")).assert(1, "Unauthenticated");
        status(&daemon, &format!("--token-file {new}")).success()
    };

    assert!(reload(&daemon, &config("second", "256MiB", "32MiB")).status.success());
    assert!(replaces("first", "second").contains("memory_limit: 32.0 MiB"));

    let bad = reload(&daemon, &config("third", "256MiB", "lots"));
    let said = String::from_utf8_lossy(&bad.stdout);
    assert!(bad.status.code() == Some(1) && said.contains("memory_limit"), "{bad:?}");
    assert!(replaces("second", "third").contains("memory_limit: 32.0 MiB"));

    // The running pool cannot cover this limit until a restart, but the rest of the file applies.
    let raised = reload(&daemon, &(config("fourth", "4GiB", "1GiB") + "\nlimits.max_batch = 7"));
    assert!(raised.status.success(), "{raised:?}");
    assert!(replaces("third", "fourth").contains("max_batch: 7\n"));
}

#[test]
fn emptying_the_file_does_not_let_anybody_in() {
    let guarded = "tls = { cert = 'server.crt', key = 'server.key', client_ca = 'ca.crt' }";
    let daemon = as_a_service(Authority::new().equip(Setup::new(guarded)));
    reload(&daemon, "");
    daemon.await_metric("reloads_total", 1);
    for flags in ["", "--tls-ca ca.crt --tls-name localhost"] {
        let ended = status(&daemon, flags);
        assert!(ended.code == 1 && !ended.stdout.contains("workers"), "{ended:?}");
    }
}
