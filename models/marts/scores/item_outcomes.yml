models:
  - name: item_outcomes
    description: >-
      One row per named run, model, suite, metric and case, as `gate` and `compare` pair two runs.
      Unlike `item_scores`, it holds each value once and keeps errors apart from failures.
    data_tests:
      - grain: {arguments: {key: [run_id, model, suite_id, metric, case_id]}}
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: "The suite, as its records name it."}
      - {name: metric, description: "The metric's name; `pass` for a case with a verdict."}
      - {name: case_id, description: The test case within its suite.}
      - {name: is_case, description: "Whether it comes from case records, and not from scores."}
      - {name: category, description: "`suite:metric`, its name in `leaderboards` and `model_comparisons`."}
      - {name: direction, description: "Whether `higher` or `lower` is better, or `unknown`."}
      - {name: is_share, description: "Whether the metric lies from 0 to 1, or from -1 to 0, and so gets the suites' tests."}
      - {name: lowest, description: "The low end of the metric's scale; with no scale, its lowest value held."}
      - {name: highest, description: "The high end of the metric's scale; with no scale, its highest value held."}
      - {name: mean_value, description: The mean of the attempts that ran. Null when every one is an error.}
      - {name: metric_score, description: "Its score on the metrics board, where a case's error is 0 and a missing value is left out."}
      - {name: suite_score, description: "Its score on the suites board, if it stands there. A missing value is 0 too."}
      - {name: attempt_count, description: "The number of attempts, errors included."}
      - {name: error_count, description: The attempts that are errors or have no value.}
      - {name: end_count, description: The attempts that ran and are a plain pass or fail.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: tags, description: "Its tags, as in `item_scores`. Null when it has none."}
      - {name: suite_name, description: "Its suite's name on the suites board. Null, like the next three, when it does not stand there."}
      - {name: task_id, description: "The suite that this is a rate of; else itself."}
      - {name: part_id, description: "The task, or outermost group of tasks, that counts once in a mean of suites."}
      - {name: case_weight, description: Its weight within that part.}
