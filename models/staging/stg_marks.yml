models:
  - name: stg_marks
    description: One row per review and response that it ranks or scores.
    data_tests:
      - grain: {arguments: {key: [record_no, review_no, response_no]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: response_no, description: The response's number within its council.}
      - {name: ranked_slot, description: "The slot in the reviewer's own ranking, from 0; ties take their mean. Null when it did not rank the response."}
      - {name: score, description: The review's single score; 0 stands for one off the scale.}
      - {name: overall, description: "The evaluation's `overall`; 0 stands for one off the scale."}
      - {name: accuracy, description: The accuracy score; 0 stands for one off the scale.}
      - {name: relevance, description: The relevance score; 0 stands for one off the scale.}
      - {name: completeness, description: The completeness score; 0 stands for one off the scale.}
      - {name: conciseness, description: The conciseness score; 0 stands for one off the scale.}
      - {name: clarity, description: The clarity score; 0 stands for one off the scale.}
      - {name: notes, description: The reviewer's notes on the response. Null when it gave none.}
