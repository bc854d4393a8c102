models:
  - name: int_labelled_items
    description: >-
      One row per item with a score, of each run, model, suite and metric that has a label. Scores
      with no run have a row for each time window that they count in.
    columns:
      - {name: run_id, description: The run of one or more suites.}
      - {name: model, description: The model after aliases with any settings that set it apart.}
      - {name: suite_id, description: The test suite.}
      - {name: metric, description: The metric's name.}
      - {name: time_window, description: "The window, for scores with no run. A named run has `(run)`, since it is the same in every window."}
      - {name: item_id, description: The test case within its suite.}
      - {name: cluster_id, description: The cluster. Items that share one are one draw of evidence. Null for an item that is in none.}
      - {name: grade, description: "The graders' mean: over the attempts that have a label, or over all if none has."}
      - {name: label, description: People's mean over those attempts. Null for an item with no label.}
