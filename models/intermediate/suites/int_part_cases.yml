models:
  - name: int_part_cases
    description: >-
      One row per run, model, task and case, for the tasks that stand as several suites or in a
      group. However many rates a case has, it is one piece of evidence.
    data_tests:
      - grain: {arguments: {key: [run_id, model, part_category, item_id]}}
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: part_category, description: "`(all)` and the name of the task, or outermost group of tasks, that counts once in a mean of suites."}
      - {name: item_id, description: "The event, case or evaluation."}
      - {name: score, description: The weighted mean of the case's rates.}
      - {name: weight, description: The item's weight in the mean. It is 1 unless a tool averages a group's suites alike.}
      - {name: attempt_count, description: The number of attempts.}
      - {name: end_count, description: The attempts that are a plain pass or fail.}
      - {name: error_count, description: "The number of attempts classified `error`. They count as failures."}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: tags, description: "Its tags, as a JSON object. Null when it has none."}
