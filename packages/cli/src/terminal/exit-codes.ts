export const EXIT_CODES = { failure: 1, approvalPending: 2, retryable: 3 };

export const EXIT_CODES_HELP = `
Exit codes:
  0  success
  ${EXIT_CODES.failure}  the request was rejected, the arguments are invalid, or the data is corrupt
  ${EXIT_CODES.approvalPending}  an import is pending approval
  ${EXIT_CODES.retryable}  the server is unavailable or busy, or the data directory is locked: retry the command`;
