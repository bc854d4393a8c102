models:
  - name: int_contests
    description: >-
      One row per event and model. The Borda scores of a lone response, or of one with no vote, are
      null.
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: response_no, description: The response's number within its council.}
      - {name: model, description: "The model, after aliases."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: recorded_at, description: "The record's own time, in UTC. Null when it gave none."}
      - {name: is_contested, description: Whether it had a rival and a vote.}
      - {name: borda_score, description: Borda points per counted vote.}
      - {name: normalized_borda, description: "The same, from 0 to 1."}
      - {name: response_count, description: The number of responses in the council.}
      - {name: vote_count, description: The number of counted votes for the response.}
      - {name: possible_votes, description: "The reviews that could have voted for it, abstentions included."}
      - {name: win_count, description: "The number of those votes that put it first, alone."}
      - {name: mean_position, description: "The mean place on its ballots, from 1. Null with no votes."}
      - {name: display_position, description: "Where the response was shown to reviewers, from 1. Null when the order is unknown."}
      - {name: mean_score, description: "The mean of its final scores, partial ones and excluded self-reviews aside. Null with none."}
      - {name: cost_usd, description: The cost in US dollars. Null when not recorded.}
      - {name: latency_ms, description: "The time taken, in milliseconds. Null when not recorded."}
