# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one instance down is not an outage, but all are
    interval: 1m
    input_series:
      - series: 'up{job="weir", instance="a"}'
        values: '0x30'
      - series: 'up{job="weir", instance="b"}'
        values: '1x9 0x20'
    alert_rule_test:
      - {alertname: WeirDown, eval_time: 9m, exp_alerts: []}
      - alertname: WeirDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: weir, severity: critical}
            exp_annotations: {summary: "No instance of Weir answers."}

  - name: a deployment with no targets is down
    interval: 1m
    input_series:
      - series: 'up{job="weir", instance="a"}'
        values: '1x5 stale'
    alert_rule_test:
      - {alertname: WeirDown, eval_time: 5m, exp_alerts: []}
      - alertname: WeirDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No instance of Weir answers."}

  - name: a rebalance passes, and an instance that never reached Kafka does not
    interval: 1m
    input_series:
      - series: 'up{job="weir", instance="a"}'
        values: '1x30'
      - series: 'weir_ready{job="weir", instance="a"}'
        values: '1 0 0 1x27'
      - series: 'up{job="weir", instance="b"}'
        values: '1x30'
    alert_rule_test:
      - {alertname: WeirNotReady, eval_time: 5m, exp_alerts: []}
      - alertname: WeirNotReady
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: weir, instance: b, severity: warning}
            exp_annotations: {summary: "An instance has not been ready for ten minutes."}

  - name: one restart is routine, and three are not
    interval: 1m
    input_series:
      - series: 'weir_process_start_time_seconds{job="weir", instance="a"}'
        values: '1x4 2x4 3x4 4x10'
    alert_rule_test:
      - {alertname: WeirRestarting, eval_time: 7m, exp_alerts: []}
      - alertname: WeirRestarting
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: warning}
            exp_annotations: {summary: "An instance has restarted three times in half an hour."}

  - name: requests without answers are progress
    interval: 1m
    input_series:
      - series: 'weir_backlog{job="weir", instance="a"}'
        values: '5x70'
      - series: 'weir_results_total{job="weir", instance="a"}'
        values: '0x70'
      - series: 'weir_failures_total{job="weir", instance="a", reason="dns"}'
        values: '0x70'
      - series: 'weir_fetch_seconds_count{job="weir", instance="a"}'
        values: '0+1x30 30x39'
    alert_rule_test:
      - {alertname: WeirStalled, eval_time: 30m, exp_alerts: []}
      - alertname: WeirStalled
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: weir, severity: critical}
            exp_annotations: {summary: "Events wait, and nothing is fetched or answered."}

  - name: an event grows old
    interval: 1m
    input_series:
      - series: 'weir_oldest_event_age_seconds{job="weir", instance="a"}'
        values: '21000+60x40'
    alert_rule_test:
      - {alertname: WeirOldEvents, eval_time: 9m, exp_alerts: []}
      - alertname: WeirOldEvents
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: weir, severity: warning}
            exp_annotations: {summary: "An event has waited for more than six hours."}

  - name: cancelled events are not a fault
    interval: 1m
    input_series:
      - series: 'weir_results_total{job="weir", instance="a"}'
        values: '0+600x70'
      - series: 'weir_failures_total{job="weir", instance="a", reason="cancelled"}'
        values: '0+9000x70'
      - series: 'weir_failures_total{job="weir", instance="a", reason="dns"}'
        values: '0x30 0+600x39'
    alert_rule_test:
      - {alertname: WeirManyFailures, eval_time: 30m, exp_alerts: []}
      - alertname: WeirManyFailures
        eval_time: 65m
        exp_alerts:
          - exp_labels: {job: weir, severity: warning}
            exp_annotations: {summary: "More than a quarter of the answers are failures."}

  - name: a loss that is counted before the first scrape fires for an hour
    interval: 1m
    input_series:
      - series: 'weir_failures_total{job="weir", instance="a", reason="expired"}'
        values: '1x89 2x10'
      - series: 'weir_process_uptime_seconds{job="weir", instance="a"}'
        values: '20+60x100'
    alert_rule_test:
      - alertname: WeirEventsExpired
        eval_time: 2m
        exp_alerts: &expired
          - exp_labels: {job: weir, severity: critical}
            exp_annotations: {summary: "Kafka deleted records before Weir had read them."}
      - {alertname: WeirEventsExpired, eval_time: 70m, exp_alerts: []}
      - {alertname: WeirEventsExpired, eval_time: 95m, exp_alerts: *expired}

  - name: a heap that a collection empties is not full
    interval: 1m
    input_series:
      - series: 'weir_jvm_memory_used_bytes{job="weir", instance="a", area="heap", id="old"}'
        values: '95x9 20 95x40'
      - series: 'weir_jvm_memory_max_bytes{job="weir", instance="a", area="heap", id="old"}'
        values: '100x50'
      - series: 'weir_jvm_memory_max_bytes{job="weir", instance="a", area="heap", id="eden"}'
        values: '-1x50'
    alert_rule_test:
      - {alertname: WeirHeapFull, eval_time: 20m, exp_alerts: []}
      - alertname: WeirHeapFull
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: warning}
            exp_annotations: {summary: "An instance's heap stays over 85% full."}

  - name: the disk fills
    interval: 1m
    input_series:
      - series: 'weir_disk_free_bytes{job="weir", instance="a"}'
        values: '5e9x9 5e8x20'
    alert_rule_test:
      - {alertname: WeirDiskLow, eval_time: 9m, exp_alerts: []}
      - alertname: WeirDiskLow
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: critical}
            exp_annotations: {summary: "An instance has under 1 GiB left for its state."}

  - name: handles run out
    interval: 1m
    input_series:
      - series: 'weir_process_files_open_files{job="weir", instance="a"}'
        values: '100x9 900x20'
      - series: 'weir_process_files_max_files{job="weir", instance="a"}'
        values: '1024x30'
    alert_rule_test:
      - {alertname: WeirFileHandles, eval_time: 9m, exp_alerts: []}
      - alertname: WeirFileHandles
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: warning}
            exp_annotations: {summary: "An instance uses over 80% of its file handles."}

  - name: a field that vanishes alerts, and one that was always rare does not
    interval: 1m
    input_series:
      - series: 'weir_recipe_results_total{job="weir", instance="a", recipe="shop"}'
        values: '0+10x300'
      - series: 'weir_missing_fields_total{job="weir", instance="a", recipe="shop", field="price"}'
        values: '0x240 4+4x59'
      - series: 'weir_missing_fields_total{job="weir", instance="a", recipe="shop", field="discount"}'
        values: '0+8x300'
    alert_rule_test:
      - {alertname: WeirFieldMissing, eval_time: 230m, exp_alerts: []}
      - alertname: WeirFieldMissing
        eval_time: 295m
        exp_alerts:
          - exp_labels: {job: weir, recipe: shop, field: price, severity: warning}
            exp_annotations:
              summary: "Far more results of shop lack price than before."
              description: >-
                If the site has changed, this proposes a mended recipe, given a PAGE that lacks the field, and as OLD a saved
                copy of it or earlier results: weir repair 'shop.yaml' PAGE --before OLD

  - name: a sites file that stays broken
    interval: 1m
    input_series:
      - series: 'weir_sites_sound{job="weir", instance="a"}'
        values: '1 0 0 1 1 0x20'
    alert_rule_test:
      - {alertname: WeirSitesBroken, eval_time: 8m, exp_alerts: []}
      - alertname: WeirSitesBroken
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: warning}
            exp_annotations: {summary: "An instance cannot take up a change of its sites file, and would not start again."}

  - name: a recipe that stays out of use
    interval: 1m
    input_series:
      - series: 'weir_recipes_sound{job="weir", instance="a"}'
        values: '1 0 0 1 1 0x20'
    alert_rule_test:
      - {alertname: WeirRecipeBroken, eval_time: 8m, exp_alerts: []}
      - alertname: WeirRecipeBroken
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: weir, instance: a, severity: warning}
            exp_annotations: {summary: "An instance cannot take up the file of a recipe."}
