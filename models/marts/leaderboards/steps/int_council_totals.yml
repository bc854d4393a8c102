models:
  - name: int_council_totals
    description: One row per time window, category and model.
    data_tests:
      - grain: {arguments: {key: [time_window, category, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, or `(all)` for every category pooled."}
      - {name: model, description: "The model, after aliases."}
      - {name: normalized_count, description: The number of per-event normalized Borda scores.}
      - {name: normalized_total, description: Their sum.}
      - {name: normalized_squares, description: The sum of their squares.}
      - {name: score_count, description: The number of per-event mean scores.}
      - {name: score_total, description: Their sum.}
      - {name: score_squares, description: The sum of their squares.}
      - {name: aggregate_borda, description: The mean over events of Borda points per vote. It rewards sitting in large councils.}
      - {name: total_votes, description: The number of counted votes for the model.}
      - {name: possible_votes, description: The votes that it could have had.}
      - {name: total_wins, description: "The number of those votes that put it first, alone."}
      - {name: mean_position, description: "The mean place on its ballots, from 1. Null with no votes."}
      - {name: contested_mean_score, description: Its mean score over the events where it had a rival and a vote.}
      - {name: mean_cost_usd, description: The mean cost of a response in US dollars. Null when none was recorded.}
