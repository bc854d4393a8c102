models:
  - name: council_ballots
    description: >-
      One row per event and reviewer, abstentions included: where its ballot comes from.
    data_tests:
      - grain: {arguments: {key: [event_id, reviewer]}}
    columns:
      - {name: event_id, description: "The council: one query, its responses and their reviews."}
      - {name: reviewer, description: "The reviewer, after aliases."}
      - {name: ballot_source, description: "What ordered the ballot: `rubric` (weighted scores), `ranking` (the reviewer's own) or `scores`; or `abstained`, for no ballot."}
      - {name: is_repaired, description: "Whether a bad part of the review was set aside; `audit.problems` says which."}
      - {name: category, description: "The council's category, or `uncategorized`."}
      - {name: recorded_at, description: "The record's own time, in UTC. Null when it gave none."}
      - {name: source_file, description: The file that the record came from.}
      - {name: line, description: "The record's line or row in that file, from 1."}
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
