models:
  - name: stg_texts
    description: >-
      One row per current record that has a text or tokens. The texts are null unless `publish_text`.
    data_tests:
      - grain:
          name: a_record_has_one_row_of_texts
          arguments:
            key: [record_no]
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: description, description: What the tool or record calls the case.}
      - {name: input, description: "What the system was asked, or a council's query."}
      - {name: output, description: What it answered.}
      - {name: expected, description: The answer that was wanted.}
      - {name: reason, description: "Why it was graded so, or else its error. Of a council, the text of its reviews."}
      - {name: input_tokens, description: The tokens sent. Null when not recorded.}
      - {name: output_tokens, description: The tokens received. Null when not recorded.}
