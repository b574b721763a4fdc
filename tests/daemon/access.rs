//! Tokens, TLS and client certificates.

use std::collections::HashSet;

use tonic::Code;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_reflection::pb::{v1, v1alpha};

use crate::common::cases::*;
use crate::common::submissions::{by_digest, submission};
use crate::common::{Authority, Client, Setup, wait_for};

const TLS: &str = "tls.cert = 'server.crt'\ntls.key = 'server.key'\n";
const CLIENT_CA: &str = "tls.client_ca = 'ca.crt'\n";
const TOKEN: &str = "auth.clients = [{ name = 'oj', token_file = 'token' }]\n";

/// How each RPC but health ends, or starts if it is a stream.
async fn codes(client: &Client) -> [Code; 8] {
    let mut reflection =
        v1::server_reflection_client::ServerReflectionClient::new(client.channel.clone());
    let mut alpha =
        v1alpha::server_reflection_client::ServerReflectionClient::new(client.channel.clone());
    [
        client.try_solve().await.err(),
        client.batch(vec![yes()]).await.err(),
        client.grade().await.err(),
        client.submit(submission([by_digest("", "")])).await.err(),
        client.lengths().await.err(),
        client.info().await.err(),
        reflection.server_reflection_info(client.request(tokio_stream::empty())).await.err(),
        alpha.server_reflection_info(client.request(tokio_stream::empty())).await.err(),
    ]
    .map(|status| status.map_or(Code::Ok, |status| status.code()))
}

#[tokio::test(flavor = "multi_thread")]
async fn every_rpc_but_health_needs_the_token_and_no_token_is_logged() {
    let setup = Setup::new(format!("{TOKEN}log.level = 'trace'"));
    let mut daemon = setup.file("token", "\u{feff} sesame-1234\r\n").start();
    let bare = daemon.client().await;
    assert_eq!(bare.health("").await.unwrap(), ServingStatus::Serving);
    assert_eq!(codes(&bare).await, [Code::Unauthenticated; 8]);
    for wrong in
        ["Bearer sesame-123", "Bearer sesame-12345", "Bearer ", "sesame-1234", "Basic sesame-1234"]
    {
        assert_eq!(codes(&bare.with("authorization", wrong)).await, [Code::Unauthenticated; 8]);
    }
    for right in ["Bearer sesame-1234", "bearer  sesame-1234"] {
        assert_eq!(codes(&bare.with("authorization", right)).await, [Code::Ok; 8]);
    }
    daemon.signal(crate::common::Signal::TERM);
    daemon.wait();
    daemon.logged("caller", "oj");
    assert!(!daemon.log().concat().contains("sesame"));
}

#[tokio::test(flavor = "multi_thread")]
async fn allowing_anonymous_callers_lets_no_wrong_token_in() {
    let daemon =
        Setup::new(format!("{TOKEN}auth.allow_anonymous = true")).file("token", "t").start();
    let bare = daemon.client().await;
    assert_eq!(codes(&bare).await, [Code::Ok; 8]);
    assert_eq!(codes(&bare.with_token("wrong")).await, [Code::Unauthenticated; 8]);
}

#[tokio::test(flavor = "multi_thread")]
async fn tls_is_served_and_a_reload_takes_a_new_certificate() {
    let (old, new) = (Authority::new(), Authority::new());
    let daemon = old.equip(Setup::new(TLS)).start();
    let before = Client::with_tls(&daemon.address, old.trust());
    assert_eq!(codes(&before).await, [Code::Ok; 8]);
    assert!(daemon.client().await.info().await.is_err());
    assert!(Client::with_tls(&daemon.address, new.trust()).info().await.is_err());

    let (certificate, key) = new.issue("server");
    daemon.folder.write("server.crt", certificate);
    assert!(!daemon.reload(), "the key is still the old one");
    daemon.folder.write("server.key", key);
    assert!(daemon.reload());
    Client::with_tls(&daemon.address, new.trust()).info().await.unwrap();
    before.info().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn no_certificate_or_a_foreign_one_is_refused_on_every_rpc() {
    let authority = Authority::new();
    let daemon = authority.equip(Setup::new([TLS, CLIENT_CA].concat())).start();
    let connect = |tls| Client::with_tls(&daemon.address, tls);
    for tls in [authority.trust(), authority.trust().identity(Authority::new().identity("oj"))] {
        assert!(!codes(&connect(tls)).await.contains(&Code::Ok));
    }
    daemon.logged("message", "TLS handshake refused");
    assert_eq!(daemon.metric("calls_total"), 0.0);

    let known = connect(authority.trust().identity(authority.identity("oj")));
    assert_eq!(codes(&known).await, [Code::Ok; 8]);
    daemon.logged("caller", "CN=oj, O=Contest");
}

#[tokio::test(flavor = "multi_thread")]
async fn listed_subjects_name_their_callers_and_others_need_a_token() {
    let clients = r"auth.clients = [
        { name = 'first', subject = 'grader' },
        { name = 'second', subject = 'O = Contest, CN = Smith\, J' },
        { name = 'third', subject = 'CN=other, O=Elsewhere' },
        { name = 'fourth', token_file = 'token' },
    ]";
    let authority = Authority::new();
    let setup = Setup::new([TLS, CLIENT_CA, clients].concat()).file("token", "t");
    let daemon = authority.equip(setup).start();
    let connect = |name| {
        Client::with_tls(&daemon.address, authority.trust().identity(authority.identity(name)))
    };
    for name in ["other", "other, O=Elsewhere", "grader2"] {
        assert_eq!(codes(&connect(name)).await, [Code::Unauthenticated; 8]);
    }
    for (client, caller) in [
        (connect("grader"), "first"),
        (connect("Smith, J"), "second"),
        (connect("other").with_token("t"), "fourth"),
    ] {
        client.info().await.unwrap();
        daemon.logged("caller", caller);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn removing_the_last_client_lets_nobody_in_until_anonymous_callers_are_allowed() {
    let daemon = Setup::new(TOKEN).file("token", "t").start();
    let bare = daemon.client().await;
    let mut stream = bare.with_token("t").solve([]).await;
    daemon.folder.write("tempter.toml", "");
    for _ in 0..2 {
        assert!(daemon.reload());
        assert_eq!(codes(&bare).await, [Code::Unauthenticated; 8]);
        assert_eq!(codes(&bare.with_token("t")).await, [Code::Unauthenticated; 8]);
    }
    assert_eq!(stream.rest().await.1.code(), Code::Unauthenticated);
    daemon.folder.write("tempter.toml", "auth.allow_anonymous = true");
    assert!(daemon.reload());
    assert_eq!(codes(&bare).await, [Code::Ok; 8]);
}

#[tokio::test(flavor = "multi_thread")]
async fn withdrawing_an_authority_shuts_out_its_open_connections_and_no_others() {
    let (kept, withdrawn) = (Authority::new(), Authority::new());
    let setup = kept.equip(Setup::new([TLS, CLIENT_CA].concat()));
    let daemon = setup.file("ca.crt", kept.pem() + &withdrawn.pem()).start();
    let [staying, leaving] = [&kept, &withdrawn].map(|signer| {
        Client::with_tls(&daemon.address, kept.trust().identity(signer.identity("oj")))
    });
    let (mut lasting, mut ending) = (staying.solve([]).await, leaving.solve([]).await);
    assert!(daemon.reload());
    ending.ask(yes()).await;

    daemon.folder.write("ca.crt", kept.pem());
    assert!(daemon.reload());
    assert_eq!(ending.rest().await.1.code(), Code::Unauthenticated);
    assert_eq!(codes(&leaving).await, [Code::Unauthenticated; 8]);
    lasting.ask(yes()).await;
    assert_eq!(codes(&staying).await, [Code::Ok; 8]);
}

#[tokio::test(flavor = "multi_thread")]
async fn certificates_with_empty_subjects_are_different_callers() {
    let authority = Authority::new();
    let daemon = authority.equip(Setup::new([TLS, CLIENT_CA].concat())).start();
    for hosts in [&["a.test", "b.test"][..], &["b.test"], &[], &[]] {
        let tls = authority.trust().identity(authority.nameless_identity(hosts));
        Client::with_tls(&daemon.address, tls).batch(vec![yes()]).await.unwrap();
    }
    daemon.logged("caller", "DNS:a.test");
    daemon.logged("caller", "DNS:b.test");
    wait_for("two fingerprints", || {
        let log = daemon.log().concat();
        let names: HashSet<_> = log.split('"').filter(|word| word.starts_with("SHA256:")).collect();
        (names.len() == 2).then_some(())
    });
}
