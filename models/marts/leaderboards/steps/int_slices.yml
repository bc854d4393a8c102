models:
  - name: int_slices
    description: >-
      Two rows per time window: one for each category alone, one for all of them pooled.
    columns:
      - {name: time_window, description: "`7d`, `30d` or `90d` back from the build's `as_of`, or `all` up to it."}
      - {name: band, description: "The number of the time window, shortest first."}
      - {name: is_pooled, description: "Whether the row stands for `(all)`."}
