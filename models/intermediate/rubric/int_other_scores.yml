models:
  - name: int_other_scores
    description: One row per evaluation and user's dimension that some rubric names.
    data_tests:
      - grain: {arguments: {key: [record_no, review_no, response_no, dimension]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: response_no, description: The response's number within its council.}
      - {name: dimension, description: "The name of the dimension, in lower case."}
      - {name: score, description: From 1 to 10; 0 stands for one off the scale.}
