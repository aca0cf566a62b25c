# Prometheus rules for the scrape job `dragoman`. The chart puts its own job's name in that place.
groups:
  - name: dragoman
    rules:
      - alert: DragomanDown
        expr: absent(up{job="dragoman"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Dragoman is up.
          description: Karmada has no fallback, so changes to the registered kinds have stopped propagating.

      # Karmada backs off to one retry in 1000 s, so even a lasting failure is rare in the counter.
      - alert: DragomanAnswersFailing
        expr: >-
          sum by (group, kind, operation) (
            increase(dragoman_requests_total{job="dragoman", outcome="failure", operation!~"CREATE|UPDATE|DELETE|CONNECT"}[20m])
          ) > 0
        for: 25m
        labels: {severity: warning}
        annotations:
          summary: Dragoman keeps failing {{ $labels.operation }} for {{ $labels.kind }}.
          description: >-
            Some object is not propagating. Its name and the cause are in the log, under "Request failed". The cause
            may be a wrong field, a profile's expression, or the limit on one request's time or memory.

      # These refusals are expected for a moment, when a running object of a new kind first changes.
      - alert: DragomanSharesNotAssigned
        expr: sum by (group, kind) (increase(dragoman_requests_total{job="dragoman", outcome="deferred"}[20m])) > 0
        for: 25m
        labels: {severity: warning}
        annotations:
          summary: Karmada keeps asking to scale a {{ $labels.kind }} to 0 in a member.
          description: >-
            Its changes are not propagating. The log names it under "Shares not assigned yet". Either the scheduler
            cannot place it, which its binding says, or the scheduler propagates empty workloads and Dragoman was not told.

      - alert: DragomanRejectingRequests
        expr: >-
          sum by (reason) (
            rate(dragoman_rejections_total{job="dragoman", reason=~"handshake|body_size|buffered_bytes|connections|busy|cpu|body_timeout|answer_timeout"}[5m])
          ) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Dragoman keeps turning callers away ({{ $labels.reason }}).
          description: >-
            A failed handshake often means a stale caBundle in the registration. The other reasons are limits. The log
            has the limit and the caller's address, under "Request rejected".

      - alert: DragomanCannotAccept
        expr: sum by (instance) (rate(dragoman_accept_errors_total{job="dragoman"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Dragoman keeps failing to accept connections on {{ $labels.instance }}.
          description: It has probably run out of file descriptors. Raise their limit, or lower --max-connections.

      - alert: DragomanHandlerPanicked
        expr: sum(increase(dragoman_handler_panics_total{job="dragoman"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A request has met a bug in Dragoman.
          description: Only that request failed. Report the place in the source that the log gives under "Panicked".

      - alert: DragomanAnswersSlow
        expr: >-
          histogram_quantile(0.99, sum by (le) (rate(dragoman_request_duration_seconds_bucket{job="dragoman"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Dragoman's slowest answers take more than 250 ms.
          description: Karmada's workers wait for each answer. Look for CPU throttling, or a profile with nested loops.

      - alert: DragomanCertificateExpiring
        expr: min(dragoman_certificate_expiry_timestamp_seconds{job="dragoman"}) - time() < 14 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Dragoman's certificate expires within 14 days.
          description: Once it has, Karmada cannot call the webhook.

      - alert: DragomanReloadRejected
        expr: min by (source) (dragoman_last_reload_successful{job="dragoman"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Dragoman rejected the new {{ $labels.source }}.
          description: It serves the last good ones, but a restart may fail. The cause is in the log, under "Reload rejected".

      # Retain runs only when something changes, so the window is long.
      - alert: DragomanManagedFieldsMissing
        expr: sum by (group, kind) (increase(dragoman_retains_without_managed_fields_total{job="dragoman"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: Updates of {{ $labels.kind }} erase fields that retain-unowned or retain-managers were to keep.
          description: Karmada 1.19 and later send no managedFields. The log names the objects. Name their fields in the annotation dragoman/retain instead.

      # A repeated warning is dropped on purpose, and its first ten copies are in the log, so that needs no alert.
      - alert: DragomanLogLinesLost
        expr: sum by (instance) (rate(dragoman_log_lines_dropped_total{job="dragoman", reason="unread"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Dragoman keeps losing log lines on {{ $labels.instance }}.
          description: It still answers, but its log is not read fast enough. Look at the node's container runtime and disk.
