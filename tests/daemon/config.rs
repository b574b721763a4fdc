//! Start-up: the file, the environment and the flags.

use crate::common::cases::time;
use crate::common::{Authority, Daemon, Setup};

const SHIPPED: &str = include_str!("../../config/tempter.toml");

/// With nothing in the environment to beat the file.
fn check(mut setup: Setup) -> (i32, String) {
    for name in ["TEMPTER_LISTEN", "TEMPTER_METRICS_LISTEN", "TEMPTER_LOG_FORMAT"] {
        setup.command.env_remove(name);
    }
    setup.args(&["--check"]).run()
}

#[tokio::test(flavor = "multi_thread")]
async fn no_file_is_needed_and_the_shipped_one_states_the_defaults() {
    let mut bare = Setup::new("not read");
    bare.command.env_remove("TEMPTER_CONFIG");
    let (bare, shipped) = (bare.start(), Daemon::start(SHIPPED));
    assert_eq!(bare.info().await, shipped.info().await);
}

#[test]
fn the_shipped_files_examples_are_valid_too() {
    let is_example = |line: &&str| {
        line.starts_with("[[") || line.split_once(" = ").is_some_and(|(key, _)| !key.contains(' '))
    };
    let lines =
        SHIPPED.lines().map(|line| line.strip_prefix("# ").filter(is_example).unwrap_or(line));
    let config = lines.collect::<Vec<_>>().join("\n");
    assert!(config.contains("\nclient_ca") && config.contains("\n[[auth.clients]]"));
    let authority = Authority::new();
    let setup = Setup::new(config).file("contest.token", "t").file("clients.crt", authority.pem());
    assert_eq!(check(authority.equip(setup)), (0, String::new()));
}

#[test]
fn a_fault_names_its_key_and_line() {
    let client = |keys: &str| format!("\n[[auth.clients]]\n{keys}");
    let cases = [
        (
            "[pool]\nworkers = 2\nworker = 3",
            "line 3: unknown key pool.worker; the keys here are workers",
        ),
        ("\n[pools]", "line 2: unknown key pools"),
        ("workers = 2", "line 1: unknown key workers"),
        ("pool = 2", "line 1: pool must be a table"),
        ("[pool]\nworkers = 0", "line 2: pool.workers: \"0\" is not a whole number from 1"),
        ("[pool]\n\nqueue = -4", "line 3: pool.queue"),
        ("[pool]\nqueue = [1]", "line 2: pool.queue: expected one value"),
        ("[pool]\nqueue = 1\nqueue = 2", "line 3: queue: duplicate key"),
        ("[limits]\ntime_limit = 1s", "line 2: time_limit: "),
        ("[limits]\ntime_limit = \u{201c}1s\u{201d}", "which is not ASCII"),
        ("[limits]\ntime_limit =\u{a0}'1s'", "which is a special space"),
        ("# secret\r[limits]\rtime_limit = '1s'", "line 1: carriage return"),
        ("[limits]\ntime_limit = 5", "line 2: limits.time_limit: \"5\" is not a time"),
        ("[limits]\ntime_limit = '0s'", "line 2: limits.time_limit: it must be more than zero"),
        (
            "[limits]\ntime_limit = '2m'",
            "line 2: limits.time_limit: 2m is more than limits.max_time",
        ),
        ("[limits]\nmemory_limit = 512", "line 2: limits.memory_limit: 512 B is less than 1.0 MiB"),
        (
            "pool.memory = '1GiB'\nlimits.memory_limit = '2GiB'",
            "line 2: limits.memory_limit: 2GiB is more",
        ),
        ("limits.max_cells = 99999999999", "line 1: limits.max_cells"),
        ("server.drain_timeout = '9999y'", "line 1: server.drain_timeout"),
        ("server.listen = '50051'", "line 1: server.listen: \"50051\" is not an address"),
        ("server.listen = '0.0.0.0:50051'", "set auth.allow_anonymous = true"),
        (
            "pool.memory = '1GiB'\ncache.memory = '600MiB'",
            "line 2: cache.memory: 600MiB is more than half",
        ),
        ("server.stream_window = '1KiB'", "line 1: server.stream_window"),
        ("log.format = 'xml'", "line 1: log.format"),
        ("[tls]\ncert = 'missing'", "line 2: tls.cert: cannot read"),
        ("[tls]\ncert = 'token'", "holds no certificates"),
        ("[tls]\ncert = 'server.crt'", "line 1: tls: TLS needs both"),
        ("[tls]\ncert = 'ca.crt'\nkey = 'server.key'", "line 3: tls.key"),
        ("[auth.clients]\nname = 'a'", "in double brackets"),
        (&client("name = 'a'"), "line 2: auth.clients: an entry needs either"),
        (&client("name = 'a'\ntoken = 'secret'"), "line 4: unknown key auth.clients.token"),
        (&client("token_file = 'token'"), "needs a name"),
        (&client("name = \"a\\nb\""), "line 3: auth.clients.name"),
        (&client("weight = 0"), "line 3: auth.clients.weight"),
        (&client("token_file = 'empty'"), "empty is empty"),
        (&client("token_file = 'secret'"), "line 3: auth.clients.token_file: cannot read"),
        (&client("secret=="), "line 3: "),
        (&client("secret="), "line 3: "),
        (&client("secret4Zq=x"), "line 3: "),
        (&client("secret4Zq = 'oj'"), "line 3: unknown key; the keys here are name"),
        (&client("token_file = 'two'"), "must hold the token alone"),
        (&client("subject = 'a'"), "line 3: auth.clients.subject: tls.client_ca is needed"),
        (&client("name = 'a'\ntoken_file = 'token'").repeat(2), "has the same credential"),
    ];
    let authority = Authority::new();
    for (config, expected) in cases {
        let setup = Setup::new(config).file("token", "secret").file("two", "secret\nmore");
        let (code, said) = check(authority.equip(setup.file("empty", "\n")));
        assert!(code == 2 && said.contains(expected), "{config:?} gave {code}, {said}");
        assert!(!said.contains("secret"));
    }
}

#[test]
fn an_open_address_is_allowed_once_someone_checks_or_nobody_is_meant_to() {
    let tls = "tls = { cert = 'server.crt', key = 'server.key', client_ca = 'ca.crt' }";
    let token = "auth.clients = [{ name = 'oj', token_file = 'token' }]";
    for guard in ["auth.allow_anonymous = true", tls, token] {
        let setup = Setup::new(format!("server.listen = '0.0.0.0:1'\n{guard}")).file("token", "t");
        assert_eq!(check(Authority::new().equip(setup)).0, 0, "{guard}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_file_may_be_saved_as_editors_save_it() {
    let text =
        "\u{feff}# caf\u{e9}\r\n[pool]\t\r\n  queue = 1_234 \r\n[limits]\r\ntime_limit = \"1.5 s\"";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let info = Setup::new(bytes).start().info().await;
        assert_eq!((info.queue, time(info.time_limit).as_millis()), (1234, 1500));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_flag_beats_a_variable_which_beats_the_file() {
    let file = || Setup::new("pool.workers = 3");
    assert_eq!(file().start().info().await.workers, 3);
    for name in ["TEMPTER_POOL_WORKERS", "TEMPTER_WORKERS"] {
        assert_eq!(file().env(name, "4").start().info().await.workers, 4);
        let flagged = file().env(name, "4").args(&["--workers", "5"]);
        assert_eq!(flagged.start().info().await.workers, 5);
    }
    let (code, said) = check(file().env("TEMPTER_LIMITS_TIME_LIMIT", "soon"));
    assert!(code == 2 && said.contains("TEMPTER_LIMITS_TIME_LIMIT: \"soon\""), "{said}");
    let (code, said) = check(file().env("TEMPTER_POOL_WORKER", "1"));
    assert!(code == 0 && said.contains("\"TEMPTER_POOL_WORKER\" names no setting"), "{said}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_default_memory_limit_fits_a_small_pool() {
    let info = Daemon::start("pool.memory = '256MiB'").info().await;
    assert_eq!(info.memory_limit_bytes, 224 << 20);
}

#[test]
fn a_memory_limit_that_leaves_nothing_for_queues_is_warned_of() {
    let (code, said) = check(Setup::new("pool.memory = '1GiB'\nlimits.memory_limit = '1GiB'"));
    assert!(code == 0 && said.contains("leaves none for queues"), "{said}");
}

#[test]
fn a_busy_port_stops_start_up_and_is_named() {
    let first = Daemon::start("");
    for (variable, key) in [("TEMPTER_LISTEN", "server"), ("TEMPTER_METRICS_LISTEN", "metrics")] {
        let (code, said) = Setup::new("").env(variable, &first.address).run();
        let expected = format!("{key}.listen: cannot listen on {}", first.address);
        assert!(code == 1 && said.contains(&expected), "{said}");
    }
}
