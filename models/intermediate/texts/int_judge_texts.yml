models:
  - name: int_judge_texts
    description: >-
      One row per judge record that has a text, tokens or a red flag that counts.
    data_tests:
      - grain:
          name: an_evaluation_has_one_row_of_texts
          arguments:
            key: [record_no]
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: description, description: What the tool or record calls the case.}
      - {name: input, description: What the system was asked.}
      - {name: output, description: What it answered.}
      - {name: expected, description: The answer that was wanted.}
      - {name: reason, description: "The judge's reason, or else its red flags."}
      - {name: input_tokens, description: The tokens sent. Null when not recorded.}
      - {name: output_tokens, description: The tokens received. Null when not recorded.}
