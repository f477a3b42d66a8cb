models:
  - name: int_monthly_flows
    description: One row per month, zone, cell, hour of the week and direction, with its trip ends.
    config: { meta: { months_of: located_trips } }
    data_tests:
      - holds:
          name: hours_are_within_a_week
          arguments: { condition: hour_of_week between 0 and 167 }
  - name: int_monthly_trips
    description: One row per month, file, outcome and pair of zones, with its trips.
    config: { meta: { months_of: located_trips } }
  - name: int_monthly_posts
    description: One row per post, with the reason if it is wrong by itself.
    config: { meta: { months_of: located_posts } }
