sources:
  - name: raw
    description: What each file said, free of policy. Landing writes it; dbt only reads it.
    database: raw
    schema: "{{ 'main' if target.type == 'duckdb' else 'raw' }}"
    tables:
      - {name: meta, description: "One row: the format version and counters."}
      - name: loads
        description: One row for each load of a file.
        config:
          loaded_at_field: loaded_at
          freshness:
            warn_after: {count: 25, period: hour}
      - name: builds
        description: Every build, published or not. It is as fresh as the last one published.
        config:
          loaded_at_field: built_at
          freshness:
            warn_after: {count: 25, period: hour}
            filter: status = 'success'
      - {name: rejections, description: "Records that cannot be scored, with their text."}
      - {name: records, description: "Every version of every record, with its whole text."}
      - {name: retired, description: The versions that are not current.}
      - {name: problems, description: "What landing rejected or repaired, and whether it is resolved."}
      - {name: texts, description: The texts and tokens of each record that has any.}
      - {name: councils, description: One row for each council record.}
      - {name: responses, description: The responses of each council.}
      - {name: reviews, description: The reviews of each council.}
      - {name: marks, description: What one review says of one response.}
      - {name: other_scores, description: An evaluation's keys beyond the five dimensions.}
      - {name: cases, description: One row for each case record.}
      - {name: scores, description: One row for each score record.}
      - {name: score_groups, description: The groups of suites that a score's tool counts it in.}
      - {name: judgements, description: One row for each judge record.}
      - {name: adjustments, description: The red flags and bonuses of each judge record.}
      - {name: policies, description: Each policy that a build has used.}
      - {name: leaderboard_history, description: The leaderboards of earlier builds.}

  - name: policy
    description: >-
      The seeds with the warehouse's overrides, and the settings, checked and compiled once at the
      start of each build. Each has a staging model, which depends on its seed.
    database: "{{ 'scorehouse' if target.type == 'duckdb' else 'policy' }}"
    schema: policy
    tables:
      - {name: settings, description: "One row: the build's id, its settings and parameters."}
      - {name: time_windows, description: "Each window, and the times that it holds."}
      - {name: rubric_weights, description: Each rubric's weight for each dimension.}
      - {name: rubric_categories, description: The rubric of a category.}
      - {name: accuracy_ceilings, description: The ceiling for each range of accuracy.}
      - {name: scoring_anchors, description: What each range of a dimension's scores means.}
      - {name: model_aliases, description: Other names of a model.}
      - {name: failure_credits, description: The credit for a classification.}
      - {name: suite_weights, description: The weight of a suite in a run.}
      - {name: judge_weights, description: Each judge rubric's weight for each dimension.}
      - {name: judge_adjustments, description: The red flags and bonuses that a rubric lists.}
      - {name: metrics, description: "A metric's direction and scale."}
      - {name: opposite_stems, description: Words that suggest that lower is better.}
      - {name: verdict_words, description: The words that stand for 1 and 0.}
      - {name: variants, description: What each variant adds to its model's name.}
      - {name: grade_bands, description: The grade for each range of scores.}
