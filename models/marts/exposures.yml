exposures:
  - name: report
    label: The HTML report
    type: dashboard
    description: The one-file report that `scorehouse report` writes.
    owner: {name: scorehouse}
    depends_on:
      - ref('builds')
      - ref('case_health')
      - ref('case_results')
      - ref('ceiling_hits')
      - ref('council_leaderboard')
      - ref('council_ratings')
      - ref('daily_scores')
      - ref('dimension_means')
      - ref('grade_counts')
      - ref('grader_audit')
      - ref('item_details')
      - ref('item_outcomes')
      - ref('item_scores')
      - ref('judge_anomalies')
      - ref('judge_leaderboard')
      - ref('judge_scores')
      - ref('leaderboards')
      - ref('loads')
      - ref('metric_definitions')
      - ref('metric_leaderboard')
      - ref('metric_results')
      - ref('model_comparisons')
      - ref('problems')
      - ref('reviewer_audit')
      - ref('reviewer_influence')
      - ref('rubric_leaderboard')
      - ref('runs')
      - ref('suite_failures')
      - ref('suite_leaderboard')
      - ref('systems')
      - ref('tag_scores')
