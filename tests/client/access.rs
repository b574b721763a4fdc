//! The flags for tokens and TLS.

use crate::common::{Authority, Daemon, Setup};
use crate::run::{Ended, SAMPLE, feed, tempter};

/// Runs `solve` and `status` in the daemon's folder.
fn both(daemon: &Daemon, url: &str, flags: &str) -> [Ended; 2] {
    [&["solve", "--retry-for", "200ms"][..], &["status", "--timeout", "60s"]].map(|command| {
        let mut command = tempter(command);
        command.args(["--server", url]).args(flags.split_whitespace());
        feed(command.current_dir(daemon.folder.path(".")), SAMPLE.as_bytes())
    })
}

#[track_caller]
fn assert_let_in([solve, status]: [Ended; 2]) {
    assert_eq!(solve.success(), "NO\nYES\n");
    assert!(status.success().contains("workers: "));
}

#[track_caller]
fn assert_refused(runs: [Ended; 2], code: i32, cause: &str) {
    for ended in runs {
        ended.assert(code, cause);
        assert!(!ended.stderr.contains("gave up"), "a refusal was retried: {ended:?}");
    }
}

#[test]
fn a_token_is_read_from_its_file() {
    let daemon = Setup::new("[[auth.clients]]\nname = 'judge'\ntoken_file = 'right'")
        .file("right", "a-long-and-secret-token")
        .file("notepad", "\u{feff}a-long-and-secret-token \r\n")
        .file("wrong", "a-long-and-wrong-token")
        .start();
    let with = |flags| both(&daemon, &daemon.url(), flags);
    assert_let_in(with("--token-file notepad"));
    assert_refused(with(""), 1, "Unauthenticated");
    assert_refused(with("--token-file wrong"), 1, "Unauthenticated");
    assert_refused(with("--token-file missing"), 2, "cannot read missing");
}

#[test]
fn the_daemons_certificate_is_verified() {
    let setup = Setup::new("tls = { cert = 'server.crt', key = 'server.key' }");
    let daemon = Authority::new().equip(setup).file("other.crt", Authority::new().pem()).start();
    let with = |flags| both(&daemon, &daemon.address, flags);
    assert_let_in(with("--tls-ca ca.crt --tls-name localhost"));
    assert_refused(with("--tls-ca ca.crt"), 1, "not valid for name");
    assert_refused(with("--tls-ca other.crt --tls-name localhost"), 1, "invalid peer certificate");
    assert_refused(with("--tls-ca ca.crt"), 1, "(--tls-name)");
    with("")[0].assert(1, "this port speaks TLS: use https://");
    assert_refused(both(&daemon, &daemon.url(), "--tls-ca ca.crt"), 2, "https://");
}

#[test]
fn a_client_certificate_is_shown() {
    let setup =
        Setup::new("tls = { cert = 'server.crt', key = 'server.key', client_ca = 'ca.crt' }");
    let authority = Authority::new();
    let (certificate, key) = authority.issue("judge");
    let daemon = authority.equip(setup).file("my.crt", certificate).file("my.key", key).start();
    let with = |flags: &str| {
        both(&daemon, &daemon.address, &format!("--tls-ca ca.crt --tls-name localhost {flags}"))
    };
    assert_let_in(with("--tls-cert my.crt --tls-key my.key"));
    let [solve, status] = with("");
    solve.assert(1, "ertificate");
    assert_eq!((status.code, status.stdout.as_str()), (1, ""));
    assert_refused(with("--tls-cert my.crt"), 2, "--tls-key");
}
