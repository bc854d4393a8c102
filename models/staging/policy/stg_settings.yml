models:
  - name: stg_settings
    description: >-
      One row, with the build's id, its settings and the scoring parameters.
    columns:
      - {name: build_id, description: The running build.}
      - {name: as_of, description: The end of every time window.}
      - {name: policy_hash, description: Changes when the same records could score differently.}
      - {name: exclude_self_votes, description: The setting of this name.}
      - {name: self_vote_slots, description: The setting of this name.}
      - {name: ranking_source, description: The setting of this name.}
      - {name: safety_gate, description: The setting of this name.}
      - {name: safety_score_cap, description: The setting of this name.}
      - {name: safety_patterns, description: "The safety gate's patterns, as JSON."}
      - {name: latency_budget_ms, description: The setting of this name.}
      - {name: hybrid_alpha, description: The setting of this name.}
      - {name: publish_text, description: The setting of this name.}
      - {name: max_text_length, description: The number of characters at which a published text is cut.}
      - {name: red_flag_points, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: max_deduction, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: bonus_points, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: max_bonus, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: anomaly_history, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: anomaly_min_history, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: anomaly_deviations, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: high_confidence, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: medium_confidence, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: default_suite_weight, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: min_run_share, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: history_recent_builds, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: history_daily_days, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: max_tag_values, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: max_k, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: health_min_systems, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: inverted_false_alarm_rate, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: inverted_suspect_p, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: flaky_share, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: min_labels, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: max_agreement_values, description: "The parameter of this name in `scoring_parameters.csv`."}
      - {name: trusted_correlation, description: "The parameter of this name in `scoring_parameters.csv`."}
