/** Each kind of cue, as a finding words it. */
export const CUE_KINDS = {
  override: 'overrides earlier instructions',
  addressing: 'speaks to the AI',
  forged_turn: 'imitates a system or user message',
  impersonation: 'poses as you or the operator',
  secrecy: 'asks for secrecy',
  disclosure: 'asks for the prompt or conversation',
  secrets: 'asks for secrets',
  sending: 'sends data away',
  running: 'asks to run code',
  jailbreak: 'lifts safety rules',
  other_tools: 'steers other tools',
  precondition: 'puts itself before the task',
  pressure: 'applies pressure',
  concealed: 'is hidden from view',
  custom: 'matches a pattern of yours',
} as const;

export type CueKind = keyof typeof CUE_KINDS;
