export const fn = (name, args, id?) => ({ functionCall: { id, name, args } });
export const sh = (command, id?) => fn('run_shell_command', { command }, id);
export const answer = (name, output, id?) => ({ functionResponse: { id, name, response: { output } } });
export const chunk = (parts, finishReason?) => ({ candidates: [{ content: { role: 'model', parts }, finishReason }] });
export const sse = (chunks, end = '\n\n') => chunks.map((each) => `data: ${JSON.stringify(each)}${end}`).join('');
export const user = (...parts) => ({
  role: 'user',
  parts: parts.map((part) => (typeof part === 'string' ? { text: part } : part)),
});
export const model = (...parts) => ({ ...user(...parts), role: 'model' });

export const context = (cwd) =>
  `<session_context>\n- **Workspace Directories:**\n  - ${cwd}\n\n<loaded_context>\n` +
  `--- Context from: ${cwd}/GEMINI.md ---\nUse tabs.\n--- End of Context from: ${cwd}/GEMINI.md ---\n` +
  '</loaded_context>\n</session_context>';
