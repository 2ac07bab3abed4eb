// How a call is noticed in a reply that no protocol has read, so that it is a gap and not a silent pass.
import { parseJson } from '../../agents/json.ts';

export const UNREAD_CALL = 'A reply holds a call in a form that Ember cannot read.';

/** How the wire formats mark a call. Within a JSON string the quotes are escaped, so text about calls does not match. */
const CALL_MARK =
  /"type"\s*:\s*"(?:tool[_-]?use|(?:function|(?:custom_)?tool|(?:local_)?shell|apply_patch|computer)[_-]?call|mcp_approval_request)"|"tool_?calls"\s*:\s*\[?\s*\{|"(?:function_?call|tool_?use)"\s*:\s*\{/i;

/** Longer than any mark, so that one which is split between two chunks is still seen. */
export const MARK_LENGTH = 200;

/** `json` is the text's JSON part, if it has one. A reply may repeat the tools on offer, whose schemas can name anything. */
export function holdsCall(text: string, json = text): boolean {
  if (!CALL_MARK.test(text)) return false;
  const parsed = parseJson(json);
  return (
    parsed === undefined ||
    CALL_MARK.test(JSON.stringify(parsed, (key, value: unknown) => (key === 'tools' ? 0 : value)))
  );
}
