models:
  - name: int_council_texts
    description: >-
      One row per response that has a text or notes, and per council that has a query or written reviews.
    data_tests:
      - grain:
          name: a_response_has_one_row_of_texts
          arguments:
            key: [record_no, "coalesce(response_no, 0)"]
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: response_no, description: The response's number within its council. Null in the council's own row.}
      - {name: input, description: The council's query.}
      - {name: output, description: The response's text.}
      - {name: reason, description: "The reviewers' notes on the response or, in the council's own row, their written reviews."}
