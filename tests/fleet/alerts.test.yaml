# For `promtool test rules`. Each series has a sample a minute.
rule_files: [../../config/alerts.yaml]
tests:
  - name: the last daemon goes down
    interval: 1m
    input_series:
      - series: 'up{job="tempter", instance="a"}'
        values: 1 1 0x10
      - series: 'up{job="tempter", instance="b"}'
        values: 1x5 0x6
    alert_rule_test:
      - { alertname: TempterUnavailable, eval_time: 5m, exp_alerts: [] }
      - alertname: TempterUnavailable
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: "No daemon is up."

  - name: a restart is quiet, but a daemon that stays down is not
    interval: 1m
    input_series:
      - series: 'up{job="tempter", instance="a"}'
        values: 1 0 0 1 1 0x10
    alert_rule_test:
      - { alertname: TempterDaemonDown, eval_time: 8m, exp_alerts: [] }
      - alertname: TempterDaemonDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, job: tempter, instance: a }
            exp_annotations:
              summary: "a is down."

  - name: one failed reload fires until one succeeds
    interval: 1m
    input_series:
      - series: 'tempter_config_last_reload_successful{instance="a"}'
        values: 1 0x30 1x5
    alert_rule_test:
      - { alertname: TempterReloadFailed, eval_time: 33m, exp_alerts: [] }
      - alertname: TempterReloadFailed
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a refused its new configuration. Its log says why."

  - name: the first internal error fires, and other verdicts do not
    interval: 1m
    input_series:
      - series: 'tempter_cases_total{instance="a", caller="contest", verdict="internal_error"}'
        values: 0x5 1x5
      - series: 'tempter_cases_total{instance="a", caller="contest", verdict="no"}'
        values: 0+9x11
    alert_rule_test:
      - { alertname: TempterInternalError, eval_time: 5m, exp_alerts: [] }
      - alertname: TempterInternalError
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations:
              summary: "a failed on a case, which is a bug."

  - name: the first judge error fires, and wrong answers do not
    interval: 1m
    input_series:
      - series: 'tempter_outputs_total{instance="a", caller="contest", outcome="judge_error"}'
        values: 0x5 1x5
      - series: 'tempter_outputs_total{instance="a", caller="contest", outcome="wrong_answer"}'
        values: 0+9x11
    alert_rule_test:
      - { alertname: TempterJudgeError, eval_time: 5m, exp_alerts: [] }
      - alertname: TempterJudgeError
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, caller: contest }
            exp_annotations:
              summary: "Outputs from contest are not graded: a test is bad or undecided."

  - name: one burst of refusals is quiet, but a steady run is not
    interval: 1m
    input_series:
      - series: 'tempter_calls_total{instance="a", code="ResourceExhausted"}'
        values: 0 50x19 51+1x20
      - series: 'tempter_calls_total{instance="a", code="Ok"}'
        values: 0+9x40
    alert_rule_test:
      - { alertname: TempterCallsRefused, eval_time: 12m, exp_alerts: [] }
      - alertname: TempterCallsRefused
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a keeps refusing calls that are past its limits."

  - name: a queue that empties now and then is quiet
    interval: 1m
    input_series:
      - series: 'tempter_queue_depth{instance="a"}'
        values: 9x10 0 9x30
    alert_rule_test:
      - { alertname: TempterBacklog, eval_time: 20m, exp_alerts: [] }
      - alertname: TempterBacklog
        eval_time: 28m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "Cases keep waiting on a. Add workers or daemons."

  - name: only a budget that stays full fires
    interval: 1m
    input_series:
      - series: 'tempter_memory_used_bytes{instance="a"}'
        values: 90x20 99x20
      - series: 'tempter_memory_budget_bytes{instance="a"}'
        values: 100x41
    alert_rule_test:
      - { alertname: TempterMemoryBudgetFull, eval_time: 30m, exp_alerts: [] }
      - alertname: TempterMemoryBudgetFull
        eval_time: 38m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a has used up pool.memory, so calls wait for room."

  - name: dropped lines fire for ten minutes
    interval: 1m
    input_series:
      - series: 'tempter_log_lines_dropped_total{instance="a"}'
        values: 0 7x20
    alert_rule_test:
      - { alertname: TempterLogLinesDropped, eval_time: 15m, exp_alerts: [] }
      - alertname: TempterLogLinesDropped
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations:
              summary: "a is dropping log lines, because their reader is too slow."
