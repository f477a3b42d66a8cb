name: mixfunc
profile: mixfunc
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false
  use_colors: false

models:
  mixfunc:
    staging:
      +materialized: view
      +tags: [monthly]
    intermediate:
      rows:
        +materialized: view
        +tags: [monthly]
      monthly:
        +materialized: by_month
        +tags: [monthly]
      yearly:
        +materialized: by_month
        +meta: { months_of: [located_posts], together: year }
        +tags: [pooled]
      pooled:
        +materialized: table
        +tags: [pooled]
    marts:
      +materialized: table
      +tags: [pooled]
      +contract:
        enforced: true
    # Those in the folder of [extensions].
    own:
      +materialized: table
      +tags: [own]

seeds:
  +tags: [own]
