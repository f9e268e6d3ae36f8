# Alerts for the goal that 99% of a service's runs do not end badly, over 30 days. For another goal, change BUDGET.
# An alert needs a long window to show that it matters, a short one to show that it goes on, and some bad runs, so that
# one failure in a quiet hour wakes nobody.
groups:
  - name: lastword-burn-rate
    rules:
      - record: lastword:bad_run_budget:ratio
        expr: vector(0.01) # BUDGET

      - record: service:lastword_bad_runs:increase5m
        expr: sum by (project, service, environment) (increase(lastword_runs_total{bad="true"}[5m]))
      - record: service:lastword_budget_burn:ratio5m
        expr: |
          service:lastword_bad_runs:increase5m
            / sum by (project, service, environment) (increase(lastword_runs_total[5m]))
            / scalar(lastword:bad_run_budget:ratio)

      - record: service:lastword_bad_runs:increase30m
        expr: sum by (project, service, environment) (increase(lastword_runs_total{bad="true"}[30m]))
      - record: service:lastword_budget_burn:ratio30m
        expr: |
          service:lastword_bad_runs:increase30m
            / sum by (project, service, environment) (increase(lastword_runs_total[30m]))
            / scalar(lastword:bad_run_budget:ratio)

      - record: service:lastword_bad_runs:increase1h
        expr: sum by (project, service, environment) (increase(lastword_runs_total{bad="true"}[1h]))
      - record: service:lastword_budget_burn:ratio1h
        expr: |
          service:lastword_bad_runs:increase1h
            / sum by (project, service, environment) (increase(lastword_runs_total[1h]))
            / scalar(lastword:bad_run_budget:ratio)

      - record: service:lastword_bad_runs:increase6h
        expr: sum by (project, service, environment) (increase(lastword_runs_total{bad="true"}[6h]))
      - record: service:lastword_budget_burn:ratio6h
        expr: |
          service:lastword_bad_runs:increase6h
            / sum by (project, service, environment) (increase(lastword_runs_total[6h]))
            / scalar(lastword:bad_run_budget:ratio)

      - record: service:lastword_bad_runs:increase3d
        expr: sum by (project, service, environment) (increase(lastword_runs_total{bad="true"}[3d]))
      - record: service:lastword_budget_burn:ratio3d
        expr: |
          service:lastword_bad_runs:increase3d
            / sum by (project, service, environment) (increase(lastword_runs_total[3d]))
            / scalar(lastword:bad_run_budget:ratio)

      # 2% of the budget in an hour, or 5% in six.
      - alert: BadRunsBurnBudgetFast
        expr: |
          (
            service:lastword_budget_burn:ratio1h > 14.4
            and service:lastword_budget_burn:ratio5m > 14.4
            and service:lastword_bad_runs:increase1h >= 5
          ) or (
            service:lastword_budget_burn:ratio6h > 6
            and service:lastword_budget_burn:ratio30m > 6
            and service:lastword_bad_runs:increase6h >= 10
          )
        labels:
          severity: page
        annotations:
          summary: Runs of {{ $labels.service }} end badly far more often than its goal allows

      # 10% of the budget in three days.
      - alert: BadRunsBurnBudgetSlowly
        expr: |
          service:lastword_budget_burn:ratio3d > 1
          and service:lastword_budget_burn:ratio6h > 1
          and service:lastword_bad_runs:increase3d >= 20
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: At this rate of bad runs, {{ $labels.service }} will miss its goal
