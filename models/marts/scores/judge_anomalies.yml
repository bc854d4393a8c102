models:
  - name: judge_anomalies
    description: >-
      One row per evaluation and dimension whose score strays from the skill's recent history. An
      anomaly never changes a score.
    data_tests:
      - grain: {arguments: {key: [evaluation_id, dimension]}}
    columns:
      - {name: evaluation_id, description: "The judge record: one graded output."}
      - {name: dimension, description: The dimension whose score strays from its history.}
      - {name: score, description: "The dimension's score, from 1 to 10."}
      - {name: history_count, description: How many earlier evaluations of the skill it was compared with.}
      - {name: history_mean, description: The mean of the dimension over those evaluations.}
      - {name: history_stddev, description: Their sample standard deviation.}
      - {name: skill, description: The skill that was graded.}
      - {name: recorded_at, description: "The record's own time, in UTC."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
