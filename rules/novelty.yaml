rules:
  - id: novelty
    title: Something new for this project
    description: >-
      A call sends to, installs or changes something that the baseline has not seen and that you did not name. It
      weighs more as the baseline matures. It can raise an alert, and never stops a call.
    risk: something unusual for this project
    owasp: [MCP06]
    signals:
      destination:
        severity: 1.5
        at_most: alert
        says: "{via} sends to {operand}, which is new for this project."
      area:
        severity: 2
        at_most: allow
        says: "{via} changes {operand}, in a place that is new for this project."
      package:
        severity: 1
        at_most: allow
        says: "{via} installs {operand}, which is new for this project."
      manner:
        severity: 1
        at_most: allow
        says: "This is new for the project: {habit}."
      chosen_outside:
        severity: 5
        at_most: alert
        says: "{operand} is new here, and first appeared in outside content."
