models:
  - name: stg_reviews
    description: One row per review of a current council.
    data_tests:
      - grain: {arguments: {key: [record_no, reviewer]}}
    columns:
      - {name: record_no, description: The warehouse's number for this version of the record. A correction gets a new one.}
      - {name: review_no, description: The review's number within its council.}
      - {name: reviewer, description: "The reviewer as the record names it, before aliases."}
      - {name: abstained, description: Whether the review says that it abstains.}
      - {name: is_repaired, description: "Whether a bad part of the review was set aside; `audit.problems` says which."}
