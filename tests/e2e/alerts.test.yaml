# Each alert is quiet at one time and fires at a later one. A value stands for a minute.
rule_files: [../../manifests/chart/files/alerts.yaml]
tests:
  - name: down only when no replica is up
    interval: 1m
    input_series:
      - series: 'up{job="dragoman", instance="a"}'
        values: 1 0x30
      - series: 'up{job="dragoman", instance="b"}'
        values: 1x10 0x20
    promql_expr_test:
      - {eval_time: 10m, expr: 'ALERTS{alertname="DragomanDown", alertstate="firing"}', exp_samples: []}
      - eval_time: 14m
        expr: 'ALERTS{alertname="DragomanDown", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanDown", alertstate="firing", severity="critical"}'
            value: 1

  - name: failures that last, and neither a single one nor admission
    interval: 1m
    input_series:
      - series: 'dragoman_requests_total{job="dragoman", group="apps", kind="Deployment", operation="Retain", outcome="failure"}'
        values: 0 0 1x40 2x15 3x15 4x15
      - series: 'dragoman_requests_total{job="dragoman", group="batch", kind="Job", operation="CREATE", outcome="failure"}'
        values: 0+1x90
    promql_expr_test:
      - {eval_time: 40m, expr: 'ALERTS{alertname="DragomanAnswersFailing", alertstate="firing"}', exp_samples: []}
      - eval_time: 80m
        expr: 'ALERTS{alertname="DragomanAnswersFailing", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanAnswersFailing", alertstate="firing", severity="warning", group="apps", kind="Deployment", operation="Retain"}'
            value: 1

  - name: refused shares of 0 that last, and not those of an adoption
    interval: 1m
    input_series:
      - series: 'dragoman_requests_total{job="dragoman", group="argoproj.io", kind="Rollout", operation="ReviseReplica", outcome="deferred"}'
        values: 0 0 400x40 401x15 402x15 403x15
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertstate="firing", alertname!="DragomanDown"}', exp_samples: []}
      - {eval_time: 40m, expr: 'ALERTS{alertstate="firing", alertname!="DragomanDown"}', exp_samples: []}
      - eval_time: 80m
        expr: 'ALERTS{alertstate="firing", alertname!="DragomanDown"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanSharesNotAssigned", alertstate="firing", severity="warning", group="argoproj.io", kind="Rollout"}'
            value: 1

  - name: failed handshakes, and not a stranger's junk
    interval: 1m
    input_series:
      - series: 'dragoman_rejections_total{job="dragoman", reason="handshake"}'
        values: 0x15 1+1x20
      - series: 'dragoman_rejections_total{job="dragoman", reason="unreadable"}'
        values: 0+1x40
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing"}', exp_samples: []}
      - eval_time: 30m
        expr: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing", severity="warning", reason="handshake"}'
            value: 1

  - name: slow answers
    interval: 1m
    input_series:
      - series: 'dragoman_request_duration_seconds_bucket{job="dragoman", le="0.25"}'
        values: 0+100x15 1500x20
      - series: 'dragoman_request_duration_seconds_bucket{job="dragoman", le="1"}'
        values: 0+100x36
      - series: 'dragoman_request_duration_seconds_bucket{job="dragoman", le="+Inf"}'
        values: 0+100x36
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertname="DragomanAnswersSlow", alertstate="firing"}', exp_samples: []}
      - eval_time: 30m
        expr: 'ALERTS{alertname="DragomanAnswersSlow", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanAnswersSlow", alertstate="firing", severity="warning"}'
            value: 1

  - name: a certificate with 14 days and 20 minutes left
    interval: 1m
    input_series:
      - series: 'dragoman_certificate_expiry_timestamp_seconds{job="dragoman"}'
        values: 1210800x40
    promql_expr_test:
      - {eval_time: 19m, expr: 'ALERTS{alertname="DragomanCertificateExpiring", alertstate="firing"}', exp_samples: []}
      - eval_time: 35m
        expr: 'ALERTS{alertname="DragomanCertificateExpiring", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanCertificateExpiring", alertstate="firing", severity="warning"}'
            value: 1

  - name: a profile that stays rejected
    interval: 1m
    input_series:
      - series: 'dragoman_last_reload_successful{job="dragoman", source="profiles"}'
        values: 1 0 0 1x7 0x10
      - series: 'dragoman_last_reload_successful{job="dragoman", source="certificates"}'
        values: 1x25
    promql_expr_test:
      - {eval_time: 10m, expr: 'ALERTS{alertname="DragomanReloadRejected", alertstate="firing"}', exp_samples: []}
      - eval_time: 18m
        expr: 'ALERTS{alertname="DragomanReloadRejected", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanReloadRejected", alertstate="firing", severity="warning", source="profiles"}'
            value: 1

  - name: callers that keep leaving their answers unread
    interval: 1m
    input_series:
      - series: 'dragoman_rejections_total{job="dragoman", reason="answer_timeout"}'
        values: 0x15 1+1x20
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing"}', exp_samples: []}
      - eval_time: 30m
        expr: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanRejectingRequests", alertstate="firing", severity="warning", reason="answer_timeout"}'
            value: 1

  - name: failures to accept that last, and not a single one
    interval: 1m
    input_series:
      - series: 'dragoman_accept_errors_total{job="dragoman", instance="a"}'
        values: 0 1x19 2+1x20
    promql_expr_test:
      - {eval_time: 12m, expr: 'ALERTS{alertname="DragomanCannotAccept", alertstate="firing"}', exp_samples: []}
      - eval_time: 35m
        expr: 'ALERTS{alertname="DragomanCannotAccept", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanCannotAccept", alertstate="firing", severity="warning", instance="a"}'
            value: 1

  - name: a single panic, for half an hour
    interval: 1m
    input_series:
      - series: 'dragoman_handler_panics_total{job="dragoman"}'
        values: 0x10 1x50
    promql_expr_test:
      - {eval_time: 10m, expr: 'ALERTS{alertname="DragomanHandlerPanicked", alertstate="firing"}', exp_samples: []}
      - eval_time: 12m
        expr: 'ALERTS{alertname="DragomanHandlerPanicked", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanHandlerPanicked", alertstate="firing", severity="warning"}'
            value: 1
      - {eval_time: 45m, expr: 'ALERTS{alertname="DragomanHandlerPanicked", alertstate="firing"}', exp_samples: []}

  - name: log lines that nobody reads, and not repeated warnings
    interval: 1m
    input_series:
      - series: 'dragoman_log_lines_dropped_total{job="dragoman", instance="a", reason="unread"}'
        values: 0x15 100+100x20
      - series: 'dragoman_log_lines_dropped_total{job="dragoman", instance="a", reason="repeated"}'
        values: 0+100x40
    promql_expr_test:
      - {eval_time: 15m, expr: 'ALERTS{alertname="DragomanLogLinesLost", alertstate="firing"}', exp_samples: []}
      - eval_time: 30m
        expr: 'ALERTS{alertname="DragomanLogLinesLost", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanLogLinesLost", alertstate="firing", severity="warning", instance="a"}'
            value: 1

  - name: a single Retain without managedFields, for an hour
    interval: 1m
    input_series:
      - series: 'dragoman_retains_without_managed_fields_total{job="dragoman", group="apps", kind="Deployment"}'
        values: 0x10 1x80
    promql_expr_test:
      - {eval_time: 10m, expr: 'ALERTS{alertname="DragomanManagedFieldsMissing", alertstate="firing"}', exp_samples: []}
      - eval_time: 12m
        expr: 'ALERTS{alertname="DragomanManagedFieldsMissing", alertstate="firing"}'
        exp_samples:
          - labels: 'ALERTS{alertname="DragomanManagedFieldsMissing", alertstate="firing", severity="warning", group="apps", kind="Deployment"}'
            value: 1
      - {eval_time: 75m, expr: 'ALERTS{alertname="DragomanManagedFieldsMissing", alertstate="firing"}', exp_samples: []}
