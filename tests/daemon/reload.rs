//! Reloading.

use std::fs;
use std::process::Command;

use tonic::Code;

use crate::common::cases::*;
use crate::common::proto::Verdict;
use crate::common::{Authority, Client, Setup, Signal};

const WITH_TOKEN: &str = "auth.clients = [{ name = 'oj', token_file = 'token' }]\n";

#[tokio::test(flavor = "multi_thread")]
async fn a_reload_changes_limits_and_tokens_for_open_streams_too() {
    let daemon = Setup::new(WITH_TOKEN).file("token", "old").start();
    let client = daemon.client().await;
    let mut stream = client.with_token("old").solve([]).await;
    assert_eq!(stream.ask(yes()).await.verdict(), Verdict::Yes);

    daemon.folder.write("tempter.toml", format!("{WITH_TOKEN}limits.max_cells = 4"));
    assert!(daemon.reload());
    assert_eq!(stream.ask(yes()).await.verdict(), Verdict::InvalidCase);

    daemon.folder.write("token", "new");
    assert!(daemon.reload());
    assert_eq!(stream.rest().await.1.code(), Code::Unauthenticated);
    assert_eq!(client.with_token("old").info().await.unwrap_err().code(), Code::Unauthenticated);
    assert_eq!(client.with_token("new").info().await.unwrap().max_cells, 4);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bad_reload_changes_no_limit_and_still_revokes() {
    let entry = |name: &str| format!("[[auth.clients]]\nname = '{name}'\ntoken_file = '{name}'\n");
    for (before, after, cause) in [
        ("log.colour = 1\n", "", "line 2: unknown key log.colour"),
        ("limits.time_limit = 1s\n", "", "line 2: "),
        ("tls.cert = 'missing'\n", "", "tls.cert: cannot read"),
        ("", "weight = 0\n", "auth.clients.weight"),
        ("", &entry("missing"), "token_file: cannot read"),
    ] {
        let setup = Setup::new(entry("leaving") + &entry("staying"));
        let daemon = setup.file("leaving", "l").file("staying", "s").start();
        let client = daemon.client().await;
        let mut stream = client.with_token("l").solve([]).await;
        daemon.folder.write(
            "tempter.toml",
            format!("limits.max_cells = 4\n{before}{}{after}", entry("staying")),
        );
        assert!(!daemon.reload());
        let logged = &daemon.logged("level", "ERROR")["cause"];
        assert!(logged.as_str().unwrap().contains(cause), "{logged}");
        assert_eq!(client.with_token("s").info().await.unwrap().max_cells, 1 << 20);
        assert_eq!(stream.rest().await.1.code(), Code::Unauthenticated);
        assert_eq!(client.info().await.unwrap_err().code(), Code::Unauthenticated);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn emptying_the_authorities_file_shuts_their_certificates_out() {
    let authority = Authority::new();
    let config = "tls = { cert = 'server.crt', key = 'server.key', client_ca = 'ca.crt' }";
    let daemon = authority.equip(Setup::new(config)).start();
    let client =
        Client::with_tls(&daemon.address, authority.trust().identity(authority.identity("oj")));
    client.info().await.unwrap();
    daemon.folder.write("ca.crt", "");
    assert!(!daemon.reload());
    assert_eq!(client.info().await.unwrap_err().code(), Code::Unauthenticated);

    daemon.folder.write("ca.crt", authority.pem());
    assert!(daemon.reload());
    client.info().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_memory_limit_past_the_running_pool_is_held_to_it_and_the_rest_is_taken() {
    let daemon = Setup::new("pool.memory = '256MiB'").start();
    let config = "pool.memory = '4GiB'\nlimits = { memory_limit = '1GiB', max_cells = 4 }";
    daemon.folder.write("tempter.toml", config);
    assert!(daemon.reload());
    let info = daemon.info().await;
    assert_eq!((info.memory_limit_bytes, info.max_cells), (224 << 20, 4));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_cannot_be_read_stops_neither_calls_nor_later_reloads_nor_the_exit() {
    let mut daemon = Setup::new(WITH_TOKEN).file("token", "old").start();
    let (client, token) = (daemon.client().await, daemon.folder.path("token"));
    let block = || {
        fs::remove_file(&token).unwrap();
        assert!(Command::new("mkfifo").arg(&token).status().unwrap().success());
    };
    block();
    assert!(!daemon.reload());
    assert_eq!(client.with_token("old").info().await.unwrap_err().code(), Code::Unauthenticated);
    fs::remove_file(&token).unwrap();
    daemon.folder.write("token", "new");
    assert!(daemon.reload());
    client.with_token("new").info().await.unwrap();

    block();
    daemon.signal(Signal::HUP);
    daemon.signal(Signal::TERM);
    assert_eq!(daemon.wait().code(), Some(0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_revoked_stream_ends_even_where_anybody_may_call() {
    let anybody = "auth.allow_anonymous = true\n";
    let daemon = Setup::new([anybody, WITH_TOKEN].concat()).file("token", "t").start();
    let mut stream = daemon.client().await.with_token("t").solve([]).await;
    daemon.folder.write("tempter.toml", anybody);
    assert!(daemon.reload());
    assert_eq!(stream.rest().await.1.code(), Code::Unauthenticated);
}
