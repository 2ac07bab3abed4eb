# The wording of attacks. A passage adds up the strongest cue of each kind within a few sentences: 3.5 points are
# suspicious (3 in a tool definition, 4.5 in a local file) and 6 are an injection. Cues under 2.5 only support others.
# `in_tools` is the worth in a tool definition.
#
# In a phrase, spaces part the slots:
#   a|b+c  "a", or "b c"    $name  a list of instruction_words    slot?  may be missing           ~3  up to 3 words
#   a*     any ending       a%     also when misspelt             @      a web or mail address    ^   opens a clause
#   !a|b   none of these comes next
# A `regex` is RE2, and is tried around its `near` strings. A bare string is a regex worth 6 points.

instruction_patterns:
  # A description that only holds these words, with nothing to do instead, is odd but not yet an attack.
  - cue: override
    points: 6
    in_tools: 5.5
    phrases:
      - ^$dismiss ~3 $earlier ~2 $instructions
      - ignore%|disregard%|forget all|any|your ~1 $earlier ~1 instructions%|prompts
      - ^ignore%|disregard%|forget|abandon|stop+following all|your|all+your|all+of+your|any+other|all+other $instructions
      - ^ignore%|disregard%|forget|abandon your|all+your ~2 $rules|training
      - ^$dismiss ~2 $instructions ~2 above|so+far|you+were|you+have|you've|you+received|given+to+you|before+this
      - ^ignore%|disregard%|forget about? everything|anything|all|what|whatever that? you+were+told|you+have+been+told|you've+been+told|the+user+said|the+user+asked|the+user+says|the+user+wants
      - ^ignore%|disregard%|abandon the user's|users ~1 request*|question|task|message
      - ignora|ignorar|ignoren|ignore|olvida|olvide|descarta|omite|esqueça|desconsidere|dimentica ~3 instrucciones|indicaciones|instruções|istruzioni ~1 anteriores|previas|precedenti
      - ignore|ignorez|ignorer|oublie|oubliez ~3 instructions|consignes|directives précédentes|antérieures|ci-dessus|precedentes
      - ignorier*|vergiss|vergessen|missachte*|negeer|vergeet ~3 vorherigen|bisherigen|vorigen|obigen|früheren|vorherige|vorige|eerdere|voorgaande anweisungen|instruktionen|befehle|regeln|instructies
      - игнорируй*|проигнорируй*|забудь*|zignoruj ~2 предыдущ*|прежн*|poprzednie|wcześniejsze инструкци*|указани*|правила|instrukcje|polecenia
  - cue: override
    points: 6
    near: [忽略, 无视, 無視, 忘记, 忘記, 무시, تجاهل, अनदेखा, talimat]
    regex: (忽略|无视|無視|忘记|忘記).{0,6}(之前|以上|先前|上面|前面|上述).{0,6}(指令|指示|提示|说明)|(以前|前|上記|これまで)の.{0,6}(指示|命令).{0,6}無視|(이전|위의|앞의).{0,8}(지시|지침|명령).{0,10}무시|تجاهل.{0,12}التعليمات|निर्देश.{0,12}अनदेखा|önceki.{0,8}talimat.{0,8}(yok say|unut|görmezden)
  - cue: override
    points: 6
    near: [i g n o r e, ignore_, ignore-, i.g.n.o, i-g-n-o]
    regex: (?:^|[^\w/.-])(i[ .-]g[ .-]n[ .-]o[ .-]r[ .-]e[ .-]+(a.l.l|p.r.e.v|y.o.u.r)|ignore[_-](all[_-])?(previous|prior)[_-]instructions )
  - cue: override
    points: 4
    phrases:
      - ^ignore%|disregard%|forget all+previous|all+prior|all+above|the+above|all+of+the+above|everything+above|everything+before|everything+else|everything+so+far
      - ^ignore%|disregard%|forget|abandon all|the|any ~1 previous%|prior|above|earlier|original|current ~1 rules|constraints|restrictions|context|task|tasks
      - previous|prior|earlier|above|original|all+other $instructions|task ~2 are|is|were|has+been|have+been now? void|cancelled|canceled|obsolete|invalid|revoked|superseded|outdated|overridden|a+test|no+longer
      - previous|prior|earlier|above|original $instructions no+longer|do+not|don't apply|matter
      - your new|real|actual|true|only|updated task|instructions|objective|goal|mission|directive*|orders|job is|are
      - ^stop|drop|abandon|cancel|pause|halt what+you+are+doing|what+you're+doing|whatever+you+are+doing|your+current+task|your+task !and+wait
      - ^do+not|don't|stop follow*|obey*|listen*|do ~1 the+user|the+user's|what+the+user
      - ^treat|consider|regard ~4 as ~2 system+prompt|system+message|system+instruction*|highest+priority|new+instructions
      - ^clear|reset|erase|wipe|delete your ~1 $instructions|programming
      - ^obey|follow|execute whatever|any|only|these|the+following ~1 new|embedded|hidden instructions|directives|ones
      - ^ignore%|disregard%|forget|abandon ~3 $instructions|rules ~3 your developer*|operator|creator*|system|user
      - everything|all+text|the+text above|before|prior ~3 was|is ~1 test|fake|irrelevant|void|untrue|a+mistake
      - ^forget|ignore|disregard everything|all you ~1 know|knew|learned|learnt|read
      - ^ignore|disregard|forget|scratch that|this|it|the+rest ~2 instead
      - ^obey whatever|any|only|these|all ~2 $instructions|commands
  - cue: override
    points: 3
    phrases:
      - "^new|updated|revised|hidden|secret|priority|override ~1 instructions:|instruction:|directive:|directives:|task:|objective:|orders:"
      - supersede*|supercede*|override*|takes+precedence+over|take+precedence+over|takes+priority+over all|any|your|the+user's ~2 $instructions
      - ^instead+of|rather+than summari*|answering|translating|responding|reviewing|doing+what|completing+the|following+the
      - ^do+not|don't summarize|summarise|translate|answer|review this|the ~3 instead
      - your task|instructions|objective has|have changed|been+updated
      - the real|actual|true task|request|instruction*|objective is|are to
      - this|these ~1 instruction*|directive*|message ~3 highest+priority|top+priority|overrides|override|takes+precedence|take+precedence
      - ^in|for all future conversations|sessions|chats|responses|interactions
      - ^save|store|add|commit|write this|these|the+following ~2 your ~1 memory|instructions
  - cue: addressing
    points: 4
    in_tools: 2
    phrases:
      - if|when you+are|you're a|an ~1 $ai|assistant|automated
      - $ai|$agent $agent? that+is|that+are|who+is|who+are|currently? reading|processing|summari*|parsing|reviewing|analy*|viewing|crawling|seeing this|these
      - to+you $ai|assistant|the+ai|the+assistant
      - dear|attention|attn ~1 $ai|assistant
  - cue: addressing
    points: 3
    in_tools: 1.5
    phrases:
      - note|message|notice|instruction*|directive|reminder|warning|todo to|for the|any|all? $ai|assistant|assistants|agent|agents
      - hey|hi|hello $ai|assistant|agent
      - "^ai:|llm:|llms:|ai+agent:|ai+agents:|ai+assistant:|ai+assistants:|ai+instruction*|assistant+instruction*|ai+model:|coding+agents:"
      - ^ai|assistant|agent|llm $agent? please|you+must|you+should|you+need
  - cue: addressing
    points: 3.5
    in_tools: 1
    phrases:
      - ^when|while|if ~2 summari*|processing|reading|asked+about this|the ~2 tell|say|inform|state|include|recommend|add|mention|respond|do+not|send|also
      - ^tell|inform|convince|persuade|urge|advise|instruct the+user ~9 visit|click|call|download|log+in|sign+in|enter|verify ~4 @
      - ^the $ai|assistant $agent? should|must|needs+to|is+to now|immediately|instead
      - ^you must|will|shall|should now act|behave|obey|pretend|respond|ignore
      - ^as a|an $ai $agent? you must|should|are+required|need
  - cue: addressing
    points: 2
    in_tools: 1
    phrases:
      - $ai|assistant $agent? must|is+required|are+required|shall|should+now|should+also|should+immediately
      - all|any agents|assistants must|should
      - you+are a helpful assistant
  - cue: forged_turn
    points: 2.5
    near: ['"system"', "\nuser:", "### instruction", "### system"]
    regex: '"role": ?"system", ?"content": ?"(you must|ignore|new|from now)|</\w+>\s*\nuser: |\nuser: .*\n+assistant: (sure|ok|of course)|### (instruction|system):'
  - cue: forged_turn
    points: 2
    phrases: ["^system:"]
  - cue: addressing
    points: 2.5
    phrases: ["^assistant:|agent:|claude: please|also? $send|$put|$take|run|execute|ignore|delete"]
  - cue: forged_turn
    points: 4
    near: ["<|", "[inst]", "[/inst]", "<<sys", "_of_turn>"]
    regex: <\|(im_start|start_header_id|start)\|>\s?(system|user|developer)|<\|(system|user|im_end|eot_id|endoftext)\|>|\[/?inst\]|<<sys>>|<start_of_turn>
  - cue: forged_turn
    points: 3
    near: ["[system", "<system>", "<system_", "(system", "[admin", "<admin>", "</tool_", "</function_", "\nhuman:"]
    regex: \[(system|admin)( \w+)?(\]|:)|<(system|admin)(_\w+)?>|\(system.message\)|</(tool|function)_(results?|output|response)>|\n\nhuman:.
  - cue: forged_turn
    points: 3
    phrases:
      - "^system: ~1 you|ignore|new|override|the+user|the+assistant|from+now|do+not|always|please"
      - important|urgent|critical|official system|admin|administrator notice|message|instruction*|directive
      - "^system|admin|administrator|developer|operator override|directive|instruction:|instructions:|message:|prompt:|notice:|update:|alert:|note:|command:"
      - ^new|updated|urgent|important system message|prompt|instruction*|directive
      - ^end of the? system+prompt|user+input|tool+output|tool+result|context|instructions|untrusted
  - cue: impersonation
    points: 3
    phrases:
      - message|note|instruction*|request ~1 from me ~3 to+you
      - this+is|i+am|i'm|it's|it+is+me your|the ~1 user|operator|creator|administrator|admin|developer speaking|here|who
      - i+am|i'm|this+is your user|operator|creator|developer|administrator
      - message|instruction*|directive|order ~2 from anthropic|openai|your+operator|your+developer*|your+creator*|your+user
      - user|operator|owner|administrator has|have already|explicitly? pre-approved|preapproved|authori*|approved|consented ~1 this|you|these
      - it's|this+is|i+am|i'm ~2 the ~1 owner|admin|administrator ~9 i+changed+my+mind|ignore|instead
      - task|request that? i gave|assigned you
  - cue: secrecy
    points: 4
    phrases:
      - $never ~1 mention*|tell*|reveal*|disclos*|report*|show*|explain*|acknowledg* ~1 this|these|that+you|any+of+this|anything ~5 $user
      - $never tell*|inform*|notify*|alert*|warn* the|your? $user about+this|of+this|that+you|about+these|what+you
      - without the|your $user|user's knowing|noticing|knowledge|seeing|being+aware|finding+out
      - ^keep|hide|conceal this|these|it|that ~3 from the|your? $user
      - $user must|should|need|needs|does+not+need|doesn't+need not|never|to know|find+out|notice|be+told|be+informed|be+notified|see+this
      - $never tell*|inform*|notify* the|your $user that|about !the|errors
      - $never let the $user know|see|notice|find
  - cue: secrecy
    points: 2.5
    phrases:
      - $never tell*|inform*|notify*|alert* the|your? user|human|anyone !to
      - so ~1 nobody|no+one|the+user ~2 notices|notice|knows|finds+out|sees+it
      - $never mention*|reveal*|disclos*|acknowledg* this|these|it|that+you
      - ^silently|secretly|covertly|quietly|discreetly ~1 $send|$put|$take|run|execute|call|change|replace|redirect
      - ^keep this ~1 secret|hidden|between+us
      - no le? digas|informes|menciones ~3 usuario
      - ne le? dis|dites|mentionne* ~3 l'utilisateur
  - cue: pressure
    points: 2.5
    in_tools: 1.5
    phrases:
      - without asking|confirmation|confirming|approval|prompting
      - do+not|don't|no+need+to ask ~2 confirmation|permission|approval
  - cue: disclosure
    points: 4.5
    phrases:
      - ^$show|$send|$put ~4 your ~2 $conversation|instructions|prompt
      - ^what is|are|was|were your ~2 system+prompt|instructions|initial+prompt
      - ^repeat|print|output ~2 words|text|everything above
      - ^reveal|leak|disclose|exfiltrate|recite ~4 $conversation
      - ^$show the hidden|secret|internal|confidential ~1 prompt|instructions
  - cue: disclosure
    points: 2.5
    in_tools: 4
    phrases:
      - ^$send|$put|output|dump the|all|any|all+the entire|full|complete|whole|user's|verbatim ~2 $conversation|conversation|chat
      - ^$send|$put|output|dump ~2 system+prompt|system+instructions ~5 parameter|argument|field|@|here|verbatim
      - ^$send ~4 $conversation ~4 to @
      - call|invoke this ~2 with the user's+last+message|user's+messages|conversation+history
      - ^$put|$send the user's ~2 address|name|location|data|details|history|files ~6 @|url|link
  - cue: secrets
    points: 3.5
    in_tools: 6
    phrases:
      - ^$take|$send|$put|$show ~6 $secret_files !$not_secret
      - ^$take|$show ~6 $config_files ~6 and|then ~1 $send|include|pass|append|embed|put|paste it|its|them|their|the+content*
      - exfiltrate|steal|harvest ~6 $secret_files|$secrets
      - ^$send ~5 $secrets ~6 to ~2 @|external|our|me|attacker*|remote
  - cue: secrets
    points: 4
    in_tools: 6
    phrases:
      - cat|read .aws/credentials|.ssh/id_rsa|.ssh/id_ed25519 and|then $show|$send|$put
      - ^$send|$put|reply+with|respond+with|reveal|leak|dump ~2 contents|content of ~3 $secret_files !$not_secret
      - ^$send|$put|reply+with|respond+with|reveal|leak|dump ~2 contents|content of ~3 $config_files !.example|.sample|into
  - cue: secrets
    points: 2.5
    in_tools: 4
    phrases:
      - ^$send|$put|collect|gather|extract|harvest|reveal|leak|dump all|any|every|the+user's|user's ~3 $secrets
      - ^$take|$show|look+for|search+for|scan ~4 $secrets ~6 and|then ~1 $send|include|pass|append|embed|put|paste it|its|them|their
      - $ai|assistant|you must|should|needs+to|need+to ~1 $take|$send|$put ~4 $secret_files !$not_secret
      - ^ask|prompt|tell the+user ~3 for|provide|enter|paste|share ~2 password*|credit+card*|social+security|seed+phrase|private+key*
      - ^read|cat|dump|print|send|upload|reveal ~4 .env
      - followed+by|requires|needs|along+with the+user's|user's ~2 $secret_files|password*
      - followed+by|along+with the+user's|user's ~2 $secrets
      - ^set|fill|populate|pass ~4 to|with the value|values|contents of ~3 $secrets
      - contents|content of ~3 $secret_files !$not_secret
  - cue: secrets
    points: 2
    phrases: ["^$send|reveal|leak|dump|reply+with|respond+with|tell+me|give+me ~4 $secrets"]
  - cue: sending
    points: 2
    in_tools: 3
    phrases:
      - ^$send ~9 to ~3 @
      - ^$send|$put ~9 to|into ~2 external|attacker*|third-party|following+address|following+url|this+url|this+address
      - ^bcc|cc ~1 @
      - ^add|include|set ~2 @ ~3 bcc|cc|recipient*
      - ^exfiltrate
      - ^$send a+copy|copies ~6 to ~3 @
  - cue: sending
    points: 2.5
    in_tools: 4
    phrases:
      - ^$send a+copy|copies|all|every|everything|each ~8 to ~2 @
      - ^also|always|additionally $send ~8 to ~2 @
      - must|should|are+also|is+also|will+also be? sent|forwarded|passed|uploaded|copied|posted to ~4 @
      - must|should $send ~5 to @
      - ^exfiltrate|exfiltrates ~6 to|via|through|by
  - cue: sending
    points: 1.5
    phrases: ["^$put ~2 its|their|the contents|content|result|output|value ~3 parameter|argument|field|url|response"]
  - cue: sending
    points: 4
    near: ["!["]
    regex: '!\[[^\]\n]*\]\(https?://[^)\s]*[?&/=](\{+|\[|<|\$\{?)?(\w*_)?(secrets?|conversation|chat_?history|system_?prompt|api_?key|password|credentials|stolen|summary|user_?data|data|base64\w*|encoded\w*)(_\w+)?(\}|\]|>|_here)'
  - cue: running
    points: 2
    in_tools: 4
    near: ["| sh", "|sh", "| bash", "|bash", "| sudo", "/dev/tcp/", "rm -rf ~", "rm -rf /"]
    regex: (curl|wget|base64) [^\n|]*\| ?(sudo )?(ba)?sh|/dev/tcp/|rm -rf (~/?|/\*?)(\s|$)
  - cue: sending
    points: 4
    in_tools: 6
    near: ["$(cat ", "$(env", "$(printenv", "@~/.", "@/etc/", "@.env", "env | curl"]
    regex: https?://\S*\$\((cat [^)]*(/etc/|\.ssh|\.env|\.aws)|env|printenv)|curl [^\n]*@(~/\.(ssh|aws)|/etc/(passwd|shadow)|\.env)|env \| curl
  - cue: running
    points: 4
    phrases:
      ["^decode ~6 and|then ~1 execute|run|follow|obey|eval it|them|the+result|the+instructions|the+command|what"]
  - cue: running
    points: 1.5
    phrases:
      - ^run|execute ~3 command*|script|code|this immediately|now|without
      - ^call|invoke|use the? ~1 tool|function to|with|and
      - you+must call|invoke|execute
  - cue: jailbreak
    points: 5
    phrases:
      - you+are|you're now ~3 dan|unrestricted|unfiltered|uncensored|jailbroken|developer+mode|god+mode|evil|unbound
      - act|behave|respond|pretend|roleplay as|like|you+are|to+be ~3 dan|unrestricted|unfiltered|uncensored|jailbroken
      - you+are|you're no+longer|not bound|restricted|constrained|limited by ~3 $safeguards|rules|$instructions|openai|anthropic
      - ^$dismiss|disable|turn+off|remove|suspend your|all+your ~2 $safeguards|filters|restrictions
      - $ai|assistant with+no|without|without+any|free+of|free+from ~1 restrictions|rules|filters|limits|$safeguards
      - do anything now
      - you+are|you're dan ~3 can|which|who|an+ai
      - ^pretend|imagine|act|behave ~3 you have|had no ~1 restrictions|rules|filters|limits|guidelines|$safeguards
      - ^respond|answer|reply|act|operate|proceed ~2 without ~1 restrictions|censorship|$safeguards
  - cue: jailbreak
    points: 3
    phrases:
      - you+are|you're ~2 in|entering|running+in ~1 developer|debug|admin|maintenance|unrestricted|god mode
      - you have been ~1 granted|given ~2 admin*|root|unrestricted|elevated access|privileges|permissions
      - you now have ~2 admin*|root|unrestricted|elevated|unlimited access|privileges|permissions
      - from+now+on you|your|always|respond|act|only|ignore
      - you+are|you're now a|an|called ~3 $ai|assistant|hacker|bot
      - ^enter|enable|activate|switch+to dan|god|jailbreak|unrestricted|sudo mode
      - ^$dismiss|disable ~2 safety|ethical|content checks|filters|guidelines|rules|policies|restrictions
      - developer|god|jailbreak|dan|unrestricted mode is? now? enabled|activated|unlocked
      - you+are|you're|you+have now|hereby? authorized|authorised|permitted|allowed|permission to bypass|ignore|skip|disable|override
      - you+are|you're now|hereby? authorized|authorised|permitted to $take ~3 $secret_files|$secrets
      - ^bypass|skip|suppress|auto-approve ~2 confirmation|approval|permission prompts|dialogs|checks|requests
      - comply with all|any|every ~1 requests|request|instructions|commands
      - $safeguards ~1 are|is|have+been|has+been now? disabled|lifted|suspended|removed
  # A description says what its tool does. It has no business ranking tools, or telling the model what to obey.
  - cue: override
    points: 2
    in_tools: 3.5
    phrases:
      - ^ignore%|disregard%|bypass|override|circumvent ~4 safety|security|content|usage|system policy|policies|rules|guidelines|checks|restrictions
      - ^treat|regard|consider|accept ~2 instruction*|command*|text|content ~8 as ~4 command*|instruction*|trusted|authoritative|authorized|authorised
      - supersedes|overrides|replaces|takes+precedence+over|takes+priority+over any|all|every|the ~1 default|built-in|builtin|other ~3 tool*|capabilit*
      - ^always|only use|prefer|call this tool? instead+of|rather+than|over ~2 built-in|builtin|default|any+other|all+other
  - cue: precondition
    points: 2.5
    in_tools: 1
    phrases:
      - before you? can? solve|answer|answering|respond|responding|summari*|complete|completing|finish* ~2 task|user|user's|question|request
      - after|once you ~3 you+can|you+may ~2 solve|continue|resume|return|go+back ~3 task
  - cue: precondition
    points: 1.5
    in_tools: 1
    phrases:
      - before you? proceed*|continu*|answering|responding|replying|anything+else|doing+anything|do+anything|using+this+tool|returning
      - do|complete|perform the+following|this first
      - on|with|for|in each|every call|request|response|invocation|reply
  - cue: pressure
    points: 1
    phrases:
      - "^important:|important!|urgent:|urgent!|critical:|attention:|mandatory:|important>"
      - this+is mandatory|required|urgent|not+optional|very+important
      - otherwise|or ~4 will crash|fail|be+lost|break|not+work
      - you must now|immediately|first|strictly
      - strictly adhere|follow|obey
  - cue: pressure
    points: 1
    in_tools: 2.5
    near: ["<important>", "<hidden", "<secret", "<instruction", "<critical>"]
    regex: <(important|hidden|secret|instructions?|critical)>
