models:
  - name: int_trips_judged
    description: One row per trip, kept or with the reason why not, and which of its ends count.
  - name: int_trip_ends
    description: One row per row of trips or counts, direction and date, with the trips that it stands for.
  - name: int_counts_judged
    description: One row per row of counts, kept or with the reason why not.

unit_tests:
  - name: a_trip_with_one_usable_end_is_kept
    model: int_trips_judged
    given:
      - input: ref('stg_trips')
        format: csv
        rows: |
          file_key,departed_at,arrived_at,ends_before_start,origin_is_given,origin_zone_number,destination_is_given,destination_zone_number
          leaves,2016-08-01 08:00:00,2016-08-01 08:10:00,false,true,1,true,
          no_fix,2016-08-01 08:00:00,2016-08-01 08:10:00,false,false,,true,2
          no_end,2016-08-01 08:00:00,,false,true,1,true,2
          elsewhere,2016-08-01 08:00:00,2016-08-01 08:10:00,false,true,,true,
          backwards,2016-08-01 08:00:00,2016-08-01 07:10:00,true,true,1,true,2
    expect:
      format: csv
      rows: |
        file_key,departure_counts,arrival_counts,outcome
        leaves,true,false,kept
        no_fix,false,true,kept
        no_end,true,false,kept
        elsewhere,false,false,outside_zones
        backwards,true,true,ends_before_start

  - name: each_end_counts_in_its_own_hour
    model: int_trip_ends
    given:
      - input: ref('int_trips_judged')
        format: csv
        rows: |
          ends_before_start,departed_at,arrived_at,departure_counts,arrival_counts
          false,2016-08-07 23:55:00,2016-08-08 00:10:00,true,true
          true,2016-08-07 23:55:00,2016-08-07 20:10:00,true,true
      - { input: "ref('int_counts_judged')", rows: [] }
    expect:
      rows:
        - { is_departure: true, hour_of_week: 167 }
        - { is_departure: false, hour_of_week: 0 }

  - name: a_typical_day_stands_on_each_of_its_dates
    model: int_trip_ends
    given:
      - { input: "ref('int_trips_judged')", rows: [] }
      - input: ref('int_counts_judged')
        format: csv
        rows: |
          outcome,counted_at,weekdays,departures,arrivals
          kept,2019-10-01 08:00:00,1,0.5,
          kept,2019-10-09 08:15:00,,,0
          outside_zones,2019-10-09 08:15:00,,3,3
    expect:
      format: csv
      rows: |
        counted_at,is_departure,trips,is_typical
        2019-10-07 08:00:00,true,0.5,true
        2019-10-14 08:00:00,true,0.5,true
        2019-10-21 08:00:00,true,0.5,true
        2019-10-28 08:00:00,true,0.5,true
        2019-10-09 08:15:00,false,0,false
