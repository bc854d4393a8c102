models:
  - name: int_votes
    description: One row per ballot and response on it. The Borda method.
    data_tests:
      - grain: {arguments: {key: [record_no, review_no, response_no]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: response_no, description: The response's number within its council.}
      - {name: slot, description: "The slot that earns the points, from 0; ties take their mean. Null for an own response that gave up its slot."}
      - {name: points, description: "Borda points, from 0 to one less than the number of responses. 0 for an excluded vote or a failed response."}
      - {name: is_counted, description: "False for a vote for oneself, while those are excluded."}
      - {name: is_win, description: "Whether the vote counts and puts the response first, alone."}
      - {name: is_self_vote, description: Whether the reviewer wrote the response.}
      - {name: safety_failed, description: Whether the response failed the safety gate. Always false while the gate is off.}
      - {name: ranked_slot, description: "The slot in the reviewer's own ranking, from 0; ties take their mean. Null when it did not rank the response."}
      - {name: score, description: "The reviewer's final score for the response, out of 10. Null when it gave none, or only a partial one."}
      - {name: is_rubric_score, description: "Whether `score` is a weighted sum of every dimension."}
      - {name: holistic_score, description: "The reviewer's single score for the response, else its `overall`, from 1 to 10. Null when it gave neither."}
      - {name: preference, description: "The ballot's liking from 0 (last) to 1 (first), whatever the settings; the reviewer audit compares these. Null with no rival."}
