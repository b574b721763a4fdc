# Prometheus alert rules. Name this file under rule_files, and scrape the daemons as job "tempter".
groups:
  - name: tempter
    rules:
      - alert: TempterUnavailable
        expr: absent(up{job="tempter"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No daemon is up.

      - alert: TempterDaemonDown
        expr: up{job="tempter"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is down."

      - alert: TempterReloadFailed
        expr: tempter_config_last_reload_successful == 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} refused its new configuration. Its log says why."

      - alert: TempterInternalError
        expr: sum by (instance) (increase(tempter_cases_total{verdict="internal_error"}[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} failed on a case, which is a bug."

      - alert: TempterJudgeError
        expr: sum by (caller) (increase(tempter_outputs_total{outcome="judge_error"}[10m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Outputs from {{ $labels.caller }} are not graded: a test is bad or undecided."

      - alert: TempterCallsRefused
        expr: sum by (instance) (rate(tempter_calls_total{code="ResourceExhausted"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps refusing calls that are past its limits."

      - alert: TempterBacklog
        expr: tempter_queue_depth > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Cases keep waiting on {{ $labels.instance }}. Add workers or daemons."

      - alert: TempterMemoryBudgetFull
        expr: tempter_memory_used_bytes / tempter_memory_budget_bytes > 0.95
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has used up pool.memory, so calls wait for room."

      - alert: TempterLogLinesDropped
        expr: increase(tempter_log_lines_dropped_total[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is dropping log lines, because their reader is too slow."
