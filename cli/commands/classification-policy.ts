import { DEFAULT_POLICY, policySchema, SERVED_POLICY, type Policy } from '../../shared/classification/policy.ts';
import { validate } from '../../shared/input.ts';
import type { Table } from '../../shared/storage/table.ts';

export interface PolicyOptions {
  readonly environmentOrder?: string;
  readonly environmentFact?: string;
  readonly defaultEnvironment?: string;
}

/** The flags, with `base` for any that are not given. */
export function policyOf(options: PolicyOptions, base: Policy = DEFAULT_POLICY): Policy {
  const order = options.environmentOrder?.split(',').map((source) => source.trim()) ?? base.order;
  const fact = options.environmentFact ?? (order.includes('fact') ? base.fact : undefined);
  return validate(
    policySchema,
    { order, fact, default: options.defaultEnvironment ?? base.default },
    'The environment policy',
  );
}

/** For a local server, which leaves its policy where `classify` finds it. */
export async function servePolicy(table: Table, options: PolicyOptions): Promise<Policy> {
  const policy = policyOf(options);
  await table.replace(SERVED_POLICY, policy);
  return policy;
}
