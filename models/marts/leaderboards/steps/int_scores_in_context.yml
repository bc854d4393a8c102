models:
  - name: int_scores_in_context
    description: One row per counted score, beside the mean and count of its response's scores.
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: response_no, description: The response's number within its council.}
      - {name: is_self_review, description: Whether the reviewer wrote the response.}
      - {name: model, description: "The model, after aliases."}
      - {name: score, description: "The final score, as a double."}
      - {name: mean_score, description: "The mean of its final scores, partial ones and excluded self-reviews aside. Null with none."}
      - {name: score_count, description: "The number of scores in `mean_score`."}
