models:
  - name: int_judge_anomalies
    description: >-
      One row per judge record and dimension that strays from its skill's recent history.
    data_tests:
      - grain: {arguments: {key: [record_no, dimension]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: dimension, description: The dimension whose score strays from its history.}
      - {name: score, description: "The dimension's score, from 1 to 10."}
      - {name: history_count, description: How many earlier evaluations of the skill it was compared with.}
      - {name: history_mean, description: The mean of the dimension over those evaluations.}
      - {name: history_stddev, description: Their sample standard deviation.}
