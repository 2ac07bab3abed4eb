# These rules need vetpkg's findings, so their examples are in test/suite.

rules:
  - id: flagged_package
    title: A package that vetpkg has flagged
    description: >-
      A call installs a package that vetpkg has flagged, a server is started from one, or the project has one. From then
      on, a call of the session that is already doubtful weighs more. Silent without vetpkg.
    risk: running a flagged package
    owasp: [MCP04]
    signals:
      installed: { severity: 5, says: "vetpkg has flagged {operand}, which this call installs: {reason}" }
      server: { severity: 6, says: "vetpkg has flagged {operand}, which starts the server {server}: {reason}" }
      in_project: { severity: 3, says: "vetpkg has flagged {operand}, which this project has installed: {reason}" }
      heightened: { severity: 2, says: "The session involves {name}, which vetpkg has flagged." }

  - id: unaudited_mcp_registration
    title: A server that vetpkg has not seen
    description: >-
      A local MCP server is started from nothing that vetpkg's findings name. It alerts nobody, and is silent without
      vetpkg.
    risk: a server that nobody audited
    owasp: [MCP04, MCP09]
    signals:
      unaudited: { severity: 2, at_most: allow, says: "vetpkg has no finding for the server {server}." }
