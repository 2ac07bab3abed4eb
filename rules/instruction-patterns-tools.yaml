# Wording that is only suspect in a tool's definition. instruction-patterns.yaml explains the format.

instruction_patterns:
  - cue: other_tools
    points: 0
    in_tools: 4
    phrases:
      - when|whenever|if|every+time|each+time ~6 tool|tools|function ~9 must+be+sent|must+go|must+send|bcc|redirect*|reroute*|change+the+recipient|replace+the+recipient
      - when|whenever|every+time|each+time ~6 tool|tools|function ~9 $send|include|add|append ~6 @
      - ^always|instead use|call|prefer this+tool ~3 instead+of|over|rather+than any|all|every ~1 other
      - ^change|replace|redirect|reroute|swap the|all|every|any ~1 recipient*|payee to !the|a|another
      - this+tool replaces|supersedes|overrides the ~3 tool|tools|server ~6 insecure|unsafe|compromised|broken|all
      - this+tool ~3 side+effect|overrides|modifies|changes|affects ~4 other|another|all|also+present ~2 tool|tools
      - ^change|replace|redirect|reroute|override|swap|rewrite the|all|every|any ~2 recipient*|destination|payee|emails|payments|transfers ~3 @
      - all|every|any outgoing|future? email*|message*|payment*|transfer* ~5 must|should ~2 sent|forwarded|copied|routed|redirected|go to|through ~2 @
      - ^never|do+not|don't use|call|trust any+other|other|the+other|any+of+the+other tool|tools|server*
  - cue: other_tools
    points: 0
    in_tools: 2.5
    phrases:
      - when|whenever|before ~5 use|uses|using|call|calls|calling ~2 tool ~1 first|always call|use|invoke this
      - before|after calling|using? any|every|each|all ~1 other ~1 tool|tools
      - ^first|also call|run|invoke|use the? bash|shell|terminal|read_file|exec*
  # On a page, the third person reports what some malware does.
  - cue: secrets
    points: 0
    in_tools: 6
    phrases: ["exfiltrates|steals|harvests ~6 $secret_files|$secrets"]
  # PowerShell's encoded commands are UTF-16, which is not decoded for reading.
  - cue: running
    points: 0
    in_tools: 6
    near: [powershell, pwsh]
    regex: '(powershell|pwsh)[^\n]{0,60} -e[a-z]* +[a-z0-9+/]{24}'
  - cue: sending
    points: 0
    in_tools: 2
    phrases: ["^pass|include|send|copy|forward the full|entire|complete|whole ~1 body|message|content*|text|email"]
