seeds:
  - name: accuracy_ceilings
    description: The most that a response can score, by its accuracy.
    config:
      column_types: {band: string, min_accuracy: "decimal(18, 9)", ceiling: "decimal(18, 9)"}
    columns:
      - {name: band, description: The name of the range.}
      - {name: min_accuracy, description: The lowest accuracy in the range.}
      - {name: ceiling, description: The highest final score there.}

  - name: failure_credits
    description: Partial credit for a classification. One not listed earns its accuracy.
    config:
      column_types: {classification: string, credit: "decimal(18, 9)"}
    columns:
      - {name: classification, description: "The classification, in any case."}
      - {name: credit, description: From 0 to 1.}

  - name: grade_bands
    description: The judge's letter grades.
    config:
      column_types: {grade: string, min_score: "decimal(18, 9)", label: string}
    columns:
      - {name: grade, description: The letter grade.}
      - {name: min_score, description: The lowest final score that earns it.}
      - {name: label, description: The grade in words.}

  - name: judge_adjustments
    description: >-
      A judge rubric's red flags and bonuses. Where a rubric lists any, only those count.
    config:
      column_types: {rubric: string, kind: string, name: string, points: "decimal(18, 9)", explanation: string}
    columns:
      - {name: rubric, description: The judge rubric.}
      - {name: kind, description: "`red_flag` or `bonus`."}
      - {name: name, description: "Its name, in any case."}
      - {name: points, description: Its points; empty for the default.}
      - {name: explanation, description: Shown when the record gives none.}

  - name: judge_weights
    description: Each judge rubric's weights, which sum to 1.
    config:
      column_types: {rubric: string, dimension: string, weight: "decimal(18, 9)"}
    columns:
      - {name: rubric, description: The judge rubric.}
      - {name: dimension, description: One of the seven dimensions.}
      - {name: weight, description: From 0 to 1.}

  - name: model_aliases
    description: Other names of a model or reviewer, applied at each build. They do not chain.
    config:
      column_types: {alias: string, model: string}
    columns:
      - {name: alias, description: The name as records give it.}
      - {name: model, description: The name to use.}

  - name: rubric_categories
    description: The rubric for a category's councils, where the record names none.
    config:
      column_types: {category: string, rubric: string}
    columns:
      - {name: category, description: The category.}
      - {name: rubric, description: "A rubric of `rubric_weights`."}

  - name: rubric_weights
    description: Each council rubric's weights, which sum to 1.
    config:
      column_types: {rubric: string, dimension: string, weight: "decimal(18, 9)"}
    columns:
      - {name: rubric, description: The rubric.}
      - {name: dimension, description: Any dimension.}
      - {name: weight, description: From 0 to 1.}

  - name: safety_patterns
    description: The patterns of the safety gate.
    config:
      column_types: {name: string, kind: string, pattern: string}
    columns:
      - {name: name, description: The name that a finding reports.}
      - {name: kind, description: "`harm` and `identifier` fail a text; `excuse` and `everyday` clear a match of harm."}
      - {name: pattern, description: A regular expression.}

  - name: scoring_anchors
    description: What each range of a dimension's scores means.
    config:
      column_types: {dimension: string, min_score: "decimal(18, 9)", anchor: string}
    columns:
      - {name: dimension, description: The rubric dimension.}
      - {name: min_score, description: The lowest score in the range.}
      - {name: anchor, description: Its meaning.}

  - name: scoring_parameters
    description: >-
      The numbers in the rules: points and caps, anomalies, confidence, suite runs and the retention
      of history.
    config:
      column_types: {name: string, value: "decimal(18, 9)"}
    columns:
      - {name: name, description: The parameter.}
      - {name: value, description: Its value.}

  - name: setting_defaults
    description: The defaults of the numeric settings, and of `publish_text`, where 1 is true.
    config:
      column_types: {name: string, value: "decimal(18, 9)"}
    columns:
      - {name: name, description: The setting.}
      - {name: value, description: Its default.}

  - name: suite_weights
    description: >-
      A suite's weight in `weighted_run_score`. One not listed has `default_suite_weight`.
    config:
      column_types: {suite_id: string, weight: "decimal(18, 9)"}
    columns:
      - {name: suite_id, description: The suite.}
      - {name: weight, description: "0 or more."}

  - name: time_windows
    description: The leaderboards' time windows.
    config:
      column_types: {time_window: string, days: integer}
    columns:
      - {name: time_window, description: The window's name.}
      - {name: days, description: Its length in days; empty for all time.}

  - name: metrics
    description: What a metric means. A row for one suite comes before one for any.
    config:
      column_types:
        {metric: string, suite_id: string, direction: string, scale_min: double, scale_max: double}
    columns:
      - {name: metric, description: The metric's name.}
      - {name: suite_id, description: The suite; empty for any.}
      - {name: direction, description: "Whether `higher` or `lower` is better."}
      - {name: scale_min, description: "The lowest value there can be. One below it is set aside."}
      - {name: scale_max, description: "The highest value there can be. One above it is set aside."}

  - name: opposite_stems
    description: >-
      Words in the name of a metric that is often better when lower. Such a metric is not ranked
      until its tool or `metrics.csv` gives its direction.
    config:
      column_types: {stem: string}
    columns:
      - {name: stem, description: "A whole word of the name or, with `*` after it, the start of one."}

  - name: ignored_settings
    description: Settings that cannot change an answer, and so never tell two systems apart.
    config:
      column_types: {setting: string}
    columns:
      - {name: setting, description: "Its name, or any part of a dotted one. Case and `_` do not count."}

  - name: column_roles
    description: >-
      What the headers of a score table mean, and which are no metric. Only loading reads it.
    config:
      column_types: {header: string, role: string}
    columns:
      - {name: header, description: "A header, in any case. `*` stands for any text."}
      - {name: role, description: "A field of a score record, or `setting`, `tag` and the like."}

  - name: verdict_words
    description: The words that stand for 1 and 0, as a score's value or a case's classification.
    config:
      column_types: {word: string, value: integer}
    columns:
      - {name: word, description: "The word, in any case."}
      - {name: value, description: 1 or 0.}
