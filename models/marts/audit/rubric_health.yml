models:
  - name: rubric_health
    description: >-
      One row per measure and dimension, over all history: whether the rubric makes reviewers agree
      more than a single score does.
    data_tests:
      - grain: {arguments: {key: [measure, dimension]}}
    columns:
      - {name: measure, description: "`reviewer_variance`, `rank_stability` or `length_correlation`."}
      - {name: dimension, description: "A rubric dimension, `(weighted)` for the rubric's score, or `(holistic)` for single scores."}
      - {name: value, description: "By measure: the mean variance between reviewers of one response; the mean Kendall tau between a reviewer and the others; or the correlation of conciseness with log length. Null when nothing varies."}
      - {name: item_count, description: The number of responses or ballots measured.}
      - {name: note, description: "Why `value` is null, if it is."}
