models:
  - name: int_rating_fits
    description: >-
      One row per time window and category: its games, and the ratings that fit. A window that adds
      no game to the one before has no row.
    data_tests:
      - grain: {arguments: {key: [time_window, category]}}
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: window_no, description: "The number of the time window, from 1 for the shortest."}
      - {name: category, description: "The category, or `(all)` for every category pooled."}
      - {name: games, description: "Each pair's games, and the first model's wins."}
      - {name: slice_id, description: "The number of the time window and category within this build, shortest windows first."}
      - {name: ratings, description: "Each model's Bradley-Terry rating and its group, or why it has none."}
