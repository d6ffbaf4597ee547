/** The rules that `audit` defines. Listed apart, so that `check` need not load them. */
export const AUDIT_RULE_IDS: readonly string[] = `
  tool-loads tools-listed tool-budget schema-valid array-items no-ref
  pattern-portable openai-strict anthropic-strict gemini-subset examples-valid
  no-mixed-read-write description-useful description-length input-simple
  output-declared`
  .trim()
  .split(/\s+/);
