/** The order of a guarded tool's fields. */
export const CANONICAL_ORDER = `
  name description inputSchema outputSchema paging format title prompt examples
  env isReadOnly isDestructive isConcurrencySafe maxResultChars annotations
  timeoutMs validateInput checkPermissions call`
  .trim()
  .split(/\s+/);
