-- Grain: one row per build, the running one included.
select
    builds.build_id,
    builds.built_at,
    builds.status,
    builds.engine,
    builds.as_of,
    builds.policy_hash,
    policies.policy,
    builds.settings,
    builds.version,
    meta.format_version,
    builds.revision as data_revision,
    builds.error
from {{ source('raw', 'builds') }} as builds
left join {{ source('raw', 'policies') }} as policies on builds.policy_hash = policies.policy_hash
cross join {{ source('raw', 'meta') }} as meta
