models:
  - name: int_rating_fits
    description: One row per time window, category and model that played a game.
    data_tests:
      - grain: {arguments: {key: [time_window, category, model]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: category, description: "The category, or `(all)` for every category pooled."}
      - {name: slice_id, description: "The number of the time window and category, within this build."}
      - {name: band, description: "The number of the time window, shortest first."}
      - {name: model, description: "The model, after aliases."}
      - {name: rating, description: "The Bradley-Terry rating on the Elo scale: mean 1000, and 400 points for odds of 10 to 1. Null when no finite one fits."}
      - {name: component, description: "The group within which ratings can be compared, from 1. Null when there is no rating."}
      - {name: note, description: "Why the rating is null or limited, if it is."}
