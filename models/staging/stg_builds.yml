models:
  - name: stg_builds
    description: One row per build, the running one included.
    data_tests:
      - grain: {arguments: {key: [build_id]}}
    columns:
      - {name: build_id, description: "The build's number, rising from 1."}
      - {name: built_at, description: "When the build began, in UTC."}
      - {name: status, description: "`running`, `success`, `failed` or `partial`."}
      - {name: engine, description: "`duckdb` or `spark`."}
      - {name: as_of, description: "Where the time windows end, in UTC. Null when the build was stopped before it began."}
      - {name: policy_hash, description: "Changes when the policy, or a setting that affects scores, does. Null when the build was stopped before it began."}
      - {name: policy, description: The whole policy as JSON.}
      - {name: settings, description: The settings as JSON. Null when the build was stopped before it began.}
      - {name: version, description: The version of scorehouse that built it.}
      - {name: format_version, description: The version of the warehouse's file format.}
      - {name: data_revision, description: A counter that rises whenever the records change.}
      - {name: error, description: Why the build failed. Null when it did not.}
