export const RISK_TIERS = ["low", "medium", "high", "critical"] as const;
export type RiskTier = (typeof RISK_TIERS)[number];

/** Ordered from least to most strict. A batch gets the strictest outcome of its plans. */
export const POLICY_OUTCOMES = ["allow", "approval_required", "conflict", "deny"] as const;

export type PolicyDecision = {
  outcome: (typeof POLICY_OUTCOMES)[number];
  tier: RiskTier;
  reasons: string[];
  policyVersion: string;
};

export const WRITEBACK_MODES = [
  "legacy_canvas_media",
  "operation_shadow",
  "operation_authoritative",
] as const;
