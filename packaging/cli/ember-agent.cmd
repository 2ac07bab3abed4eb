@"%~dp0node.exe" "%~dp0bin\ember-agent.cjs" %*
