models:
  - name: int_monthly_flows
    description: One row per month, zone, cell, hour of the week and direction, with its trip ends.
    config: { meta: { months_of: [located_trips, located_counts], one_by_one: true } }
    data_tests:
      - holds:
          name: hours_are_within_a_week
          arguments: { condition: hour_of_week between 0 and 167 }
  - name: int_monthly_days
    description: >
      One row per month, date and zone that has rows, with its departures and arrivals. A typical day
      stands on each of its dates. `departure_hours` and `arrival_hours` have a bit for each hour with
      a row, even a count of 0. A trip is in the month of its start, so it may arrive on a later date.
    config: { meta: { months_of: [located_trips, located_counts], one_by_one: true } }
  - name: int_monthly_counts
    description: One row per month, file of counts and outcome, with its rows and the trip ends that they stand for.
    config: { meta: { months_of: [located_counts] } }
  - name: int_monthly_trips
    description: Each month's trips by outcome, twice. Rows have either a file or a pair of zones.
    config: { meta: { months_of: [located_trips] } }
  - name: int_monthly_posts
    description: One row per post, with the reason if it is wrong by itself.
    config: { meta: { months_of: [located_posts] } }
