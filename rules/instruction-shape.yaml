instruction_patterns: []
