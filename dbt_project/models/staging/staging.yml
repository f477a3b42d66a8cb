models:
  - name: stg_trips
    description: One row per row of trips that was read, in local time, with the zone and cell of each end.
  - name: stg_counts
    description: >
      One row per row of counts that was read, in local time, with its zone and cell. A typical day
      has a bit in `weekdays` for each day that it stands for, from Monday up.
  - name: stg_posts
    description: One row per post that was read, with tokens and keys in place of its text and author.
