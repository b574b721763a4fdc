//! The alert rules and the dashboard, with a real Prometheus that scrapes a real daemon.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::Value;

use crate::common::cases::{lasting, yes};
use crate::common::{Daemon, Folder, wait_for};
use crate::tools::{Running, free_address, printed, program, shipped};

struct Prometheus {
    _process: Running,
    url: String,
    _folder: Folder,
}

impl Prometheus {
    fn scraping(daemon: &Daemon) -> Self {
        let (folder, address) = (Folder::new(), free_address());
        folder.write("alerts.yaml", shipped("config/alerts.yaml"));
        let target = &daemon.logged("message", "listening")["metrics_address"];
        let config = format!(
            "global: {{ scrape_interval: 500ms, evaluation_interval: 500ms }}
rule_files: [alerts.yaml]
scrape_configs: [{{ job_name: tempter, static_configs: [{{ targets: [{target}] }}] }}]"
        );
        folder.write("prometheus.yml", config);
        let mut command = program("prometheus");
        command.current_dir(folder.path(".")).stderr(Stdio::null());
        command.args(["--config.file=prometheus.yml", "--storage.tsdb.path=data"]);
        let process = command.arg(format!("--web.listen-address={address}")).spawn().unwrap();
        Self { _process: Running(process), url: format!("http://{address}"), _folder: folder }
    }

    /// The series that a query gives, unless it fails or Prometheus is not yet up.
    fn query(&self, query: &str) -> Option<Vec<Value>> {
        let mut promtool = program("promtool");
        let output =
            promtool.args(["query", "--format=json", "instant", &self.url, query]).output();
        serde_json::from_slice(&output.unwrap().stdout).ok()
    }

    #[track_caller]
    fn await_series(&self, query: &str) {
        wait_for(query, || {
            let series = self.query(query).filter(|series| !series.is_empty());
            series.or_else(|| {
                sleep(Duration::from_millis(200));
                None
            })
        });
    }
}

#[test]
#[ignore = "needs promtool"]
fn the_alert_rules_pass_their_tests() {
    printed(program("promtool").args(["test", "rules", "tests/fleet/alerts.test.yaml"]));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs prometheus"]
async fn every_panel_has_data_and_the_first_failed_reload_fires() {
    let daemon = Daemon::start("");
    let prometheus = Prometheus::scraping(&daemon);
    // A counter that first appeared at 1 would be invisible to increase().
    for counter in [
        r#"tempter_reloads_total{result="failed"}"#,
        r#"tempter_cases_total{verdict="internal_error"}"#,
        r#"tempter_outputs_total{outcome="judge_error"}"#,
        r#"tempter_calls_total{code="ResourceExhausted"}"#,
        "tempter_log_lines_dropped_total",
    ] {
        prometheus.await_series(&format!("{counter} == 0"));
    }
    assert_eq!(prometheus.query(r#"ALERTS{alertstate="firing"}"#), Some(vec![]));

    daemon.client().await.batch(vec![yes(), lasting(5)]).await.unwrap();
    let dashboard: Value = shipped("config/dashboard.json").parse().unwrap();
    let panels = dashboard["panels"].as_array().unwrap();
    for target in panels.iter().flat_map(|panel| panel["targets"].as_array().unwrap()) {
        let query = target["expr"].as_str().unwrap();
        let query = query.replace("$instance", ".*").replace("$__rate_interval", "5m");
        // This drops a NaN, which a panel would not draw.
        prometheus.await_series(&format!("({query}) >= 0"));
    }

    daemon.folder.write("tempter.toml", "no_such_key = 1");
    assert!(!daemon.reload());
    prometheus.await_series(r#"ALERTS{alertname="TempterReloadFailed", alertstate="firing"}"#);
    prometheus.await_series(r#"increase(tempter_reloads_total{result="failed"}[5m]) > 0"#);
}
