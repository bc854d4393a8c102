models:
  - name: int_counted_scores
    description: >-
      One row per score that enters averages: no partial one, and no excluded self-review.
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: response_no, description: The response's number within its council.}
      - {name: is_self_review, description: Whether the reviewer wrote the response.}
      - {name: final_score, description: "The least of the base score, the ceiling and, for a failed response, the safety cap."}
