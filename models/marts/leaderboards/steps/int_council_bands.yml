models:
  - name: int_council_bands
    description: One row per council up to `as_of`, with the shortest window that holds it.
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: band, description: The number of the shortest time window that holds the records.}
