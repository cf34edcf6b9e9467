# One Prometheus job for each deployment, named weir or weir-SOMETHING.
# docs/operations.md says what to do for each alert.
groups:
  - name: weir
    rules:
      - alert: WeirDown
        expr: max by (job) (up{job=~"weir.*"}) == 0 or absent(up{job=~"weir.*"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No instance of Weir answers.

      - alert: WeirNotReady
        # Also true of an instance that is down, or has never reached Kafka and so has no gauge.
        expr: up{job=~"weir.*"} unless on (job, instance) weir_ready == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: An instance has not been ready for ten minutes.

      - alert: WeirRestarting
        expr: changes(weir_process_start_time_seconds[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: An instance has restarted three times in half an hour.

      - alert: WeirStalled
        # A join or a nested crawl may give no answer for long, so requests count as progress too.
        expr: |
          min_over_time(max by (job) (weir_backlog)[10m:1m]) > 0
          unless sum by (job) (rate(weir_results_total[10m])) > 0
          unless sum by (job) (rate(weir_failures_total[10m])) > 0
          unless sum by (job) (rate(weir_fetch_seconds_count[10m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Events wait, and nothing is fetched or answered.

      - alert: WeirOldEvents
        expr: max by (job) (weir_oldest_event_age_seconds) > 6 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: An event has waited for more than six hours.

      - alert: WeirManyFailures
        expr: |
          sum by (job) (rate(weir_failures_total{reason!="cancelled"}[10m]))
          > sum by (job) (rate(weir_results_total[10m])) / 3 + 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than a quarter of the answers are failures.

      # Some fields are often empty by nature, so the share is held against that of the day before.
      - alert: WeirFieldMissing
        expr: |
          sum by (job, recipe, field) (increase(weir_missing_fields_total[1h]))
            / on (job, recipe) group_left () (sum by (job, recipe) (increase(weir_recipe_results_total[1h])) >= 20)
          > 0.2 + (
            sum by (job, recipe, field) (increase(weir_missing_fields_total[1d] offset 1h))
              / on (job, recipe) group_left () (sum by (job, recipe) (increase(weir_recipe_results_total[1d] offset 1h)) > 0)
            or 0 * sum by (job, recipe, field) (weir_missing_fields_total)
          )
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Far more results of {{ $labels.recipe }} lack {{ $labels.field }} than before."
          description: >-
            If the site has changed, this proposes a mended recipe, given a PAGE that lacks the field, and as OLD a saved
            copy of it or earlier results: weir repair '{{ reReplaceAll "[^\\pL\\pN ._-]" "?" $labels.recipe }}.yaml' PAGE --before OLD

      # Most losses are found at a start, before the first scrape, so no increase shows.
      - alert: WeirEventsExpired
        expr: |
          count by (job) (
            increase(weir_failures_total{reason="expired"}[1h]) > 0
            or (weir_failures_total{reason="expired"} > 0 and on (job, instance) weir_process_uptime_seconds < 3600)
          )
        labels: {severity: critical}
        annotations:
          summary: Kafka deleted records before Weir had read them.

      - alert: WeirHeapFull
        expr: |
          min_over_time(sum by (job, instance) (weir_jvm_memory_used_bytes{area="heap"})[15m:15s])
          > 0.85 * sum by (job, instance) (weir_jvm_memory_max_bytes{area="heap"} > 0)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An instance's heap stays over 85% full.

      - alert: WeirDiskLow
        expr: weir_disk_free_bytes < 1024 ^ 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An instance has under 1 GiB left for its state.

      - alert: WeirFileHandles
        expr: weir_process_files_open_files / weir_process_files_max_files > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An instance uses over 80% of its file handles.

      - alert: WeirRecipeBroken
        expr: weir_recipes_sound == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An instance cannot take up the file of a recipe.

      - alert: WeirSitesBroken
        expr: weir_sites_sound == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An instance cannot take up a change of its sites file, and would not start again.
