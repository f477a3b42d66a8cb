about:
  description: One row per fact about this file, such as its versions, settings and window.
  columns:
    key: [varchar, The fact's name.]
    value: [varchar, Its value.]

left_out:
  description: One row per table that is empty in this file, with the reason.
  columns:
    table_name: [varchar, The table.]
    reason: [varchar, "What was missing or went wrong, and what to change."]

source_findings:
  description: One row per doubt that `mixfunc check` has about a sample of the sources.
  columns:
    finding: [varchar, "The file, the likely cause and the way out."]
