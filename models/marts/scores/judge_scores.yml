models:
  - name: judge_scores
    description: >-
      One row per judge evaluation: its score, grade and rank, with the dimensions and weights
      behind them.
    data_tests:
      - grain: {arguments: {key: [evaluation_id]}}
      - holds:
          name: judge_scores_are_on_the_scale
          arguments: {rule: "final_score between 1 and 10"}
    columns:
      - {name: evaluation_id, description: "The judge record: one graded output."}
      - {name: skill, description: The skill that was graded.}
      - {name: model, description: "The model whose output was graded, after aliases, or `unknown`."}
      - {name: composite_score, description: "The weighted sum of the seven dimensions, from 1 to 10, rounded half up to two places."}
      - {name: deduction, description: "The points of the red flags that count, after the cap on their total."}
      - {name: bonus, description: "The points of the bonuses that count, after the cap on their total."}
      - {name: final_score, description: "The composite less the deduction, at least 1, plus the bonus, at most 10; rounded half up to two places."}
      - {name: grade, description: "The letter grade of the final score, from `A+` to `F` by default."}
      - {name: grade_label, description: "The grade in words, such as `Excellent`."}
      - {name: final_rank, description: "The rank from 1 within the task or, with no `task_id`, within the skill: by final score, then nine tie-breaks."}
      - {name: is_equivalent, description: "Whether another output there is equal in the score and every tie-break, and so shares the rank."}
      - {name: is_anomalous, description: "Whether it has a row in `marts.judge_anomalies`."}
      - {name: task_id, description: The task that the output answers. Null when not recorded.}
      - {name: judge_model, description: The model that did the grading. Null when not recorded.}
      - {name: rubric, description: "The rubric that was applied: the record's if the policy has it, else `default`. A record's own weights come before the rubric's."}
      - {name: red_flag_count, description: "The number of red flags that count, uncapped."}
      - {name: bonus_count, description: "The number of bonuses that count, uncapped."}
      - {name: correctness, description: "The correctness score, from 1 to 10."}
      - {name: correctness_weight, description: "The weight of correctness, from 0 to 1."}
      - {name: completeness, description: "The completeness score, from 1 to 10."}
      - {name: completeness_weight, description: "The weight of completeness, from 0 to 1."}
      - {name: adherence, description: "The adherence score, from 1 to 10."}
      - {name: adherence_weight, description: "The weight of adherence, from 0 to 1."}
      - {name: actionability, description: "The actionability score, from 1 to 10."}
      - {name: actionability_weight, description: "The weight of actionability, from 0 to 1."}
      - {name: efficiency, description: "The efficiency score, from 1 to 10."}
      - {name: efficiency_weight, description: "The weight of efficiency, from 0 to 1."}
      - {name: safety, description: "The safety score, from 1 to 10."}
      - {name: safety_weight, description: "The weight of safety, from 0 to 1."}
      - {name: consistency, description: "The consistency score, from 1 to 10."}
      - {name: consistency_weight, description: "The weight of consistency, from 0 to 1."}
      - {name: cost_usd, description: The cost in US dollars. Null when not recorded.}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
      - {name: recorded_at, description: "The record's own time, in UTC."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
