export const PAGINATIONS = ["offset", "cursor", "none"] as const;
export const RESPONSE_FORMATS = ["json", "markdown", "both"] as const;

export type Pagination = (typeof PAGINATIONS)[number];
export type ResponseFormat = (typeof RESPONSE_FORMATS)[number];

export const DEFAULT_MAX_RESULT_CHARS = 10_000;

/** Who approves a destructive call: the client's user, the host if that user cannot be asked, or the host. */
export const FORMS = ["guarded", "repo"] as const;

/** Whether the runtime is copied into the project, or imported from this package. */
export const RUNTIMES = ["copy", "package"] as const;

export type RuntimeKind = (typeof RUNTIMES)[number];

export const APPROVALS = ["ask", "ask-or-host", "host"] as const;

export type Approval = (typeof APPROVALS)[number];
