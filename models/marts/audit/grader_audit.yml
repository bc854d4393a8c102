models:
  - name: grader_audit
    description: >-
      One row per suite, metric and grader that gave a value to an attempt that people labelled.
      The grader is held against the mean of their labels, over every run and system.
    data_tests:
      - grain: {arguments: {key: [suite_id, metric, grader]}}
    columns:
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: grader, description: "Who or what gave the grades, or `(none)` when the records do not say."}
      - {name: labelled_count, description: "The number of items with both a label and its grade. An item counts once for each run and system."}
      - {name: bias, description: "The grader less people, in the metric's units: the mean over items of the mean over attempts."}
      - {name: bias_ci_low, description: "The lower end of the bias's 95% interval. Null with fewer than two questions, or when nothing varies."}
      - {name: bias_ci_high, description: "The upper end of the bias's 95% interval. Null when the lower end is."}
      - {name: correlation, description: "Pearson's correlation of the grader with people, over attempts. Null when either never varies."}
      - {name: correlation_ci_low, description: "The lower end of the correlation's 95% interval. Null with fewer than four questions."}
      - {name: correlation_ci_high, description: "The upper end of the correlation's 95% interval. Null when the lower end is."}
      - {name: agreement, description: "The share of attempts on which the two are equal. Null when either uses more values than the parameter `max_agreement_values`."}
      - {name: kappa, description: "Cohen's kappa, unweighted. Null when `agreement` is, or when both always give the same one value."}
      - {name: true_positive_rate, description: "Of people's 1s, the share to which the grader gave 1. Null unless every value is 0 or 1."}
      - {name: true_negative_rate, description: "Of people's 0s, the share to which the grader gave 0. Null unless every value is 0 or 1."}
      - {name: human_agreement, description: "Krippendorff's interval alpha among the people who labelled this suite and metric. Null when no attempt has two labels, or they never vary."}
      - {name: misjudged_model, description: "The system with the largest bias of its own, of those with `min_labels` labelled items whose bias shows after Holm's correction. Null, like the next three, when there is none."}
      - {name: model_bias, description: "The grader less people, on that system alone."}
      - {name: model_bias_ci_low, description: "The lower end of that bias's 95% interval, which is not corrected."}
      - {name: model_bias_ci_high, description: The upper end of that bias's 95% interval.}
